//! A wire can carry one part of an output.

use matgraph::Graph;
use serde_json::{Value, json};

use crate::support::*;

fn wired(wire: &str) -> Value {
    let mut file = file(
        "plane",
        json!({
            "tint": { "type": "combine", "x": 1, "y": 2, "z": 3 },
            "wall.left": { "type": "bricks", "columns": 1, "rows": 1 },
            "pair": { "type": "passed", "given": "$pair" },
            "list": { "type": "passed", "given": [6, 7] },
            "out": { "type": "math", "a": wire }
        }),
    );
    file["parameters"] = json!({ "pair": { "default": [4, 5] } });
    file["groups"] = json!({ "passed": {
        "inputs": { "given": { "default": 0 } }, "nodes": {}, "outputs": { "value": "$given" }
    } });
    file
}

#[test]
fn a_part_has_its_value_and_survives_saving() {
    for (wire, expected) in [
        ("@tint.value.z", 3.0),
        ("@wall.left.local.y", 0.75),
        ("@wall.left.edge.w", 0.25),
        ("@pair.value.y", 5.0),
        ("@list.value.y", 7.0),
    ] {
        assert_eq!(point(&exact(&wired(wire)), &[0.5, 0.75]), [expected], "{wire}");
        assert!(graph(&wired(wire)).to_json().contains(&format!("\"{wire}\"")), "{wire}");
    }
}

#[test]
fn a_wrong_part_gets_its_cause() {
    let errors = |file: Value| file.to_string().parse::<Graph>().unwrap_err().to_string();
    for (wire, cause) in [
        ("@tint.value.w", "a vector of 3 has no part `w`"),
        ("@tint.value.r", "its parts are `x`, `y`, `z`"),
        ("@tint.y", "did you mean \"@tint.value.y\""),
        ("@tint.valeu.y", "did you mean `value`"),
        ("@tnit.value.y", "there is no node `tnit`"),
        ("@out.value.x", "cycle"),
    ] {
        assert!(errors(wired(wire)).contains(cause), "{wire}: {}", errors(wired(wire)));
    }
    let mut hidden = wired("@tint");
    hidden["nodes"]["tint.value.x"] = json!({ "type": "time" });
    assert!(errors(hidden).contains("would read like one from output `value` of `tint`"));
}
