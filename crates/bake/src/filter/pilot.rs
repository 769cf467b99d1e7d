//! Finds how accurate each output must be, from a few pixels all over the image.
//!
//! The promise is to be no less accurate than a uniform 3×3. That is a high bar for a smooth height
//! and a low one for a grainy normal, so no fixed tolerance would be both safe and cheap.

use std::ops::Range;

use matgraph::{Sampler, Uniforms};

use super::pattern::{self, FULL, ROUND};
use super::refine::Samples;
use super::uniform;
use crate::{Cpu, Evaluator, Pixels, Roles};

/// The fewest and the most pixels to try. Between them it is one in [`SPARSENESS`], which costs an
/// eighth of a sample a pixel.
const TRIED: [usize; 2] = [256, 2048];
const SPARSENESS: usize = 2048;

/// The worst pixels, which are left out so that hitting a rare feature does not lower the bar.
const OUTLIERS: usize = 2;

/// Refined pixels may have this part of the RMS error of a 3×3. On white noise 16 samples have 3/4.
const REFINED_SHARE: f32 = 0.85;

/// A pixel is refined if its estimated error is over this part of the RMS error of a 3×3. Errors
/// spread evenly up to it have an RMS of 0.46, and √(0.85² + 0.46²) < 1.
const TOLERATED_SHARE: f32 = 0.8;

/// The greatest tolerance, as a part of an output's range: two 8-bit steps.
const COARSEST: f32 = 1.0 / 128.0;

/// The least, as a part of its greatest size: a sixteenth of a 16-bit step, and near its rounding.
const FINEST: f32 = 1.0 / (1 << 20) as f32;

/// The samples that refining a whole image takes at least. That fixes its mean to within 1/2048 of
/// its range, as one standard deviation, however few its pixels.
const IMAGE_SAMPLES: usize = 1 << 20;

/// The most samples in a pixel, which is what an image of 16 × 16 takes.
const MOST_SAMPLES: usize = 4096;

/// From this many cells of a pattern in a pixel, evenly spaced samples could beat against it.
const JITTER_FROM: f32 = 4.0;

/// What the pixels of one image may cost.
#[derive(Clone, Debug)]
pub(super) struct Budget {
    /// One for each of the program's outputs.
    pub(super) outputs: Vec<OutputBudget>,
    pub(super) is_jittered: bool,
    /// The whole image's width and height.
    pub(super) size: [usize; 2],
}

#[derive(Clone, Debug)]
pub(super) struct OutputBudget {
    pub(super) channels: Range<usize>,
    /// The error above which a pixel is refined.
    pub(super) tolerance: f32,
    /// The samples that it then gets.
    pub(super) samples: usize,
}

impl Budget {
    /// It always works on the CPU, so that both back ends get the same budget.
    pub(super) fn new(evaluator: &dyn Evaluator, whole: &Pixels) -> Self {
        let (program, size) = (evaluator.program(), whole.size().map(|side| side.max(1)));
        let sampler = || Cpu::new(Sampler::new(program), evaluator.threads());
        let mut cpu = evaluator.cpu().cloned().unwrap_or_else(sampler);
        let footprint =
            whole.chart.map_or(whole.grid.footprint(), |_| evaluator.uniforms().footprint);
        cpu.set_uniforms(Uniforms { footprint, ..evaluator.uniforms().clone() });

        let area = size[0].saturating_mul(size[1]);
        let place = |index: usize| {
            [0, 1].map(|axis| pattern::hash((2 * index + axis + 1) as u32) as usize % size[axis])
        };
        let places: Vec<_> =
            (0..(area / SPARSENESS).clamp(TRIED[0], TRIED[1])).map(place).collect();
        let take =
            |evaluator: &mut dyn Evaluator, places: &[_], each, offset: &dyn Fn(_, _) -> _| {
                let mut samples = Samples::default();
                let taken = samples.take(evaluator, (whole, size), places, each, offset);
                taken.map(|()| samples).expect("the CPU never fails")
            };
        let roles = Roles::new(program);
        let is_jittered = cpu.detail().is_none_or(|detail| {
            let last = detail.program().channels().len() - 1;
            let cells = take(detail, &places, 1, &|_, _| [0.0; 2]).means(&roles, last, 1);
            cells.into_iter().any(|cells| cells >= JITTER_FROM)
        });

        let mut trials = vec![Trial::default(); program.outputs().len()];
        for places in places.chunks(TRIED[0]) {
            let uniform = take(&mut cpu, places, 9, &|_, sample| uniform::offset(3, sample));
            let dense =
                take(&mut cpu, places, FULL, &|key, at| pattern::offset(key, at, is_jittered));
            for (trial, output) in trials.iter_mut().zip(program.outputs()) {
                trial.add(&roles, output.channels.clone(), &uniform, &dense);
            }
        }
        let fewest = IMAGE_SAMPLES.div_ceil(area).next_power_of_two();
        let fewest = fewest.clamp(ROUND, if is_jittered { MOST_SAMPLES } else { FULL });
        let outputs = trials.iter().zip(program.outputs()).map(|(trial, output)| OutputBudget {
            channels: output.channels.clone(),
            tolerance: trial.tolerance(),
            samples: trial.samples().max(fewest),
        });
        Self { outputs: outputs.collect(), is_jittered, size }
    }
}

