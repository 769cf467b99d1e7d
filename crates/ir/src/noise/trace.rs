//! Writes a kernel's body out as instructions.
//!
//! Speed matters little here, so the variants that [`Kernel::dispatch`] compiles apart share code:
//! the hash, the wrapping and the animation are chosen at run time.

use super::dispatch::evaluate_on;
use super::gradient::{Direction, GradientNoise};
use super::hash::{FloatHash, IntegerHash};
use super::lattice::{Lattice, LatticePoint, Plane, SiteHash, Tile, TracedSites, Volume};
use super::simplex::SimplexNoise;
use super::value::{Corners, Spline};
use super::voronoi::{Point, Voronoi};
use super::{
    Algorithm, Arguments, Formula, Function, Interpolation, Kernel, Layout, Results, Site, Slot,
};
use crate::Domain;
use crate::number::Number;

/// Records a call to a kernel, instead of its body.
pub(crate) type RecordCall<'a, N> = &'a dyn Fn(Kernel, &Arguments<N>) -> Results<N>;

impl Kernel {
    /// Runs the kernel on traced numbers. Its lattice sites become calls if there is `record_site`.
    pub(crate) fn trace<N: Number>(
        self,
        arguments: &Arguments<N>,
        record_site: Option<RecordCall<N>>,
    ) -> Results<N> {
        let sites = |site: Site, cell: [N; 3], corner: [bool; 3]| {
            let Some(record) = record_site else {
                return self.hash_site(site, arguments, cell, corner);
            };
            let mut arguments = *arguments;
            for axis in 0..self.domain.dimensions() {
                let cell = cell[axis];
                arguments.0[axis] = if corner[axis] { cell + cell.constant(1.0) } else { cell };
            }
            let kernel = Self { function: Function::Site(site), with_gradient: false, ..self };
            let [a, b, c, _] = record(kernel, &arguments);
            [a, b, c]
        };
        // Apart from its sites, a kernel knows nothing of wrapping or time.
        match self.domain {
            Domain::Tile | Domain::Plane => self.trace_body::<N, Plane<false>>(arguments, &sites),
            Domain::Volume => self.trace_body::<N, Volume<false>>(arguments, &sites),
        }
    }

    fn trace_body<N: Number, L: Layout>(
        self,
        arguments: &Arguments<N>,
        sites: TracedSites<N>,
    ) -> Results<N> {
        let lattice = &Lattice::<N, L>::traced(arguments, sites);
        match self.function {
            Function::Site(site) => {
                let cell = [Slot::X, Slot::Y, Slot::Z].map(|slot| arguments[slot]);
                let [a, b, c] = self.hash_site(site, arguments, cell, [false; 3]);
                [a, b, c, c]
            }
            Function::Value(algorithm, Interpolation::Corners(curve)) => {
                self.trace_noise(Corners::<_, false>(Site::Value(algorithm), curve), lattice)
            }
            Function::Value(algorithm, Interpolation::Spline(basis)) => {
                self.trace_noise(Spline(Site::Value(algorithm), basis), lattice)
            }
            Function::Gradient => self.trace_noise(GradientNoise, lattice),
            Function::Simplex => self.trace_noise(SimplexNoise, lattice),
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

    #[inline(never)]
    fn hash_site<N: Number>(
        self,
        site: Site,
        arguments: &Arguments<N>,
        cell: [N; 3],
        corner: [bool; 3],
    ) -> [N; 3] {
        macro_rules! on {
            ($layout:ty) => {
                Lattice::<N, $layout>::new(arguments, None).hash_site(site, cell, corner)
            };
        }
        match (self.domain, self.animated) {
            (Domain::Tile, false) => on!(Tile<false>),
            (Domain::Tile, true) => on!(Tile<true>),
            (Domain::Plane, false) => on!(Plane<false>),
            (Domain::Plane, true) => on!(Plane<true>),
            (Domain::Volume, false) => on!(Volume<false>),
            (Domain::Volume, true) => on!(Volume<true>),
        }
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
            Self::Gradient => Direction.hash_site::<N, L>(point, seed),
            Self::Point => Point.hash_site::<N, L>(point, seed),
        }
    }
}
