//! Drives the real program, and reads what it writes with decoders that are not ours.

mod bake;
mod eval;
mod files;
mod heightmaps;
mod image;
mod ktx2;
mod mesh;
mod presets;
mod reference;
mod render;
mod scratch;
mod text_commands;
mod watch;
