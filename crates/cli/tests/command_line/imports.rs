//! Libraries, `pack` and whole materials.

use serde_json::json;

use crate::filters::with_photograph;
use crate::scratch::Scratch;

/// `main.json`, whose material is all of a library that has an image.
pub(crate) fn with_library() -> Scratch {
    let scratch = with_photograph(json!({ "albedo": "@photo", "height": "@soft" }));
    let main = json!({ "matgraph": 2, "resolution": 32, "imports": { "lib": "work/a.json" }, "nodes": { "all": { "type": "lib" } }, "outputs": { "material": "@all" } });
    scratch.write("main.json", format!("{main:#}"));
    scratch
}

#[test]
fn a_packed_file_bakes_the_same_with_no_other() {
    let scratch = with_library();
    scratch.run("bake main.json --size 13x7 --out before");
    scratch.expect("pack main.json -o work/a.json", 1, "work/a.json");
    scratch.expect("pack main.json -o main.json", 1, "the graph itself");
    scratch.run("pack main.json -o game/main.json");
    ["work", "art"]
        .into_iter()
        .for_each(|folder| std::fs::remove_dir_all(scratch.path(folder)).unwrap());
    scratch.run("fmt --check game/main.json");
    scratch.run("bake game/main.json --size 13x7 --out after");
    assert_eq!(scratch.list("after").len(), 4);
    for name in scratch.list("before") {
        assert_eq!(scratch.read(&format!("before/{name}")), scratch.read(&format!("after/{name}")));
    }
}

#[test]
fn every_export_takes_a_whole_material() {
    let scratch = with_library();
    scratch.run("bake main.json --size 8 --preset gltf --out set");
    scratch.run("shader main.json --target godot -o a.gdshader");
    scratch.run("mesh main.json --subdivisions 2 --texture-size 8 -o a.glb");
    scratch.run("render main.json --size 16 --texture-size 16 -o a.png");
    assert!(scratch.list("set").contains(&"main_normal.png".to_owned()));
    assert_eq!(
        scratch.feed("eval main.json --output normal", "0.5 0.5").output.split(' ').count(),
        3
    );
}

#[test]
fn a_problem_in_a_library_is_shown_there() {
    let scratch = with_library();
    scratch.write("work/a.json", "{ \"matgraph\": 2, \"outputs\": { \"albedo\": \"@a\" },\n\"nodes\": { \"a\": { \"type\": \"perlin\" } } }");
    for words in ["work/a.json:2:", "imported at main.json:", "`gradient_noise`"] {
        scratch.expect("check main.json", 1, words);
    }
}

#[test]
fn nodes_knows_the_usual_names_and_the_standard_library() {
    let scratch = Scratch::new();
    for word in [
        "perlin",
        "worley",
        "cellular",
        "fbm",
        "lerp",
        "mix",
        "clamp",
        "smoothstep",
        "invert",
        "constant",
        "flood_fill",
    ] {
        assert!(scratch.run(&format!("nodes {word}")).contains(&word.replace('_', " ")));
    }
    assert!(scratch.run("nodes --json").contains(r#""type": "std.high_pass""#));
}
