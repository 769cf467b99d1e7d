//! The files that the caller has fetched for a graph that is being loaded.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use matgraph::Sources;

/// Fetching cannot be waited for here. So a load notes what it lacks, and is tried again with that.
#[derive(Default)]
pub(crate) struct Files {
    /// Each one's bytes, or why it could not be fetched.
    pub(crate) fetched: BTreeMap<String, Result<Vec<u8>, String>>,
    pub(crate) missing: RefCell<BTreeSet<String>>,
}

impl Sources for Files {
    fn read(&self, name: &Path, most: usize) -> io::Result<Vec<u8>> {
        let name = name.to_string_lossy();
        match self.fetched.get(&*name) {
            Some(Ok(bytes)) => Ok(bytes[..bytes.len().min(most)].to_vec()),
            Some(Err(reason)) => Err(io::Error::other(reason.clone())),
            None => {
                self.missing.borrow_mut().insert(name.into_owned());
                Err(io::ErrorKind::NotFound.into())
            }
        }
    }
}
