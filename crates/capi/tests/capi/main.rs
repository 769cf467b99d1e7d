//! The C interface, as other languages meet it.

mod header;
mod programs;
mod support;
mod wasm;
