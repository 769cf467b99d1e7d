//! A regular polygon.

use super::prelude::*;
use super::shared::shape::{self, CENTER, RADIUS, SOFTNESS};

pub(super) const NODE: NodeType = NodeType {
    name: "polygon",
    category: Category::Shape,
    help: "A regular polygon with a corner up. In a volume it is a prism across its `plane`.",
    inputs: &[
        CENTER,
        RADIUS,
        InputType::count("sides", 6, [3, 64], "How many sides it has."),
        SOFTNESS,
        shape::ROTATE,
        shape::PLANE,
    ],
    outputs: shape::OUTPUTS,
    example: Example::with("").showing("mask"),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (sides, radius) = (node.count("sides"), node.float("radius").abs());
    let to_side = radius * (std::f32::consts::PI / sides as f32).cos();
    shape::star(node, sides, [radius, to_side], true)
}
