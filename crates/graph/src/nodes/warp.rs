//! Pushes a source about.

use super::prelude::*;

pub(super) const NODE: NodeType = NodeType {
    name: "warp",
    category: Category::Space,
    help: "The source, sampled at position + amount × offset.",
    inputs: &[
        InputType::source("The picture to sample."),
        InputType::number("offset", &[0.0], "A vector, often two noises combined.")
            .socket()
            .width(Width::Position),
        InputType::number("amount", &[0.1], "Scales the offset.").range(-0.5, 0.5),
    ],
    outputs: &[OutputType::shared("The source as sampled.")],
    example: Example::with(
        r#""source": "@checker", "offset": ["@hills", "@dales"], "amount": 0.2"#,
    ),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    Ok(vec![
        node.sample("source", node.context.moved(node.vector("offset"), node.float("amount")))?,
    ])
}
