//! The CPU interpreter.
//!
//! A [`Plan`] is a program as steps over registers, each register a run of some hundred samples,
//! so that one dispatch serves many vectors. Points and grids have a plan each.

mod bounds;
mod call;
mod fold;
mod fuse;
mod grid;
mod instruction_set;
mod interleaved;
mod lanes;
mod lattice;
mod machine;
mod map;
#[cfg(feature = "threads")]
mod parallel;
mod plan;
mod planner;
mod point;
mod points;
mod probe;
mod sampler;
mod scalars;
mod search;
mod sheet;
mod sum;
mod transcendental;

pub use instruction_set::InstructionSet;
pub use sampler::Sampler;

use plan::Plan;

/// A plan and what it needs to run.
#[derive(Clone, Copy)]
struct Job<'a> {
    plan: &'a Plan,
    scalars: &'a [f32],
    instruction_set: InstructionSet,
}
