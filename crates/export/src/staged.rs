//! Files that appear under their names only when whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::Error;

/// A hidden file in the folder of `path`, which is removed unless it is persisted.
pub(crate) fn stage(path: &Path) -> io::Result<NamedTempFile> {
    // A rename would pass over the mark, which version control uses for a file that is locked.
    if path.metadata().is_ok_and(|existing| existing.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // Opening it here gives it ordinary permissions; tempfile's own are for the owner alone.
    let create = |path: &Path| File::create_new(path);
    tempfile::Builder::new().prefix(".matgraph-").suffix(".tmp").make_in(folder, create)
}

/// Writes a file in one step: after a failure or a crash, whatever was at `path` is unharmed.
///
/// A file that is replaced keeps its permissions, and a symbolic link to it stays a link.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        let existing = fs::metadata(path).ok();
        let target = match &existing {
            // A pipe or a device must be written to, not replaced.
            Some(existing) if !existing.is_file() => return fs::write(path, bytes),
            Some(_) => fs::canonicalize(path)?,
            None => path.to_owned(),
        };
        let file = stage(&target)?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        filled(file, bytes)?.persist(target)?;
        Ok(())
    };
    write().map_err(Error::writing(path))
}

/// Writes a file in one step, unless there is one at `path` already.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || Ok(filled(stage(path)?, bytes)?.persist_noclobber(path)?);
    write().map(drop).map_err(Error::writing(path))
}

fn filled(mut file: NamedTempFile, bytes: &[u8]) -> io::Result<NamedTempFile> {
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}
