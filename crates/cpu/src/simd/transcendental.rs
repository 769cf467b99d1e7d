//! Sine, exponential, logarithm and arctangent in vector arithmetic, each within about 2e-7.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E, SQRT_2};
use std::f64::consts::TAU;

use fearless_simd::prelude::*;

use matgraph_ir::number::Number;

/// The sine of `radians` plus `turns`. It is worked out in f64 because the `sine` hash multiplies
/// any error by 43,758, at arguments in the hundreds of thousands.
#[inline(always)]
pub(crate) fn sine<S: Simd>(radians: S::f32s, turns: f64) -> S::f32s {
    let (low, high) = radians.widen();
    wide_sine::<S>(low, turns).narrow(wide_sine::<S>(high, turns))
}

#[inline(always)]
fn wide_sine<S: Simd>(radians: S::f64s, turns: f64) -> S::f64s {
    /// 1/15!, 1/13!, … with alternating signs.
    const SERIES: [f64; 8] = [
        -1.0 / 1_307_674_368_000.0,
        1.0 / 6_227_020_800.0,
        -1.0 / 39_916_800.0,
        1.0 / 362_880.0,
        -1.0 / 5040.0,
        1.0 / 120.0,
        -1.0 / 6.0,
        1.0,
    ];
    let turns = radians.mul_add(1.0 / TAU, turns);
    let turns = turns - turns.round_ties_even();
    let angle = turns.abs().min(-turns.abs() + 0.5).copysign(turns) * TAU;
    let mut sum = S::f64s::splat(angle.token(), SERIES[0]);
    for index in 1..SERIES.len() {
        sum = sum.mul_add(angle * angle, SERIES[index]);
    }
    sum * angle
}

/// π/2, with room for rounding.
pub(crate) const QUARTER_TURN: f32 = 1.571;

/// The sine, within a [`QUARTER_TURN`] of zero.
#[inline(always)]
pub(crate) fn near_sine<N: Number>(angle: N) -> N {
    let series = [-1.0 / 39_916_800.0, 1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0];
    ((angle * angle).polynomial(series) * (angle * angle)).mul_add(angle, angle)
}

/// The cosine, within a [`QUARTER_TURN`] of zero.
#[inline(always)]
pub(crate) fn near_cosine<N: Number>(angle: N) -> N {
    let series =
        [1.0 / 479_001_600.0, -1.0 / 3_628_800.0, 1.0 / 40_320.0, -1.0 / 720.0, 1.0 / 24.0];
    let square = angle * angle;
    square
        .polynomial(series)
        .mul_add(square, angle.constant(-0.5))
        .mul_add(square, angle.constant(1.0))
}

#[inline(always)]
pub(crate) fn exp2<N: Number>(power: N) -> N {
    let power = power.clamp(power.constant(-127.0), power.constant(128.0));
    let whole = (power + power.constant(0.5)).floor();
    let series = [1.0 / 5040.0, 1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    // The whole part goes straight into a float's exponent; −127 makes that 0.
    let scale = (whole + whole.constant(127.0)).to_word().word_multiply(whole.word(1 << 23));
    ((power - whole) * power.constant(LN_2)).polynomial(series) * scale
}

#[inline(always)]
pub(crate) fn log2<N: Number>(value: N) -> N {
    // Split off a power of two so that the rest lies in √½..√2.
    let exponent = value
        .word_add(value.word((1.0f32.to_bits()).wrapping_sub(FRAC_1_SQRT_2.to_bits())))
        .shift_right(23);
    let exponent = exponent.word_add(value.word((-127i32).cast_unsigned()));
    let rest = value.word_add(exponent.word_multiply(value.word((-1i32 << 23).cast_unsigned())));
    let ratio = (rest - value.constant(1.0)) / (rest + value.constant(1.0));
    let series = (ratio * ratio).polynomial([2.0 / 9.0, 2.0 / 7.0, 2.0 / 5.0, 2.0 / 3.0, 2.0]);
    (ratio * value.constant(LOG2_E)).mul_add(series, exponent.to_float())
}

#[inline(always)]
pub(crate) fn atan<N: Number>(tangent: N) -> N {
    // Above tan(π/8), measure from π/4 instead.
    let (size, one, limit) = (tangent.abs(), tangent.constant(1.0), tangent.constant(SQRT_2 - 1.0));
    let small = size.if_less(limit, size, (size - one) / (size + one));
    let base = size.if_less(limit, one.constant(0.0), one.constant(std::f32::consts::FRAC_PI_4));
    let series =
        [-1.0 / 15.0, 1.0 / 13.0, -1.0 / 11.0, 1.0 / 9.0, -1.0 / 7.0, 0.2, -1.0 / 3.0, 1.0];
    (small * small).polynomial(series).mul_add(small, base).flip_sign(tangent)
}
