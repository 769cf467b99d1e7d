//! White noise.

use super::prelude::*;
use super::shared::noise::{self, ALGORITHM, FREQUENCY, SEED, SPEED};

pub(super) const NODE: NodeType = NodeType {
    name: "hash",
    category: Category::Noise,
    help: "A random value for each cell.",
    inputs: &[FREQUENCY, SEED, SPEED, ALGORITHM],
    outputs: &[OutputType::float("value", "In 0..1.")],
    example: Example::with(""),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    Ok(vec![noise::stepped(node, node.noise_cells(), 0.0)])
}
