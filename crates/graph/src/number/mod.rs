//! The primitives that everything is computed from.
//!
//! Code written against [`Number`] runs unchanged on scalars, vector lanes, dual numbers,
//! intervals and the program builder. That is how one definition of a noise becomes a fused CPU
//! instruction, its own derivative and a shader function.

mod dual;
mod interval;
mod scalar;

use std::ops::{Add, Div, Mul, Neg, Sub};

pub(crate) use dual::Dual;
pub use interval::Interval;
pub(crate) use scalar::Scalar;

use crate::noise::{Arguments, Kernel, Results};

/// One step of a program.
///
/// A value is 32 bits, read as a float or as a *word*: an unsigned integer that wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    /// `a + b`
    Add,
    /// `a − b`
    Subtract,
    /// `a × b`
    Multiply,
    /// `a / b`, unguarded.
    Divide,
    /// `a × b + c`, rounded once or twice.
    MultiplyAdd,
    /// `a + (b − a) × c`
    Mix,
    /// `−a`
    Negate,
    /// `|a|`
    Abs,
    /// The smaller of `a` and `b`.
    Min,
    /// The larger of `a` and `b`.
    Max,
    /// `min(max(a, b), c)`
    Clamp,
    /// `a` rounded down.
    Floor,
    /// `√a`, unguarded.
    Sqrt,
    /// The sine of `a` radians.
    Sin,
    /// The cosine of `a` radians.
    Cos,
    /// `2ᵃ`
    Exp2,
    /// `log₂ a`, for a positive `a`.
    Log2,
    /// The arctangent of `a`, for `a` in −1..1.
    Atan,
    /// `c` if `a < b`, else `d`. Those two may be floats or words.
    IfLess,
    /// The float `a`, negated if the top bit of the word `b` is set.
    FlipSign,
    /// The float `a` as a signed whole number, rounded toward zero.
    ToWord,
    /// The word `a`, read as signed, as a float.
    ToFloat,
    /// The sum of two words.
    WordAdd,
    /// The product of two words.
    WordMultiply,
    /// The exclusive or of two words.
    Xor,
    /// The word `a` shifted right by a number of bits.
    ShiftRight(u8),
}

/// Receives a primitive as a function of its own type, so that each compiles apart.
pub(crate) trait WithPrimitive<N> {
    type Output;
    /// `function` uses its first `ARITY` operands.
    fn with<const ARITY: usize>(self, function: impl Fn([N; 4]) -> N) -> Self::Output;
}

impl<N> WithPrimitive<N> for [N; 4] {
    type Output = N;
    #[inline(always)]
    fn with<const ARITY: usize>(self, function: impl Fn([N; 4]) -> N) -> N {
        function(self)
    }
}

impl Primitive {
    /// Applies the primitive to four operands, of which it uses as many as it takes, or hands it to
    /// any other [`WithPrimitive`].
    #[inline(always)]
    pub(crate) fn apply<N: Number, W: WithPrimitive<N>>(self, user: W) -> W::Output {
        macro_rules! table {
            ($($name:pat => |$($operand:ident),*| $body:expr,)*) => {
                match self {$(
                    $name => user.with::<{ [$(stringify!($operand)),*].len() }>(
                        #[inline(always)]
                        |[$($operand,)* ..]| $body,
                    ),
                )*}
            };
        }
        table! {
            Self::Add => |a, b| a + b,
            Self::Subtract => |a, b| a - b,
            Self::Multiply => |a, b| a * b,
            Self::Divide => |a, b| a / b,
            Self::MultiplyAdd => |a, b, c| a.mul_add(b, c),
            Self::Mix => |a, b, c| a.mix(b, c),
            Self::Negate => |a| -a,
            Self::Abs => |a| a.abs(),
            Self::Min => |a, b| a.min(b),
            Self::Max => |a, b| a.max(b),
            Self::Clamp => |a, b, c| a.clamp(b, c),
            Self::Floor => |a| a.floor(),
            Self::Sqrt => |a| a.sqrt(),
            Self::Sin => |a| a.sin(),
            Self::Cos => |a| a.cos(),
            Self::Exp2 => |a| a.exp2(),
            Self::Log2 => |a| a.log2(),
            Self::Atan => |a| a.atan(),
            Self::IfLess => |a, b, c, d| a.if_less(b, c, d),
            Self::FlipSign => |a, b| a.flip_sign(b),
            Self::ToWord => |a| a.to_word(),
            Self::ToFloat => |a| a.to_float(),
            Self::WordAdd => |a, b| a.word_add(b),
            Self::WordMultiply => |a, b| a.word_multiply(b),
            Self::Xor => |a, b| a.xor(b),
            Self::ShiftRight(bits) => |a| a.shift_right(bits),
        }
    }

