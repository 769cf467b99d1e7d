//! The commands whose results are text.

use serde_json::{Value, json};

use crate::scratch::Scratch;

const MISSPELT: &str = r#"{
  "matgraph": 1,
  "nodes": {
    "grain": { "type": "value_noise", "frequncy": 4 }
  },
  "outputs": { "height": "@grain" }
}"#;

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn every_command_shows_a_problem_the_same_way() {
    let scratch = Scratch::new();
    scratch.write("a.json", MISSPELT);
    let shown = scratch.feed("check a.json", "").messages;
    for part in ["a.json:4:39", "node `grain`", "\"frequncy\": 4", "did you mean `frequency`?"] {
        assert!(shown.contains(part), "{shown}");
    }
    for command in [
        "check",
        "eval --output height",
        "bake --out out",
        "shader --target wgsl",
        "render -o a.png",
        "bench",
        "fmt",
    ] {
        scratch.expect(&format!("{command} a.json"), 1, &shown);
    }
    assert_eq!(scratch.read("a.json"), MISSPELT.as_bytes());
}

#[test]
fn a_long_line_is_cut_short() {
    let scratch = Scratch::new();
    let note = format!("\"note\": \"{}\", \"type\"", "ü".repeat(100_000));
    scratch.write("a.json", MISSPELT.replace("\"type\"", &note));
    let shown = scratch.feed("check a.json", "").messages;
    assert!(
        shown.len() < 600 && shown.contains("a.json:4:100051") && shown.contains("\"frequncy\""),
        "{shown}"
    );
}

#[test]
fn check_lists_problems_as_json() {
    let scratch = Scratch::material("plane");
    assert_eq!(parse(&scratch.run("check a.json --json")), json!([]));
    scratch.write("b.json", MISSPELT);
    let outcome = scratch.feed("check a.json b.json missing.json --json", "");
    let problems = parse(&outcome.output);
    assert_eq!(outcome.status, Some(1));
    let found =
        ["file", "severity", "node", "input", "line", "column"].map(|key| problems[0][key].clone());
    assert_eq!(json!(found), json!(["b.json", "error", "grain", "frequncy", 4, 39]));
    assert_eq!(problems[1]["file"], "missing.json");
}

#[test]
fn warnings_alone_are_no_failure() {
    Scratch::with(json!({ "height": "@at.x" }), json!({ "domain": "tile" })).expect(
        "check a.json",
        0,
        "warning",
    );
}

#[test]
fn formatting_rewrites_a_file_once() {
    let scratch = Scratch::material("tile");
    let before = scratch.read("a.json");
    scratch.expect("fmt --check a.json", 1, "not in canonical form");
    assert_eq!(scratch.read("a.json"), before);
    scratch.run("fmt a.json");
    let canonical = scratch.read("a.json");
    let file = std::fs::File::options().write(true).open(scratch.path("a.json")).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    scratch.run("fmt a.json");
    assert_eq!(
        scratch.path("a.json").metadata().unwrap().modified().unwrap(),
        std::time::UNIX_EPOCH
    );

    scratch.write("b.json", ["\u{feff}".as_bytes(), &canonical].concat());
    scratch.expect("fmt missing.json b.json", 1, "missing.json");
    assert_eq!(scratch.read("b.json"), canonical);
}

#[test]
fn a_shader_takes_its_defaults_from_the_flags() {
    let scratch = Scratch::with(json!({ "height": "@scaled" }), json!({}));
    let shader = "shader a.json --target wgsl --prefix rock_ --set gain=0.8125";
    let text = scratch.run(shader);
    assert!(text.contains("fn rock_material(") && text.contains("0.8125"), "{text}");
    assert_ne!(scratch.run(&format!("{shader} --seed 5")), text);
    assert_eq!(scratch.run(&format!("{shader} -o rock.wgsl")), "");
    assert_eq!(scratch.read("rock.wgsl"), text.as_bytes());
}

#[test]
fn bench_reports_its_figures() {
    let scratch = Scratch::material("volume");
    for (flags, backend) in
        [("--antialias 2", "cpu"), ("--points --gradient", "cpu"), ("--backend gpu", "gpu")]
    {
        let report = parse(
            &scratch
                .run(&format!("bench a.json --size 32 --output height --threads 1 --json {flags}")),
        );
        assert!(report["points_per_second"].is_f64() && report["compile_ms"].is_f64());
        assert_eq!(
            json!([report["backend"], report["threads"], report["points"]]),
            json!([backend, 1, 1024])
        );
    }
    scratch.expect("bench a.json --size 1000000", 1, "limit");
}

