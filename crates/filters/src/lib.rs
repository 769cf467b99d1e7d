//! matgraph's [filters](matgraph_ir::pipeline::Filter): the work on whole pictures that no program
//! can do. They know no node, and lengths are in texels.
//!
//! A number that a filter takes, such as a radius, is an input like any other: a plane of one texel.

// Loops over axes index several arrays at once.
#![expect(clippy::needless_range_loop)]

mod blur;
mod distance;
mod erosion;
mod grow;
mod islands;
mod levels;
mod mipmaps;
pub mod pictures;
mod poisson;
mod rows;
pub mod stencil;

pub use blur::Blur;
pub use distance::Distance;
pub use erosion::Erosion;
pub use grow::Grow;
pub use islands::Islands;
pub use levels::{Extremes, Histogram};
pub use mipmaps::Mipmaps;
pub use poisson::Integrate;
