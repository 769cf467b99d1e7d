//! Saves to a real file while the app runs.

use std::time::Duration;

use bevy::prelude::*;
use matgraph_bevy::GraphMaterial;
use serde_json::{Value, json};

use crate::game::{Game, Material, floor, output, unlit};
use crate::graphs::plain;
use crate::picture::assert_near;

/// Its red is a parameter, and its green is written into it.
fn paint(green: f32) -> Value {
    let mut graph = plain(json!({ "albedo": ["$red", green, "$blue"] }));
    graph["parameters"] = json!({ "red": { "default": 0 }, "blue": { "default": 0 } });
    graph
}

/// A game with the file `paint` live on the left and baked on the right.
fn start(text: impl ToString) -> (Game, Material) {
    let mut game = Game::new();
    game.save("paint", text);
    let graph = game.load_file("paint");
    let halves =
        [(-1.0, GraphMaterial::live(graph.clone())), (1.0, GraphMaterial::baked(graph, 4))];
    let [live, _] = halves.map(|(x, material)| {
        let (entity, material) =
            game.show(floor(1), unlit(material).with("red", 0.75).with("blue", 0.5));
        game.entity(entity).insert(Transform::from_xyz(x, 0.0, 0.0));
        material
    });
    (game, live)
}

/// Waits for the CPU to have this colour, and then sees that both halves have it too.
#[track_caller]
fn assert_becomes(game: &mut Game, material: &Material, color: [f32; 3]) {
    game.until(|game| {
        let albedo = output(&mut game.app, material, "albedo").ok()?;
        (albedo.vector(Vec3::ZERO).xyz() == color.into()).then_some(())
    });
    let picture = game.picture();
    assert_near(picture.at(-0.5 * Vec3::X), color);
    assert_near(picture.at(0.5 * Vec3::X), color);
}

/// Waits for the log to say all of this.
#[track_caller]
fn assert_logs(game: &mut Game, phrases: &[&str]) {
    game.until(|game| game.log.says(phrases).then_some(()));
}

#[test]
fn a_save_changes_everything_but_the_game_s_parameters() {
    let (mut game, material) = start(paint(0.125));
    assert_becomes(&mut game, &material, [0.75, 0.125, 0.5]);
    game.save("paint", paint(1.0));
    assert_becomes(&mut game, &material, [0.75, 1.0, 0.5]);
    // Bevy's watcher takes a quick save for a new file, but sees the renaming in a slow one.
    game.save_after(Duration::from_secs(1), "paint", paint(0.5));
    assert_becomes(&mut game, &material, [0.75, 0.5, 0.5]);

    // One parameter goes, the other moves, and the domain changes.
    let mut other = plain(json!({ "albedo": ["$red", "$green", 0] }));
    other["parameters"] = json!({ "green": { "default": 0.25 }, "red": { "default": 0 } });
    other["domain"] = json!("volume");
    game.save("paint", other);
    assert_becomes(&mut game, &material, [0.75, 0.25, 0.0]);
    let log = game.log.take();
    assert_eq!(log.matches("no parameter `blue`").count(), 2, "once for each material: {log}");

    let pipelines = game.pipelines().pipelines().count();
    game.save("paint", paint(0.125));
    assert_becomes(&mut game, &material, [0.75, 0.125, 0.5]);
    assert_eq!(game.pipelines().pipelines().count(), pipelines, "that shader was seen before");
}

