//! Where the sample is.

use super::prelude::*;

pub(super) const NODE: NodeType = NodeType {
    name: "position",
    category: Category::Input,
    help: "The position that is sampled. x runs right and y runs down.",
    inputs: &[],
    outputs: &[
        OutputType::new("value", Width::Position, "The position."),
        OutputType::float("x", "Its first part."),
        OutputType::float("y", "Its second part."),
        OutputType::float("z", "Its third part, or 0 in 2D."),
    ],
    example: Example::with(""),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    node.warn_of_seam(
        None,
        "the position does not repeat",
        "use `wave`, or set the domain to `plane`",
    );
    let seen = node.context.seen();
    Ok([node.as_position(&seen)].into_iter().chain(seen.map(Signal::from)).collect())
}
