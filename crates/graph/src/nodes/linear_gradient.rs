//! A straight gradient.

use super::prelude::*;
use crate::lower::dot;

pub(super) const NODE: NodeType = NodeType {
    name: "linear_gradient",
    category: Category::Shape,
    help: "Rises along a line, and is held past its ends.",
    inputs: &[
        InputType::number("start", &[0.0, 0.0], "Where it is 0.").width(Width::Position),
        InputType::number("end", &[1.0, 0.0], "Where it is 1.").width(Width::Position),
    ],
    outputs: &[OutputType::float("value", "In 0..1.")],
    example: Example::with(""),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (start, end, seen) = (node.vector("start"), node.vector("end"), node.context.seen());
    let span = [0, 1, 2].map(|axis| end[axis] - start[axis]);
    if (0..3).any(|axis| node.context.must_tile[axis] && span[axis].known() != Some(0.0)) {
        node.warn_of_seam(
            None,
            "a linear gradient does not repeat",
            "use a triangle `wave`, or sample it through `mirror`",
        );
    }
    let along = dot(&[0, 1, 2].map(|axis| seen[axis] - start[axis]), &span);
    Ok(vec![(along * node.constant(1.0).div_or_zero(dot(&span, &span))).saturate().into()])
}
