//! Shade in hollows.

use super::prelude::*;
use super::shared::surface::HEIGHT;
use crate::lower::Context;

pub(super) const NODE: NodeType = NodeType {
    name: "ambient_occlusion",
    category: Category::Surface,
    help: "How much of the sky a height leaves open. It samples the height again for each of `samples`, so give it one without the finest detail.",
    inputs: &[
        HEIGHT.resampled(),
        InputType::number("strength", &[0.1], "How tall a height of 1 is, as for `normal`.")
            .range(0.0, 0.5),
        InputType::number("radius", &[0.02], "How far around to look.").range(0.0, 0.2),
        InputType::count("samples", 4, [1, 32], "Pairs of opposite points to look at."),
    ],
    outputs: &[OutputType::float("value", "1 in the open, and less in hollows.")],
    example: Example::with(r#""height": "@wall", "radius": 0.08"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    /// The golden angle, halved because each sample also looks the opposite way.
    const TURN: f32 = 0.190_983;
    let samples = node.count("samples");
    let height = node.sample("height", node.context)?.part(0);
    let (pairs, index) = node.repeat(samples, node.context.scope);
    let (sides, side) = node.repeat(2, Some(pairs));
    let distance = ((index + 1.0) / samples as f32).sqrt() * node.float("radius");
    let ([cos, sin], [tangent, bitangent]) = (index.affine(TURN, 0.0625).direction(), node.frame());
    let way = [0, 1, 2].map(|axis| tangent[axis] * cos + bitangent[axis] * sin);
    let context = Context {
        scope: Some(sides),
        ..node.context.moved(way, distance * side.affine(2.0, -1.0))
    };
    // Opposite points are averaged first, so that an even slope casts no shade.
    let around = (node.sample("height", context)?.part(0) * 0.5).sum_over(sides);
    let rise =
        ((around - height) * node.float("strength").div_or_zero(distance.abs())).at_least(0.0);
    let shade = (rise / (rise + 0.5)).assume(0.0, 1.0);
    Ok(vec![(1.0 - (shade * (1.0 / samples as f32)).sum_over(pairs)).saturate().into()])
}
