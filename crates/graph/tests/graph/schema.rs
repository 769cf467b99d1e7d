//! The JSON Schema, as an independent validator reads it.

use matgraph::nodes::ALL;
use serde_json::{Value, json};

use crate::support::*;

fn validator() -> jsonschema::Validator {
    jsonschema::validator_for(&matgraph::file::schema()).unwrap()
}

#[test]
fn it_accepts_the_examples_and_every_default() {
    let validator = validator();
    let examples = examples().into_iter().map(|(_, text)| serde_json::from_str(&text).unwrap());
    let defaults = ALL.iter().map(|node| {
        let inputs =
            node.inputs.iter().filter_map(|input| Some((input.name, input.default_json()?)));
        let fields: Value = inputs.chain([("type", node.name.into())]).collect();
        let mut file = file("tile", json!({ "out": fields }));
        file["outputs"] = json!({ node.outputs[0].name: "@out" });
        file
    });
    for file in examples.chain(defaults) {
        validator.validate(&file).unwrap_or_else(|error| panic!("{error} in {file}"));
        graph(&file);
    }
}

#[test]
fn it_rejects_what_the_loader_rejects() {
    let good = file("tile", json!({ "out": { "type": "fractal" } }));
    let tops = [
        ("matgraph", json!(3)),
        ("domain", json!("sphere")),
        ("seed", json!(-1)),
        ("loop", json!(0)),
        ("colour", json!(1)),
        ("nodes", json!([])),
        ("parameters", json!({ "relief": { "min": 0 } })),
        ("outputs", json!({ "height": true })),
    ];
    let nodes = [
        json!({}),
        json!({ "type": "teapot" }),
        json!({ "type": "fractal", "octave": 3 }),
        json!({ "type": "fractal", "octaves": 33 }),
        json!({ "type": "fractal", "octaves": "@out" }),
        json!({ "type": "fractal", "mode": "rough" }),
        json!({ "type": "fractal", "reseed": 1 }),
        json!({ "type": "fractal", "source": "grain" }),
        json!({ "type": "fractal", "source": [1, 2, 3, 4, 5] }),
        json!({ "type": "fractal", "persistence": [1, 2] }),
        json!({ "type": "ramp", "stops": [[0, "#12345"]] }),
    ];
    let validator = validator();
    assert!(validator.is_valid(&good));
    for (key, value) in tops.into_iter().chain(nodes.map(|node| ("nodes", json!({ "out": node }))))
    {
        let mut bad = good.clone();
        bad[key] = value;
        assert!(!validator.is_valid(&bad), "the schema accepts {bad}");
        assert!(bad.to_string().parse::<matgraph::Graph>().is_err(), "the loader accepts {bad}");
    }
}
