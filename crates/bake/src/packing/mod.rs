//! How a material's outputs become an engine's texels.
//!
//! A [`Preset`] lists [`Texture`]s, which say what goes in each channel. A [`Packing`] ties one to
//! a program's channels, and turns [`Band`](crate::Band)s into bytes.

mod layout;
mod quantize;
mod texels;

pub use layout::{Channel, Depth, Preset, Texture};
pub use matgraph::material::Content;
pub use quantize::to_srgb;
pub use texels::{Component, Packing, Sample};
