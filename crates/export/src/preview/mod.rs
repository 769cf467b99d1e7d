//! What lies on either side of the lit renderer: the files that it can take, and the pictures it gives.

mod contact_sheet;
mod environment;
mod model;

use std::path::Path;

pub use contact_sheet::ContactSheet;
pub use environment::{ENVIRONMENT_EXTENSIONS, read_environment};
use matgraph::Sources;
pub use model::{MODEL_EXTENSIONS, read_model};

use crate::{Disk, Error, limits};

/// What `parse` makes of a file's bytes.
fn read<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, String>) -> Result<T, Error> {
    let parsed = Disk
        .read_linked(path, limits::SCENE_BYTES)
        .map_err(|error| error.to_string())
        .and_then(|bytes| parse(&bytes));
    parsed.map_err(|cause| Error::Unreadable { path: path.to_owned(), cause })
}
