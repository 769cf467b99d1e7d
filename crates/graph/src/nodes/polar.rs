//! Wraps a source round a point.

use super::prelude::*;
use super::shared::shape::{self, CENTER};
use crate::lower::{Context, length};

pub(super) const NODE: NodeType = NodeType {
    name: "polar",
    category: Category::Space,
    help: "The source bent into a ring: its x runs clockwise from the top, and its y outward.",
    inputs: &[
        InputType::source("The picture to sample."),
        CENTER,
        InputType::number("radius", &[0.5], "Where the source's y reaches 1."),
        InputType::count("repeats", 1, [1, 256], "Copies of the source around the ring."),
    ],
    outputs: &[OutputType::shared("The source as sampled.")],
    example: Example::with(r#""source": "@checker", "repeats": 2"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    node.warn_of_seam(
        None,
        "rings about a point do not repeat",
        "fade the result out before the edge",
    );
    let [x, y, z] = shape::offset(node);
    let around = (x.atan2(-y) * (node.count("repeats") as f32 / std::f32::consts::TAU)).fract();
    let outward = length(&[x, y]) * node.constant(1.0).div_or_zero(node.float("radius"));
    // The source wraps so that the ring closes, which only a 2D lattice can do.
    let context = Context { wraps: node.axes() == 2, ..node.context.placed([around, outward, z]) };
    Ok(vec![node.sample("source", context)?])
}
