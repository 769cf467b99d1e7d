//! Octaves.

use serde_json::Value;

use super::lattice::reseeded;
use super::place::Place;
use super::surface::gradient_of;
use super::vector::{add, divide, dot, fract, length, mix, saturate, times, turned};
use super::{Node, Outputs, only};

fn sampled(node: &Node, octave: i32) -> Vec<f64> {
    let step = move |node: &Node| {
        let (outer, zoom, back) = (
            node.place(),
            node.float("lacunarity").powi(octave),
            -node.float("rotate") * f64::from(octave),
        );
        let sides =
            [[outer.period[0], 0.0, 0.0], [0.0, outer.period[1], 0.0], [0.0, 0.0, outer.period[2]]];
        let place = Place {
            position: times(turned(outer.position, back), zoom),
            period: [0, 1, 2]
                .map(|axis| length(&sides.map(|side| turned(side, back)[axis])) * zoom),
            time_scale: outer.time_scale * node.float("time_lacunarity").powi(octave),
            ..outer
        };
        if node.flag("reseed") { reseeded(place, octave as u32) } else { place }
    };
    node.elsewhere(step).parts("source")
}

fn folded(node: &Node, value: f64) -> f64 {
    match node.keyword("mode").as_str() {
        "fbm" => value,
        "billow" => (2.0 * value - 1.0).abs(),
        "ridged" => 1.0 - (2.0 * value - 1.0).abs(),
        "ping_pong" => Some(2.0 * fract(value * node.float("folds")))
            .map_or(0.0, |along| along.min(2.0 - along)),
        mode => panic!("the reference has no mode `{mode}`"),
    }
}

/// The name of the first node that `input` has a wire from.
fn first_wire(input: &Value) -> Option<&str> {
    let own = input.as_str().and_then(|text| text.strip_prefix('@')?.split('.').next());
    own.or_else(|| input.as_array()?.iter().find_map(first_wire))
}

/// The frequency of the first node behind `input` that has one.
fn frequency_behind(node: &Node, input: &Value) -> f64 {
    let Some(name) = first_wire(input) else { return 1.0 };
    let behind = Node { fields: &node.graph.file["nodes"][name], ..node.clone() };
    let inputs = matgraph::nodes::find(behind.kind()).expect("a node type").inputs;
    if inputs.iter().any(|input| input.name == "frequency")
        && first_wire(&behind.fields["frequency"]).is_none()
    {
        return behind
            .parts("frequency")
            .iter()
            .take(node.axes())
            .fold(0.0, |most, part| part.abs().max(most));
    }
    let wired =
        inputs.iter().map(|input| &behind.fields[input.name]).find(|it| first_wire(it).is_some());
    wired.map_or(1.0, |input| frequency_behind(node, input))
}

pub(super) fn fractal(node: &Node) -> Outputs {
    let detail = match &node.fields["detail"] {
        Value::Null => node.float("octaves"),
        Value::Number(_) => node.float("detail"),
        _ => node.float("detail").min(node.float("octaves")),
    };
    let (weighting, erosion) = (saturate(node.float("weighting")), node.float("erosion").max(0.0));
    let octaves: Vec<_> =
        (0..detail.max(1.0).ceil() as i32).map(|octave| sampled(node, octave)).collect();
    let mean = |part: usize| {
        let (mut sum, mut total, mut squares, mut left, mut slope) = (0.0, 0.0, 0.0, 1.0, [0.0; 3]);
        for (octave, parts) in (0..).zip(&octaves) {
            if erosion > 0.0 {
                let cells = node.float("lacunarity").powi(octave)
                    * frequency_behind(node, &node.fields["source"]);
                slope = add(
                    slope,
                    times(
                        gradient_of(node, |node| sampled(node, octave)[part]),
                        divide(1.0, cells),
                    ),
                );
            }
            let value = folded(node, parts[part]);
            let weight = node.float("persistence").powi(octave)
                * saturate(detail.max(1.0) - f64::from(octave));
            sum += weight * mix(0.5, value, left / (1.0 + erosion * dot(&slope, &slope)));
            (total, squares, left) = (
                total + weight,
                squares + weight * weight,
                left * mix(1.0, saturate(value), weighting),
            );
        }
        let (middle, gain) = match node.keyword("mode").as_str() {
            "fbm" => (0.5, 1.096),
            "ridged" => (0.732, 0.951),
            "billow" => (0.268, 0.951),
            _ => (0.472, 0.635),
        };
        let mean = divide(sum, total);
        if node.flag("fill") {
            saturate(0.5 + (mean - middle) * gain * total / squares.sqrt())
        } else {
            mean
        }
    };
    only((0..octaves[0].len()).map(mean).collect())
}
