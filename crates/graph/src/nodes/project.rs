//! A 2D picture inside a volume.

use super::prelude::*;
use crate::lower::PLANES;

pub(super) const NODE: NodeType = NodeType {
    name: "project",
    category: Category::Space,
    help: "In a volume, the source as a 2D picture that is the same all along the third axis. Its noises and shapes are the 2D ones, at their cost. In 2D it is just the source.",
    inputs: &[
        InputType::source("The picture to sample."),
        InputType::keyword(
            "plane",
            "xz",
            PLANES.0,
            "The axes that become the picture's x and y. `xz` is the ground of a world whose y is up.",
        ),
    ],
    outputs: &[OutputType::shared("The source as sampled.")],
    example: Example::with(r#""source": "@land""#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    Ok(vec![node.sample("source", node.context.flat())?])
}
