//! Notice of each save of a file.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{fs, thread};

use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::Error;

/// A save is several events, and is taken to be over after this long without one.
const QUIET: Duration = Duration::from_millis(60);

/// Watches one file until it is dropped. The system wakes it, so it costs nothing while idle.
#[derive(Debug)]
pub struct Watcher {
    _events: RecommendedWatcher,
}

impl Watcher {
    /// Calls `changed`, on another thread, after each time that the file is written, replaced, made
    /// or removed. Its folder must exist. A symbolic link is watched along with its present target.
    pub fn new(path: &Path, mut changed: impl FnMut() + Send + 'static) -> Result<Self, Error> {
        let (sender, events) = mpsc::channel();
        let watcher = subscribe(path, sender)
            .map_err(|source| Error::Watch { path: path.to_owned(), source: source.into() })?;
        thread::spawn(move || {
            while events.recv().is_ok() {
                let end =
                    std::iter::repeat_with(|| events.recv_timeout(QUIET)).find_map(Result::err);
                if end == Some(RecvTimeoutError::Timeout) {
                    changed();
                }
            }
        });
        Ok(Self { _events: watcher })
    }
}

fn subscribe(path: &Path, sender: mpsc::Sender<()>) -> notify::Result<RecommendedWatcher> {
    // Events name a file by the real path of its folder.
    let path = std::path::absolute(path)?;
    let folder = fs::canonicalize(path.parent().unwrap_or(&path))?;
    let named = folder.join(path.file_name().unwrap_or_default());
    let files: Vec<PathBuf> = fs::canonicalize(&path).into_iter().chain([named]).collect();

    let wanted = files.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        // After an error, events may have been lost.
        if event.map_or(true, |event| event.need_rescan() || changes(&event, &wanted)) {
            _ = sender.send(());
        }
    })?;
    // Many editors save by renaming a new file over the old, which would end a watch on the file.
    for folder in files.iter().filter_map(|file| file.parent()) {
        watcher.watch(folder, RecursiveMode::NonRecursive)?;
    }
    Ok(watcher)
}

fn changes(event: &Event, files: &[PathBuf]) -> bool {
    let is_reading = event.kind.is_access()
        && event.kind != EventKind::Access(AccessKind::Close(AccessMode::Write));
    !is_reading && event.paths.iter().any(|path| files.contains(path))
}
