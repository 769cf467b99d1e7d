//! Where displaced vertices end up, in the picture, the prepass, the shadows and the culling.

use bevy::camera::primitives::Aabb;
use bevy::core_pipeline::prepass::{DepthPrepass, MotionVectorPrepass, NormalPrepass};
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::morph::{MeshMorphWeights, MorphAttributes};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use matgraph_bevy::{GraphMaterial, GraphMaterial3d, Mapping, Method};
use serde_json::json;

use crate::game::{Game, floor, unlit};
use crate::graphs::{dome, hills, plain};
use crate::picture::{Picture, assert_near};

/// Floods the land to several levels, and sees that it shows just where `height` is above water.
fn assert_shorelines(game: &mut Game, height: impl Fn(Vec3) -> f32) {
    let heights: Vec<f32> = Picture::places().map(height).collect();
    let mut sorted = heights.clone();
    sorted.sort_by(f32::total_cmp);
    let tolerance = 0.002 * (sorted[sorted.len() - 1] - sorted[0]);
    let red = StandardMaterial { unlit: true, ..Color::linear_rgb(1.0, 0.0, 0.0).into() };
    let water = (Mesh3d(game.add(floor(1))), MeshMaterial3d(game.add(red)));
    let water = game.spawn(water);
    for tenths in [1, 5, 9] {
        let level = sorted[sorted.len() * tenths / 10];
        game.entity(water).insert(Transform::from_xyz(0.0, level, 0.0));
        let picture = game.picture();
        for (place, &height) in Picture::places().zip(&heights) {
            let color = picture.at(place);
            let is_right = if height > level { color.y > 0.01 } else { color.x > 0.9 };
            assert!(is_right || (height - level).abs() < tolerance, "{color}: {height} at {level}");
        }
    }
    game.entity(water).despawn();
}

#[test]
fn the_drawn_surface_has_the_heights_of_the_cpu() {
    let mut game = Game::new();
    game.pass(2.7);
    let graph = game.graph(hills("plane"));
    let terrain = GraphMaterial::terrain(graph, 1.7).with("relief", 0.4);
    let terrain = GraphMaterial { seed: Some(9), offset: Vec3::new(3.0, -8.0, 0.0), ..terrain };
    let (entity, material) = game.show(floor(256), unlit(terrain));
    let turned = Transform::from_xyz(0.2, 0.0, 0.1).with_rotation(Quat::from_rotation_y(0.5));
    game.entity(entity).insert(turned.with_scale(Vec3::new(1.7, 5.0, 1.8)));
    let ground = game.output(&material, "ground");
    assert_shorelines(&mut game, |place| ground.value(place));

    // Half of the land is below the plane, and a prepass that left it flat would hide that half.
    let camera = game.camera;
    game.entity(camera).insert(DepthPrepass);
    // The second octave's waves are about 0.6 long.
    game.change(&material, |material| material.vertex_spacing = 0.6);
    let filtered = game.output(&material, "ground");
    assert!(Picture::places().any(|at| (filtered.value(at) - ground.value(at)).abs() > 0.01));
    assert_shorelines(&mut game, |place| filtered.value(place));

    game.entity(camera).insert((NormalPrepass, MotionVectorPrepass));
    game.entity(entity).insert(Transform::from_scale(Vec3::new(1.0, 2.0, 1.0)));
    game.change(&material, |material| material.method = Method::Live(Mapping::Mesh));
    let ground = game.output(&material, "ground");
    assert_shorelines(&mut game, |at| 2.0 * ground.value((0.5 * at.xz() + 0.5).extend(0.0)));
}

