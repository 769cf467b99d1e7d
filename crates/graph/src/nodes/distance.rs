//! The distance to any mask's outline.

use super::prelude::*;
use super::shared::filter::{AREA, MASK, distances, read_exactly};

pub(super) const NODE: NodeType = NodeType {
    name: "distance",
    category: Category::Filter,
    help: "The signed distance field of any mask. If the mask never crosses 0.5, the distance is the area's diagonal.",
    inputs: &[MASK, AREA],
    outputs: &[
        OutputType::float("value", "The distance to where the mask crosses 0.5, negative inside."),
        OutputType::new("nearest", Width::Position, "The way from the sample to there."),
    ],
    example: Example::with(r#""mask": "@checker""#)
        .through(r#""type": "remap", "value": "@node", "from": [-0.09, 0.09]"#),
    lower,
};

pub(super) fn passes(passes: &mut Passes) -> Made {
    let mask = passes.input("mask")?;
    distances(passes, &mask[0])
}

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let [value, x, y] = [0, 1, 2].map(|index| read_exactly(node, &node.textures()[index]));
    Ok(vec![value.into(), node.as_position(&[x, y])])
}
