//! Interpolated lattice values.

use super::prelude::*;
use super::shared::noise::{self, ALGORITHM, FREQUENCY, SEED, SPEED};
use crate::lower::FadeRange;
use matgraph_ir::noise::{Curve, Function, Interpolation};

pub(super) const NODE: NodeType = NodeType {
    name: "value_noise",
    category: Category::Noise,
    help: "The values that `hash` gives, placed on the cells' corners and interpolated.",
    inputs: &[
        FREQUENCY,
        SEED,
        SPEED,
        ALGORITHM,
        InputType::keyword(
            "interpolation",
            "smoother",
            Interpolation::KEYWORDS,
            "`smoother` and `b_spline` have continuous curvature. `catmull_rom` and `cubic` overshoot.",
        ),
    ],
    outputs: &[OutputType::float("value", "In 0..1, but for overshoot.")],
    example: Example::with(""),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (cells, interpolation) =
        (node.noise_cells(), node.choice("interpolation", &Interpolation::ALL));
    if interpolation == Interpolation::Corners(Curve::Step) {
        return Ok(vec![noise::stepped(node, cells, 0.5)]);
    }
    let algorithm = noise::algorithm(node);
    let value =
        cells.call(Function::Value(algorithm, interpolation), node.animated(algorithm), &[])[0];
    // For each interpolation: see `FadeRange::waves`. The first, `step`, does not come here.
    let waves =
        FadeRange::waves(node.choice("interpolation", &[0.0, 0.42, 0.45, 0.46, 0.42, 0.28, 0.41]));
    // Where a pixel just fits a cell, the value at its centre is its mean, so nothing may fade yet.
    // So is the slope, if it is linear.
    let late = FadeRange { start: FadeRange::CELLS.start, ..waves };
    let slope = if interpolation == Interpolation::Corners(Curve::Linear) { late } else { waves };
    // A spline's slope at a lattice point is its mean over the cells on either side, so it fades only
    // if the pixel averages along another axis too.
    let slope_kept = || match interpolation {
        Interpolation::Corners(_) => node.kept(&cells, slope),
        _ => node.kept_on_two_axes(&cells, slope),
    };
    Ok(vec![noise::faded_cells(node, value, &cells, late, slope_kept).into()])
}
