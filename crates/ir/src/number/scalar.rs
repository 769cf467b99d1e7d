//! One value at a time: for folding constants and for values that all samples share.

use super::{Number, methods, operators};

/// A float, or a word kept in a float's bits.
#[derive(Clone, Copy, Debug)]
pub struct Scalar(pub f32);

impl Scalar {
    #[inline(always)]
    fn bits(self) -> u32 {
        self.0.to_bits()
    }
}

operators!([] Scalar, |a, b|
    add: Self(a.0 + b.0),
    sub: Self(a.0 - b.0),
    mul: Self(a.0 * b.0),
    div: Self(a.0 / b.0),
    neg: Self(-a.0),
);

impl Number for Scalar {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self(value)
    }

    #[inline(always)]
    fn word(self, value: u32) -> Self {
        Self(f32::from_bits(value))
    }

    #[inline(always)]
    fn shift_right(self, bits: u8) -> Self {
        self.word(self.bits() >> bits)
    }

    methods! {
        mul_add(a, b, c) => Self(a.0.mul_add(b.0, c.0)),
        abs(a) => Self(a.0.abs()),
        min(a, b) => a.if_less(b, a, b),
        max(a, b) => b.if_less(a, a, b),
        floor(a) => Self(a.0.floor()),
        sqrt(a) => Self(a.0.sqrt()),
        sin(a) => Self(f64::from(a.0).sin() as f32),
        cos(a) => Self(f64::from(a.0).cos() as f32),
        exp2(a) => Self(a.0.exp2()),
        log2(a) => Self(a.0.log2()),
        atan(a) => Self(a.0.atan()),
        if_less(a, b, c, d) => if a.0 < b.0 { c } else { d },
        flip_sign(a, b) => a.word(a.bits() ^ (b.bits() & 0x8000_0000)),
        to_word(a) => a.word((a.0 as i32).cast_unsigned()),
        to_float(a) => Self(a.bits().cast_signed() as f32),
        word_add(a, b) => a.word(a.bits().wrapping_add(b.bits())),
        word_multiply(a, b) => a.word(a.bits().wrapping_mul(b.bits())),
        xor(a, b) => a.word(a.bits() ^ b.bits()),
    }
}
