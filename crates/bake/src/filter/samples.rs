//! Scattered samples in a list of pixels.

use super::mean::Means;
use super::pattern::{self, ROUND};
use super::unevenness::Unevenness;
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
        let (program, count) = (evaluator.program(), each * places.len());
        (self.pixels, self.each) = (places.len(), each);
        self.values.resize(program.channels().len() * count, 0.0);
        if program.buffers().is_empty() {
            let all = (0..each)
                .flat_map(|sample| keyed().map(move |(&at, &key)| (at, offset(key, sample))));
            return pixels.sample(evaluator, all, count, &mut self.values);
        }
        // A pixel's samples read the same texels, so they are quicker side by side.
        let all =
            keyed().flat_map(|(&at, &key)| (0..each).map(move |sample| (at, offset(key, sample))));
        pixels.sample(evaluator, all, count, &mut self.values)?;
        let mut by_pixel = Vec::new();
        for plane in self.values.chunks_mut(count.max(1)) {
            plane.clone_into(&mut by_pixel);
            for (sample, row) in plane.chunks_mut(places.len()).enumerate() {
                row.iter_mut()
                    .zip(by_pixel.chunks_exact(each))
                    .for_each(|(value, own)| *value = own[sample]);
            }
        }
        Ok(())
    }

    /// The samples in each pixel.
    pub(super) fn each(&self) -> usize {
        self.each
    }

    /// That of each pixel's first `count` samples of a channel, which must be whole rounds.
    pub(super) fn unevenness(&self, channel: usize, count: usize) -> Unevenness {
        let row =
            |sample| &self.values[(channel * self.each + sample) * self.pixels..][..self.pixels];
        let mut unevenness = Unevenness::default();
        for sample in (0..count).step_by(2) {
            unevenness.add(row(sample), row(sample ^ (ROUND - 1)));
        }
        unevenness
    }

    /// Each pixel's mean of its first `count` samples of a channel.
    pub(super) fn means(&self, roles: &Roles, channel: usize, count: usize) -> Vec<f32> {
        let rows = |channel: usize| {
            let plane = &self.values[channel * self.each * self.pixels..];
            plane.chunks_exact(self.pixels).take(count)
        };
        let (mut means, mut alphas) = (Means::default(), roles.alpha_of(channel).map(rows));
        for row in rows(channel) {
            means.add(1.0 / count as f32, row, alphas.as_mut().and_then(Iterator::next));
        }
        means.finish()
    }
}
