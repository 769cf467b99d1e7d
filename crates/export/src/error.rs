//! What can go wrong.

use std::io;
use std::path::{Path, PathBuf};

use matgraph::{Problems, SettingsError};
use matgraph_gpu::DeviceError;

/// Why an export was refused or did not finish.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Error {
    #[error(transparent)]
    Graph(#[from] Problems),
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Device(#[from] DeviceError),
    #[error("{what} is {given}, but must be from 1 to the limit of {limit}")]
    OutOfRange { what: &'static str, given: usize, limit: usize },
    #[error("the graph has no `loop` to spread the frames over: give a duration or a frame rate")]
    NoLoop,
    #[error("{first} and {second} would both be written to `{file}`: rename one of them")]
    Collision { first: String, second: String, file: String },
    #[error("cannot write {}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("cannot watch {}", path.display())]
    Watch { path: PathBuf, source: Box<dyn std::error::Error + Send + Sync> },
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// Succeeds if `given` is from 1 to `limit`.
    pub fn check_range(what: &'static str, given: usize, limit: usize) -> Result<(), Self> {
        (1..=limit).contains(&given).then_some(()).ok_or(Self::OutOfRange { what, given, limit })
    }

    /// Succeeds if both sides of an image are from 1 to `limit`.
    pub(crate) fn check_size([width, height]: [usize; 2], limit: usize) -> Result<(), Self> {
        Self::check_range("the image's width", width, limit)?;
        Self::check_range("the image's height", height, limit)
    }

    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Write { path: path.to_owned(), source }
    }
}
