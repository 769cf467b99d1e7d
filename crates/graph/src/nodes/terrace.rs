//! Steps.

use super::prelude::*;
use crate::lower::widened_edge;
use matgraph_ir::noise::Curve;

pub(super) const NODE: NodeType = NodeType {
    name: "terrace",
    category: Category::Math,
    help: "Cuts a slope into flat steps.",
    inputs: &[
        InputType::number("value", &[0.5], "What to change.").socket().width(Width::Shared),
        InputType::number("steps", &[5.0], "Steps in a unit of the value.").range(1.0, 32.0),
        InputType::number("softness", &[0.2], "The part of each step that is its riser."),
    ],
    outputs: &[OutputType::shared("The value, rounded to the nearest step.")],
    example: Example::with(r#""value": "@cone""#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (steps, softness) = (node.float("steps"), node.float("softness").saturate());
    Ok(vec![node.signal("value").map(|value| {
        let level = value * steps;
        let pixel = node.pixel_size(level).min(node.constant(1.0));
        let stepped =
            level.floor() + widened_edge(level.fract() - 0.5, softness, pixel).eased(Curve::Smooth);
        steps.if_zero(value, stepped * node.constant(1.0).div_or_zero(steps))
    })])
}
