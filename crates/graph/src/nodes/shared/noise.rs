//! The inputs of the noises, and value noise itself, which `hash` uses for its soft edges.

use crate::lower::{Cells, Seeding, edge};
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

/// The value of the cell that holds `cells`' position plus `shift`, blended with its neighbours'
/// where a pixel straddles an edge.
pub(crate) fn stepped<'a>(node: &Instance<'a, '_>, cells: Cells<'a>, shift: f32) -> Signal<'a> {
    let algorithm = algorithm(node);
    let seeding = node.animated(algorithm);
    let widths = [0, 1, 2].map(|axis| node.cells_in_pixel(&cells, axis).min(node.constant(1.0)));
    let position = [0, 1, 2].map(|axis| {
        let (cell, within) = (cells.position[axis].floor(), cells.position[axis].fract() + shift);
        let crossed =
            if shift == 0.0 { edge(within, widths[axis]) - 1.0 } else { node.constant(0.0) };
        cell + (crossed + edge(within - 1.0, widths[axis])).frozen()
    });
    if widths.iter().all(|width| width.known() == Some(0.0)) {
        let position = if shift == 0.0 { cells.position.map(Number::floor) } else { position };
        return cells.at(&position).hash(algorithm, seeding).into();
    }
    let function = Function::Value(algorithm, Interpolation::Corners(Curve::Linear));
    let value = cells.at(&position).call(function, seeding, &[])[0];
    // Until cells are smaller than pixels, the soft edges are all the filter that is needed.
    let kept = (node.kept(&cells, 0.4) * (4.0 / 3.0)).saturate();
    node.faded(value, kept, 0.5, 0.29)
}
