//! A camera that glides over the land, and climbs before it meets a mountain.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use matgraph_bevy::GraphSampler;

use crate::land::Land;

/// Metres a second.
const SPEED: f32 = 4.0;

/// The metres that it keeps above the highest ground ahead.
const CLEARANCE: f32 = 13.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, fly);
}

/// −1, 0 or 1, by which of two keys is held.
pub(crate) fn axis(keys: &ButtonInput<KeyCode>, less: KeyCode, more: KeyCode) -> f32 {
    f32::from(keys.pressed(more)) - f32::from(keys.pressed(less))
}

fn spawn(mut commands: Commands) {
    let view = Quat::from_euler(EulerRot::YXZ, 1.0, -0.2, 0.0);
    let start = Transform::from_xyz(291.0, 0.0, 194.0).with_rotation(view);
    commands.spawn((Camera3d::default(), start, Tonemapping::AcesFitted, crate::sky::haze()));
}

fn fly(
    mut camera: Single<&mut Transform, With<Camera>>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    graphs: GraphSampler,
    land: Res<Land>,
) {
    let Ok(ground) = graphs.displacement(&land.0) else { return };
    let step = time.delta_secs();
    camera.rotate_y(0.7 * step * axis(&keys, KeyCode::ArrowRight, KeyCode::ArrowLeft));
    let heading = camera.forward().with_y(0.0).normalize();
    let place = &mut camera.translation;
    *place += SPEED * step * heading;

    let ahead = ground.values((0..16).map(|index| *place + 2.0 * index as f32 * heading));
    let highest = ahead.iter().copied().fold(f32::MIN, f32::max);
    place.y.smooth_nudge(&(highest + CLEARANCE), 0.6, step);
    place.y = place.y.max(ahead[0] + 2.0);
}
