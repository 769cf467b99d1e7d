//! Brings the places of a grid's results into the cache while they are being worked out.
//!
//! A strip's rows lie too far apart for the CPU to see the next ones coming. Asking for a whole
//! block's at once would stall it just as long, so each step asks as it goes.

use std::ops::Range;

use fearless_simd::Simd;

use crate::simd::{Lanes, prefetch_line};

/// Where the current block's results go. Nothing is ever read or written through it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Destination {
    /// The first result of the first channel.
    pub(crate) first: *const f32,
    /// The floats from one row to the next.
    pub(crate) row_stride: usize,
    /// The floats from one channel to the next.
    pub(crate) channel_stride: usize,
}

impl Destination {
    /// Asks for `COUNT` vectors from `lane` on, in some rows. They count from the block's first.
    #[inline(always)]
    pub(crate) fn prefetch<S: Simd, const COUNT: usize>(
        &self,
        simd: S,
        channel: usize,
        rows: Range<usize>,
        lane: usize,
    ) {
        let first =
            self.first.wrapping_add(channel.wrapping_mul(self.channel_stride)).wrapping_add(lane);
        for row in rows {
            for line in 0..Lanes::<S, COUNT>::WIDTH.div_ceil(16) {
                prefetch_line(
                    simd,
                    first.wrapping_add(row.wrapping_mul(self.row_stride)).wrapping_add(16 * line),
                );
            }
        }
    }
}
