//! Functions that nodes share, made of primitives. Each is finite wherever its operands are.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use super::Traced;
use crate::noise::Curve;
use crate::number::Number;

/// Below this a divisor counts as zero. Many GPUs read smaller floats as zero anyway.
pub(super) const TINY: f32 = f32::MIN_POSITIVE;

/// The dot product.
pub fn dot<'a>(a: &[Traced<'a>], b: &[Traced<'a>]) -> Traced<'a> {
    a.iter().zip(b).skip(1).fold(a[0] * b[0], |sum, (&a, &b)| a.mul_add(b, sum))
}

/// A vector's Euclidean length.
pub fn length<'a>(vector: &[Traced<'a>]) -> Traced<'a> {
    match *vector.iter().filter(|part| part.known() != Some(0.0)).collect::<Vec<_>>() {
        [only] => only.abs(),
        _ => dot(vector, vector).assume_positive().sqrt(),
    }
}

impl Traced<'_> {
    /// `then` where `self < limit`, else `otherwise`, for constants.
    pub fn pick(self, limit: f32, then: f32, otherwise: f32) -> Self {
        self.if_less(self.constant(limit), self.constant(then), self.constant(otherwise))
    }

    /// `max(self, low)`
    pub fn at_least(self, low: f32) -> Self {
        self.max(self.constant(low))
    }

    /// `clamp(self, low, high)`
    pub fn between(self, low: f32, high: f32) -> Self {
        self.clamp(self.constant(low), self.constant(high))
    }

    /// `clamp(self, 0, 1)`
    pub fn saturate(self) -> Self {
        self.between(0.0, 1.0)
    }

    /// `self − floor(self)`
    pub fn fract(self) -> Self {
        (self - self.floor()).assume(0.0, 1.0)
    }

    /// [`Self::fract`] by [`Self::seamless_floor`].
    pub fn seamless_fract(self) -> Self {
        (self - self.seamless_floor()).assume(0.0, 1.0)
    }

    /// The lesser of two values, and how far apart they are. Where they are equal, the slopes of
    /// both results take the same one as the lesser.
    pub fn least_and_gap(self, other: Self) -> (Self, Self) {
        let least = self.min(other);
        (least, ((self - least) + (other - least)).assume_positive())
    }

    /// Halves round up.
    pub fn round(self) -> Self {
        (self + 0.5).floor()
    }

    /// Rounds up.
    pub fn ceil(self) -> Self {
        -(-self).floor()
    }

    /// −1 below zero, else 1.
    pub fn side(self) -> Self {
        self.pick(0.0, -1.0, 1.0)
    }

    /// `zero` where `self` is zero, else `otherwise`.
    pub fn if_zero(self, zero: Self, otherwise: Self) -> Self {
        self.abs().if_less(self.constant(TINY), zero, otherwise)
    }

    /// The nearest whole size, at least `fewest`. The bias keeps a tie from falling differently
    /// on a GPU, whose division is less exact.
    pub fn whole_size(self, fewest: f32) -> Self {
        (self.abs() + 0.5005).floor().at_least(fewest)
    }

    /// [`Self::whole_size`] with the sign kept, and zero left as it is.
    pub fn whole_or_zero(self, fewest: f32) -> Self {
        self.if_zero(self.constant(0.0), self.side() * self.whole_size(fewest))
    }

    /// Division, which gives 0 for a divisor of 0.
    pub fn div_or_zero(self, divisor: Self) -> Self {
        divisor.if_zero(self.constant(0.0), self / divisor)
    }

    /// The remainder, with the divisor's sign, or 0 for a divisor of 0.
    pub fn modulo(self, divisor: Self) -> Self {
        let (zero, size, value) = (self.constant(0.0), divisor.abs(), self * divisor.side());
        // The quotient can be one out where it is nearly whole.
        let rest = (-(value / size).floor()).mul_add(size, value);
        let rest = rest.if_less(zero, rest + size, rest);
        let rest = rest.if_less(size, rest, rest - size).clamp(zero, size);
        divisor.if_zero(zero, rest * divisor.side())
    }

    /// The square root, or 0 below zero.
    pub fn root(self) -> Self {
        self.at_least(0.0).sqrt()
    }

    /// The logarithm to base 2, or 0 at and below zero.
    pub fn logarithm(self) -> Self {
        self.if_less(self.constant(TINY), self.constant(0.0), self.at_least(TINY).log2())
    }

    /// 2 to this power, held below overflow.
    pub fn exponential(self) -> Self {
        self.min(self.constant(127.0)).exp2()
    }

    /// A negative base needs a whole exponent, and otherwise gives 0. Zero to any power but 0 is 0.
    pub fn pow(self, exponent: Self) -> Self {
        let (zero, one) = (self.constant(0.0), self.constant(1.0));
        if let Some(count @ 0.0..=8.0) = exponent.known().filter(|known| known.fract() == 0.0) {
            let squares = (0..count as u32 / 2).fold(one, |power, _| power * (self * self));
            return if count % 2.0 == 0.0 { squares } else { squares * self };
        }
        let size = (self.abs().at_least(TINY).log2() * exponent).exponential();
        let parity = (exponent * 0.5).fract();
        let sign =
            (exponent - exponent.floor()).if_zero(parity.pick(0.25, 1.0, -1.0), zero).frozen();
        // A first power keeps its slope at zero.
        let at_zero = exponent.if_zero(one, (exponent - 1.0).if_zero(self, zero));
        self.if_zero(at_zero, self.if_less(zero, size * sign, size))
    }

    /// A triangle wave from −¼ to ¼ that rises through 0 at whole numbers.
    pub fn zigzag(self) -> Self {
        0.25 - ((self + 0.25).seamless_fract() - 0.5).abs()
    }

    /// The sine of an angle in turns, exact at the quarters.
    pub fn sin_turns(self) -> Self {
        (self.zigzag() * TAU).sin()
    }

    /// The direction at an angle in turns, clockwise from x.
    pub fn direction(self) -> [Self; 2] {
        [(self + 0.25).sin_turns(), self.sin_turns()]
    }

    /// The same by Taylor's series, where it varies. WGSL lets a sine be wrong by 2⁻¹¹, which would show in
    /// the normals of a turned picture.
    pub fn portable_direction(self) -> [Self; 2] {
        if !self.varies() {
            return self.direction();
        }
        [self + 0.25, self].map(|turns| {
            let (angle, one) = (turns.zigzag() * TAU, self.constant(1.0));
            let term = |series: Self, power: f32| {
                (angle * angle * (-1.0 / (power * (power + 1.0)))).mul_add(series, one)
            };
            (angle * [10.0, 8.0, 6.0, 4.0, 2.0].into_iter().fold(one, term)).between(-1.0, 1.0)
        })
    }

    /// The angle of (`x`, `self`) in radians, from −π to π, and 0 at the origin.
    pub fn atan2(self, x: Self) -> Self {
        let (rise, run) = (self.abs(), x.abs());
        // One comparison makes all three choices, or a diagonal could get the other side's slope.
        let (less, more) = (run.if_less(rise, run, rise), run.if_less(rise, rise, run));
        let shallow = less.div_or_zero(more).assume(0.0, 1.0).atan();
        let first = run.if_less(rise, FRAC_PI_2 - shallow, shallow);
        x.if_less(x.constant(0.0), PI - first, first) * self.side()
    }

    /// Holds a blend of `values` within their range, where rounding and bounds would leave it.
    pub fn among(self, values: &[Self]) -> Self {
        let extreme =
            |pick: fn(Self, Self) -> Self| values.iter().copied().reduce(pick).unwrap_or(self);
        self.clamp(extreme(Self::min), extreme(Self::max))
    }

    /// States that the expression stays within the range of `other`.
    pub fn like(self, other: Self) -> Self {
        self.assume(other.bounds().low, other.bounds().high)
    }

    /// An easing curve of a value in 0..1.
    pub fn eased(self, curve: Curve) -> Self {
        curve.at(self).assume(0.0, 1.0)
    }
}
