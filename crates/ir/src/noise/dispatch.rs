//! From a [`Kernel`] to code that is compiled for exactly that variant, which is how the CPU runs it.

use super::lattice::{CornerSites, KnownCorners, Lattice, Plane, Tile, Tile3d, Volume};
use super::value::{Corners, Spline};
use super::{
    Algorithm, Arguments, Curve, Formula, Function, Interpolation, Kernel, Layout, Metric, Results,
    Search, Site, Slot, gradient, hash, simplex, voronoi,
};
use crate::Domain;
use crate::number::{Dual, Number};

/// Receives a kernel with its variant turned into types, so that each variant compiles apart.
pub trait Visitor: Sized {
    /// What comes of the visit.
    type Output;
    /// Is called with the kernel's definition.
    fn visit<F: Formula, L: Layout, const WITH_GRADIENT: bool>(self, formula: F) -> Self::Output;
}

impl Kernel {
    /// Whether the CPU interpreter has the kernel as one instruction.
    pub fn is_fused(self) -> bool {
        struct IsFused;
        impl Visitor for IsFused {
            type Output = bool;
            fn visit<F: Formula, L: Layout, const GRADIENT: bool>(self, _: F) -> bool {
                is_fused::<F, L>()
            }
        }
        self.dispatch(IsFused)
    }

    /// Calls `visitor` with the types that this kernel stands for.
    pub fn dispatch<V: Visitor>(self, visitor: V) -> V::Output {
        match self.function {
            Function::Site(Site::Value(Algorithm::Integer)) => {
                self.with_layout::<_, _, false>(visitor, hash::IntegerHash)
            }
            Function::Site(Site::Value(algorithm)) => {
                self.with_layout::<_, _, false>(visitor, hash::FloatHash(algorithm))
            }
            Function::Site(Site::Centered) => unreachable!("these are only ever hashed in place"),
            Function::Site(Site::Gradient) => {
                self.with_layout::<_, _, false>(visitor, gradient::Direction)
            }
            Function::Site(Site::Point) => self.with_layout::<_, _, false>(visitor, voronoi::Point),
            Function::Value(Algorithm::Integer, Interpolation::Corners(Curve::Smoother)) => {
                self.with_slope(visitor, Corners::<_, true>(hash::IntegerHash, Curve::Smoother))
            }
            Function::Value(Algorithm::Integer, Interpolation::Corners(curve)) => {
                self.with_slope(visitor, Corners::<_, false>(hash::IntegerHash, curve))
            }
            Function::Value(algorithm, Interpolation::Corners(curve)) => {
                self.with_slope(visitor, Corners::<_, false>(hash::FloatHash(algorithm), curve))
            }
            Function::Value(Algorithm::Integer, Interpolation::Spline(basis)) => {
                self.with_slope(visitor, Spline(hash::IntegerHash, basis))
            }
            Function::Value(algorithm, Interpolation::Spline(basis)) => {
                self.with_slope(visitor, Spline(hash::FloatHash(algorithm), basis))
            }
            Function::Gradient => self.with_slope(visitor, gradient::GradientNoise),
            Function::Simplex => self.with_slope(visitor, simplex::SimplexNoise),
            Function::Voronoi(Metric::Euclidean, Search::Nearest) => {
                self.with_layout::<_, _, false>(visitor, voronoi::Euclidean::<0>)
            }
            Function::Voronoi(Metric::Euclidean, Search::Second) => {
                self.with_layout::<_, _, false>(visitor, voronoi::Euclidean::<1>)
            }
            Function::Voronoi(Metric::Euclidean, Search::Edge) => {
                self.with_layout::<_, _, false>(visitor, voronoi::Euclidean::<2>)
            }
            Function::Voronoi(metric, search) => {
                self.with_layout::<_, _, false>(visitor, voronoi::Voronoi(metric, search))
            }
        }
    }

    fn with_slope<V: Visitor, F: Formula>(self, visitor: V, formula: F) -> V::Output {
        if self.with_gradient {
            self.with_layout::<V, F, true>(visitor, formula)
        } else {
            self.with_layout::<V, F, false>(visitor, formula)
        }
    }

    fn with_layout<V: Visitor, F: Formula, const GRADIENT: bool>(
        self,
        visitor: V,
        formula: F,
    ) -> V::Output {
        match (self.domain, self.animated) {
            (Domain::Tile, false) => visitor.visit::<F, Tile<false>, GRADIENT>(formula),
            (Domain::Tile, true) => visitor.visit::<F, Tile<true>, GRADIENT>(formula),
            (Domain::Plane, false) => visitor.visit::<F, Plane<false>, GRADIENT>(formula),
            (Domain::Plane, true) => visitor.visit::<F, Plane<true>, GRADIENT>(formula),
            (Domain::Volume, false) => visitor.visit::<F, Volume<false>, GRADIENT>(formula),
            (Domain::Volume, true) => visitor.visit::<F, Volume<true>, GRADIENT>(formula),
            (Domain::Tile3d, false) => visitor.visit::<F, Tile3d<false>, GRADIENT>(formula),
            (Domain::Tile3d, true) => visitor.visit::<F, Tile3d<true>, GRADIENT>(formula),
        }
    }
}

/// See [`Kernel::is_fused`].
pub const fn is_fused<F: Formula, L: Layout>() -> bool {
    let is_rare = matches!(L::DOMAIN, Domain::Tile3d) && !F::IS_SITE;
    L::AXES <= F::FUSED_AXES && (F::FUSED_ANIMATED && !is_rare || !L::ANIMATED)
}

/// Runs a kernel. With a gradient, the slopes follow the value.
#[inline(always)]
pub fn evaluate<N: Number, F: Formula, L: Layout, const WITH_GRADIENT: bool>(
    formula: F,
    arguments: &Arguments<N>,
) -> Results<N> {
    evaluate_on::<N, F, L, WITH_GRADIENT>(formula, &Lattice::new(arguments))
}

/// [`evaluate`] for a 2D kernel that [reads only corners](Formula::READS_CORNERS), given their sites.
#[inline(always)]
pub fn evaluate_between<N: Number, F: Formula, const WITH_GRADIENT: bool>(
    formula: F,
    arguments: &Arguments<N>,
    corners: &CornerSites<N>,
) -> Results<N> {
    let mut lattice = Lattice::<N, KnownCorners>::new(arguments);
    lattice.corner_sites = Some(corners);
    evaluate_on::<N, F, KnownCorners, WITH_GRADIENT>(formula, &lattice)
}

#[inline(always)]
pub(super) fn evaluate_on<N: Number, F: Formula, L: Layout, const WITH_GRADIENT: bool>(
    formula: F,
    lattice: &Lattice<'_, N, L>,
) -> Results<N> {
    let arguments = lattice.arguments;
    let [x, y, z] = [arguments[Slot::X], arguments[Slot::Y], arguments[Slot::Z]];
    if const { !WITH_GRADIENT } {
        let [a, b, c] = formula.evaluate(lattice, [x, y, z]);
        [a, b, c, c]
    } else if const { L::AXES == 2 } {
        let y = Dual::<N, 2>::variable(y, 1);
        formula.evaluate(lattice, [Dual::variable(x, 0), y, y])[0].value_and_slopes()
    } else {
        let position = [Dual::<N, 3>::variable(x, 0), Dual::variable(y, 1), Dual::variable(z, 2)];
        formula.evaluate(lattice, position)[0].value_and_slopes()
    }
}
