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
    const TILED: bool = Self::DOMAIN.is_tiled();
    /// Whether the caller has the sites at the corners of each sample's cell.
    const KNOWS_CORNERS: bool = false;
}

/// Any 2D lattice, whose sites are given and so neither wrapped nor animated here.
pub(super) struct KnownCorners;

impl Layout for KnownCorners {
    const DOMAIN: Domain = Domain::Plane;
    const ANIMATED: bool = false;
    const KNOWS_CORNERS: bool = true;
}

/// The numbers of the sites at a 2D cell's corners, row by row.
pub type CornerSites<N> = [[N; 2]; 4];

macro_rules! layouts {
    ($($domain:ident),*) => {$(
        pub(super) struct $domain<const ANIMATED: bool>;

        impl<const ANIMATED: bool> Layout for $domain<ANIMATED> {
            const DOMAIN: Domain = Domain::$domain;
            const ANIMATED: bool = ANIMATED;
        }
    )*};
}
layouts!(Tile, Plane, Volume, Tile3d);

/// The definition of a kernel.
pub trait Formula: Copy {
    /// The most axes in which the CPU runs this as one instruction. Larger or rarer kernels are
    /// traced into the program instead, which keeps the library small and quick to build.
    const FUSED_AXES: usize = 3;

    /// Whether it does so for an animated lattice too.
    const FUSED_ANIMATED: bool = true;

    /// Whether it is common and small enough to work on several vectors at once.
    const INTERLEAVES: bool = false;

    /// Whether it reads only the sites at its cell's corners.
    const READS_CORNERS: bool = false;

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
    /// The integer hash's [`Self::Value`] to within rounding, scaled to ±2³¹. It takes one
    /// instruction fewer, which a shader gains from and the interpreter does not.
    Centered,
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

    /// Takes a value that is interpolated from such sites to 0..1.
    #[inline(always)]
    fn to_unit<T: Number>(self, value: T) -> T {
        match self.site() {
            Site::Centered => value.affine(0.5 / hash::SIGNED_UNIT, 0.5),
            Site::Value(_) | Site::Gradient | Site::Point => {
                value * value.constant(1.0 / hash::UNIT)
            }
        }
    }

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
        let [a, b, c] = lattice.at(self, lattice.point([x.plain(), y.plain(), z.plain()]));
        [T::lift(a), T::lift(b), T::lift(c)]
    }
}

/// A whole number along one axis, wrapped into the tile, with the part of the hash that depends on
/// it alone. The corners of a cell share these.
#[derive(Clone, Copy)]
pub(super) struct Coordinate<N> {
    pub(super) value: N,
    /// The value, as a word, times its axis's [`hash::STRIDES`].
    pub(super) stride: N,
    /// The stride with its high bits folded down. Along x it is the finished [key](hash::key),
    /// since time and z enter through y's.
    pub(super) mixed: N,
}

/// A lattice point. In 2D its third coordinate holds anything.
pub(super) type LatticePoint<N> = [Coordinate<N>; 3];

/// Takes the place of a [`Lattice`]'s methods of the same names while a kernel is traced.
pub(super) trait TracedSites<N> {
    fn coordinate(&self, axis: usize, cell: N) -> Coordinate<N>;
    fn next(&self, axis: usize, before: Coordinate<N>) -> Coordinate<N>;
    fn at(&self, site: Site, point: LatticePoint<N>) -> [N; 3];
    /// Whether the sites are hashed where they are used, rather than by calls.
    fn are_in_place(&self) -> bool;
}

/// A kernel's view of its lattice.
pub struct Lattice<'a, N, L> {
    pub(super) arguments: &'a Arguments<N>,
    /// See [`Layout::KNOWS_CORNERS`].
    pub(super) corner_sites: Option<&'a CornerSites<N>>,
    traced_sites: Option<&'a dyn TracedSites<N>>,
    layout: PhantomData<L>,
}

impl<'a, N: Number, L: Layout> Lattice<'a, N, L> {
    #[inline(always)]
    pub(super) fn new(arguments: &'a Arguments<N>) -> Self {
        Self { arguments, corner_sites: None, traced_sites: None, layout: PhantomData }
    }

    pub(super) fn traced(arguments: &'a Arguments<N>, sites: &'a dyn TracedSites<N>) -> Self {
        Self { traced_sites: Some(sites), ..Self::new(arguments) }
    }

    /// The lattice point at a whole position.
    #[inline(always)]
    pub(super) fn point(&self, cell: [N; 3]) -> LatticePoint<N> {
        let (x, y) = (self.coordinate::<0>(cell[0]), self.coordinate::<1>(cell[1]));
        [x, y, if const { L::AXES == 3 } { self.coordinate::<2>(cell[2]) } else { y }]
    }

    /// The first and the last corner of a cell.
    #[inline(always)]
    pub(super) fn corners(&self, cell: [N; 3]) -> [LatticePoint<N>; 2] {
        let first = self.point(cell);
        let (x, y) = (self.next::<0>(first[0]), self.next::<1>(first[1]));
        [first, [x, y, if const { L::AXES == 3 } { self.next::<2>(first[2]) } else { y }]]
    }

    /// The site at one corner, given the first and the last, and 0 or 1 for each axis.
    #[inline(always)]
    pub(super) fn corner<H: SiteHash>(
        &self,
        hash: H,
        ends: &[LatticePoint<N>; 2],
        [x, y, z]: [usize; 3],
    ) -> [N; 3] {
        if const { L::KNOWS_CORNERS } {
            let [first, second] = self.corner_sites.expect("the layout promises them")[x + 2 * y];
            [first, second, second]
        } else {
            self.at(hash, [ends[x][0], ends[y][1], ends[z][2]])
        }
    }

