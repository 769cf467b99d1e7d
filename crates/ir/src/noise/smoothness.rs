//! How far a kernel can stray between the places where it has been sampled.

use super::value::Basis;
use super::{Curve, Function, Interpolation, Kernel, Metric, Search};

/// What a few samples of a kernel prove about a box around them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Smoothness {
    /// It is called only at whole positions.
    Sites,
    /// Within a cell its value never turns back along an axis, so it is extreme at corners.
    Monotonic,
    /// Its slopes are continuous, and no second derivative is larger than this.
    Curved(f32),
    /// Within a cell, the positions that give one result form a convex set.
    Convex,
    /// It changes no faster than the position does, by its metric.
    Distance,
    /// Nothing.
    Unknown,
}

impl Kernel {
    /// What samples of this kernel prove.
    pub fn smoothness(self) -> Smoothness {
        use Smoothness::*;
        let is_flat = self.domain.dimensions() == 2;
        match self.function {
            Function::Site(_) => Sites,
            Function::Value(_, Interpolation::Corners(curve)) => match curve {
                // The greater of max curve″ and 2 × (max curve′)².
                Curve::Smooth if self.with_gradient => Curved(6.0),
                Curve::Smoother if self.with_gradient => Curved(7.04),
                Curve::Step | Curve::Linear | Curve::Smooth | Curve::Smoother => Monotonic,
            },
            Function::Value(_, interpolation @ Interpolation::Spline(basis)) => {
                // Half the greatest sum of the sizes of the weights' second derivatives.
                let along = match basis {
                    Basis::BSpline => 2.0,
                    Basis::CatmullRom | Basis::Cubic => 6.0,
                };
                Curved(along * interpolation.gain().powi(if is_flat { 1 } else { 2 }))
            }
            // With the worst direction at every corner, a search finds 7.0, 16.5 and 26.1.
            Function::Gradient => Curved(7.5),
            Function::Simplex => Curved(if is_flat { 17.5 } else { 27.5 }),
            Function::Voronoi(Metric::Euclidean, Search::Nearest) => Convex,
            Function::Voronoi(..) => Unknown,
        }
    }
}
