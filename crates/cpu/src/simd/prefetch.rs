//! Asking for memory to be brought into the cache while other work goes on.

use fearless_simd::Simd;

/// Asks for all of some floats.
#[inline(always)]
pub(crate) fn prefetch<S: Simd>(simd: S, floats: &[f32]) {
    for line in floats.as_chunks::<16>().0 {
        prefetch_line(simd, line.as_ptr());
    }
}

/// Asks for the cache line at an address, which need not be a valid one.
#[inline(always)]
pub(crate) fn prefetch_line<S: Simd>(simd: S, address: *const f32) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn line(_token: Sse2, address: *const f32) {
                _mm_prefetch::<_MM_HINT_T1>(address.cast());
            }
        );
        line(sse2, address);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, address);
}
