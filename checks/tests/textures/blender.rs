//! Blender imports the files, and Cycles bakes their materials back into pictures.

use std::path::{Path, PathBuf};
use std::process::Command;

use matgraph::{Graph, Grid, Options};
use matgraph_checks::programs::{find, run};
use matgraph_checks::{home, scratch};
use matgraph_export::{BakeOptions, Format, MeshOptions, Preset, Shape};

use crate::{bake, gltf};

const SIZE: usize = 128;

/// Each output differs from the others, and from itself turned or mirrored.
const MATERIAL: &str = r##"{
  "matgraph": 1,
  "nodes": {
    "a": { "type": "value_noise", "frequency": 3 },
    "b": { "type": "value_noise", "frequency": 2, "seed": 1 },
    "tint": { "type": "ramp", "value": "@a", "stops": [[0, "#204080"], [1, "#e0a030"]] },
    "glow": { "type": "math", "op": "multiply", "a": "@b", "b": [3, 1, 0.2] },
    "bumps": { "type": "normal", "height": "@a", "strength": 0.2 }
  },
  "outputs": { "albedo": "@tint", "roughness": "@b", "normal": "@bumps", "emission": "@glow" }
}"##;

fn import(files: &[PathBuf]) {
    let mut python = Command::new(find("BLENDER_PYTHON", &["python3"]));
    run(python.arg(home().join("blender/bake.py")).arg(SIZE.to_string()).args(files));
}

/// How far one of Cycles's passes over a file lies, at most, from an output of the graph as
/// `encode` changes it. Only the first three parts count.
fn error(file: &Path, pass: &str, graph: &Graph, output: &str, encode: fn(f32) -> f32) -> f32 {
    let bytes = std::fs::read(file.with_added_extension(pass)).unwrap();
    let found: Vec<[f32; 4]> = bytemuck::pod_collect_to_vec(&bytes);
    assert_eq!(found.len(), SIZE * SIZE);
    let sampler = graph.sampler(&Options::output(output)).unwrap();
    let mut planes = vec![0.0; found.len() * sampler.program().channels().len()];
    sampler.grid(&Grid::image(SIZE, SIZE), &mut planes);
    let values = planes.iter().take(3 * found.len()).enumerate();
    let errors = values
        .map(|(at, &value)| (found[at % found.len()][at / found.len()] - encode(value)).abs());
    errors.max_by(f32::total_cmp).unwrap()
}

#[test]
#[ignore = "scripts/check-blender installs Blender and runs this"]
fn a_gltf_material_and_a_mesh_import_with_the_graphs_values() {
    let (folder, graph): (_, Graph) = (scratch("blender gltf"), MATERIAL.parse().unwrap());
    let options = BakeOptions { preset: Some(Preset::Gltf), ..BakeOptions::new([SIZE; 2]) };
    bake(&graph, "größe #1", &options, &folder);
    let options = MeshOptions { texture_size: SIZE, ..MeshOptions::new(Shape::Plane) };
    let files = [folder.join("größe #1.gltf"), gltf::export(&graph, "mesh", &options, &folder)];
    import(&files);
    for file in files {
        let size = std::fs::read_to_string(file.with_added_extension("json")).unwrap();
        assert_eq!(size, "[1.0, 1.0, 0.0]");
        let errors = [
            error(&file, "DIFFUSE", &graph, "albedo", |value| value),
            error(&file, "ROUGHNESS", &graph, "roughness", |value| value),
            error(&file, "NORMAL", &graph, "normal", |value| 0.5 + 0.5 * value),
            error(&file, "EMIT", &graph, "emission", |value| value) / 3.0,
        ];
        println!("{file:?}: {errors:?}");
        // An 8-bit step of sRGB is up to 0.009 wide.
        assert!(errors.iter().all(|&error| error < 0.01), "{file:?}: {errors:?}");
    }
}

#[test]
#[ignore = "scripts/check-blender installs Blender and runs this"]
fn an_exr_with_alpha_keeps_its_brightness() {
    let text = MATERIAL.replace(r#""albedo": "@tint""#, r#""albedo": [0.2, "@a", 0.6, 0.25]"#);
    let (folder, graph): (_, Graph) = (scratch("blender alpha"), text.parse().unwrap());
    let options = BakeOptions { format: Some(Format::Exr), ..BakeOptions::new([SIZE; 2]) };
    bake(&graph, "veil", &options, &folder);
    let file = folder.join("veil_albedo.exr");
    import(std::slice::from_ref(&file));
    let error = error(&file, "EMIT", &graph, "albedo", |value| value);
    assert!(error < 0.01, "{error}");
}
