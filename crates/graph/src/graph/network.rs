//! Nodes and wires: a directed acyclic graph, and the edits that keep it one.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::algo::{has_path_connecting, kosaraju_scc};
use petgraph::stable_graph::{NodeIndex, StableDiGraph};
use petgraph::visit::EdgeRef;

use super::{Input, Wire, free_name};

/// A node of one [`Network`]. It survives every edit but the node's removal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(NodeIndex);

impl NodeId {
    /// A small number that no other node of the network has.
    pub fn index(self) -> usize {
        self.0.index()
    }
}

/// One use of a node type or a group.
#[derive(Clone, Debug)]
pub struct Node {
    name: String,
    kind: String,
    inputs: IndexMap<String, Input>,
    note: Option<String>,
    is_muted: bool,
}

impl Node {
    /// The keys of a node in a file that are not inputs.
    pub const KEYS: [&str; 3] = crate::description::NODE_KEYS;

    /// Its name, which no other node of the network has.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of its node type or group.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The inputs that are set. The others take their defaults.
    pub fn inputs(&self) -> &IndexMap<String, Input> {
        &self.inputs
    }

    /// Its author's comment.
    pub fn note(&self) -> Option<&str> {
        self.note.as_deref()
    }

    /// Whether the graph is compiled as if the node were [bypassed](crate::Graph::bypass).
    pub fn is_muted(&self) -> bool {
        self.is_muted
    }
}

/// A value that can be set from outside a network.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// A number, a vector or a colour.
    pub default: Input,
    /// Where its slider starts. It does not limit the value.
    pub min: Option<f64>,
    /// Where its slider ends. It does not limit the value.
    pub max: Option<f64>,
    /// Whether its slider moves in whole numbers. It does not limit the value.
    pub is_whole: bool,
    /// The heading that it is listed under.
    pub section: Option<String>,
    /// Its author's comment.
    pub note: Option<String>,
    /// Whether it [may be given for each point](crate::Options::varying).
    pub varies: bool,
}

impl Parameter {
    /// One with nothing but its default.
    pub fn new(default: Input) -> Self {
        Self {
            default,
            min: None,
            max: None,
            is_whole: false,
            section: None,
            note: None,
            varies: false,
        }
    }
}

/// Why an edit was refused. The network is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum EditError {
    #[error("there is already a node named `{0}`")]
    NameTaken(String),
    #[error("there is already an output named `{0}`")]
    OutputTaken(String),
    #[error("a name cannot be empty")]
    EmptyName,
    #[error("`{0}` is not the name of an input")]
    NotAnInput(String),
    #[error("the node is not in this network")]
    NoSuchNode,
    #[error("a wire from `{from}` to `{to}` would make a cycle")]
    Cycle { from: String, to: String },
}

/// The parameters, nodes and outputs of a graph or of a group.
#[derive(Clone, Debug, Default)]
pub struct Network {
    /// Its author's comment.
    pub note: Option<String>,
    /// Other words by which a search finds a group.
    pub keywords: Vec<String>,
    /// What `"$name"` refers to.
    pub parameters: IndexMap<String, Parameter>,
    /// There is one edge from each node to each other node that has a wire from it.
    dag: StableDiGraph<Node, ()>,
    /// In the file's order.
    names: IndexMap<String, NodeId>,
    outputs: IndexMap<String, Input>,
}

