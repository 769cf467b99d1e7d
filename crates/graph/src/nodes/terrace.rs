//! Steps.

use super::prelude::*;
use crate::lower::linear_step;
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
        let (floor, distance) = (level.floor(), level.fract() - 0.5);
        let step = linear_step(distance, softness);
        let exact = softness.if_zero(step.frozen(), step).eased(Curve::Smooth);
        let riser = node.with_edges(exact, &[level], || {
            let pixel = node.filter_width(level, floor + 0.5).min(node.constant(1.0));
            let coverage = linear_step(distance, softness.max(pixel));
            softness.if_zero(coverage, coverage.eased(Curve::Smooth))
        });
        let stepped = floor + riser;
        steps.if_zero(value, stepped * node.constant(1.0).div_or_zero(steps))
    })])
}