    /// Whether the result is always a word.
    pub(crate) fn makes_word(self) -> bool {
        use Primitive::*;
        matches!(self, ToWord | WordAdd | WordMultiply | Xor | ShiftRight(_))
    }

    /// [`Self::apply`] for operands that come one at a time.
    pub(crate) fn apply_each<N: Number>(self, mut operands: impl Iterator<Item = N>) -> N {
        let mut padded = [operands.next().expect("a primitive has operands"); 4];
        padded[1..].iter_mut().zip(operands).for_each(|(slot, operand)| *slot = operand);
        self.apply(padded)
    }
}

/// Something that the [`Primitive`]s apply to. Each method is the primitive of that name.
pub(crate) trait Number:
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

    fn mul_add(self, factor: Self, addend: Self) -> Self;
    fn abs(self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn floor(self) -> Self;
    fn sqrt(self) -> Self;
    fn sin(self) -> Self;
    fn cos(self) -> Self;
    fn exp2(self) -> Self;
    fn log2(self) -> Self;
    fn atan(self) -> Self;
    fn if_less(self, limit: Self, then: Self, otherwise: Self) -> Self;
    fn flip_sign(self, word: Self) -> Self;
    fn to_word(self) -> Self;
    fn to_float(self) -> Self;
    fn word_add(self, other: Self) -> Self;
    fn word_multiply(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn shift_right(self, bits: u8) -> Self;

    #[inline(always)]
    fn mix(self, other: Self, amount: Self) -> Self {
        (other - self).mul_add(amount, self)
    }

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

    /// Lets a program builder keep a kernel as a call instead of tracing through it.
    #[inline(always)]
    fn record_call(_: Kernel, _: &Arguments<Self>) -> Option<Results<Self>> {
        None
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
pub(crate) trait Over<N>: Number {
    /// A value whose derivatives are zero.
    fn lift(plain: N) -> Self;
    /// The value alone.
    fn plain(self) -> N;
}

impl<N: Number> Over<N> for N {
    #[inline(always)]
    fn lift(plain: N) -> Self {
        plain
    }

    #[inline(always)]
    fn plain(self) -> N {
        self
    }
}

/// Implements the arithmetic operators from one expression each.
macro_rules! operators {
    ([$($generics:tt)*] $type:ty, |$a:ident, $b:ident|
     add: $add:expr, sub: $sub:expr, mul: $mul:expr, div: $div:expr, neg: $neg:expr $(,)?) => {
        $crate::number::operators!(@binary [$($generics)*] $type, Add, add, $a, $b, $add);
        $crate::number::operators!(@binary [$($generics)*] $type, Sub, sub, $a, $b, $sub);
        $crate::number::operators!(@binary [$($generics)*] $type, Mul, mul, $a, $b, $mul);
        $crate::number::operators!(@binary [$($generics)*] $type, Div, div, $a, $b, $div);
        impl<$($generics)*> std::ops::Neg for $type {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                let $a = self;
                $neg
            }
        }
    };
    (@binary [$($generics:tt)*] $type:ty, $trait:ident, $method:ident, $a:ident, $b:ident,
     $body:expr) => {
        impl<$($generics)*> std::ops::$trait for $type {
            type Output = Self;
            #[inline(always)]
            fn $method(self, $b: Self) -> Self {
                let $a = self;
                $body
            }
        }
    };
}
pub(crate) use operators;

/// Implements methods of [`Number`] from one expression each.
macro_rules! methods {
    ($($name:ident($this:ident $(, $operand:ident)*) => $body:expr,)*) => {$(
        #[inline(always)]
        fn $name(self $(, $operand: Self)*) -> Self {
            let $this = self;
            $body
        }
    )*};
}
pub(crate) use methods;

/// `for $index in 0..$count`, written out when the count is at most 4.
///
/// A kernel inlines thousands of such loops, and leaving them for the optimiser to unroll makes the
/// build take many minutes.
macro_rules! unrolled {
    ($index:ident in $count:expr => $body:block) => {
        if const { 4 < $count } {
            for $index in 0..$count $body
        } else {
            $crate::number::unrolled!(@each $index, $count, $body, 0 1 2 3);
        }
    };
    (@each $index:ident, $count:expr, $body:block, $($turn:literal)*) => {$(
        if const { $turn < $count } {
            let $index: usize = const { $crate::number::turn($turn, $count) };
            $body
        }
    )*};
}
pub(crate) use unrolled;

/// A turn of [`unrolled`]. Those that never run are 0, so that they do not look out of bounds.
pub(crate) const fn turn(turn: usize, count: usize) -> usize {
    if turn < count { turn } else { 0 }
}