/// The numbers of samples that are tried, short of all.
const COUNTS: [usize; 4] = [ROUND, 2 * ROUND, 4 * ROUND, 8 * ROUND];

/// What the pixels that were tried say about one output.
#[derive(Clone, Default)]
struct Trial {
    /// Each pixel's squared error with a uniform 3×3, as a mean over the output's parts.
    uniform: Vec<f64>,
    /// The same with each of [`COUNTS`].
    patterns: [Vec<f64>; COUNTS.len()],
    /// Each part's value in each pixel.
    values: Vec<f32>,
}

impl Trial {
    fn add(&mut self, roles: &Roles, channels: Range<usize>, uniform: &Samples, dense: &Samples) {
        let truths: Vec<_> =
            channels.clone().map(|channel| dense.means(roles, channel, FULL)).collect();
        let errors = |samples: &Samples, count: usize| {
            let mut squares = vec![0.0; truths[0].len()];
            for (channel, truths) in channels.clone().zip(&truths) {
                let pairs = samples.means(roles, channel, count).into_iter().zip(truths);
                for (square, (mean, &truth)) in squares.iter_mut().zip(pairs) {
                    *square += (f64::from(mean) - f64::from(truth)).powi(2) / channels.len() as f64;
                }
            }
            squares
        };
        self.uniform.extend(errors(uniform, 9));
        for (squares, count) in self.patterns.iter_mut().zip(COUNTS) {
            squares.extend(errors(dense, count));
        }
        self.values.extend(truths.concat());
    }

    fn rounding(&self) -> f32 {
        FINEST * self.values.iter().fold(0.0_f32, |greatest, value| greatest.max(value.abs()))
    }

    fn tolerance(&self) -> f32 {
        let mut squares = self.uniform.clone();
        squares.sort_by(f64::total_cmp);
        let usual: f64 = squares[..squares.len() - OUTLIERS].iter().sum();
        let rms = (usual / squares.len() as f64).sqrt() as f32;
        let extreme =
            |pick: fn(f32, f32) -> f32| self.values.iter().copied().reduce(pick).unwrap_or(0.0);
        let range = extreme(f32::max) - extreme(f32::min);
        (TOLERATED_SHARE * rms).min(COARSEST * range).max(self.rounding())
    }

    /// The fewest samples that are not clearly too few. That is one round, unless a pattern repeats
    /// with the pixels in a way that happens to suit a 3×3.
    fn samples(&self) -> usize {
        let (share, rounding) =
            (f64::from(REFINED_SHARE).powi(2), f64::from(self.rounding()).powi(2));
        let is_enough = |squares: &Vec<f64>| {
            let excess =
                squares.iter().zip(&self.uniform).map(|(own, bar)| own - share * bar - rounding);
            // Within two standard errors of none.
            excess.clone().sum::<f64>() <= 2.0 * excess.map(|each| each * each).sum::<f64>().sqrt()
        };
        self.patterns.iter().position(is_enough).map_or(FULL, |index| COUNTS[index])
    }
}
