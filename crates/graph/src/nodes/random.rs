//! A random number from an id.

use super::prelude::*;
use super::shared::noise::SEED;

pub(super) const NODE: NodeType = NodeType {
    name: "random",
    category: Category::Noise,
    help: "Another random number for each id, so that one id can vary several things independently.",
    inputs: &[
        InputType::number(
            "id",
            &[0.0],
            "Any number that is constant over a cell. Ids within a 1,024th of each other may count as one.",
        ).socket(),
        SEED,
        InputType::number("min", &[0.0], "The least result.").width(Width::Shared),
        InputType::number("max", &[1.0], "The greatest result.").width(Width::Shared),
    ],
    outputs: &[OutputType::shared(
        "Between `min` and `max`. Each part of a vector is drawn apart.",
    )],
    example: Example::with(r#""id": "@cells.id", "min": [0, 0, 0]"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (min, max) = (node.signal("min"), node.signal("max"));
    let seeding = node.still().salted(node.seed_word("id"));
    let part =
        |part: usize| min.part(part).mix(max.part(part), seeding.stream(part as u32).number());
    Ok(vec![Signal::from_fn(min.width().max(max.width()), part)])
}
