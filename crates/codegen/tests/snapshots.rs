//! The whole text of a few shaders, so that a change to the compiler or the printer shows in review.
//! `UPDATE_EXPECT=1 cargo test --test snapshots` rewrites them.

use expect_test::expect_file;
use matgraph::{Graph, Options, Settings};
use matgraph_codegen::{Compute, Samples, ShaderOptions, Storage, Target, shader};

/// A loop, a kernel, a parameter and a derivative.
const HILLS: &str = r#"{
  "matgraph": 1,
  "name": "Hills",
  "parameters": { "gain": { "default": 0.5, "min": 0, "max": 1, "note": "Of each octave." } },
  "nodes": {
    "grain": { "type": "value_noise", "frequency": 4 },
    "hills": { "type": "fractal", "source": "@grain", "octaves": 3, "persistence": "$gain" },
    "bumps": { "type": "normal", "height": "@hills" }
  },
  "outputs": { "height": "@hills", "normal": "@bumps" }
}"#;

#[test]
fn exports() {
    let graph: Graph = HILLS.parse().unwrap();
    for target in [Target::Wgsl, Target::Hlsl, Target::Godot] {
        let text = shader(&graph, &Settings::default(), &ShaderOptions::new(target)).unwrap();
        expect_file![format!("snapshots/hills.{}", target.extension())].assert_eq(&text);
    }
}

#[test]
fn a_bake_kernel() {
    let program = HILLS.parse::<Graph>().unwrap().compile(&Options::output("height")).unwrap();
    let compute = Compute::new(&program, Samples::Grid, Storage::Floats);
    expect_file!["snapshots/hills_grid.wgsl"].assert_eq(&compute.text);
}
