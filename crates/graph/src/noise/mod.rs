//! Kernels: the functions that a program calls rather than spells out.
//!
//! Each is written once, generic over the number type. A back end may run it fused, print it as a
//! named shader function, or trace it into the caller in order to schedule its parts.

mod curve;
mod gradient;
mod hash;
mod lattice;
mod simplex;
mod smoothness;
mod value;
mod voronoi;

use smallvec::SmallVec;

pub(crate) use curve::Curve;
pub(crate) use hash::{Algorithm, UNIT, scramble};
pub(crate) use lattice::{Arguments, Formula, Layout, Site, Slot};
pub(crate) use smoothness::Smoothness;
pub(crate) use value::Interpolation;
pub(crate) use voronoi::{Metric, Search};

use crate::Domain;
use crate::number::{Dual, Interval, Number, Over, unrolled};
use lattice::Lattice;

/// What a kernel returns: the first [`Kernel::result_count`] of these.
pub(crate) type Results<N> = [N; 4];

/// What a kernel computes from a position on the lattice, in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Function {
    /// The random numbers of the lattice point at a whole position.
    Site(Site),
    Value(Algorithm, Interpolation),
    Gradient,
    Simplex,
    /// A cell's point, measured from the corner of the cell that holds the position.
    Voronoi(Metric, Search),
}

/// A function over a random lattice, with everything that is fixed at compile time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    pub(crate) function: Function,
    pub(crate) domain: Domain,
    pub(crate) animated: bool,
    /// Whether the derivatives by position follow the value among the results.
    pub(crate) with_gradient: bool,
}

/// Receives a kernel with its variant turned into types, so that each variant compiles apart.
pub(crate) trait Visitor: Sized {
    type Output;
    fn visit<F: Formula, L: Layout, const WITH_GRADIENT: bool>(self, formula: F) -> Self::Output;
}

impl Kernel {
    /// A name that no other kernel has, in lower case with underscores.
    pub fn name(self) -> String {
        let function = match self.function {
            Function::Site(Site::Value(algorithm)) => format!("lattice_{algorithm:?}_hash"),
            Function::Site(site) => format!("lattice_{site:?}"),
            Function::Value(Algorithm::Integer, curve) => format!("value_noise_{curve}"),
            Function::Value(algorithm, curve) => format!("value_noise_{curve}_{algorithm:?}"),
            Function::Gradient => "gradient_noise".to_owned(),
            Function::Simplex => "simplex_noise".to_owned(),
            Function::Voronoi(metric, search) => format!("voronoi_{search:?}_{metric:?}"),
        };
        let domain = match self.domain {
            Domain::Tile => "_tiled",
            Domain::Plane => "",
            Domain::Volume => "_3d",
        };
        let animated = if self.animated { "_animated" } else { "" };
        let gradient = if self.with_gradient { "_with_gradient" } else { "" };
        format!("{function}{domain}{animated}{gradient}").to_lowercase()
    }

    /// How many floats the kernel returns.
    pub fn result_count(self) -> usize {
        let axes = self.domain.dimensions();
        match self.function {
            Function::Site(Site::Value(_)) => 1,
            Function::Site(Site::Gradient | Site::Point) | Function::Voronoi(..) => axes,
            Function::Value(..) | Function::Gradient | Function::Simplex => {
                1 + if self.with_gradient { axes } else { 0 }
            }
        }
    }

    /// The arguments that a call passes, in order. The position comes first.
    pub(crate) fn slots(self) -> SmallVec<[Slot; Slot::COUNT]> {
        use Slot::*;
        let axes = self.domain.dimensions();
        let mut slots = SmallVec::from_slice(&[X, Y, Z][..axes]);
        if self.domain == Domain::Tile {
            slots.extend([PeriodX, PeriodY, InversePeriodX, InversePeriodY]);
        }
        slots.push(Seed);
        if self.animated {
            slots.extend([EvenFrom, EvenTo, EvenBlend, OddFrom, OddTo, OddBlend]);
        }
        if let Function::Voronoi(_, search) = self.function {
            slots.push(Jitter);
            if search != Search::Nearest {
                slots.extend_from_slice(&[NearestX, NearestY, NearestZ][..axes]);
            }
        }
        slots
    }

    /// Puts a call's operands in their slots.
    pub(crate) fn arguments<N: Number>(self, operands: impl Iterator<Item = N>) -> Arguments<N> {
        let mut operands = operands.peekable();
        let mut arguments = Arguments::filled(*operands.peek().expect("a call has a position"));
        self.slots().into_iter().zip(operands).for_each(|(slot, value)| arguments[slot] = value);
        arguments
    }

    /// Whether the results change smoothly with the position, rather than only in steps.
    pub(crate) fn has_slope(self) -> bool {
        match self.function {
            Function::Value(..) | Function::Gradient | Function::Simplex => true,
            Function::Site(_) | Function::Voronoi(..) => false,
        }
    }

    /// The range of one result.
    pub(crate) fn bounds(self, result: usize) -> Interval {
        match self.function {
            Function::Site(Site::Value(_)) => Interval::new(0.0, UNIT),
            Function::Site(Site::Gradient | Site::Point) => {
                Interval::about(-hash::SIGNED_UNIT, hash::SIGNED_UNIT)
            }
            Function::Voronoi(..) => Interval::new(-2.0, 3.0),
            // Far above any noise's slope in a cell; it only has to be finite.
            Function::Value(..) | Function::Gradient | Function::Simplex if result > 0 => {
                Interval::new(-32.0, 32.0)
            }
            Function::Value(_, interpolation) => {
                let reach = 0.5 * interpolation.gain().powi(self.domain.dimensions() as i32);
                Interval::about(0.5 - reach, 0.5 + reach)
            }
            Function::Gradient | Function::Simplex => Interval::new(0.0, 1.0),
        }
    }

