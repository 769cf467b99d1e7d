//! Joins distances.

use super::prelude::*;
use super::shared::shape::{self, SOFTNESS};
use crate::lower::{Edge, linear_step};

pub(super) const NODE: NodeType = NodeType {
    name: "smooth_union",
    category: Category::Shape,
    help: "Joins two distances into one shape, with a fillet where they meet.",
    inputs: &[
        InputType::number("a", &[1.0], "A distance.").socket(),
        InputType::number("b", &[1.0], "Another distance.").socket(),
        InputType::number("radius", &[0.1], "How near the two must be to blend.").range(0.0, 0.5),
        InputType::keyword(
            "mode",
            "union",
            &["union", "intersection", "subtraction"],
            "`subtraction` cuts `b` out of `a`.",
        ),
        SOFTNESS,
    ],
    outputs: shape::OUTPUTS,
    example: Example::with(r#""a": "@disc", "b": "@block", "radius": 0.2"#)
        .through(r#""type": "threshold", "value": 0, "level": "@node""#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (a, b, radius) = (node.float("a"), node.float("b"), node.float("radius").at_least(0.0));
    let union = |a: Traced<'a>, b: Traced<'a>| {
        let (least, gap) = a.least_and_gap(b);
        let overlap = (radius - gap).at_least(0.0);
        least - overlap * overlap * node.constant(0.25).div_or_zero(radius)
    };
    let distance = match node.keyword("mode") {
        "union" => union(a, b),
        "intersection" => -union(-a, -b),
        _ => -union(-a, b),
    };
    let mask = shape::mask(node, distance, |inside, softness| {
        let width = softness.max(node.filter_width(inside, node.constant(0.0)));
        Edge { distance: inside, width, mean: linear_step(inside, width) }
    });
    Ok(vec![distance.into(), mask.into()])
}
