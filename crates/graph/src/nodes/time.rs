//! When the sample is.

use super::prelude::*;

pub(super) const NODE: NodeType = NodeType {
    name: "time",
    category: Category::Input,
    help: "The time, wrapped into the loop if the graph has one.",
    inputs: &[],
    outputs: &[OutputType::float("value", "Seconds.")],
    example: Example::with("")
        .through(r#""type": "wave", "frequency": [2, 0], "phase": "@node", "shape": "saw""#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    node.warn_of_time();
    Ok(vec![(node.time() * node.context.time_scale).into()])
}
