//! Dilation and erosion.

use matgraph_filters::Grow;

use super::prelude::*;
use super::shared::filter::{AREA, read_all, without_ringing};

pub(super) const NODE: NodeType = NodeType {
    name: "grow",
    category: Category::Filter,
    help: "Dilates what is bright by a disc, or with a negative radius erodes it.",
    inputs: &[
        InputType::source("The picture to grow."),
        InputType::number("radius", &[0.01], "The disc's radius. It must not vary.")
            .range(-0.1, 0.1),
        AREA,
    ],
    outputs: &[OutputType::shared("The greatest value within the disc, or the least.")],
    example: Example::with(r#""source": "@badge.mask", "radius": 0.04"#),
    lower: read_all,
};

pub(super) fn passes(passes: &mut Passes) -> Made {
    let (source, to_texels) = (passes.input("source")?, passes.frame.texel.recip() as f32);
    let radius = passes.numbers(&["radius"], |node| vec![node.float("radius") * to_texels])?;
    Ok(without_ringing(passes.filter_each(Grow(passes.edge), &source, &radius)?))
}
