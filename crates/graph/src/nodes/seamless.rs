//! Makes a photograph tile.
//!
//! Near the edges it fades into a copy that is moved by half its size. A plain fade of two unrelated
//! pictures loses contrast, so their detail is divided by the length of the weights, which keeps its
//! variance.

use matgraph_filters::Blur;
use matgraph_ir::noise::Curve;

use super::prelude::*;
use super::shared::filter::{AREA, read_all, untiled_input};

pub(super) const NODE: NodeType = NodeType {
    name: "seamless",
    category: Category::Filter,
    help: "Makes any picture repeat with no seam, at its full contrast. Its middle stays as it is.",
    inputs: &[
        InputType::source("Usually a photograph."),
        InputType::number(
            "overlap",
            &[0.15],
            "How far in from each edge it changes, as a part of its size.",
        )
        .range(0.01, 0.5),
        AREA.help("The rectangle [x0, y0, x1, y1] that is made to repeat, outside a tile."),
    ],
    outputs: &[OutputType::shared("The source, repeating in any domain.")],
    example: Example::with(r#""source": "@cells", "area": [0, 0, 0.5, 0.5]"#),
    lower: read_all,
};

/// The standard deviation of what counts as lighting rather than detail, as a part of the picture.
const LIGHTING: f32 = 0.15;

pub(super) fn passes(passes: &mut Passes) -> Made {
    passes.edge = Edge::Repeat;
    let (source, size) = (untiled_input(passes, "source")?, passes.frame.size);
    let deviations = [LIGHTING * size[0] as f32, LIGHTING * size[1] as f32, 0.0];
    let numbers = passes.numbers(&[], |node| deviations.map(|it| node.constant(it)).into())?;
    let lighting = passes.filter_each(Blur(Edge::Clamp), &source, &numbers)?;
    let parts = passes.fill(|node| {
        let (uv, overlap) = (node.uv(&source[0]), node.float("overlap").between(1e-3, 0.5));
        let kept = uv.map(|part| (part.min(1.0 - part) / overlap).saturate().eased(Curve::Smooth));
        let copies = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|is_moved| {
            let [across, down] =
                [0, 1].map(|axis| if is_moved[axis] == 1 { 1.0 - kept[axis] } else { kept[axis] });
            // By whole texels, so that nothing is softened.
            let half = |axis: usize| (is_moved[axis] * (size[axis] / 2)) as f32 / size[axis] as f32;
            (across * down, [0, 1].map(|axis| uv[axis] + half(axis)))
        });
        let boost = 1.0 / crate::lower::length(&copies.map(|copy| copy.0)).at_least(0.5);
        let part = |(own, light): (&Texture, &Texture)| {
            let [faded, lit] = [own, light].map(|texture| {
                let values =
                    copies.map(|(_, uv)| node.read_at(&texture.read_by(Spline::Nearest), uv));
                crate::lower::dot(&values, &copies.map(|copy| copy.0))
            });
            (faded - lit).mul_add(boost - 1.0, faded).between(own.range.low, own.range.high)
        };
        Ok(source.iter().zip(&lighting).map(part).collect())
    })?;
    Ok(parts.into_iter().map(Texture::picture).collect())
}
