//! Graphs of expressions and of whole materials, which the registry's cases do not reach.

use matgraph::Domain;
use serde_json::{Value, json};

use crate::cases::Batch;

/// GLSL that defines `shade`, a function of a `vec2`.
pub struct Snippet {
    /// What it tries.
    pub name: &'static str,
    /// The code, which any GLSL compiler takes as it is.
    pub source: &'static str,
}

impl Snippet {
    /// Some dozens, in the ways that people write shaders.
    pub fn all() -> Vec<Self> {
        let parts =
            include_str!("snippets.glsl").split("//// ").filter_map(|it| it.split_once('\n'));
        parts.map(|(name, source)| Self { name, source }).collect()
    }

    /// Whether it multiplies a sine's last digits into its result, so that devices differ.
    pub fn has_sine_hash(&self) -> bool {
        self.name.contains("sine hash")
    }

    /// The fields of a node that runs it.
    pub fn node(&self) -> Value {
        json!({ "type": "expression", "code": format!("{}return shade(position.xy);", self.source) })
    }
}

/// Every batch whose values are the same on all devices.
pub fn batches() -> Vec<Batch> {
    let snippets: Vec<_> = Snippet::all().into_iter().filter(|it| !it.has_sine_hash()).collect();
    let of_snippets = snippets.chunks(10).enumerate().map(|(index, snippets)| {
        let mut batch = Batch::new(format!("snippets {index}"), Domain::Plane);
        for snippet in snippets {
            batch.file["nodes"][snippet.name] = snippet.node();
            batch.expose(snippet.name);
        }
        batch
    });
    of_snippets.chain(Domain::ALL.map(wired_code)).chain(Domain::ALL.map(materials)).collect()
}

fn wired_code(domain: Domain) -> Batch {
    let mut batch = Batch::new("wired expressions".to_owned(), domain);
    batch.file["parameters"] = json!({ "gain": { "default": 1 } });
    batch.settings.parameters.push(("gain".to_owned(), vec![0.75]));
    batch.file["nodes"] = json!({
        "grain": { "type": "gradient_noise", "frequency": 3, "speed": 0.5 },
        "inputs": { "type": "expression", "code": "tint * grain * gain + 0.1 * time", "tint": "#c08040", "grain": "@grain", "gain": "$gain" },
        "samples": { "type": "expression", "code": "grain(position + 0.1 * grain) - grain(position * 2.0)", "grain": "@grain" },
        "slopes": { "type": "expression", "code": "gradient(grain * grain)", "grain": "@grain" },
        "noises": { "type": "expression", "code": "vec4(hash(position * 3.1 + 0.07), value_noise(position, 2.0), gradient_noise(position), simplex_noise(position, 7))" },
        "octaves": { "type": "fractal", "source": "@samples", "octaves": 2 },
    });
    ["inputs", "samples", "slopes", "noises", "octaves"]
        .into_iter()
        .for_each(|name| batch.expose(name));
    batch
}

fn materials(domain: Domain) -> Batch {
    let mut batch = Batch::new("whole materials".to_owned(), domain);
    batch.file["nodes"] = json!({
        "hills": { "type": "value_noise", "frequency": 3 },
        "dales": { "type": "value_noise", "frequency": 2, "seed": 1 },
        "bumps": { "type": "normal", "height": "@dales", "strength": 0.1 },
        "dome": { "type": "radial_gradient" },
        "soil": { "type": "material", "albedo": "#604020", "roughness": "@dales", "height": "@hills", "normal": "@bumps" },
        "rock": { "type": "material", "albedo": "#808890", "metallic": 1, "height": "@dales", "depth": 0.1, "emission": [0, "@hills", 2] },
        "mixed": { "type": "layer", "a": "@soil", "b": "@rock", "mask": "@hills" },
        "stacked": { "type": "layer", "a": "@mixed", "b": "@rock", "mode": "height", "mask": 0.9, "softness": 0.3 },
        "moved": { "type": "transform", "source": "@stacked", "rotate": 90, "scale": 0.5 },
        "pebble": { "type": "material", "base": "@rock", "height": "@dome" },
        "strewn": { "type": "scatter", "source": "@pebble", "source2": "#ff0000", "mask": "@dome", "background": "@moved", "frequency": 3 },
        "tinted": { "type": "material", "base": "@strewn", "ao": "@hills" },
    });
    batch.expose("tinted");
    batch
}
