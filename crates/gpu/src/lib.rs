//! Runs [`matgraph`] programs on the GPU through wgpu, and draws lit pictures of their results.

mod device;
pub mod render;
mod sampler;

pub use device::{Adapters, DeviceError, Gpu, pipeline};
pub use sampler::GpuSampler;
pub use wgpu;
