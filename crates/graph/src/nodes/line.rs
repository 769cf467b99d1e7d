//! A stroke.

use super::prelude::*;
use super::shared::shape::{self, SOFTNESS};
use crate::lower::length;

pub(super) const NODE: NodeType = NodeType {
    name: "line",
    category: Category::Shape,
    help: "A straight stroke with round ends.",
    inputs: &[
        InputType::number("start", &[0.2, 0.5], "One end.").width(Width::Position),
        InputType::number("end", &[0.8, 0.5], "The other end.").width(Width::Position),
        InputType::number("width", &[0.1], "Its thickness."),
        SOFTNESS,
    ],
    outputs: shape::OUTPUTS,
    example: Example::with(r#""start": [0.2, 0.75], "end": [0.8, 0.25]"#).showing("mask"),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (start, end) = (node.vector("start"), node.vector("end"));
    let span = [0, 1, 2].map(|axis| end[axis] - start[axis]);
    let offset = node.context.offset_from([0, 1, 2].map(|axis| (start[axis] + end[axis]) * 0.5));
    let from_start = [0, 1, 2].map(|axis| offset[axis] + span[axis] * 0.5);
    let (axis_distance, half) =
        (length(&shape::from_segment(&from_start, &span)), node.float("width") * 0.5);
    let pixel = node.pixel_extent();
    let mut outputs = shape::outputs(node, axis_distance - half, pixel)?;
    // A pixel can hold both sides of a hairline; take off what lies beyond the far one.
    let beyond = (pixel * 0.5 - axis_distance - half).div_or_zero(pixel).at_least(0.0);
    outputs[1] = outputs[1].map(|mask| (mask - beyond.frozen()).at_least(0.0));
    Ok(outputs)
}
