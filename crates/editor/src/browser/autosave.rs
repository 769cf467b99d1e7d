//! Copies of unsaved edits, which outlive a reload. `storage.js` gives a page only those that no other page holds.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use matgraph_export::Disk;
use web_time::Instant;

use crate::document::Document;
use crate::files::Origin;

const FOLDER: &str = "recovery";
/// Copying may take one part in this many of the page's time.
const SHARE: u32 = 10;

/// The unsaved edits of a page that has gone.
pub(crate) struct Orphan {
    copy: PathBuf,
    origin: Option<Origin>,
    pub(crate) text: String,
    pub(crate) age: Duration,
}

impl Orphan {
    pub(crate) fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    pub(crate) fn discard(self) {
        Disk.set(&self.copy, None);
    }
}

pub(crate) fn orphans(home: &Path) -> Vec<Orphan> {
    let orphan = |copy: PathBuf| {
        let (origin, text) = postcard::from_bytes(&Disk.get(&copy)?).ok()?;
        Some(Orphan { copy, origin, text, age: Duration::ZERO })
    };
    Disk.list(&home.join(FOLDER)).into_iter().filter_map(orphan).collect()
}

pub(crate) struct Autosave {
    copy: PathBuf,
    kept: Option<(Arc<Document>, Option<Origin>)>,
    due: Instant,
    is_behind: bool,
    context: egui::Context,
}

impl Autosave {
    pub(crate) fn new(context: &egui::Context, home: &Path, orphan: Option<Orphan>) -> Self {
        let fresh = || home.join(FOLDER).join(format!("{:016x}", fastrand::u64(..)));
        let copy = orphan.map_or_else(fresh, |orphan| orphan.copy);
        Self { copy, kept: None, due: Instant::now(), is_behind: false, context: context.clone() }
    }

    /// Keeps a copy of a document, or with `None` removes the copy.
    pub(crate) fn keep(&mut self, document: Option<&Arc<Document>>, origin: Option<Origin>) {
        let Some(document) = document else { return self.discard() };
        let (start, kept) = (Instant::now(), self.kept.as_ref());
        self.is_behind =
            !kept.is_some_and(|(old, from)| Arc::ptr_eq(old, document) && *from == origin);
        if self.is_behind && start < self.due {
            self.context.request_repaint_after(self.due - start);
        } else if self.is_behind {
            let bytes = postcard::to_stdvec(&(&origin, document.to_json()));
            Disk.set(&self.copy, Some(bytes.expect("every path here is Unicode").into()));
            (self.kept, self.is_behind) = (Some((document.clone(), origin)), false);
            self.due = start + SHARE * start.elapsed();
        }
    }

    pub(crate) fn discard(&mut self) {
        (self.kept, self.is_behind) = (None, false);
        if Disk.get(&self.copy).is_some() {
            Disk.set(&self.copy, None);
        }
    }

    /// The page reports a failure to keep any file.
    pub(crate) fn failure(&mut self) -> Option<String> {
        None
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.is_behind
    }
}
