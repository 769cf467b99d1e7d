//! Plays the same few seconds on any machine, and saves the last frame.

use std::time::Duration;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy::time::TimeUpdateStrategy;
use matgraph_bevy::{GraphMaterial3d, GraphStatus};

const STEP: Duration = Duration::from_millis(50);
const FRAMES: u32 = 70;

/// Only the last frames are drawn, since a software renderer takes seconds for each.
const DRAWN_FRAMES: u32 = 3;

pub(crate) struct SaveAndExit(pub(crate) String);

#[derive(Resource)]
struct Destination(String);

impl Plugin for SaveAndExit {
    fn build(&self, app: &mut App) {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO))
            .insert_resource(Destination(self.0.clone()))
            .add_systems(Update, play);
    }
}

fn play(
    mut commands: Commands,
    mut camera: Single<&mut Camera>,
    mut frame: Local<u32>,
    materials: Query<&GraphMaterial3d>,
    graphs: GraphStatus,
    destination: Res<Destination>,
) {
    camera.is_active = *frame + DRAWN_FRAMES >= FRAMES;
    if !materials.iter().all(|material| graphs.is_ready(&material.0)) {
        return;
    }
    commands.insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
    *frame += 1;
    if *frame == FRAMES {
        let exit = |_: On<ScreenshotCaptured>, mut exits: MessageWriter<AppExit>| {
            exits.write(AppExit::Success);
        };
        let mut screenshot = commands.spawn(Screenshot::primary_window());
        screenshot.observe(save_to_disk(destination.0.clone())).observe(exit);
    }
}
