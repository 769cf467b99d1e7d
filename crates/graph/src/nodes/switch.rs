//! One of several inputs.

use super::prelude::*;
use super::shared::whole::widened;

const CHOICES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

const fn further(name: &'static str, help: &'static str) -> InputType {
    InputType::number(name, &[], help).width(Width::Shared)
}

pub(super) const NODE: NodeType = NodeType {
    name: "switch",
    category: Category::Math,
    help: "Picks one of its inputs, which may be whole materials, by a number. Those that are left out after `b` are not counted.",
    inputs: &[
        InputType::number("a", &[0.0], "Choice 0.").width(Width::Shared).socket(),
        InputType::number("b", &[1.0], "Choice 1.").width(Width::Shared).socket(),
        further("c", "Choice 2."),
        further("d", "Choice 3."),
        further("e", "Choice 4."),
        further("f", "Choice 5."),
        InputType::number(
            "index",
            &[0.0],
            "Which one. It rounds down, and is held within the choices.",
        )
        .range(0.0, 5.0)
        .socket(),
    ],
    outputs: &[OutputType::shared("The chosen input.")],
    example: Example::with(r#""a": "@cells", "b": "@wall", "index": "@badge.mask""#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let choices = widened(CHOICES.iter().filter_map(|name| node.optional(name)).collect());
    Ok(vec![Signal::pick(&choices, node.float("index"))])
}
