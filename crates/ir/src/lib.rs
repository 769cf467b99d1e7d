//! matgraph's intermediate representation (IR). It knows no node type and no file. Games use the
//! `matgraph` crate, which re-exports what they need of this one.
//!
//! Each module uses only those above it, but for the last two, which hold each other.
//!
//! | module | holds |
//! |---|---|
//! | [`number`] | the primitive operations, as a trait with scalar, dual and interval forms |
//! | [`noise`] | the noise kernels, each written once against that trait |
//! | [`code`] | instructions in static single assignment (SSA) form, and analyses of them |
//! | [`build`] | writes code by tracing arithmetic, with constant folding and differentiation |
//! | [`passes`] | rewrites code; [`passes::Stage`] lists which pass runs when |
//! | [`program`] | code with its parameters and outputs, their settings, and a readable dump |
//! | [`pipeline`] | the programs and filters that make the buffers which a program reads |

// Loops over axes index several arrays at once, and unroll more surely than iterator chains.
#![expect(clippy::needless_range_loop)]

pub mod build;
pub mod code;
mod domain;
pub mod noise;
pub mod number;
pub mod origin;
pub mod passes;
pub mod pipeline;
pub mod program;
pub mod suggestion;

pub use domain::Domain;
