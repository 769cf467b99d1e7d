//! The sun, the sky, and the haze that hides where the chunks end.

use bevy::light::{CascadeShadowConfigBuilder, NotShadowCaster};
use bevy::prelude::*;

use crate::land::HORIZON;

const HAZE: Color = Color::linear_rgb(0.72, 0.92, 1.3);
const ZENITH: Color = Color::linear_rgb(0.1, 0.3, 0.95);

#[derive(Component)]
struct Dome;

pub(crate) fn plugin(app: &mut App) {
    let color = Color::srgb(0.7, 0.8, 1.0);
    app.insert_resource(GlobalAmbientLight { color, brightness: 950.0, ..default() })
        .add_systems(Startup, spawn)
        .add_systems(Update, follow);
}

pub(crate) fn haze() -> DistanceFog {
    let falloff = FogFalloff::Linear { start: 0.35 * HORIZON, end: HORIZON };
    DistanceFog { color: HAZE, falloff, ..default() }
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let color = Color::srgb(1.0, 0.93, 0.82);
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 2,
        first_cascade_far_bound: 90.0,
        maximum_distance: HORIZON,
        ..default()
    };
    commands.spawn((
        DirectionalLight { color, illuminance: 9000.0, shadow_maps_enabled: true, ..default() },
        Transform::default().looking_to(Vec3::new(0.6, -0.5, -0.65), Vec3::Y),
        cascades.build(),
    ));

    let mesh = Sphere::new(2.0 * HORIZON).mesh().uv(32, 64);
    let normals = mesh.attribute(Mesh::ATTRIBUTE_NORMAL).and_then(|normals| normals.as_float3());
    let shade = |normal: &[f32; 3]| {
        HAZE.to_linear().mix(&ZENITH.into(), (4.5 * normal[1] - 0.1).clamp(0.0, 1.0)).to_f32_array()
    };
    let colors: Vec<_> = normals.into_iter().flatten().map(shade).collect();
    let paint = StandardMaterial { unlit: true, fog_enabled: false, cull_mode: None, ..default() };
    commands.spawn((
        Dome,
        Mesh3d(assets.add(mesh.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors))),
        MeshMaterial3d(assets.add(paint)),
        NotShadowCaster,
    ));
}

fn follow(
    camera: Single<&Transform, With<Camera>>,
    mut dome: Single<&mut Transform, (With<Dome>, Without<Camera>)>,
) {
    dome.translation = camera.translation;
}
