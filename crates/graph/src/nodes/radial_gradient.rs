//! A round gradient.

use super::prelude::*;
use super::shared::shape::{self, CENTER};
use crate::lower::length;

pub(super) const NODE: NodeType = NodeType {
    name: "radial_gradient",
    category: Category::Shape,
    help: "Falls away from a point.",
    inputs: &[CENTER, InputType::number("radius", &[0.5], "Where it reaches 0.")],
    outputs: &[
        OutputType::float("value", "1 at the middle, falling along a straight line to 0."),
        OutputType::float("dome", "The same, as the height of a half ball."),
    ],
    example: Example::with(""),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let distance =
        length(&shape::offset(node)) * node.constant(1.0).div_or_zero(node.float("radius").abs());
    let distance =
        node.float("radius").if_zero(node.constant(1.0), distance.min(node.constant(1.0)));
    Ok(vec![(1.0 - distance).into(), (1.0 - distance * distance).root().into()])
}
