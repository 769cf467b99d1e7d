//! Ridges and hollows.

use super::prelude::*;
use super::shared::surface::HEIGHT;

pub(super) const NODE: NodeType = NodeType {
    name: "curvature",
    category: Category::Surface,
    help: "Where a height bulges or dips, from its exact second derivatives, for wear on ridges and dirt in hollows. Give it a smooth height: fine detail outweighs the rest.",
    inputs: &[
        HEIGHT,
        InputType::number("strength", &[0.001], "Scales the curvature.").range(0.0, 0.01),
    ],
    outputs: &[OutputType::float(
        "value",
        "0.5 − strength × the Laplacian, held in 0..1: above 0.5 on ridges.",
    )],
    example: Example::with(r#""height": "@hills", "strength": 0.01"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let [x, y] = node.slopes(node.float("height"));
    let laplacian = node.slopes(x)[0] + node.slopes(y)[1];
    Ok(vec![laplacian.mul_add(-node.float("strength"), node.constant(0.5)).saturate().into()])
}
