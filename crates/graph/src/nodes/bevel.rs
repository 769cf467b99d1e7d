//! A height from a mask.

use matgraph_ir::noise::Curve;

use super::prelude::*;
use super::shared::filter::{AREA, MASK, distances, read_exactly};

pub(super) const NODE: NodeType = NodeType {
    name: "bevel",
    category: Category::Filter,
    help: "Raises a mask, with sloping sides inside its outline.",
    inputs: &[
        MASK,
        InputType::number("width", &[0.02], "How far inside the outline the top is reached.")
            .range(0.0, 0.2),
        InputType::keyword(
            "curve",
            "linear",
            &["linear", "smooth", "round"],
            "The sides' profile: a chamfer, an S, or a parabola that meets the top level.",
        ),
        AREA,
    ],
    outputs: &[OutputType::float("value", "0 outside the mask, and 1 on top.")],
    example: Example::with(r#""mask": "@badge.mask", "width": 0.1"#),
    lower,
};

pub(super) fn passes(passes: &mut Passes) -> Made {
    let mask = passes.input("mask")?;
    distances(passes, &mask[0])
}

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let inside = -read_exactly(node, &node.textures()[0]);
    let rise = |curve| node.eased_rise(inside, node.constant(0.0), node.float("width"), curve);
    let height = match node.keyword("curve") {
        "linear" => rise(Curve::Linear),
        "smooth" => rise(Curve::Smooth),
        _ => (rise(Curve::Linear) * (2.0 - rise(Curve::Linear))).saturate(),
    };
    Ok(vec![height.into()])
}
