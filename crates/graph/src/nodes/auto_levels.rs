//! Spreads a source over 0..1.

use matgraph_filters::{Extremes, Histogram};

use super::prelude::*;
use super::shared::filter::{AREA, read_all};

pub(super) const NODE: NodeType = NodeType {
    name: "auto_levels",
    category: Category::Filter,
    help: "Makes a source's least value 0 and its greatest 1. A vector's parts are scaled together, but for a fourth, which is alpha. A flat source gives 0.5.",
    inputs: &[
        InputType::source("The picture to spread."),
        InputType::keyword(
            "mode",
            "stretch",
            &["stretch", "equalize"],
            "`equalize` also makes all values between equally common, so that a threshold of 0.3 leaves 30% below it.",
        ),
        AREA,
    ],
    outputs: &[OutputType::shared("From 0 to 1.")],
    example: Example::with(r#""source": "@hills", "mode": "equalize""#),
    lower: read_all,
};

pub(super) fn passes(passes: &mut Passes) -> Made {
    let mut source = passes.input("source")?;
    let alpha = source.split_off(source.len().min(3));
    let ends = passes.filter(Extremes, &source)?;
    let table = passes.filter(Histogram, &source)?[0].read_by(Spline::BSpline);
    let spread = passes.fill(|node| {
        let (zero, uv) = (node.constant(0.0), node.uv(&source[0]));
        let [low, high] =
            [0, 1].map(|end| node.texel(&ends[end].read_by(Spline::Nearest), [zero; 2]));
        let part = |part: &Texture| {
            let value = node.read_at(&part.read_by(Spline::Nearest), uv);
            let mut share = (value - low).div_or_zero(high - low);
            if node.keyword("mode") == "equalize" {
                // The spline rounds the table's ends, so they are stretched again.
                let table = Texture { edge: Edge::Clamp, ..table.clone() };
                let [first, own, last] = [zero, share, zero + 1.0].map(|share| {
                    node.texel(&table, [share.affine(Histogram::BINS as f32, 1.0), zero])
                });
                share = (own - first).div_or_zero(last - first);
            }
            (high - low).if_zero(node.constant(0.5), share.saturate())
        };
        Ok(source.iter().map(part).collect())
    })?;
    Ok(spread.into_iter().chain(alpha).map(Texture::picture).collect())
}
