//! A disc or a ball.

use std::f32::consts::{PI, TAU};

use super::prelude::*;
use super::shared::shape::{self, CENTER, Outline, RADIUS, SOFTNESS};
use crate::lower::length;

pub(super) const NODE: NodeType = NodeType {
    name: "circle",
    category: Category::Shape,
    help: "A disc, or a ball in a volume.",
    inputs: &[
        CENTER,
        RADIUS,
        SOFTNESS,
        shape::ROTATE.help("It changes nothing, but lets one shape be swapped for another."),
        shape::PLANE.help("Nor does this. For a disc on the ground, `project` a circle."),
    ],
    outputs: shape::OUTPUTS,
    example: Example::with("").showing("mask"),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    shape::outputs(node, length(&shape::offset(node)) - node.float("radius"), || {
        let radius = node.float("radius").at_least(0.0);
        Outline {
            area: radius * radius * PI,
            perimeter: radius * TAU,
            reach: [radius; 2],
            widest_filter: radius,
        }
    })
}
