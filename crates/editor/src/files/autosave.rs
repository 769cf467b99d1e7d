//! Copies of unsaved edits, which outlive a crash.
//!
//! A copy is a plain graph file. Beside it lies a second file that names the original, and that its
//! editor keeps locked. A copy whose lock is free has lost its editor.

use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use matgraph::file::read_text;
use matgraph_export::write_whole;

use super::Origin;
use crate::document::Document;
use crate::worker::Worker;

const FOLDER: &str = "recovery";
/// The least time from one copy to the next.
const INTERVAL: Duration = Duration::from_millis(500);

/// A copy's place, held by its lock.
struct Slot {
    copy: PathBuf,
    lock: File,
    origin: Option<Origin>,
}

/// The unsaved edits of an editor that has gone.
pub(crate) struct Orphan {
    slot: Slot,
    pub(crate) text: String,
    pub(crate) age: Duration,
}

type Order = Option<(Arc<Document>, Option<Origin>)>;

pub(crate) struct Autosave {
    /// Replies with what went wrong.
    worker: Worker<Order, String>,
    /// Of the last order.
    kept: Option<Order>,
}

impl Slot {
    fn claim(copy: PathBuf) -> std::io::Result<Self> {
        let mut options = File::options();
        let mut lock = options
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(copy.with_extension("origin"))?;
        lock.try_lock()?;
        let mut origin = Vec::new();
        lock.read_to_end(&mut origin)?;
        Ok(Self { copy, lock, origin: serde_json::from_slice(&origin).unwrap_or_default() })
    }

    fn write(
        &mut self,
        document: &Document,
        origin: Option<Origin>,
    ) -> Result<(), Box<dyn std::error::Error>> {
        if origin != self.origin {
            self.lock.set_len(0)?;
            self.lock.rewind()?;
            self.lock.write_all(&serde_json::to_vec(&origin).unwrap_or_default())?;
            self.origin = origin;
        }
        Ok(write_whole(&self.copy, document.to_json().as_bytes())?)
    }

    fn remove(self) {
        _ = fs::remove_file(&self.copy);
        drop(self.lock);
        _ = fs::remove_file(self.copy.with_extension("origin"));
    }
}

impl Orphan {
    pub(crate) fn origin(&self) -> Option<&Origin> {
        self.slot.origin.as_ref()
    }

    pub(crate) fn discard(self) {
        self.slot.remove();
    }
}

/// Newest first. No other editor will offer them while they are held.
pub(crate) fn orphans(home: &Path) -> Vec<Orphan> {
    let entries = fs::read_dir(home.join(FOLDER)).into_iter().flatten().flatten();
    let copies = entries
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|it| it == "json"));
    let orphan = |copy: PathBuf| {
        let slot = Slot::claim(copy).ok()?;
        let (text, modified) =
            (read_text(&slot.copy).ok()?, slot.copy.metadata().ok()?.modified().ok()?);
        // The editor went between saving and removing its copy.
        if slot.origin.as_ref().is_some_and(|origin| read_text(&origin.path).as_ref() == Ok(&text))
        {
            slot.remove();
            return None;
        }
        Some(Orphan {
            slot,
            text,
            age: SystemTime::now().duration_since(modified).unwrap_or_default(),
        })
    };
    let mut orphans: Vec<_> = copies.filter_map(orphan).collect();
    orphans.sort_by_key(|orphan| orphan.age);
    orphans
}

impl Autosave {
    pub(super) fn new(context: &egui::Context, home: &Path, orphan: Option<Orphan>) -> Self {
        let (folder, mut slot) = (home.join(FOLDER), orphan.map(|orphan| orphan.slot));
        let (mut due, mut has_failed) = (Instant::now(), false);
        let worker = Worker::on_thread(context, move |order: Order, job| {
            let Some((document, origin)) = order else {
                return slot.take().into_iter().for_each(Slot::remove);
            };
            if !job.rest(due.saturating_duration_since(Instant::now())) && Instant::now() < due {
                return;
            }
            let write = || {
                fs::create_dir_all(&folder)?;
                let fresh = || Slot::claim(folder.join(format!("{:016x}.json", fastrand::u64(..))));
                let held = slot.take().map_or_else(fresh, Ok)?;
                slot.insert(held).write(&document, origin)
            };
            let failure = write().err().map(|error| crate::notices::describe(&*error));
            if !std::mem::replace(&mut has_failed, failure.is_some())
                && let Some(failure) = failure
            {
                job.reply(failure);
            }
            due = Instant::now() + INTERVAL;
        });
        Self { worker, kept: None }
    }

    /// Keeps a copy of a document, or with `None` removes the copy.
    pub(super) fn keep(&mut self, document: Option<&Arc<Document>>, origin: Option<Origin>) {
        let is_kept = self.kept.as_ref().is_some_and(|kept| match (kept, document) {
            (Some((old, from)), Some(new)) => Arc::ptr_eq(old, new) && *from == origin,
            (kept, new) => kept.is_none() && new.is_none(),
        });
        if !is_kept {
            let order = document.map(|document| (document.clone(), origin));
            self.worker.send(self.kept.insert(order).clone());
        }
    }

    /// Removes the copy before it returns, as the program may be about to end.
    pub(crate) fn discard(&mut self) {
        self.keep(None, None);
        self.flush();
    }

    /// Waits until the copy is up to date.
    pub(crate) fn flush(&self) {
        self.worker.finish();
    }

    /// Why a copy could not be kept, once for each spell of failures.
    pub(crate) fn failure(&mut self) -> Option<String> {
        self.worker.replies().pop()
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }
}
