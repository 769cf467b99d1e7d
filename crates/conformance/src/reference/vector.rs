//! School geometry and easing.

use crate::Point;

pub(super) fn add(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|axis| a[axis] + b[axis])
}

pub(super) fn subtract(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|axis| a[axis] - b[axis])
}

pub(super) fn times(a: Point, factor: f64) -> Point {
    a.map(|part| part * factor)
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(super) fn length(a: &[f64]) -> f64 {
    dot(a, a).sqrt()
}

pub(super) fn normalized(a: &[f64]) -> Vec<f64> {
    a.iter().map(|&part| divide(part, length(a))).collect()
}

/// Turns x and y clockwise, y being down.
pub(super) fn turned([x, y, z]: Point, degrees: f64) -> Point {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [x * cos - y * sin, x * sin + y * cos, z]
}

pub(super) fn segment_distance(point: Point, start: Point, end: Point) -> f64 {
    let (span, way) = (subtract(end, start), subtract(point, start));
    length(&subtract(way, times(span, saturate(divide(dot(&way, &span), dot(&span, &span))))))
}

/// The distance to a box about the origin, with corners of this radius.
pub(super) fn box_distance(point: &[f64], half: &[f64], roundness: f64) -> f64 {
    let beyond = point.iter().zip(half).map(|(at, half)| at.abs() - (half - roundness));
    let outside = length(&beyond.clone().map(|part| part.max(0.0)).collect::<Vec<_>>());
    (if outside > 0.0 { outside } else { beyond.fold(f64::MIN, f64::max) }) - roundness
}

pub(super) fn divide(a: f64, b: f64) -> f64 {
    if b == 0.0 { 0.0 } else { a / b }
}

pub(super) fn fract(value: f64) -> f64 {
    value - value.floor()
}

pub(super) fn saturate(value: f64) -> f64 {
    value.clamp(0.0, 1.0)
}

pub(super) fn mix(a: f64, b: f64, t: f64) -> f64 {
    a + (b - a) * t
}

/// 0 up to `low` and 1 from `high` on. With no room between them, a step at `low`.
pub(super) fn rise(value: f64, low: f64, high: f64) -> f64 {
    if high > low { saturate((value - low) / (high - low)) } else { f64::from(value >= low) }
}

pub(super) fn ease(curve: &str, t: f64) -> f64 {
    match curve {
        "step" => f64::from(t >= 0.5),
        "linear" => t,
        "smooth" => 3.0 * t.powi(2) - 2.0 * t.powi(3),
        "smoother" => 6.0 * t.powi(5) - 15.0 * t.powi(4) + 10.0 * t.powi(3),
        _ => panic!("the reference has no curve `{curve}`"),
    }
}

/// The cubic from `start` to `end` with these slopes at its ends.
pub(super) fn hermite([start, end]: [f64; 2], slopes: [f64; 2], t: f64) -> f64 {
    let (square, cube) = (t * t, t * t * t);
    (2.0 * cube - 3.0 * square + 1.0) * start
        + (cube - 2.0 * square + t) * slopes[0]
        + (3.0 * square - 2.0 * cube) * end
        + (cube - square) * slopes[1]
}
