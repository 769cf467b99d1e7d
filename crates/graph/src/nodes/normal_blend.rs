//! Detail on a normal.

use super::prelude::*;

pub(super) const NODE: NodeType = NodeType {
    name: "normal_blend",
    category: Category::Surface,
    help: "Adds the slopes of two normals, which gives the normal of the sum of their heights.",
    inputs: &[
        InputType::number("a", &[0.0, 0.0, 1.0], "The base normal.")
            .socket()
            .width(Width::Parts(3)),
        InputType::number("b", &[0.0, 0.0, 1.0], "The detail.").socket().width(Width::Parts(3)),
        InputType::number("amount", &[1.0], "Scales the detail's slopes."),
    ],
    outputs: &[OutputType::new(
        "value",
        Width::Parts(3),
        "The unit normal in tangent space, with green up.",
    )],
    example: Example::with(r#""a": "@swell", "b": "@bumps""#).signed(),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let a = node.tilt(node.signal("a"), node.constant(1.0));
    let b = node.tilt(node.signal("b"), node.float("amount"));
    Ok(vec![node.upright(a[0] + b[0], a[1] + b[1])])
}
