//! Writes code by tracing: arithmetic on a [`Traced`] number appends an instruction.
//!
//! The builder shares equal instructions (common subexpression elimination), folds constants and
//! bounds each value as it is made. Derivatives are written into the same code, so they can be
//! differentiated again.

mod adjoint;
mod builder;
mod differentiate;
mod functions;
mod partials;
mod simplify;
mod traced;

pub use functions::{dot, length};
pub use traced::{Traced, Tracer};
