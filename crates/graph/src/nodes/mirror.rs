//! Reflects a source.

use super::prelude::*;
use super::shared::shape::{self, CENTER};

pub(super) const NODE: NodeType = NodeType {
    name: "mirror",
    category: Category::Space,
    help: "The source's left or upper part, reflected onto the other side.",
    inputs: &[
        InputType::source("The picture to sample."),
        InputType::keyword("axis", "x", &["x", "y", "both"], "Which coordinates are reflected."),
        CENTER,
    ],
    outputs: &[OutputType::shared("The source as sampled.")],
    example: Example::with(r#""source": "@cells", "axis": "both""#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (mut context, offset) = (node.context, shape::offset(node));
    let axes: &[usize] = node.choice("axis", &[&[0], &[1], &[0, 1]]);
    for &axis in axes {
        context.position[axis] = (node.vector("center")[axis] - offset[axis].abs())
            * node.constant(1.0).div_or_zero(context.scale[axis]);
        // Along a reflected axis anything tiles, and reflecting is how a user asks for that.
        context.must_tile[axis] = false;
    }
    Ok(vec![node.sample("source", context)?])
}
