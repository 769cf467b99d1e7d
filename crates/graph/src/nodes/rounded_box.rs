//! A rectangle or a block.

use std::f32::consts::{PI, TAU};

use super::prelude::*;
use super::shared::shape::{self, CENTER, Outline, SOFTNESS};

pub(super) const NODE: NodeType = NodeType {
    name: "rounded_box",
    category: Category::Shape,
    help: "A rectangle with round corners, or such a block in a volume.",
    inputs: &[
        CENTER,
        InputType::number("size", &[0.7], "Its extent along each axis.").width(Width::Position),
        InputType::number("roundness", &[0.1], "The radius of its corners.").range(0.0, 0.5),
        SOFTNESS,
        shape::ROTATE,
        shape::PLANE,
    ],
    outputs: shape::OUTPUTS,
    example: Example::with("").showing("mask"),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let half = node.vector("size").map(|size| size.abs() * 0.5);
    let roundness = half[..node.axes()]
        .iter()
        .fold(node.float("roundness").at_least(0.0), |most, &half| most.min(half));
    let [cos, sin] = (node.float("rotate") / 360.0).direction().map(Number::abs);
    let reach = [half[0] * cos + half[1] * sin, half[1] * cos + half[0] * sin];
    // Upright, the nearest middle has the nearest outline.
    let copies = [0, 1].map(|axis| {
        if shape::is_turned(node) {
            shape::copies_in_reach(node, axis, reach[axis] * 2.0)
        } else {
            1
        }
    });
    let distance = shape::nearest_copy(node, node.vector("center"), &copies, |offset| {
        let offset = shape::turned(node, offset, -1.0);
        let beyond: Vec<Traced> =
            (0..node.axes()).map(|axis| offset[axis].abs() - half[axis]).collect();
        shape::box_distance(&beyond, roundness)
    });
    shape::outputs(node, distance, || Outline {
        area: half[0] * half[1] * 4.0 - roundness * roundness * (4.0 - PI),
        perimeter: (half[0] + half[1]) * 4.0 - roundness * (8.0 - TAU),
        reach,
        widest_filter: widest_filter(node, half, reach),
    })
}

/// A whole side can run along a border: a box that fills its cell has no edge to smooth.
fn widest_filter<'a>(
    node: &Instance<'a, '_>,
    half: [Traced<'a>; 3],
    reach: [Traced<'a>; 2],
) -> Traced<'a> {
    let gaps = shape::gaps_to_borders(node, reach).into_iter().map(|gap| gap * 2.0);
    gaps.chain(half[1..node.axes()].iter().copied()).fold(half[0], Traced::min)
}
