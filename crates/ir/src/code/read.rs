//! Reading a buffer as a smooth function of position.
//!
//! A read is a separable spline through the 4 × 4 texels around its position. Its derivatives are
//! reads too, with the spline's polynomials differentiated.

use crate::number::{Interval, Number, unrolled};

/// A read of one of a program's buffers, at an x and a y in texels. Texel centres are whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Read {
    /// Its place in [`Program::buffers`](crate::program::Program::buffers).
    pub buffer: u16,
    /// How texels are interpolated.
    pub spline: Spline,
    /// What lies beyond the buffer.
    pub edge: Edge,
    /// How often it is differentiated by x and by y.
    pub orders: [u8; 2],
}

/// A way to interpolate texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spline {
    /// None: the position must be a texel's own. Only the body of another read has these.
    Texel,
    /// The texel at or before the position.
    Nearest,
    /// Bilinear.
    Linear,
    /// A cubic that passes through the texels, and overshoots beside a hard edge.
    CatmullRom,
    /// A cubic that never overshoots, but softens by a variance of a third of a texel squared.
    BSpline,
}

impl Spline {
    /// The highest power in its polynomials.
    pub fn degree(self) -> u8 {
        match self {
            Self::Texel | Self::Nearest => 0,
            Self::Linear => 1,
            Self::CatmullRom | Self::BSpline => 3,
        }
    }
}

/// What lies beyond a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edge {
    /// The buffer again.
    Repeat,
    /// Its outermost texels.
    Clamp,
}

impl Edge {
    /// The texel that stands for `index`, along a side of `count`.
    #[inline(always)]
    pub fn texel(self, index: i64, count: usize) -> usize {
        match self {
            _ if (index as u64) < count as u64 => index as usize,
            Self::Repeat => index.rem_euclid(count as i64) as usize,
            Self::Clamp => index.clamp(0, count as i64 - 1) as usize,
        }
    }
}

/// A spline or one of its derivatives along one axis, between the second and the third of four
/// texels.
///
/// It weights the other texels' differences from the second, so that a flat area has exactly its
/// value and no slope.
#[derive(Clone, Copy)]
pub struct Basis {
    /// For the first, third and fourth texel, a polynomial with the highest power first.
    polynomials: [[f32; 4]; 3],
    /// 1 for the value itself, and 0 for a derivative.
    level: f32,
}

impl Basis {
    /// The weights at `fraction` of the way.
    #[inline(always)]
    pub fn weights<N: Number>(&self, fraction: N) -> [N; 3] {
        let mut weights = [fraction; 3];
        unrolled!(texel in 3 => {
            let [a, b, c, d] = self.polynomials[texel];
            let quadratic = fraction.mul_add(fraction.constant(a), fraction.constant(b));
            weights[texel] = quadratic.mul_add(fraction, fraction.constant(c)).mul_add(fraction, fraction.constant(d));
        });
        weights
    }

    /// The interpolated value.
    #[inline(always)]
    pub fn blend<N: Number>(&self, weights: [N; 3], [before, own, next, after]: [N; 4]) -> N {
        let outer = (before - own).mul_add(weights[0], (after - own) * weights[2]);
        own.mul_add(own.constant(self.level), (next - own).mul_add(weights[1], outer))
    }

    /// The same for a [linear](Spline::Linear) basis, which needs only the two middle texels.
    #[inline(always)]
    pub fn blend_two<N: Number>(&self, weights: [N; 3], own: N, next: N) -> N {
        own.mul_add(own.constant(self.level), (next - own) * weights[1])
    }
}

impl Read {
    /// The rough number of primitives that it takes.
    pub fn cost(self) -> u64 {
        if self.spline.degree() < 2 { 24 } else { 64 }
    }

    /// A name that tells it from all other reads.
    pub fn name(self) -> String {
        let spline = match self.spline {
            Spline::Texel => return format!("texel{}", self.buffer),
            Spline::Nearest => "nearest",
            Spline::Linear => "linear",
            Spline::CatmullRom => "cubic",
            Spline::BSpline => "smooth",
        };
        let edge = if self.edge == Edge::Clamp { "_clamped" } else { "" };
        let [x, y] = self.orders.map(usize::from);
        format!("buffer{}_{spline}{edge}{}{}", self.buffer, "_dx".repeat(x), "_dy".repeat(y))
    }

    /// Its derivative along an axis, unless that is zero.
    pub(crate) fn differentiated(mut self, axis: usize) -> Option<Self> {
        self.orders[axis] += 1;
        (self.orders[axis] <= self.spline.degree()).then_some(self)
    }

    /// How it interpolates along an axis.
    pub fn basis(self, axis: usize) -> Basis {
        const SIXTH: f32 = 1.0 / 6.0;
        let mut polynomials = match self.spline {
            Spline::Texel | Spline::Nearest => [[0.0; 4]; 3],
            Spline::Linear => [[0.0; 4], [0.0, 0.0, 1.0, 0.0], [0.0; 4]],
            Spline::CatmullRom => {
                [[-0.5, 1.0, -0.5, 0.0], [-1.5, 2.0, 0.5, 0.0], [0.5, -0.5, 0.0, 0.0]]
            }
            Spline::BSpline => {
                [[-SIXTH, 0.5, -0.5, SIXTH], [-0.5, 0.5, 0.5, SIXTH], [SIXTH, 0.0, 0.0, 0.0]]
            }
        };
        for _ in 0..self.orders[axis] {
            polynomials = polynomials.map(|[a, b, c, _]| [0.0, 3.0 * a, 2.0 * b, c]);
        }
        Basis { polynomials, level: f32::from(self.orders[axis] == 0) }
    }

    /// Its value at a position. `texel` gives the texel at a step from the whole numbers `cell`.
    pub fn at<N: Number>(self, position: [N; 2], texel: impl Fn([N; 2], [i8; 2]) -> N) -> N {
        let (cell, [across, down]) = (position.map(N::floor), [0, 1].map(|axis| self.basis(axis)));
        let weights = down.weights(position[1] - cell[1]);
        let column = |x| down.blend(weights, [-1, 0, 1, 2].map(|y| texel(cell, [x, y])));
        across.blend(across.weights(position[0] - cell[0]), [-1, 0, 1, 2].map(column))
    }

    /// Its range, given that of the texels.
    pub fn bounds(self, texels: Interval) -> Interval {
        // The greatest sum of the sizes of the four texels' weights, for each order.
        let gains = match self.spline {
            Spline::Texel | Spline::Nearest | Spline::Linear => [1.0, 2.0, 0.0, 0.0],
            Spline::CatmullRom => [1.25, 3.0, 12.0, 24.0],
            Spline::BSpline => [1.0, 1.5, 4.0, 8.0],
        };
        let gain: f32 = self.orders.iter().map(|&order| gains[usize::from(order)]).product();
        let half = 0.5 * (texels.high - texels.low);
        if !(half * gain).is_finite() {
            return Interval::ALL;
        }
        let rounding = 16.0 * f32::EPSILON * gain * texels.size();
        match self.orders {
            [0, 0] => texels.padded(half * (gain - 1.0) + rounding),
            _ => Interval::new(-half * gain, half * gain).padded(rounding),
        }
    }
}