    /// Roughly how many primitives a call stands for.
    pub(crate) fn cost(self) -> u64 {
        let across: u64 = match self.function {
            Function::Site(_) => 1,
            Function::Value(_, Interpolation::Corners(_)) => 2,
            Function::Gradient | Function::Simplex => 2,
            Function::Value(..) | Function::Voronoi(_, Search::Nearest) => 4,
            Function::Voronoi(_, Search::Second | Search::Edge) => 5,
        };
        16 * across.pow(self.domain.dimensions() as u32) * (1 + u64::from(self.animated))
    }

    /// Runs the kernel, or traces it, on any kind of number.
    pub(crate) fn evaluate<N: Number>(self, arguments: &Arguments<N>) -> Results<N> {
        struct Evaluate<'a, N>(&'a Arguments<N>);
        impl<N: Number> Visitor for Evaluate<'_, N> {
            type Output = Results<N>;
            fn visit<F: Formula, L: Layout, const GRADIENT: bool>(self, formula: F) -> Results<N> {
                evaluate::<N, F, L, GRADIENT>(formula, self.0)
            }
        }
        self.dispatch(Evaluate(arguments))
    }

    /// Whether the CPU interpreter has the kernel as one instruction.
    pub(crate) fn is_fused(self) -> bool {
        struct IsFused;
        impl Visitor for IsFused {
            type Output = bool;
            fn visit<F: Formula, L: Layout, const GRADIENT: bool>(self, _: F) -> bool {
                is_fused::<F, L>()
            }
        }
        self.dispatch(IsFused)
    }

    /// Whether it has a grid's rows share the work on their cells: see [`evaluate_in_row`].
    pub(crate) fn shares_rows(self) -> bool {
        struct SharesRows;
        impl Visitor for SharesRows {
            type Output = bool;
            fn visit<F: Formula, L: Layout, const GRADIENT: bool>(self, _: F) -> bool {
                shares_rows::<F, L>()
            }
        }
        self.dispatch(SharesRows)
    }

    pub(crate) fn dispatch<V: Visitor>(self, visitor: V) -> V::Output {
        use value::{Corners, Spline};
        match self.function {
            Function::Site(Site::Value(Algorithm::Integer)) => {
                self.with_layout::<_, _, false>(visitor, hash::IntegerHash)
            }
            Function::Site(Site::Value(algorithm)) => {
                self.with_layout::<_, _, false>(visitor, hash::FloatHash(algorithm))
            }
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
        use lattice::{Plane, Tile, Volume};
        match (self.domain, self.animated) {
            (Domain::Tile, false) => visitor.visit::<F, Tile<false>, GRADIENT>(formula),
            (Domain::Tile, true) => visitor.visit::<F, Tile<true>, GRADIENT>(formula),
            (Domain::Plane, false) => visitor.visit::<F, Plane<false>, GRADIENT>(formula),
            (Domain::Plane, true) => visitor.visit::<F, Plane<true>, GRADIENT>(formula),
            (Domain::Volume, false) => visitor.visit::<F, Volume<false>, GRADIENT>(formula),
            (Domain::Volume, true) => visitor.visit::<F, Volume<true>, GRADIENT>(formula),
        }
    }
}

/// See [`Kernel::is_fused`].
pub(crate) const fn is_fused<F: Formula, L: Layout>() -> bool {
    L::AXES <= F::FUSED_AXES && (F::FUSED_ANIMATED || !L::ANIMATED)
}

/// See [`Kernel::shares_rows`].
pub(crate) const fn shares_rows<F: Formula, L: Layout>() -> bool {
    F::SHARES_ROWS && L::AXES == 2 && !L::ANIMATED
}

/// [`evaluate`] without a gradient, for positions whose y rounds down to `row`.
#[inline(always)]
pub(crate) fn evaluate_in_row<N: Number, F: Formula, L: Layout>(
    formula: F,
    arguments: &Arguments<N>,
    row: N,
) -> [N; 3] {
    let position = [arguments[Slot::X], arguments[Slot::Y], arguments[Slot::Z]];
    formula.evaluate(&Lattice::<N, L>::new(arguments, Some(row)), position)
}

/// See [`Kernel::evaluate`].
#[inline(always)]
pub(crate) fn evaluate<N: Number, F: Formula, L: Layout, const WITH_GRADIENT: bool>(
    formula: F,
    arguments: &Arguments<N>,
) -> Results<N> {
    let lattice = Lattice::<N, L>::new(arguments, None);
    let [x, y, z] = [arguments[Slot::X], arguments[Slot::Y], arguments[Slot::Z]];
    if const { WITH_GRADIENT } {
        let position = [Dual::<N, 3>::variable(x, 0), Dual::variable(y, 1), Dual::variable(z, 2)];
        let [result, ..] = formula.evaluate(&lattice, position);
        let mut results = [x.constant(0.0); 4];
        results[0] = Over::<N>::plain(result);
        unrolled!(axis in L::AXES => {
            if let Some(slope) = result.slopes[axis] {
                results[axis + 1] = slope;
            }
        });
        results
    } else {
        let [a, b, c] = formula.evaluate(&lattice, [x, y, z]);
        [a, b, c, c]
    }
}
