//! Exact derivatives.

use super::prelude::*;

pub(super) const NODE: NodeType = NodeType {
    name: "derivative",
    category: Category::Surface,
    help: "The exact derivatives of a value by the position that this node is sampled at. They can be differentiated again.",
    inputs: &[InputType::number("value", &[0.0], "What to differentiate.").socket()],
    outputs: &[
        OutputType::new("gradient", Width::Position, "The derivatives as a vector."),
        OutputType::float("x", "Along x."),
        OutputType::float("y", "Along y."),
        OutputType::float("z", "Along z, or 0 in 2D."),
    ],
    example: Example::with(r#""value": "@hills""#)
        .through(r#""type": "remap", "value": "@node", "from": [-3, 3]"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let gradient = node.local_gradient(node.float("value"));
    Ok([node.as_position(&gradient)].into_iter().chain(gradient.map(Signal::from)).collect())
}
