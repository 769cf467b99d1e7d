//! The inputs of the noises, and value noise itself, which `hash` uses for its soft edges.

use crate::lower::{Cells, Fade, FadeRange, Pattern, Seeding, linear_step};
use crate::nodes::prelude::*;
use matgraph_ir::noise::{Algorithm, Curve, Function, Interpolation};

pub(crate) const FREQUENCY: InputType =
    InputType::number("frequency", &[8.0], "Cells in a unit: one number, or one for each axis.")
        .width(Width::Position)
        .range(1.0, 64.0);

pub(crate) const SEED: InputType =
    InputType::number("seed", &[0.0], "Picks another random pattern.").range(0.0, 1000.0);

pub(crate) const SPEED: InputType =
    InputType::number("speed", &[0.0], "New random values each second.").range(0.0, 4.0);

pub(crate) const SHIFT: InputType = InputType::flag(
    "shift",
    true,
    "Moves the lattice by a part of a cell that follows the seed. Without it the noise is 0.5 on every corner, such as the origin, and octaves share their grid lines.",
);

/// The lattice, moved if the input [`SHIFT`] says so.
pub(crate) fn shifted<'a>(node: &Instance, cells: Cells<'a>, seeding: Seeding<'a>) -> Cells<'a> {
    if node.flag("shift") { cells.shifted(seeding) } else { cells }
}

pub(crate) const ALGORITHM: InputType = InputType::keyword(
    "algorithm",
    "integer",
    &["integer", "sine", "fract"],
    "`integer` is the same on every device. The others are for porting 2D shaders.",
);

pub(crate) fn algorithm(node: &Instance) -> Algorithm {
    let algorithm =
        node.choice("algorithm", &[Algorithm::Integer, Algorithm::Sine, Algorithm::Fract]);
    let weakness = match algorithm {
        Algorithm::Integer => return algorithm,
        Algorithm::Sine => "the `sine` hash gives different values on different devices",
        Algorithm::Fract => {
            "the `fract` hash nearly repeats, decays far out and can differ between devices"
        }
    };
    node.warn(
        Some("algorithm"),
        weakness,
        "use `integer` unless you are matching an existing shader",
    );
    algorithm
}

/// The value of the cell that holds `cells`' position plus `shift`, which is 0 or ½.
pub(crate) fn stepped<'a>(node: &Instance<'a, '_>, cells: Cells<'a>, shift: f32) -> Signal<'a> {
    let algorithm = algorithm(node);
    let seeding = node.animated(algorithm);
    // The cell's index, ramping from one to the next over `width`.
    let index = |axis: usize, width: Traced<'a>| {
        let (cell, within) = (cells.position[axis].floor(), cells.position[axis].fract() + shift);
        let entered =
            if shift == 0.0 { linear_step(within, width) - 1.0 } else { node.constant(0.0) };
        cell + (entered + linear_step(within - 1.0, width)).frozen()
    };
    let cell = [0, 1, 2].map(|axis| match shift {
        0.0 => cells.position[axis].floor(),
        _ => index(axis, node.constant(0.0)),
    });
    let exact = cells.at(&cell).hash(algorithm, seeding);
    // Interpolating linearly between the cells, at such an index, is a box filter.
    let smooth = node.with_edges(exact, &cells.position, || {
        let width = |axis| node.cells_in_pixel(&cells, axis).min(node.constant(1.0));
        let function = Function::Value(algorithm, Interpolation::Corners(Curve::Linear));
        cells.at(&[0, 1, 2].map(|axis| index(axis, width(axis)))).call(function, seeding, &[])[0]
    });
    faded_cells(node, smooth, &cells, FadeRange::CELLS, || node.constant(1.0)).into()
}

/// `exact`, which is made of an even spread of random numbers in 0..1, one for each of `cells`. Its
/// value fades to 0.5 over `range`.
pub(crate) fn faded_cells<'a>(
    node: &Instance<'a, '_>,
    exact: Traced<'a>,
    cells: &Cells<'a>,
    range: FadeRange,
    slope_kept: impl FnOnce() -> Traced<'a>,
) -> Traced<'a> {
    node.faded(exact, || Fade {
        pattern: Pattern::Random,
        mean: node.constant(0.5),
        kept: node.unless_repeated(cells, node.kept(cells, range)),
        slope_kept: slope_kept(),
    })
}
