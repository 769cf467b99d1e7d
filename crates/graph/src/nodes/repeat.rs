//! Copies of a source in a grid.

use super::prelude::*;
use super::shared::noise::SEED;
use matgraph_ir::noise::UNIT;

pub(super) const NODE: NodeType = NodeType {
    name: "repeat",
    category: Category::Space,
    help: "The source's unit square, shrunk into each cell of a grid.",
    inputs: &[
        InputType::source("The picture to sample."),
        InputType::number("count", &[2.0], "Copies in a unit: one number, or one for each axis.")
            .width(Width::Position)
            .range(1.0, 32.0),
        InputType::flag("reseed", false, "Whether each copy has its own seed."),
        SEED,
    ],
    outputs: &[
        OutputType::shared("The source as sampled."),
        OutputType::float("id", "A random number in 0..1 for each copy."),
    ],
    example: Example::with(r#""source": "@badge.mask", "count": 3"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let cells = node.cells(node.vector("count"), &[node.constant(1.0); 3][..node.axes()]);
    let id = cells.id(&cells.position.map(Number::floor), node.still());
    let mut context = node.context.placed(cells.position.map(Traced::fract));
    if node.flag("reseed") {
        context = context.reseeded((id * UNIT).to_word());
    }
    Ok(vec![node.sample("source", context)?, id.into()])
}
