//! Graphs that another imports.

use std::path::PathBuf;
use std::sync::Arc;

use super::standard::{self, STANDARD};
use super::{Definition, Graph};
use crate::Problem;

/// An imported file.
#[derive(Debug)]
pub struct Library {
    pub(crate) graph: Graph,
    pub(crate) file: PathBuf,
    /// Where its own names start, from the folder of the graph that was linked.
    pub(crate) folder: String,
    pub(crate) text: Arc<str>,
    /// Stands for the text.
    pub(crate) signature: u64,
    /// The part of the standard library that it is in, if it is an entry of that.
    pub(crate) shelf: Option<&'static str>,
}

impl Library {
    pub(crate) fn new(graph: Graph, file: PathBuf, folder: String, text: Arc<str>) -> Self {
        Self {
            graph: graph.unmuted().into_owned(),
            file,
            folder,
            signature: matgraph_ir::pipeline::hash(&text),
            text,
            shelf: None,
        }
    }

    /// What a `type` means after the library's name: a group, or for `None` the whole graph.
    fn definition(&self, group: Option<&str>) -> Option<Definition<'_>> {
        Some(match group {
            Some(group) => self
                .graph
                .groups
                .get_key_value(group)
                .map(|(name, it)| Definition::Imported(self, Some(name), it))?,
            None if self.graph.main.outputs().is_empty() => return None,
            None => Definition::Imported(self, None, &self.graph.main),
        })
    }
}

impl Graph {
    /// The library that has this name here, if it has been read.
    fn library(&self, name: &str) -> Option<&Library> {
        self.files.libraries.by_name.get(self.imports.get(name)?)?.as_deref().ok()
    }

    /// The import that a `type` starts with, if there is one and no group has that name.
    pub fn import_of<'k>(&self, kind: &'k str) -> Option<&'k str> {
        let name = split(kind).0;
        (self.imports.contains_key(name) && !self.groups.contains_key(kind)).then_some(name)
    }

    pub(super) fn imported(&self, kind: &str) -> Option<Definition<'_>> {
        let (name, group) = split(kind);
        let is_standard = name == STANDARD && !self.imports.contains_key(name);
        if is_standard { standard::library(group?) } else { self.library(name) }?.definition(group)
    }

    /// Whether the file that it names `name` is inside it.
    pub fn holds(&self, name: &str) -> bool {
        self.packed.contains_key(&crate::files::normalized(name))
    }

    /// Each `type` that its libraries and the standard one offer.
    pub fn imported_kinds(&self) -> Vec<String> {
        let standard = standard::names().filter(|_| !self.imports.contains_key(STANDARD));
        let libraries = self.imports.keys().map(String::as_str);
        let kinds = libraries.filter_map(|name| Some((name, self.library(name)?))).flat_map(
            |(name, library)| {
                let groups =
                    library.graph.groups.keys().map(move |group| format!("{name}.{group}"));
                library.definition(None).map(|_| name.to_owned()).into_iter().chain(groups)
            },
        );
        kinds.chain(standard.map(|name| format!("{STANDARD}.{name}"))).collect()
    }

    /// What is wrong with its imports' names, and with those files that have been read.
    pub(crate) fn import_errors(&self) -> Vec<Problem> {
        let errors = self.imports.iter().flat_map(|(name, file)| {
            let (path, loaded) = (["imports", name], self.files.libraries.by_name.get(file));
            let misnamed =
                (name.is_empty() || name.contains('.') || name == "builtin").then(|| {
                    Problem::error(&path, "an import's name must have no dot, and not be `builtin`")
                });
            let placed = move |problem: &Problem| Problem {
                path: path.map(str::to_owned).into(),
                ..problem.clone()
            };
            loaded
                .and_then(|it| it.as_ref().err())
                .into_iter()
                .flatten()
                .map(placed)
                .chain(misnamed)
        });
        errors.collect()
    }
}

/// A `type` as the name of a library and that of a group in it.
fn split(kind: &str) -> (&str, Option<&str>) {
    kind.split_once('.').map_or((kind, None), |(library, group)| (library, Some(group)))
}
