//! A live material among the features of Bevy that change its pipelines.

use bevy::camera::Hdr;
use bevy::camera::visibility::VisibilityRange;
use bevy::core_pipeline::oit::OrderIndependentTransparencySettings;
use bevy::core_pipeline::prepass::{DeferredPrepass, DepthPrepass, MotionVectorPrepass};
use bevy::pbr::{DefaultOpaqueRendererMethod, ScreenSpaceAmbientOcclusion};
use bevy::prelude::*;
use matgraph_bevy::{GraphMaterial, GraphMaterial3d, Mapping, Method};
use serde_json::json;

use crate::game::{Game, floor, unlit};
use crate::graphs::{dome, plain};
use crate::picture::assert_near;

#[test]
fn a_deferred_camera_shows_the_same_picture() {
    let mut game = Game::new();
    game.sun(Vec3::ONE, false);
    let graph = game.graph(dome("plane"));
    game.show(floor(1), GraphMaterial::live(graph));
    let forward = game.picture();
    assert!(forward.contrast() > 0.03);

    let camera = game.camera;
    game.app.insert_resource(DefaultOpaqueRendererMethod::deferred());
    game.entity(camera).insert((DepthPrepass, DeferredPrepass, MotionVectorPrepass));
    game.entity(camera).insert((Hdr, ScreenSpaceAmbientOcclusion::default()));
    assert!(game.picture().distance(|at| forward.at(at)) < 0.003);
    // wgpu says this of Bevy's own deferred lighting.
    game.log.expect("used in a pipeline with Equal");
}

#[test]
fn vertex_colours_visibility_ranges_and_unsorted_blending_apply() {
    let mut game = Game::new();
    let mesh = floor(1)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, vec![[1.0f32, 0.5, 0.0, 1.0]; 4])
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_1, vec![[0.0f32; 2]; 4]);
    let graph = game.graph(plain(json!({ "albedo": 1, "opacity": 0.5 })));
    let (entity, _) = game.show(mesh, unlit(GraphMaterial::live(graph)));
    game.sun(Vec3::ONE, true);
    let camera = game.camera;
    game.entity(camera).insert(OrderIndependentTransparencySettings::default());
    assert_near(game.picture().centre(), [0.5, 0.25, 0.0]);

    // The camera is 3 away, which is halfway through the fade.
    let fading = VisibilityRange { start_margin: 0.0..0.0, end_margin: 2.0..4.0, use_aabb: false };
    game.entity(entity).insert(fading);
    // Bevy chooses an entity's pipeline again only when its mesh or material changes.
    game.entity(entity).get_mut::<Mesh3d>().unwrap().set_changed();
    let live = game.picture();
    let standard = StandardMaterial { unlit: true, ..Color::WHITE.with_alpha(0.5).into() };
    let standard = MeshMaterial3d(game.add(standard));
    game.entity(entity).remove::<GraphMaterial3d>().insert(standard);
    let expected = game.picture();
    assert!(expected.contrast() > 0.1);
    assert!(live.distance(|at| expected.at(at)) < 0.003);
}

#[test]
fn the_back_of_a_double_sided_material_is_lit() {
    let mut game = Game::new();
    game.sun(Vec3::ONE, false);
    let base = StandardMaterial { double_sided: true, cull_mode: None, ..default() };
    let live = GraphMaterial { base, ..GraphMaterial::live(game.graph(plain(json!({})))) };
    let (entity, _) = game.show(floor(1), live);
    let front = game.picture().centre();
    assert!(front.x > 0.2);
    let flipped = Transform::from_rotation(Quat::from_rotation_x(std::f32::consts::PI));
    game.entity(entity).insert(flipped);
    assert_near(game.picture().centre(), front.into());
}

#[test]
fn only_uv_mapping_needs_uvs() {
    let mut game = Game::new();
    let live = unlit(GraphMaterial::live(game.graph(plain(json!({ "albedo": 1 })))));
    let (_, material) = game.show(floor(1).with_removed_attribute(Mesh::ATTRIBUTE_UV_0), live);
    assert_near(game.picture().centre(), [0.0; 3]);
    game.change(&material, |material| material.method = Method::Live(Mapping::World));
    assert_near(game.picture().centre(), [1.0; 3]);
    game.log.expect("missing requested attribute: Vertex_Uv");
}
