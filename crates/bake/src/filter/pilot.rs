//! Finds how accurate each output must be, from a few pixels all over the image.
//!
//! The promise is to be no less accurate than a uniform 3×3. That is a high bar for a smooth height
//! and a low one for a grainy normal, so no fixed tolerance would be both safe and cheap.

use std::ops::Range;

use matgraph::Sampler;

use super::pattern::{self, FULL, Pattern, ROUND};
use super::refine::Samples;
use super::uniform;
use crate::{Cpu, Evaluator, Pixels, Roles};

/// The fewest and the most pixels to try. Between them it is one in [`SPARSENESS`], which costs an
/// eighth of a sample a pixel.
const TRIED: [usize; 2] = [512, 2048];
const SPARSENESS: usize = 2048;

/// The worst pixels, which are left out so that hitting a rare feature does not lower the bar.
const OUTLIERS: usize = 2;

/// Refined pixels must have less than this part of the squared error of a 3×3, by a standard error.
/// On white noise 16 samples have 9/16 of it, and on edges about a half.
const REFINED_SHARE: f64 = 0.9;

/// Fewer pixels than this, counted by their weight in the error, are too few to judge by.
const FEW: f64 = 32.0;

/// A pixel is refined if its estimated error is over this part of the RMS error of a 3×3. The
/// estimate errs on the high side: on the examples, the bound first fails at 2.5 times this.
const TOLERATED_SHARE: f32 = 0.8;

/// The greatest tolerance, as a part of an output's range: half an 8-bit step. A corner may lie
/// across an edge that runs between two pixels, and this is all that it can then bring in.
const COARSEST: f32 = 1.0 / 512.0;

/// The least, as a part of its greatest size: a sixteenth of a 16-bit step, and near its rounding.
const FINEST: f32 = 1.0 / (1 << 20) as f32;

/// The samples that refining a whole image takes at least. That fixes its mean to within 1/2048 of
/// its range, as one standard deviation, however few its pixels.
const IMAGE_SAMPLES: usize = 1 << 20;

/// The most samples in a pixel, which is what an image of 16 × 16 takes.
const MOST_SAMPLES: usize = 4096;

/// Regular samples are taken to beat against the material if jittering them moves a mean by this
/// part of itself, which is twice what a mean may be out by.
const BEAT_IN_MEAN: f64 = 0.04;

/// The same for the RMS change of a pixel. Black and white noise gives √2 × 0.5 / 16 = 0.044.
const BEAT_IN_PIXELS: f64 = 0.06;

/// What the pixels of one image may cost.
#[derive(Clone, Debug)]
pub(super) struct Budget {
    /// One for each of the program's outputs.
    pub(super) outputs: Vec<OutputBudget>,
    pub(super) pattern: Pattern,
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
        cpu.set_uniforms(evaluator.uniforms().clone());

        let area = size[0].saturating_mul(size[1]);
        let place = |index: usize| {
            [0, 1].map(|axis| pattern::hash((2 * index + axis + 1) as u32) as usize % size[axis])
        };
        let places: Vec<_> =
            (0..(area / SPARSENESS).clamp(TRIED[0], TRIED[1])).map(place).collect();
        let mut take = |places: &[[usize; 2]], each, offset: &dyn Fn(u32, usize) -> [f64; 2]| {
            let mut samples = Samples::default();
            let taken = samples.take(&mut cpu, (whole, size), places, each, offset);
            taken.map(|()| samples).expect("the CPU never fails")
        };
        let (roles, first) = (Roles::new(program), &places[..TRIED[0]]);
        let [regular, jittered] = [Pattern::regular(size[0]), Pattern::Jittered].map(|pattern| {
            (pattern, take(first, FULL, &|key, sample| pattern.offset(key, sample)))
        });
        let is_jittered = (0..program.channels().len()).any(|channel| {
            beats([&regular.1, &jittered.1].map(|samples| samples.means(&roles, channel, FULL)))
        });
        let (pattern, mut dense) = if is_jittered { jittered } else { regular };

        let mut trials = vec![Trial::default(); program.outputs().len()];
        for (index, places) in places.chunks(TRIED[0]).enumerate() {
            if index > 0 {
                dense = take(places, FULL, &|key, sample| pattern.offset(key, sample));
            }
            let uniform = take(places, 9, &|_, sample| uniform::offset(3, sample));
            for (trial, output) in trials.iter_mut().zip(program.outputs()) {
                trial.add(&roles, output.channels.clone(), &uniform, &dense);
            }
        }
        let fewest = IMAGE_SAMPLES.div_ceil(area).next_power_of_two();
        let fewest = fewest.clamp(ROUND, if is_jittered { MOST_SAMPLES } else { FULL });
        let outputs = trials.iter().zip(program.outputs()).map(|(trial, output)| OutputBudget {
            channels: output.channels.clone(),
            // A small image can afford to doubt more of its pixels, too.
            tolerance: (trial.tolerance() * (ROUND as f32 / fewest as f32)).max(trial.rounding()),
            samples: trial.samples().max(fewest),
        });
        Self { outputs: outputs.collect(), pattern, size }
    }
}

/// Whether some pixels' means from regular samples are clearly not those from jittered ones. They
/// are otherwise the better of the two, as they add no noise to an edge.
fn beats([regular, jittered]: [Vec<f32>; 2]) -> bool {
    let count = regular.len() as f64;
    let changes = regular.iter().zip(&jittered).map(|(&a, &b)| f64::from(a) - f64::from(b));
    let rms = (changes.clone().map(|change| change * change).sum::<f64>() / count).sqrt();
    // Less three standard errors.
    let shift = (changes.sum::<f64>() / count).abs() - 3.0 * rms / count.sqrt();
    let size = jittered.iter().map(|value| f64::from(value.abs())).sum::<f64>() / count;
    let unit = jittered.iter().fold(1.0, |unit, value| f64::from(value.abs()).max(unit));
    shift > (BEAT_IN_MEAN * size).max(unit / 255.0) || rms > BEAT_IN_PIXELS * unit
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
        (TOLERATED_SHARE * rms).min(COARSEST * range)
    }

    /// The fewest samples that beat a 3×3. That is one round, unless detail of about a pixel's size
    /// happens to suit a 3×3.
    fn samples(&self) -> usize {
        let rounding = f64::from(self.rounding()).powi(2);
        let is_enough = |squares: &Vec<f64>| {
            let pairs = squares.iter().zip(&self.uniform);
            let excess = pairs.map(|(own, bar)| own - REFINED_SHARE * bar - rounding);
            let total: f64 = excess.clone().sum();
            let noise = excess.clone().map(|each| each * each).sum::<f64>().sqrt();
            // A few pixels with an edge prove nothing either way, and most edges need one round.
            let is_sparse = excess.map(f64::abs).sum::<f64>() < FEW.sqrt() * noise;
            total <= if is_sparse { 2.0 * noise } else { -noise }
        };
        self.patterns.iter().position(is_enough).map_or(FULL, |index| COUNTS[index])
    }
}
