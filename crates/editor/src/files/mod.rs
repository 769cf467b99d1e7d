//! A document's file: saving it, noticing that it has changed, and keeping unsaved edits safe.

#[cfg(not(target_family = "wasm"))]
mod autosave;
mod links;
mod preferences;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use matgraph::{Problems, limits};
use matgraph_export::{Disk, Watcher, exists, graph_name, write_whole};

#[cfg(target_family = "wasm")]
use crate::browser::autosave;
use crate::document::Document;
use autosave::Autosave;
pub(crate) use autosave::{Orphan, orphans};
pub(crate) use links::{Links, name_from};
pub(crate) use preferences::Preferences;

/// What a graph file's name ends in by habit.
pub(crate) const ENDING: &str = "matgraph.json";

pub(crate) struct File {
    path: Option<PathBuf>,
    /// What it is called until it has a path.
    provisional_name: String,
    /// The document that needs no saving, if there is one.
    saved: Option<Arc<Document>>,
    /// The [`digest`] of the text on disk, as the user last knew it.
    known: Option<u64>,
    /// Whether another program has removed it, and not yet put it back.
    is_missing: bool,
    watcher: Option<Watcher>,
    has_event: Arc<AtomicBool>,
    pub(crate) autosave: Autosave,
    context: egui::Context,
}

/// The file that edits are to.
#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Origin {
    pub(crate) path: PathBuf,
    /// The digest of what it held. If it holds something else by now, saving must ask first.
    pub(crate) known: Option<u64>,
}

/// What another program has done to the file.
pub(crate) enum Change {
    Written(String),
    Removed,
}

pub(crate) fn read_text(path: &Path) -> Result<String, Problems> {
    matgraph::file::load_text(&Disk, path)
}

pub(crate) fn digest(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}

impl File {
    /// `orphan` is where a recovered document's edits are already kept.
    pub(crate) fn new(
        context: &egui::Context,
        home: &Path,
        name: &str,
        orphan: Option<Orphan>,
    ) -> Self {
        Self {
            path: None,
            provisional_name: name.to_owned(),
            saved: None,
            known: None,
            is_missing: false,
            watcher: None,
            has_event: Arc::default(),
            autosave: Autosave::new(context, home, orphan),
            context: context.clone(),
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// What exported files' names start with.
    pub(crate) fn name(&self) -> String {
        self.path().map_or_else(|| self.provisional_name.clone(), graph_name)
    }

    pub(crate) fn is_saved(&self, document: &Arc<Document>) -> bool {
        !self.is_missing && self.saved.as_ref().is_some_and(|saved| Arc::ptr_eq(saved, document))
    }

    pub(crate) fn set_saved(&mut self, document: Option<&Arc<Document>>) {
        self.saved = document.cloned();
    }

    /// Takes `path` for its own. `known` is the [`digest`] of the text there, if there is any.
    pub(crate) fn bind(&mut self, path: &Path, known: Option<u64>) {
        (self.known, self.is_missing) = (known, false);
        if self.path() != Some(path) || self.watcher.is_none() {
            let (has_event, context) = (self.has_event.clone(), self.context.clone());
            let notice = move || {
                has_event.store(true, Ordering::SeqCst);
                context.request_repaint();
            };
            // Where the system cannot watch, a change is still found before it could be saved over.
            (self.path, self.watcher) = (Some(path.to_owned()), Watcher::new(path, notice).ok());
        }
    }

    /// Whether saving to `path` would replace text that the user has not seen.
    pub(crate) fn would_lose_changes(&self, path: &Path) -> bool {
        self.path() == Some(path)
            && exists(path)
            && read_text(path).ok().map(|text| digest(&text)) != self.known
    }

    pub(crate) fn save(&mut self, path: &Path, document: &Arc<Document>) -> Result<(), String> {
        let text = document.to_json();
        if text.len() > limits::FILE_BYTES {
            return Err(format!(
                "It would be over the limit of {} MiB, and could not be opened again.",
                limits::FILE_BYTES >> 20
            ));
        }
        write_whole(path, text.as_bytes()).map_err(|error| crate::notices::describe(&error))?;
        self.bind(path, Some(digest(&text)));
        self.set_saved(Some(document));
        Ok(())
    }

    /// What has happened to the file since the last call, other than our own saves.
    pub(crate) fn change(&mut self) -> Option<Change> {
        let path = self.path.as_deref().filter(|_| self.has_event.swap(false, Ordering::SeqCst))?;
        self.is_missing = !exists(path);
        match read_text(path) {
            Ok(text) => (Some(digest(&text)) != self.known).then_some(Change::Written(text)),
            Err(_) => self.is_missing.then_some(Change::Removed),
        }
    }

    /// Notes that the user has seen this text on disk.
    pub(crate) fn acknowledge(&mut self, text: &str) {
        self.known = Some(digest(text));
    }

    /// Keeps a copy of `document` for as long as it is unsaved.
    pub(crate) fn protect(&mut self, document: &Arc<Document>) {
        let unsaved = (!self.is_saved(document)).then_some(document);
        self.autosave
            .keep(unsaved, self.path.clone().map(|path| Origin { path, known: self.known }));
    }
}
