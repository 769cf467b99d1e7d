//! Turns [`matgraph`] graphs into files: baked maps, engines' texture sets, meshes, shaders
//! and lit pictures.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use matgraph_export::{Backend, Bake, BakeOptions, Devices};
//!
//! let graph = r#"{
//!   "matgraph": 2,
//!   "nodes": { "grain": { "type": "value_noise" } },
//!   "outputs": { "roughness": "@grain" }
//! }"#
//! .parse()?;
//! let bake = Bake::new(&graph, "grain", &BakeOptions::new([256, 256]))?;
//!
//! let folder = tempfile::tempdir()?;
//! bake.write(folder.path(), &Devices::new(Backend::Auto), |_| ControlFlow::Continue(()))?;
//! assert!(folder.path().join("grain_roughness.png").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bake;
mod disk;
mod encode;
mod error;
mod glb;
pub mod limits;
mod material;
mod mesh;
mod names;
mod preview;
mod shader;

pub use bake::{Bake, BakeOptions, Frames, Note, Projection, Region, SpriteSheet, Timing, View};
#[cfg(not(target_family = "wasm"))]
pub use disk::write_new;
pub use disk::{Disk, Watcher, exists, tidied, write_whole};
pub use encode::Format;
pub use error::Error;
pub use matgraph_bake::{Antialias, Backend, Evaluator, Filter, Workload, filter, packing};
pub use mesh::{MeshExport, MeshOptions, Shape};
pub use names::{graph_name, protect_inputs, refuse_collisions};
pub use packing::{Depth, Preset};
pub use preview::{
    ContactSheet, ENVIRONMENT_EXTENSIONS, MODEL_EXTENSIONS, read_environment, read_model,
};
pub use shader::write_shader;

/// Chooses between the CPU and a GPU that wgpu opens.
pub type Devices = matgraph_bake::Devices<matgraph_gpu::Gpu>;
