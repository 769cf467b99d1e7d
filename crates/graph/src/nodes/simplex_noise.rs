//! Noise on triangles and tetrahedra.

use super::prelude::*;
use super::shared::noise::{self, FREQUENCY, SEED, SHIFT, SPEED};
use matgraph_ir::noise::{Algorithm, Function};

pub(super) const NODE: NodeType = NodeType {
    name: "simplex_noise",
    category: Category::Noise,
    help: "Smooth noise on a grid of triangles, with no grain along the axes. A tile has an even number of rows, and a `tile3d` a multiple of three cells along each axis.",
    inputs: &[FREQUENCY, SEED, SPEED, SHIFT],
    outputs: &[OutputType::float("value", "In 0..1, centred on 0.5.")],
    example: Example::with(""),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let multiples =
        if node.axes() == 2 { [1.0, 2.0, 0.0] } else { [3.0; 3] }.map(|it| node.constant(it));
    let cells = node.cells(node.vector("frequency"), &multiples[..node.axes()]);
    let seeding = node.animated(Algorithm::Integer);
    let value = noise::shifted(node, cells, seeding).call(Function::Simplex, seeding, &[])[0];
    let cycles = if node.axes() == 2 { 0.85 } else { 1.0 };
    Ok(vec![node.faded_noise(value, &cells, cycles).into()])
}
