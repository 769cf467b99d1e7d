//! Godot 4 draws a baked material as it draws the exported shader.

use matgraph::{Graph, Settings};
use matgraph_checks::godot::{Project, Renderer};
use matgraph_codegen::{ShaderOptions, Target, shader};
use matgraph_export::{Antialias, BakeOptions, Format, Preset};
use serde_json::json;

use crate::{bake, difference, example};

const SIZE: usize = 256;

/// A bump in the middle, with no `normal` of its own.
const DOME: &str = r#"{
  "matgraph": 1,
  "domain": "plane",
  "nodes": {
    "at": { "type": "position" },
    "offset": { "type": "math", "op": "subtract", "a": "@at", "b": 0.5 },
    "square": { "type": "math", "op": "dot", "a": "@offset", "b": "@offset" },
    "height": { "type": "ramp", "value": "@square", "stops": [[0, 0.3], [0.16, 0]] }
  },
  "outputs": { "albedo": 0.6, "roughness": 1, "displacement": "@height" }
}"#;

/// Glows far above 1 in red, where the other channels show by how much, and shows through.
const EMBER: &str = r#"{
  "matgraph": 1,
  "nodes": { "grain": { "type": "value_noise" } },
  "outputs": { "albedo": 0, "emission": [4, 0.4, 0.15], "opacity": "@grain" }
}"#;

/// Each file format, and its folder in the project.
const FORMATS: [(Option<Format>, &str); 2] = [(None, "png"), (Some(Format::Ktx2), "ktx2")];

fn project(title: &str, graphs: &[(&str, Graph)]) -> Project {
    let project = Project::new(title);
    for (name, graph) in graphs {
        for (format, folder) in FORMATS {
            let preset = Some(Preset::Godot);
            // Filtered as the shader is, so that any difference is the export's.
            let antialias = Antialias::Analytic;
            let options = BakeOptions { preset, format, antialias, ..BakeOptions::new([SIZE; 2]) };
            bake(graph, name, &options, &project.folder.join(folder));
        }
        let text = shader(graph, &Settings::default(), &ShaderOptions::new(Target::Godot));
        project.write(&format!("{name}.gdshader"), text.unwrap());
    }
    project.import();
    project
}

#[test]
fn a_baked_material_looks_like_the_shader() {
    let examples = ["bricks", "rusty_metal", "lava"].map(|name| (name, example(name)));
    let graphs = [&examples[..], &[("größe [1]; #'", EMBER.parse().unwrap())]].concat();
    let project = project("godot baked", &graphs);
    let shots = graphs.iter().flat_map(|(name, _)| {
        let baked = FORMATS.map(|(_, folder)| (folder, format!("{folder}/{name}.tres")));
        [("shader", format!("{name}.gdshader"))].into_iter().chain(baked).map(
            move |(kind, file)| {
                json!({
                    "name": format!("{name} {kind}"), "material": file, "size": SIZE,
                    "light": [-0.6, 0.6, 0.7], "ambient": 0.3,
                    "uniforms": { "displace": false, "time_scale": 0 }
                })
            },
        )
    });
    let shots: Vec<_> = shots.collect();
    // Compatibility scales emission as sRGB, which is only nearly a power law.
    for (renderer, limit) in [(Renderer::ForwardPlus, 2), (Renderer::Compatibility, 10)] {
        for (pictures, (name, _)) in project.photograph(renderer, &shots).chunks(3).zip(&graphs) {
            let [png, ktx2] = [1, 2].map(|baked| difference(&pictures[0], &pictures[baked]));
            assert!(png <= limit && ktx2 <= 12, "{renderer:?} {name}: {png} and {ktx2}");
        }
    }
}

#[test]
fn a_gltf_material_imports_on_its_plane() {
    let project = Project::new("godot gltf");
    for (preset, folder) in [(Preset::Gltf, "gltf"), (Preset::Godot, "godot")] {
        let options = BakeOptions { preset: Some(preset), ..BakeOptions::new([SIZE; 2]) };
        bake(&example("bricks"), "bricks", &options, &project.folder.join(folder));
    }
    project.import();
    let light = [-0.6, 0.6, 0.7];
    let shots = [
        json!({ "name": "gltf", "scene": "gltf/bricks.gltf", "turn": [90, 0, 0], "size": SIZE, "light": light }),
        json!({ "name": "tres", "material": "godot/bricks.tres", "size": SIZE, "light": light }),
    ];
    let pictures = project.photograph(Renderer::ForwardPlus, &shots);
    let steps = difference(&pictures[0], &pictures[1]);
    assert!(steps <= 2 && pictures[0].brightness(0.3, 0.3) > 20.0, "{steps}");
}

#[test]
fn a_dome_is_lit_from_the_side_of_the_light() {
    let project = project("godot dome", &[("dome", DOME.parse().unwrap())]);
    // Godot's y is up, and a picture's is down.
    let sides = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]];
    let shots = FORMATS.map(|(_, folder)| {
        sides.map(|[x, y]| {
            let (name, material) = (format!("{folder} {x} {y}"), format!("{folder}/dome.tres"));
            json!({ "name": name, "material": material, "light": [x, y, 0.6] })
        })
    });
    for renderer in Renderer::ALL {
        let pictures = project.photograph(renderer, shots.as_flattened());
        for (picture, [x, y]) in pictures.iter().zip(sides.into_iter().cycle()) {
            let [near, far] =
                [0.25, -0.25].map(|by| picture.brightness(0.5 + by * x, 0.5 - by * y));
            assert!(near > far + 100.0, "{renderer:?}, light at {x} {y}: {near} and {far}");
        }
    }
}

#[test]
fn heights_keep_their_precision_and_have_mipmaps() {
    // All within three 8-bit levels.
    let shallow = r#"{
      "matgraph": 1,
      "nodes": {
        "at": { "type": "position" },
        "rise": { "type": "ramp", "value": "@at.x", "stops": [[0, 0.5], [1, 0.51]] }
      },
      "outputs": { "height": "@rise" }
    }"#;
    let project = project("godot heights", &[("a", shallow.parse().unwrap())]);
    let files = ["png/a_height.exr", "ktx2/a_height.ktx2"].map(str::to_owned);
    let textures = project.inspect(&files);
    for file in files {
        let row = textures[&file]["row"].as_array().unwrap();
        assert!(textures[&file]["mipmaps"] == true && row.len() == SIZE, "{file}");
        for (x, found) in row.iter().enumerate() {
            let expected = 0.5 + 0.01 * (x as f64 + 0.5) / SIZE as f64;
            assert!((found.as_f64().unwrap() - expected).abs() < 1e-5, "{file} at {x}: {found}");
        }
    }
}

#[test]
fn an_exr_with_alpha_is_as_bright_as_a_png() {
    let veil = r#"{ "matgraph": 1, "nodes": {}, "outputs": { "albedo": 0.8, "opacity": 0.25 } }"#;
    let project = Project::new("godot exr");
    let shots = [Format::Png, Format::Exr].map(|format| {
        let (name, preset) = (format.keyword(), Some(Preset::Godot));
        let options = BakeOptions { preset, format: Some(format), ..BakeOptions::new([8, 8]) };
        bake(&veil.parse().unwrap(), name, &options, &project.folder);
        json!({ "name": name, "material": format!("{name}.tres"), "light": [-0.6, 0.6, 0.7] })
    });
    project.import();
    let pictures = project.photograph(Renderer::ForwardPlus, &shots);
    let [png, exr] = [0, 1].map(|index| pictures[index].brightness(0.5, 0.5));
    assert!(png > 80.0 && (png - exr).abs() <= 1.0, "{png} and {exr}");
}
