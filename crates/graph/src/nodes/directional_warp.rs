//! Pushes a source one way.

use super::prelude::*;

pub(super) const NODE: NodeType = NodeType {
    name: "directional_warp",
    category: Category::Space,
    help: "The source, pushed one way by as much as another picture says.",
    inputs: &[
        InputType::source("The picture to sample."),
        InputType::number(
            "by",
            &[0.5],
            "Above 0.5 pushes the picture forward, and below pulls it back.",
        )
        .socket(),
        InputType::number("angle", &[0.0], "The direction, in degrees clockwise from x.")
            .range(-180.0, 180.0),
        InputType::number("amount", &[0.1], "The distance between the pushes at 0 and at 1.")
            .range(-0.5, 0.5),
    ],
    outputs: &[OutputType::shared("The source as sampled.")],
    example: Example::with(r#""source": "@checker", "by": "@hills", "amount": 0.25"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let [x, y] = (node.float("angle") / 360.0).direction();
    let back = 0.5 - node.float("by");
    let context =
        node.context.moved([x * back, y * back, node.constant(0.0)], node.float("amount"));
    Ok(vec![node.sample("source", context)?])
}
