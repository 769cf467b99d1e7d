//! Runs [`matgraph`] programs on the GPU through wgpu, and draws lit pictures of their results.

mod buffers;
mod device;
mod evaluator;
mod fill;
mod forms;
mod kernel;
mod passes;
pub mod render;
mod sampler;
mod texture;

pub use device::{Adapters, Gpu, Pause, hide_lost_device_panics, pipeline};
pub use matgraph_bake::DeviceError;
pub use sampler::GpuSampler;
pub use texture::{FillError, TextureTarget};
pub use wgpu;

/// Runs the manual's examples as tests. They are here because this crate can run them all.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/worlds.md")]
struct Worlds;
