//! A honeycomb.

use super::prelude::*;
use super::shared::noise::SEED;
use super::shared::pattern::{self, BEVEL, MORTAR, Tile};
use crate::lower::length;

pub(super) const NODE: NodeType = NodeType {
    name: "hexagons",
    category: Category::Pattern,
    help: "Hexagonal tiles with a corner up. In a tile they stretch a little, to fit an even number of rows.",
    inputs: &[
        InputType::number("frequency", &[6.0], "Hexagons along a unit of x.").range(1.0, 64.0),
        MORTAR,
        BEVEL,
        SEED,
    ],
    outputs: pattern::OUTPUTS,
    example: Example::with(r#""frequency": 4, "mortar": 0.02, "bevel": 0.04"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    /// The distance between rows, in widths.
    const PITCH: f32 = 0.866_025_4;
    let frequency = node.float("frequency");
    let cells =
        node.flat_cells([frequency, frequency / PITCH], [node.constant(1.0), node.constant(2.0)]);
    let [x, y, _] = cells.position;
    // The even rows' middles make one rectangular lattice, and the odd rows' another.
    let even = [x.round(), (y * 0.5).round() * 2.0];
    let odd = [x.floor() + 0.5, (y * 0.5).floor().affine(2.0, 1.0)];
    let reach = |[column, row]: [Traced<'a>; 2]| {
        let across = (x - column).abs();
        across.max(across.mul_add(node.constant(0.5), (y - row).abs() * 0.75))
    };
    let middle = [0, 1].map(|axis| reach(even).if_less(reach(odd), even[axis], odd[axis]));
    let [width, pitch] = node.cell_size(&cells);
    let (across, down) = (x - middle[0], y - middle[1]);
    // The slanted sides are 1 / hypot(0.5 / width, 0.75 / pitch) apart.
    let slanted = (width * pitch).div_or_zero(length(&[pitch * 0.5, width * 0.75]));
    let edge = ((0.5 - across.abs()) * width)
        .min((0.5 - across.abs() * 0.5 - down.abs() * 0.75) * slanted);
    let tile = Tile {
        edge: edge.clamp(node.constant(0.0), width * 0.5),
        id: cells.id(&[middle[0].floor(), middle[1]], node.still()),
        local: [across + 0.5, down.affine(0.75, 0.5)].map(|part| part.assume(0.0, 1.0)),
        centered: [(across * width, width, 0.5), (down * pitch, pitch, 2.0 / 3.0)]
            .map(|(part, cell, cells)| node.reaching(part, || cell * cells)),
        cells,
        // The harmonic mean over the three pairs of sides.
        size: [(width * slanted * 3.0).div_or_zero(width * 2.0 + slanted); 2],
        roundness: node.constant(0.0),
    };
    Ok(pattern::outputs(node, &tile))
}
