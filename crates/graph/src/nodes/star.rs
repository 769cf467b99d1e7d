//! A star.

use super::prelude::*;
use super::shared::shape::{self, CENTER, RADIUS, SOFTNESS};

pub(super) const NODE: NodeType = NodeType {
    name: "star",
    category: Category::Shape,
    help: "A star with a tip up. In a volume it is a prism across its `plane`.",
    inputs: &[
        CENTER,
        RADIUS,
        InputType::count("points", 5, [2, 64], "How many tips it has."),
        InputType::number("inner", &[0.4], "The radius between the tips, as a part of `radius`."),
        SOFTNESS,
        shape::ROTATE,
        shape::PLANE,
    ],
    outputs: shape::OUTPUTS,
    example: Example::with("").showing("mask"),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let radius = node.float("radius").abs();
    let radii = [radius, radius * node.float("inner").saturate()];
    shape::star(node, node.count("points"), radii, false)
}
