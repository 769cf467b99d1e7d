//! Bypassing a node: its users are wired to its main input instead. Muting does this.

use std::borrow::Cow;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::network::replace_wires;
use super::{Graph, Input, Network, Node, NodeId, Wire};
use crate::known_outputs::known;

/// Where the wires from a bypassed node come from instead.
struct Detour {
    /// The name of the node's first output.
    first: Option<String>,
    /// What stands in for that output.
    through: Option<Input>,
    /// If that is a wire: its node, its output by name, and whether it carries only one part.
    source: Option<(NodeId, String, bool)>,
    /// Whether a name such as `albedo` takes a part of a material from it.
    carries_materials: bool,
}

impl Detour {
    fn replace(&self, wire: &Wire) -> Option<Input> {
        match (wire.output_and_part(), &self.source) {
            ((Some(part), _), Some((node, output, false)))
                if self.carries_materials && known(part).is_some() =>
            {
                Some(Input::Wire(Wire {
                    node: *node,
                    output: Some(format!("{output}.{}", wire.output.as_ref()?)),
                }))
            }
            ((Some(output), _), _) if Some(output) != self.first.as_deref() => None,
            ((_, None), _) | (_, Some((.., true))) => self.through.clone(),
            ((_, Some(part)), source) => source.as_ref().map(|(node, output, _)| {
                Input::Wire(Wire { node: *node, output: Some(format!("{output}.{part}")) })
            }),
        }
    }
}

impl Graph {
    /// Makes the wires from a node's first output come from what is wired into it, if that can
    /// stand in for the output. Its other wires are cut, as by
    /// [`Network::remove_node`](super::Network::remove_node), but the node stays.
    pub fn bypass(&mut self, group: Option<&str>, id: NodeId) {
        let Some(node) = self.network(group).and_then(|network| network.node(id)) else { return };
        let detour = self.detour(group, node, node.inputs());
        if let Some(network) = self.network_mut(group) {
            network.redirect(id, |wire| detour.replace(wire));
        }
    }

    /// The way round `node`, were its inputs set to `given`.
    fn detour(&self, group: Option<&str>, node: &Node, given: &IndexMap<String, Input>) -> Detour {
        // To the nodes in a group, its inputs are wires.
        let inputs = group.and(self.network(group)).map(|group| &group.parameters);
        let is_wired = |name: &str| match given.get(name) {
            Some(Input::Parameter(name)) => inputs.is_some_and(|inputs| inputs.contains_key(name)),
            input => matches!(input, Some(Input::Wire(_))),
        };
        let interface = self.interface(node);
        let through = interface.and_then(|it| given.get(it.pass_through(is_wired)?)).cloned();
        // A part can follow only a named output.
        let source = |wire: &Wire| {
            let (output, part) = wire.output_and_part();
            let first = || self.interface(self.network(group)?.node(wire.node)?)?.first_output();
            Some((wire.node, output.or_else(first)?.to_owned(), part.is_some()))
        };
        let source = if let Some(Input::Wire(wire)) = &through { source(wire) } else { None };
        let first = interface.and_then(|interface| interface.first_output()).map(str::to_owned);
        let carries_materials =
            interface.and_then(|it| it.built_in()).is_some_and(|it| it.carries_materials());
        Detour { first, through, source, carries_materials }
    }

    /// The graph with its muted nodes bypassed.
    pub(crate) fn unmuted(&self) -> Cow<'_, Self> {
        let mut graph = Cow::Borrowed(self);
        for (group, network) in self.networks() {
            if network.nodes().any(|(_, node)| node.is_muted())
                && let Some(copy) = graph.to_mut().network_mut(group)
            {
                let detours = self.detours(group, network);
                copy.redirect_all(|wire| follow(&detours, wire));
                // Code has no defaults for its names.
                for (id, node) in network.nodes().filter(|(_, node)| node.kind() == "expression") {
                    for (name, input) in node.inputs() {
                        if let Input::Wire(wire) = input
                            && follow(&detours, wire).is_none()
                        {
                            _ = copy.set_input(id, name, self.zero(network, wire));
                        }
                    }
                }
                // A group keeps its outputs, since its users have wires from them.
                for name in network.outputs().keys().filter(|_| group.is_some()) {
                    if !copy.outputs().contains_key(name) {
                        _ = copy.set_output(name, 0.0);
                    }
                }
            }
        }
        graph
    }

    /// Zero, with as many parts as the type of the wire's node gives its output.
    fn zero(&self, network: &Network, wire: &Wire) -> Input {
        let width = || {
            let (name, None) = wire.output_and_part() else { return None };
            let outputs = self.interface(network.node(wire.node)?)?.outputs();
            outputs.iter().find(|output| name.is_none_or(|name| name == output.name))?.width
        };
        match width() {
            Some(parts @ 2..) => Input::List(vec![Input::Number(0.0); parts]),
            _ => Input::Number(0.0),
        }
    }

    /// The way round each muted node, which leads past any muted nodes before it too.
    fn detours(&self, group: Option<&str>, network: &Network) -> FxHashMap<NodeId, Detour> {
        let mut detours = FxHashMap::default();
        for id in network.sorted() {
            if let Some(node) = network.node(id).filter(|node| node.is_muted()) {
                let mut given = node.inputs().clone();
                replace_wires(&mut given, |wire| follow(&detours, wire));
                detours.insert(id, self.detour(group, node, &given));
            }
        }
        detours
    }
}

fn follow(detours: &FxHashMap<NodeId, Detour>, wire: &Wire) -> Option<Input> {
    match detours.get(&wire.node) {
        Some(detour) => detour.replace(wire),
        None => Some(Input::Wire(wire.clone())),
    }
}
