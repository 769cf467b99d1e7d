//! Many samples in each of a list of pixels.

use fearless_simd::{Level, dispatch};

use super::{pattern, weight};
use crate::{DeviceError, Evaluator, Pixels, Roles};

/// Samples of some pixels: for each channel and each of a pixel's samples, a value for each pixel.
#[derive(Default)]
pub(super) struct Samples {
    values: Vec<f32>,
    pixels: usize,
    each: usize,
}

impl Samples {
    /// Takes `each` samples of the pixels at `places`. `offset` is given a pixel's hash and a
    /// sample's number. The hash repeats every `period` pixels, as a tile does.
    pub(super) fn take(
        &mut self,
        evaluator: &mut dyn Evaluator,
        (pixels, period): (&Pixels, [usize; 2]),
        places: &[[usize; 2]],
        each: usize,
        offset: impl Fn(u32, usize) -> [f64; 2],
    ) -> Result<(), DeviceError> {
        let firsts = [pixels.grid.x.first, pixels.grid.y.first];
        let key = |place: &[usize; 2]| {
            let [x, y] = [0, 1].map(|axis| {
                (firsts[axis] + place[axis] as i64).rem_euclid(period[axis] as i64) as u32
            });
            pattern::hash(pattern::hash(x) ^ y)
        };
        let keys: Vec<u32> = places.iter().map(key).collect();
        let (offset, keyed) = (&offset, || places.iter().zip(&keys));
        let all =
            (0..each).flat_map(|sample| keyed().map(move |(&at, &key)| (at, offset(key, sample))));
        let program = evaluator.program();
        let coordinates =
            pixels.coordinates(program.point_sources().len(), all, each * places.len());
        (self.pixels, self.each) = (places.len(), each);
        self.values.resize(program.channels().len() * each * places.len(), 0.0);
        evaluator.points(&coordinates, &mut self.values)
    }

    /// Each pixel's mean of its first `count` samples of a channel.
    pub(super) fn means(&self, roles: &Roles, channel: usize, count: usize) -> Vec<f32> {
        let rows = |channel: usize| {
            let plane = &self.values[channel * self.each * self.pixels..];
            plane.chunks_exact(self.pixels).take(count)
        };
        // Adding up the differences from one sample makes the mean of equal values that value, and
        // dividing them first keeps the sum finite.
        let (first, share) = (rows(channel).next().unwrap_or_default(), 0.5 / count as f32);
        let mut sums = vec![0.0; self.pixels];
        dispatch!(Level::new(), _ => {
            for row in rows(channel) {
                for ((sum, &value), &first) in sums.iter_mut().zip(row).zip(first) {
                    *sum += value * share - first * share;
                }
            }
        });
        if let Some(alpha) = roles.alpha.filter(|_| roles.colors.contains(&channel)) {
            let mut weighted = vec![[0.0; 2]; self.pixels];
            for (row, alphas) in rows(channel).zip(rows(alpha)) {
                for (at, [sum, total]) in weighted.iter_mut().enumerate() {
                    *sum += (row[at] * share - first[at] * share) * weight(alphas[at]);
                    *total += weight(alphas[at]) / count as f32;
                }
            }
            let visible = sums.iter_mut().zip(weighted).filter(|(_, [_, total])| *total > 0.0);
            visible.for_each(|(sum, [weighted, total])| *sum = weighted / total);
        }
        sums.iter_mut().zip(first).for_each(|(sum, &first)| *sum = (first + *sum) + *sum);
        sums
    }
}
