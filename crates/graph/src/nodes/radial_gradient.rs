//! A round gradient.

use super::prelude::*;
use super::shared::shape::{self, CENTER};
use crate::lower::{dot, length};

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
    let (offset, radius, one) = (shape::offset(node), node.float("radius"), node.constant(1.0));
    let inverse = one.div_or_zero(radius.abs());
    let within = |part: Traced<'a>| radius.if_zero(one, part.min(one));
    // The dome takes the square directly. By way of the length, its top would have no curvature.
    let scaled = offset.map(|part| part * inverse);
    let square = within(dot(&scaled, &scaled).assume_positive());
    Ok(vec![(1.0 - within(length(&offset) * inverse)).into(), (1.0 - square).root().into()])
}
