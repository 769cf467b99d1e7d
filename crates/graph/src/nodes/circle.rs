//! A disc or a ball.

use super::prelude::*;
use super::shared::shape::{self, CENTER, RADIUS, SOFTNESS};
use crate::lower::length;

pub(super) const NODE: NodeType = NodeType {
    name: "circle",
    category: Category::Shape,
    help: "A disc, or a ball in a volume.",
    inputs: &[CENTER, RADIUS, SOFTNESS],
    outputs: shape::OUTPUTS,
    example: Example::with("").showing("mask"),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    shape::outputs(node, length(&shape::offset(node)) - node.float("radius"), node.pixel_extent())
}
