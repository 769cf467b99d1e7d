//! What `bricks` and `hexagons` have in common: tiles with joints between them.

use std::f32::consts::PI;

use crate::lower::{Cells, Edge, Fade, FadeRange, Pattern, linear_step, narrowed};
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
    /// The lattice that the tiles lie on.
    pub(crate) cells: Cells<'a>,
    /// The distances between opposite joints, for antialiasing: those of a rectangle that loses the
    /// same share of its area to a joint.
    pub(crate) size: [Traced<'a>; 2],
    /// The radius of that rectangle's corners.
    pub(crate) roundness: Traced<'a>,
}

/// The values of [`OUTPUTS`].
pub(crate) fn outputs<'a>(node: &Instance<'a, '_>, tile: &Tile<'a>) -> Vec<Signal<'a>> {
    let gap = node.float("mortar").at_least(0.0) * 0.5;
    let profile = |bevel: Traced<'a>| {
        let inset = bevel.mul_add(node.constant(0.5), gap);
        let exact = linear_step(tile.edge - inset, bevel);
        let smooth = node.with_edge(exact, || tile.joint(node.pixel_size(tile.edge), inset, bevel));
        node.faded(smooth, || {
            let kept = node.kept_on_all_axes(&tile.cells, FadeRange::PIECES);
            Fade { pattern: Pattern::Regular, mean: tile.mean(gap, bevel), kept, slope_kept: kept }
        })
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

impl<'a> Tile<'a> {
    /// The distance from a joint's middle to a tile's.
    fn inradius(&self) -> Traced<'a> {
        self.size[0].min(self.size[1]) * 0.5
    }

    /// A `bevel` whose middle is `inset` from the joint's, under a `pixel` of this size.
    fn joint(&self, pixel: Traced<'a>, inset: Traced<'a>, bevel: Traced<'a>) -> Edge<'a> {
        let width = bevel.max(narrowed(pixel, self.inradius() - inset));
        // The filter spreads the joint inward, where the contours of an a×b tile are shorter, by
        // 4/(a + b) of themselves for each unit. So it is widened by what its area would lose. Its
        // mean depth grows by w²/(24·inset) for a narrow filter and w/4 for a wide one.
        let deepening = width.mul_add(width, -(bevel * bevel))
            / width.mul_add(width.constant(4.0), inset * 24.0).at_least(1e-30);
        let shortening = inset.constant(4.0).div_or_zero(self.size[0] + self.size[1]);
        let middle = deepening.mul_add(inset * shortening, inset);
        // A pixel over a narrow joint also covers some of the tile beyond it.
        let beyond =
            ((width * 0.5 - middle - self.edge) * (1.0 / width.at_least(1e-30))).at_least(0.0);
        let mean = (linear_step(self.edge - middle, width) + beyond).saturate();
        Edge { distance: self.edge - inset, width, mean }
    }

    /// The mean of a profile that rises from 0 at `gap` from the joint's middle to 1 over `bevel`.
    fn mean(&self, gap: Traced<'a>, bevel: Traced<'a>) -> Traced<'a> {
        let [a, b] = self.size;
        // The share of the tile that lies this far in, or further.
        let share = |depth: Traced<'a>| {
            let corner = depth.if_zero(depth, (self.roundness - depth).at_least(0.0));
            let sides = (a - depth * 2.0).at_least(0.0) * (b - depth * 2.0).at_least(0.0);
            (sides - corner * corner * (4.0 - PI)).div_or_zero(a * b)
        };
        // The mean is that of the share over the bevel's depths. It is a parabola up to the tile's
        // middle, and Gauss's two points, at ½ ± 1/√12, integrate a parabola exactly.
        let run = bevel.min((self.inradius() - gap).at_least(0.0));
        let [near, far] = [0.211_324_87, 0.788_675_1].map(|at| share(run * at + gap));
        ((near + far) * 0.5 * bevel.if_zero(a.constant(1.0), run / bevel)).saturate()
    }
}
