//! Files that appear under their names only when whole.
//!
//! Each is written as a hidden file beside its target, synced, and renamed. Its writer holds a lock
//! on it meanwhile, so a hidden file whose lock is free was left by a run that died.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::NamedTempFile;

use crate::Error;

const PREFIX: &str = ".matgraph-";
const SUFFIX: &str = ".tmp";
const RANDOM_LETTERS: usize = 6;

/// A file that is being written. Dropping it leaves what was at its path unharmed.
pub(crate) enum Staged {
    /// A hidden file, and the path that it will take.
    Hidden(NamedTempFile, PathBuf),
    /// A pipe or a device, which must be written to, not replaced.
    Direct(File),
}

/// Starts to write `path`. A file that is replaced keeps its permissions, and a link stays a link.
pub(crate) fn stage(path: &Path) -> io::Result<Staged> {
    let existing = match fs::metadata(path) {
        Ok(existing) if !existing.is_file() => return File::create(path).map(Staged::Direct),
        Ok(existing) => Some(existing.permissions()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    // A rename would pass over the mark, which version control uses for a file that is locked.
    if existing.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    // A link's target need not exist yet. A circle of links has failed above.
    let mut target = path.to_owned();
    while let Ok(next) = fs::read_link(&target) {
        target.pop();
        target.push(next);
    }
    let file = hidden_beside(&target)?;
    if let Some(permissions) = existing {
        file.as_file().set_permissions(permissions)?;
    }
    Ok(Staged::Hidden(file, target))
}

impl Staged {
    pub(crate) fn as_file(&self) -> &File {
        match self {
            Self::Hidden(file, _) => file.as_file(),
            Self::Direct(file) => file,
        }
    }

    /// Waits for the bytes to reach the disk, and gives the file its name.
    pub(crate) fn persist(self) -> io::Result<()> {
        if let Self::Hidden(file, target) = self {
            file.as_file().sync_all()?;
            file.persist(target)?;
        }
        Ok(())
    }
}

/// Writes a file in one step, unless there is one at `path` already.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        let file = hidden_beside(path)?;
        file.as_file().write_all(bytes)?;
        file.as_file().sync_all()?;
        Ok(file.persist_noclobber(path)?)
    };
    write().map(drop).map_err(Error::writing(path))
}

/// A new, locked, hidden file in the folder of `path`, which is made if need be.
fn hidden_beside(path: &Path) -> io::Result<NamedTempFile> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    remove_leftovers(folder);
    let create = |path: &Path| {
        // Opening it here gives it ordinary permissions; tempfile's own are for the owner alone.
        let file = File::create_new(path)?;
        // Where there are no locks, no other run can get one either, and so none removes it.
        _ = file.lock();
        // Another run may have removed it just before the lock. This error asks for another name.
        if path.exists() { Ok(file) } else { Err(io::ErrorKind::AlreadyExists.into()) }
    };
    let mut names = tempfile::Builder::new();
    names.prefix(PREFIX).suffix(SUFFIX).rand_bytes(RANDOM_LETTERS).make_in(folder, create)
}

/// Removes the hidden files that dead runs left. A process looks through each folder only once,
/// since an animation puts thousands of files in one.
fn remove_leftovers(folder: &Path) {
    static SEEN: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !SEEN.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned()) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if let Some(name) = entry.file_name().to_str()
            && let Some(letters) = name.strip_prefix(PREFIX).and_then(|it| it.strip_suffix(SUFFIX))
            && letters.len() == RANDOM_LETTERS
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            _ = fs::remove_file(entry.path());
        }
    }
}
