//! Runs a plan's steps, and evaluates points.
//!
//! [`Machine`] holds the buffer and dispatches each step to `primitive`, `kernel` or
//! `weighted_rows`. `point`, `points` and `interleaved` feed it.

mod activity;
mod interleaved;
pub(crate) mod kernel;
mod machine;
mod point;
pub(crate) mod points;
mod primitive;
pub(crate) mod weighted_rows;

pub(crate) use activity::{Activity, Chore};
pub(crate) use machine::{Fetched, Job, Machine, reserve};
