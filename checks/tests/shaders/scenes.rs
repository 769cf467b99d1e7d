//! Pictures that Godot and three.js must both take, and what must be in them.

use std::borrow::Cow;
use std::error::Error;
use std::f32::consts::TAU;

use matgraph::{Graph, Options, Sampler, Settings, Uniforms, material};
use matgraph_checks::{Picture, with_small_buffers};
use matgraph_conformance::{filtering, unusual};
use serde_json::{Value, json};

/// The pixels across a picture.
pub(crate) const SIZE: usize = 64;

/// About how far rounding can move a place in the square.
const ROUNDING: f32 = 1e-6;

/// A graph, how to photograph it, and what to find.
pub(crate) struct Scene {
    pub(crate) name: String,
    pub(crate) graph: Graph,
    /// As `browser/stage.js` and `godot/photographer.gd` describe. Each reads its own of `values`
    /// and `uniforms`.
    pub(crate) shot: Value,
    expected: Expected,
}

enum Expected {
    /// Each pixel's linear colour, where it is known.
    Colors(Vec<Option<[f32; 3]>>),
    /// The first place is much brighter than the second.
    Brighter([f64; 2], [f64; 2]),
}

/// What every scene is exported with.
pub(crate) fn settings() -> Settings {
    Settings { time: 0.7, ..Settings::default() }
}

impl Scene {
    /// `changes` are laid over a shot in which time stands still and nothing is displaced.
    fn new(name: &str, graph: Graph, changes: Value, expected: Expected) -> Self {
        let mut shot = json!({
            "name": name,
            "size": SIZE,
            "uniforms": { "time_scale": 0.0, "displace": false },
            "values": { "time": settings().time, "displace": false },
        });
        for (key, change) in changes.as_object().unwrap() {
            match change.as_object() {
                Some(members) => shot[key].as_object_mut().unwrap().extend(members.clone()),
                None => shot[key] = change.clone(),
            }
        }
        Self { name: name.to_owned(), graph, shot, expected }
    }

    /// The unlit colour on a square, against the CPU's at `settings`.
    fn colors(name: &str, graph: Graph, settings: &Settings, mut changes: Value) -> Self {
        changes["show"] = "albedo".into();
        let expected = Expected::Colors(colors_on_cpu(&graph, settings));
        Self::new(name, graph, changes, expected)
    }

    /// What is wrong with the picture. Colours darker than a quarter may be off by `dark_slack`
    /// more steps than others.
    pub(crate) fn fault(&self, picture: &Picture, dark_slack: f32) -> Option<String> {
        let fault = match &self.expected {
            Expected::Brighter([x, y], [other_x, other_y]) => {
                let (light, dark) =
                    (picture.brightness(*x, *y), picture.brightness(*other_x, *other_y));
                (light < dark + 60.0).then(|| format!("{light} is not much brighter than {dark}"))
            }
            Expected::Colors(colors) => {
                let is_near = |found: u8, linear: f32| {
                    let expected = 255.0 * encoded(linear.clamp(0.0, 1.0));
                    let slack = if expected < 64.0 { 2.0 + dark_slack } else { 2.0 };
                    (f32::from(found) - expected).abs() <= slack
                };
                let pairs = picture
                    .pixels
                    .iter()
                    .zip(colors)
                    .filter_map(|(found, color)| Some((found, (*color)?)));
                let known = pairs.clone().count();
                assert!(known > colors.len() / 4, "{} is compared in few pixels", self.name);
                let wrong: Vec<_> = pairs
                    .filter(|(found, color)| !(0..3).all(|part| is_near(found[part], color[part])))
                    .collect();
                (wrong.len() * 1000 > known).then(|| {
                    let (found, expected) =
                        (wrong[0].0, wrong[0].1.map(|part| 255.0 * encoded(part)));
                    format!(
                        "{} of {known} pixels differ, such as {found:?} for {expected:?}",
                        wrong.len()
                    )
                })
            }
        };
        fault.map(|fault| format!("{}: {fault}", self.name))
    }
}

