//! What is edited: a graph, and where its cards lie. Nothing here draws.
//!
//! A document is a value. An [`Edit`] makes a new one, which shares the graph if that is unchanged,
//! so undoing is going back to an earlier value.

mod arrange;
mod board;
mod clipboard;
mod edit;
mod expressions;
mod groups;
mod history;
mod imports;
mod layout;
mod nodes;
mod parameters;
mod paths;
mod routes;
#[cfg(test)]
mod tests;
mod variants;
mod wires;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use matgraph::pipeline::Cache;
use matgraph::{EditError, Graph, Interface, Network, NodeId, Problems};
use matgraph_export::Disk;

pub(crate) use arrange::Alignment;
pub(crate) use board::{Board, Card, Link, Port, measure};
pub(crate) use edit::{Attach, Edit, Property, Refusal};
pub(crate) use history::History;
pub(crate) use layout::{CanvasLayout, Frame};
pub(crate) use paths::moved_text;

/// The bytes of buffers that are kept, so that an edit runs only the passes downstream of it.
pub(crate) const KEPT_BYTES: u64 = if crate::IN_BROWSER { 1 << 28 } else { 1 << 30 };

/// Something on the canvas that can be selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Item {
    Node(NodeId),
    /// The card that a group's inputs come from.
    Inputs,
    /// The card that the material's or the group's outputs go to.
    Outputs,
    Frame(usize),
}

impl Item {
    pub(crate) fn node(self) -> Option<NodeId> {
        if let Self::Node(id) = self { Some(id) } else { None }
    }
}

/// Where a wire can start.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Node(NodeId, String),
    /// An input of the group that is being edited.
    Input(String),
    NewInput,
}

/// Where a wire can end.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sink {
    Node(NodeId, String),
    Output(String),
    NewOutput,
}

#[derive(Clone, Debug)]
pub(crate) struct Document {
    /// Its `editor` holds only what the layouts did not understand.
    pub(crate) graph: Arc<Graph>,
    /// One for each network, by its group's name. Every card has a position.
    layouts: BTreeMap<Option<String>, CanvasLayout>,
}

impl Document {
    pub(crate) fn new(mut graph: Graph) -> Self {
        let layouts = layout::take_all(&mut graph);
        graph.cache = Arc::new(Cache::for_editing(KEPT_BYTES));
        let mut document = Self { graph: Arc::new(graph), layouts };
        for (group, layout) in &mut document.layouts {
            arrange::open(&document.graph, group.as_deref(), layout);
        }
        document
    }

    pub(crate) fn parse(text: &str) -> Result<Self, Problems> {
        Ok(Self::new(Graph::draft(text)?))
    }

    /// The file at `path`. Its libraries are read, since they decide how large its cards are.
    pub(crate) fn parse_at(text: &str, path: &Path) -> Result<Self, Problems> {
        let mut graph = Graph::draft(text)?;
        graph.link_imports(&Disk, path);
        Ok(Self::new(graph))
    }

    /// The same, with a copy of its graph that has been linked.
    pub(crate) fn with_graph(&self, graph: &Arc<Graph>) -> Self {
        Self { graph: graph.clone(), layouts: self.layouts.clone() }
    }

    pub(crate) fn to_json(&self) -> String {
        let mut graph = Graph::clone(&self.graph);
        layout::put_all(&mut graph, &self.layouts);
        graph.to_json()
    }

    /// # Panics
    /// If there is no such group.
    pub(crate) fn network(&self, group: Option<&str>) -> &Network {
        self.graph.network(group).expect("the group exists")
    }

    /// The ports of a node of a network.
    pub(crate) fn interface(
        &self,
        group: Option<&str>,
        id: NodeId,
    ) -> Result<Interface<'_>, Refusal> {
        let node = self.network(group).node(id).ok_or(EditError::NoSuchNode)?;
        let unknown = || Refusal(format!("there is no node type `{}`", node.kind()));
        self.graph.interface(node).ok_or_else(unknown)
    }

    /// # Panics
    /// If there is no such group.
    pub(crate) fn layout(&self, group: Option<&str>) -> &CanvasLayout {
        &self.layouts[&group.map(str::to_owned)]
    }
}

/// A document under change, and the network that an edit is about.
struct Editing<'a> {
    document: Document,
    group: Option<&'a str>,
}

impl Editing<'_> {
    fn graph(&mut self) -> &mut Graph {
        Arc::make_mut(&mut self.document.graph)
    }

    fn network(&self) -> &Network {
        self.document.network(self.group)
    }

    fn network_mut(&mut self) -> &mut Network {
        let group = self.group;
        self.graph().network_mut(group).expect("the group exists")
    }

    /// Once anything in a layout is changed, all its positions are saved.
    fn layout(&mut self) -> &mut CanvasLayout {
        let layout = self.document.layouts.entry(self.group.map(str::to_owned)).or_default();
        layout.is_saved = true;
        layout
    }
}
