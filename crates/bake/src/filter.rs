//! From samples to pixels. Every bake, mesh and finished picture is filtered here.
//!
//! Compile with [`Antialias::options`], make room for [`planes`], and call [`pixels`].

use matgraph::{Axis, Grid, Options, Program};

use crate::{DeviceError, Evaluator, Pixels};

/// The floats that are worth handing to another thread.
const SHARE: usize = 1 << 14;

/// How detail finer than a pixel is treated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Antialias {
    /// As a finished picture needs.
    #[default]
    Auto,
    /// The compiler filters it out, at one sample a pixel. This is for drafts.
    Analytic,
    /// Each pixel is the exact value at its centre.
    Off,
    /// Each pixel is the mean of this many by this many exact samples.
    Supersample(usize),
}

impl Antialias {
    /// How to compile `outputs`, or all if there are none, for pixels on a grid.
    pub fn options(self, outputs: &[String]) -> Options {
        let first_mentions =
            outputs.iter().enumerate().filter(|&(index, name)| !outputs[..index].contains(name));
        let outputs = first_mentions.map(|(_, name)| name.clone()).collect();
        let antialias = matches!(self, Self::Auto | Self::Analytic);
        Options { outputs, antialias, flat_pixels: true, unit_normal: true, ..Options::default() }
    }

    /// The same, for the pixels of a [`Chart`](crate::Chart).
    pub fn chart_options(self, outputs: &[String]) -> Options {
        Options { flat_pixels: false, on_surface: true, ..self.options(outputs) }
    }

    /// About how many samples a pixel takes, for sizing bands and choosing a back end.
    pub fn samples(self) -> usize {
        match self {
            Self::Auto | Self::Analytic | Self::Off => 1,
            Self::Supersample(side) => side.saturating_mul(side),
        }
    }
}

/// The planes that [`pixels`] fills: one for each channel of the program's outputs.
pub fn planes(program: &Program) -> usize {
    program.channels().len()
}

/// Fills `results` with [`planes`] of `pixels`, at the evaluator's present uniforms. On a chart
/// those give the footprint.
///
/// A normal is left as the mean of its samples, so its length says how much they differ.
pub fn pixels(
    evaluator: &mut dyn Evaluator,
    antialias: Antialias,
    pixels: &Pixels,
    results: &mut [f32],
) -> Result<(), DeviceError> {
    match antialias {
        Antialias::Auto | Antialias::Analytic | Antialias::Off | Antialias::Supersample(0 | 1) => {
            sample(evaluator, pixels, [0.0; 2], results)
        }
        Antialias::Supersample(side) => supersample(evaluator, pixels, side, results),
    }
}

/// One sample in each pixel, at `offset` pixel widths from its centre.
fn sample(
    evaluator: &mut dyn Evaluator,
    pixels: &Pixels,
    offset: [f64; 2],
    results: &mut [f32],
) -> Result<(), DeviceError> {
    let Grid { x, y, z } = pixels.grid;
    if pixels.chart.is_some() {
        let places = (0..x.count * y.count).map(|at| ([at % x.count, at / x.count], offset));
        let coordinates = pixels.coordinates(evaluator.program().point_sources().len(), places);
        return evaluator.points(&coordinates, results);
    }
    let shifted = |axis: Axis, by: f64| Axis { origin: axis.origin + by * axis.step, ..axis };
    evaluator.grid(&Grid { x: shifted(x, offset[0]), y: shifted(y, offset[1]), z }, results)
}

/// The mean of `side` × `side` evenly spaced samples in each pixel.
fn supersample(
    evaluator: &mut dyn Evaluator,
    pixels: &Pixels,
    side: usize,
    results: &mut [f32],
) -> Result<(), DeviceError> {
    let threads = evaluator.threads();
    // In f64 the sum cannot overflow, and the mean of equal values is that value.
    let mut sums = vec![0.0; results.len()];
    for index in 0..side * side {
        let offset = [index % side, index / side].map(|at| (at as f64 + 0.5) / side as f64 - 0.5);
        sample(evaluator, pixels, offset, results)?;
        threads.for_each(sums.chunks_mut(SHARE).zip(results.chunks(SHARE)), |(sums, values)| {
            sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum += f64::from(value));
        });
    }
    threads.for_each(results.chunks_mut(SHARE).zip(sums.chunks(SHARE)), |(means, sums)| {
        let pairs = means.iter_mut().zip(sums);
        pairs.for_each(|(mean, sum)| *mean = (sum / (side * side) as f64) as f32);
    });
    Ok(())
}
