//! Vector registers as a [`Number`].

use fearless_simd::prelude::*;

use matgraph_ir::number::{Number, methods, operators, unrolled};

use super::transcendental;

/// `COUNT` vectors, worked on side by side so that the CPU has independent instructions to overlap.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd, const COUNT: usize>(pub(crate) [S::f32s; COUNT]);

/// Applies an expression to each vector of the operands.
///
/// `vectorize` makes it a function of its own, which the optimiser boils down once and then
/// inlines. Forcing the raw text into every kernel would triple the build time.
macro_rules! each {
    ($first:ident $(, $operand:ident)* => $body:expr) => {
        $first.0[0].token().vectorize(
            #[inline(always)]
            || {
                let mut result = $first;
                unrolled!(index in COUNT => {
                    let ($first, $($operand,)*) = ($first.0[index], $($operand.0[index],)*);
                    result.0[index] = $body;
                });
                result
            },
        )
    };
}

/// [`each`], with the operands and the result as words.
macro_rules! each_word {
    ($($operand:ident),* => $body:expr) => {
        each!($($operand),* => {
            let ($($operand,)*): ($(each_word!(@type $operand),)*) = ($($operand.bitcast(),)*);
            $body.bitcast()
        })
    };
    (@type $operand:ident) => { S::u32s };
}

impl<S: Simd, const COUNT: usize> Lanes<S, COUNT> {
    /// The floats in one vector.
    pub(crate) const VECTOR: usize = <S::f32s as SimdBase<S>>::LEN;
    /// The floats in all of them.
    pub(crate) const WIDTH: usize = COUNT * Self::VECTOR;

    #[inline(always)]
    pub(crate) fn splat(simd: S, value: f32) -> Self {
        simd.vectorize(
            #[inline(always)]
            || Self([S::f32s::splat(simd, value); COUNT]),
        )
    }

    #[inline(always)]
    pub(crate) fn simd(self) -> S {
        self.0[0].token()
    }

    #[inline(always)]
    pub(crate) fn load(simd: S, memory: &[f32], at: usize) -> Self {
        simd.vectorize(
            #[inline(always)]
            || {
                let floats = &memory[at..at + Self::WIDTH];
                let mut lanes = Self::splat(simd, 0.0);
                unrolled!(index in COUNT => {
                    lanes.0[index] =
                        S::f32s::from_slice(simd, &floats[index * Self::VECTOR..][..Self::VECTOR]);
                });
                lanes
            },
        )
    }

    #[inline(always)]
    pub(crate) fn store(self, memory: &mut [f32], at: usize) {
        self.0[0].token().vectorize(
            #[inline(always)]
            || {
                let floats = &mut memory[at..at + Self::WIDTH];
                unrolled!(index in COUNT => {
                    self.0[index].store_slice(&mut floats[index * Self::VECTOR..][..Self::VECTOR]);
                });
            },
        );
    }
}

operators!([S: Simd, const COUNT: usize] Lanes<S, COUNT>, |a, b|
    add: each!(a, b => a + b),
    sub: each!(a, b => a - b),
    mul: each!(a, b => a * b),
    div: each!(a, b => a / b),
    neg: each!(a => -a),
);

impl<S: Simd, const COUNT: usize> Number for Lanes<S, COUNT> {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self::splat(self.0[0].token(), value)
    }

    #[inline(always)]
    fn word(self, value: u32) -> Self {
        self.constant(f32::from_bits(value))
    }

    #[inline(always)]
    fn shift_right(self, bits: u8) -> Self {
        let a = self;
        each_word!(a => a >> u32::from(bits))
    }

    #[inline(always)]
    fn is_surely_less(self, limit: Self) -> bool {
        let mut is_less = self.0[0].simd_lt(limit.0[0]);
        for index in 1..COUNT {
            is_less &= self.0[index].simd_lt(limit.0[index]);
        }
        is_less.all_true()
    }

    methods! {
        mul_add(a, b, c) => each!(a, b, c => a.mul_add(b, c)),
        abs(a) => each!(a => a.abs()),
        min(a, b) => each!(a, b => a.min(b)),
        max(a, b) => each!(a, b => a.max(b)),
        floor(a) => each!(a => a.floor()),
        sqrt(a) => each!(a => a.sqrt()),
        sin(a) => each!(a => transcendental::sine::<S>(a, 0.0)),
        cos(a) => each!(a => transcendental::sine::<S>(a, 0.25)),
        exp2(a) => transcendental::exp2(a),
        log2(a) => transcendental::log2(a),
        atan(a) => transcendental::atan(a),
        if_less(a, b, c, d) => each!(a, b, c, d => a.simd_lt(b).select(c, d)),
        flip_sign(a, b) => each_word!(a, b => a ^ (b & 0x8000_0000)),
        to_word(a) => each!(a => a.to_int::<S::i32s>().bitcast()),
        to_float(a) => each!(a => a.bitcast::<S::i32s>().to_float()),
        word_add(a, b) => each_word!(a, b => a + b),
        word_multiply(a, b) => each_word!(a, b => a * b),
        xor(a, b) => each_word!(a, b => a ^ b),
    }
}
