//! The inverse of `normal`.

use matgraph_filters::Integrate;

use super::prelude::*;
use super::shared::filter::AREA;

pub(super) const NODE: NodeType = NodeType {
    name: "height_from_normal",
    category: Category::Filter,
    help: "The height whose normals best fit a normal map.",
    inputs: &[
        InputType::number("normal", &[0.0, 0.0, 1.0], "In tangent space, with green up.")
            .width(Width::Parts(3))
            .range(-1.0, 1.0)
            .resampled(),
        InputType::number("strength", &[0.1], "How tall a height of 1 is, as for `normal`.")
            .range(0.0, 0.5),
        AREA,
    ],
    outputs: &[OutputType::float("value", "The height, with a mean of 0.5.")],
    example: Example::with(r#""normal": "@swell", "strength": 0.35"#),
    lower,
};

/// The steepest slope that is believed. A normal that lies flat would have an endless one.
const STEEPEST: f32 = 100.0;

pub(super) fn passes(passes: &mut Passes) -> Made {
    let texel = passes.frame.texel as f32;
    let rises = passes.fill(|node| {
        let [x, y, z] = node.sample("normal", node.context)?.array();
        let run = z.max(x.abs().max(y.abs()) * STEEPEST.recip());
        Ok(vec![(x * -texel).div_or_zero(run), (y * texel).div_or_zero(run)])
    })?;
    passes.filter(Integrate(passes.edge), &rises)
}

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    Ok(vec![(node.read(&node.textures()[0]).div_or_zero(node.float("strength")) + 0.5).into()])
}
