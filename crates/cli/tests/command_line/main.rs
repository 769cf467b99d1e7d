//! Drives the real program, and reads what it writes with the png and exr crates' decoders.

mod bake;
mod eval;
mod files;
mod image;
mod reference;
mod render;
mod scratch;
mod text_commands;
