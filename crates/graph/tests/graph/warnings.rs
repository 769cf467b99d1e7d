//! Where an input is ambiguous, the graph says what it did.

use matgraph::Settings;
use serde_json::{Value, json};

use crate::support::*;

fn warnings(file: &Value) -> Vec<String> {
    graph(file).problems().iter().map(ToString::to_string).collect()
}

#[track_caller]
fn assert_warns(file: &Value, words: &[&str]) {
    let found = warnings(file);
    assert!(
        found.len() == 1 && words.iter().all(|it| found[0].contains(it)),
        "{found:?} of {file}"
    );
}

#[test]
fn of_a_frequency_that_a_tile_cannot_hold() {
    for kind in ["hash", "value_noise", "gradient_noise", "voronoi", "wave", "scatter"] {
        let with = |frequency: f64| json!({ "out": { "type": kind, "frequency": frequency } });
        assert_warns(&file("tile", with(0.01)), &["`frequency`", "0.01 becomes 1", "`plane`"]);
        assert_eq!(warnings(&file("plane", with(0.01))), [""; 0]);
        assert_eq!(warnings(&file("tile", with(2.4))), [""; 0]);
    }
    let noise = json!({ "type": "gradient_noise", "frequency": 0.01 });
    let fbm = json!({ "noise": noise, "out": { "type": "fractal", "source": "@noise" } });
    assert_warns(&file("tile", fbm), &["0.01 becomes 1"]);
    let enlarged = json!({ "noise": { "type": "hash" }, "out": { "type": "transform", "source": "@noise", "scale": 80 } });
    assert_warns(&file("tile", enlarged), &["0.1 becomes 1"]);
}

#[test]
fn of_an_input_that_is_held_in_range() {
    let with =
        |kind, input: &str, value| file("plane", json!({ "out": { "type": kind, input: value } }));
    assert_warns(&with("scatter", "size", 9), &["`size`", "acts as 8"]);
    assert_warns(&with("scatter", "jitter", 3), &["acts as 1"]);
    assert_warns(&with("voronoi", "jitter", -1), &["acts as 0"]);
    assert_eq!(warnings(&with("scatter", "size", 2)), [""; 0]);
}

#[test]
fn of_a_speed_that_a_loop_changes_much() {
    let with = |kind, speed: f64| {
        let mut file = file("tile", json!({ "out": { "type": kind, "speed": speed } }));
        file["loop"] = 2.into();
        file
    };
    assert_warns(&with("value_noise", 0.1), &["`speed`", "0.1 becomes 1", "20 seconds"]);
    assert_warns(&with("wave", -0.05), &["0.05 becomes 0.5", "20 seconds"]);
    for speed in [0.0, 0.9, 1.3] {
        assert_eq!(warnings(&with("value_noise", speed)), [""; 0]);
    }
}

#[test]
fn of_a_float_as_the_normal() {
    let mut file = file("tile", json!({ "out": { "type": "value_noise" } }));
    file["outputs"] = json!({ "normal": "@out" });
    assert_warns(&file, &["output `normal`", "a float", "`normal` node"]);
    file["outputs"] = json!({ "normal": [0, 0, 1] });
    assert_eq!(warnings(&file), [""; 0]);
}

#[test]
fn parameters_are_judged_as_they_are_set() {
    let mut file = file("tile", json!({ "out": { "type": "hash", "frequency": "$cells" } }));
    file["parameters"] = json!({ "cells": { "default": [4, 4] } });
    assert_eq!(warnings(&file), [""; 0]);
    let settings =
        Settings { parameters: vec![("cells".into(), vec![0.25])], ..Settings::default() };
    assert!(graph(&file).warnings(&settings)[0].message.contains("0.25 becomes 1"));
}
