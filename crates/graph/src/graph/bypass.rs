//! Taking a node out of the flow, which is what muting does.

use std::borrow::Cow;

use super::{Graph, Input, Node, NodeId, Wire};
use crate::nodes::{self, Kind, Width};

impl Graph {
    /// Makes the wires from a node's first output come from what is wired into it, if that can
    /// stand in for the output. Its other wires are cut, as by
    /// [`Network::remove_node`](super::Network::remove_node), but the node stays.
    pub fn bypass(&mut self, group: Option<&str>, id: NodeId) {
        let Some(network) = self.network(group) else { return };
        let Some(node) = network.node(id) else { return };
        let first = self.first_output(node.kind()).map(str::to_owned);
        let through = self.through(group, node).cloned();
        // A part can follow only a named output.
        let whole = match &through {
            Some(Input::Wire(wire)) => network.node(wire.node).and_then(|source| {
                let output = wire.output_and_part().0.or(self.first_output(source.kind()))?;
                Some((wire.node, output.to_owned(), wire.output_and_part().1.is_some()))
            }),
            _ => None,
        };
        let replace = |wire: &Wire| match (wire.output_and_part(), &whole) {
            ((Some(output), _), _) if Some(output) != first.as_deref() => None,
            ((_, None), _) | (_, Some((.., true))) => through.clone(),
            ((_, Some(part)), whole) => whole.as_ref().map(|(node, output, _)| {
                Input::Wire(Wire { node: *node, output: Some(format!("{output}.{part}")) })
            }),
        };
        if let Some(network) = self.network_mut(group) {
            network.redirect(id, replace);
        }
    }

    /// The first socket that has a wire, if it is as wide as the first output or either may vary.
    fn through<'a>(&self, group: Option<&str>, node: &'a Node) -> Option<&'a Input> {
        // To the nodes in a group, its inputs are wires.
        let inputs = group.and_then(|name| self.groups.get(name)).map(|group| &group.parameters);
        let wired = |name: &str| {
            node.inputs().get(name).filter(|input| match input {
                Input::Parameter(name) => inputs.is_some_and(|inputs| inputs.contains_key(name)),
                _ => matches!(input, Input::Wire(_)),
            })
        };
        let Some(kind) = nodes::find(node.kind()) else {
            return self.groups.get(node.kind())?.parameters.keys().find_map(|name| wired(name));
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
            if network.nodes().any(|(_, node)| node.is_muted()) {
                let is_muted = |&id: &NodeId| network.node(id).is_some_and(Node::is_muted);
                let muted = network.sorted().into_iter().filter(is_muted);
                muted.for_each(|id| graph.to_mut().bypass(group, id));
            }
        }
        graph
    }
}
