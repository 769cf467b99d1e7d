//! Perlin's kind of noise.

use super::prelude::*;
use super::shared::noise::{self, FREQUENCY, SEED, SHIFT, SPEED};
use matgraph_ir::noise::{Algorithm, Function};

pub(super) const NODE: NodeType = NodeType {
    name: "gradient_noise",
    category: Category::Noise,
    help: "Smooth noise from a random slope at each corner. It is less blocky than value noise.",
    inputs: &[FREQUENCY, SEED, SPEED, SHIFT],
    outputs: &[OutputType::float("value", "In 0..1, centred on 0.5.")],
    example: Example::with(""),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let cells = node.noise_cells();
    let seeding = node.animated(Algorithm::Integer);
    let value = noise::shifted(node, cells, seeding).call(Function::Gradient, seeding, &[])[0];
    let cycles = if node.axes() == 2 { 0.68 } else { 0.62 };
    Ok(vec![node.faded_noise(value, &cells, cycles).into()])
}
