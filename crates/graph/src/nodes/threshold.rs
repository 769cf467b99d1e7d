//! A mask from a level.

use super::prelude::*;

pub(super) const NODE: NodeType = NodeType {
    name: "threshold",
    category: Category::Math,
    help: "A mask of where a value reaches a level.",
    inputs: &[
        InputType::number("value", &[0.5], "What to compare.").socket().width(Width::Shared),
        InputType::number("level", &[0.5], "The middle of the edge.").width(Width::Shared),
        InputType::number(
            "softness",
            &[0.0],
            "The range of values over which the mask rises, in a straight line. A constant above 0.1 needs no antialiasing, which saves a gradient.",
        ),
    ],
    outputs: &[OutputType::shared("0 below the level and 1 above it.")],
    example: Example::with(r#""value": "@hills""#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (value, level) = (node.signal("value"), node.signal("level"));
    // With the level taken off first, the edge's width is known even where the level is not.
    let above = value.zip(level, |value, level| value - level);
    let half = node.float("softness").at_least(0.0) * 0.5;
    Ok(vec![Signal::from_fn(above.width(), |part| node.rise(above, part, -half, half))])
}
