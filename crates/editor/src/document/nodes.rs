//! Adding, moving and removing cards and frames.

use egui::{Pos2, Vec2};
use matgraph::{Input, Network, Node, NodeId, Wire};
use rustc_hash::FxHashMap;

use super::edit::Made;
use super::layout::REACH;
use super::{Attach, Editing, Frame, Item, Refusal};

impl Editing<'_> {
    pub(super) fn add(
        &mut self,
        kind: &str,
        choice: Option<(String, String)>,
        at: Pos2,
        attach: Option<Attach>,
    ) -> Made {
        let built_in = self.document.graph.interface_of_kind(kind).and_then(|it| it.built_in());
        let type_name =
            built_in.map_or(kind.rsplit('.').next().unwrap_or(kind), |built_in| built_in.name);
        let name = choice.as_ref().map_or(type_name, |(_, word)| word);
        let id = self.network_mut().add_node_with(name, kind, [])?;
        if let Some((input, word)) = choice {
            // These would otherwise start by wiping out the picture.
            if type_name == "math" && ["multiply", "divide", "pow"].contains(&word.as_str()) {
                self.network_mut().set_input(id, "b", 1.0)?;
            }
            self.network_mut().set_input(id, &input, Input::Keyword(word))?;
        }
        self.place(Item::Node(id), at);
        if !matches!(attach, Some(Attach::Within(_))) {
            self.step_aside(Item::Node(id));
        }
        match attach {
            Some(Attach::After(source)) => self.feed(id, &self.wire(&source)?)?,
            Some(Attach::Before(sink)) => self.connect_first_fit(id, &sink)?,
            Some(Attach::Within(sink)) => self.insert(id, &sink)?,
            None => {}
        }
        Ok(Some(vec![Item::Node(id)]))
    }

    pub(super) fn add_image(&mut self, file: String, at: Pos2) -> Made {
        let stem = std::path::Path::new(&file).file_stem().unwrap_or_default().to_string_lossy();
        let (name, kind) =
            (stem.trim().replace('.', "_"), self.document.graph.built_in_kind("image"));
        let name = if name.is_empty() { "image" } else { &name };
        let id = self.network_mut().add_node_with(name, &kind, [("file", Input::Keyword(file))])?;
        self.place(Item::Node(id), at);
        self.step_aside(Item::Node(id));
        Ok(Some(vec![Item::Node(id)]))
    }

    pub(super) fn place(&mut self, item: Item, at: Pos2) {
        let corner = Vec2::splat(REACH).to_pos2();
        self.layout().positions.insert(item, at.round().clamp(corner * -1.0, corner));
    }

    pub(super) fn shift(&mut self, items: &[Item], by: Vec2) {
        self.shift_routes(items, by);
        for &item in items {
            if let Item::Frame(index) = item
                && let Some(frame) = self.layout().frames.get_mut(index)
            {
                frame.rect = frame.rect.translate(by.round());
            } else if let Some(&at) = self.layout().positions.get(&item) {
                self.place(item, at + by);
            }
        }
    }

    pub(super) fn remove(&mut self, items: &[Item], reconnect: bool) -> Made {
        let (group, outputs) = (self.group, self.network().outputs().clone());
        for id in items.iter().filter_map(|item| item.node()) {
            if reconnect {
                self.graph().bypass(group, id);
            }
            self.network_mut().remove_node(id)?;
            self.layout().positions.remove(&Item::Node(id));
        }
        // A group's users keep their wires.
        for name in outputs.keys().filter(|_| group.is_some()) {
            if !self.network().outputs().contains_key(name) {
                self.network_mut().set_output(name, 0.0)?;
            }
        }
        let mut frames = (0..).map(Item::Frame);
        self.layout().frames.retain(|_| frames.next().is_some_and(|it| !items.contains(&it)));
        Ok(Some(Vec::new()))
    }

    pub(super) fn mute(&mut self, nodes: &[NodeId]) -> Result<(), Refusal> {
        let network = self.network_mut();
        let are_muted = nodes.iter().all(|&id| network.node(id).is_some_and(Node::is_muted));
        Ok(nodes.iter().try_for_each(|&id| network.set_muted(id, !are_muted))?)
    }

    pub(super) fn set_frame(&mut self, index: Option<usize>, frame: Frame) -> Option<Vec<Item>> {
        let frames = &mut self.layout().frames;
        if let Some(old) = index.and_then(|index| frames.get_mut(index)) {
            *old = frame;
            return None;
        }
        frames.push(frame);
        Some(vec![Item::Frame(frames.len() - 1)])
    }
}

/// Copies nodes with the wires between them, and gives each one's copy. `outside` says what becomes
/// of their parameters and of their wires from other nodes, as in [`Input::map`].
pub(super) fn copy_nodes(
    from: &Network,
    nodes: &[NodeId],
    to: &mut Network,
    mut outside: impl FnMut(&Input) -> Option<Input>,
) -> Result<FxHashMap<NodeId, NodeId>, Refusal> {
    let mut copies: FxHashMap<_, _> = nodes.iter().map(|&id| (id, id)).collect();
    for (id, node) in from.nodes() {
        if let Some(copy) = copies.get_mut(&id) {
            *copy = to.add_unwired_copy(node)?;
        }
    }
    // Sources first, so that no wire needs a search for cycles.
    for id in from.sorted() {
        let Some((node, &copy)) = from.node(id).zip(copies.get(&id)) else { continue };
        for (name, input) in node.inputs() {
            if let Some(input) = copy_input(input, &copies, &mut outside) {
                to.set_input(copy, name, input)?;
            }
        }
    }
    Ok(copies)
}

/// An input as [`copy_nodes`] copies it.
pub(super) fn copy_input(
    input: &Input,
    copies: &FxHashMap<NodeId, NodeId>,
    outside: &mut impl FnMut(&Input) -> Option<Input>,
) -> Option<Input> {
    input.map(&mut |part| match part {
        Input::Wire(wire) if copies.contains_key(&wire.node) => {
            Some(Input::Wire(Wire { node: copies[&wire.node], output: wire.output.clone() }))
        }
        Input::Wire(_) | Input::Parameter(_) => outside(part),
        _ => Some(part.clone()),
    })
}

/// Replaces what all of a network's inputs and outputs are set to, as [`Input::map`] does.
pub(super) fn map_inputs(
    network: &mut Network,
    mut replace: impl FnMut(&Input) -> Option<Input>,
) -> Result<(), Refusal> {
    let mut changed =
        |input: &Input| Some(input.map(&mut replace)).filter(|it| it.as_ref() != Some(input));
    let mut changes = Vec::new();
    for (id, node) in network.nodes() {
        for (name, input) in node.inputs() {
            changes.extend(changed(input).map(|new| (Some(id), name.clone(), new)));
        }
    }
    for (name, input) in network.outputs() {
        changes.extend(changed(input).map(|new| (None, name.clone(), new)));
    }
    for change in changes {
        match change {
            (Some(id), name, Some(input)) => network.set_input(id, &name, input)?,
            (Some(id), name, None) => drop(network.reset_input(id, &name)),
            (None, name, Some(input)) => network.set_output(&name, input)?,
            (None, name, None) => drop(network.remove_output(&name)),
        }
    }
    Ok(())
}
