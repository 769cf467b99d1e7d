//! Expressions and whole materials on every back end. Mesa is their reference, in `checks`, and so are
//! the same graphs built from plain nodes, in the crate `matgraph`.

use matgraph::{Graph, Options};
use matgraph_conformance::language::batches;
use serde_json::json;

use crate::checks::{self, require};

#[test]
fn the_cpu_agrees_with_itself() {
    require(batches(), checks::grid_equals_points);
    require(batches(), checks::instruction_sets_agree);
    require(batches(), checks::no_footprint_is_exact);
}

#[test]
fn shaders_equal_the_cpu() {
    require(batches(), checks::gpu_points_equal_cpu);
    require(batches(), checks::gpu_grid_equals_cpu);
    require(batches(), checks::library_equals_cpu);
}

#[test]
fn values_stay_in_bounds() {
    require(batches(), checks::stays_in_bounds);
}

#[test]
fn files_round_trip() {
    require(batches(), checks::file_round_trips);
}

#[test]
fn seven_scattered_materials_with_occlusion_fit_the_gpu() {
    for (domain, method) in [("tile", "filter"), ("tile", "point"), ("plane", "point")] {
        let mut nodes = json!({
            "grain": { "type": "gradient_noise" },
            "dome": { "type": "radial_gradient" },
            "disc": { "type": "circle" },
            "tint": { "type": "ramp", "value": "@grain", "stops": [[0, "#403020"], [1, "#a09070"]] },
            "stone": { "type": "material", "albedo": "@tint", "roughness": "@grain", "height": "@dome.dome" },
            "0": { "type": "material", "height": "@grain" },
            "shade": { "type": "ambient_occlusion", "height": "@7.height", "method": method },
        });
        for layer in 1..=7 {
            nodes[layer.to_string()] = json!({ "type": "scatter", "source": "@stone", "mask": "@disc.mask", "background": format!("@{}", layer - 1), "frequency": 3 * layer, "seed": layer, "density": "@grain", "size_to_height": 1 });
        }
        let file = json!({ "matgraph": 2, "domain": domain, "resolution": 64, "nodes": nodes, "outputs": { "material": "@7", "ao": "@shade" } });
        let graph: Graph = file.to_string().parse().unwrap();
        let program = graph.compile(&Options { antialias: true, ..Options::default() }).unwrap();
        assert_eq!(matgraph_codegen::exceeded_limit(&program), None, "{domain} {method}");
    }
}
