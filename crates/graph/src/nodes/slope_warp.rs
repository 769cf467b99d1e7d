//! Slides a source down a slope.

use super::prelude::*;
use super::shared::surface::HEIGHT;

pub(super) const NODE: NodeType = NodeType {
    name: "slope_warp",
    category: Category::Space,
    help: "The source, slid downhill on another picture, or along its contours.",
    inputs: &[
        InputType::source("The picture to sample."),
        HEIGHT,
        InputType::number("amount", &[0.005], "How far it slides where the slope is 1.")
            .range(-0.05, 0.05),
        InputType::number(
            "angle",
            &[0.0],
            "Turns the slide, in degrees. 90 swirls along the contours.",
        )
        .range(-180.0, 180.0),
    ],
    outputs: &[OutputType::shared("The source as sampled.")],
    example: Example::with(r#""source": "@checker", "height": "@hills", "amount": 0.02"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let [x, y, z] = node.local_gradient(node.float("height"));
    let [cos, sin] = (node.float("angle") / 360.0).direction();
    let uphill = [x * cos - y * sin, x * sin + y * cos, z];
    Ok(vec![node.sample("source", node.context.moved(uphill, node.float("amount")))?])
}
