//! Picking each lane's float out of one vector.
//!
//! The portable shuffle moves bytes. That is one instruction everywhere but on AVX2, where it is six
//! and a shuffle of whole floats is one.

use fearless_simd::prelude::*;

use matgraph_ir::number::Number;

use super::Lanes;

/// The shuffle that gives each lane the float at its whole number in `places`.
#[inline(always)]
pub(crate) fn new<S: Simd>(places: Lanes<S, 1>) -> S::u32s {
    let mut words = places.to_word();
    if const { !moves_floats::<S>() } {
        words = words.word_multiply(words.word(0x0404_0404)).word_add(words.word(0x0302_0100));
    }
    words.0[0].bitcast()
}

#[inline(always)]
pub(crate) fn apply<S: Simd>(floats: S::f32s, shuffle: S::u32s) -> S::f32s {
    #[cfg(target_arch = "x86_64")]
    if const { moves_floats::<S>() }
        && let Some(avx2) = floats.token().level().as_avx2()
    {
        use fearless_simd::{Avx2, f32x8, u32x8};
        fearless_simd::kernel!(
            #[inline(always)]
            fn permute(token: Avx2, floats: f32x8<Avx2>, places: u32x8<Avx2>) -> f32x8<Avx2> {
                std::arch::x86_64::_mm256_permutevar8x32_ps(floats.into(), places.into())
                    .simd_into(token)
            }
        );
        let places = u32x8::from_slice(avx2, shuffle.as_slice());
        let picked = permute(avx2, f32x8::from_slice(avx2, floats.as_slice()), places);
        return S::f32s::from_slice(floats.token(), picked.as_slice());
    }
    floats.swizzle_dyn(shuffle.to_bytes())
}

const fn moves_floats<S: Simd>() -> bool {
    cfg!(target_arch = "x86_64") && Lanes::<S, 1>::VECTOR == 8
}
