//! Muted nodes, and what an editor asks of a half-built graph.

use matgraph::{Graph, Options};
use serde_json::{Value, json};

use crate::support::{exact, file, graph, image};

/// The same nodes after `noise`, with `out` last.
fn picture(mut nodes: Value) -> Vec<f32> {
    nodes["noise"] = json!({ "type": "voronoi" });
    image(&exact(&file("tile", nodes)), 16)
}

#[test]
fn muted_nodes_pass_on_their_main_input() {
    let muted = json!({
        "layers": { "type": "fractal", "source": "@noise.local", "muted": true },
        "sum": { "type": "math", "a": 3, "b": "@layers", "muted": true },
        "out": { "type": "smooth", "value": "@sum.value.y" },
    });
    assert_eq!(
        picture(muted),
        picture(json!({ "out": { "type": "smooth", "value": "@noise.local.y" } }))
    );
}

#[test]
fn what_a_muted_node_cannot_pass_on_takes_its_default() {
    let muted = json!({
        "bumps": { "type": "normal", "height": "@noise", "muted": true },
        "grain": { "type": "hash", "seed": "@noise", "muted": true },
        "out": { "type": "blend", "a": "@bumps.value.x", "b": "@noise", "t": "@grain" },
    });
    assert_eq!(picture(muted), picture(json!({ "out": { "type": "blend", "b": "@noise" } })));
    let dropped = graph(&file("tile", json!({ "out": { "type": "hash", "muted": true } })));
    assert_eq!(dropped.compile(&Options::default()).unwrap().outputs(), []);
}

#[test]
fn an_expression_reads_zero_where_a_muted_node_gives_nothing() {
    let muted = json!({
        "cells": { "type": "voronoi", "muted": true },
        "bumps": { "type": "normal", "height": "@noise", "muted": true },
        "out": {
            "type": "expression",
            "code": "noise + edge + local.y + bumps.z + part + edge(position + 0.1)",
            "noise": "@noise", "edge": "@cells.edge", "local": "@cells.local",
            "bumps": "@bumps", "part": "@cells.local.x",
        },
    });
    assert_eq!(picture(muted), picture(json!({ "out": { "type": "voronoi" } })));
}

#[test]
fn nodes_in_groups_and_uses_of_groups_can_be_muted() {
    let with = |inner: bool, outer: bool| {
        let mut file = file(
            "tile",
            json!({
                "noise": { "type": "voronoi" },
                "out": { "type": "invert", "picture": "@noise", "muted": outer },
            }),
        );
        file["groups"] = json!({ "invert": {
            "inputs": { "picture": { "default": 0 } },
            "nodes": { "it": { "type": "math", "op": "one_minus", "a": "$picture", "muted": inner } },
            "outputs": { "value": "@it" },
        } });
        assert_eq!(graph(&file).to_json().contains("\"muted\": true"), inner || outer);
        image(&exact(&file), 16)
    };
    let plain = picture(json!({ "out": { "type": "math", "a": "@noise" } }));
    assert_eq!([with(true, false), with(false, true)], [plain.clone(), plain.clone()]);
    assert_ne!(with(false, false), plain);
}

#[test]
fn a_draft_may_have_errors_but_nothing_that_a_save_would_drop() {
    let nodes =
        json!({ "out": { "type": "ramp", "value": "@gone" }, "cells": { "type": "voronoi" } });
    let text = file("volume", nodes).to_string();
    let draft = Graph::draft(&text).unwrap();
    let (outline, cells) = (draft.outline(), draft.main.find("cells").unwrap());
    assert_eq!(outline.errors.iter().map(|error| error.node()).collect::<Vec<_>>(), [Some("out")]);
    assert_eq!([0, 4, 5].map(|output| outline.width(cells, output)), [Some(1), Some(3), None]);
    assert!(draft.to_json().contains("@gone"));
    assert!(Graph::draft(&text.replace("\"domain\"", "\"domian\"")).is_err());
}
