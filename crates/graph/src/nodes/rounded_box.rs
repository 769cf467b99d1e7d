//! A rectangle or a block.

use super::prelude::*;
use super::shared::shape::{self, CENTER, SOFTNESS};

pub(super) const NODE: NodeType = NodeType {
    name: "rounded_box",
    category: Category::Shape,
    help: "A rectangle with round corners, or such a block in a volume.",
    inputs: &[
        CENTER,
        InputType::number("size", &[0.7], "Its extent along each axis.").width(Width::Position),
        InputType::number("roundness", &[0.1], "The radius of its corners.").range(0.0, 0.5),
        SOFTNESS,
    ],
    outputs: shape::OUTPUTS,
    example: Example::with("").showing("mask"),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (offset, half) = (shape::offset(node), node.vector("size").map(|size| size.abs() * 0.5));
    let beyond: Vec<Traced> =
        (0..node.axes()).map(|axis| offset[axis].abs() - half[axis]).collect();
    let roundness = half[..node.axes()]
        .iter()
        .fold(node.float("roundness").at_least(0.0), |most, &half| most.min(half));
    shape::outputs(node, shape::box_distance(&beyond, roundness), node.pixel_extent())
}
