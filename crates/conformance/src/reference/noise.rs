//! The noises, as sums over every lattice point that could matter.

use super::lattice::{Lattice, signed, unit};
use super::vector::{
    add, dot, ease, fract, hermite, length, normalized, saturate, subtract, times,
};
use super::{Node, Outputs, float};
use crate::Point;

fn lattice_value(node: &Node) -> (Lattice, impl Fn(Point) -> f64 + use<>) {
    assert_eq!(node.keyword("algorithm"), "integer", "a float hash has no value in f64");
    let lattice = Lattice::of_noise(node, [1.0; 2]);
    (lattice, move |cell| lattice.draw(cell, |words| [unit(words[0]); 3])[0])
}

pub(super) fn hash(node: &Node) -> Outputs {
    let (lattice, value) = lattice_value(node);
    float(value(lattice.position.map(f64::floor)))
}

fn interpolate(interpolation: &str, [a, b, c, d]: [f64; 4], t: f64) -> f64 {
    match interpolation {
        "catmull_rom" => hermite([b, c], [(c - a) / 2.0, (d - b) / 2.0], t),
        "cubic" => hermite([b, c], [c - a, d - b], t),
        "b_spline" => {
            let inner = |t: f64| 3.0 * t.powi(3) - 6.0 * t.powi(2) + 4.0;
            (a * (1.0 - t).powi(3) + b * inner(t) + c * inner(1.0 - t) + d * t.powi(3)) / 6.0
        }
        curve => b + (c - b) * ease(curve, t),
    }
}

pub(super) fn value(node: &Node) -> Outputs {
    let ((lattice, value), interpolation) = (lattice_value(node), node.keyword("interpolation"));
    let mut values: Vec<f64> = lattice.around(-1, 2).into_iter().map(value).collect();
    for &at in &lattice.position[..lattice.axes] {
        let rows = values.as_chunks().0.iter();
        values = rows.map(|&row| interpolate(&interpolation, row, fract(at))).collect();
    }
    float(values[0])
}

/// A direction on a diamond, or on an octahedron.
fn slope(lattice: &Lattice, cell: Point) -> Point {
    lattice.draw(cell, |[first, second, ..]| {
        let (x, y) = (signed(first), signed(second));
        if lattice.axes == 2 {
            let doubled = signed(first << 1);
            return [doubled, (1.0 - doubled.abs()).copysign(x), 0.0];
        }
        match 1.0 - x.abs() - y.abs() {
            z if z < 0.0 => [(1.0 - y.abs()).copysign(x), (1.0 - x.abs()).copysign(y), z],
            z => [x, y, z],
        }
    })
}

pub(super) fn gradient(node: &Node) -> Outputs {
    let lattice = Lattice::of_noise(node, [1.0; 2]).shifted(node);
    let share = |corner| {
        let way = subtract(lattice.position, corner);
        let weight: f64 = way.iter().map(|part| ease("smoother", 1.0 - part.abs())).product();
        weight * dot(&slope(&lattice, corner), &way)
    };
    let reach = if lattice.axes == 2 { 0.536 } else { 0.564 };
    float(0.5 + 0.5 * lattice.around(0, 1).into_iter().map(share).sum::<f64>() / reach)
}

pub(super) fn simplex(node: &Node) -> Outputs {
    let lattice =
        Lattice::of_noise(node, if node.axes() == 2 { [1.0, 2.0] } else { [3.0; 2] }).shifted(node);
    let mut named = lattice;
    named.counts =
        lattice.counts.map(|counts| times(counts, if lattice.axes == 3 { 6.0 } else { 1.0 }));
    let bump = |cell, corner, radius_squared: f64| {
        let way = subtract(lattice.position, corner);
        (radius_squared - dot(&way, &way)).max(0.0).powi(4) * dot(&slope(&named, cell), &way)
    };
    let sum = if lattice.axes == 2 {
        let share = |cell: Point| bump(cell, add(cell, [fract(cell[1] / 2.0), 0.0, 0.0]), 0.8);
        lattice.around(-2, 2).into_iter().map(share).sum::<f64>() / 0.0916
    } else {
        let skewed = |point: Point, by: f64| add(point, [point.iter().sum::<f64>() * by; 3]);
        let mut cubes = lattice;
        cubes.position = skewed(lattice.position, 1.0 / 3.0);
        // A tile knows a corner by its place in sixths, which repeats along the axes.
        let name = |cell| {
            if lattice.counts.is_some() {
                times(skewed(cell, -1.0 / 6.0), 6.0).map(f64::round)
            } else {
                cell
            }
        };
        let share = |cell| bump(name(cell), skewed(cell, -1.0 / 6.0), 0.5);
        cubes.around(-1, 2).into_iter().map(share).sum::<f64>() / 0.009_25
    };
    float(0.5 + 0.5 * sum)
}

pub(super) fn voronoi(node: &Node) -> Outputs {
    let lattice = Lattice::of_noise(node, [1.0; 2]).moved(node.vector("offset"));
    let metric = node.keyword("metric");
    let spread = saturate(node.float("jitter")) * 0.499_99;
    let locate = |cell| {
        let random = lattice.draw(cell, |[_, x, y, z]| [x, y, z].map(signed));
        let mut point = add(cell, add([0.5; 3], times(random, spread)));
        point[lattice.axes..].fill(0.0);
        let way = subtract(lattice.position, point);
        let distance = match metric.as_str() {
            "euclidean" => length(&way),
            "manhattan" => way.iter().map(|part| part.abs()).sum(),
            "chebyshev" => way.iter().fold(0.0, |most, part| part.abs().max(most)),
            _ => panic!("the reference has no metric `{metric}`"),
        };
        (distance, way, cell)
    };
    let mut points: Vec<_> = lattice.around(-3, 3).into_iter().map(locate).collect();
    points.select_nth_unstable_by(1, |a, b| a.0.total_cmp(&b.0));
    let ((distance, way, cell), second) = (points[0], points[1].0);
    let to_bisector = |&(_, other, _): &(f64, Point, Point)| {
        dot(&times(add(way, other), 0.5), &normalized(&subtract(other, way)))
    };
    let edge = match metric.as_str() {
        "euclidean" => points[1..].iter().map(to_bisector).fold(f64::MAX, f64::min),
        _ => (second - distance) / 2.0,
    };
    vec![
        ("distance", vec![distance]),
        ("second", vec![second]),
        ("edge", vec![edge]),
        ("id", vec![lattice.id(cell, 0)]),
        (
            "local",
            (0..node.graph.axes())
                .map(|axis| if axis < lattice.axes { way[axis] } else { 0.0 })
                .collect(),
        ),
    ]
}
