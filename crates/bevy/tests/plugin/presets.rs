//! The files of `bake --preset bevy`, loaded and drawn by Bevy alone, as the manual says to.

use std::process::Command;

use bevy::image::ImageLoaderSettings;
use bevy::prelude::*;
use matgraph_bevy::GraphMaterial;
use serde_json::{Value, json};

use crate::game::{Game, floor};
use crate::picture::Picture;

/// Has every map, with an emission and a height that leave 0..1.
fn graph() -> Value {
    json!({
        "matgraph": 1,
        "nodes": {
            "grain": { "type": "gradient_noise", "frequency": 3 },
            "metres": { "type": "remap", "value": "@grain", "to": [0, 100] },
            "color": { "type": "ramp", "value": "@grain", "stops": [[0.2, "#304080"], [0.8, "#c0a020"]] },
            "glow": { "type": "remap", "value": "@grain", "to": [0, 2] }
        },
        "outputs": {
            "albedo": "@color", "roughness": "@grain", "emission": [0, 0, "@glow"],
            "height": "@metres", "wet": "@grain"
        }
    })
}

/// Bakes into a folder of the game's assets, and loads each map.
fn bake(game: &mut Game, folder: &str, flags: &str) -> [Handle<Image>; 6] {
    let program = std::env::var_os("MATGRAPH").expect("scripts/check-bevy sets MATGRAPH");
    let mut command = Command::new(program);
    command.args(["bake", "a.matgraph.json", "--preset", "bevy", "--out", folder]);
    let result = command.args(flags.split(' ')).current_dir(game.assets()).output().unwrap();
    assert!(result.status.success(), "{}", String::from_utf8_lossy(&result.stderr));
    let files = String::from_utf8(result.stdout).unwrap();
    let server = game.app.world().resource::<AssetServer>().clone();
    let maps = ["albedo", "emission", "orm", "normal", "depth", "wet"].map(|map| {
        let file =
            files.lines().find(|file| file.contains(&format!("_{map}."))).unwrap().to_owned();
        if file.ends_with(".exr") || matches!(map, "albedo" | "emission") {
            return server.load(file);
        }
        let linear = |settings: &mut ImageLoaderSettings| settings.is_srgb = false;
        server.load_builder().with_settings(linear).load(file)
    });
    for map in &maps {
        let state = game
            .until(|_| Some(server.load_state(map)).filter(|it| it.is_loaded() || it.is_failed()));
        assert!(state.is_loaded(), "{flags}: {state:?}");
    }
    maps
}

fn draw(game: &mut Game, material: StandardMaterial) -> Picture {
    let (mesh, material) =
        (game.add(floor(1).with_generated_tangents().unwrap()), game.add(material));
    let entity = game.spawn((Mesh3d(mesh), MeshMaterial3d(material)));
    let picture = game.picture();
    game.entity(entity).despawn();
    picture
}

#[test]
fn every_format_loads_and_looks_like_the_live_material() {
    let mut game = Game::new();
    game.save("a", graph());
    game.sun(Vec3::new(1.0, 1.0, -0.6), false);
    // Dim enough for the emission not to saturate.
    let emissive = LinearRgba::gray(0.2);
    let live = GraphMaterial::live(game.graph(graph()));
    let base = StandardMaterial { emissive, ..live.base.clone() };
    let (entity, material) = game.show(floor(1), GraphMaterial { base, ..live });
    let live = game.picture().keep("preset_live");
    let wetness = game.output(&material, "wet");
    let wet_at = |place: Vec3| wetness.value((place.xz() * 0.5 + 0.5).extend(0.0));
    game.entity(entity).despawn();

    for (index, flags) in [
        "--size 128",
        "--size 128 --depth 16",
        "--size 128 --format exr",
        "--size 128 --format ktx2",
        "--size 126x130 --format ktx2",
        "--size 126x130 --format ktx2 --depth 8",
        "--size 128 --format ktx2 --depth 16",
    ]
    .into_iter()
    .enumerate()
    {
        let [albedo, emission, orm, normal, depth, wet] =
            bake(&mut game, &format!("maps{index}"), flags);
        let lit = StandardMaterial {
            base_color_texture: Some(albedo),
            metallic_roughness_texture: Some(orm.clone()),
            occlusion_texture: Some(orm),
            metallic: 1.0,
            perceptual_roughness: 1.0,
            normal_map_texture: Some(normal),
            emissive_texture: Some(emission),
            emissive,
            depth_map: Some(depth.clone()),
            parallax_depth_scale: 1e-4,
            ..default()
        };
        let distance =
            draw(&mut game, lit).keep(&format!("preset_{index}")).distance(|at| live.at(at));
        assert!(distance < 0.1 * live.contrast(), "{flags}: {distance} of {}", live.contrast());

        let mut red = |map| {
            let base_color = Color::linear_rgb(1.0, 0.0, 0.0);
            let base_color_texture = Some(map);
            draw(
                &mut game,
                StandardMaterial { base_color, base_color_texture, unlit: true, ..default() },
            )
        };
        assert!(red(wet).distance(|at| Vec3::X * wet_at(at)) < 0.01, "{flags}");
        // The highest point has no depth.
        let top = Picture::places().map(wet_at).fold(0.0, f32::max);
        assert!(red(depth).distance(|at| Vec3::X * (1.0 - wet_at(at) / top)) < 0.01, "{flags}");
    }
}
