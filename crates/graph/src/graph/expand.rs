//! Expanding a group: putting its nodes in the place of one use of it.
//!
//! The rules are here: what `$name` means inside, which defaults apply, the order of the nodes, and
//! which output a wire takes. What the nodes become is up to an [`Expander`]. The compiler makes
//! them flat nodes, and [`Graph::ungroup`](super::Graph::ungroup) makes them nodes of the network
//! outside.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Input, Network, Node, NodeId, Wire};

/// Turns the parts of a network into something else.
pub(crate) trait Expander<'g>: Sized {
    /// What a group's input stands for in one use.
    type Binding;
    /// What a node becomes.
    type Node;
    /// What an output becomes.
    type Output;

    /// The default of the input `name` of `group`.
    fn default(&mut self, group: &'g str, name: &'g str, default: &'g Input) -> Self::Binding;

    /// A node. Those that it has wires from are in `scope`, unless they gave `None`.
    fn node(&mut self, scope: &Scope<'g, Self>, id: NodeId, node: &'g Node) -> Option<Self::Node>;

    /// An output, once all nodes are in `scope`.
    fn output(&mut self, scope: &Scope<'g, Self>, name: &'g str, value: &'g Input) -> Self::Output;
}

/// One use of a group, or the main network.
pub(crate) struct Scope<'g, E: Expander<'g>> {
    /// `None` for the main network.
    pub(crate) group: Option<&'g str>,
    pub(crate) network: &'g Network,
    /// What each of the group's inputs stands for.
    bindings: FxHashMap<&'g str, E::Binding>,
    /// The nodes that have been expanded so far.
    pub(crate) nodes: FxHashMap<NodeId, E::Node>,
}

/// What `$name` refers to.
pub(crate) enum Named<'a, Binding> {
    /// An input of the group.
    Input(&'a Binding),
    /// The graph's parameter with this name.
    Parameter(&'a str),
}

/// A node's outputs, in order.
pub(crate) struct Outputs<'g, T> {
    pub(crate) by_name: IndexMap<&'g str, T, FxBuildHasher>,
    /// The one that a wire with no output name means.
    pub(crate) first: Option<&'g str>,
}

impl<T> Outputs<'_, T> {
    /// The output that a wire takes all or a part of.
    pub(crate) fn of(&self, wire: &Wire) -> Option<&T> {
        self.by_name.get(wire.output_and_part().0.or(self.first)?)
    }
}

impl<'g, E: Expander<'g>> Scope<'g, E> {
    /// The main network, which has no inputs.
    pub(crate) fn main(network: &'g Network) -> Self {
        Self { group: None, network, bindings: FxHashMap::default(), nodes: FxHashMap::default() }
    }

    /// A use of a group that sets the inputs in `given`. The others take their defaults.
    pub(crate) fn of_group(
        expander: &mut E,
        (group, network): (&'g str, &'g Network),
        mut given: FxHashMap<&'g str, E::Binding>,
    ) -> Self {
        let bindings = network.parameters.iter().map(|(name, input)| {
            // A default that is not used must still be sound.
            let default = expander.default(group, name, &input.default);
            (name.as_str(), given.remove(name.as_str()).unwrap_or(default))
        });
        Self { group: Some(group), bindings: bindings.collect(), ..Self::main(network) }
    }

    /// Expands each node, after those that it has wires from, and then the outputs.
    pub(crate) fn expand(&mut self, expander: &mut E) -> Outputs<'g, E::Output> {
        let network = self.network;
        for id in network.sorted() {
            if let Some(made) = network.node(id).and_then(|node| expander.node(self, id, node)) {
                self.nodes.insert(id, made);
            }
        }
        let outputs = network.outputs().iter();
        let outputs = outputs.map(|(name, value)| (&**name, expander.output(self, name, value)));
        Outputs { by_name: outputs.collect(), first: network.first_output() }
    }

    /// Looks `$name` up among the group's inputs and then among the parameters of `main`. Spaces
    /// around the name count only if something has them.
    pub(crate) fn look_up<'a>(
        &'a self,
        main: &Network,
        name: &'a str,
    ) -> Option<Named<'a, E::Binding>> {
        [name, name.trim()].into_iter().find_map(|name| {
            let parameter = || main.parameters.contains_key(name).then_some(Named::Parameter(name));
            self.bindings.get(name).map(Named::Input).or_else(parameter)
        })
    }
}
