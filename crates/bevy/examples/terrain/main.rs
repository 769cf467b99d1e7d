//! Endless terrain drawn on the GPU, with balls that roll on it by the CPU's heights and slopes.
//!
//! Left and Right steer, Up and Down change the mountains' height, and Space changes the seed. Save
//! `examples/terrain.matgraph.json` while it runs, and the land changes under the balls.
//!
//! With `--screenshot FILE` it plays for some seconds, saves a picture and ends.

mod balls;
mod flight;
mod land;
mod screenshot;
mod sky;

use bevy::prelude::*;
use bevy::render::RenderPlugin;
use matgraph_bevy::MatgraphPlugin;

fn main() -> AppExit {
    let screenshot = std::env::args().skip_while(|argument| argument != "--screenshot").nth(1);
    let assets = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples").into(),
        watch_for_changes_override: Some(true),
        ..default()
    };
    let renderer =
        RenderPlugin { synchronous_pipeline_compilation: screenshot.is_some(), ..default() };
    let mut app = App::new();
    app.add_plugins((DefaultPlugins.set(assets).set(renderer), MatgraphPlugin));
    app.add_plugins((land::plugin, balls::plugin, flight::plugin, sky::plugin));
    if let Some(path) = screenshot {
        app.add_plugins(screenshot::SaveAndExit(path));
    }
    app.run()
}
