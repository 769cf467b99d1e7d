//! The libraries, images and fonts that a document names: reading them, and noticing that they have changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use matgraph::nodes::Kind;
use matgraph::{Files, Graph};
use matgraph_export::{Disk, Watcher};

pub(crate) struct Links {
    /// The document's file, which names start from.
    origin: PathBuf,
    files: Files,
    watchers: BTreeMap<PathBuf, Option<Watcher>>,
    changes: (mpsc::Sender<PathBuf>, mpsc::Receiver<PathBuf>),
    context: egui::Context,
}

impl Links {
    /// Until it has an origin, names start from the working folder.
    pub(crate) fn new(context: &egui::Context) -> Self {
        let origin = std::path::absolute("untitled").unwrap_or_default();
        let (files, watchers) = <_>::default();
        Self { origin, files, watchers, changes: mpsc::channel(), context: context.clone() }
    }

    pub(crate) fn origin(&self) -> &Path {
        &self.origin
    }

    pub(crate) fn set_origin(&mut self, origin: &Path) {
        origin.clone_into(&mut self.origin);
    }

    /// The graph with its files. One that cannot be read is an error of its node.
    pub(crate) fn linked(&mut self, graph: &Arc<Graph>) -> Arc<Graph> {
        let mut nodes = graph.networks().flat_map(|(_, network)| network.nodes());
        let takes_text = |kind: &matgraph::nodes::NodeType| {
            kind.inputs
                .iter()
                .any(|it| matches!(it.kind, Kind::Text { kind, .. } if kind.is_path()))
        };
        if graph.imports.is_empty()
            && !nodes.any(|(_, node)| {
                graph.interface(node).and_then(|it| it.built_in()).is_some_and(takes_text)
            })
        {
            (self.files, self.watchers) = <_>::default();
            return graph.clone();
        }
        let mut linked = Graph { files: self.files.clone(), ..Graph::clone(graph) };
        linked.link_imports(&Disk, &self.origin);
        // Watching starts before the images are read, so that a change meanwhile is not missed.
        let mut known = std::mem::take(&mut self.watchers);
        for path in linked.file_names().iter().map(|name| Files::path(&self.origin, name)) {
            let watcher = known.remove(&path).unwrap_or_else(|| self.watch(&path));
            self.watchers.insert(path, watcher);
        }
        _ = linked.link(&Disk, &self.origin);
        self.files = linked.files.clone();
        Arc::new(linked)
    }

    /// Whether any file has changed since the last call. The next link reads it again.
    pub(crate) fn have_changed(&mut self) -> bool {
        self.changes.1.try_iter().map(|path| self.files.forget(&path)).count() > 0
    }

    fn watch(&self, path: &Path) -> Option<Watcher> {
        let (sender, context, own) =
            (self.changes.0.clone(), self.context.clone(), path.to_owned());
        let notice = move || {
            _ = sender.send(own.clone());
            context.request_repaint();
        };
        Watcher::new(path, notice).ok()
    }
}

/// How the graph file `origin` names the file at `path`: by a relative path with forward slashes, so
/// that the two can move together, unless they share only the root.
pub(crate) fn name_from(origin: &Path, path: &Path) -> String {
    let shared = origin.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let relative = origin.parent().and_then(|folder| pathdiff::diff_paths(path, folder));
    let name = relative.filter(|_| shared > 1).unwrap_or_else(|| path.to_owned());
    name.to_string_lossy().replace('\\', "/")
}
