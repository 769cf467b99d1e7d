//! Gradient noise: a random slope at each lattice point.

use super::Curve;
use super::hash::{PointKey, SIGNED_UNIT};
use super::lattice::{
    Formula, Lattice, LatticePoint, Layout, Site, SiteHash, dot, locate, mix_corners,
};
use crate::number::{Lifted, Number, unrolled};

/// A direction spread evenly over a diamond, or over an octahedron in 3D. It needs no table or
/// root, and bounds the noise more tightly than a unit vector, which leaves more contrast.
#[derive(Clone, Copy)]
pub(super) struct Direction;

impl SiteHash for Direction {
    const PARTS: usize = 3;

    fn site(self) -> Site {
        Site::Gradient
    }

    #[inline(always)]
    fn hash_site<N: Number, L: Layout>(self, point: &LatticePoint<N>, seed: N) -> [N; 3] {
        let key = PointKey::new::<L>(point, seed);
        let (unit, first) = (seed.constant(SIGNED_UNIT), key.random::<0>());
        if const { L::AXES == 2 } {
            let x = first.word_add(first).to_float();
            return [x, (unit - x.abs()).flip_sign(first), x];
        }
        // The corners of the square fold under, to make the octahedron's lower half.
        let second = key.random::<1>();
        let (x, y) = (first.to_float(), second.to_float());
        let z = unit - x.abs() - y.abs();
        let fold = z.min(z.constant(0.0));
        [x + fold.flip_sign(first), y + fold.flip_sign(second), z]
    }
}

/// The height that the slope at a lattice point reaches at `offset` from it.
#[inline(always)]
pub(super) fn rise<N: Number, L: Layout, T: Lifted<N>>([x, y, z]: [N; 3], offset: [T; 3]) -> T {
    dot::<T, L>([T::lift(x), T::lift(y), T::lift(z)], offset)
}

#[derive(Clone, Copy)]
pub(super) struct GradientNoise;

impl Formula for GradientNoise {
    const INTERLEAVES: bool = true;
    const READS_CORNERS: bool = true;

    #[inline(always)]
    fn evaluate<N: Number, L: Layout, T: Lifted<N>>(
        self,
        lattice: &Lattice<'_, N, L>,
        position: [T; 3],
    ) -> [T; 3] {
        let (cell, within) = locate::<N, L, T>(position);
        let mut offsets = [within; 2];
        unrolled!(axis in L::AXES => {
            offsets[1][axis] = within[axis] - within[axis].constant(1.0);
        });
        let ends = lattice.corners(cell);
        let value = mix_corners::<T, L>(
            Curve::Smoother.on_each::<T, L>(within),
            #[inline(always)]
            |x, y, z| {
                let slope = lattice.corner(Direction, &ends, [x, y, z]);
                rise::<N, L, T>(slope, [offsets[x][0], offsets[y][1], offsets[z][2]])
            },
        );
        // The greatest value, with every slope pointing at the sample, found by search.
        let reach = if L::AXES == 2 { 0.536 } else { 0.564 };
        [value.affine(0.5 / (reach * SIGNED_UNIT), 0.5); 3]
    }
}
