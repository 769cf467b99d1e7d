//! Balls that fall, bounce and roll. The ground has no collider but the graph.

use bevy::prelude::*;
use matgraph_bevy::{GraphMaterial, GraphMaterial3d, GraphSampler};

use crate::land::Land;

const COUNT: usize = 36;
const RADIUS: f32 = 1.3;
const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

/// The share of its speed into the ground that a ball bounces back with.
const BOUNCE: f32 = 0.3;

/// How fast rolling slows a ball, in parts a second.
const DRAG: f32 = 0.35;

/// A ball that is farther from the camera than this is dropped ahead of it again.
const FARTHEST: f32 = 130.0;

#[derive(Component, Default)]
struct Ball {
    velocity: Vec3,
    spin: Vec3,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(FixedUpdate, (drop_ahead, collide, roll).chain());
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let graph = |name: &str| assets.load(format!("{name}.matgraph.json"));
    let materials = [
        GraphMaterial::live(graph("lava")),
        GraphMaterial { size: 2.0 * RADIUS, ..GraphMaterial::live(graph("planet")) },
        GraphMaterial::baked(graph("marble"), 256),
        GraphMaterial::baked(graph("tiles"), 256),
    ]
    .map(|material| assets.add(material));
    let mesh = assets.add(Sphere::new(RADIUS).mesh().uv(32, 16));
    for material in materials.into_iter().cycle().take(COUNT) {
        // From so far away, it is dropped as soon as there is ground.
        let waiting = Transform::from_xyz(1e4, 0.0, 0.0);
        commands.spawn((Ball::default(), Mesh3d(mesh.clone()), GraphMaterial3d(material), waiting));
    }
}

fn drop_ahead(
    mut balls: Query<(&mut Ball, &mut Transform), Without<Camera>>,
    camera: Single<&Transform, With<Camera>>,
    graphs: GraphSampler,
    land: Res<Land>,
    mut drops: Local<f64>,
) {
    let Ok(ground) = graphs.displacement(&land.0) else { return };
    let heading = camera.forward().with_y(0.0).normalize();
    for (mut ball, mut transform) in &mut balls {
        let away = (transform.translation - camera.translation).with_y(0.0);
        if away.length() > FARTHEST || away.dot(heading) < -10.0 {
            // Multiples of two irrational numbers spread out evenly.
            *drops += 1.0;
            let [side, depth] = [0.754_877_7, 0.569_840_3].map(|by| (*drops * by).fract() as f32);
            let direction = Quat::from_rotation_y(0.9 * (side - 0.5)) * heading;
            let place = camera.translation + direction * (32.0 + 70.0 * depth);
            transform.translation = place.with_y(ground.value(place) + 8.0);
            *ball = Ball::default();
        }
    }
}

fn collide(mut balls: Query<(&mut Ball, &mut Transform)>) {
    let mut pairs = balls.iter_combinations_mut();
    while let Some([(mut one, mut here), (mut other, mut there)]) = pairs.fetch_next() {
        let (apart, distance) = (there.translation - here.translation).normalize_and_length();
        let overlap = 2.0 * RADIUS - distance;
        if overlap > 0.0 {
            let closing = (one.velocity - other.velocity).dot(apart).max(0.0);
            let kick = 0.5 * (1.0 + BOUNCE) * closing * apart;
            one.velocity -= kick;
            other.velocity += kick;
            here.translation -= 0.5 * overlap * apart;
            there.translation += 0.5 * overlap * apart;
        }
    }
}

fn roll(
    mut balls: Query<(&mut Ball, &mut Transform)>,
    time: Res<Time>,
    graphs: GraphSampler,
    land: Res<Land>,
) {
    let Ok(ground) = graphs.displacement(&land.0) else { return };
    let step = time.delta_secs();
    for (mut ball, mut transform) in &mut balls {
        ball.velocity += GRAVITY * step;
        transform.translation += ball.velocity * step;

        let below = ground.sample(transform.translation);
        let normal = below.normal();
        let depth = RADIUS - (transform.translation.y - below.value) * normal.y;
        if depth > 0.0 {
            transform.translation += depth * normal;
            let inward = ball.velocity.dot(normal).min(0.0);
            ball.velocity -= (1.0 + BOUNCE) * inward * normal;
            ball.velocity *= 1.0 - DRAG * step;
            ball.spin = normal.cross(ball.velocity) / RADIUS;
        }
        transform.rotation =
            (Quat::from_scaled_axis(ball.spin * step) * transform.rotation).normalize();
    }
}
