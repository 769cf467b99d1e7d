//! Expressions, imports and whole materials.

use std::fs;

use egui::{Color32, Event, Key, Modifiers, PointerButton};
use serde_json::json;

use crate::images::await_thumbnail;
use crate::previews::Pictures;
use crate::{Desk, HILLS};

fn library(color: &str) -> String {
    json!({ "matgraph": 2, "groups": { "paint": { "nodes": {}, "outputs": { "albedo": color, "roughness": 0.5 } } }, "nodes": {}, "outputs": {} }).to_string()
}

#[test]
fn sockets_follow_the_code_and_errors_show_below_it() {
    let mut desk = Desk::new(Some(HILLS));
    desk.add("glsl", desk.spot(0.3, 0.7));
    desk.click("code");
    desk.keys(Modifiers::COMMAND, Key::A);
    for letter in "gain * bumps".chars() {
        desk.0.event(Event::Text(letter.to_string()));
        desk.step();
    }
    desk.wire("Output value of hills", "Input bumps of expression");
    let expected =
        json!({ "type": "expression", "code": "gain * bumps", "gain": 0.5, "bumps": "@hills" });
    assert_eq!(desk.saved()["nodes"]["expression"], expected);

    desk.click("Node expression");
    desk.click("code");
    desk.keys(Modifiers::COMMAND, Key::A);
    desk.0.event(Event::Text("smoothstp(0., 1., bumps)".to_owned()));
    desk.step();
    assert!(desk.shows("did you mean “smoothstep”?") && desk.shows("line 1, column 1"));
    assert_eq!(desk.saved()["nodes"]["expression"]["bumps"], "@hills");
}

#[test]
fn search_knows_the_usual_names() {
    let mut desk = Desk::new(None);
    let names = [
        ("perlin", "gradient_noise"),
        ("worley", "voronoi"),
        ("fbm", "fractal"),
        ("lerp", "blend"),
        ("constant", "value"),
        ("flood fill", "islands"),
    ];
    for (index, (word, kind)) in names.into_iter().enumerate() {
        desk.add(word, desk.spot(0.1 + 0.15 * index as f32, 0.05 + 0.6 * (index % 2) as f32));
        assert_eq!(
            desk.saved()["nodes"].as_object().unwrap().values().next_back().unwrap()["type"],
            kind
        );
    }
}

#[test]
fn an_imported_material_is_wired_whole_and_follows_its_file() {
    let mut desk = Desk::new(None);
    let (pictures, path) = (Pictures::of(&mut desk), desk.folder.path().join("kit.matgraph.json"));
    fs::write(&path, library("#f00")).unwrap();
    desk.click("File");
    desk.click("Import a library…");
    desk.until("the folder's files", |desk| desk.shows("kit.matgraph.json"));
    let entry = desk.rect_containing("kit.matgraph.json").center();
    desk.click_at(entry, PointerButton::Primary);
    desk.keys(Modifiers::NONE, Key::Enter);
    desk.add("paint", desk.spot(0.1, 0.2));
    await_thumbnail(&mut desk, &pictures, Color32::RED);
    desk.wire("Output material of paint", "Input material of Material");
    let saved = desk.saved();
    assert_eq!(saved["imports"], json!({ "kit": "kit.matgraph.json" }));
    assert_eq!(
        (&saved["nodes"]["paint"]["type"], &saved["outputs"]),
        (&json!("kit.paint"), &json!({ "material": "@paint" }))
    );
    fs::write(&path, library("#00f")).unwrap();
    await_thumbnail(&mut desk, &pictures, Color32::BLUE);
    fs::remove_file(&path).unwrap();
    desk.until("the error", |desk| desk.shows("1 error"));
}

#[test]
fn a_pasted_import_keeps_its_file_under_a_free_name() {
    let own =
        json!({ "matgraph": 2, "imports": { "kit": "red.json" }, "nodes": {}, "outputs": {} });
    let mut desk = Desk::new(Some(&own.to_string()));
    let far = desk.folder.path().join("blue.json");
    fs::write(&far, library("#00f")).unwrap();
    let pasted = json!({ "matgraph": 2, "imports": { "kit": far }, "nodes": { "a": { "type": "kit.paint" } }, "outputs": {} });
    desk.0.event(Event::Paste(pasted.to_string()));
    desk.step();
    let saved = desk.saved();
    assert_eq!(saved["imports"], json!({ "kit": "red.json", "kit_2": "blue.json" }));
    assert_eq!(saved["nodes"]["a"]["type"], "kit_2.paint");
}
