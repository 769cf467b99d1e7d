//! The rules of differentiation, stated once.
//!
//! Over vector lanes they give a fused kernel its gradient. Over the program builder they write
//! the instructions of a derivative, which can be differentiated again.

use std::f32::consts::{LN_2, LOG2_E};

use super::{Lifted, Number, methods, operators, unrolled};

/// A value with its derivatives by `AXES` variables.
///
/// `None` is a derivative known to be zero. Floating-point rules stop the Rust compiler from
/// dropping `0 × x`, but it does fold these tags, so a kernel pays only for the terms that exist.
#[derive(Clone, Copy)]
pub(crate) struct Dual<N, const AXES: usize> {
    pub(crate) value: N,
    pub(crate) slopes: [Option<N>; AXES],
}

/// A dual number with the given value, and the given slope on each axis.
macro_rules! dual {
    ($value:expr, |$axis:ident| $slope:expr) => {{
        let mut result = Self { value: $value, slopes: [None; AXES] };
        unrolled!($axis in AXES => {
            result.slopes[$axis] = $slope;
        });
        result
    }};
}

/// `slope × factor + addend`
#[inline(always)]
fn term<N: Number>(slope: Option<N>, factor: N, addend: Option<N>) -> Option<N> {
    match (slope, addend) {
        (Some(slope), Some(addend)) => Some(slope.mul_add(factor, addend)),
        (Some(slope), None) => Some(slope * factor),
        (None, addend) => addend,
    }
}

#[inline(always)]
fn sum<N: Number>(a: Option<N>, b: Option<N>) -> Option<N> {
    match (a, b) {
        (Some(a), Some(b)) => Some(a + b),
        (only, None) | (None, only) => only,
    }
}

#[inline(always)]
fn difference<N: Number>(a: Option<N>, b: Option<N>) -> Option<N> {
    match (a, b) {
        (Some(a), Some(b)) => Some(a - b),
        (None, Some(b)) => Some(-b),
        (a, None) => a,
    }
}

/// Both slopes as numbers, unless both are zero.
#[inline(always)]
fn either<N: Number>(a: Option<N>, b: Option<N>) -> Option<(N, N)> {
    match (a, b) {
        (Some(a), Some(b)) => Some((a, b)),
        (Some(a), None) => Some((a, a.constant(0.0))),
        (None, Some(b)) => Some((b.constant(0.0), b)),
        (None, None) => None,
    }
}

impl<N: Number, const AXES: usize> Dual<N, AXES> {
    /// The variable that `axis` differentiates by.
    #[inline(always)]
    pub(crate) fn variable(value: N, axis: usize) -> Self {
        let mut variable = Self::flat(value);
        variable.slopes[axis] = Some(value.constant(1.0));
        variable
    }

    /// The value, its slopes, and then zeros.
    #[inline(always)]
    pub(crate) fn value_and_slopes(self) -> [N; 4] {
        let mut all = [self.value.constant(0.0); 4];
        all[0] = self.value;
        unrolled!(axis in AXES => {
            if let Some(slope) = self.slopes[axis] {
                all[axis + 1] = slope;
            }
        });
        all
    }

    #[inline(always)]
    fn flat(value: N) -> Self {
        Self { value, slopes: [None; AXES] }
    }

    /// The chain rule, for a function of `self` with this value and this derivative.
    #[inline(always)]
    fn chain(self, value: N, derivative: N) -> Self {
        dual!(value, |axis| term(self.slopes[axis], derivative, None))
    }

    /// `value`, with the slopes of `then` where `a < b` and those of `otherwise` elsewhere.
    #[inline(always)]
    #[expect(clippy::manual_map, reason = "a closure may not be inlined into vector code")]
    fn choose(value: N, (a, b): (N, N), then: Self, otherwise: Self) -> Self {
        dual!(value, |axis| match either(then.slopes[axis], otherwise.slopes[axis]) {
            Some((then, otherwise)) => Some(a.if_less(b, then, otherwise)),
            None => None,
        })
    }
}

impl<N: Number, const AXES: usize> Lifted<N> for Dual<N, AXES> {
    #[inline(always)]
    fn lift(plain: N) -> Self {
        Self::flat(plain)
    }

    #[inline(always)]
    fn plain(self) -> N {
        self.value
    }
}

