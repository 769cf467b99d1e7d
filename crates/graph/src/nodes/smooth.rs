//! Easing curves.

use super::prelude::*;
use matgraph_ir::noise::Curve;

pub(super) const NODE: NodeType = NodeType {
    name: "smooth",
    category: Category::Math,
    help: "Clamps a value to 0..1, then eases it.",
    inputs: &[
        InputType::number("value", &[0.5], "What to change.").socket().width(Width::Shared),
        InputType::keyword(
            "curve",
            "smooth",
            &["step", "linear", "smooth", "smoother"],
            "`step` is 0 below one half, else 1.",
        ),
    ],
    outputs: &[OutputType::shared("In 0..1.")],
    example: Example::with(r#""value": "@cone""#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (value, half) = (node.signal("value"), node.constant(0.5));
    let part = |part| match node
        .choice("curve", &[Curve::Step, Curve::Linear, Curve::Smooth, Curve::Smoother])
    {
        Curve::Step => node.rise(value, part, half, half),
        curve => value.part(part).saturate().eased(curve),
    };
    Ok(vec![Signal::from_fn(value.width(), part)])
}
