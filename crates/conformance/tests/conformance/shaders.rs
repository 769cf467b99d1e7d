//! Shader libraries of graphs that are awkward to print.

use matgraph::{Domain, Options, Uniforms};
use matgraph_codegen::Language;
use matgraph_conformance::cases::Batch;
use serde_json::{Value, json};

use crate::back_ends::{library, validate};
use crate::checks::{self, require};

const NAMES: &[&str] = &[
    "smooth",
    "TIME",
    "größe",
    "a b",
    "a_b",
    "a_b_1",
    "a-b",
    "fn",
    "let",
    "loop",
    "struct",
    "f32",
    "vec2f",
    "mix",
    "floor",
    "position",
    "time",
    "footprint",
    "parameters",
    "result",
    "material",
    "Material",
    "main",
    "_",
    "__x",
    "1st",
    "true",
    "日本語",
    "名前",
    "n",
    "n_1",
    "x\n}",
    "*/ //",
    "\"",
    "\\",
    "\u{2028}fn",
    "value_noise_smoother",
    "finite",
];

#[test]
fn any_name_makes_a_working_shader() {
    let mut batch = Batch::new("names".to_owned(), Domain::Plane);
    let long = ["a", "b"].map(|end| "long".repeat(40) + end);
    for (index, name) in NAMES.iter().copied().chain(long.iter().map(String::as_str)).enumerate() {
        batch.file["parameters"][name] = json!({ "default": 1 + index % 7 });
        batch.file["nodes"][name] =
            json!({ "type": "value_noise", "frequency": format!("${name}"), "seed": index });
        batch.file["outputs"][name] = format!("@{name}").into();
    }
    require([batch.clone()], checks::library_equals_cpu);
    require([batch], checks::gpu_points_equal_cpu);
}

#[test]
fn ramps_of_any_length_work() {
    let mut batch = Batch::new("ramps".to_owned(), Domain::Tile);
    batch.file["nodes"]["grain"] = json!({ "type": "value_noise" });
    for count in [1, 2, 32] {
        let stop = |at: u32| json!([f64::from(at) / 32.0, format!("#{:06x}", at * 0x07_3a_15)]);
        let stops: Value = (0..count).map(stop).collect();
        let name = format!("stops_{count}");
        batch.file["nodes"][&name] = json!({ "type": "ramp", "value": "@grain", "stops": stops });
        batch.expose(&name);
    }
    require([batch.clone()], checks::cpu_equals_reference);
    require([batch], checks::library_equals_cpu);
}

#[test]
fn graphs_of_constants_and_of_nothing_validate() {
    let outputs = [
        json!({}),
        json!({ "height": 3.4e38, "albedo": -0.5, "tiny": 1e-44, "normal": [0, 0, 1] }),
    ];
    let batches = outputs.map(|outputs| {
        let mut batch = Batch::new("constants".to_owned(), Domain::Tile);
        batch.file["outputs"] = outputs;
        batch
    });
    require(batches, checks::library_validates);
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
