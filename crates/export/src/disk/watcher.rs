//! Notice of each save of a file.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::Error;

/// A save is several events, and is taken to be over after this long without one.
const QUIET: Duration = Duration::from_millis(60);

/// How often the file itself is looked at. A subscription dies in silence with its folder, and
/// misses a folder above that is renamed, or a link that is pointed elsewhere.
const RECHECK: Duration = Duration::from_millis(500);

/// Watches one file until it is dropped.
#[derive(Debug)]
pub struct Watcher(mpsc::Sender<Message>);

enum Message {
    Event,
    Stop,
}

impl Watcher {
    /// Calls `changed`, on another thread, after each time that the file is written, replaced, made
    /// or removed. Its folder must exist now, and may then go and come back. A symbolic link is
    /// watched along with its target.
    pub fn new(path: &Path, mut changed: impl FnMut() + Send + 'static) -> Result<Self, Error> {
        let failed = |source| Error::Watch { path: path.to_owned(), source };
        let path = std::path::absolute(path).map_err(|error| failed(error.into()))?;
        let (sender, messages) = mpsc::channel();
        let mut subscription =
            Some(subscribe(&path, sender.clone()).map_err(|error| failed(error.into()))?);
        let (watcher, mut seen) = (Self(sender.clone()), version(&path));
        thread::spawn(move || {
            let mut is_saving = false;
            loop {
                match messages.recv_timeout(if is_saving { QUIET } else { RECHECK }) {
                    Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                    Ok(Message::Event) => is_saving = true,
                    Err(RecvTimeoutError::Timeout) if is_saving => {
                        // The folder may be a new one, or gone.
                        drop(subscription.take());
                        subscription = subscribe(&path, sender.clone()).ok();
                        (seen, is_saving) = (version(&path), false);
                        changed();
                    }
                    Err(RecvTimeoutError::Timeout) => is_saving = version(&path) != seen,
                }
            }
        });
        Ok(watcher)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.0.send(Message::Stop);
    }
}

/// Where the file really is, and its length and time; `None` while there is none.
fn version(path: &Path) -> Option<(PathBuf, u64, Option<SystemTime>)> {
    let metadata = fs::metadata(path).ok()?;
    Some((fs::canonicalize(path).ok()?, metadata.len(), metadata.modified().ok()))
}

fn subscribe(path: &Path, sender: mpsc::Sender<Message>) -> notify::Result<RecommendedWatcher> {
    // Events name a file by the real path of its folder.
    let folder = fs::canonicalize(path.parent().unwrap_or(path))?;
    let named = folder.join(path.file_name().unwrap_or_default());
    let files: Vec<PathBuf> = fs::canonicalize(path).into_iter().chain([named]).collect();

    let wanted = files.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        // After an error, events may have been lost.
        if event.map_or(true, |event| event.need_rescan() || changes(&event, &wanted)) {
            _ = sender.send(Message::Event);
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
