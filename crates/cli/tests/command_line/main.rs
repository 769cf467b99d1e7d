//! Drives the real program, and reads what it writes with decoders that are not ours.

mod bake;
mod eval;
#[cfg(unix)]
mod faults;
mod files;
mod filters;
mod heightmaps;
mod image;
mod imports;
mod ktx2;
mod limits;
#[cfg(target_os = "linux")]
mod lost_gpu;
mod mesh;
mod mipmaps;
mod notes;
mod presets;
mod reference;
mod render;
mod scratch;
mod starting;
mod text_commands;
mod watch;
#[cfg(target_os = "linux")]
mod windows;
mod worlds;
