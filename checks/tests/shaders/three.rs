//! Chromium draws the three.js material.

use std::path::Path;

use matgraph::Graph;
use matgraph_checks::scratch;
use matgraph_codegen::{Shader, ShaderOptions, Target};
use matgraph_export::write_shader;
use serde_json::{Value, json};

use crate::chromium;
use crate::scenes::{self, Scene};

/// Writes the graph's module, and names it in the shot.
fn with_module(folder: &Path, graph: &Graph, mut shot: Value) -> Value {
    let file = shot["name"].as_str().unwrap().replace([' ', '\''], "_") + ".js";
    let shader = Shader::new(graph, &scenes::settings(), &ShaderOptions::new(Target::Three));
    write_shader(graph, &shader.unwrap(), Target::Three, &folder.join(&file)).unwrap();
    shot["material"] = file.into();
    shot
}

fn check(name: &str, scenes: &[Scene]) {
    let folder = scratch(&format!("three {name}"));
    let shots = scenes.iter().map(|scene| with_module(&folder, &scene.graph, scene.shot.clone()));
    let pictures = chromium::photograph("three.js", &folder, &shots.collect::<Vec<_>>());
    let faults = scenes.iter().zip(&pictures).filter_map(|(scene, found)| scene.fault(found, 0.0));
    crate::require_none(&faults.collect::<Vec<_>>());
}

#[test]
fn three_draws_every_example() {
    check("examples", &scenes::examples());
}

#[test]
fn three_shows_every_ability() {
    check("abilities", &scenes::abilities());
}

#[test]
fn constants_look_like_a_standard_material() {
    let folder = scratch("three standard");
    let mut theirs = scenes::portrait("theirs");
    theirs["values"] = json!({
        "color": "#cc6633", "transparent": true, "opacity": 0.8,
        "roughness": 0.35, "metalness": 0.6, "emissive": "#003366",
    });
    let ours = with_module(&folder, &scenes::constants(), scenes::portrait("ours"));
    let pictures = chromium::photograph("three.js", &folder, &[ours, theirs]);
    scenes::require_alike(&pictures[0], &pictures[1]);
}

#[test]
fn the_material_animates_by_itself() {
    let folder = scratch("three clock");
    let graph = scenes::graph(json!({
        "nodes": { "grain": { "type": "value_noise", "speed": 1000 } },
        "outputs": { "albedo": "@grain" },
    }));
    let shot = |name| with_module(&folder, &graph, json!({ "name": name, "show": "albedo" }));
    let pictures = chromium::photograph("three.js", &folder, &["earlier", "later"].map(shot));
    assert!(pictures[0] != pictures[1], "the picture stands still");
}

#[test]
fn a_shadow_follows_the_displacement() {
    let folder = scratch("three shadow");
    let graph = scenes::graph(json!({ "nodes": {}, "outputs": { "displacement": 0.3 } }));
    let shots = [true, false].map(|displace| {
        let shot = json!({
            "name": format!("displace {displace}"), "values": { "displace": displace },
            "shape": "sphere", "frame": 4, "light": [-1, 0, 1], "shadows": true,
        });
        with_module(&folder, &graph, shot)
    });
    let pictures = chromium::photograph("three.js", &folder, &shots);
    // The shadow's centre is at x = 1, and this place is 0.65 above it.
    let [grown, plain] = [0, 1].map(|index| pictures[index].brightness(0.75, 0.5 - 0.65 / 4.0));
    assert!(grown < 10.0 && plain > 150.0, "{grown} in the shadow, and {plain} beside it");
}
