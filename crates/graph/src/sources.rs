//! Where a graph's bytes come from.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::files::normalized;

/// Gives the bytes for a name, such as a file's. Implement it to load graphs from an archive or
/// from an engine's assets, with [`Graph::load`](crate::Graph::load).
pub trait Sources {
    /// The bytes called `name`. Those past the first `most` may be left out: the loader asks for
    /// one more than it accepts, so that a huge or endless file is refused without being read.
    fn read(&self, name: &Path, most: usize) -> io::Result<Vec<u8>>;

    /// The bytes of an image, a font or a library that a graph names, or an error if there are more than `most`.
    fn read_linked(&self, name: &Path, most: usize) -> io::Result<Vec<u8>> {
        let bytes = self.read(name, most + 1)?;
        check_length(bytes.len() as u64, most).map(|()| bytes)
    }
}

fn check_length(length: u64, most: usize) -> io::Result<()> {
    let message = || format!("it is over the limit of {most} bytes");
    if length > most as u64 { Err(io::Error::other(message())) } else { Ok(()) }
}

/// The file system. A relative name starts at the working directory.
#[derive(Clone, Copy, Debug, Default)]
pub struct DiskSources;

impl Sources for DiskSources {
    fn read(&self, name: &Path, most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(name)?.take(most as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// A graph can name any path, and a pipe or a device might never end.
    fn read_linked(&self, name: &Path, most: usize) -> io::Result<Vec<u8>> {
        let metadata = name.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        check_length(metadata.len(), most)?;
        self.read(name, metadata.len() as usize)
    }
}

/// Files that are held in memory, for where there is no disk.
#[derive(Clone, Debug, Default)]
pub struct MemorySources(BTreeMap<String, Vec<u8>>);

impl MemorySources {
    /// Adds a file, or replaces the one of that name.
    pub fn insert(&mut self, name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        self.0.insert(normalized(&name.into().to_string_lossy()), bytes.into());
    }
}

impl Sources for MemorySources {
    fn read(&self, name: &Path, most: usize) -> io::Result<Vec<u8>> {
        let bytes =
            self.0.get(&normalized(&name.to_string_lossy())).ok_or(io::ErrorKind::NotFound)?;
        Ok(bytes[..bytes.len().min(most)].to_vec())
    }
}
