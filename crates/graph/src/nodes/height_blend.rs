//! The higher of two materials.

use super::prelude::*;

pub(super) const NODE: NodeType = NodeType {
    name: "height_blend",
    category: Category::Color,
    help: "Shows whichever of two materials is higher, as sand fills the gaps between stones.",
    inputs: &[
        InputType::number("a", &[0.0], "The first material's colour or value.")
            .socket()
            .width(Width::Shared),
        InputType::number("b", &[1.0], "The second's.").socket().width(Width::Shared),
        InputType::number("height_a", &[0.5], "The first material's height.").socket(),
        InputType::number("height_b", &[0.5], "The second's.").socket(),
        InputType::number("softness", &[0.05], "The difference in height over which they mix."),
    ],
    outputs: &[
        OutputType::shared("`a` or `b`."),
        OutputType::float("height", "The greater height, with a fillet where they meet."),
        OutputType::float("mask", "0 where `a` shows, and 1 where `b` does."),
    ],
    example: Example::with(
        r##""a": "#a04830", "b": "#e0d0a0", "height_a": "@wall", "height_b": "@across""##,
    ),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (low, high, softness) =
        (node.float("height_a"), node.float("height_b"), node.float("softness").at_least(0.0));
    let mask = node.rise((high - low).into(), 0, softness * -0.5, softness * 0.5);
    let (depth, gap) = (-low).least_and_gap(-high);
    let overlap = (softness * 0.5 - gap).at_least(0.0);
    let fillet = overlap * overlap * node.constant(0.5).div_or_zero(softness);
    let value = node.signal("a").zip(node.signal("b"), |a, b| a.mix(b, mask));
    Ok(vec![value, (fillet - depth).into(), mask.into()])
}