#[test]
fn shadows_follow_the_displacement() {
    let mut game = Game::new();
    // With a flat normal, nothing but a shadow can make one pixel darker than another.
    let mut graph = dome("plane");
    graph["outputs"]["normal"] = json!([0, 0, 1]);
    let terrain = GraphMaterial::terrain(game.graph(graph), 2.0);
    let terrain = GraphMaterial { offset: Vec3::splat(0.5), ..terrain };
    let (_, material) = game.show(floor(128), terrain);
    let toward_sun = Vec3::new(-1.0, 0.4, -0.3).normalize();
    game.sun(toward_sun, true);
    let (picture, ground) = (game.picture(), game.output(&material, "ground"));

    let full = picture.at(Vec3::new(-0.9, 0.0, -0.9)).x;
    let [mut shaded, mut lit] = [0, 0];
    for place in Picture::places() {
        let start = place.with_y(ground.value(place));
        let ray = (3..60).map(|step| start + 0.03 * step as f32 * toward_sun);
        let gaps = ray.clone().zip(ground.values(ray)).map(|(point, height)| point.y - height);
        let (gap, light) = (gaps.fold(f32::MAX, f32::min), picture.at(place).x / full);
        if gap < -0.04 {
            assert!(light < 0.1, "{place} has {light} of the light");
            shaded += 1;
        } else if gap > 0.03 {
            assert!(light > 0.9, "{place} has {light} of the light");
            lit += 1;
        }
    }
    assert!(shaded > 1000 && lit > 8000, "{shaded} shaded, {lit} lit");
}

#[test]
fn a_mesh_that_is_displaced_into_view_is_not_culled() {
    let mut game = Game::new();
    let mut graph = plain(json!({ "albedo": [0, 1, 0], "displacement": "$lift" }));
    graph["parameters"] = json!({ "lift": { "default": 0 } });
    let terrain = unlit(GraphMaterial::terrain(game.graph(graph), 10.0));
    let (entity, material) = game.show(floor(1), terrain);
    // It is past the camera's far plane, and a world unit is ten of its own.
    let sunk = Transform::from_xyz(0.0, -5000.0, 0.0).with_scale(Vec3::new(1.0, 0.1, 1.0));
    game.entity(entity).insert(sunk);
    assert_near(game.picture().centre(), [0.0; 3]);
    game.change(&material, |material| material.set("lift", 500.0));
    assert_near(game.picture().centre(), [0.0, 1.0, 0.0]);
    let half_extents = game.entity(entity).get::<Aabb>().unwrap().half_extents;
    assert_eq!(half_extents.xz(), Vec2::ONE, "a level plane only moves up");

    game.entity(entity).remove::<GraphMaterial3d>().insert(Transform::IDENTITY);
    assert_near(game.picture().centre(), [0.0; 3]);
    assert_eq!(game.entity(entity).get::<Aabb>().unwrap().max(), Vec3A::new(1.0, 0.0, 1.0));
}

#[test]
fn displacement_comes_after_morphing_and_skinning() {
    let mut game = Game::new();
    let mut mesh = floor(256);
    let count = mesh.count_vertices();
    let joints = VertexAttributeValues::Uint16x4(vec![[0; 4]; count]);
    mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, joints);
    mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[1.0f32, 0.0, 0.0, 0.0]; count]);
    mesh.set_morph_targets(vec![MorphAttributes::new(Vec3::Y, Vec3::ZERO, Vec3::ZERO); count]);
    let live = GraphMaterial::live(game.graph(hills("volume")));
    let (entity, material) = game.show(mesh, unlit(GraphMaterial { displacement: 3.0, ..live }));
    let joint = Transform::from_xyz(0.0, -0.5, 0.0).with_scale(Vec3::new(1.0, 2.0, 1.0));
    let skin = SkinnedMesh {
        joints: vec![game.spawn(joint)],
        inverse_bindposes: game.add(SkinnedMeshInverseBindposes::from(vec![Mat4::IDENTITY])),
    };
    game.entity(entity).insert((skin, MeshMorphWeights::Value { weights: vec![0.4] }));
    let ground = game.output(&material, "ground");
    assert_shorelines(&mut game, |place| 2.0 * (0.4 + ground.value(place)) - 0.5);
}
