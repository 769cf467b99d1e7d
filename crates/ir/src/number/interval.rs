//! Bounds: the primitives applied to whole ranges of values.

use std::cmp::Ordering;
use std::f32::consts::FRAC_PI_2;

use super::{Number, Scalar, methods, operators};

/// A range that a value is proven to stay in, ends included, unless arithmetic overflows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Interval {
    /// The least value, or −∞.
    pub low: f32,
    /// The greatest value, or ∞.
    pub high: f32,
}

/// How far rounding may carry a result past its exact range, as a part of that range's size.
const ROUNDING: f32 = 1e-6;

impl Interval {
    /// Any value at all.
    pub const ALL: Self = Self::new(f32::NEG_INFINITY, f32::INFINITY);

    /// The values from `low` to `high`.
    pub const fn new(low: f32, high: f32) -> Self {
        Self { low, high }
    }

    /// Whether `value` is in the range.
    pub fn contains(self, value: f32) -> bool {
        self.low <= value && value <= self.high
    }

    /// The greatest size of its values.
    pub fn size(self) -> f32 {
        self.low.abs().max(self.high.abs())
    }

    /// The range with a margin on either side.
    pub fn padded(self, margin: f32) -> Self {
        Self::spanning([self.low - margin, self.high + margin])
    }

    /// What rounded arithmetic can make of a result whose exact range is `low..=high`.
    pub fn about(low: f32, high: f32) -> Self {
        Self::new(low, high).widened(ROUNDING)
    }

    /// The values in both ranges. Where rounding has left none, this range's nearest end.
    pub fn within(self, other: Self) -> Self {
        let clamp = |end: f32| end.max(self.low).min(self.high);
        Self::new(clamp(other.low), clamp(other.high))
    }

    fn widened(self, part: f32) -> Self {
        self.padded(part * self.size())
    }

    /// The smallest range that holds `ends`.
    fn spanning<const COUNT: usize>(ends: [f32; COUNT]) -> Self {
        if ends.iter().any(|end| end.is_nan()) {
            return Self::ALL;
        }
        let low = ends.into_iter().fold(f32::MAX, f32::min);
        Self::new(low, ends.into_iter().fold(f32::MIN, f32::max))
    }

    /// The smallest range that holds both.
    pub fn union(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The range of a function that never falls.
    fn rising(self, function: impl Fn(Scalar) -> Scalar) -> Self {
        Self::spanning([self.low, self.high].map(|end| function(Scalar(end)).0))
    }

    /// The range of a function that is linear in each operand, and so extreme at the corners.
    fn corners(self, other: Self, function: impl Fn(f32, f32) -> f32) -> Self {
        let Self { low, high } = self;
        let corners = [(low, other.low), (low, other.high), (high, other.low), (high, other.high)];
        Self::spanning(corners.map(|(a, b)| function(a, b)))
    }
}

/// An infinite end stands for large finite values, which zero cancels.
fn product(a: f32, b: f32) -> f32 {
    if a == 0.0 || b == 0.0 { 0.0 } else { a * b }
}

/// The floats on either side of a product, which a back end may add to before rounding it.
fn unrounded_product(a: f32, b: f32) -> Interval {
    let rounded = product(a, b);
    match f64::from(rounded).partial_cmp(&(f64::from(a) * f64::from(b))) {
        Some(Ordering::Less) => Interval::new(rounded, rounded.next_up()),
        Some(Ordering::Greater) => Interval::new(rounded.next_down(), rounded),
        Some(Ordering::Equal) | None => Interval::new(rounded, rounded),
    }
}

operators!([] Interval, |a, b|
    add: Self::spanning([a.low + b.low, a.high + b.high]),
    sub: Self::spanning([a.low - b.high, a.high - b.low]),
    mul: {
        let along = |end: f32| unrounded_product(end, b.low).union(unrounded_product(end, b.high));
        along(a.low).union(along(a.high))
    },
    div: if b.low > 0.0 || b.high < 0.0 { a.corners(b, |a, b| a / b) } else { Self::ALL },
    neg: Self::new(-a.high, -a.low),
);

/// Words have no bounds: their range is [`Interval::ALL`].
impl Number for Interval {
    fn constant(self, value: f32) -> Self {
        Self::new(value, value)
    }

    fn word(self, _: u32) -> Self {
        Self::ALL
    }

    fn shift_right(self, _: u8) -> Self {
        Self::ALL
    }

    methods! {
        mul_add(a, b, c) => a * b + c,
        mix(a, b, t) => {
            let at = |t: f32| a.corners(b, |a, b| product(a, 1.0 - t) + product(b, t));
            // b − a rounds at the size of the larger, however small the result.
            let size = (a.size() + b.size()) * t.size().max(1.0);
            at(t.low).union(at(t.high)).padded(2.0 * f32::EPSILON * size)
        },
        abs(a) => Self::new(a.low.max(-a.high).max(0.0), a.high.max(-a.low)),
        min(a, b) => Self::new(a.low.min(b.low), a.high.min(b.high)),
        max(a, b) => Self::new(a.low.max(b.low), a.high.max(b.high)),
        floor(a) => a.rising(Scalar::floor),
        sqrt(a) => a.max(a.constant(0.0)).rising(Scalar::sqrt),
        sin(_a) => Self::about(-1.0, 1.0),
        cos(_a) => Self::about(-1.0, 1.0),
        exp2(a) => a.rising(Scalar::exp2) * Self::about(1.0, 1.0),
        log2(a) => a.max(a.constant(0.0)).rising(Scalar::log2) * Self::about(1.0, 1.0),
        atan(a) => a.rising(Scalar::atan).within(Self::new(-FRAC_PI_2, FRAC_PI_2)).widened(ROUNDING),
        if_less(a, b, c, d) => match (a.high < b.low, a.low >= b.high) {
            (true, _) => c,
            (_, true) => d,
            _ => c.union(d),
        },
        flip_sign(a, _word) => a.union(-a),
        to_float(_a) => Self::new(i32::MIN as f32, i32::MAX as f32),
        to_word(_a) => Self::ALL,
        word_add(_a, _b) => Self::ALL,
        word_multiply(_a, _b) => Self::ALL,
        xor(_a, _b) => Self::ALL,
    }
}