fn encoded(linear: f32) -> f32 {
    if linear < 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// Each pixel's place, from 0 to 1 across and down.
fn pixels() -> impl Iterator<Item = [f32; 2]> {
    (0..SIZE * SIZE)
        .map(|index| [index % SIZE, index / SIZE].map(|at| (at as f32 + 0.5) / SIZE as f32))
}

/// The albedo, or what stands in for it, over the square. A volume's square is centred, with y up.
///
/// A pixel is unknown if it lies on a crease, where rounding picks the side that sets its softness.
fn colors_on_cpu(graph: &Graph, settings: &Settings) -> Vec<Option<[f32; 3]>> {
    let graph =
        material::with_color::<Box<dyn Error>>(Cow::Borrowed(graph), &self::settings()).unwrap();
    let options = Options { antialias: true, on_surface: true, ..Options::output("albedo") };
    let program = graph.compile(&options).unwrap();
    let mut sampler = Sampler::new(&program);
    let footprint = [1.0 / SIZE as f32, 1.0 / SIZE as f32, 0.0];
    sampler.set_uniforms(Uniforms { footprint, ..program.uniforms(settings).unwrap() });
    let color = |[x, y]: [f32; 2]| {
        let mut parts = vec![0.0; program.channels().len()];
        match graph.domain.dimensions() {
            2 => sampler.point(&[x, y], &mut parts),
            _ => sampler.point(&[x - 0.5, 0.5 - y, 0.0, 1.0, 0.0, 0.0, 0.0, -1.0, 0.0], &mut parts),
        }
        [0, 1, 2].map(
            |part| {
                if parts.len() == 1 { parts[0] } else { *parts.get(part).unwrap_or(&0.0) }
            },
        )
    };
    let known = |[x, y]: [f32; 2]| {
        let [left, right] =
            [-1.0, 1.0].map(|side| color([x + side * ROUNDING, y + side * 0.5 * ROUNDING]));
        let is_tie =
            (0..3).any(|part| (encoded(left[part]) - encoded(right[part])).abs() > 1.0 / 255.0);
        (!is_tie).then(|| color([x, y]))
    };
    pixels().map(known).collect()
}

pub(crate) fn graph(mut file: Value) -> Graph {
    file["matgraph"] = 1.into();
    file.to_string().parse().unwrap()
}

fn colors_of(graphs: impl IntoIterator<Item = (String, Graph)>) -> Vec<Scene> {
    let scene = |(name, graph): (String, _)| Scene::colors(&name, graph, &settings(), json!({}));
    graphs.into_iter().map(scene).collect()
}

/// The colours of every example.
pub(crate) fn examples() -> Vec<Scene> {
    colors_of(matgraph_checks::examples())
}

/// The colours of every node's own example. `geometry` needs a mesh, and has scenes of its own.
pub(crate) fn nodes() -> Vec<Scene> {
    let nodes = matgraph::nodes::ALL.iter().filter(|node| node.name != "geometry");
    colors_of(nodes.map(|node| (format!("node {}", node.name), with_small_buffers(node.example()))))
}

/// A picture that is seen from afar, under a blur, with a parameter that the buffers do not freeze.
pub(crate) fn decal() -> Graph {
    let file = json!({
        "matgraph": 2, "resolution": 50, "parameters": { "buffers": { "default": 0.8 } },
        "nodes": {
            "picture": { "type": "image", "file": "picture.png" },
            "far": { "type": "transform", "source": "@picture.color", "scale": 0.2 },
            "soft": { "type": "blur", "source": "@picture.color", "radius": 0.03 },
            "both": { "type": "blend", "a": "@soft", "b": "@far", "t": "@picture.alpha" },
            "dim": { "type": "math", "op": "multiply", "a": "@both", "b": "$buffers" },
        },
        "outputs": { "albedo": "@dim", "height": "@picture.value" },
    });
    filtering::load(&file.to_string()).unwrap()
}

/// A scene for each thing that a complete shader adds to a library.
pub(crate) fn abilities() -> Vec<Scene> {
    let mut scenes = colors_of(
        [unusual::names(), unusual::ramps()].map(|each| (each.name.clone(), each.graph())),
    );
    scenes.extend(colors_of([("decal".to_owned(), decal())]));
    scenes.push(changed_uniforms());
    scenes.extend(domes().into_iter().chain(displaced()).chain([bent_normals()]));
    scenes.extend(surfaces());
    scenes
}

fn changed_uniforms() -> Scene {
    let graph = graph(json!({
        "loop": 7,
        "parameters": {
            "a b": { "default": 3, "min": 1, "max": 9 },
            "jitter": { "default": 1 },
            "tint": { "default": "#ff8040" },
            "veil": { "default": "#20406080" },
            "shift": { "default": [0.1, 0.2] },
        },
        "nodes": {
            "cells": { "type": "voronoi", "frequency": "$a b", "jitter": "$jitter", "speed": 1 },
            "moved": { "type": "transform", "source": "@cells", "translate": "$shift" },
            "parts": { "type": "split", "value": "$veil" },
            "color": { "type": "blend", "a": "$tint", "b": ["@parts.x", "@parts.z", "@parts.w"], "t": "@moved" },
        },
        "outputs": { "albedo": "@color" },
    }));
    let parameters = vec![("a b".to_owned(), vec![5.0]), ("jitter".to_owned(), vec![0.5])];
    let settings = Settings { time: 9.5, seed: Some(4_000_000_001), parameters };
    let changes = json!({
        "uniforms": { "a_b": 5.0, "jitter": 0.5, "seed": settings.seed, "time_offset": 9.5 },
        "values": { "parameters": { "a b": 5, "jitter": 0.5 }, "seed": settings.seed, "time": 9.5 },
    });
    Scene::colors("changed uniforms", graph, &settings, changes)
}

/// A dome's normals, and that it is lit from the side where the light is.
fn domes() -> Vec<Scene> {
    let dome = graph(json!({
        "domain": "plane",
        "nodes": {
            "at": { "type": "position" },
            "centred": { "type": "math", "op": "subtract", "a": "@at", "b": 0.5 },
            "square": { "type": "math", "op": "dot", "a": "@centred", "b": "@centred" },
            "dome": { "type": "math", "op": "subtract", "a": 1, "b": "@square" },
        },
        "outputs": { "albedo": 1, "displacement": "@dome" },
    }));
    let normals = pixels().map(|[x, y]| Some(shown([2.0 * (x - 0.5), 2.0 * (0.5 - y), 1.0])));
    let normals = Expected::Colors(normals.collect());
    let lit = |name, light: [f64; 3], near, far| {
        Scene::new(name, dome.clone(), json!({ "light": light }), Expected::Brighter(near, far))
    };
    vec![
        lit("dome lit from the left", [-1.0, 0.0, 0.5], [0.2, 0.5], [0.8, 0.5]),
        lit("dome lit from above", [0.0, 1.0, 0.5], [0.5, 0.2], [0.5, 0.8]),
        Scene::new("dome's normals", dome.clone(), json!({ "show": "normal" }), normals),
    ]
}

/// A direction's colour.
fn shown(direction: [f32; 3]) -> [f32; 3] {
    direction.map(|part| 0.5 + 0.5 * part / dot(direction, direction).sqrt())
}

fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// A white sphere grows by its displacement, but only with the switch on.
fn displaced() -> [Scene; 2] {
    [("displaced", true, 0.8), ("not displaced", false, 0.5)].map(|(name, displace, radius)| {
        let graph = graph(json!({ "nodes": {}, "outputs": { "albedo": 1, "displacement": 0.3 } }));
        let disc = pixels().map(|[x, y]| {
            let outside = 2.0 * (x - 0.5).hypot(y - 0.5) - radius;
            (outside.abs() > 0.02).then_some([f32::from(outside < 0.0); 3])
        });
        let switch = json!({ "displace": displace });
        let changes = json!({ "shape": "sphere", "frame": 2, "show": "albedo", "uniforms": switch, "values": switch });
        Scene::new(name, graph, changes, Expected::Colors(disc.collect()))
    })
}

/// On a turned sphere, a volume's normal is normalize(N − s·(∇h − N·(N·∇h))).
fn bent_normals() -> Scene {
    let graph = graph(json!({
        "domain": "volume",
        "nodes": {
            "ripples": { "type": "wave", "frequency": [0.5, 1, 0.75] },
            "bumps": { "type": "normal", "height": "@ripples", "strength": 0.15 },
        },
        "outputs": { "albedo": 1, "normal": "@bumps" },
    }));
    // A quarter turn about y takes the object's z to x, and its x to −z.
    let frequency = [0.75, 1.0, -0.5];
    let normal = |[x, y]: [f32; 2]| {
        let (x, y) = (2.0 * x - 1.0, 1.0 - 2.0 * y);
        let normal = [x, y, (1.0 - x * x - y * y).max(0.0).sqrt()];
        let slope = 0.15 * 0.5 * TAU * (TAU * 0.5 * dot(normal, frequency)).cos();
        let along = |axis: usize| slope * (frequency[axis] - normal[axis] * dot(normal, frequency));
        (normal[2] > 0.6).then(|| shown([0, 1, 2].map(|axis| normal[axis] - along(axis))))
    };
    let changes = json!({ "shape": "sphere", "turn": [0, 90, 0], "show": "normal" });
    Scene::new("bent normals", graph, changes, Expected::Colors(pixels().map(normal).collect()))
}

/// What `geometry`, a parameter that varies and world space give.
fn surfaces() -> Vec<Scene> {
    let scene = |name,
                 domain,
                 code: &str,
                 changes: Value,
                 expected: &dyn Fn([f32; 3]) -> Option<[f32; 3]>| {
        let file = json!({
            "matgraph": 2,
            "domain": domain,
            "parameters": { "wet": { "default": 0.25, "varies": true } },
            "nodes": {
                "here": { "type": "geometry" },
                "shown": { "type": "expression", "code": code, "place": "@here.position", "facing": "@here.normal", "paint": "@here.color", "wet": "$wet" },
            },
            "outputs": { "albedo": "@shown", "normal": [0, 0, 1] },
        });
        let graph = file.to_string().parse().unwrap();
        // On a sphere, the normal is twice the position.
        let place = |[x, y]: [f32; 2]| {
            [x - 0.5, 0.5 - y, (0.25 - (x - 0.5).powi(2) - (y - 0.5).powi(2)).max(0.0).sqrt()]
        };
        Scene::new(
            name,
            graph,
            changes,
            Expected::Colors(pixels().map(place).map(expected).collect()),
        )
    };
    let turned = |in_world: bool| json!({ "shape": "sphere", "turn": [0, 90, 0], "show": "albedo", "uniforms": { "world_space": in_world }, "values": { "worldSpace": in_world } });
    let in_world = |place: [f32; 3]| (place[2] > 0.3).then(|| place.map(|part| part + 0.5));
    let both = "0.5 + 0.25 * facing + 0.5 * place";
    let painted = |is_painted: bool| json!({ "painted": is_painted, "show": "albedo", "uniforms": { "from_vertices": is_painted }, "values": { "fromVertices": is_painted } });
    let paints = "vec3(0.3 + 0.4 * paint.r, 0.3 + 0.4 * wet, paint.a)";
    vec![
        scene("geometry of a tile", "tile", both, turned(false), &in_world),
        scene("geometry in the world", "volume", both, turned(true), &in_world),
        scene("geometry in the object", "volume", both, turned(false), &|place| {
            in_world(place).map(|[x, y, z]| [1.0 - z, y, x])
        }),
        scene(
            "a plane in the world",
            "plane",
            "vec3(position + 0.5, 0.5)",
            turned(true),
            &|place| in_world(place).map(|[x, _, z]| [x, z, 0.5]),
        ),
        scene("painted vertices", "tile", paints, painted(true), &|[x, y, _]| {
            Some([0.5 + 0.4 * x, 0.5 + 0.4 * y, 1.0])
        }),
        scene("plain vertices", "tile", paints, painted(false), &|_| Some([0.7, 0.4, 1.0])),
    ]
}

/// A graph of the constants that [`require_alike`] expects an engine's own material to have.
pub(crate) fn constants() -> Graph {
    let outputs = json!({
        "albedo": "#cc6633", "opacity": 0.8, "roughness": 0.35, "metallic": 0.6, "emission": "#003366",
    });
    graph(json!({ "nodes": {}, "outputs": outputs }))
}

/// A lit sphere.
pub(crate) fn portrait(name: &str) -> Value {
    json!({ "name": name, "size": SIZE, "shape": "sphere", "light": [-1, 1, 1], "ambient": 0.3 })
}

/// The two pictures show the same thing, and are not blank.
pub(crate) fn require_alike(ours: &Picture, theirs: &Picture) {
    assert!(theirs.brightness(0.4, 0.4) > 40.0, "the picture is dark");
    let worst = *ours.differences(theirs).last().unwrap();
    assert!(worst <= 2, "the pictures differ by {worst} steps");
}
