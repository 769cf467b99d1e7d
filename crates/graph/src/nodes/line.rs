//! A stroke.

use super::prelude::*;
use super::shared::shape::{self, SOFTNESS};
use crate::lower::{Edge, length, linear_step, narrowed};

pub(super) const NODE: NodeType = NodeType {
    name: "line",
    category: Category::Shape,
    help: "A straight stroke with round ends.",
    inputs: &[
        InputType::number("start", &[0.2, 0.5], "One end.").width(Width::Position),
        InputType::number("end", &[0.8, 0.5], "The other end.").width(Width::Position),
        InputType::number("width", &[0.1], "Its thickness."),
        SOFTNESS,
        shape::ROTATE,
        shape::PLANE,
    ],
    outputs: shape::OUTPUTS,
    example: Example::with(r#""start": [0.2, 0.75], "end": [0.8, 0.25]"#).showing("mask"),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (start, end) = (node.vector("start"), node.vector("end"));
    let span = shape::turned(node, [0, 1, 2].map(|axis| end[axis] - start[axis]), 1.0);
    let middle = [0, 1, 2].map(|axis| (start[axis] + end[axis]) * 0.5);
    // A line along an axis is symmetric, so the nearest middle has the nearest line.
    let is_straight = span.iter().filter(|part| part.known() != Some(0.0)).count() <= 1;
    let copies = [0, 1, 2].map(|axis| {
        if is_straight || span[axis].known() == Some(0.0) && axis == 2 {
            1
        } else {
            shape::copies_in_reach(node, axis, span[axis])
        }
    });
    let to_axis = |offset: [Traced<'a>; 3]| {
        let from_start = [0, 1, 2].map(|axis| offset[axis] + span[axis] * 0.5);
        length(&shape::from_segment(&from_start, &span))
    };
    let (axis_distance, half) =
        (shape::nearest_copy(node, middle, &copies, to_axis), node.float("width") * 0.5);
    let distance = axis_distance - half;
    let mask = shape::mask(node, distance, |inside, softness| {
        // A filter of width w adds πw/4 to a hairline's length, at its round ends. A 32nd of the
        // length keeps that to 2.5%. A stroke too thin for its mask to reach 1 stays exact.
        let widest = half.if_less(softness, softness, half.max(length(&span) * (1.0 / 32.0)));
        let width = softness.max(narrowed(node.pixel_size(inside), widest));
        // A pixel can hold both sides of a hairline, so take off what lies beyond the far one.
        let to_far_side = axis_distance + half - softness * 0.5;
        let beyond = (width * 0.5 - to_far_side).div_or_zero(width).at_least(0.0);
        let beyond = half.if_less(softness, node.constant(0.0), beyond);
        Edge { distance: inside, width, mean: (linear_step(inside, width) - beyond).at_least(0.0) }
    });
    Ok(vec![distance.into(), mask.into()])
}
