//! The colours of live materials.

use std::time::Duration;

use bevy::prelude::*;
use bevy::render::render_resource::{TextureDimension, TextureFormat};
use bevy::render::settings::WgpuFeatures;
use matgraph_bevy::{GraphMaterial, GraphMaterial3d, Mapping, Method};
use serde_json::json;

use crate::game::{Game, examples, floor, unlit};
use crate::graphs::{dome, hills, plain};
use crate::picture::{Picture, assert_near};

#[test]
fn each_mapping_draws_the_colours_of_the_cpu() {
    let mut game = Game::new();
    // The loop is 8 seconds, and 32 bits would round this to a whole number of loops.
    game.app
        .world_mut()
        .resource_mut::<Time<Virtual>>()
        .advance_by(Duration::from_secs(80_000_001));
    let moved = Transform::from_xyz(0.0, 0.5, 0.0).with_scale(Vec3::splat(2.0));
    let uv: fn(Vec3) -> Vec3 = |at| (0.25 * at.xz() + 0.5).extend(0.0);
    let cases = [
        ("tile", Method::Live(Mapping::Mesh), uv),
        ("plane", Method::Live(Mapping::World), |at| at),
        ("volume", Method::Live(Mapping::Mesh), |at| 0.5 * at),
        ("volume", Method::Live(Mapping::World), |at| at.with_y(0.5)),
        ("tile", Method::Baked(256), uv),
        ("plane", Method::Baked(300), uv),
        ("volume", Method::Baked(256), uv),
    ];
    for (domain, method, place) in cases {
        let live = unlit(GraphMaterial::live(game.graph(hills(domain))));
        let offset = Vec3::new(-3.3, 1.2, 0.4);
        let placed = GraphMaterial { method, offset, size: 0.8, time_offset: 0.3, ..live };
        let (entity, material) = game.show(floor(1), placed);
        game.entity(entity).insert(moved);
        let (picture, albedo) = (game.picture(), game.output(&material, "albedo"));
        let distance = picture.distance(|at| albedo.vector(place(at)).xyz());
        assert!(distance < 0.004 && picture.contrast() > 0.04, "{domain} {method:?}: {distance}");
        game.entity(entity).despawn();
    }
}

#[test]
fn parameters_seed_and_time_show_and_compile_nothing() {
    let mut game = Game::new();
    let live = unlit(GraphMaterial::live(game.graph(hills("tile"))));
    let (_, material) = game.show(floor(1), live);
    let first = game.picture();
    let pipelines = game.pipelines().pipelines().count();

    game.pass(3.0);
    assert!(game.picture().distance(|at| first.at(at)) > 0.04);
    game.pass(5.0);
    assert!(game.picture().distance(|at| first.at(at)) < 0.001, "the loop has come round");
    game.change(&material, |material| material.set("tint", Color::linear_rgb(1.0, 0.5, 0.0)));
    assert!(game.picture().distance(|at| first.at(at) * Vec3::new(1.0, 0.5, 0.0)) < 0.004);
    game.change(&material, |material| material.parameters.clear());
    game.change(&material, |material| material.seed = Some(1));
    assert!(game.picture().distance(|at| first.at(at)) > 0.04);
    assert_eq!(game.pipelines().pipelines().count(), pipelines);
}

#[test]
fn a_dome_is_lit_from_the_side_of_the_light() {
    let mut game = Game::new();
    let sun = game.sun(Vec3::X, false);
    let cases = [
        ("plane", Method::Live(Mapping::Mesh), 1.0, 0.0),
        ("plane", Method::Baked(128), 1.0, 0.0),
        ("plane", Method::Live(Mapping::World), 2.0, 0.5),
        ("volume", Method::Live(Mapping::Mesh), 2.0, 0.5),
        ("volume", Method::Live(Mapping::World), 2.0, 0.5),
    ];
    let mut references: [Option<Picture>; 2] = [None, None];
    for (domain, method, size, offset) in cases {
        let live = GraphMaterial::live(game.graph(dome(domain)));
        let material = GraphMaterial { method, size, offset: Vec3::splat(offset), ..live };
        let (entity, _) = game.show(floor(1), material);
        let turned = Transform::from_rotation(Quat::from_rotation_y(1.0));
        game.entity(entity).insert(turned);
        for (side, reference) in [Vec3::X, Vec3::NEG_Z].into_iter().zip(&mut references) {
            game.entity(sun).insert(Transform::default().looking_to(-side - Vec3::Y, Vec3::Y));
            let picture = game.sharp_picture();
            let [near, top, far] = [0.4, 0.0, -0.4].map(|way| picture.at(way * side).x);
            assert!(
                near > 1.15 * top && far < 0.3 * top,
                "{domain} {method:?}: {near} {top} {far}"
            );
            let distance =
                reference.as_ref().map_or(0.0, |first| picture.distance(|at| first.at(at)));
            // Eight bits hold a normal only to 0.004.
            let tolerance = if matches!(method, Method::Baked(_)) { 0.006 } else { 0.001 };
            assert!(distance < tolerance, "{domain} {method:?}: {distance}");
            reference.get_or_insert(picture);
        }
        game.entity(entity).despawn();
    }
}

