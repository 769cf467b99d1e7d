//! Chromium shows the web page and the Shadertoy, which must look like the lit preview.

use std::path::Path;

use matgraph::{Graph, Settings};
use matgraph_checks::{Picture, examples, scratch};
use matgraph_codegen::{ShaderOptions, Target, shader};
use matgraph_conformance::unusual;
use matgraph_export::{Backend, Devices};
use matgraph_gpu::render::*;
use serde_json::json;

use crate::{chromium, scenes};

/// The side of a page's canvas.
const SIZE: usize = 384;

fn export(graph: &Graph, target: Target) -> String {
    shader(graph, &Settings::default(), &ShaderOptions::new(target)).unwrap()
}

/// Writes `NAME.html` and `NAME.shadertoy.html`.
fn write_pages(folder: &Path, name: &str, graph: &Graph) {
    std::fs::write(folder.join(format!("{name}.html")), export(graph, Target::Html)).unwrap();
    let host = format!(
        "<!doctype html><canvas width={SIZE} height={SIZE} style='position: fixed; inset: 0'></canvas>\
         <script id=image type=text/plain>{}</script><script type=module>{}</script>",
        export(graph, Target::Shadertoy),
        include_str!("../../browser/shadertoy.js"),
    );
    std::fs::write(folder.join(format!("{name}.shadertoy.html")), host).unwrap();
}

fn example(wanted: &str) -> Graph {
    examples().into_iter().find(|(name, _)| name == wanted).expect("an example").1
}

/// Graphs for which the preview makes outputs up.
fn incomplete_graphs() -> [(&'static str, Graph); 3] {
    let nodes = json!({
        "grain": { "type": "value_noise", "frequency": 4 },
        "tall": { "type": "remap", "value": "@grain", "to": [-2, 3] },
    });
    let graph = |domain, outputs| {
        scenes::graph(json!({ "domain": domain, "nodes": nodes, "outputs": outputs }))
    };
    [
        ("only a height", graph("tile", json!({ "height": "@tall" }))),
        ("only data", graph("volume", json!({ "flow": ["@grain", 0.3] }))),
        ("an alpha", graph("plane", json!({ "albedo": [0.8, 0.4, 0.1, "@grain"] }))),
    ]
}

/// What `matgraph render` draws, with room for the shape to turn as a page has.
fn preview(graph: &Graph, devices: &Devices) -> Picture {
    let form =
        Form::Shape(if graph.domain.dimensions() == 3 { Shape::Sphere } else { Shape::Plane });
    let material =
        Material::new::<matgraph_export::Error>(graph, &form, false, &Settings::default()).unwrap();
    let (mut source, model, placement) =
        (HostSource::new(material), form.model(128), Placement::default());
    let (framing, environment) =
        (source.framing(&model, placement, true).into(), Environment::of(Sky::Studio).into());
    let view = View { tight: false, ground: false, ..View::new(&form) };
    let shot = Shot { model, framing, placement, environment, view, size: [SIZE as u32; 2] };
    let bytes =
        Renderer::new(devices.gpu().unwrap()).unwrap().render(&shot, &mut source, 4).unwrap();
    let pixels = bytes.chunks(4).map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
    Picture { width: SIZE, height: SIZE, pixels }
}

/// The mean colours of nine blocks around the middle.
fn blocks(picture: &Picture) -> Picture {
    const SIDE: usize = SIZE / 8;
    let mean = |block: usize| {
        let [left, top] = [block % 3, block / 3].map(|place| (SIZE - 3 * SIDE) / 2 + place * SIDE);
        let pixel =
            |index: usize| picture.pixels[(top + index / SIDE) * SIZE + left + index % SIDE];
        let sum = |part: usize| {
            (0..SIDE * SIDE).map(|index| usize::from(pixel(index)[part])).sum::<usize>()
        };
        [0, 1, 2].map(|part| (sum(part) / (SIDE * SIDE)) as u8)
    };
    Picture { width: 3, height: 3, pixels: (0..9).map(mean).collect() }
}

#[test]
fn pages_and_shadertoys_look_like_the_preview() {
    let (folder, devices) = (scratch("pages"), Devices::new(Backend::Cpu));
    let mut graphs =
        ["bricks", "planet", "animated_fractal"].map(|name| (name, example(name))).to_vec();
    graphs.extend([("names", unusual::names().graph()), ("ramps", unusual::ramps().graph())]);
    graphs.extend(incomplete_graphs());
    let mut visits = Vec::new();
    for (name, graph) in &graphs {
        write_pages(&folder, name, graph);
        visits.push(json!({ "name": name, "file": format!("{name}.html"), "heading": graph.name }));
        visits.push(json!({ "name": format!("{name}.shadertoy"), "file": format!("{name}.shadertoy.html") }));
    }
    let pictures = chromium::photograph("pages.js", &folder, &visits);
    let mut faults = Vec::new();
    for ((_, graph), (pictures, visits)) in
        graphs.iter().zip(pictures.chunks(2).zip(visits.chunks(2)))
    {
        let expected = blocks(&preview(graph, &devices));
        for (picture, visit) in pictures.iter().zip(visits) {
            // The preview casts shadows.
            let differences = blocks(picture).differences(&expected);
            println!("{}: {differences:?}", visit["name"]);
            if differences[8] > 12 {
                faults.push(format!("{} differs by {differences:?}", visit["name"]));
            }
        }
    }
    crate::require_none(&faults);
}

#[test]
fn a_page_holds_its_buffers() {
    let (folder, devices) = (scratch("page buffers"), Devices::new(Backend::Cpu));
    for (name, graph) in [("decal", scenes::decal()), ("panel", example("panel"))] {
        std::fs::write(folder.join("page.html"), export(&graph, Target::Html)).unwrap();
        let visit = json!({ "name": name, "file": "page.html" });
        let picture = &chromium::photograph("pages.js", &folder, &[visit])[0];
        let differences = blocks(picture).differences(&blocks(&preview(&graph, &devices)));
        assert!(differences[8] <= 12, "{name} differs by {differences:?}");
    }
}

#[test]
fn each_of_a_page_s_inputs_changes_its_picture() {
    let folder = scratch("page inputs");
    let graph = json!({
        "parameters": { "a b": { "default": 3, "min": 1, "max": 9 }, "tint": { "default": "#ff8040" } },
        "nodes": {
            "grain": { "type": "value_noise", "frequency": "$a b", "speed": 2 },
            "color": { "type": "math", "op": "multiply", "a": "@grain", "b": "$tint" },
        },
        "outputs": { "albedo": "@color", "height": "@grain" },
    });
    write_pages(&folder, "page", &scenes::graph(graph));
    let changes = [
        ("a b", json!("7")),
        ("tint", json!("#4080ff")),
        ("Seed", json!("4000000000")),
        ("Displace", json!(false)),
        ("Sphere", json!(true)),
        ("Play", json!(true)),
    ];
    let mut visits =
        vec![json!({ "name": "start", "file": "page.html" }), json!({ "name": "still" })];
    visits
        .extend(changes.map(|(label, value)| json!({ "name": label, "inputs": { label: value } })));
    let pictures = chromium::photograph("pages.js", &folder, &visits);
    assert!(pictures[0] == pictures[1], "a paused page changed");
    for (pair, visit) in pictures.windows(2).zip(&visits[1..]).skip(1) {
        let differences = pair[0].differences(&pair[1]);
        assert!(differences[differences.len() * 9 / 10] > 0, "{} changed nothing", visit["name"]);
    }
}
