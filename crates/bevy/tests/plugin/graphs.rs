//! Small graphs whose pictures are known.

use serde_json::{Value, json};

/// Moving hills from −`relief` to `relief`, with their own colours.
pub(crate) fn hills(domain: &str) -> Value {
    json!({
        "matgraph": 1, "domain": domain, "loop": 8,
        "parameters": { "relief": { "default": 0.1 }, "tint": { "default": "#ffffff" } },
        "nodes": {
            "grain": { "type": "gradient_noise", "frequency": 2, "speed": 0.5 },
            "hills": { "type": "fractal", "source": "@grain", "octaves": 2 },
            "signed": { "type": "remap", "value": "@hills", "to": [-1, 1] },
            "surface": { "type": "displace", "height": "@signed", "amount": "$relief" },
            "color": { "type": "ramp", "value": "@hills", "stops": [[0.2, "#004080"], [0.8, "#00ff20"]] },
            "tinted": { "type": "math", "op": "multiply", "a": "@color", "b": "$tint" }
        },
        "outputs": {
            "albedo": "@tinted", "height": "@hills",
            "normal": "@surface.normal", "displacement": "@surface"
        }
    })
}

/// A white hill, 0.2 high in the middle of the unit square and flat from 0.3 away. In a volume, it
/// is a column along y.
pub(crate) fn dome(domain: &str) -> Value {
    let down = if domain == "volume" { "@at.z" } else { "@at.y" };
    json!({
        "matgraph": 1, "domain": domain,
        "nodes": {
            "at": { "type": "position" },
            "x": { "type": "math", "op": "subtract", "a": "@at.x", "b": 0.5 },
            "y": { "type": "math", "op": "subtract", "a": down, "b": 0.5 },
            "xx": { "type": "math", "op": "multiply", "a": "@x", "b": "@x" },
            "yy": { "type": "math", "op": "multiply", "a": "@y", "b": "@y" },
            "square": { "type": "math", "op": "add", "a": "@xx", "b": "@yy" },
            "inward": { "type": "remap", "value": "@square", "from": [0, 0.09], "to": [1, 0] },
            "hill": { "type": "smooth", "value": "@inward" },
            "surface": { "type": "displace", "height": "@hill", "amount": 0.2 }
        },
        "outputs": {
            "albedo": 0.8, "roughness": 1, "normal": "@surface.normal", "displacement": "@surface"
        }
    })
}

/// A graph with these outputs and no nodes.
pub(crate) fn plain(outputs: Value) -> Value {
    json!({ "matgraph": 1, "nodes": {}, "outputs": outputs })
}
