//! Where files are written, read and watched: the file system or, in a browser, memory.

cfg_select! {
    target_family = "wasm" => {
        mod memory;

        pub use memory::{Disk, Watcher, exists};
        pub(crate) use memory::{File, stage};
    }
    _ => {
        mod staged;
        mod watcher;

        pub(crate) use std::fs::File;

        pub use matgraph::DiskSources as Disk;
        pub(crate) use staged::stage;
        pub use staged::write_new;
        pub use watcher::Watcher;

        /// Whether there is a file or a folder at `path`.
        pub fn exists(path: &Path) -> bool {
            path.exists()
        }
    }
}

use std::io::Write;
use std::path::{Component, Path, PathBuf};

use crate::Error;

/// Writes a file in one step: after a failure or a crash, whatever was at `path` is unharmed.
///
/// A file that is replaced keeps its permissions, and a symbolic link to it stays a link.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        let file = stage(path)?;
        file.as_file().write_all(bytes)?;
        file.persist()
    };
    write().map_err(Error::writing(path))
}

/// `path` with no `..`, by its text alone: no link is followed.
pub fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir { _ = tidy.pop() } else { tidy.push(part) }
    }
    tidy
}
