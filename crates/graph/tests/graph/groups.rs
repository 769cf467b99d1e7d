//! A group means what its nodes would mean, written out.

use matgraph::{Graph, limits};
use serde_json::{Value, json};

use crate::support::*;

fn with_groups(groups: Value, nodes: Value) -> Value {
    let mut file = file("tile", nodes);
    file["groups"] = groups;
    file
}

fn layers() -> Value {
    json!({
        "inputs": {
            "source": { "default": 0.25 },
            "octaves": { "default": 2 },
            "mode": { "default": "fbm" },
            "reseed": { "default": true },
        },
        "nodes": {
            "sum": { "type": "fractal", "source": "$source", "octaves": "$octaves", "mode": "$mode", "reseed": "$reseed" },
        },
        "outputs": { "sum": "@sum" },
    })
}

#[test]
fn a_fractal_inside_resamples_a_source_outside_with_the_counts_and_keywords_given() {
    let nodes = |kind| {
        json!({
            "grain": { "type": "value_noise" },
            "out": { "type": kind, "source": "@grain", "octaves": 5, "mode": "ridged", "reseed": false },
        })
    };
    let grouped = with_groups(json!({ "layers": layers() }), nodes("layers"));
    assert_eq!(image(&exact(&grouped), 32), image(&exact(&file("tile", nodes("fractal"))), 32));
}

#[test]
fn groups_nest_and_each_use_has_its_own_inputs() {
    let groups = json!({
        "twice": {
            "inputs": { "value": { "default": 1 } },
            "nodes": { "sum": { "type": "math", "a": "$value", "b": "$value" } },
            "outputs": { "value": "@sum", "given": "$value" },
        },
        "four_times": {
            "inputs": { "value": { "default": 3 } },
            "nodes": { "first": { "type": "twice", "value": "$value" }, "second": { "type": "twice", "value": "@first" } },
            "outputs": { "value": "@second", "half": "@second.given", "global": "$shared" },
        },
    });
    let nodes = json!({ "plain": { "type": "four_times" }, "out": { "type": "four_times", "value": [1, "$value"] } });
    let mut file = with_groups(groups, nodes);
    file["parameters"] = json!({ "value": { "default": 10 }, "shared": { "default": 7 } });
    file["outputs"] = json!({ "a": "@out", "b": "@plain", "c": "@plain.half", "d": "@out.global" });
    assert_eq!(point(&exact(&file), &[0.0, 0.0]), [4.0, 40.0, 12.0, 6.0, 7.0]);
    let text = graph(&file).to_json();
    assert_eq!(text.parse::<Graph>().unwrap().to_json(), text);
}

fn errors(file: &Value) -> String {
    file.to_string().parse::<Graph>().unwrap_err().to_string()
}

fn using(kind: &str) -> Value {
    json!({ "nodes": { "inner": { "type": kind } }, "outputs": { "value": "@inner" } })
}

#[test]
fn recursion_is_an_error_even_where_unused() {
    for groups in [json!({ "a": using("a") }), json!({ "a": using("b"), "b": using("a") })] {
        for kind in ["a", "hash"] {
            let errors = errors(&with_groups(groups.clone(), json!({ "out": { "type": kind } })));
            assert!(errors.contains("group `a` uses itself"), "{errors}");
        }
    }
}

#[test]
fn nesting_stops_at_its_limit() {
    let nested = |depth: usize| {
        let inner =
            |level| if level == depth { "hash".to_owned() } else { format!("level_{}", level + 1) };
        let groups = (1..=depth).map(|level| (format!("level_{level}"), using(&inner(level))));
        with_groups(groups.collect(), json!({ "out": { "type": "level_1" } }))
    };
    let plain = file("tile", json!({ "out": { "type": "hash" } }));
    assert_eq!(image(&exact(&nested(limits::GROUP_DEPTH)), 8), image(&exact(&plain), 8));
    assert!(errors(&nested(limits::GROUP_DEPTH + 1)).contains("nested past the limit"));
}

