//! How far a pixel's samples are from lying on a plane.

use fearless_simd::{Level, dispatch};

/// For each pixel, the extremes of the means of opposite samples. A slope leaves those all equal,
/// and an edge sets them at least half its height apart.
#[derive(Default)]
pub(super) struct Unevenness {
    least: Vec<f32>,
    greatest: Vec<f32>,
}

impl Unevenness {
    /// Adds a sample for each pixel, and the one on the other side of its centre.
    pub(super) fn add(&mut self, values: &[f32], opposites: &[f32]) {
        self.least.resize(values.len(), f32::MAX);
        self.greatest.resize(values.len(), f32::MIN);
        let extremes = self.least.iter_mut().zip(&mut self.greatest);
        dispatch!(Level::new(), _ => {
            for ((least, greatest), (value, opposite)) in extremes.zip(values.iter().zip(opposites)) {
                let mean = 0.5 * value + 0.5 * opposite;
                (*least, *greatest) = (least.min(mean), greatest.max(mean));
            }
        });
    }

    /// For each pixel, whether its extremes are more than `limit` apart.
    pub(super) fn exceeds(&self, limit: f32) -> impl Iterator<Item = bool> {
        self.least.iter().zip(&self.greatest).map(move |(least, greatest)| greatest - least > limit)
    }
}
