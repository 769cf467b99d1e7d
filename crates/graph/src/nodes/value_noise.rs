//! Interpolated lattice values.

use super::prelude::*;
use super::shared::noise::{self, ALGORITHM, FREQUENCY, SEED, SPEED};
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
    // Along each axis, interpolating keeps a part of the lattice values' deviation.
    let fades = [
        (0.0, 1.0),
        (0.42, 0.817),
        (0.45, 0.863),
        (0.46, 0.885),
        (0.42, 0.902),
        (0.28, 0.691),
        (0.41, 0.951),
    ];
    let (cycles, part): (f32, f32) = node.choice("interpolation", &fades);
    Ok(vec![node.faded(
        value,
        node.kept(&cells, cycles),
        0.5,
        0.289 * part.powi(node.axes() as i32),
    )])
}