#[test]
fn errors_name_the_group_and_its_node() {
    let used = |out| errors(&with_groups(json!({ "layers": layers() }), json!({ "out": out })));
    assert!(used(json!({ "type": "laiers" })).contains("did you mean `layers`?"));
    assert!(used(json!({ "type": "layers", "octave": 3 })).contains("did you mean `octaves`?"));
    let wrong = used(json!({ "type": "layers", "mode": "rigded" }));
    assert!(
        wrong.contains("group `layers`, node `sum`, input `mode`") && wrong.contains("`ridged`"),
        "{wrong}"
    );
}

#[test]
fn a_graphs_own_group_wins_over_a_built_in_type() {
    let alone = |kind: &str| image(&exact(&file("tile", json!({ "out": { "type": kind } }))), 8);
    let validator = jsonschema::validator_for(&matgraph::file::schema()).unwrap();
    let hiding = |inner: &str, out: Value| {
        let mut group = using(inner);
        group["inputs"] = json!({ "own": { "default": 0 } });
        with_groups(json!({ "hash": group }), json!({ "out": out }))
    };
    for (inner, out, meant) in [
        ("wave", json!({ "type": "hash", "own": 1 }), "wave"),
        ("wave", json!({ "type": "builtin.hash" }), "hash"),
        ("wave", json!({ "type": "Hash" }), "hash"),
        // A group cannot use itself, so there its name is the type that it wraps.
        ("hash", json!({ "type": "hash" }), "hash"),
    ] {
        let file = hiding(inner, out);
        assert_eq!(image(&exact(&file), 8), alone(meant), "{file}");
        let saved: Value = serde_json::from_str(&graph(&file).to_json()).unwrap();
        assert_eq!(image(&exact(&saved), 8), alone(meant), "{saved}");
        assert!(validator.is_valid(&saved), "{saved}");
    }
    assert!(!validator.is_valid(&hiding("wave", json!({ "type": "builtin.hash", "own": 1 }))));
}

#[test]
fn a_built_in_node_can_be_added_whatever_the_groups_are_called() {
    let groups = json!({ "normal": using("wave"), "builtin.normal": using("hash") });
    let mut graph = graph(&with_groups(groups, json!({ "out": { "type": "normal" } })));
    let flat = graph.add_built_in("flat", "normal", []).unwrap();
    graph.main.set_output("value", flat).unwrap();
    let saved: Value = serde_json::from_str(&graph.to_json()).unwrap();
    assert_eq!(point(&exact(&saved), &[0.3, 0.6]), [0.0, 0.0, 1.0]);
}

#[test]
fn fallback_outputs_use_the_built_in_types_that_groups_hide() {
    use matgraph::material::{with_color, with_relief};
    type Error = Box<dyn std::error::Error>;
    let completed = |groups: Value| {
        let mut file = with_groups(groups, json!({ "out": { "type": "value_noise" } }));
        file["outputs"] = json!({ "height": "@out" });
        let (graph, settings) = (std::borrow::Cow::Owned(graph(&file)), Default::default());
        let graph = with_color::<Error>(graph, &settings).unwrap();
        let graph = with_relief::<Error>(graph, &settings).unwrap();
        image(&graph.sampler(&Default::default()).unwrap(), 8)
    };
    let hiding = json!({ "normal": using("wave"), "math": using("wave") });
    assert_eq!(completed(hiding), completed(json!({})));
}

#[test]
fn ungrouping_looks_names_up_as_the_compiler_does() {
    let group = json!({
        "inputs": { "size": { "default": 3 }, "seed": { "default": 5 } },
        "nodes": { "out": { "type": "voronoi", "frequency": "$size ", "seed": "$seed", "jitter": "$shared" } },
        "outputs": { "value": "@out.local" },
    });
    let mut file =
        with_groups(json!({ "cells": group }), json!({ "out": { "type": "cells", "size": 4 } }));
    file["parameters"] = json!({ "shared": { "default": 0.5 } });
    let file = showing(file, "@out.value.y");
    let mut graph = graph(&file);
    let copies = graph.ungroup(None, graph.main.find("out").unwrap()).unwrap();
    assert_eq!(graph.main.node(copies[0].1).unwrap().kind(), "voronoi");
    assert_eq!(image(&graph.sampler(&Default::default()).unwrap(), 8), image(&exact(&file), 8));
}
