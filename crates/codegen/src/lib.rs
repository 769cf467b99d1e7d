//! Shader text from [`matgraph`] graphs.
//!
//! No node has shader code of its own: one printer writes a program's instructions, and the traced
//! bodies of the kernels that it calls, in each [`Language`].
//!
//! - [`shader`] gives the file for any [`Target`].
//! - [`library`] gives a library from a program that is already compiled.
//! - [`Surface`] is what an engine's material is built around.
//! - [`Atlas`] is the texture that either reads its images and filters from.
//! - [`Compute`] is what bakes on the GPU.
//!
//! ```
//! use matgraph::{Graph, Settings};
//! use matgraph_codegen::{ShaderOptions, Target, shader};
//!
//! let graph: Graph = r#"{
//!   "matgraph": 2,
//!   "nodes": { "grain": { "type": "value_noise" } },
//!   "outputs": { "height": "@grain" }
//! }"#
//! .parse()?;
//! let text = shader(&graph, &Settings::default(), &ShaderOptions::new(Target::Godot))?;
//! assert!(text.contains("shader_type spatial;"));
//! # Ok::<(), matgraph_codegen::Error>(())
//! ```

mod atlas;
mod compute;
mod engines;
mod error;
mod expression;
mod functions;
mod language;
mod library;
mod lighting;
mod limits;
mod loops;
mod module;
mod names;
mod origin;
mod printer;
mod reserved;
mod surface;
mod target;
mod texels;

pub use atlas::Atlas;
pub use compute::{Compute, Samples, Storage};
pub use error::Error;
pub use language::Language;
pub use library::library;
pub use lighting::LIGHTING;
pub use limits::exceeded_limit;
pub use names::{Prefix, PrefixError};
pub use surface::{Control, Surface, SurfaceOptions};
pub use target::{Shader, ShaderOptions, Target, shader};
