//! Flood fill.

use matgraph_filters::Islands;

use super::prelude::*;
use super::shared::filter::{AREA, MASK};
use super::shared::noise::SEED;

pub(super) const NODE: NodeType = NodeType {
    name: "islands",
    category: Category::Filter,
    help: "Flood fill: finds each connected region of a mask, so that each can have its own colour, tilt or pattern. Regions that meet only at a corner are apart. Outside the mask all outputs are 0.",
    inputs: &[MASK, SEED, AREA],
    outputs: &[
        OutputType::float("id", "A random number in 0..1 for each region."),
        OutputType::new("local", Width::Parts(2), "From 0 to 1 across the region's bounding box."),
        OutputType::new("center", Width::Parts(2), "The middle of that box."),
        OutputType::new("size", Width::Parts(2), "Its width and height."),
        OutputType::float("area", "The region's area."),
    ],
    example: Example::with(r#""mask": "@blobs""#),
    lower,
};

/// The filter's outputs, and then the mask, which places their edges between texels.
pub(super) fn passes(passes: &mut Passes) -> Made {
    let (mask, texel) = (passes.input("mask")?, passes.frame.texel as f32);
    let extent = passes.frame.size[0].max(passes.frame.size[1]) as f32 * texel;
    let found = passes.filter(Islands { edge: passes.edge, texel, extent }, &mask)?;
    let found = found.iter().map(|texture| texture.read_by(Spline::Nearest));
    Ok(found.chain([mask[0].read_by(Spline::Linear)]).collect())
}

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (textures, level) = (node.textures(), node.constant(0.5_f32.next_up()));
    let ([corner, sides], uv) =
        (textures[0].area.map(|it| it.map(|it| it as f32)), node.uv(&textures[0]));
    let [name, x, y, width, height, area, mask] =
        std::array::from_fn(|at| node.read_at(&textures[at], uv));
    let inside = node.rise(mask.into(), 0, level, level);
    let (center, size) = ([x, y], [width, height]);
    let local = [0, 1].map(|axis| {
        let offset = uv[axis] * sides[axis] - center[axis];
        let offset =
            if textures[0].edge == Edge::Repeat { offset - offset.round() } else { offset };
        (offset.div_or_zero(size[axis]) + 0.5).saturate()
    });
    let id = node.still().salted(name.to_word()).number();
    let outputs = [&[id][..], &local, &[x + corner[0], y + corner[1]], &size, &[area]];
    Ok(outputs.map(|parts| Signal::from_parts(parts).map(|part| part * inside)).into())
}
