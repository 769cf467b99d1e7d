//! Pushes a source about.

use super::prelude::*;
use crate::lower::Context;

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
        InputType::count(
            "octaves",
            1,
            [1, 16],
            "How many times to move. Each move reads the offset where the last one ended, at a finer scale and with a seed of its own, which folds the picture into swirls.",
        ),
        InputType::number(
            "lacunarity",
            &[2.0],
            "How much finer each move's offset is than the last.",
        )
        .range(1.0, 4.0),
        InputType::number("persistence", &[0.5], "How far each move goes against the last."),
    ],
    outputs: &[OutputType::shared("The source as sampled.")],
    example: Example::with(
        r#""source": "@checker", "offset": ["@hills", "@dales"], "amount": 0.2"#,
    ),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (mut amount, mut zoom) = (node.float("amount"), node.constant(1.0));
    let mut moved = node.context.moved(node.vector("offset"), amount);
    for octave in 1..node.count("octaves") {
        (amount, zoom) = (amount * node.float("persistence"), zoom * node.float("lacunarity"));
        let finer = Context { scale: moved.scale.map(|scale| scale * zoom), ..moved }
            .reseeded(zoom.word(octave));
        moved = moved.moved(node.sample("offset", finer)?.array(), amount);
    }
    Ok(vec![node.sample("source", moved)?])
}
