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
    let middle = [0, 1, 2].map(|axis| (start[axis] + end[axis]) * 0.5);
    // A line along an axis is symmetric, so the nearest middle has the nearest line.
    let is_straight = span.iter().filter(|part| part.known() != Some(0.0)).count() <= 1;
    let copies = [0, 1]
        .map(|axis| if is_straight { 1 } else { shape::copies_in_reach(node, axis, span[axis]) });
    let to_axis = |offset: [Traced<'a>; 3]| {
        let from_start = [0, 1, 2].map(|axis| offset[axis] + span[axis] * 0.5);
        length(&shape::from_segment(&from_start, &span))
    };
    let (axis_distance, half) =
        (shape::nearest_copy(node, middle, copies, to_axis), node.float("width") * 0.5);
    let pixel = node.pixel_extent();
    let mut outputs = shape::outputs(node, axis_distance - half, pixel)?;
    // A pixel can hold both sides of a hairline; take off what lies beyond the far one.
    let beyond = (pixel * 0.5 - axis_distance - half).div_or_zero(pixel).at_least(0.0);
    outputs[1] = outputs[1].map(|mask| (mask - beyond.frozen()).at_least(0.0));
    Ok(outputs)
}
