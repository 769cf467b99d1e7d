//! How a material's outputs become an engine's texels: which goes in what channel, the grids of the
//! mipmaps, and the levels that values are stored as.
//!
//! It knows nothing of files or devices, so a game that bakes in memory needs neither.

mod layout;
mod level;
mod quantize;

pub use layout::{Channel, Content, Depth, Preset, Texture};
pub use level::{Level, mip_sizes};
pub use quantize::{quantize, to_srgb};
