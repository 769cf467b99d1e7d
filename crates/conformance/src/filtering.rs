//! Graphs that use each node type that reads buffers.

use std::io::Cursor;
use std::sync::LazyLock;

use image::{DynamicImage, ImageFormat, RgbaImage};
use matgraph::nodes::{self, NodeType};
use matgraph::{Domain, Graph, MemorySources, Problems};
use serde_json::{Value, json};

use crate::cases::{Batch, choices};

/// The file `picture.png`: odd in size, with smooth colours and an alpha that reaches 0 and 1.
pub static PICTURE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let picture = RgbaImage::from_fn(37, 22, |x, y| {
        let wave = |across: f32, down: f32, size: f32| {
            let turns = across * x as f32 / 37.0 + down * y as f32 / 22.0;
            (128.0 + size * (std::f32::consts::TAU * turns).sin()) as u8
        };
        let blue = wave(0.0, 2.0, 20.0) + 100;
        [wave(2.0, 1.0, 90.0), wave(-1.0, 1.0, 70.0), blue, wave(1.0, 0.0, 200.0)].into()
    });
    encode(&picture.into(), ImageFormat::Png)
});

/// An image as a file's bytes.
pub fn encode(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, format).expect("the format can hold it");
    file.into_inner()
}

/// A graph that may name the file [`PICTURE`].
pub fn load(text: &str) -> Result<Graph, Problems> {
    load_with(text, "picture.png", &PICTURE)
}

/// A graph that may name one file.
pub fn load_with(text: &str, name: &str, bytes: &[u8]) -> Result<Graph, Problems> {
    let mut sources = MemorySources::default();
    sources.insert(name, bytes);
    Graph::from_text(text, &sources, "graph.json".as_ref())
}

/// For each such type and each domain, its example with every keyword and output, and under a warp.
pub fn batches() -> Vec<Batch> {
    let types = nodes::ALL.iter().filter(|node| node.has_passes());
    let domains = [Domain::Tile, Domain::Plane, Domain::Volume];
    types.flat_map(|node| domains.map(|domain| batch(node, domain))).collect()
}

fn batch(node: &NodeType, domain: Domain) -> Batch {
    let mut batch = Batch::new(format!("{} with buffers", node.name), domain);
    let example: Value = node.example().to_json().parse().expect("a graph is JSON");
    (batch.file["nodes"], batch.file["resolution"]) = (example["nodes"].clone(), 48.into());
    let mut usual = example["nodes"]["node"].clone();
    match node.name {
        "image" => usual["file"] = "picture.png".into(),
        "erosion" => usual["cells"] = 32.into(),
        _ => {}
    }
    let mut variants = vec![usual.clone()];
    for input in node.inputs.iter().filter(|input| input.name != "method") {
        for choice in choices(input).into_iter().skip(1) {
            variants.push(usual.clone());
            variants.last_mut().expect("it was just added")[input.name] = choice;
        }
    }
    for (number, fields) in variants.into_iter().enumerate() {
        batch.file["nodes"][format!("case {number}")] = fields;
        batch.expose(&format!("case {number}"));
    }
    batch.file["nodes"]["sway"] = json!({ "type": "gradient_noise", "frequency": 2, "speed": 1 });
    batch.file["nodes"]["bent"] =
        json!({ "type": "warp", "source": "@case 0", "offset": "@sway", "amount": 0.1 });
    batch.expose("bent");
    batch
}
