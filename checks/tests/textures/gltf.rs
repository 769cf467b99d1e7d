//! Meshes and glTF materials.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use matgraph::Graph;
use matgraph_checks::{Picture, examples, programs, scratch};
use matgraph_export::{
    Backend, BakeOptions, Devices, Format, MeshExport, MeshOptions, Preset, Shape,
};
use serde_json::json;

use crate::{bake, chromium, difference, example};

/// Odd values, and no output that a mesh usually has.
const ODD: &str = r#"{
  "matgraph": 1,
  "nodes": {
    "grain": { "type": "gradient_noise" },
    "signed": { "type": "math", "op": "subtract", "a": "@grain", "b": 0.5 },
    "huge": { "type": "math", "op": "multiply", "a": "@signed", "b": 1e30 }
  },
  "outputs": { "displacement": "@huge", "emission": "@huge", "opacity": "@grain" }
}"#;

pub(crate) fn export(graph: &Graph, name: &str, options: &MeshOptions, folder: &Path) -> PathBuf {
    let (mesh, path) = (MeshExport::new(graph, name, options), folder.join(format!("{name}.glb")));
    let go_on = |_| ControlFlow::Continue(());
    mesh.unwrap().write(&path, &Devices::new(Backend::Cpu), go_on).unwrap();
    path
}

fn faults(files: &[PathBuf]) -> String {
    programs::run(programs::node("validate-gltf.js").args(files))
}

#[test]
fn the_validator_passes_every_example_on_every_shape() {
    let (folder, mut files) = (scratch("gltf validator"), Vec::new());
    let odd = ("größe #1 100%".to_owned(), ODD.parse().unwrap());
    for (name, graph) in examples().into_iter().chain([odd]) {
        for shape in Shape::ALL {
            let options =
                MeshOptions { subdivisions: 15, texture_size: 32, ..MeshOptions::new(shape) };
            files.push(export(&graph, &format!("{name} {}", shape.keyword()), &options, &folder));
        }
        let options = BakeOptions { preset: Some(Preset::Gltf), ..BakeOptions::new([8, 8]) };
        bake(&graph, &name, &options, &folder);
        files.push(folder.join(format!("{name}.gltf")));
    }
    assert_eq!(faults(&files), "");

    std::fs::remove_file(folder.join("lava_orm.png")).unwrap();
    assert_ne!(faults(&[folder.join("lava.gltf")]), "", "the validator finds a missing map");
}

#[test]
fn three_lights_a_displaced_plane_by_the_graphs_normals() {
    let (folder, graph) = (scratch("gltf normals"), example("cobblestone"));
    bake(&graph, "flat", &BakeOptions::new([256, 256]), &folder);
    let job = |subdivisions: usize| {
        let name = subdivisions.to_string();
        let options =
            MeshOptions { subdivisions, texture_size: 256, ..MeshOptions::new(Shape::Plane) };
        export(&graph, &name, &options, &folder);
        json!({ "name": name, "size": 256, "frame": 1, "eye": [0, 1, 1e-6], "normals": true })
    };
    let expected = Picture::open(&folder.join("flat_normal.png"));
    for found in chromium::photograph("glb.js", &folder, &[8, 100].map(job)) {
        assert!(difference(&found, &expected) <= 2, "{}", difference(&found, &expected));
    }
}

#[test]
fn three_shows_each_shape_in_its_colours() {
    let folder = scratch("gltf shapes");
    // Each with its frame, and two channels of which the first is the stronger over the picture.
    let cases = [
        ("terrain", Shape::Plane, 1.4, [1, 2]),
        ("water", Shape::Sphere, 0.8, [2, 0]),
        ("lava", Shape::Sphere, 0.8, [0, 2]),
        ("bricks", Shape::Cube, 1.9, [0, 2]),
    ];
    let jobs = cases.map(|(name, shape, frame, _)| {
        let options = MeshOptions { texture_size: 512, ..MeshOptions::new(shape) };
        export(&example(name), name, &options, &folder);
        json!({ "name": name, "size": 512, "frame": frame, "eye": [0.5, 0.6, 1] })
    });
    let pictures = chromium::photograph("glb.js", &folder, &jobs);
    for (picture, (name, .., channels)) in pictures.iter().zip(cases) {
        let sum = |part: usize| picture.pixels.iter().map(|pixel| f64::from(pixel[part])).sum();
        let [stronger, weaker]: [f64; 2] = channels.map(sum);
        assert!(stronger > 1.1 * weaker && picture.brightness(0.01, 0.01) == 0.0, "{name}");
    }
}

#[test]
fn three_loads_and_draws_every_ktx2_map() {
    let glowing = r#"{
      "matgraph": 1,
      "nodes": {
        "at": { "type": "position" },
        "rise": { "type": "ramp", "value": "@at.y", "stops": [[0, 0], [1, 1]] },
        "glow": { "type": "math", "op": "multiply", "a": "@rise", "b": 4 }
      },
      "outputs": { "albedo": "@rise", "ao": "@rise", "height": "@rise", "emission": "@glow" }
    }"#;
    let (folder, mut jobs) = (scratch("gltf ktx2"), Vec::new());
    for (name, size) in [("blocks", [64, 64]), ("odd", [30, 63])] {
        let (preset, format) = (Some(Preset::Gltf), Some(Format::Ktx2));
        let options = BakeOptions { preset, format, ..BakeOptions::new(size) };
        bake(&glowing.parse().unwrap(), name, &options, &folder);
        for (map, gain) in
            [("albedo", 1.0), ("orm", 1.0), ("height", 1.0), ("emission", 0.25), ("normal", 1.0)]
        {
            jobs.push(json!({ "name": format!("{name}_{map}"), "size": size, "gain": gain }));
        }
    }
    for (picture, job) in chromium::photograph("ktx2.js", &folder, &jobs).iter().zip(&jobs) {
        for (row, pixels) in picture.pixels.chunks(picture.width).enumerate() {
            let is_normal = job["name"].as_str().unwrap().ends_with("normal");
            let red = if is_normal { 0.5 } else { (row as f32 + 0.5) / picture.height as f32 };
            assert!((f32::from(pixels[9][0]) - 255.0 * red).abs() < 3.0, "{job}, row {row}");
        }
    }
}
