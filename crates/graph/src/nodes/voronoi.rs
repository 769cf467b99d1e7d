//! Cells around random points.

use super::prelude::*;
use super::shared::noise::{FREQUENCY, SEED, SPEED};
use crate::lower::{dot, length};
use crate::noise::{Algorithm, Function, Metric, Search, Slot};

pub(super) const NODE: NodeType = NodeType {
    name: "voronoi",
    category: Category::Noise,
    help: "One random point in each square, and the cells of space nearest to each. Distances are in squares.",
    inputs: &[FREQUENCY, SEED, SPEED, InputType::number("jitter", &[1.0], "How far points stray: 0 is a regular grid, and 1, the most, fills the square."), InputType::keyword("metric", "euclidean", &["euclidean", "manhattan", "chebyshev"], "How distance is measured.")],
    outputs: &[OutputType::float("distance", "The distance to the nearest point."), OutputType::float("second", "The distance to the second nearest."),
 OutputType::float("edge", "The distance to the cell's edge. For the other metrics, half of `second` − `distance`."),
 OutputType::float("id", "A random number in 0..1 for each cell, which stays as the points move."),
 OutputType::new("local", Width::Position, "The way from the nearest point to the sample.")],
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (cells, axes) = (node.noise_cells(), node.axes());
    let metric = node.choice("metric", &[Metric::Euclidean, Metric::Manhattan, Metric::Chebyshev]);
    let (seeding, jitter) = (node.animated(Algorithm::Integer), (Slot::Jitter, node.float("jitter").saturate()));
    let nearest = cells.call(Function::Voronoi(metric, Search::Nearest), seeding, &[jitter]);
    let beyond = |search| {
        let [x, y, z, _] = nearest;
        let known = [jitter, (Slot::NearestX, x), (Slot::NearestY, y), (Slot::NearestZ, z)];
        cells.call(Function::Voronoi(metric, search), seeding, &known)
    };
    let offset = |point: [Real<'a>; 4]| Signal::from_fn(axes, |axis| cells.position[axis].fract() - point[axis]);
    let distance = |offset: Signal<'a>| match metric {
        Metric::Euclidean => length(offset.parts()),
        Metric::Manhattan | Metric::Chebyshev => metric.measure(offset.parts()),
    };

    let local = offset(nearest);
    let (first, second) = (distance(local), distance(offset(beyond(Search::Second))));
    let edge = if metric == Metric::Euclidean {
        let other = offset(beyond(Search::Edge));
        let (middle, across) = (local.zip(other, |a, b| (a + b) * 0.5), other.zip(local, |a, b| a - b));
        dot(middle.parts(), across.parts()).over(length(across.parts()))
    } else {
        (second - first) * 0.5
    };
    let cell = [0, 1, 2].map(|axis| cells.position[axis].floor() + nearest[axis].floor());
    let id = cells.id(&cell[..axes], node.still());

    // The means are those at full jitter, for the three metrics in 2D and then in 3D.
    let means = [[[0.43, 0.70, 0.16], [0.54, 0.88, 0.17], [0.38, 0.62, 0.12]], [[0.52, 0.71, 0.12], [0.76, 1.04, 0.14], [0.42, 0.57, 0.08]]];
    let [near, next, border] = node.choice("metric", &means[axes - 2]);
    let kept = node.kept(&cells, 0.9);
    Ok(vec![
        node.faded(first, kept, near, 0.18),
        node.faded(second, kept, next, 0.17),
        node.faded(edge.at_least(0.0), node.kept(&cells, 1.2), border, 0.12),
        node.faded(id, node.kept(&cells, 0.4), 0.5, 0.29),
        local,
    ])
}
