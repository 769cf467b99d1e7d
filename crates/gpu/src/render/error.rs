//! The renderer's error.

use super::shape::Shape;
use crate::DeviceError;

/// Why maps could not be uploaded or a picture drawn. The renderer stays usable after any of them.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RenderError {
    /// A picture or map has no pixels.
    #[error("an image must be at least one pixel wide and high")]
    Empty,
    /// A picture or map is past the device's limits.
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
    #[error("a mesh of {0} subdivisions is too large for this GPU")]
    TooManySubdivisions(u32),
    /// A slice does not match the size and layout of its [`Maps`](super::Maps).
    #[error("a channel of the {map} map has {found} values, but its size needs {expected}")]
    MapLength {
        /// The map's name.
        map: &'static str,
        /// The length that it should have.
        expected: usize,
        /// The length that it has.
        found: usize,
    },
    /// The maps cover the charts of one shape, and the view shows another.
    #[error("the maps were baked for {maps:?}, but the view shows {view:?}")]
    WrongShape {
        /// The shape in the maps' layout.
        maps: Shape,
        /// The shape in the view.
        view: Shape,
    },
    /// The device failed, as when it runs out of memory.
    #[error(transparent)]
    Device(#[from] DeviceError),
}
