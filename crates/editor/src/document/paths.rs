//! Keeps the names of libraries, images and fonts right when a document moves.

use std::path::Path;
use std::sync::Arc;

use matgraph::nodes::Kind;
use matgraph::{Files, Input, InputPort};
use matgraph_export::tidied;

use super::Document;
use crate::files::name_from;

impl Document {
    /// The document as it must be saved at `to`, if it names files from `from` and that changes any.
    pub(crate) fn moved(&self, from: &Path, to: &Path) -> Option<Self> {
        let mut moved = self.clone();
        let new_name = |name: &str| {
            let is_outside = !name.trim().is_empty() && !self.graph.holds(name);
            Some(name_from(to, &tidied(&Files::path(from, name))))
                .filter(|new| is_outside && new != name)
        };
        let renamed = |kind: Kind, input: &Input| match (kind, input) {
            (Kind::Text { kind, .. }, Input::Keyword(name)) if kind.is_path() => {
                new_name(name).map(Input::Keyword)
            }
            _ => None,
        };
        for (name, file) in &self.graph.imports {
            if let Some(new) = new_name(file) {
                Arc::make_mut(&mut moved.graph).imports[name] = new;
            }
        }
        for (group, network) in self.graph.networks() {
            for (id, node) in network.nodes() {
                for port in self.graph.interface(node).map(|it| it.inputs()).unwrap_or_default() {
                    if let Some(new) =
                        node.inputs().get(port.name).and_then(|it| renamed(port.kind, it))
                    {
                        Arc::make_mut(&mut moved.graph)
                            .network_mut(group)?
                            .set_input(id, port.name, new)
                            .ok()?;
                    }
                }
            }
            for (name, parameter) in &network.parameters {
                if let Some(new) = renamed(
                    InputPort::parameter(&self.graph, group, name, parameter).kind,
                    &parameter.default,
                ) {
                    Arc::make_mut(&mut moved.graph).network_mut(group)?.parameters[name].default =
                        new;
                }
            }
        }
        (!Arc::ptr_eq(&moved.graph, &self.graph)).then_some(moved)
    }
}

/// A graph file's text, with the names of its files as [`Document::moved`] gives them.
pub(crate) fn moved_text(text: String, from: &Path, to: &Path) -> String {
    Document::parse(&text).ok().and_then(|it| it.moved(from, to)).map_or(text, |it| it.to_json())
}
