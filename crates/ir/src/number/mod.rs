//! The primitives that everything is computed from.
//!
//! Code written against [`Number`] runs unchanged on scalars, vector lanes, dual numbers,
//! intervals and the program builder. That is how one definition of a noise becomes a fused CPU
//! instruction, its own derivative and a shader function.

mod dual;
mod interval;
mod macros;
mod primitive;
mod scalar;

use std::ops::{Add, Div, Mul, Neg, Sub};

pub(crate) use dual::Dual;
pub use interval::Interval;
pub use macros::turn;
pub use primitive::{Primitive, WithPrimitive};
pub use scalar::Scalar;

pub use crate::{methods, operators, unrolled};

/// Something that the [`Primitive`]s apply to.
pub trait Number:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// Whether its arithmetic writes a program, rather than computing.
    const IS_TRACED: bool = false;

    /// A float of the same kind as `self`, which lends its instruction set or its builder.
    fn constant(self, value: f32) -> Self;
    /// A word of the same kind as `self`.
    fn word(self, value: u32) -> Self;

    /// `self × factor + addend`
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    /// [`Primitive::Abs`]
    fn abs(self) -> Self;
    /// [`Primitive::Min`]
    fn min(self, other: Self) -> Self;
    /// [`Primitive::Max`]
    fn max(self, other: Self) -> Self;
    /// [`Primitive::Floor`]
    fn floor(self) -> Self;
    /// [`Primitive::Sqrt`]
    fn sqrt(self) -> Self;
    /// [`Primitive::Sin`]
    fn sin(self) -> Self;
    /// [`Primitive::Cos`]
    fn cos(self) -> Self;
    /// [`Primitive::Exp2`]
    fn exp2(self) -> Self;
    /// [`Primitive::Log2`]
    fn log2(self) -> Self;
    /// [`Primitive::Atan`]
    fn atan(self) -> Self;
    /// [`Primitive::IfLess`]
    fn if_less(self, limit: Self, then: Self, otherwise: Self) -> Self;
    /// [`Primitive::FlipSign`]
    fn flip_sign(self, word: Self) -> Self;
    /// [`Primitive::ToWord`]
    fn to_word(self) -> Self;
    /// [`Primitive::ToFloat`]
    fn to_float(self) -> Self;
    /// [`Primitive::WordAdd`]
    fn word_add(self, other: Self) -> Self;
    /// [`Primitive::WordMultiply`]
    fn word_multiply(self, other: Self) -> Self;
    /// [`Primitive::Xor`]
    fn xor(self, other: Self) -> Self;
    /// [`Primitive::ShiftRight`]
    fn shift_right(self, bits: u8) -> Self;

    /// Linear interpolation from `self` to `other`.
    #[inline(always)]
    fn mix(self, other: Self, amount: Self) -> Self {
        (other - self).mul_add(amount, self)
    }

    /// `self`, held between `low` and `high`.
    #[inline(always)]
    fn clamp(self, low: Self, high: Self) -> Self {
        self.max(low).min(high)
    }

    /// `self × factor + addend` for constants.
    #[inline(always)]
    fn affine(self, factor: f32, addend: f32) -> Self {
        self.mul_add(self.constant(factor), self.constant(addend))
    }

    /// The polynomial in `self` with these coefficients, highest power first.
    #[inline(always)]
    fn polynomial<const COUNT: usize>(self, coefficients: [f32; COUNT]) -> Self {
        let mut sum = self.constant(coefficients[0]);
        unrolled!(index in COUNT - 1 => {
            sum = sum.mul_add(self, self.constant(coefficients[index + 1]));
        });
        sum
    }

    /// [`Self::polynomial`] times `self` to a `power` of 1, 2 or 3.
    #[inline(always)]
    fn raised_polynomial<const COUNT: usize>(self, coefficients: [f32; COUNT], power: u8) -> Self {
        let factor = match power {
            1 => self,
            2 => self * self,
            _ => self * self * self,
        };
        factor * self.polynomial(coefficients)
    }

    /// Whether `self < limit` is known to hold in every lane. "No" is always a safe answer.
    #[inline(always)]
    fn is_surely_less(self, _limit: Self) -> bool {
        false
    }

    /// Visits `COUNT` whole numbers from `first` up, and returns the first visit's result whose
    /// part 0 is least. A program builder keeps this as a loop.
    #[inline(always)]
    fn least<const COUNT: usize>(self, first: f32, visit: impl Fn(Self) -> [Self; 4]) -> [Self; 4] {
        let mut best = [self.constant(f32::MAX), self, self, self];
        for index in 0..COUNT {
            best = lesser(best, visit(self.constant(first + index as f32)));
        }
        best
    }
}

/// In each lane, the one whose part 0 is less, or `first` where they tie.
#[inline(always)]
pub(crate) fn lesser<N: Number>(first: [N; 4], second: [N; 4]) -> [N; 4] {
    let mut best = first;
    unrolled!(part in 3 => {
        best[part + 1] = second[0].if_less(first[0], second[part + 1], first[part + 1]);
    });
    best[0] = second[0].min(first[0]);
    best
}

/// A number that may carry derivatives on top of the plain number `N`.
pub trait Lifted<N>: Number {
    /// A value whose derivatives are zero.
    fn lift(plain: N) -> Self;
    /// The value alone.
    fn plain(self) -> N;
}

impl<N: Number> Lifted<N> for N {
    #[inline(always)]
    fn lift(plain: N) -> Self {
        plain
    }

    #[inline(always)]
    fn plain(self) -> N {
        self
    }
}
