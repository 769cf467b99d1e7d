//! Displacement with its normal.

use super::prelude::*;
use super::shared::surface::{self, HEIGHT};

pub(super) const NODE: NodeType = NodeType {
    name: "displace",
    category: Category::Surface,
    help: "Turns a height into a displacement, and the normal that goes with it.",
    inputs: &[
        HEIGHT,
        InputType::number("amount", &[0.2], "How far a height of 1 moves the surface.")
            .range(0.0, 0.5),
        InputType::number(
            "bumpiness",
            &[1.0],
            "Scales the normal's slopes. At 1 they match the displacement.",
        )
        .range(0.0, 2.0),
    ],
    outputs: &[
        OutputType::float("offset", "height × amount, which moves vertices along their normal."),
        OutputType::new(
            "normal",
            Width::Parts(3),
            "The unit normal in tangent space, with green up.",
        ),
    ],
    example: Example::with(r#""height": "@hills", "amount": 0.25"#)
        .through(r#""type": "math", "op": "dot", "a": "@node.normal", "b": [-0.5, 0.5, 0.7]"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (height, amount) = (node.float("height"), node.float("amount"));
    Ok(vec![
        (height * amount).into(),
        surface::normal(node, height, amount * node.float("bumpiness")),
    ])
}
