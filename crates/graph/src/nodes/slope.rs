//! Steepness.

use super::prelude::*;
use super::shared::surface::{self, HEIGHT};
use crate::lower::length;

pub(super) const NODE: NodeType = NodeType {
    name: "slope",
    category: Category::Surface,
    help: "How steep a height is, for rock on cliffs and snow on the flat.",
    inputs: &[
        HEIGHT,
        InputType::number("strength", &[0.1], "How tall a height of 1 is, as for `normal`.")
            .range(0.0, 0.5),
    ],
    outputs: &[OutputType::float(
        "value",
        "The sine of the slope's angle: 0 on the flat, and 1 on a wall.",
    )],
    example: Example::with(r#""height": "@hills", "strength": 0.5"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let normal = surface::normal(node, node.float("height"), node.float("strength"));
    Ok(vec![length(&normal.parts()[..2]).assume(0.0, 1.0).into()])
}