#[test]
fn each_output_means_what_it_does_to_a_standard_material() {
    let mut game = Game::new();
    game.sun(Vec3::new(0.3, 1.0, 0.0), false);
    game.app.insert_resource(GlobalAmbientLight { brightness: 300.0, ..default() });
    game.app.insert_resource(ClearColor(Color::linear_rgb(0.3, 0.0, 0.3)));
    let quarter = game.add(Image::new_fill(
        default(),
        TextureDimension::D2,
        &[64; 4],
        TextureFormat::Rgba8Unorm,
        default(),
    ));
    let standard = game.add(StandardMaterial {
        base_color: Color::linear_rgba(0.6, 0.3, 0.1, 0.2),
        perceptual_roughness: 0.4,
        metallic: 0.6,
        occlusion_texture: Some(quarter),
        emissive: LinearRgba::rgb(0.0, 0.1, 2.5),
        alpha_mode: AlphaMode::Blend,
        ..default()
    });
    let mesh = Mesh3d(game.add(Sphere::new(1.0).mesh().uv(32, 16)));
    let entity = game.spawn((mesh, MeshMaterial3d(standard)));
    let expected = game.picture();

    let graph = game.graph(plain(json!({
        "albedo": [0.6, 0.3, 0.1], "opacity": 0.2, "roughness": 0.4, "metallic": 0.6, "ao": 0.25,
        "emission": [0, 0.1, 2.5]
    })));
    for material in [GraphMaterial::live(graph.clone()), GraphMaterial::baked(graph, 1)] {
        let material = GraphMaterial3d(game.add(material));
        game.entity(entity).insert(material);
        let distance = game.picture().distance(|at| expected.at(at));
        assert!(distance < 0.001, "{distance}");
    }
}

#[test]
fn light_passes_through_the_holes_in_a_masked_material() {
    // Without this feature, as on the web, the shadow's own fragment stage also writes the depth.
    for lacking in [WgpuFeatures::empty(), WgpuFeatures::DEPTH_CLIP_CONTROL] {
        assert_holes(Game::without(lacking));
    }
}

fn assert_holes(mut game: Game) {
    let mut graph = dome("plane");
    graph["outputs"] = json!({ "albedo": [1, 0, 0], "opacity": "@hill" });
    let base = StandardMaterial { alpha_mode: AlphaMode::Mask(0.5), ..default() };
    let masked = GraphMaterial { base, ..GraphMaterial::live(game.graph(graph)) };
    let (disc, _) = game.show(floor(1), masked);
    game.entity(disc).insert(Transform::from_xyz(-0.5, 1.0, 0.0));
    let green = StandardMaterial { reflectance: 0.0, ..Color::linear_rgb(0.0, 1.0, 0.0).into() };
    let ground = (Mesh3d(game.add(floor(1))), MeshMaterial3d(game.add(green)));
    game.spawn(ground);
    game.sun(Vec3::new(-1.0, 1.0, 0.0), true);

    let picture = game.picture();
    assert!(picture.at(Vec3::new(-0.5, 0.0, 0.0)).x > 0.5, "the disc");
    assert_near(picture.at(Vec3::new(0.5, 0.0, 0.0)), [0.0; 3]);
    assert!(
        picture.at(Vec3::new(0.3, 0.0, 0.8)).y > 0.5,
        "seen through a hole, and lit through one"
    );
}

#[test]
fn detail_finer_than_a_pixel_becomes_its_mean() {
    let mut game = Game::new();
    let graph = game.graph(json!({
        "matgraph": 1,
        "nodes": { "stripes": { "type": "wave", "frequency": [331, 97], "shape": "square" } },
        "outputs": { "albedo": "@stripes" }
    }));
    game.show(floor(1), unlit(GraphMaterial::live(graph)));
    assert!(game.picture().distance(|_| Vec3::splat(0.5)) < 0.02);
}

