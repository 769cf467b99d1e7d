//! Normals from a height.

use super::prelude::*;
use super::shared::surface::{self, HEIGHT};

pub(super) const NODE: NodeType = NodeType {
    name: "normal",
    category: Category::Surface,
    help: "The normal of a height, from its exact derivatives by the final position.",
    inputs: &[
        HEIGHT,
        InputType::number("strength", &[0.1], "How tall a height of 1 is, as a part of a unit.")
            .range(0.0, 0.5),
    ],
    outputs: &[OutputType::new(
        "value",
        Width::Parts(3),
        "The unit normal in tangent space, with green up.",
    )],
    example: Example::with(r#""height": "@cells", "strength": 0.2"#).signed(),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    Ok(vec![surface::normal(node, node.float("height"), node.float("strength"))])
}
