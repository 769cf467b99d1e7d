//! Distances to shapes, and gradients.

use super::vector::{
    add, box_distance, divide, dot, length, rise, saturate, segment_distance, subtract, times,
    turned,
};
use super::{Node, Outputs, float};
use crate::Point;

fn offset(node: &Node) -> Point {
    node.place().offset_from(node.vector("center"))
}

fn shape(node: &Node, distance: f64) -> Outputs {
    vec![("distance", vec![distance]), ("mask", vec![rise(-distance, 0.0, node.float("softness"))])]
}

pub(super) fn circle(node: &Node) -> Outputs {
    shape(node, length(&offset(node)) - node.float("radius"))
}

pub(super) fn rounded_box(node: &Node) -> Outputs {
    let half = &node.vector("size").map(|size| size.abs() / 2.0)[..node.axes()];
    let roundness = half.iter().copied().fold(node.float("roundness").max(0.0), f64::min);
    let distance = |offset| box_distance(&turned(offset, -node.float("rotate")), half, roundness);
    shape(node, node.place().nearest(node.vector("center"), length(half), distance))
}

/// The outline through `count` corners at even angles from the top, with `radii` in turn.
fn outline(node: &Node, count: usize, radii: [f64; 2]) -> Outputs {
    let corner = |at: usize| {
        turned([0.0, -radii[at % 2], 0.0], node.float("rotate") + 360.0 * at as f64 / count as f64)
    };
    let corners: Vec<Point> = (0..count).map(corner).collect();
    let distance = |offset| outline_distance(offset, &corners);
    shape(node, node.place().nearest(node.vector("center"), radii[0], distance))
}

fn outline_distance([x, y, _]: Point, corners: &[Point]) -> f64 {
    let (mut nearest, mut is_inside) = (f64::MAX, false);
    for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        nearest = nearest.min(segment_distance([x, y, 0.0], a, b));
        let crosses = (a[1] > y) != (b[1] > y);
        is_inside ^= crosses && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]);
    }
    if is_inside { -nearest } else { nearest }
}

pub(super) fn polygon(node: &Node) -> Outputs {
    outline(node, node.float("sides") as usize, [node.float("radius").abs(); 2])
}

pub(super) fn star(node: &Node) -> Outputs {
    let radii = [1.0, saturate(node.float("inner"))].map(|part| part * node.float("radius").abs());
    outline(node, 2 * node.float("points") as usize, radii)
}

pub(super) fn line(node: &Node) -> Outputs {
    let (start, end) = (node.vector("start"), node.vector("end"));
    let middle = times(add(start, end), 0.5);
    let to_axis =
        |offset| segment_distance(add(middle, turned(offset, -node.float("rotate"))), start, end);
    let radius = length(&subtract(end, middle));
    shape(node, node.place().nearest(middle, radius, to_axis) - node.float("width") / 2.0)
}

pub(super) fn smooth_union(node: &Node) -> Outputs {
    let (a, b, radius) = (node.float("a"), node.float("b"), node.float("radius"));
    let least = |a: f64, b: f64| {
        let share = rise(b - a, -radius, radius);
        b + (a - b) * share - radius.max(0.0) * share * (1.0 - share)
    };
    let distance = match node.keyword("mode").as_str() {
        "union" => least(a, b),
        "intersection" => -least(-a, -b),
        "subtraction" => -least(-a, b),
        mode => panic!("the reference has no mode `{mode}`"),
    };
    shape(node, distance)
}

pub(super) fn linear_gradient(node: &Node) -> Outputs {
    let start = node.vector("start");
    let (way, span) = (subtract(node.place().position, start), subtract(node.vector("end"), start));
    float(saturate(divide(dot(&way, &span), dot(&span, &span))))
}

pub(super) fn radial_gradient(node: &Node) -> Outputs {
    let part = (length(&offset(node)) / node.float("radius").abs()).min(1.0);
    vec![("value", vec![1.0 - part]), ("dome", vec![(1.0 - part * part).sqrt()])]
}
