//! The same samples in every pixel.

use matgraph::{Axis, Grid};

use super::weight;
use crate::{DeviceError, Evaluator, Pixels, Roles};

/// The floats that are worth handing to another thread.
const SHARE: usize = 1 << 14;

/// One sample in each pixel, at `offset` pixel widths from its centre.
pub(super) fn sample(
    evaluator: &mut dyn Evaluator,
    pixels: &Pixels,
    offset: [f64; 2],
    results: &mut [f32],
) -> Result<(), DeviceError> {
    let Grid { x, y, z } = pixels.grid;
    if pixels.chart.is_some() {
        let places = (0..x.count * y.count).map(|at| ([at % x.count, at / x.count], offset));
        let coordinates = pixels.coordinates(
            evaluator.program().point_sources().len(),
            places,
            x.count * y.count,
        );
        return evaluator.points(&coordinates, results);
    }
    let shifted = |axis: Axis, by: f64| Axis { origin: axis.origin + by * axis.step, ..axis };
    evaluator.grid(&Grid { x: shifted(x, offset[0]), y: shifted(y, offset[1]), z }, results)
}

/// The offset of one of `side` × `side` evenly spaced samples.
pub(super) fn offset(side: usize, index: usize) -> [f64; 2] {
    [index % side, index / side].map(|at| (at as f64 + 0.5) / side as f64 - 0.5)
}

/// The mean of `side` × `side` evenly spaced samples in each pixel.
pub(super) fn supersample(
    evaluator: &mut dyn Evaluator,
    pixels: &Pixels,
    side: usize,
    results: &mut [f32],
) -> Result<(), DeviceError> {
    let (threads, count) = (evaluator.threads(), pixels.grid.samples());
    let roles = Roles::new(evaluator.program());
    // In f64 a sum cannot overflow, and the mean of equal values is that value.
    let mut sums = vec![0.0; results.len()];
    // For each colour channel, its sum by weight and the sum of the weights.
    let mut weighted = vec![[0.0; 2]; roles.alpha.map_or(0, |_| roles.colors.len() * count)];
    for index in 0..side * side {
        sample(evaluator, pixels, offset(side, index), results)?;
        threads.for_each(sums.chunks_mut(SHARE).zip(results.chunks(SHARE)), |(sums, values)| {
            sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum += f64::from(value));
        });
        let Some(alpha) = roles.alpha else { continue };
        let plane = |channel: usize| &results[channel * count..][..count];
        threads.for_each(weighted.chunks_mut(count).zip(&roles.colors), |(sums, &color)| {
            for ((sum, &value), &alpha) in sums.iter_mut().zip(plane(color)).zip(plane(alpha)) {
                sum[0] += f64::from(value) * f64::from(weight(alpha));
                sum[1] += f64::from(weight(alpha));
            }
        });
    }
    threads.for_each(results.chunks_mut(SHARE).zip(sums.chunks(SHARE)), |(means, sums)| {
        let pairs = means.iter_mut().zip(sums);
        pairs.for_each(|(mean, sum)| *mean = (sum / (side * side) as f64) as f32);
    });
    for (sums, &color) in weighted.chunks(count).zip(&roles.colors) {
        let visible = results[color * count..].iter_mut().zip(sums).filter(|(_, sum)| sum[1] > 0.0);
        visible.for_each(|(mean, sum)| *mean = (sum[0] / sum[1]) as f32);
    }
    Ok(())
}
