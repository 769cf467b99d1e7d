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
    assert!(used(json!({ "type": "layer" })).contains("did you mean `layers`?"));
    assert!(used(json!({ "type": "layers", "octave": 3 })).contains("did you mean `octaves`?"));
    let wrong = used(json!({ "type": "layers", "mode": "rigded" }));
    assert!(
        wrong.contains("group `layers`, node `sum`, input `mode`") && wrong.contains("`ridged`"),
        "{wrong}"
    );
    let shadowing =
        with_groups(json!({ "hash": using("wave") }), json!({ "out": { "type": "hash" } }));
    assert!(errors(&shadowing).contains("built-in"));
}
