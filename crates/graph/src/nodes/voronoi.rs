//! Cells around random points.

use super::prelude::*;
use super::shared::noise::{self, FREQUENCY, SEED, SPEED};
use crate::lower::{Fade, FadeRange, Pattern, dot, length};
use matgraph_ir::noise::{Algorithm, Function, Metric, Search, Slot};

pub(super) const NODE: NodeType = NodeType {
    name: "voronoi",
    category: Category::Noise,
    help: "One random point in each square, and the cells of space nearest to each. Distances are in squares.",
    inputs: &[
        FREQUENCY,
        SEED,
        SPEED,
        InputType::number(
            "jitter",
            &[1.0],
            "How far points stray: 0 is a regular grid, and 1, the most, fills the square.",
        ),
        InputType::keyword(
            "metric",
            "euclidean",
            &["euclidean", "manhattan", "chebyshev"],
            "How distance is measured.",
        ),
        InputType::number(
            "offset",
            &[0.0],
            "Added to the position, as by a `warp` of amount 1, but for all the outputs at once.",
        )
        .width(Width::Position)
        .range(-0.2, 0.2),
    ],
    outputs: &[
        OutputType::float("distance", "The distance to the nearest point."),
        OutputType::float("second", "The distance to the second nearest."),
        OutputType::float(
            "edge",
            "The distance to the cell's edge. For the other metrics, half of `second` − `distance`.",
        ),
        OutputType::float(
            "id",
            "A random number in 0..1 for each cell, which stays as the points move.",
        ),
        OutputType::new("local", Width::Position, "The way from the nearest point to the sample."),
    ],
    example: Example::with(r#""frequency": 5"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let node = &node.moved(node.vector("offset"));
    let (cells, axes) = (node.noise_cells(), node.axes());
    node.warn_if_clamped("jitter", 1.0, "a point stays in its own square");
    let metric = node.choice("metric", &[Metric::Euclidean, Metric::Manhattan, Metric::Chebyshev]);
    let (seeding, jitter) =
        (node.animated(Algorithm::Integer), (Slot::Jitter, node.float("jitter").saturate()));
    let nearest = cells.call(Function::Voronoi(metric, Search::Nearest), seeding, &[jitter]);
    let beyond = |search| {
        let [x, y, z, _] = nearest;
        let known = [jitter, (Slot::NearestX, x), (Slot::NearestY, y), (Slot::NearestZ, z)];
        cells.call(Function::Voronoi(metric, search), seeding, &known)
    };
    let offset = |point: [Traced<'a>; 4]| {
        Signal::from_fn(axes, |axis| cells.position[axis].seamless_fract() - point[axis])
    };
    let distance = |offset: Signal<'a>| match metric {
        Metric::Euclidean => length(offset.parts()),
        Metric::Manhattan | Metric::Chebyshev => metric.measure(offset.parts()),
    };

    let local = offset(nearest);
    let (first, second) = (distance(local), distance(offset(beyond(Search::Second))));
    let edge = if metric == Metric::Euclidean {
        let other = offset(beyond(Search::Edge));
        let (middle, across) =
            (local.zip(other, |a, b| (a + b) * 0.5), other.zip(local, |a, b| a - b));
        dot(middle.parts(), across.parts()).div_or_zero(length(across.parts()))
    } else {
        (second - first) * 0.5
    };
    let cell = [0, 1, 2].map(|axis| cells.position[axis].seamless_floor() + nearest[axis].floor());
    let id = cells.id(&cell[..axes], node.still());

    let [near, next, border] = node.choice("metric", &MEANS[3 * (axes - 2)..]);
    let faded = |exact, cycles, [none, half, full]: [f32; 3]| {
        let parabola = [2.0 * (none + full) - 4.0 * half, 4.0 * half - 3.0 * none - full, none];
        // With no jitter and four pixels to a cell, a distance can be a plane across each pixel.
        let range = FadeRange { start: 0.25, ..FadeRange::waves(cycles) };
        node.faded(exact, || Fade {
            pattern: Pattern::Jittered,
            mean: jitter.1.polynomial(parabola),
            kept: node.unless_repeated(&cells, node.kept_on_all_axes(&cells, range)),
            slope_kept: node
                .kept_on_two_axes(&cells, FadeRange { start: FadeRange::PIECES.start, ..range }),
        })
    };
    Ok(vec![
        faded(first, 0.8, near).into(),
        faded(second, 0.8, next).into(),
        faded(edge.at_least(0.0), 1.3, border).into(),
        noise::faded_cells(node, id, &cells, FadeRange::CELLS, || node.constant(1.0)).into(),
        node.as_position(local.parts()),
    ])
}

/// For the three metrics in 2D and then in 3D, and for `distance`, `second` and `edge`: the mean at
/// jitter 0, ½ and 1, measured at random points. A parabola joins them, and the test
/// `a_generator_far_finer_than_a_pixel_is_its_mean` holds it to exact samples in between.
const MEANS: [[[f32; 3]; 3]; 6] = [
    [[0.383, 0.396, 0.43], [0.7, 0.702, 0.699], [0.167, 0.169, 0.166]],
    [[0.5, 0.506, 0.541], [0.833, 0.858, 0.876], [0.167, 0.176, 0.168]],
    [[0.333, 0.35, 0.382], [0.667, 0.644, 0.621], [0.167, 0.147, 0.12]],
    [[0.48, 0.492, 0.521], [0.703, 0.712, 0.717], [0.125, 0.129, 0.127]],
    [[0.75, 0.742, 0.765], [1.0, 1.031, 1.052], [0.125, 0.145, 0.143]],
    [[0.375, 0.395, 0.421], [0.625, 0.597, 0.579], [0.125, 0.101, 0.079]],
];
