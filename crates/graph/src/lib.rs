//! Procedural materials as graphs of noise nodes: the file format, the compiler and a SIMD
//! interpreter.
//!
//! ```
//! use matgraph::{Graph, Grid, Options};
//!
//! let graph: Graph = r#"{
//!   "matgraph": 1,
//!   "nodes": {
//!     "grain": { "type": "value_noise" },
//!     "hills": { "type": "fractal", "source": "@grain", "octaves": 6 }
//!   },
//!   "outputs": { "height": "@hills" }
//! }"#
//! .parse()?;
//! let sampler = graph.sampler(&Options::output("height"))?;
//!
//! let [height] = sampler.at([0.25, 0.75]);
//! assert!((0.0..=1.0).contains(&height));
//!
//! let mut heights = vec![0.0; 256 * 256];
//! sampler.grid(&Grid::image(256, 256), &mut heights);
//! assert!(heights.iter().all(|height| (0.0..=1.0).contains(height)));
//! # Ok::<(), matgraph::Problems>(())
//! ```
//!
//! The feature `threads` adds sampling on all cores, with rayon.

// Loops over axes index several arrays at once, and unroll more surely than iterator chains.
#![expect(clippy::needless_range_loop)]

mod cpu;
pub mod file;
mod graph;
mod grid;
pub mod limits;
mod lower;
pub mod nodes;
mod noise;
mod number;
mod problem;
pub mod program;
mod resolve;
mod settings;
pub mod stand_in;

pub use cpu::{InstructionSet, Sampler};
pub use graph::{
    Color, Domain, EditError, Graph, Input, Network, Node, NodeId, Parameter, Wire, free_name,
};
pub use grid::{Axis, Grid};
pub use lower::Options;
pub use number::Interval;
pub use problem::{Location, Problem, Problems, Severity};
pub use program::Program;
pub use resolve::{KNOWN_OUTPUTS, Outline};
pub use settings::{ParameterValue, Settings, SettingsError, Uniforms};
