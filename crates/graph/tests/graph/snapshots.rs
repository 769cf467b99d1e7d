//! Dumps of small programs, so that a change to the compiler shows in review. Run the tests with
//! `UPDATE_EXPECT=1` to rewrite them.

use expect_test::expect_file;
use matgraph::Options;
use matgraph::program::Stage;
use serde_json::json;

use crate::support::{file, graph};

fn check(name: &str, file: &serde_json::Value, options: &Options, stage: Stage) {
    let dump = graph(file).compile(options).unwrap().dump(stage);
    expect_file![format!("snapshots/{name}.txt")].assert_eq(&dump);
}

#[test]
fn fbm_at_each_stage() {
    let nodes = json!({
        "grain": { "type": "value_noise", "frequency": 4 },
        "out": { "type": "fractal", "source": "@grain", "octaves": 2 }
    });
    for (name, stage) in
        [("fbm", Stage::Program), ("fbm_points", Stage::CpuPoints), ("fbm_grid", Stage::CpuGrid)]
    {
        check(name, &file("plane", nodes.clone()), &Options::default(), stage);
    }
}

#[test]
fn the_gradient_of_a_warp_with_a_parameter() {
    let mut file = file(
        "tile",
        json!({
            "swell": { "type": "value_noise", "frequency": 2 },
            "stripes": { "type": "wave", "frequency": [3, 0] },
            "out": { "type": "warp", "source": "@stripes", "offset": "@swell", "amount": "$bend" }
        }),
    );
    file["parameters"] = json!({ "bend": { "default": 0.1 } });
    check("warp_gradient", &file, &Options::default().with_gradient(), Stage::Program);
}
