//! Floats to a vector.

use super::prelude::*;

pub(super) const NODE: NodeType = NodeType {
    name: "combine",
    category: Category::Math,
    help: "A vector of the parts given, up to the last of them. Parts left out before that are 0.",
    inputs: &[
        InputType::number("x", &[], "The first part.").socket(),
        InputType::number("y", &[], "The second part.").socket(),
        InputType::number("z", &[], "The third part.").socket(),
        InputType::number("w", &[], "The fourth part.").socket(),
    ],
    outputs: &[OutputType::new("value", Width::Parts(2), "A vector of 2 to 4.")
        .width_by(|widths| Ok(width(|name| widths.width(name).is_some())))],
    example: Example::with(r#""x": "@across", "y": "@cone", "z": "@checker""#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let part = |index: usize| {
        node.optional(PARTS[index]).map_or(node.constant(0.0), |given| given.part(0))
    };
    Ok(vec![Signal::from_fn(width(|name| node.optional(name).is_some()), part)])
}

const PARTS: [&str; 4] = ["x", "y", "z", "w"];

fn width(is_given: impl Fn(&str) -> bool) -> usize {
    PARTS.iter().rposition(|name| is_given(name)).map_or(2, |last| (last + 1).max(2))
}
