//! SIMD vectors, and the choice of instruction set.
//!
//! Vector code must be inlined into a call to `Simd::vectorize`, which turns the CPU's features on.
//! So all that it calls, closures included, is `#[inline(always)]`.

mod instruction_set;
mod lanes;
pub(crate) mod transcendental;

pub use instruction_set::InstructionSet;
pub(crate) use instruction_set::Vectorized;
pub(crate) use lanes::{Lanes, prefetch};

/// Every run of samples is padded to a multiple of this: four of the widest vectors.
pub(crate) const GRAIN: usize = 64;
