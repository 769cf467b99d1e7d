//! The running means of one channel's samples in some pixels.

use fearless_simd::{Level, dispatch};

/// How much a sample counts towards a colour, given its alpha.
#[inline(always)]
pub(crate) fn weight(alpha: f32) -> f32 {
    alpha.clamp(0.0, 1.0)
}

/// It adds up the differences from each pixel's first sample, so that the mean of equal values is
/// that value. They are halved, so that none overflows.
#[derive(Default)]
pub(super) struct Means {
    firsts: Vec<f32>,
    /// In double precision, since hundreds of samples would otherwise lose the last bits.
    sums: Vec<f64>,
    /// For a colour: the sum weighted by alpha, and the sum of the weights.
    weighted: Vec<[f32; 2]>,
}

impl Means {
    /// Adds a sample for each pixel, which is this `share` of its mean.
    pub(super) fn add(&mut self, share: f32, values: &[f32], alphas: Option<&[f32]>) {
        if self.firsts.is_empty() {
            (self.firsts, self.sums) = (values.to_vec(), vec![0.0; values.len()]);
            self.weighted.resize(alphas.map_or(0, <[f32]>::len), [0.0; 2]);
        }
        let rises = values
            .iter()
            .zip(&self.firsts)
            .map(|(value, first)| (value * 0.5 - first * 0.5) * share);
        dispatch!(Level::new(), _ => {
            for (sum, rise) in self.sums.iter_mut().zip(rises.clone()) {
                *sum += f64::from(rise);
            }
            let weighted = self.weighted.iter_mut().zip(alphas.unwrap_or_default());
            for (([sum, total], &alpha), rise) in weighted.zip(rises) {
                (*sum, *total) = (*sum + rise * weight(alpha), *total + share * weight(alpha));
            }
        });
    }

    /// The means. A colour with no visible sample has its plain one.
    pub(super) fn finish(mut self) -> Vec<f32> {
        let visible =
            self.sums.iter_mut().zip(self.weighted).filter(|(_, [_, total])| *total > 0.0);
        visible.for_each(|(sum, [weighted, total])| *sum = (weighted / total).into());
        for (first, sum) in self.firsts.iter_mut().zip(self.sums) {
            *first = (f64::from(*first) + 2.0 * sum) as f32;
        }
        self.firsts
    }
}