#[test]
fn a_broken_save_keeps_the_last_good_material() {
    let (mut game, material) = start(paint(0.25));
    assert_becomes(&mut game, &material, [0.75, 0.25, 0.5]);

    let unknown =
        "{ \"matgraph\": 1, \"outputs\": {},\n  \"nodes\": { \"a\": { \"type\": \"nois\" } } }";
    let mut costly = plain(json!({ "albedo": "@c" }));
    let fractal = |source| json!({ "type": "fractal", "source": source, "octaves": 16 });
    costly["nodes"] = json!({
        "grain": { "type": "value_noise" }, "a": fractal("@grain"), "b": fractal("@a"), "c": fractal("@b")
    });
    let mut crowded = paint(1.0);
    for number in 0..300 {
        crowded["parameters"][format!("p{number}")] = json!({ "default": 0 });
    }
    let saves = [
        (unknown.to_owned(), "line 2, column 21: node `a`"),
        ("{\n\n  \"matgraph\": ".to_owned(), "line 3, column"),
        (String::new(), "empty"),
        (costly.to_string(), "limit of 262144 operations"),
        (crowded.to_string(), "limit of 256 numbers"),
    ];
    for (text, reason) in saves {
        game.save("paint", text);
        assert_logs(&mut game, &["paint.matgraph.json", reason]);
        assert_becomes(&mut game, &material, [0.75, 0.25, 0.5]);
    }
    game.save("paint", paint(1.0));
    assert_becomes(&mut game, &material, [0.75, 1.0, 0.5]);
    game.log.expect("Failed to load asset");
}

#[test]
fn a_file_that_starts_broken_shows_once_it_is_mended() {
    let (mut game, material) = start("{");
    assert_logs(&mut game, &["paint.matgraph.json", "line 1"]);
    game.save("paint", paint(0.25));
    assert_becomes(&mut game, &material, [0.75, 0.25, 0.5]);
    game.log.expect("Failed to load asset");
}

#[test]
fn a_field_out_of_range_keeps_the_last_good_material() {
    let (mut game, material) = start(paint(0.25));
    assert_becomes(&mut game, &material, [0.75, 0.25, 0.5]);
    game.change(&material, |material| material.size = f32::NAN);
    assert_near(game.picture().at(-0.5 * Vec3::X), [0.75, 0.25, 0.5]);
    assert_eq!(game.log.take().matches("`size` must be").count(), 1);
}

#[test]
fn an_image_is_filtered_and_follows_its_file_and_the_parameters() {
    let (mut game, material) = start(paint(0.25));
    assert_becomes(&mut game, &material, [0.75, 0.25, 0.5]);
    // One grey pixel.
    let save = |game: &Game, grey: u8| {
        let tga = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 8, 0, grey];
        std::fs::write(game.assets().join("grey.tga"), tga).unwrap();
    };
    save(&game, 255);
    let mut graph = paint(0.0);
    graph["resolution"] = json!(16);
    graph["nodes"] = json!({
        "photo": { "type": "image", "file": "grey.tga" },
        "kept": { "type": "grow", "source": ["$red", "@photo.value", "$blue"] },
    });
    graph["outputs"]["albedo"] = json!("@kept");
    game.save("paint", graph);
    assert_becomes(&mut game, &material, [0.75, 1.0, 0.5]);
    save(&game, 0);
    assert_becomes(&mut game, &material, [0.75, 0.0, 0.5]);
    for (_, half) in game.app.world_mut().resource_mut::<Assets<GraphMaterial>>().iter_mut() {
        half.set("red", 0.25);
    }
    assert_becomes(&mut game, &material, [0.25, 0.0, 0.5]);
}

#[test]
fn a_change_to_a_library_s_library_shows() {
    let (mut game, material) = start(paint(0.25));
    assert_becomes(&mut game, &material, [0.75, 0.25, 0.5]);
    let importing = |file: &str| json!({ "matgraph": 2, "imports": { "all": file }, "nodes": { "all": { "type": "all" } }, "outputs": { "albedo": "@all.albedo" } });
    let plain =
        |green: f32| json!({ "matgraph": 2, "nodes": {}, "outputs": { "albedo": [0, green, 0] } });
    game.save("deep", plain(1.0));
    game.save("middle", importing("deep.matgraph.json"));
    let mut graph = importing("middle.matgraph.json");
    graph["parameters"] = paint(0.0)["parameters"].take();
    game.save("paint", graph);
    assert_becomes(&mut game, &material, [0.0, 1.0, 0.0]);
    game.save("deep", plain(0.5));
    assert_becomes(&mut game, &material, [0.0, 0.5, 0.0]);
}