operators!([N: Number, const AXES: usize] Dual<N, AXES>, |a, b|
    add: dual!(a.value + b.value, |axis| sum(a.slopes[axis], b.slopes[axis])),
    sub: dual!(a.value - b.value, |axis| difference(a.slopes[axis], b.slopes[axis])),
    mul: dual!(a.value * b.value, |axis| {
        term(a.slopes[axis], b.value, term(b.slopes[axis], a.value, None))
    }),
    div: {
        let quotient = a.value / b.value;
        let inverse = b.value.constant(1.0) / b.value;
        dual!(quotient, |axis| term(term(b.slopes[axis], -quotient, a.slopes[axis]), inverse, None))
    },
    neg: dual!(-a.value, |axis| difference(None, a.slopes[axis])),
);

impl<N: Number, const AXES: usize> Number for Dual<N, AXES> {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self::flat(self.value.constant(value))
    }

    #[inline(always)]
    fn word(self, value: u32) -> Self {
        Self::flat(self.value.word(value))
    }

    #[inline(always)]
    fn shift_right(self, bits: u8) -> Self {
        Self::flat(self.value.shift_right(bits))
    }

    /// The power rule takes fewer steps than the product rule would. `power` is 2 or 3 here.
    #[inline(always)]
    fn raised_polynomial<const COUNT: usize>(self, coefficients: [f32; COUNT], power: u8) -> Self {
        let mut derived = coefficients;
        unrolled!(index in COUNT => {
            derived[index] *= f32::from(power) + (COUNT - 1 - index) as f32;
        });
        let raised = self.value.raised_polynomial(coefficients, power);
        self.chain(raised, self.value.raised_polynomial(derived, power - 1))
    }

    // At a corner the slope is the one met on the way up, so that of two ramp segments that
    // touch, exactly one counts.
    methods! {
        mul_add(a, b, c) => dual!(a.value.mul_add(b.value, c.value), |axis| {
            term(a.slopes[axis], b.value, term(b.slopes[axis], a.value, c.slopes[axis]))
        }),
        mix(a, b, t) => dual!(a.value.mix(b.value, t.value), |axis| {
            // As a mix, a noise's slope has the weights of its value, which a grid then shares.
            let ends = match (a.slopes[axis], b.slopes[axis]) {
                (Some(from), Some(to)) => Some(from.mix(to, t.value)),
                (Some(from), None) => Some(from * (t.value.constant(1.0) - t.value)),
                (None, to) => term(to, t.value, None),
            };
            term(t.slopes[axis], b.value - a.value, ends)
        }),
        abs(a) => Self::choose(a.value.abs(), (a.value, a.value.constant(0.0)), -a, a),
        min(a, b) => Self::choose(a.value.min(b.value), (a.value, b.value), a, b),
        max(a, b) => Self::choose(a.value.max(b.value), (a.value, b.value), b, a),
        if_less(a, b, c, d) => {
            Self::choose(a.value.if_less(b.value, c.value, d.value), (a.value, b.value), c, d)
        },
        sqrt(a) => {
            // The tip of a cone has no slope, rather than an infinite one.
            let (root, zero) = (a.value.sqrt(), a.value.constant(0.0));
            a.chain(root, zero.if_less(root, root.constant(0.5) / root, zero))
        },
        sin(a) => a.chain(a.value.sin(), a.value.cos()),
        cos(a) => a.chain(a.value.cos(), -a.value.sin()),
        exp2(a) => a.chain(a.value.exp2(), a.value.exp2() * a.value.constant(LN_2)),
        log2(a) => a.chain(a.value.log2(), a.value.constant(LOG2_E) / a.value),
        atan(a) => {
            let one = a.value.constant(1.0);
            a.chain(a.value.atan(), one / a.value.mul_add(a.value, one))
        },
        flip_sign(a, b) => {
            a.chain(a.value.flip_sign(b.value), a.value.constant(1.0).flip_sign(b.value))
        },
        floor(a) => Self::flat(a.value.floor()),
        to_word(a) => Self::flat(a.value.to_word()),
        to_float(a) => Self::flat(a.value.to_float()),
        word_add(a, b) => Self::flat(a.value.word_add(b.value)),
        word_multiply(a, b) => Self::flat(a.value.word_multiply(b.value)),
        xor(a, b) => Self::flat(a.value.xor(b.value)),
    }
}
