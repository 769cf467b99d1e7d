//! The same GLSL in an `expression` node and in Mesa's own compiler.

use std::process::Command;

use matgraph::{Graph, Options};
use matgraph_checks::programs::run;
use matgraph_conformance::compare::scattered;
use matgraph_conformance::language::Snippet;
use serde_json::json;

use crate::clang;

const MAIN: &str = "
layout(location = 0) in vec4 place;
vec4 widened(float it) { return vec4(it, 0, 0, 0); }
vec4 widened(vec2 it) { return vec4(it, 0, 0); }
vec4 widened(vec3 it) { return vec4(it, 0); }
vec4 widened(vec4 it) { return it; }
void main() { gl_Position = widened(shade(place.xy)); }
";

#[test]
fn snippets_give_what_mesa_gives() {
    let (folder, snippets) = (matgraph_checks::scratch("expressions"), Snippet::all());
    assert!(snippets.len() >= 30);
    let inputs: Vec<[f32; 8]> = scattered(500, 2)
        .iter()
        .map(|&[x, y, _]| [x as f32, y as f32, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0])
        .collect();
    let path = |number: usize, extension: &str| folder.join(format!("{number}.{extension}"));
    for (number, snippet) in snippets.iter().enumerate() {
        std::fs::write(
            path(number, "vert"),
            format!("#version 400 core\n{}{MAIN}", snippet.source),
        )
        .unwrap();
        std::fs::write(path(number, "in"), bytemuck::cast_slice(&inputs)).unwrap();
    }
    let runner = clang::build("run_opengl", &folder, &["-lEGL", "-lGLESv2"]);
    run(Command::new(runner)
        .arg("core")
        .args((0..snippets.len()).map(|number| path(number, "vert"))));

    let mut faults = Vec::new();
    for (number, snippet) in snippets.iter().enumerate() {
        let file = json!({ "matgraph": 2, "domain": "plane", "nodes": { "code": snippet.node() }, "outputs": { "value": "@code" } });
        let sampler =
            file.to_string().parse::<Graph>().unwrap().sampler(&Options::default()).unwrap();
        let expected: Vec<[f32; 4]> =
            bytemuck::pod_collect_to_vec(&std::fs::read(path(number, "out")).unwrap());
        assert_eq!(expected.len(), inputs.len());
        // A sine hash multiplies the sine's rounding, which is two steps of 6e-8 in each, by 43,758.
        // Mesa's inverse sine and cosine are rough polynomials.
        let tolerance = if snippet.has_sine_hash() { 0.011 } else { 1e-3 };
        for (input, expected) in inputs.iter().zip(expected) {
            let mut found = [0.0; 4];
            sampler.point(&input[..2], &mut found[..sampler.program().channels().len()]);
            if (0..4).any(|part| {
                (found[part] - expected[part]).abs() > tolerance * expected[part].abs().max(1.0)
                    || expected[part].is_nan()
            }) {
                faults.push(format!(
                    "{} at {:?} is {found:?}, not {expected:?}",
                    snippet.name,
                    &input[..2]
                ));
            }
        }
    }
    crate::require_none(&faults);
}
