//! The lattice under every noise: where it wraps, how it is seeded and how it moves in time.

use std::marker::PhantomData;

use super::arguments::{Arguments, Slot};
use super::hash::{self, Algorithm};
use crate::Domain;
use crate::number::{Lifted, Number, unrolled};

/// A kernel's domain and animation, as a type.
pub trait Layout {
    /// The space that the lattice fills.
    const DOMAIN: Domain;
    /// Whether its values change with time.
    const ANIMATED: bool;
    /// 2 or 3.
    const AXES: usize = Self::DOMAIN.dimensions();
    /// Whether it wraps.
    const TILED: bool = matches!(Self::DOMAIN, Domain::Tile);
}

macro_rules! layouts {
    ($($domain:ident),*) => {$(
        pub(super) struct $domain<const ANIMATED: bool>;

        impl<const ANIMATED: bool> Layout for $domain<ANIMATED> {
            const DOMAIN: Domain = Domain::$domain;
            const ANIMATED: bool = ANIMATED;
        }
    )*};
}
layouts!(Tile, Plane, Volume);

/// The definition of a kernel.
pub trait Formula: Copy {
    /// The most axes in which the CPU runs this as one instruction. Larger or rarer kernels are
    /// traced into the program instead, which keeps the library small and quick to build.
    const FUSED_AXES: usize = 3;

    /// Whether it does so for an animated lattice too.
    const FUSED_ANIMATED: bool = true;

    /// Whether it is common and small enough to work on several vectors at once.
    const INTERLEAVES: bool = false;

    /// Whether it is costly enough, and not a sum, for a grid's rows to run it together.
    const SHARES_ROWS: bool = false;

    /// Whether it is one lattice point's numbers.
    const IS_SITE: bool = false;

    /// How many of the slots from [`Slot::Jitter`] on it reads.
    const EXTRA_SLOTS: usize = 0;

    /// How many results it has in 3D. In 2D, more than one means two.
    const RESULTS: usize = 1;

    /// Up to three results at `position`. In 2D its third part holds anything.
    fn evaluate<N: Number, L: Layout, T: Lifted<N>>(
        self,
        lattice: &Lattice<'_, N, L>,
        position: [T; 3],
    ) -> [T; 3];
}

/// A lattice site: the random numbers that a lattice point holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Site {
    /// A number from 0 to [`UNIT`](super::UNIT).
    Value(Algorithm),
    /// A direction, whose parts' sizes sum to 2³¹.
    Gradient,
    /// A number within ±2³¹ for each axis.
    Point,
}

/// The definition of a [`Site`].
pub(super) trait SiteHash: Copy {
    /// [`Formula::FUSED_AXES`] for the noises over this site.
    const NOISE_AXES: usize = 3;

    /// [`Formula::RESULTS`].
    const PARTS: usize = 1;

    fn site(self) -> Site;

    /// The random numbers of `point` under `seed`.
    fn hash_site<N: Number, L: Layout>(self, point: &LatticePoint<N>, seed: N) -> [N; 3];
}

impl<H: SiteHash> Formula for H {
    const RESULTS: usize = H::PARTS;
    const IS_SITE: bool = true;
    const INTERLEAVES: bool = H::NOISE_AXES > 0;

    #[inline(always)]
    fn evaluate<N: Number, L: Layout, T: Lifted<N>>(
        self,
        lattice: &Lattice<'_, N, L>,
        [x, y, z]: [T; 3],
    ) -> [T; 3] {
        let [a, b, c] = lattice.hash_site(self, [x.plain(), y.plain(), z.plain()], [false; 3]);
        [T::lift(a), T::lift(b), T::lift(c)]
    }
}

/// A lattice point, wrapped into the tile.
pub(super) struct LatticePoint<N> {
    pub(super) coordinates: [N; 3],
    /// Each coordinate, as a word, times its axis's [`hash::STRIDES`].
    pub(super) strides: [N; 3],
    /// The lattice's seed, which does not change with time.
    pub(super) seed: N,
}

/// Gives a site's numbers, from its kind and the arguments of [`Lattice::at`].
pub(super) type TracedSites<'a, N> = &'a dyn Fn(Site, [N; 3], [bool; 3]) -> [N; 3];

/// A kernel's view of its lattice.
pub struct Lattice<'a, N, L> {
    pub(super) arguments: &'a Arguments<N>,
    /// The row of cells that the position is in, if the caller knows it.
    pub(super) row: Option<N>,
    /// While the kernel is traced, gives the sites in place of their hashes.
    traced_sites: Option<TracedSites<'a, N>>,
    layout: PhantomData<L>,
}

impl<'a, N: Number, L: Layout> Lattice<'a, N, L> {
    #[inline(always)]
    pub(super) fn new(arguments: &'a Arguments<N>, row: Option<N>) -> Self {
        Self { arguments, row, traced_sites: None, layout: PhantomData }
    }

