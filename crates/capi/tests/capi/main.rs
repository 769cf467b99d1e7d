//! The C interface, as other languages meet it. `scripts/test` installs the compilers and valgrind.

mod header;
mod programs;
mod support;
mod wasm;
