//! What is remembered from one run to the next.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use egui_tiles::Tree;
use matgraph::Sources;
use matgraph_export::{Disk, write_whole};

use crate::dock::{self, Pane};
use crate::export::Choices;

const FILE: &str = "preferences.json";
const MOST_RECENT: usize = 16;

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    /// Newest first.
    pub(crate) recent: Vec<PathBuf>,
    /// How each of those was last exported.
    pub(crate) exports: BTreeMap<PathBuf, Choices>,
    pub(crate) panes: Tree<Pane>,
    /// Those whose graphs the library lists.
    pub(crate) folders: Vec<PathBuf>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            recent: Vec::new(),
            exports: BTreeMap::new(),
            folders: Vec::new(),
            panes: dock::usual_arrangement(),
        }
    }
}

impl Preferences {
    pub(crate) fn load(home: &Path) -> Self {
        let stored = Disk
            .read(&home.join(FILE), usize::MAX)
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let stored: Self = stored.unwrap_or_default();
        if dock::is_whole(&stored.panes) {
            stored
        } else {
            Self { panes: dock::usual_arrangement(), ..stored }
        }
    }

    /// Nobody's work is in here, so a failure is not worth an interruption.
    pub(crate) fn store(&self, home: &Path) {
        _ = serde_json::to_vec(self).map(|bytes| write_whole(&home.join(FILE), &bytes));
    }

    /// Makes a file the most recent.
    pub(crate) fn note(&mut self, home: &Path, path: &Path, export: Option<&Choices>) {
        // JSON cannot hold a path that is not Unicode.
        let is_news = export.is_some() || self.recent.first().is_none_or(|first| first != path);
        if is_news && path.to_str().is_some() {
            self.recent.retain(|other| other != path);
            self.recent.insert(0, path.to_owned());
            self.recent.truncate(MOST_RECENT);
            self.exports.extend(export.map(|export| (path.to_owned(), export.clone())));
            self.exports.retain(|path, _| self.recent.contains(path));
            self.store(home);
        }
    }
}
