//! A wrong file gets messages that say where, what and how to put it right.

use matgraph::file::check;
use matgraph::{Graph, Options, Settings, Severity};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn all_come_at_once_with_their_places_and_fixes() {
    let text = r#"{
      "matgraph": 1,
      "domian": "tile",
      "parameters": { "relief": { "default": 0.2 } },
      "nodes": {
        "grain": { "type": "value_nosie" },
        "cells": { "type": "voronoi", "frequncy": 4 },
        "lumps": { "type": "value_noise", "interpolation": "smoothr" },
        "hills": { "type": "fractal", "source": "@lump" },
        "bumps": { "type": "normal", "strength": "$releif" },
        "edges": { "type": "smooth", "value": "@cells.egde" },
        "dunes": { "type": "fractal", "source": "cells" }
      },
      "outputs": { "height": "@hils" }
    }"#;
    let expected = [
        (3, None, None, "`domain`"),
        (6, Some("grain"), None, "`value_noise`"),
        (7, Some("cells"), Some("frequncy"), "`frequency`"),
        (8, Some("lumps"), Some("interpolation"), "`smooth"),
        (9, Some("hills"), Some("source"), "`lumps`"),
        (10, Some("bumps"), Some("strength"), "`relief`"),
        (11, Some("edges"), Some("value"), "`edge`"),
        (12, Some("dunes"), Some("source"), "\"@cells\""),
        (14, None, None, "`hills`"),
    ];
    let problems = check(text);
    assert_eq!(problems.len(), expected.len(), "{problems:#?}");
    for (problem, (line, node, input, fix)) in problems.iter().zip(expected) {
        assert_eq!(problem.severity, Severity::Error);
        assert_eq!(
            (problem.location.as_ref().unwrap().line, problem.node(), problem.input()),
            (line, node, input)
        );
        assert!(problem.to_string().contains(&format!("did you mean {fix}")), "{problem}");
    }
}

#[track_caller]
fn assert_error(text: &str, cause: &str) {
    let errors = text.parse::<Graph>().err().unwrap_or_else(|| panic!("{text} loads")).to_string();
    assert!(errors.contains(cause), "{text} gives: {errors}");
}