impl Network {
    /// The nodes, in the order in which they are saved.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = (NodeId, &Node)> {
        self.names.values().map(|&id| (id, &self.dag[id.0]))
    }

    /// The node with this id.
    pub fn node(&self, id: NodeId) -> Option<&Node> {
        self.dag.node_weight(id.0)
    }

    /// The node with this name.
    pub fn find(&self, name: &str) -> Option<NodeId> {
        self.names.get(name).copied()
    }

    /// The outputs, by name.
    pub fn outputs(&self) -> &IndexMap<String, Input> {
        &self.outputs
    }

    /// A group's only output, or else the one called `value` or `material`: the order of keys must not
    /// matter.
    pub(crate) fn first_output(&self) -> Option<&str> {
        let only = self.outputs.first().filter(|_| self.outputs.len() == 1);
        let named =
            || ["value", "material"].into_iter().find_map(|name| self.outputs.get_key_value(name));
        Some(only.or_else(named)?.0)
    }

    /// The nodes, each after all that it has wires from.
    pub fn sorted(&self) -> Vec<NodeId> {
        kosaraju_scc(&self.dag).into_iter().rev().flatten().map(NodeId).collect()
    }

    /// Adds a node of a type or a group, with every input at its default.
    pub fn add_node(&mut self, name: &str, kind: &str) -> Result<NodeId, EditError> {
        self.check_name(name)?;
        let (name, kind) = (name.to_owned(), kind.to_owned());
        let node =
            Node { name: name.clone(), kind, inputs: IndexMap::new(), note: None, is_muted: false };
        let id = NodeId(self.dag.add_node(node));
        self.names.insert(name, id);
        Ok(id)
    }

    /// Adds a node with these inputs set, under the [`free_name`] nearest to `name`.
    pub fn add_node_with<'a>(
        &mut self,
        name: &str,
        kind: &str,
        inputs: impl IntoIterator<Item = (&'a str, Input)>,
    ) -> Result<NodeId, EditError> {
        let id = self.add_node(&free_name(name, |name| self.names.contains_key(name)), kind)?;
        for (name, input) in inputs {
            if let Err(error) = self.set_input(id, name, input) {
                self.remove_node(id)?;
                return Err(error);
            }
        }
        Ok(id)
    }

    /// Adds a node like one of any network, with no input set, under the nearest [`free_name`].
    pub fn add_unwired_copy(&mut self, node: &Node) -> Result<NodeId, EditError> {
        let id = self.add_node_with(&node.name, &node.kind, [])?;
        let copy = &mut self.dag[id.0];
        (copy.note, copy.is_muted) = (node.note.clone(), node.is_muted);
        Ok(id)
    }

    /// Removes a node. Inputs that were wired to it return to their defaults, and such outputs go.
    pub fn remove_node(&mut self, id: NodeId) -> Result<Node, EditError> {
        self.redirect(id, |_| None);
        let node = self.dag.remove_node(id.0).ok_or(EditError::NoSuchNode)?;
        self.names.shift_remove(&node.name);
        Ok(node)
    }

    /// The nodes that have a wire from this one.
    pub fn users(&self, id: NodeId) -> Vec<NodeId> {
        self.dag.neighbors_directed(id.0, Outgoing).map(NodeId).collect()
    }

    /// Replaces each wire from a node, as [`Input::map`] does. Nothing here looks for cycles, so a
    /// replacement must not depend on the node's users.
    pub(crate) fn redirect(&mut self, id: NodeId, replace: impl Fn(&Wire) -> Option<Input>) {
        let replace = |wire: &Wire| {
            if wire.node == id { replace(wire) } else { Some(Input::Wire(wire.clone())) }
        };
        for user in self.users(id) {
            replace_wires(&mut self.dag[user.0].inputs, replace);
            self.sync_edges(user);
        }
        replace_wires(&mut self.outputs, replace);
    }

    /// [`Self::redirect`] for the wires from all nodes, in linear time.
    pub(crate) fn redirect_all(&mut self, replace: impl Fn(&Wire) -> Option<Input>) {
        self.dag.clear_edges();
        for index in 0..self.names.len() {
            let id = self.names[index];
            replace_wires(&mut self.dag[id.0].inputs, &replace);
            self.sync_edges(id);
        }
        replace_wires(&mut self.outputs, replace);
    }

    /// Renames a node. Its wires stay.
    pub fn rename_node(&mut self, id: NodeId, name: &str) -> Result<(), EditError> {
        let old = self.node(id).ok_or(EditError::NoSuchNode)?.name.clone();
        if old != name {
            self.check_name(name)?;
            if let Some((place, ..)) = self.names.shift_remove_full(&old) {
                self.names.shift_insert(place, name.to_owned(), id);
            }
            self.dag[id.0].name = name.to_owned();
        }
        Ok(())
    }

    /// Sets or clears a node's comment.
    pub fn set_note(&mut self, id: NodeId, note: Option<String>) -> Result<(), EditError> {
        self.dag.node_weight_mut(id.0).ok_or(EditError::NoSuchNode)?.note = note;
        Ok(())
    }

    /// Mutes a node, or brings it back.
    pub fn set_muted(&mut self, id: NodeId, is_muted: bool) -> Result<(), EditError> {
        self.dag.node_weight_mut(id.0).ok_or(EditError::NoSuchNode)?.is_muted = is_muted;
        Ok(())
    }

    /// Changes a node's type or group. Its inputs and wires stay.
    pub fn set_kind(&mut self, id: NodeId, kind: &str) -> Result<(), EditError> {
        self.dag.node_weight_mut(id.0).ok_or(EditError::NoSuchNode)?.kind = kind.to_owned();
        Ok(())
    }

    /// Sets a node's input, unless that would make a cycle.
    pub fn set_input(
        &mut self,
        id: NodeId,
        name: &str,
        input: impl Into<Input>,
    ) -> Result<(), EditError> {
        let input = input.into();
        let to = &self.node(id).ok_or(EditError::NoSuchNode)?.name;
        if Node::KEYS.contains(&name) {
            return Err(EditError::NotAnInput(name.to_owned()));
        }
        for source in input.sources() {
            let from = &self.node(source).ok_or(EditError::NoSuchNode)?.name;
            if self.would_close_cycle(source, id) {
                return Err(EditError::Cycle { from: from.clone(), to: to.clone() });
            }
        }
        self.dag[id.0].inputs.insert(name.to_owned(), input);
        self.sync_edges(id);
        Ok(())
    }

    /// A path search can cross the whole network. It is skipped when `to` has no users, `from` has
    /// no sources or the edge exists, so building a graph from either end takes linear time.
    fn would_close_cycle(&self, from: NodeId, to: NodeId) -> bool {
        let neighbors = |id: NodeId, direction| self.dag.neighbors_directed(id.0, direction);
        from == to
            || neighbors(to, Outgoing).next().is_some()
                && neighbors(from, Incoming).next().is_some()
                && neighbors(to, Incoming).all(|source| source != from.0)
                && has_path_connecting(&self.dag, to.0, from.0, None)
    }

    /// Returns a node's input to its default, and gives back what it was set to.
    pub fn reset_input(&mut self, id: NodeId, name: &str) -> Option<Input> {
        let input = self.dag.node_weight_mut(id.0)?.inputs.shift_remove(name);
        self.sync_edges(id);
        input
    }

    /// Adds or changes an output.
    pub fn set_output(&mut self, name: &str, input: impl Into<Input>) -> Result<(), EditError> {
        let input = input.into();
        if input.sources().into_iter().any(|source| self.node(source).is_none()) {
            return Err(EditError::NoSuchNode);
        }
        self.outputs.insert(name.to_owned(), input);
        Ok(())
    }

    /// Renames an output, which keeps its place.
    pub fn rename_output(&mut self, old: &str, new: &str) -> Result<(), EditError> {
        let Some(place) = self.outputs.get_index_of(old) else { return Ok(()) };
        let renamed = self.outputs.replace_index(place, new.to_owned());
        renamed.map(drop).map_err(|(_, name)| EditError::OutputTaken(name))
    }

    /// Removes an output, and gives back what it was set to.
    pub fn remove_output(&mut self, name: &str) -> Option<Input> {
        self.outputs.shift_remove(name)
    }

    /// The wire that `text` means after an `@`: `node`, else `node.output`, else
    /// `node.output.part`.
    pub fn parse_wire(&self, text: &str) -> Option<Wire> {
        if let Some(node) = self.find(text).or_else(|| self.find(text.trim())) {
            return Some(Wire { node, output: None });
        }
        self.output_wires(text.trim()).next()
    }

    /// Each way to read `text` as a wire that names an output, the longest node name first.
    pub(crate) fn output_wires(&self, text: &str) -> impl Iterator<Item = Wire> {
        text.rmatch_indices('.').take(3).filter_map(|(dot, _)| {
            Some(Wire { node: self.find(&text[..dot])?, output: Some(text[dot + 1..].to_owned()) })
        })
    }

    /// What follows the `@` of a wire in a file.
    pub fn wire_text(&self, wire: &Wire) -> String {
        let node = self.node(wire.node).map_or("", Node::name);
        wire.output.as_ref().map_or_else(|| node.to_owned(), |output| format!("{node}.{output}"))
    }

    /// Sets many nodes' inputs in linear time. The wires within a cycle are left [`Input::Loose`].
    pub(crate) fn set_all_inputs(&mut self, all: Vec<(NodeId, IndexMap<String, Input>)>) {
        for (id, inputs) in all {
            self.dag[id.0].inputs = inputs;
            self.sync_edges(id);
        }
        for mut cycle in kosaraju_scc(&self.dag) {
            cycle.sort();
            for &member in &cycle {
                let mut inputs = std::mem::take(&mut self.dag[member].inputs);
                let mut was_cut = false;
                for input in inputs.values_mut() {
                    input.walk_mut(&mut |part| {
                        if let Input::Wire(wire) = part
                            && cycle.binary_search(&wire.node.0).is_ok()
                        {
                            *part = Input::Loose(self.wire_text(wire));
                            was_cut = true;
                        }
                    });
                }
                self.dag[member].inputs = inputs;
                if was_cut {
                    self.sync_edges(NodeId(member));
                }
            }
        }
    }

    /// Makes the edges into a node match its inputs. Edges that are still right are kept, since
    /// petgraph removes one by walking all the edges of its source.
    fn sync_edges(&mut self, id: NodeId) {
        let mut missing: BTreeSet<_> =
            self.dag[id.0].inputs.values().flat_map(Input::sources).collect();
        let edges = self.dag.edges_directed(id.0, Incoming);
        let stale = edges.filter(|edge| !missing.remove(&NodeId(edge.source())));
        for edge in stale.map(|edge| edge.id()).collect::<Vec<_>>() {
            self.dag.remove_edge(edge);
        }
        for source in missing {
            self.dag.add_edge(source.0, id.0, ());
        }
    }

    fn check_name(&self, name: &str) -> Result<(), EditError> {
        match name {
            "" => Err(EditError::EmptyName),
            _ if self.names.contains_key(name) => Err(EditError::NameTaken(name.to_owned())),
            _ => Ok(()),
        }
    }
}

/// Replaces each wire in `inputs`, as [`Input::map`] does.
pub(super) fn replace_wires(
    inputs: &mut IndexMap<String, Input>,
    replace: impl Fn(&Wire) -> Option<Input>,
) {
    inputs.retain(|_, input| {
        let new = input.map(&mut |part| match part {
            Input::Wire(wire) => replace(wire),
            _ => Some(part.clone()),
        });
        new.map(|new| *input = new).is_some()
    });
}
