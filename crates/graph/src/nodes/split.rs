//! A vector to floats.

use super::prelude::*;
use crate::description::Widths;

pub(super) const NODE: NodeType = NodeType {
    name: "split",
    category: Category::Math,
    help: "The parts of a vector or a colour.",
    inputs: &[InputType::number("value", &[0.0], "A vector. A float is every part of itself.")
        .socket()
        .width(Width::Shared)],
    outputs: &[
        OutputType::float("x", "The first part."),
        OutputType::float("y", "The second part."),
        OutputType::float("z", "The third part.").width_by(has_part::<2>),
        OutputType::float("w", "The fourth part.").width_by(has_part::<3>),
    ],
    example: Example::with(r#""value": "@wall.local""#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    Ok(node.signal("value").array::<4>().map(Signal::from).to_vec())
}

fn has_part<const INDEX: usize>(widths: &dyn Widths) -> Result<usize, &'static str> {
    if widths.shared() == 1 || INDEX < widths.shared() {
        Ok(1)
    } else {
        Err("the vector has no such part")
    }
}
