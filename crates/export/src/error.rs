//! What can go wrong.

use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use matgraph::{Problems, SettingsError};
use matgraph_bake::{Antialias, DeviceError, JobError};

use crate::limits;

/// Why an export was refused or did not finish.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Error {
    #[error(transparent)]
    Graph(#[from] Problems),
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Shader(#[from] matgraph_codegen::Error),
    #[error(transparent)]
    Device(#[from] DeviceError),
    #[error("{what} is {given}, but must be from 1 to the limit of {limit}")]
    OutOfRange { what: &'static str, given: usize, limit: usize },
    #[error("the graph has no `loop` to spread the frames over: give a duration or a frame rate")]
    NoLoop,
    #[error(
        "`{output}` can lie anywhere from {low} to {high}, but r16 holds only 0 to 1: give the range to store, or use r32"
    )]
    WouldClip { output: String, low: f32, high: f32 },
    #[error("the range must run from a finite number to a greater one")]
    EmptyRange,
    #[error("a raw file holds one number a pixel, and each of these maps has more")]
    NothingRaw,
    #[error("an image with samples on its corners must be at least 2 pixels wide and high")]
    NoCorners,
    #[error("the bounds must run from a finite number to a greater one along each axis")]
    EmptyBounds,
    #[error(
        "slices, volume textures and projections need a graph whose domain is `volume` or `tile3d`, and this one's is `{0}`"
    )]
    NotSolid(&'static str),
    #[error("{0} cannot have {1}")]
    Unsuited(&'static str, &'static str),
    #[error(
        "a raw volume holds one number a voxel, and `{0}` has more: choose the outputs, or use ktx2"
    )]
    WideVolume(String),
    #[error("a sprite sheet cannot be a KTX2 file, whose mipmaps would mix its frames")]
    SheetWithMipmaps,
    #[error("there is no texture compressor for this platform: KTX2 files need a depth of 16 here")]
    NoCompressor,
    #[error("Bevy takes a KTX2 file that is 1 pixel high for a 1D texture, which it cannot draw")]
    OneRowForBevy,
    #[error("{first} and {second} would both be written to `{file}`: rename one of them")]
    Collision { first: String, second: String, file: String },
    #[error("writing to {} would replace a file that the graph reads", .0.display())]
    IsInput(PathBuf),
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: String },
    #[error(transparent)]
    Render(#[from] matgraph_gpu::render::RenderError),
    #[error("cannot write {}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("cannot watch {}", path.display())]
    Watch { path: PathBuf, source: Box<dyn std::error::Error + Send + Sync> },
    #[error("cancelled")]
    Cancelled,
}

impl JobError for Error {
    fn is_device_error(&self) -> bool {
        matches!(self, Self::Device(_))
    }
}

impl Error {
    /// Succeeds if `antialias` is within the limit on supersampling.
    pub fn check_antialias(antialias: Antialias) -> Result<(), Self> {
        let Antialias::Supersample(side) = antialias else { return Ok(()) };
        Self::check_range("the supersampling", side, limits::SUPERSAMPLING)
    }

    /// Succeeds if `given` is from 1 to `limit`.
    pub fn check_range(what: &'static str, given: usize, limit: usize) -> Result<(), Self> {
        (1..=limit).contains(&given).then_some(()).ok_or(Self::OutOfRange { what, given, limit })
    }

    /// Succeeds if both sides of an image are from 1 to `limit`.
    pub(crate) fn check_size([width, height]: [usize; 2], limit: usize) -> Result<(), Self> {
        Self::check_range("the image's width", width, limit)?;
        Self::check_range("the image's height", height, limit)
    }

    /// Succeeds unless a progress callback has asked to stop.
    pub(crate) fn go_on(answer: ControlFlow<()>) -> Result<(), Self> {
        answer.continue_value().ok_or(Self::Cancelled)
    }

    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Write { path: path.to_owned(), source }
    }
}
