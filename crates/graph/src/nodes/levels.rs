//! Contrast and brightness.

use super::prelude::*;

pub(super) const NODE: NodeType = NodeType {
    name: "levels",
    category: Category::Math,
    help: "Sets the black and white points of a value or a colour, and bends what lies between.",
    inputs: &[
        InputType::number("value", &[0.5], "What to change.").socket().width(Width::Shared),
        InputType::number("black", &[0.0], "The value that becomes 0."),
        InputType::number("white", &[1.0], "The value that becomes 1."),
        InputType::number("gamma", &[1.0], "Above 1 brightens the middle, and below darkens it.")
            .range(0.1, 4.0),
    ],
    outputs: &[OutputType::shared("In 0..1.")],
    example: Example::with(r#""value": "@hills", "black": 0.35, "white": 0.65"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (value, exponent) = (node.signal("value"), 1.0 / node.float("gamma").at_least(0.01));
    let part = |part| {
        node.rise(value, part, node.float("black"), node.float("white"))
            .pow(exponent)
            .assume(0.0, 1.0)
    };
    Ok(vec![Signal::from_fn(value.width(), part)])
}
