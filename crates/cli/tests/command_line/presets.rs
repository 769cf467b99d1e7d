//! Engines' texture sets.

use serde_json::{Value, json};

use crate::scratch::Scratch;

fn full() -> Scratch {
    let outputs = json!({
        "albedo": [0.5, 0, 1], "opacity": 0.25, "ao": 0.8, "roughness": 0.4, "metallic": 0.2,
        "normal": [0, 0.6, 0.8], "height": 0.2, "wet": 1
    });
    Scratch::with(outputs, json!({}))
}

fn text(scratch: &Scratch, name: &str) -> String {
    String::from_utf8(scratch.read(name)).unwrap()
}

#[test]
fn each_engine_gets_its_own_packing() {
    let scratch = full();
    let orm: (_, &[f32]) = ("orm", &[204.0, 102.0, 51.0]);
    let mask: (_, &[f32]) = ("mask", &[51.0, 204.0, 0.0, 153.0]);
    for (preset, (packed, values), green, (relief, level)) in [
        ("gltf", orm, 204.0, ("height", 13107.0)),
        ("godot", orm, 204.0, ("height", 0.2)),
        ("bevy", orm, 204.0, ("depth", 204.0)),
        ("unity", mask, 204.0, ("height", 13107.0)),
        ("unreal", orm, 51.0, ("height", 13107.0)),
    ] {
        let listed = scratch.run(&format!("bake a.json --size 1 --out {preset} --preset {preset}"));
        let pixel = |map: &str| {
            let is_exr = preset == "godot" && matches!(map, "height" | "wet");
            scratch
                .image(&format!("{preset}/a_{map}.{}", if is_exr { "exr" } else { "png" }))
                .values
        };
        let wet = match preset {
            "godot" => vec![1.0],
            "bevy" => vec![65535.0; 3],
            _ => vec![65535.0],
        };
        assert_eq!(pixel("albedo"), [188.0, 0.0, 255.0, 64.0], "{preset}");
        assert_eq!(pixel(packed), values, "{preset}");
        assert_eq!(pixel("normal")[..2], [128.0, green], "{preset}");
        assert_eq!((pixel(relief), pixel("wet")), (vec![level], wet), "{preset}");
        let files = scratch.list(preset);
        assert_eq!(
            files.iter().filter(|file| file.ends_with(".png") || file.ends_with(".exr")).count(),
            5
        );
        assert_eq!(listed.lines().count(), files.len());
    }
}

#[test]
fn missing_outputs_take_their_defaults() {
    let scratch = Scratch::with(json!({ "displacement": "@at.y" }), json!({}));
    scratch.run("bake a.json --size 1 --out . --preset gltf");
    assert_eq!(scratch.image("a_albedo.png").values, [188.0; 3]);
    assert_eq!(scratch.image("a_orm.png").values, [255.0, 153.0, 0.0]);
    // A slope of 45° that rises down the picture faces up it.
    assert_eq!(scratch.image("a_normal.png").values, [128.0, 218.0, 218.0]);
}

#[test]
fn a_lone_height_is_scaled_to_the_same_relief_whatever_its_range() {
    for top in [1, 100] {
        let scratch = Scratch::new();
        let nodes = json!({
            "at": { "type": "position" },
            "rise": { "type": "ramp", "value": "@at.x", "stops": [[0.1, 0], [0.9, 1]] },
            "metres": { "type": "math", "op": "multiply", "a": "@rise", "b": top }
        });
        let graph = json!({ "matgraph": 1, "domain": "plane", "nodes": nodes, "outputs": { "height": "@metres" } });
        scratch.write("a.json", graph.to_string());
        scratch.run("bake a.json --size 5x1 --out . --preset bevy --antialias off");
        // A slope of 0.05 / 0.8.
        assert_eq!(scratch.image("a_normal.png").pixel(2, 0), [120.0, 128.0, 255.0], "{top}");
        let depths = scratch.image("a_depth.png").values;
        let expected = [255.0, 191.25, 127.5, 63.75, 0.0];
        assert!(depths.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 0.5), "{depths:?}");
        assert!(!scratch.list("").iter().any(|file| file.contains("displacement")));
    }
}