    #[inline(always)]
    pub(super) fn coordinate<const AXIS: usize>(&self, cell: N) -> Coordinate<N> {
        if const { N::IS_TRACED }
            && let Some(sites) = self.traced_sites
        {
            return sites.coordinate(AXIS, cell);
        }
        let mut value = cell;
        if const { L::TILED } {
            // Dividing the cell's middle keeps rounding away from whole numbers.
            let inverse = self.arguments.0[const { Slot::InversePeriodX as usize + AXIS }];
            let tile = ((cell + cell.constant(0.5)) * inverse).floor();
            value = (-tile).mul_add(self.period::<AXIS>(), cell);
        }
        let mut stride = value.to_word().word_multiply(cell.word(hash::STRIDES[AXIS]));
        if const { !L::TILED } {
            stride = stride.word_add(self.arguments.0[const { Slot::OffsetX as usize + AXIS }]);
        }
        self.mixed::<AXIS>(value, stride)
    }

    /// The coordinate one further along, which costs an addition where another would cost a product.
    #[inline(always)]
    pub(super) fn next<const AXIS: usize>(&self, before: Coordinate<N>) -> Coordinate<N> {
        if const { N::IS_TRACED }
            && let Some(sites) = self.traced_sites
        {
            return sites.next(AXIS, before);
        }
        let mut value = before.value + before.value.constant(1.0);
        let mut stride = before.stride.word_add(value.word(hash::STRIDES[AXIS]));
        if const { L::TILED } {
            stride = value.if_less(self.period::<AXIS>(), stride, value.word(0));
            value = value.if_less(self.period::<AXIS>(), value, value.constant(0.0));
        }
        self.mixed::<AXIS>(value, stride)
    }

    #[inline(always)]
    fn period<const AXIS: usize>(&self) -> N {
        self.arguments.0[const { Slot::PeriodX as usize + AXIS }]
    }

    #[inline(always)]
    fn mixed<const AXIS: usize>(&self, value: N, stride: N) -> Coordinate<N> {
        let mut mixed = stride.xor(stride.shift_right(16));
        if const { AXIS == 0 } {
            mixed = hash::key::<N, 0>(mixed, self.arguments[Slot::Seed]);
        }
        Coordinate { value, stride, mixed }
    }

    /// The random numbers of a lattice point.
    #[inline(always)]
    pub(super) fn at<H: SiteHash>(&self, hash: H, point: LatticePoint<N>) -> [N; 3] {
        if const { N::IS_TRACED }
            && let Some(sites) = self.traced_sites
        {
            return sites.at(hash.site(), point);
        }
        if const { !L::ANIMATED } {
            return hash.hash_site::<N, L>(&point, self.arguments[Slot::Seed]);
        }
        // The strides are odd, so their lowest bits are those of the coordinates.
        let mut sum = point[0].stride.xor(point[1].stride);
        if const { L::AXES == 3 } {
            sum = sum.xor(point[2].stride);
        }
        let (sign, zero) = (sum.word_multiply(sum.word(1 << 31)).to_float(), sum.constant(0.0));
        let clock = self.arguments;
        let from = sign.if_less(zero, clock[Slot::OddFrom], clock[Slot::EvenFrom]);
        let to = sign.if_less(zero, clock[Slot::OddTo], clock[Slot::EvenTo]);
        let blend = sign.if_less(zero, clock[Slot::OddBlend], clock[Slot::EvenBlend]);
        let (from, to) = (hash.hash_site::<N, L>(&point, from), hash.hash_site::<N, L>(&point, to));
        let mut mixed = from;
        unrolled!(part in if H::PARTS > 1 { L::AXES } else { 1 } => {
            mixed[part] = from[part].mix(to[part], blend);
        });
        mixed
    }
}

/// The cell that holds `position`, and the position within it.
#[inline(always)]
pub(super) fn locate<N: Number, L: Layout, T: Lifted<N>>(position: [T; 3]) -> ([N; 3], [T; 3]) {
    let (mut cell, mut within) = ([position[0].plain(); 3], position);
    unrolled!(axis in L::AXES => {
        cell[axis] = position[axis].plain().floor();
        within[axis] = position[axis] - T::lift(cell[axis]);
    });
    (cell, within)
}

/// Interpolates a cell's corners, along x first so that a grid can keep the result for a row of
/// cells. `corner` is given 0 or 1 for each axis.
#[inline(always)]
pub(super) fn mix_corners<T: Number, L: Layout>(
    [u, v, w]: [T; 3],
    corner: impl Fn(usize, usize, usize) -> T,
) -> T {
    macro_rules! face {
        ($z:expr) => {{
            let top = corner(0, 0, $z).mix(corner(1, 0, $z), u);
            top.mix(corner(0, 1, $z).mix(corner(1, 1, $z), u), v)
        }};
    }
    if const { L::AXES == 2 } { face!(0) } else { face!(0).mix(face!(1), w) }
}

/// The dot product over the layout's axes.
#[inline(always)]
pub(super) fn dot<T: Number, L: Layout>(a: [T; 3], b: [T; 3]) -> T {
    let plane = a[1].mul_add(b[1], a[0] * b[0]);
    if const { L::AXES == 2 } { plane } else { a[2].mul_add(b[2], plane) }
}
