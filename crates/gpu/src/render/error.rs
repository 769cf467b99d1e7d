//! The renderer's error.

use crate::DeviceError;

/// Why a picture could not be drawn. The renderer stays usable after any of them.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RenderError {
    /// A picture has no pixels.
    #[error("an image must be at least one pixel wide and high")]
    Empty,
    /// A picture is past the device's limits.
    #[error("{width}×{height} pixels is too large for this GPU, which takes up to {limit}×{limit}")]
    TooLarge {
        /// The width asked for.
        width: u32,
        /// The height asked for.
        height: u32,
        /// The side of the largest square within the limits.
        limit: u32,
    },
    /// The mesh is past the device's limits.
    #[error("a mesh of {0} vertices is too large for this GPU")]
    TooManyVertices(usize),
    /// The device failed, as when it runs out of memory.
    #[error(transparent)]
    Device(#[from] DeviceError),
}