#[test]
fn an_exr_is_premultiplied_unless_the_engine_would_not_know() {
    let scratch = full();
    for (preset, by) in [("gltf", 0.25), ("unreal", 0.25), ("godot", 1.0), ("bevy", 1.0)] {
        scratch.run(&format!("bake a.json --size 1 --out . --preset {preset} --format exr"));
        assert_eq!(scratch.image("a_albedo.exr").values, [0.5 * by, 0.0, by, 0.25], "{preset}");
    }
}

#[test]
fn bright_emission_is_never_clipped() {
    let scratch = Scratch::with(json!({ "emission": ["@at.x", 0, 0] }), json!({}));
    let bake = "bake a.json --size 1 --region 1,0,3,1";
    for preset in ["gltf", "godot"] {
        scratch.run(&format!("{bake} --out {preset} --preset {preset}"));
        // 1.5 / 2.5 as sRGB.
        let values = scratch.image(&format!("{preset}/a_emission.png")).values;
        assert_eq!(values, [203.0, 0.0, 0.0, 255.0, 0.0, 0.0]);
    }
    // 2.5 as sRGB.
    assert!(text(&scratch, "godot/a.tres").contains("emission = Color(1.490"));
    let library = gltf::Gltf::from_slice(&scratch.read("gltf/a.gltf")).unwrap();
    let material = library.materials().next().unwrap();
    assert_eq!((material.emissive_factor(), material.emissive_strength()), ([1.0; 3], Some(2.5)));

    for flags in ["unity", "godot --format exr"] {
        scratch.run(&format!("{bake} --out . --preset {flags}"));
        assert_eq!(scratch.image("a_emission.exr").values, [1.5, 0.0, 0.0, 2.5, 0.0, 0.0]);
    }
    assert!(text(&scratch, "a.tres").contains("emission = Color(1, 1, 1, 1)"));
}

#[test]
fn only_a_material_that_can_show_through_is_transparent() {
    for (outputs, is_transparent) in [
        (json!({ "albedo": "@tint", "opacity": 1 }), false),
        (json!({ "albedo": [1, 1, 1, 0.5] }), true),
        (json!({ "opacity": "@hills" }), true),
    ] {
        let scratch = Scratch::with(outputs, json!({}));
        scratch.run("bake a.json --size 1 --out . --preset godot");
        assert_eq!(text(&scratch, "a.tres").contains("transparency = 4"), is_transparent);
    }
}

#[test]
fn choosing_an_output_rewrites_its_whole_map_and_nothing_else() {
    let scratch = full();
    scratch.run("bake a.json --size 1 --out out --preset godot --output roughness");
    assert_eq!(scratch.list("out"), ["a_orm.png"]);
    assert_eq!(scratch.image("out/a_orm.png").values, [204.0, 102.0, 51.0]);
    scratch.expect("bake a.json --out out --preset godot --output roughnes", 1, "did you mean");
}

#[test]
fn godots_own_import_settings_are_kept() {
    let scratch = full();
    scratch.write("a_orm.png.import", "edited");
    scratch.run("bake a.json --size 1 --out . --preset godot");
    assert_eq!(text(&scratch, "a_orm.png.import"), "edited");
    assert!(text(&scratch, "a_albedo.png.import").contains("mipmaps/generate=true"));
}

#[test]
fn a_name_stays_one_address_in_gltf() {
    let scratch = full();
    scratch.write("größe#%.json", scratch.read("a.json"));
    scratch.run("bake größe#%.json --size 1 --out . --preset gltf");
    let library: Value = serde_json::from_slice(&scratch.read("größe#%.gltf")).unwrap();
    assert_eq!(library["images"][0]["uri"], "gr%C3%B6%C3%9Fe%23%25_albedo.png");
}

#[test]
fn an_output_cannot_overwrite_a_packed_map() {
    let scratch = Scratch::with(json!({ "ORM": 1 }), json!({}));
    scratch.expect("bake a.json --out out --preset gltf", 1, "would both be written");
    assert_eq!(scratch.list(""), ["a.json"]);
}
