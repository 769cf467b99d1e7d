//! Shader libraries of graphs that are awkward to print.

use matgraph::{Domain, Options, Uniforms};
use matgraph_codegen::Language;
use matgraph_conformance::cases::Batch;
use matgraph_conformance::unusual;
use serde_json::json;

use crate::back_ends::{library, validate};
use crate::checks::{self, require};

#[test]
fn any_name_makes_a_working_shader() {
    require([unusual::names()], checks::library_equals_cpu);
    require([unusual::names()], checks::gpu_points_equal_cpu);
}

#[test]
fn ramps_of_any_length_work() {
    require([unusual::ramps()], checks::cpu_equals_reference);
    require([unusual::ramps()], checks::library_equals_cpu);
}

#[test]
fn graphs_of_constants_and_of_nothing_validate() {
    require(unusual::constants(), checks::library_validates);
}

#[test]
fn two_prefixed_libraries_share_a_shader() {
    let mut batch = Batch::new("prefixes".to_owned(), Domain::Tile);
    batch.file["parameters"]["cells"] = json!({ "default": 4 });
    batch.file["nodes"]["stones"] = json!({ "type": "voronoi", "frequency": "$cells" });
    batch.expose("stones");
    let program = batch.compile(&Options { antialias: true, ..Options::default() });
    let uniforms = Uniforms::defaults(&program);
    let prefixed = |prefix: &str| {
        matgraph_codegen::library(&program, &uniforms, Language::Wgsl, &prefix.parse().unwrap())
    };
    let text = library(&program, &uniforms) + &prefixed("rock_") + &prefixed("Moss");
    let module = validate(&text).unwrap_or_else(|error| panic!("{error}"));
    for name in ["material", "rock_material", "Mossmaterial_with", "rock_default_parameters"] {
        assert!(module.functions.iter().any(|each| each.1.name.as_deref() == Some(name)), "{name}");
    }
    assert!(module.entry_points.is_empty() && module.global_variables.is_empty());
}
