//! Khronos's validator, three.js, Godot and Blender judge the texture sets and meshes.

mod blender;
mod blender_light;
#[path = "../shaders/chromium.rs"]
mod chromium;
mod gltf;
mod godot;

use std::ops::ControlFlow;
use std::path::Path;

use matgraph::Graph;
use matgraph_checks::Picture;
use matgraph_export::{Backend, Bake, BakeOptions, Devices};

fn bake(graph: &Graph, name: &str, options: &BakeOptions, folder: &Path) {
    let bake = Bake::new(graph, name, options).unwrap();
    bake.write(folder, &Devices::new(Backend::Cpu), |_| ControlFlow::Continue(())).unwrap();
}

fn example(name: &str) -> Graph {
    matgraph_checks::examples().into_iter().find(|example| example.0 == name).unwrap().1
}

/// The steps by which two pictures differ, at most, in all but a twentieth of their pixels.
fn difference(one: &Picture, other: &Picture) -> u8 {
    let differences = one.differences(other);
    differences[differences.len() * 19 / 20]
}
