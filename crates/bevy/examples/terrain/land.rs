//! The ground: copies of one flat mesh, which the material lifts wherever they are put.

use bevy::prelude::*;
use matgraph_bevy::{GraphMaterial, GraphMaterial3d};

/// The metres in one unit of the graph.
const SIZE: f32 = 220.0;

/// The metres along a chunk's side.
const CHUNK: f32 = 64.0;

/// The squares along a chunk's side.
const SQUARES: u32 = 64;

/// The chunks on each side of the one under the camera.
const RINGS: i32 = 6;

/// The metres from the camera within which there is always ground.
pub(crate) const HORIZON: f32 = RINGS as f32 * CHUNK;

#[derive(Resource)]
pub(crate) struct Land(pub(crate) Handle<GraphMaterial>);

/// Counted from the chunk under the camera.
#[derive(Component)]
struct Chunk(IVec2);

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, (follow, reshape));
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let land = assets.add(GraphMaterial {
        vertex_spacing: CHUNK / SQUARES as f32,
        ..GraphMaterial::terrain(assets.load("terrain.matgraph.json"), SIZE)
    });
    let mesh = Plane3d::default().mesh().size(CHUNK, CHUNK).subdivisions(SQUARES - 1);
    let mesh = assets.add(mesh.build());
    for x in -RINGS..=RINGS {
        for z in -RINGS..=RINGS {
            let chunk = Chunk(IVec2::new(x, z));
            commands.spawn((chunk, Mesh3d(mesh.clone()), GraphMaterial3d(land.clone())));
        }
    }
    commands.insert_resource(Land(land));
}

/// Chunks move by whole chunks, so vertices always fall on the same points of the land.
fn follow(
    camera: Single<&Transform, With<Camera>>,
    mut chunks: Query<(&Chunk, &mut Transform), Without<Camera>>,
) {
    let centre = (camera.translation.xz() / CHUNK).round();
    for (chunk, mut transform) in &mut chunks {
        let place = (centre + chunk.0.as_vec2()) * CHUNK;
        transform.set_if_neq(Transform::from_xyz(place.x, 0.0, place.y));
    }
}

fn reshape(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    land: Res<Land>,
    mut materials: ResMut<Assets<GraphMaterial>>,
    mut growth: Local<f32>,
) {
    let Some(mut land) = materials.get_mut(&land.0) else { return };
    let push = crate::flight::axis(&keys, KeyCode::ArrowDown, KeyCode::ArrowUp);
    if push != 0.0 {
        *growth = (*growth + 0.5 * push * time.delta_secs()).clamp(-2.0, 1.0);
        land.set("relief", 0.18 * growth.exp2());
    }
    if keys.just_pressed(KeyCode::Space) {
        land.seed = Some(land.seed.unwrap_or(0) + 1);
    }
}
