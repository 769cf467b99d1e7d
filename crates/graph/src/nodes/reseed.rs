//! Gives a source another seed for each id.

use super::prelude::*;

pub(super) const NODE: NodeType = NodeType {
    name: "reseed",
    category: Category::Space,
    help: "The source with another seed for each id, so that each plank has its own grain.",
    inputs: &[
        InputType::source("The picture to sample."),
        InputType::number(
            "id",
            &[0.0],
            "Any number that is constant over a cell. Ids within a 1,024th of each other may count as one.",
        ).socket(),
    ],
    outputs: &[OutputType::shared("The source as sampled.")],
    example: Example::with(r#""source": "@grain", "id": "@wall.id""#)
        .through(r#""type": "math", "op": "multiply", "a": "@node", "b": "@wall.mask""#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    Ok(vec![node.sample("source", node.context.reseeded(node.seed_word("id")))?])
}
