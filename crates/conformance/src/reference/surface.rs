//! What follows from a height, by finite differences.

use super::vector::{dot, length, normalized, saturate, times, turned};
use super::{Node, Outputs, Parts, float, only, part};
use crate::Point;

/// Far less than a comparison moves a sample by, so that a step in a height spoils only the
/// samples that are on it.
const STEP: f64 = 1e-8;

/// A second difference divides rounding errors by its step twice, and so needs a longer one.
const SECOND_STEP: f64 = 2e-5;

fn along(axis: usize, distance: f64) -> Point {
    [0, 1, 2].map(|each| if each == axis { distance } else { 0.0 })
}

/// The derivatives of an input by the position that the node is sampled at.
pub(super) fn local_gradient(node: &Node, name: &str) -> Point {
    gradient_of(node, |node| node.float(name))
}

/// The same for anything that follows from the node.
pub(super) fn gradient_of(node: &Node, value: impl Fn(&Node) -> f64) -> Point {
    let at = |way| value(&node.elsewhere(move |node| node.place().moved(way)));
    let slope = |axis| (at(along(axis, STEP)) - at(along(axis, -STEP))) / (2.0 * STEP);
    [0, 1, 2].map(|axis| if axis < node.axes() { slope(axis) } else { 0.0 })
}

fn final_height(node: &Node, axis: usize, distance: f64) -> f64 {
    let sample = node.sample.with_final_moved(along(axis, distance));
    Node { sample, ..node.clone() }.float("height")
}

fn unit_normal(node: &Node, strength: f64) -> Parts {
    let slope =
        |axis| (final_height(node, axis, STEP) - final_height(node, axis, -STEP)) / (2.0 * STEP);
    normalized(&[-strength * slope(0), strength * slope(1), 1.0])
}

pub(super) fn normal(node: &Node) -> Outputs {
    only(unit_normal(node, node.float("strength")))
}

pub(super) fn displace(node: &Node) -> Outputs {
    let amount = node.float("amount");
    vec![
        ("offset", vec![node.float("height") * amount]),
        ("normal", unit_normal(node, amount * node.float("bumpiness"))),
    ]
}

pub(super) fn normal_blend(node: &Node) -> Outputs {
    let (a, b) = (node.parts("a"), node.parts("b"));
    let slope = |normal: &[f64], axis| part(normal, axis) / part(normal, 2).max(1e-4);
    let sum = |axis| slope(&a, axis) + node.float("amount") * slope(&b, axis);
    only(normalized(&[sum(0), sum(1), 1.0]))
}

pub(super) fn slope(node: &Node) -> Outputs {
    float(length(&unit_normal(node, node.float("strength"))[..2]))
}

/// Taken on the smoother side of the sample, so as not to reach across a step or a crease.
fn second_difference(node: &Node, axis: usize) -> f64 {
    let step = SECOND_STEP * super::ties::step_factor(node);
    let [back, ahead] = [-step, step]
        .map(|step| [0.0, 1.0, 2.0, 3.0, 4.0].map(|steps| final_height(node, axis, steps * step)));
    let roughness = |heights: &[f64]| dot(heights, &[1.0, -4.0, 6.0, -4.0, 1.0]).abs();
    let heights = if roughness(&back) < roughness(&ahead) { back } else { ahead };
    dot(&heights, &[2.0, -5.0, 4.0, -1.0]) / step.powi(2)
}

pub(super) fn curvature(node: &Node) -> Outputs {
    let laplacian = second_difference(node, 0) + second_difference(node, 1);
    float(saturate(0.5 - node.float("strength") * laplacian))
}

pub(super) fn ambient_occlusion(node: &Node) -> Outputs {
    let (pairs, height) = (node.float("samples"), node.float("height"));
    let shade = |pair: u32| {
        let part = ((f64::from(pair) + 1.0) / pairs).sqrt();
        let way = turned([part, 0.0, 0.0], 22.5 + f64::from(pair) * 0.190_983 * 360.0);
        let at = |side: f64| {
            let step =
                move |node: &Node| node.place().moved(times(way, side * node.float("radius")));
            node.elsewhere(step).float("height")
        };
        let distance = (part * node.float("radius")).abs();
        let above = (at(1.0) + at(-1.0)) / 2.0 - height;
        let rise = (above * node.float("strength") / distance).max(0.0);
        rise / (rise + 0.5)
    };
    float(1.0 - (0..pairs as u32).map(shade).sum::<f64>() / pairs)
}