    pub(super) fn traced(arguments: &'a Arguments<N>, sites: TracedSites<'a, N>) -> Self {
        Self { traced_sites: Some(sites), ..Self::new(arguments, None) }
    }

    /// The random numbers at `cell`, or one further along the axes set in `corner`.
    #[inline(always)]
    pub(super) fn at<H: SiteHash>(&self, hash: H, cell: [N; 3], corner: [bool; 3]) -> [N; 3] {
        if const { N::IS_TRACED } {
            self.traced_sites.expect("a traced lattice is given its sites")(
                hash.site(),
                cell,
                corner,
            )
        } else {
            self.hash_site(hash, cell, corner)
        }
    }

    #[inline(always)]
    pub(super) fn hash_site<H: SiteHash>(
        &self,
        hash: H,
        cell: [N; 3],
        corner: [bool; 3],
    ) -> [N; 3] {
        let point = self.point(cell, corner);
        if const { !L::ANIMATED } {
            return hash.hash_site::<N, L>(&point, point.seed);
        }
        // The strides are odd, so their lowest bits are those of the coordinates.
        let [x, y, z] = point.strides;
        let sum = if const { L::AXES == 2 } { x.xor(y) } else { x.xor(y).xor(z) };
        let (sign, zero) = (sum.word_multiply(sum.word(1 << 31)).to_float(), sum.constant(0.0));
        let clock = self.arguments;
        let from = sign.if_less(zero, clock[Slot::OddFrom], clock[Slot::EvenFrom]);
        let to = sign.if_less(zero, clock[Slot::OddTo], clock[Slot::EvenTo]);
        let blend = sign.if_less(zero, clock[Slot::OddBlend], clock[Slot::EvenBlend]);
        let (from, to) = (hash.hash_site::<N, L>(&point, from), hash.hash_site::<N, L>(&point, to));
        let mut mixed = from;
        unrolled!(part in H::PARTS => {
         mixed[part] = from[part].mix(to[part], blend);
        });
        mixed
    }

    /// Wraps `cell` once for all its corners, each of which then costs an addition.
    #[inline(always)]
    fn point(&self, cell: [N; 3], corner: [bool; 3]) -> LatticePoint<N> {
        let seed = self.arguments[Slot::Seed];
        let mut point = LatticePoint { coordinates: cell, strides: cell, seed };
        unrolled!(axis in L::AXES => {
            let (mut coordinate, step) = (cell[axis], seed.word(hash::STRIDES[axis]));
            let period = self.arguments.0[Slot::PeriodX as usize + axis];
            if const { L::TILED } {
                // Dividing the cell's middle keeps rounding away from whole numbers.
                let inverse = self.arguments.0[Slot::InversePeriodX as usize + axis];
                let tile = ((coordinate + seed.constant(0.5)) * inverse).floor();
                coordinate = (-tile).mul_add(period, coordinate);
            }
            let mut stride = coordinate.to_word().word_multiply(step);
            if corner[axis] {
                coordinate = coordinate + seed.constant(1.0);
                stride = stride.word_add(step);
                if const { L::TILED } {
                    stride = coordinate.if_less(period, stride, seed.word(0));
                    coordinate = coordinate.if_less(period, coordinate, seed.constant(0.0));
                }
            }
            point.coordinates[axis] = coordinate;
            point.strides[axis] = stride;
        });
        point
    }
}

/// The cell that holds `position`, and the position within it.
#[inline(always)]
pub(super) fn locate<N: Number, T: Lifted<N>>([x, y, z]: [T; 3]) -> ([N; 3], [T; 3]) {
    let cell = [x.plain().floor(), y.plain().floor(), z.plain().floor()];
    (cell, [x - T::lift(cell[0]), y - T::lift(cell[1]), z - T::lift(cell[2])])
}

/// Interpolates a cell's corners, along x first so that a grid can keep the result for a row of
/// cells.
#[inline(always)]
pub(super) fn mix_corners<T: Number, L: Layout>(
    [u, v, w]: [T; 3],
    corner: impl Fn([bool; 3]) -> T,
) -> T {
    macro_rules! face {
        ($z:expr) => {{
            let top = corner([false, false, $z]).mix(corner([true, false, $z]), u);
            top.mix(corner([false, true, $z]).mix(corner([true, true, $z]), u), v)
        }};
    }
    if const { L::AXES == 2 } { face!(false) } else { face!(false).mix(face!(true), w) }
}

/// The dot product over the layout's axes.
#[inline(always)]
pub(super) fn dot<T: Number, L: Layout>(a: [T; 3], b: [T; 3]) -> T {
    let plane = a[1].mul_add(b[1], a[0] * b[0]);
    if const { L::AXES == 2 } { plane } else { a[2].mul_add(b[2], plane) }
}
