//! The libraries that a document imports.

use std::path::Path;

use matgraph::{Graph, free_name};

use super::groups::is_kind;
use super::wires::networks_mut;
use super::{Editing, Refusal};

impl Editing<'_> {
    /// Imports a file under its own name, as far as that is free.
    pub(super) fn import(&mut self, file: String) -> Result<(), Refusal> {
        let graph = self.graph();
        if let Some((name, _)) = graph.imports.iter().find(|(_, known)| **known == file) {
            return Err(Refusal(format!("that file is imported already, as `{name}`")));
        }
        let stem = Path::new(&file).file_name().unwrap_or_default().to_string_lossy();
        let stem = stem.split('.').map(str::trim).find(|it| !it.is_empty()).unwrap_or("library");
        graph.imports.insert(free_name(stem, |name| is_taken(graph, name)), file);
        Ok(())
    }

    pub(super) fn remove_import(&mut self, name: &str) -> Result<(), Refusal> {
        if used_imports(&self.document.graph).contains(&name) {
            return Err(Refusal(format!("import `{name}` is still in use")));
        }
        self.graph().imports.shift_remove(name);
        Ok(())
    }

    /// Renames its imports so that they can lie beside those of `other`, and share its files.
    pub(super) fn fit_imports(&mut self, other: &Graph) -> Result<(), Refusal> {
        let before = self.document.graph.clone();
        let mut renamed = indexmap::IndexMap::<&str, String>::new();
        for (name, file) in &before.imports {
            let is_used = |new: &str| {
                is_taken(other, new)
                    || renamed.values().any(|it| it == new)
                    || new != name && is_kind(&before, new)
            };
            let shared = other
                .imports
                .iter()
                .find(|(new, known)| *known == file && !before.groups.contains_key(*new));
            renamed.insert(
                name,
                shared.map_or_else(|| free_name(name, is_used), |(new, _)| new.clone()),
            );
        }
        let graph = self.graph();
        graph.imports = renamed.values().cloned().zip(before.imports.values().cloned()).collect();
        for (network, (_, old)) in networks_mut(graph).zip(before.networks()) {
            for (id, node) in old.nodes() {
                if let Some(name) = before.import_of(node.kind()) {
                    network.set_kind(id, &node.kind().replacen(name, &renamed[name], 1))?;
                }
            }
        }
        Ok(())
    }
}

/// An import of such a name would hide something.
fn is_taken(graph: &Graph, name: &str) -> bool {
    is_kind(graph, name) || matches!(name, "std" | "builtin")
}

pub(super) fn used_imports(graph: &Graph) -> Vec<&str> {
    let nodes = graph.networks().flat_map(|(_, network)| network.nodes());
    nodes.filter_map(|(_, node)| graph.import_of(node.kind())).collect()
}
