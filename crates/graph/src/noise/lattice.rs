//! The lattice under every noise: where it wraps, how it is seeded and how it moves in time.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::hash::{self, Algorithm};
use super::{Function, Kernel};
use crate::Domain;
use crate::number::{Number, Over, unrolled};

/// An argument of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    X,
    Y,
    Z,
    /// The cells after which a tiled lattice repeats.
    PeriodX,
    PeriodY,
    InversePeriodX,
    InversePeriodY,
    Seed,
    /// Lattice points whose coordinates have an even sum move from the values of one seed to
    /// those of another. The odd ones have a clock of their own.
    EvenFrom,
    EvenTo,
    EvenBlend,
    OddFrom,
    OddTo,
    OddBlend,
    Jitter,
    /// The result of the nearest-point search, for the searches that build on it.
    NearestX,
    NearestY,
    NearestZ,
}

impl Slot {
    pub(crate) const COUNT: usize = Self::NearestZ as usize + 1;

    pub(crate) fn name(self) -> &'static str {
        const NAMES: [&str; Slot::COUNT] = [
            "x",
            "y",
            "z",
            "period_x",
            "period_y",
            "inverse_period_x",
            "inverse_period_y",
            "seed",
            "even_from",
            "even_to",
            "even_blend",
            "odd_from",
            "odd_to",
            "odd_blend",
            "jitter",
            "nearest_x",
            "nearest_y",
            "nearest_z",
        ];
        NAMES[self as usize]
    }

    pub(crate) fn is_word(self) -> bool {
        matches!(self, Self::Seed | Self::EvenFrom | Self::EvenTo | Self::OddFrom | Self::OddTo)
    }
}

/// A value for each [`Slot`]. Those that a kernel does not list hold anything.
#[derive(Clone, Copy)]
pub(crate) struct Arguments<N>(pub(crate) [N; Slot::COUNT]);

impl<N: Copy> Arguments<N> {
    #[inline(always)]
    pub(crate) fn filled(value: N) -> Self {
        // Written out, since a loop here would keep a kernel's arguments in memory.
        let v = value;
        Self([v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, v])
    }
}

impl<N> Index<Slot> for Arguments<N> {
    type Output = N;
    #[inline(always)]
    fn index(&self, slot: Slot) -> &N {
        &self.0[slot as usize]
    }
}

impl<N> IndexMut<Slot> for Arguments<N> {
    #[inline(always)]
    fn index_mut(&mut self, slot: Slot) -> &mut N {
        &mut self.0[slot as usize]
    }
}

/// A kernel's domain and animation, as a type.
pub(crate) trait Layout {
    const DOMAIN: Domain;
    const ANIMATED: bool;
    const AXES: usize = Self::DOMAIN.dimensions();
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
pub(crate) trait Formula: Copy {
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
    fn evaluate<N: Number, L: Layout, T: Over<N>>(
        self,
        lattice: &Lattice<'_, N, L>,
        position: [T; 3],
    ) -> [T; 3];
}

/// What a lattice point holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Site {
    /// A number from 0 to [`hash::UNIT`].
    Value(Algorithm),
    /// A direction, whose parts' sizes sum to [`hash::SIGNED_UNIT`].
    Gradient,
    /// A number within ±[`hash::SIGNED_UNIT`] for each axis.
    Point,
}

/// The definition of a [`Site`].
pub(super) trait Draw: Copy {
    /// [`Formula::FUSED_AXES`] for the noises over this site.
    const NOISE_AXES: usize = 3;

    /// [`Formula::RESULTS`].
    const PARTS: usize = 1;

    fn site(self) -> Site;

    /// The random numbers of `point` under `seed`.
    fn draw<N: Number, L: Layout>(self, point: &LatticePoint<N>, seed: N) -> [N; 3];
}

impl<D: Draw> Formula for D {
    const RESULTS: usize = D::PARTS;
    const IS_SITE: bool = true;
    const INTERLEAVES: bool = D::NOISE_AXES > 0;

    #[inline(always)]
    fn evaluate<N: Number, L: Layout, T: Over<N>>(
        self,
        lattice: &Lattice<'_, N, L>,
        [x, y, z]: [T; 3],
    ) -> [T; 3] {
        let [a, b, c] = lattice.draw(self, [x.plain(), y.plain(), z.plain()], [false; 3]);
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

/// A kernel's view of its lattice.
pub(crate) struct Lattice<'a, N, L> {
    pub(super) arguments: &'a Arguments<N>,
    /// The row of cells that the position is in, if the caller knows it.
    pub(super) row: Option<N>,
    layout: PhantomData<L>,
}

impl<'a, N: Number, L: Layout> Lattice<'a, N, L> {
    #[inline(always)]
    pub(super) fn new(arguments: &'a Arguments<N>, row: Option<N>) -> Self {
        Self { arguments, row, layout: PhantomData }
    }

    /// The random numbers at `cell`, or one further along the axes set in `corner`.
    #[inline(always)]
    pub(super) fn at<D: Draw>(&self, draw: D, cell: [N; 3], corner: [bool; 3]) -> [N; 3] {
        if const { N::IS_TRACED } {
            self.trace(draw, cell, corner)
        } else {
            self.draw(draw, cell, corner)
        }
    }

    #[inline(never)]
    fn trace<D: Draw>(&self, draw: D, cell: [N; 3], corner: [bool; 3]) -> [N; 3] {
        let function = Function::Site(draw.site());
        let kernel =
            Kernel { function, domain: L::DOMAIN, animated: L::ANIMATED, with_gradient: false };
        let mut arguments = *self.arguments;
        for axis in 0..L::AXES {
            let cell = cell[axis];
            arguments.0[axis] = if corner[axis] { cell + cell.constant(1.0) } else { cell };
        }
        match N::record_call(kernel, &arguments) {
            Some([a, b, c, _]) => [a, b, c],
            None => self.draw(draw, cell, corner),
        }
    }

    #[inline(always)]
    fn draw<D: Draw>(&self, draw: D, cell: [N; 3], corner: [bool; 3]) -> [N; 3] {
        let point = self.point(cell, corner);
        if const { !L::ANIMATED } {
            return draw.draw::<N, L>(&point, point.seed);
        }
        // The strides are odd, so their lowest bits are those of the coordinates.
        let [x, y, z] = point.strides;
        let sum = if const { L::AXES == 2 } { x.xor(y) } else { x.xor(y).xor(z) };
        let (sign, zero) = (sum.word_multiply(sum.word(1 << 31)).to_float(), sum.constant(0.0));
        let clock = self.arguments;
        let from = sign.if_less(zero, clock[Slot::OddFrom], clock[Slot::EvenFrom]);
        let to = sign.if_less(zero, clock[Slot::OddTo], clock[Slot::EvenTo]);
        let blend = sign.if_less(zero, clock[Slot::OddBlend], clock[Slot::EvenBlend]);
        let (from, to) = (draw.draw::<N, L>(&point, from), draw.draw::<N, L>(&point, to));
        let mut mixed = from;
        unrolled!(part in D::PARTS => {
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
pub(super) fn locate<N: Number, T: Over<N>>([x, y, z]: [T; 3]) -> ([N; 3], [T; 3]) {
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
