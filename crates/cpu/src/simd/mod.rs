//! SIMD vectors, and the choice of instruction set.
//!
//! Vector code must be inlined into a call to `Simd::vectorize`, which turns the CPU's features on.
//! So all that it calls, closures included, is `#[inline(always)]`.

mod instruction_set;
mod lanes;
mod prefetch;
pub(crate) mod shuffle;
pub(crate) mod transcendental;

pub use instruction_set::InstructionSet;
pub(crate) use instruction_set::Vectorized;
pub(crate) use lanes::Lanes;
pub(crate) use prefetch::{prefetch, prefetch_line};

/// The lanes in a grain of the widest vectors. A register's are a multiple of this.
pub(crate) const WIDEST_GRAIN: usize = 128;
