//! Kernels: the functions that a program calls rather than spells out.
//!
//! Each is written once, generic over the number type. A back end may run it fused, print it as a
//! named shader function, or trace it into the caller in order to schedule its parts.

mod arguments;
mod curve;
mod dispatch;
mod gradient;
mod hash;
mod lattice;
mod simplex;
mod smoothness;
mod trace;
mod value;
mod voronoi;

use smallvec::SmallVec;

pub use arguments::{Arguments, Slot};
pub use curve::Curve;
pub use dispatch::{Visitor, evaluate, evaluate_between, is_fused};
pub(crate) use hash::STRIDES;
pub use hash::{Algorithm, UNIT, scramble};
pub use lattice::{CornerSites, Formula, Lattice, Layout, Site};
pub use smoothness::Smoothness;
pub(crate) use trace::Part;
pub use value::{Basis, Interpolation};
pub use voronoi::{Listed, Metric, Search, UNSETTLED, point_spread, search_list};

use crate::Domain;
use crate::number::{Interval, Number};

/// What a kernel returns: the first [`Kernel::result_count`] of these.
pub type Results<N> = [N; 4];

/// What a kernel computes from a position on the lattice, in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    /// The random numbers of the lattice point at a whole position.
    Site(Site),
    /// Value noise.
    Value(Algorithm, Interpolation),
    /// Gradient (Perlin) noise.
    Gradient,
    /// Simplex noise.
    Simplex,
    /// A cell's point, measured from the corner of the cell that holds the position.
    Voronoi(Metric, Search),
}

/// A function over a random lattice, with everything that is fixed at compile time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    /// What it computes.
    pub function: Function,
    /// The space that its lattice fills.
    pub domain: Domain,
    /// Whether the lattice's values change with time.
    pub animated: bool,
    /// Whether the derivatives by position follow the value among the results.
    pub with_gradient: bool,
    /// Whether it takes [`Slot::OffsetX`] and the like. Without them they are 0.
    pub with_offset: bool,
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
            Domain::Tile3d => "_tiled_3d",
        };
        let animated = if self.animated { "_animated" } else { "" };
        let gradient = if self.with_gradient { "_with_gradient" } else { "" };
        let offset = if self.with_offset { "_with_offset" } else { "" };
        format!("{function}{domain}{animated}{gradient}{offset}").to_lowercase()
    }

    /// How many floats the kernel returns.
    pub fn result_count(self) -> usize {
        let axes = self.domain.dimensions();
        match self.function {
            Function::Site(Site::Value(_) | Site::Centered) => 1,
            Function::Site(Site::Gradient | Site::Point) | Function::Voronoi(..) => axes,
            Function::Value(..) | Function::Gradient | Function::Simplex => {
                1 + if self.with_gradient { axes } else { 0 }
            }
        }
    }

    /// The arguments that a call passes, in order. The position comes first.
    pub fn slots(self) -> SmallVec<[Slot; Slot::COUNT]> {
        use Slot::*;
        let axes = self.domain.dimensions();
        let mut slots = SmallVec::from_slice(&[X, Y, Z][..axes]);
        if self.domain.is_tiled() {
            slots.extend_from_slice(&[PeriodX, PeriodY, PeriodZ][..axes]);
            slots.extend_from_slice(&[InversePeriodX, InversePeriodY, InversePeriodZ][..axes]);
        } else if self.with_offset {
            slots.extend_from_slice(&[OffsetX, OffsetY, OffsetZ][..axes]);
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
    pub fn arguments<N: Number>(self, operands: impl Iterator<Item = N>) -> Arguments<N> {
        let mut operands = operands.peekable();
        let mut arguments = Arguments::filled(*operands.peek().expect("a call has a position"));
        let zero = arguments[Slot::X].word(0);
        arguments.0[Slot::OffsetX as usize..=Slot::OffsetZ as usize].fill(zero);
        self.slots().into_iter().zip(operands).for_each(|(slot, value)| arguments[slot] = value);
        arguments
    }

    /// Whether the results change smoothly with the position, rather than only in steps.
    pub fn has_slope(self) -> bool {
        match self.function {
            Function::Value(..) | Function::Gradient | Function::Simplex => true,
            Function::Site(_) | Function::Voronoi(..) => false,
        }
    }

    /// The kind of site at its cell's corners, if the kernel [reads only those](Formula::READS_CORNERS).
    pub fn corner_site(self) -> Option<Site> {
        match self.function {
            Function::Gradient => Some(Site::Gradient),
            Function::Value(Algorithm::Integer, Interpolation::Corners(_)) => {
                Some(Site::Value(Algorithm::Integer))
            }
            Function::Value(..) | Function::Site(_) | Function::Simplex | Function::Voronoi(..) => {
                None
            }
        }
    }

    /// The range of one result.
    pub fn bounds(self, result: usize) -> Interval {
        match self.function {
            Function::Site(Site::Value(_)) => Interval::new(0.0, UNIT),
            Function::Site(Site::Centered | Site::Gradient | Site::Point) => {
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
    pub fn cost(self) -> u64 {
        let across: u64 = match self.function {
            Function::Site(_) => 1,
            Function::Value(_, Interpolation::Corners(_)) => 2,
            Function::Gradient | Function::Simplex => 2,
            Function::Value(..) | Function::Voronoi(_, Search::Nearest) => 4,
            Function::Voronoi(_, Search::Second | Search::Edge) => 5,
        };
        16 * across.pow(self.domain.dimensions() as u32) * (1 + u64::from(self.animated))
    }
}