#[test]
fn the_reference_covers_every_node() {
    let scratch = Scratch::new();
    let (listed, page) = (parse(&scratch.run("nodes --json")), scratch.run("nodes --markdown"));
    for (index, node) in matgraph::nodes::ALL.iter().enumerate() {
        assert_eq!(listed[index]["type"], node.name);
        assert!(page.contains(&format!("![](images/nodes/{}.png)", node.name)));
    }
    assert!(scratch.run("nodes fractal").contains("octaves = 4"));
    scratch.expect("nodes fractl", 1, "no node type `fractl`");
    assert!(parse(&scratch.run("schema"))["properties"]["nodes"].is_object());
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let scratch = Scratch::material("tile");
    for arguments in [
        "nodes",
        "schema",
        "new --list",
        "completions bash",
        "bench a.json --size 1",
        "check a.json --json",
        "shader a.json --target wgsl",
        "bake a.json --size 1 --out .",
        "--help",
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let result = scratch.command(arguments).stdout(writer).output().unwrap();
        assert!(result.status.success() && result.stderr.is_empty(), "{arguments}: {result:?}");
    }
}

#[test]
fn a_shader_too_costly_for_a_gpu_is_written_with_a_warning() {
    let scratch = Scratch::material("tile");
    let fractal =
        |source| serde_json::json!({ "type": "fractal", "source": source, "octaves": 16 });
    let nodes = serde_json::json!({
        "a": { "type": "simplex_noise" }, "b": fractal("@a"), "c": fractal("@b"), "d": fractal("@c")
    });
    let costly =
        serde_json::json!({ "matgraph": 1, "nodes": nodes, "outputs": { "albedo": "@d" } });
    scratch.write("costly.json", costly.to_string());
    for target in ["hlsl", "godot"] {
        let outcome = scratch.feed(&format!("shader costly.json --target {target}"), "");
        assert!(outcome.status == Some(0) && outcome.output.contains("material"), "{outcome:?}");
        assert!(outcome.messages.contains("over the GPU's limit of"), "{}", outcome.messages);
        assert_eq!(scratch.feed(&format!("shader a.json --target {target}"), "").messages, "");
    }
}

#[test]
fn a_profile_names_the_steps_and_the_nodes() {
    let scratch = Scratch::material("plane");
    for (flags, step) in
        [("", "weighted rows, per sample"), (" --points", "value_noise_smoother, per sample")]
    {
        let command = format!(
            "bench a.json --size 128 --output height --antialias off --profile --json{flags}"
        );
        let profile = &parse(&scratch.run(&command))["profile"];
        for (list, expected) in [("steps", step), ("nodes", "grain")] {
            let rows = profile[list].as_array().unwrap();
            let total: f64 = rows.iter().map(|row| row["share"].as_f64().unwrap()).sum();
            assert!((total - 1.0).abs() < 1e-9, "{profile}");
            assert!(rows.iter().any(|row| row["name"] == expected), "{profile}");
        }
    }
}

#[test]
fn ir_shows_each_stage() {
    let scratch = Scratch::material("plane");
    assert!(scratch.run("ir a.json --output height").contains("loop 6 times"));
    let grid = scratch.run("ir a.json --output height --stage grid");
    assert!(grid.contains("# grain, per column") && !grid.contains("loop"), "{grid}");
    scratch.expect("ir a.json --output hight", 1, "did you mean `height`");
}

#[test]
fn every_command_that_compiles_a_graph_shows_its_warnings() {
    let scratch = Scratch::new();
    let graph = json!({
        "matgraph": 2,
        "parameters": { "cells": { "default": 4 } },
        "nodes": { "hills": { "type": "value_noise", "frequency": "$cells" } },
        "outputs": { "height": "@hills" },
    });
    scratch.write("a.json", graph.to_string());
    for command in [
        "bake a.json --size 4 --out .",
        "eval a.json --output height",
        "shader a.json --target wgsl",
        "bench a.json --size 1",
        "mesh a.json --out a.glb --subdivisions 1 --texture-size 4",
        "render a.json --out a.png --size 8 --texture-size 4",
    ] {
        scratch.expect(&format!("{command} --set cells=0.01"), 0, "a frequency of 0.01 becomes 1");
    }
    assert_eq!(scratch.feed("eval a.json --output height", "").messages, "");
}
