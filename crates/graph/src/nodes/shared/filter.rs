//! What the filters have in common.

use matgraph_filters::{Blur, Distance};
use matgraph_ir::Domain;

use crate::lower::Context;
use crate::nodes::prelude::*;

pub(crate) const AREA: InputType = InputType::number(
    "area",
    &[0.0, 0.0, 1.0, 1.0],
    "The rectangle [x0, y0, x1, y1] that is filtered, outside a tile. Beyond it the edge is held.",
)
.width(Width::Parts(4))
.range(-4.0, 4.0);

pub(crate) const MASK: InputType =
    InputType::number("mask", &[0.0], "It counts as set above 0.5.").resampled();

pub(crate) const METHOD: InputType = InputType::keyword(
    "method",
    "auto",
    &["auto", "filter", "point"],
    "`filter` looks at the whole neighbourhood, through buffers. `point` needs none, and works anywhere in a world. `auto` is `filter` in a tile.",
);

/// Whether a node with a [`METHOD`] is a filter.
pub(crate) fn is_filter(passes: &Passes) -> bool {
    match passes.keyword("method") {
        "auto" => passes.domain() == Domain::Tile,
        method => method == "filter",
    }
}

/// The definition of a node whose one output has a texture for each part.
pub(crate) fn read_all<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let textures = node.textures();
    Ok(vec![Signal::from_fn(textures.len(), |part| node.read(&textures[part]))])
}

/// A texture's exact value at the node's position.
pub(crate) fn read_exactly<'a>(node: &Instance<'a, '_>, texture: &Texture) -> Traced<'a> {
    node.read_at(texture, node.uv(texture))
}

/// Textures with creases or hard edges, beside which a cubic through the texels would ring.
pub(crate) fn without_ringing(textures: Vec<Texture>) -> Vec<Texture> {
    textures.iter().map(|texture| texture.read_by(Spline::BSpline)).collect()
}

/// A texture for each part of an input that need not tile.
pub(crate) fn untiled_input(passes: &mut Passes, name: &str) -> Made {
    passes.fill(|node| {
        let context = Context { must_tile: [false; 3], ..node.context };
        Ok(node.sample(name, context)?.parts().to_vec())
    })
}

/// `parts` under a Gaussian blur whose standard deviation is the input `radius` times `scale`.
pub(crate) fn blurred(passes: &mut Passes, parts: &[Texture], scale: f32) -> Made {
    let to_texels = scale / passes.frame.texel as f32;
    let numbers = if passes.varies("radius")? {
        let shape =
            passes.numbers(&[], |node| [1.0, 1.0, 0.0].map(|it| node.constant(it)).into())?;
        [shape, passes.fill(|node| Ok(vec![node.float("radius").abs() * to_texels]))?].concat()
    } else {
        passes.numbers(&[], |node| {
            [to_texels, to_texels, 0.0].map(|it| node.float("radius") * it).into()
        })?
    };
    passes.filter_each(Blur(passes.edge), parts, &numbers)
}

/// The signed distance to a mask's outline, and the x and y of the way there.
pub(crate) fn distances(passes: &mut Passes, mask: &Texture) -> Made {
    let ([width, height], texel) =
        (passes.frame.size.map(|side| side as f32), passes.frame.texel as f32);
    let filter = Distance { edge: passes.edge, texel, diagonal: width.hypot(height) * texel };
    Ok(without_ringing(passes.filter(filter, [mask])?))
}
