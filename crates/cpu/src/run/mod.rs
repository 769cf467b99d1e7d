//! Runs a plan's steps, and evaluates points.
//!
//! [`Machine`] holds the buffer and dispatches each step to `chain`, `kernel`, `corners`, `read` or `voronoi`, a
//! `grain` at a time. `point`, `points` and `interleaved` feed it.

mod activity;
mod chain;
mod corners;
mod destination;
mod grain;
mod interleaved;
pub(crate) mod kernel;
mod machine;
pub(crate) mod output;
mod point;
pub(crate) mod points;
mod read;
mod voronoi;

pub(crate) use activity::{Activity, Chore};
pub(crate) use destination::Destination;
pub(crate) use grain::{Grain, Grains, Rows};
pub(crate) use machine::{CachedRow, Fetched, Job, Machine, Motion, reserve};
