//! Writes a kernel's body out as instructions.
//!
//! Speed matters little here, so the variants that [`Kernel::dispatch`] compiles apart share code:
//! the hash, the wrapping and the animation are chosen at run time.

use super::dispatch::evaluate_on;
use super::gradient::{Direction, GradientNoise};
use super::hash::{CenteredHash, FloatHash, IntegerHash};
use super::lattice::{
    Coordinate, Lattice, LatticePoint, Plane, SiteHash, Tile, Tile3d, TracedSites, Volume,
};
use super::simplex::SimplexNoise;
use super::value::{Corners, Spline};
use super::voronoi::{Neighbours, Point, Voronoi};
use super::{
    Algorithm, Arguments, Formula, Function, Interpolation, Kernel, Layout, Results, Site,
};
use crate::Domain;
use crate::number::Number;

/// Records a call to a kernel, instead of its body.
pub(crate) type RecordCall<'a, N> = &'a dyn Fn(Kernel, &Arguments<N>) -> Results<N>;

/// How much of a kernel to trace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Whole,
    /// Its [shortcut](crate::program::Function::shortcut), which only Voronoi has.
    Shortcut,
}

impl Kernel {
    /// Runs the kernel on traced numbers. Its lattice sites become calls if there is `record_site`.
    pub(crate) fn trace<N: Number>(
        self,
        arguments: &Arguments<N>,
        record_site: Option<RecordCall<N>>,
        part: Part,
    ) -> Results<N> {
        macro_rules! hashed {
            ($layout:ty) => {
                &Lattice::<N, $layout>::new(arguments)
            };
        }
        let is_site = matches!(self.function, Function::Site(_));
        let sites: &dyn TracedSites<N> = match (record_site, self.domain, self.animated) {
            (Some(record), ..) if !is_site => &RecordedSites { kernel: self, arguments, record },
            (_, Domain::Tile, false) => hashed!(Tile<false>),
            (_, Domain::Tile, true) => hashed!(Tile<true>),
            (_, Domain::Plane, false) => hashed!(Plane<false>),
            (_, Domain::Plane, true) => hashed!(Plane<true>),
            (_, Domain::Volume, false) => hashed!(Volume<false>),
            (_, Domain::Volume, true) => hashed!(Volume<true>),
            (_, Domain::Tile3d, false) => hashed!(Tile3d<false>),
            (_, Domain::Tile3d, true) => hashed!(Tile3d<true>),
        };
        // Apart from its sites, a kernel knows nothing of wrapping or time.
        match self.domain {
            Domain::Tile | Domain::Plane => {
                self.trace_body::<N, Plane<false>>(arguments, sites, part)
            }
            // But for the one whose lattice is skewed.
            Domain::Tile3d if self.function == Function::Simplex => self
                .trace_noise(SimplexNoise, &Lattice::<N, Tile3d<false>>::traced(arguments, sites)),
            Domain::Volume | Domain::Tile3d => {
                self.trace_body::<N, Volume<false>>(arguments, sites, part)
            }
        }
    }

    fn trace_body<N: Number, L: Layout>(
        self,
        arguments: &Arguments<N>,
        sites: &dyn TracedSites<N>,
        part: Part,
    ) -> Results<N> {
        let lattice = &Lattice::<N, L>::traced(arguments, sites);
        match self.function {
            Function::Site(site) => evaluate_on::<N, _, L, false>(site, lattice),
            Function::Value(algorithm, Interpolation::Corners(curve)) => {
                let is_centered = algorithm == Algorithm::Integer && sites.are_in_place();
                let site = if is_centered { Site::Centered } else { Site::Value(algorithm) };
                self.trace_noise(Corners::<_, false>(site, curve), lattice)
            }
            Function::Value(algorithm, Interpolation::Spline(basis)) => {
                self.trace_noise(Spline(Site::Value(algorithm), basis), lattice)
            }
            Function::Gradient => self.trace_noise(GradientNoise, lattice),
            Function::Simplex => self.trace_noise(SimplexNoise, lattice),
            Function::Voronoi(metric, search) if part == Part::Shortcut => {
                let in_loops = self.animated || L::AXES == 3;
                evaluate_on::<N, _, L, false>(
                    Neighbours { query: Voronoi(metric, search), in_loops },
                    lattice,
                )
            }
            Function::Voronoi(metric, search) => {
                evaluate_on::<N, _, L, false>(Voronoi(metric, search), lattice)
            }
        }
    }

    #[inline(never)]
    fn trace_noise<N: Number, L: Layout>(
        self,
        formula: impl Formula,
        lattice: &Lattice<'_, N, L>,
    ) -> Results<N> {
        if self.with_gradient {
            evaluate_on::<N, _, L, true>(formula, lattice)
        } else {
            evaluate_on::<N, _, L, false>(formula, lattice)
        }
    }
}

/// Sites that are hashed in place.
impl<N: Number, L: Layout> TracedSites<N> for Lattice<'_, N, L> {
    fn coordinate(&self, axis: usize, cell: N) -> Coordinate<N> {
        [Self::coordinate::<0>, Self::coordinate::<1>, Self::coordinate::<2>][axis](self, cell)
    }

    fn next(&self, axis: usize, before: Coordinate<N>) -> Coordinate<N> {
        [Self::next::<0>, Self::next::<1>, Self::next::<2>][axis](self, before)
    }

    fn at(&self, site: Site, point: LatticePoint<N>) -> [N; 3] {
        Self::at(self, site, point)
    }

    fn are_in_place(&self) -> bool {
        true
    }
}

/// Sites that become calls, which do their own wrapping and hashing.
struct RecordedSites<'a, N> {
    kernel: Kernel,
    arguments: &'a Arguments<N>,
    record: RecordCall<'a, N>,
}

impl<N: Number> TracedSites<N> for RecordedSites<'_, N> {
    fn coordinate(&self, _: usize, cell: N) -> Coordinate<N> {
        Coordinate { value: cell, stride: cell, mixed: cell }
    }

    fn next(&self, axis: usize, before: Coordinate<N>) -> Coordinate<N> {
        self.coordinate(axis, before.value + before.value.constant(1.0))
    }

    fn at(&self, site: Site, point: LatticePoint<N>) -> [N; 3] {
        let mut arguments = *self.arguments;
        arguments.0[..3].copy_from_slice(&point.map(|coordinate| coordinate.value));
        let kernel = Kernel { function: Function::Site(site), with_gradient: false, ..self.kernel };
        let [a, b, c, _] = (self.record)(kernel, &arguments);
        [a, b, c]
    }

    fn are_in_place(&self) -> bool {
        false
    }
}

impl SiteHash for Site {
    const PARTS: usize = 3;

    fn site(self) -> Site {
        self
    }

    #[inline(never)]
    fn hash_site<N: Number, L: Layout>(self, point: &LatticePoint<N>, seed: N) -> [N; 3] {
        match self {
            Self::Value(Algorithm::Integer) => IntegerHash.hash_site::<N, L>(point, seed),
            Self::Value(algorithm) => FloatHash(algorithm).hash_site::<N, L>(point, seed),
            Self::Centered => CenteredHash.hash_site::<N, L>(point, seed),
            Self::Gradient => Direction.hash_site::<N, L>(point, seed),
            Self::Point => Point.hash_site::<N, L>(point, seed),
        }
    }
}
