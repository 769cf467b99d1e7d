//! Making and dissolving groups. Neither changes a result.

use egui::{Rect, Vec2, vec2};
use matgraph::{Graph, Input, Network, Node, NodeId, Parameter, Wire, free_name};
use rustc_hash::FxHashMap;

use super::edit::Made;
use super::nodes::{copy_nodes, map_inputs};
use super::wires::{named_wire, networks_mut, uses, wire_name};
use super::{Board, CanvasLayout, Editing, Item, Refusal, measure};

impl Editing<'_> {
    pub(super) fn make_group(&mut self, members: &[NodeId]) -> Made {
        let graph = self.document.graph.clone();
        let outer = graph.network(self.group).expect("the group exists");
        let items: Vec<Item> = members.iter().copied().map(Item::Node).collect();
        let bounds =
            self.document.layout(self.group).bounds(&Board::new(&graph, self.group), &items);
        let bounds = bounds.ok_or_else(|| Refusal("select the nodes to group".to_owned()))?;

        // Each wire from outside, and each parameter, becomes an input, so that the group stands alone.
        let (mut inner, mut given) = (Network::default(), Vec::<(String, Input)>::new());
        let copies = copy_nodes(outer, members, &mut inner, |input| {
            let known = given.iter().find(|(_, known)| known == input).map(|it| it.0.clone());
            Some(Input::Parameter(known.unwrap_or_else(|| {
                let name = free_name(&wire_name(outer, input), |name| {
                    Node::KEYS.contains(&name)
                        || graph.main.parameters.contains_key(name)
                            && *input != Input::Parameter(name.to_owned())
                        || given.iter().any(|(taken, _)| taken == name)
                });
                given.push((name.clone(), input.clone()));
                name
            })))
        })?;
        for (name, input) in &given {
            let own = if let Input::Parameter(own) = input {
                self.own_input(own).or(graph.main.parameters.get(own))
            } else {
                None
            };
            let plain = Parameter::new(Input::Number(0.0));
            inner
                .parameters
                .insert(name.clone(), Parameter { varies: false, ..own.cloned().unwrap_or(plain) });
        }

        let kind = free_name("group", |name| is_kind(&graph, name));
        let network = self.network_mut();
        let instance = network.add_node_with(&kind, &kind, [])?;
        // The members' own wires go first, or their users would seem to feed the group.
        for (id, node) in outer.nodes().filter(|(id, _)| copies.contains_key(id)) {
            node.inputs().keys().for_each(|name| drop(network.reset_input(id, name)));
        }
        let mut taken: Vec<(Wire, String)> = Vec::new();
        let mut output_for = |wire: &Wire| {
            if let Some((_, name)) = taken.iter().find(|(known, _)| known == wire) {
                return name.clone();
            }
            let name = wire_name(outer, &Input::Wire(wire.clone()));
            let name = free_name(&name, |name| taken.iter().any(|(_, taken)| taken == name));
            taken.push((wire.clone(), name.clone()));
            name
        };
        map_inputs(network, |input| match input {
            Input::Wire(wire) if copies.contains_key(&wire.node) => {
                Some(named_wire(instance, &output_for(wire), None))
            }
            _ => Some(input.clone()),
        })?;
        // A node that nothing uses yet is there for a reason.
        for &id in members.iter().filter(|&&id| outer.users(id).is_empty()) {
            let is_output = outer.outputs().values().any(|output| output.sources().contains(&id));
            if !is_output
                && outer.node(id).and_then(|node| graph.interface(node)?.first_output()).is_some()
            {
                output_for(&Wire { node: id, output: None });
            }
        }
        for (wire, name) in taken {
            inner.set_output(&name, Input::Wire(Wire { node: copies[&wire.node], ..wire }))?;
        }
        for (name, input) in given {
            network.set_input(instance, &name, input).map_err(|_| {
                Refusal(
                    "a wire leaves these nodes and comes back: select all on its way".to_owned(),
                )
            })?;
        }

        let layout = self.inner_layout(&copies, bounds);
        self.document.layouts.insert(Some(kind.clone()), layout);
        self.graph().groups.insert(kind, inner);
        for &id in members {
            self.network_mut().remove_node(id)?;
            self.layout().positions.remove(&Item::Node(id));
        }
        self.place(Item::Node(instance), bounds.center() - vec2(measure::WIDTH, 190.0) / 2.0);
        Ok(Some(vec![Item::Node(instance)]))
    }

    /// An input of the group that is being edited.
    pub(super) fn own_input(&self, name: &str) -> Option<&Parameter> {
        self.group.and(self.network().parameters.get(name))
    }

    fn inner_layout(&self, copies: &FxHashMap<NodeId, NodeId>, bounds: Rect) -> CanvasLayout {
        let old = &self.document.layout(self.group).positions;
        let cards = copies.iter().map(|(&id, &copy)| (Item::Node(copy), old[&Item::Node(id)]));
        let ends = [
            (Item::Inputs, bounds.left_top() - vec2(measure::WIDTH + measure::GAP, 0.0)),
            (Item::Outputs, bounds.right_top() + vec2(measure::GAP, 0.0)),
        ];
        CanvasLayout {
            positions: cards.chain(ends).collect(),
            is_saved: true,
            ..CanvasLayout::default()
        }
    }

    /// Puts a group's nodes in the place of one use of it. Its last use takes the group with it.
    pub(super) fn ungroup(&mut self, id: NodeId) -> Made {
        let (group, kind) = (self.group, self.kind(id)?.to_owned());
        let is_muted = self.network().node(id).is_some_and(Node::is_muted);
        if is_muted {
            return Err(Refusal("bring the group back from being muted first".to_owned()));
        }
        let copies = self.graph().ungroup(group, id).map_err(|error| Refusal(error.to_string()))?;
        let inner = self.document.layout(Some(&kind)).clone();
        let at = self.layout().positions.remove(&Item::Node(id)).unwrap_or_default();
        let places = copies.iter().map(|&(old, new)| (new, inner.positions[&Item::Node(old)]));
        let places: Vec<_> = places.collect();
        let corner = places.iter().map(|&(_, place)| place).reduce(|a, b| a.min(b));
        let by = corner.map_or(Vec2::ZERO, |corner| at - corner);
        // The cards to its right, and those below it, move out of the way.
        let far = places.iter().map(|&(_, place)| place + by).fold(at, egui::Pos2::max) - at;
        for other in self.layout().positions.values_mut() {
            if other.x > at.x + 0.5 * measure::WIDTH {
                other.x += far.x;
            } else if other.x > at.x - measure::WIDTH && other.y > at.y {
                other.y += far.y;
            }
        }
        let mut made: Vec<Item> = places.iter().map(|&(id, _)| Item::Node(id)).collect();
        places.into_iter().for_each(|(id, place)| self.place(Item::Node(id), place + by));
        for mut frame in inner.frames {
            frame.rect = frame.rect.translate(by);
            made.extend(self.set_frame(None, frame).into_iter().flatten());
        }
        let graph = self.document.graph.clone();
        super::arrange::place_missing(&graph, group, self.layout());
        _ = self.remove_group(&kind);
        made.sort();
        Ok(Some(made))
    }

    /// A group that is named after its only use goes on being so.
    pub(super) fn rename_node(&mut self, id: NodeId, new: &str) -> Result<(), Refusal> {
        let graph = self.document.graph.clone();
        let node = graph.network(self.group).and_then(|network| network.node(id));
        self.network_mut().rename_node(id, new)?;
        let uses =
            |kind| graph.networks().map(|(_, network)| uses(network, kind).len()).sum::<usize>();
        match node.map(|node| (node.name(), node.kind())) {
            Some((name, kind))
                if name == kind
                    && graph.groups.contains_key(kind)
                    && uses(kind) == 1
                    && new != kind =>
            {
                self.rename_group(kind, &free_name(new, |name| is_kind(&graph, name)))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn embed(&mut self, id: NodeId) -> Result<(), Refusal> {
        let (graph, kind) = (self.document.graph.clone(), self.kind(id)?);
        let source = graph.example(kind).map(super::Document::new);
        let own = source
            .as_ref()
            .zip(kind.rsplit('.').next())
            .and_then(|(it, name)| Some((it.graph.groups.get(name)?, it.layout(Some(name)), name)));
        let (group, layout, name) = own.ok_or_else(|| {
            Refusal("only an entry of the standard library can be copied".to_owned())
        })?;
        let (name, mut group) = (free_name(name, |name| is_kind(&graph, name)), group.clone());
        for (id, kind) in group
            .nodes()
            .map(|(id, node)| (id, graph.built_in_kind(node.kind())))
            .collect::<Vec<_>>()
        {
            group.set_kind(id, &kind)?;
        }
        self.document.layouts.insert(Some(name.clone()), layout.clone());
        self.graph().groups.insert(name.clone(), group);
        Ok(self.network_mut().set_kind(id, &name)?)
    }

    pub(super) fn rename_group(&mut self, old: &str, new: &str) -> Result<(), Refusal> {
        let graph = self.graph();
        if is_kind(graph, new) {
            return Err(Refusal(format!("there is already a node type or a group named `{new}`")));
        }
        let Some(place) = graph.groups.get_index_of(old) else { return Ok(()) };
        _ = graph.groups.replace_index(place, new.to_owned());
        for network in networks_mut(graph) {
            uses(network, old).into_iter().try_for_each(|id| network.set_kind(id, new))?;
        }
        let layout = self.document.layouts.remove(&Some(old.to_owned())).unwrap_or_default();
        self.document.layouts.insert(Some(new.to_owned()), layout);
        Ok(())
    }

    pub(super) fn remove_group(&mut self, name: &str) -> Result<(), Refusal> {
        if self.document.graph.networks().any(|(_, network)| !uses(network, name).is_empty()) {
            return Err(Refusal(format!("group `{name}` is still in use")));
        }
        self.graph().groups.shift_remove(name);
        self.document.layouts.remove(&Some(name.to_owned()));
        Ok(())
    }
}

/// Whether a node's `type` could already mean something by this name.
pub(super) fn is_kind(graph: &Graph, name: &str) -> bool {
    graph.interface_of_kind(name).is_some() || graph.imports.contains_key(name)
}