#[test]
fn a_broken_file_gets_its_cause() {
    assert_error("", "empty");
    for number in ["NaN", "Infinity", "-Infinity", "nan", "inf"] {
        assert_error(&format!(r#"{{ "matgraph": 1, "loop": {number} }}"#), "NaN and Infinity");
    }
    assert_error("[]", "must be an object");
    assert_error("{}", "`matgraph` is missing");
    assert_error(r#"{ "matgraph": 3, "future": true }"#, "newer");
    assert_error(
        r#"{ "matgraph": 1, "nodes": {}, "nodes": {}, "outputs": {} }"#,
        "duplicate key `nodes`",
    );
    assert_error(r#"{ "matgraph": 1, "loop": 0, "nodes": {}, "outputs": {} }"#, "positive");
    assert_error(r#"{ "matgraph": 1, "seed": -1, "nodes": {}, "outputs": {} }"#, "whole number");
    assert_error(
        r#"{ "matgraph": 1, "nodes": {}, "outputs": { "height": [1, 2] } }"#,
        "expected a float",
    );
}

#[test]
fn a_file_cut_short_anywhere_is_an_error_with_a_place() {
    let (_, text) = &examples()[0];
    for (end, _) in text.trim_end().char_indices().skip(1) {
        let problems = check(&text[..end]);
        assert!(
            problems[0].severity == Severity::Error && problems[0].location.is_some(),
            "at {end}"
        );
    }
}

#[test]
fn a_wrong_node_gets_its_cause() {
    let cases = [
        (json!({ "type": "math", "a": "@out" }), "cycle"),
        (json!({ "type": "math", "a": "@back" }), "cycle"),
        (json!({ "type": "math", "a": "@nowhere" }), "no node `nowhere`"),
        (json!({ "type": "teapot" }), "no node type `teapot`"),
        (json!({ "frequency": 3 }), "`type` is missing"),
        (json!({ "type": "math", "a": [1, 2], "b": [1, 2, 3] }), "does not match"),
        (json!({ "type": "math", "a": [1, 2, 3, 4, 5] }), "2 to 4 parts"),
        (json!({ "type": "math", "a": 1e39 }), "too large"),
        (json!({ "type": "math", "a": "0,5" }), "decimal comma"),
        (json!({ "type": "math", "a": "#12345" }), "#rrggbb"),
        (json!({ "type": "math", "a": null }), "not null"),
        (json!({ "type": "math", "op": "cross", "a": [1, 2] }), "vectors of 3"),
        (json!({ "type": "hash", "frequency": [1, 2, 3] }), "a vector of 2"),
        (json!({ "type": "fractal", "octaves": 33 }), "from 1 to 32"),
        (json!({ "type": "fractal", "octaves": 2.5 }), "whole number"),
        (json!({ "type": "fractal", "octaves": "@grain" }), "a count cannot be a wire"),
        (json!({ "type": "fractal", "reseed": "true" }), "without quotes"),
        (json!({ "type": "ramp", "stops": [] }), "1 to 256 stops"),
        (json!({ "type": "ramp", "stops": [[0]] }), "stop 1"),
    ];
    for (node, cause) in cases {
        let nodes = json!({ "grain": { "type": "hash" }, "back": { "type": "math", "a": "@out" }, "out": node });
        assert_error(&file("tile", nodes).to_string(), cause);
    }
}

#[test]
fn other_encodings_load_or_are_named() {
    let text =
        file("tile", json!({ "größe": { "type": "hash" }, "out": { "type": "hash" } })).to_string();
    let marked = format!("\u{feff}{text}");
    let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [marked.as_bytes(), &wide] {
        assert!(Graph::from_bytes(bytes).unwrap().main.find("größe").is_some());
    }
    let latin: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
    assert!(Graph::from_bytes(&latin).unwrap_err().to_string().contains("not UTF-8"));
}

fn warned(file: &Value) -> Vec<String> {
    let problems = check(&file.to_string());
    assert!(problems.iter().all(|it| it.severity == Severity::Warning && it.location.is_some()));
    problems.iter().map(|problem| problem.node().unwrap().to_owned()).collect()
}

#[test]
fn warnings_name_what_breaks_tiling_looping_or_portability() {
    let nodes = |out| json!({ "grain": { "type": "hash" }, "out": out });
    for out in [
        json!({ "type": "position" }),
        json!({ "type": "transform", "source": "@grain", "rotate": 30 }),
    ] {
        assert_eq!(warned(&file("tile", nodes(out.clone()))), ["out"]);
        assert!(warned(&file("plane", nodes(out))).is_empty());
    }
    let turned = json!({ "type": "transform", "source": "@grain", "rotate": 270, "scale": 0.37 });
    assert!(warned(&file("tile", nodes(turned))).is_empty());
    for algorithm in ["sine", "fract"] {
        assert_eq!(
            warned(&file("plane", nodes(json!({ "type": "hash", "algorithm": algorithm })))),
            ["out"]
        );
    }
    let mut clock = file("plane", nodes(json!({ "type": "time" })));
    assert!(warned(&clock).is_empty());
    clock["loop"] = 4.into();
    assert_eq!(warned(&clock), ["out"]);
}

#[test]
fn a_mirror_mends_a_seam_only_along_its_axis() {
    let mirrored = |axis: &str, end: [u8; 2], rotate: u8| {
        let nodes = json!({
            "rise": { "type": "linear_gradient", "end": end },
            "turned": { "type": "transform", "source": "@rise", "rotate": rotate },
            "out": { "type": "mirror", "source": "@turned", "axis": axis },
        });
        warned(&file("tile", nodes))
    };
    assert!(mirrored("x", [1, 0], 0).is_empty());
    assert!(mirrored("y", [1, 0], 90).is_empty());
    assert!(mirrored("both", [1, 1], 30).is_empty());
    assert_eq!(mirrored("x", [0, 1], 0), ["rise"]);
    assert_eq!(mirrored("x", [1, 0], 90), ["rise"]);
}

#[test]
fn wrong_settings_and_outputs_are_named() {
    let mut file = file("tile", json!({ "out": { "type": "hash", "frequency": "$cells" } }));
    file["parameters"]["cells"] = json!({ "default": [4, 2] });
    let error = |name: &str, value: &[f32]| {
        let settings =
            Settings { parameters: vec![(name.to_owned(), value.to_vec())], ..Settings::default() };
        exact(&file).set(&settings).unwrap_err().to_string()
    };
    assert!(error("cell", &[1.0]).contains("did you mean `cells`?"));
    assert!(error("cells", &[1.0; 3]).contains("takes 2"));
    assert!(error("cells", &[f32::NAN]).contains("finite"));
    let errors = graph(&file).compile(&Options::output("valeu")).unwrap_err();
    assert!(errors.to_string().contains("did you mean `value`?"));
}
