//! Chromium compiles the WGSL library and runs it under WebGPU.

use matgraph_codegen::Target;
use serde_json::Value;

use crate::chromium;
use crate::libraries::{Case, prepare, require_agreement, write_sources};

const MAIN: &str = "
@group(0) @binding(0) var<storage, read> inputs: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> results: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    results[id.x] = probe(inputs[2u * id.x], inputs[2u * id.x + 1u]);
}
";

/// WGSL lets a sine be wrong by 2⁻¹¹, and SwiftShader's is wrong by enough to move every node whose
/// inputs are sine waves past a node's tolerance. These shadow the built-in ones, but not for the
/// examples, which must keep their promise as they are.
const EXACT_SINE: &str = "
fn sin(angle: f32) -> f32 {
    let turns = round(angle / 3.14159265);
    let rest = angle - turns * 3.140625 - turns * 9.67653590e-4;
    var series = 1.0;
    for (var power = 12.0; power > 0.0; power -= 2.0) {
        series = 1.0 - series * rest * rest / (power * (power + 1.0));
    }
    return rest * series * (1.0 - 4.0 * fract(0.5 * turns));
}

fn cos(angle: f32) -> f32 {
    return sin(angle + 1.57079633);
}
";

#[test]
fn wgsl_equals_the_cpu() {
    let folder = prepare("wgsl");
    let wrap = |case: &Case, text| text + MAIN + if case.is_example { "" } else { EXACT_SINE };
    let count = write_sources(&folder, Target::Wgsl, "wgsl", wrap).len();
    chromium::run("webgpu.js", &folder, &(0..count).map(Value::from).collect::<Vec<_>>());
    require_agreement(&folder);
}
