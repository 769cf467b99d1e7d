//! Baked materials, against live ones and against known texels.

use bevy::prelude::*;
use matgraph_bevy::{GraphMaterial, Method};
use serde_json::json;

use crate::game::{Game, example, examples, floor, unlit};
use crate::graphs::{hills, plain};
use crate::picture::assert_near;

fn maps(game: &mut Game, entity: Entity) -> StandardMaterial {
    let handle = game.entity(entity).get::<MeshMaterial3d<StandardMaterial>>().unwrap().id();
    game.app.world().resource::<Assets<StandardMaterial>>().get(handle).unwrap().clone()
}

/// The gallery's own pits and grains are steep and finer than a texel. A live material lights one of
/// their slopes and a bake lights their mean, so these have no sun or highlight, which depend on slopes.
#[test]
fn live_and_baked_look_alike_in_ambient_light() {
    let mut game = Game::new();
    game.app.insert_resource(GlobalAmbientLight { brightness: 1000.0, ..default() });
    compare_live_and_baked(game, "ambient", 0.0, example);
}

#[test]
fn live_and_baked_look_alike_in_the_sun() {
    let mut game = Game::new();
    game.sun(Vec3::new(1.0, 1.0, -0.6), false);
    game.app.insert_resource(GlobalAmbientLight { brightness: 200.0, ..default() });
    compare_live_and_baked(game, "sun", 0.5, |name| {
        let path = format!("../crates/conformance/frozen/examples/{name}.matgraph.json");
        std::fs::read_to_string(examples().join(path)).unwrap()
    });
}

fn compare_live_and_baked(
    mut game: Game,
    light: &str,
    reflectance: f32,
    text_of: fn(&str) -> String,
) {
    let sphere = Sphere::new(1.0).mesh().uv(96, 48);
    // On the plane a texel is a pixel. On the sphere the two are filtered differently. A bake keeps
    // grain that a live material fades, so they are compared by blocks.
    let cases =
        [("bricks", floor(1), 0.04), ("lava", floor(1), 0.04), ("cobblestone", sphere, 0.15)];
    for (name, mesh, share) in cases {
        let mut live = GraphMaterial::live(game.graph(text_of(name)));
        live.base.reflectance = reflectance;
        let (entity, material) = game.show(mesh, GraphMaterial { size: 4.0, ..live });
        let live = game.picture().keep(&format!("{name}_{light}_live"));
        game.change(&material, |material| material.method = Method::Baked(512));
        let distance =
            game.sharp_picture().keep(&format!("{name}_{light}_baked")).blurred_distance(&live, 16);
        assert!(maps(&mut game, entity).normal_map_texture.is_some());
        assert!(distance < share * live.contrast(), "{name}: {distance} of {}", live.contrast());
        game.entity(entity).despawn();
    }
}

#[test]
fn a_smooth_bake_is_the_live_material_to_within_rounding() {
    let mut game = Game::new();
    game.sun(Vec3::new(1.0, 1.0, -0.6), false);
    game.app.insert_resource(GlobalAmbientLight { brightness: 200.0, ..default() });
    let live = GraphMaterial::live(game.graph(hills("tile")));
    let (_, material) = game.show(floor(1), GraphMaterial { size: 4.0, ..live });
    let live = game.picture();
    assert!(live.contrast() > 0.03);
    game.change(&material, |material| material.method = Method::Baked(512));
    let [live, baked] = [live, game.sharp_picture()].map(|picture| picture.0.data.unwrap());
    assert!(live.iter().zip(&baked).all(|(a, b)| a.abs_diff(*b) <= 1));
}

#[test]
fn every_mipmap_has_the_right_levels() {
    let mut game = Game::new();
    let graph = game.graph(plain(json!({ "albedo": 0.5, "roughness": 0.5, "metallic": 0.2 })));
    let (entity, _) = game.show(floor(1), GraphMaterial::baked(graph, 100));
    game.picture();
    let maps = maps(&mut game, entity);
    let texels: usize = [100, 50, 25, 12, 6, 3, 1].iter().map(|side| side * side).sum();
    let expected = [
        (maps.base_color_texture, [188, 188, 188, 255]),
        (maps.metallic_roughness_texture, [255, 128, 51, 255]),
    ];
    for (map, texel) in expected {
        let image = game.app.world().resource::<Assets<Image>>().get(&map.unwrap()).unwrap();
        assert_eq!(image.texture_descriptor.mip_level_count, 7);
        assert!(image.data == Some(texel.repeat(texels)));
    }
}

#[test]
fn mipmaps_keep_unit_normals_lost_slopes_and_a_masks_coverage() {
    let mut game = Game::new();
    let mut graph = plain(json!({ "normal": ["@lean", 0, 1], "opacity": "@quarter", "albedo": 1 }));
    graph["nodes"] = json!({
        "stripes": { "type": "wave", "frequency": [8, 0], "shape": "saw" },
        "lean": { "type": "remap", "value": "@stripes", "to": [-1, 1] },
        "quarter": { "type": "threshold", "value": "@stripes", "level": 0.75 }
    });
    let mut baked = GraphMaterial::baked(game.graph(graph), 256);
    baked.base.alpha_mode = AlphaMode::Mask(0.5);
    let (entity, _) = game.show(floor(1), baked);
    game.picture();
    let maps = maps(&mut game, entity);
    // The level of 4×4, which those of 2×2 and 1×1 follow.
    let texels = |map: Option<Handle<Image>>| {
        let image = game.app.world().resource::<Assets<Image>>().get(&map.unwrap()).unwrap();
        let all = image.data.as_ref().unwrap().as_chunks::<4>().0;
        all[all.len() - 21..][..16].to_vec()
    };
    assert!(texels(maps.normal_map_texture).iter().all(|texel| texel[2] == 255));
    assert!(texels(maps.metallic_roughness_texture).iter().all(|texel| texel[1] > 180));
    assert_eq!(texels(maps.base_color_texture).iter().filter(|texel| texel[3] > 127).count(), 4);
}

#[test]
fn only_what_the_maps_depend_on_bakes_again() {
    let mut game = Game::new();
    let mut graph = plain(json!({ "albedo": "$paint" }));
    graph["parameters"] = json!({ "paint": { "default": [1, 0, 0] } });
    let baked = unlit(GraphMaterial::baked(game.graph(graph), 256));
    let (entity, material) = game.show(floor(1), baked);
    assert_near(game.picture().centre(), [1.0, 0.0, 0.0]);

    // The last of many changes must win, though a bake is running when it is made.
    for step in 0..=10 {
        game.change(&material, |material| material.set("paint", Vec3::Y * step as f32 / 10.0));
        game.app.update();
    }
    assert_near(game.picture().centre(), [0.0, 1.0, 0.0]);

    let albedo = maps(&mut game, entity).base_color_texture;
    game.change(&material, |material| material.base.base_color = Color::linear_rgb(1.0, 0.5, 1.0));
    assert_near(game.picture().centre(), [0.0, 0.5, 0.0]);
    assert_eq!(maps(&mut game, entity).base_color_texture, albedo);
}
