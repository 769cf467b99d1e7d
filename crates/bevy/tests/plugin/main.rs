//! Runs the plugin in real apps on a real adapter. Linking Bevy is slow, so this is one program.

mod baking;
mod displacement;
mod example;
mod game;
mod graphs;
mod log;
mod picture;
mod pipelines;
mod presets;
mod reloading;
mod sampling;
mod shading;
