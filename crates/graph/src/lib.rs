//! Procedural materials as graphs of noise nodes: the file format, the compiler and a SIMD
//! interpreter.
//!
//! ```
//! use matgraph::{Graph, Grid, Options};
//!
//! let graph: Graph = r#"{
//!   "matgraph": 2,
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
//! The feature `serde` makes a [`Problem`] serializable.
//! The feature `threads` adds sampling on all cores, with rayon. `images` adds image files, and `svg`
//! adds SVG files and text.

// Each of these uses only those before it: description, problem, lower, nodes, graph, resolve,
// compile, file.
mod arithmetic;
mod compile;
mod description;
mod expression;
pub mod file;
mod files;
mod graph;
mod known_outputs;
pub mod limits;
mod lower;
pub mod material;
mod node_example;
pub mod nodes;
mod problem;
mod resolve;
mod sources;

/// The compiled form of a graph, which every back end starts from.
pub mod program {
    pub use matgraph_ir::code::{
        Block, Code, Edge, Geometry, Instruction, Loop, Mark, Op, Origin, Rate, Read, Source,
        Spline, Statement, Value,
    };
    pub use matgraph_ir::noise::Kernel;
    pub use matgraph_ir::number::{Primitive, Scalar};
    pub use matgraph_ir::passes::{Pass, Stage};
    pub use matgraph_ir::program::{
        Function, Program, ProgramNode, ProgramOutput, ProgramParameter, Schedule,
    };
}

/// The passes that make the buffers which images and filters are read from.
pub mod pipeline {
    pub use matgraph_cpu::{Cancelled, Passes};
    pub use matgraph_ir::pipeline::{
        Backend, Buffer, Cache, Filter, Frame, Operation, Pass, Plane, Schedule, Threads, sources,
        state,
    };
}

/// Precision far from the origin, for shaders and back ends. A [`Sampler`] sees to it by itself.
pub mod origin {
    pub use matgraph_cpu::Patch;
    pub use matgraph_ir::origin::{Blocks, Origin, Rebased, Room};
}

pub use expression::Lexeme;
pub use files::Files;
pub use graph::{
    Color, Definition, EditError, Graph, Input, InputPort, Interface, Library, Network, Node,
    NodeId, OutputPort, Parameter, UngroupError, Wire, free_name,
};
pub use lower::{Options, Slice};
pub use matgraph_cpu::{Axis, Grid, InstructionSet, Profile, ProfileEntry, Sampler};
pub use matgraph_ir::Domain;
pub use matgraph_ir::number::Interval;
pub use matgraph_ir::program::{ParameterValue, Program, Settings, SettingsError, Uniforms};
pub use problem::{Imported, Location, Problem, Problems, Severity};
pub use resolve::Outline;
pub use sources::{DiskSources, MemorySources, Sources};
