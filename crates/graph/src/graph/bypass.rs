//! Taking a node out of the flow, which is what muting does.

use std::borrow::Cow;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::network::replace_wires;
use super::{Graph, Input, Network, NodeId, Wire};
use crate::nodes::{self, Kind, Width};

/// Where the wires from a bypassed node come from instead.
struct Detour {
    /// The name of the node's first output.
    first: Option<String>,
    /// What stands in for that output.
    through: Option<Input>,
    /// If that is a wire: its node, its output by name, and whether it carries only one part.
    source: Option<(NodeId, String, bool)>,
}

impl Detour {
    fn replace(&self, wire: &Wire) -> Option<Input> {
        match (wire.output_and_part(), &self.source) {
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
        let detour = self.detour(group, node.kind(), node.inputs());
        if let Some(network) = self.network_mut(group) {
            network.redirect(id, |wire| detour.replace(wire));
        }
    }

    fn detour(&self, group: Option<&str>, kind: &str, given: &IndexMap<String, Input>) -> Detour {
        let through = self.through(group, kind, given).cloned();
        // A part can follow only a named output.
        let source = |wire: &Wire| {
            let ((output, part), node) =
                (wire.output_and_part(), self.network(group)?.node(wire.node)?);
            Some((wire.node, output.or(self.first_output(node.kind()))?.to_owned(), part.is_some()))
        };
        let source = if let Some(Input::Wire(wire)) = &through { source(wire) } else { None };
        Detour { first: self.first_output(kind).map(str::to_owned), through, source }
    }

    /// The first socket that has a wire, if it is as wide as the first output or either may vary.
    fn through<'a>(
        &self,
        group: Option<&str>,
        kind: &str,
        given: &'a IndexMap<String, Input>,
    ) -> Option<&'a Input> {
        // To the nodes in a group, its inputs are wires.
        let inputs = group.and_then(|name| self.groups.get(name)).map(|group| &group.parameters);
        let wired = |name: &str| {
            given.get(name).filter(|input| match input {
                Input::Parameter(name) => inputs.is_some_and(|inputs| inputs.contains_key(name)),
                _ => matches!(input, Input::Wire(_)),
            })
        };
        let Some(kind) = nodes::find(kind) else {
            return self.groups.get(kind)?.parameters.keys().find_map(|name| wired(name));
        };
        let mut sockets = kind.inputs.iter().filter(|input| input.is_socket);
        let (input, wire) = sockets.find_map(|input| Some((input, wired(input.name)?)))?;
        let output = kind.outputs[0].width;
        let fits = matches!(input.kind, Kind::Number { width, .. } if width == output);
        (fits || output == Width::Shared).then_some(wire)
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

    /// The way round each muted node, which leads past any muted nodes before it too.
    fn detours(&self, group: Option<&str>, network: &Network) -> FxHashMap<NodeId, Detour> {
        let mut detours = FxHashMap::default();
        for id in network.sorted() {
            if let Some(node) = network.node(id).filter(|node| node.is_muted()) {
                let mut given = node.inputs().clone();
                replace_wires(&mut given, |wire| follow(&detours, wire));
                detours.insert(id, self.detour(group, node.kind(), &given));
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