#[test]
fn users_names_and_notes_stay_text() {
    let mut game = Game::new();
    let names = [
        "smooth",
        "größe",
        "a b",
        "#import bevy_pbr::nothing",
        "a::b",
        "#{MATERIAL_BIND_GROUP}",
        "#endif",
        "\"",
        "/*",
        "given",
        "view",
        "bevy_pbr",
        "seed",
        "vertex",
        "SLOTS",
        "x1",
    ];
    let note = names.join("\n");
    let mut graph = plain(json!({}));
    (graph["name"], graph["note"]) = (json!(note), json!(note));
    let mut sum = json!(0);
    for name in names {
        graph["parameters"][name] = json!({ "default": 0, "note": note });
        graph["nodes"][name] =
            json!({ "type": "math", "op": "add", "a": sum, "b": format!("${name}"), "note": note });
        sum = json!(format!("@{name}"));
        graph["outputs"][name] = sum.clone();
    }
    graph["outputs"]["albedo"] = sum;
    let mut material = unlit(GraphMaterial::live(game.graph(graph)));
    names.into_iter().for_each(|name| material.set(name, 0.5 / names.len() as f32));
    game.show(floor(1), material);
    assert_near(game.picture().centre(), [0.5; 3]);
}

#[test]
fn all_examples_draw_side_by_side() {
    let mut game = Game::new();
    let files = std::fs::read_dir(examples()).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = files.filter(|path| path.extension() == Some("json".as_ref())).collect();
    assert!(files.len() > 10);
    let across = files.len().isqrt() + 1;
    let mut shown = Vec::new();
    for (index, path) in files.iter().enumerate() {
        let graph = game.graph(std::fs::read_to_string(path).unwrap());
        // So enlarged, a whole square is one point of the graph, with nothing to antialias.
        let spot =
            GraphMaterial { size: 1e6, offset: Vec3::splat(0.37), ..GraphMaterial::live(graph) };
        let (entity, material) = game.show(floor(1), unlit(spot));
        let cell = Vec2::new((index % across) as f32, (index / across) as f32);
        let centre = ((cell + 0.5) * 2.0 / across as f32 - 1.0).extend(0.0).xzy();
        let scale = Vec3::splat(1.0 / across as f32);
        game.entity(entity).insert(Transform::from_translation(centre).with_scale(scale));
        shown.push((path, centre, material));
    }
    let picture = game.picture();
    for (path, centre, material) in shown {
        let mut expected = game.output(&material, "albedo").vector(Vec3::ZERO).xyz();
        expected *= game.output(&material, "opacity").value(Vec3::ZERO);
        assert!(
            picture.at(centre).abs_diff_eq(expected, 0.01),
            "{path:?}: {} {expected}",
            picture.at(centre)
        );
    }
}

#[test]
fn the_graph_sees_the_surface_and_what_its_vertices_give() {
    let mut game = Game::new();
    for (domain, is_painted) in [("tile", true), ("volume", true), ("tile", false)] {
        let graph = game.graph(json!({
            "matgraph": 2, "domain": domain,
            "parameters": { "wet": { "default": 0.25, "varies": true } },
            "nodes": {
                "here": { "type": "geometry" },
                "shown": { "type": "expression", "code": "vec3(paint.r * facing.y, wet, 0.5 + 0.25 * place.x)", "place": "@here.position", "facing": "@here.normal", "paint": "@here.color", "wet": "$wet" },
            },
            "outputs": { "albedo": "@shown" },
        }));
        let mut mesh = floor(1);
        if is_painted {
            mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, vec![[0.5, 0.0, 0.0, 1.0_f32]; 4]);
            mesh.insert_attribute(
                matgraph_bevy::ATTRIBUTE_VARYING,
                vec![[0.75, 0.0, 0.0, 0.0_f32]; 4],
            );
        }
        let (entity, _) = game.show(mesh, unlit(GraphMaterial::live(graph)));
        let [red, green] = if is_painted { [0.5, 0.75] } else { [1.0, 0.25] };
        let distance = game.picture().distance(|at| Vec3::new(red, green, 0.5 + 0.25 * at.x));
        assert!(distance < 0.004, "{domain} {is_painted}: {distance}");
        game.entity(entity).despawn();
    }
}
