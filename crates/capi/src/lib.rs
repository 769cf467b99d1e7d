//! The C interface. `include/matgraph.h` is generated from this crate, so the comments on public
//! items are written for C.
//!
//! Every function checks what can be checked of its pointers, in `pointers`, and runs inside
//! `status::report`, which turns errors and panics into a status and a message.

#![expect(unsafe_code, reason = "C passes raw pointers, and needs unmangled names")]
#![expect(clippy::missing_safety_doc, reason = "the header states one contract for all functions")]

mod bake;
mod graph;
mod pointers;
mod sample;
mod sampler;
mod settings;
mod shader;
mod status;

pub use bake::*;
pub use graph::*;
pub use sample::*;
pub use sampler::*;
pub use settings::*;
pub use shader::*;
pub use status::*;
