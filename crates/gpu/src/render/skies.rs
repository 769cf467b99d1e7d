//! The built-in panoramas. Each gives the light from a direction, less that of its key light.

use glam::{Vec2, Vec3, vec3};

use super::Sky;

/// The studio has none: `matgraph_codegen::LIGHTING` computes it.
pub(super) fn light(sky: Sky) -> Option<fn(Vec3, Vec3) -> Vec3> {
    match sky {
        Sky::Studio => None,
        Sky::Daylight => Some(daylight),
        Sky::Sunset => Some(sunset),
        Sky::Overcast => Some(overcast),
        Sky::Interior => Some(interior),
    }
}

fn smoothstep(low: f32, high: f32, value: f32) -> f32 {
    let part = ((value - low) / (high - low)).clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}

/// Uneven billows in about −1..1: waves at rising frequencies, each bent by the last.
fn billows(mut place: Vec2) -> f32 {
    let mut sum = 0.0;
    for weight in [0.55, 0.3, 0.16, 0.09] {
        let wave = place.x.sin() * (place.y + 1.3).sin();
        sum += weight * wave;
        place = Vec2::from_angle(0.9).rotate(place) * 2.1 + wave + 1.7;
    }
    sum
}

/// How much of a direction is cloud. The clouds lie in a flat layer, so they crowd towards the horizon.
fn clouds(direction: Vec3) -> f32 {
    smoothstep(
        0.05,
        0.45,
        billows(Vec2::new(direction.x, direction.z) * 3.0 / (direction.y.abs() + 0.15)),
    )
}

/// The sky, over a dark line of trees and hills, over the ground.
fn landscape(direction: Vec3, sky: Vec3, ground: Vec3) -> Vec3 {
    let skyline = 0.07 + 0.07 * billows(Vec2::new(direction.x, direction.z) * 6.0);
    let land = (0.35 * ground).lerp(ground, smoothstep(0.02, -0.2, direction.y));
    land.lerp(sky, smoothstep(-0.004, 0.004, direction.y - skyline))
}

fn daylight(direction: Vec3, sun: Vec3) -> Vec3 {
    let blue = vec3(0.55, 0.64, 0.76).lerp(vec3(0.12, 0.22, 0.46), direction.y.max(0.0).sqrt());
    let sky = blue.lerp(vec3(0.82, 0.8, 0.78), 0.85 * clouds(direction))
        + vec3(0.9, 0.8, 0.6) * direction.dot(sun).max(0.0).powi(40);
    landscape(direction, sky, vec3(0.17, 0.15, 0.11))
}

fn sunset(direction: Vec3, sun: Vec3) -> Vec3 {
    let nearness = 0.5 + 0.5 * direction.dot(sun);
    let horizon = vec3(0.3, 0.24, 0.34).lerp(vec3(1.5, 0.66, 0.22), nearness.powi(4));
    let clear = horizon.lerp(vec3(0.1, 0.16, 0.32), smoothstep(0.0, 0.7, direction.y));
    let sky = clear.lerp(vec3(0.8, 0.42, 0.3) * (0.35 + nearness), 0.6 * clouds(direction))
        + vec3(2.0, 1.0, 0.35) * nearness.powi(120);
    landscape(direction, sky, vec3(0.09, 0.07, 0.06))
}

fn overcast(direction: Vec3, _: Vec3) -> Vec3 {
    // The CIE's overcast sky is three times as bright overhead as at the horizon.
    let sky = vec3(1.28, 1.3, 1.34) * (1.0 + 2.0 * direction.y.max(0.0)) / 3.0
        * (1.1 - 0.25 * clouds(direction));
    landscape(direction, sky, vec3(0.2, 0.19, 0.17))
}

fn interior(direction: Vec3, _: Vec3) -> Vec3 {
    // Where the ray meets a room that reaches 1 to each side, and 0.6 up and down.
    let reach = direction.abs() / vec3(1.0, 0.6, 1.0);
    let at = direction / reach.max_element();
    let within = |place: f32, half: f32| smoothstep(0.008, -0.008, place.abs() - half);
    let repeated =
        |place: f32, period: f32| (place / period).rem_euclid(1.0) * period - 0.5 * period;
    match (reach.max_position(), direction.y > 0.0) {
        (1, true) => {
            vec3(0.22, 0.21, 0.2)
                + vec3(5.0, 4.2, 3.0)
                    * within(repeated(at.x, 1.0), 0.04)
                    * within(repeated(at.z, 1.0), 0.25)
        }
        (1, false) => vec3(0.16, 0.11, 0.07),
        (axis, _) => {
            let along = if axis == 0 { at.z } else { at.x };
            let panes = within(repeated(along, 0.2), 0.088)
                * within(repeated(at.y, 0.24), 0.11)
                * within(at.y - 0.12, 0.36);
            let has_windows = if axis == 0 { direction.x > 0.0 } else { direction.z > 0.0 };
            let window = f32::from(has_windows) * panes * within(along.abs() - 0.4, 0.2);
            vec3(0.26, 0.24, 0.21) * (0.5 + 0.5 * smoothstep(-0.3, -0.28, at.y))
                + vec3(2.6, 2.9, 3.3) * window
        }
    }
}
