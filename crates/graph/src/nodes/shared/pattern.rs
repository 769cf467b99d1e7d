//! What `bricks` and `hexagons` have in common: tiles with joints between them.

use crate::lower::edge;
use crate::nodes::prelude::*;

pub(crate) const MORTAR: InputType =
    InputType::number("mortar", &[0.01], "The width of the joints.").range(0.0, 0.05);

pub(crate) const BEVEL: InputType =
    InputType::number("bevel", &[0.01], "The distance over which a tile rises from a joint.")
        .range(0.0, 0.05);

pub(crate) const OUTPUTS: &[OutputType] = &[
    OutputType::float("height", "0 in the joints, rising over the bevel to 1."),
    OutputType::float("edge", "The distance to the middle of the nearest joint."),
    OutputType::float("id", "A random number in 0..1 for each tile."),
    OutputType::new("local", Width::Parts(2), "The position in the tile, from 0 to 1."),
    OutputType::float("mask", "0 in the joints and 1 on the tiles."),
    OutputType::new(
        "centered",
        Width::Parts(2),
        "The way from the tile's middle, along the axes of `local` but in the units of `edge`, so that a circle stays round.",
    ),
];

/// The tile under a sample.
pub(crate) struct Tile<'a> {
    pub(crate) edge: Traced<'a>,
    pub(crate) id: Traced<'a>,
    pub(crate) local: [Traced<'a>; 2],
    pub(crate) centered: [Traced<'a>; 2],
    /// The distances between opposite joints.
    pub(crate) size: [Traced<'a>; 2],
    /// How much antialiasing leaves of the pattern.
    pub(crate) kept: Traced<'a>,
}

/// The values of [`OUTPUTS`].
pub(crate) fn outputs<'a>(node: &Instance<'a, '_>, tile: &Tile<'a>) -> Vec<Signal<'a>> {
    let (gap, pixel) = (node.float("mortar").at_least(0.0) * 0.5, node.pixel_extent());
    let profile = |bevel: Traced<'a>| {
        let (inset, width) = (bevel.mul_add(node.constant(0.5), gap), bevel.max(pixel));
        let near = edge(tile.edge - inset, width);
        if pixel.known() == Some(0.0) {
            return near;
        }
        // A pixel over a narrow joint also covers some of the tile beyond it.
        let beyond = (width * 0.5 - tile.edge - inset).div_or_zero(width).at_least(0.0);
        let [along, across] =
            tile.size.map(|size| (1.0 - (inset * 2.0).div_or_zero(size)).saturate());
        let soft = (along * across).mix((near + beyond).saturate(), tile.kept);
        bevel.if_zero(soft.frozen(), soft)
    };
    vec![
        profile(node.float("bevel").at_least(0.0)).into(),
        tile.edge.into(),
        tile.id.into(),
        Signal::from_parts(&tile.local),
        profile(node.constant(0.0)).into(),
        Signal::from_parts(&tile.centered),
    ]
}
