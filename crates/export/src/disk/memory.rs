//! A file system in memory, for a browser. Each page and each web worker has its own.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Cursor, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use matgraph::Sources;

use super::tidied;
use crate::Error;

type Listener = RefCell<dyn FnMut(&Path)>;

thread_local! {
    static FILES: RefCell<BTreeMap<PathBuf, Arc<[u8]>>> = RefCell::default();
    static LISTENERS: RefCell<Vec<Weak<Listener>>> = RefCell::default();
}

/// The files in memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Disk {
    /// A file's bytes.
    pub fn get(self, path: &Path) -> Option<Arc<[u8]>> {
        FILES.with_borrow(|files| files.get(&tidied(path)).cloned())
    }

    /// Writes a file, or with `None` removes it.
    pub fn set(self, path: &Path, bytes: Option<Arc<[u8]>>) {
        let path = tidied(path);
        FILES.with_borrow_mut(|files| match bytes {
            Some(bytes) => files.insert(path.clone(), bytes),
            None => files.remove(&path),
        });
        let listeners: Vec<_> = LISTENERS.with_borrow_mut(|all| {
            all.retain(|listener| listener.strong_count() > 0);
            all.iter().filter_map(Weak::upgrade).collect()
        });
        listeners.iter().for_each(|listener| listener.borrow_mut()(&path));
    }

    /// The files in a folder, at any depth.
    pub fn list(self, folder: &Path) -> Vec<PathBuf> {
        FILES.with_borrow(|files| {
            files.keys().filter(|it| it.starts_with(folder)).cloned().collect()
        })
    }
}

impl Sources for Disk {
    fn read(&self, name: &Path, most: usize) -> io::Result<Vec<u8>> {
        let missing =
            || io::Error::new(io::ErrorKind::NotFound, "it has not been opened in this browser");
        let bytes = self.get(name).ok_or_else(missing)?;
        Ok(bytes[..bytes.len().min(most)].to_vec())
    }
}

/// Whether there is a file at `path`.
pub fn exists(path: &Path) -> bool {
    Disk.get(path).is_some()
}

/// Watches files until it is dropped.
pub struct Watcher {
    _listener: Rc<Listener>,
}

impl Watcher {
    /// Calls `changed` each time that the file is written or removed.
    pub fn new(path: &Path, mut changed: impl FnMut() + Send + 'static) -> Result<Self, Error> {
        let own = tidied(path);
        Ok(Self::all(move |path| _ = (path == own).then(&mut changed)))
    }

    /// The same for every file.
    pub fn all(changed: impl FnMut(&Path) + 'static) -> Self {
        let listener: Rc<Listener> = Rc::new(RefCell::new(changed));
        LISTENERS.with_borrow_mut(|all| all.push(Rc::downgrade(&listener)));
        Self { _listener: listener }
    }
}

/// Like the standard library's, it is written through a shared reference.
#[derive(Default)]
pub(crate) struct File(Mutex<Cursor<Vec<u8>>>);

impl File {
    fn lock(&self) -> MutexGuard<'_, Cursor<Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for &File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for &File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.lock().seek(to)
    }
}

/// A file that is being written, and the path that it will take.
pub(crate) struct Staged(File, PathBuf);

/// Starts to write `path`.
pub(crate) fn stage(path: &Path) -> io::Result<Staged> {
    Ok(Staged(File::default(), path.to_owned()))
}

impl Staged {
    pub(crate) fn as_file(&self) -> &File {
        &self.0
    }

    /// Gives the file its name.
    pub(crate) fn persist(self) -> io::Result<()> {
        Disk.set(&self.1, Some(self.0.lock().get_ref()[..].into()));
        Ok(())
    }
}
