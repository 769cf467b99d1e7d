//! Finds how accurate each output must be, from a few pixels all over the image.
//!
//! The promise is to be no less accurate than a uniform 3×3. That is a high bar for a smooth height
//! and a low one for a grainy normal, so no fixed tolerance would be both safe and cheap.

use std::ops::Range;

use matgraph::Program;

use super::pattern::{self, FULL, Pattern, ROUND};
use super::samples::Samples;
use super::uniform::{FITTED, Rule};
use crate::{Evaluator, Pixels, Roles};

/// The fewest and the most pixels to try. Between them it is one in [`SPARSENESS`], which costs an
/// eighth of a sample a pixel.
const TRIED: [usize; 2] = [512, 2048];
const SPARSENESS: usize = 2048;

/// The worst pixels, which are left out so that hitting a rare feature does not lower the bar.
const OUTLIERS: usize = 2;

/// A method must have less than this part of the squared error of a 3×3, by [`MARGIN`].
/// On white noise 16 samples have 9/16 of it, and on edges about a half.
const ERROR_SHARE: f64 = 0.9;

/// The standard errors by which a method must pass. One that is really no better than a 3×3 is
/// further off still, and passes about once in a thousand trials.
const MARGIN: f64 = 2.0;

/// Fewer pixels than this, counted by their weight in the error, are too few to judge by.
const FEW: f64 = 32.0;

/// The part of the pixels below which those with an edge stand out under a uniform rule, and are
/// refined. Above it the rule must prove itself, since it loses to a 3×3 at some angles.
const RARE: f64 = 0.01;

/// The error of a 3×3, as a part of an output's range, above which edges that are too rare for the
/// pilot to meet cannot outweigh what it did meet.
const ROUGH: f32 = 1.0 / 512.0;

/// A pixel is refined if its estimated error is over this part of the RMS error of a 3×3. The
/// estimate errs on the high side: on the examples, the bound first fails at 2.5 times this.
const TOLERATED_SHARE: f32 = 0.8;

/// The greatest tolerance, as a part of an output's range: half an 8-bit step. A corner may lie
/// across an edge that runs between two pixels, and this is all that it can then bring in.
const COARSEST: f32 = 1.0 / 512.0;

/// The least, as a part of its greatest size: a sixteenth of a 16-bit step, and near its rounding.
const FINEST: f32 = 1.0 / (1 << 20) as f32;

/// The samples that refining a whole image takes at least, as far as a pixel can hold them. If they
/// are jittered, that fixes its mean to 1/2048 of its range, as one standard deviation.
const IMAGE_SAMPLES: usize = 1 << 20;

/// The most jittered samples in a pixel, which is what an image of 16 × 16 takes.
const MOST_SAMPLES: usize = 4096;

/// Regular samples are taken to beat against the material if jittering them moves a mean by this
/// many times what it may be out by. Otherwise they are better, as they add no noise to an edge.
const BEAT_IN_MEAN: f64 = 2.0;

/// The same for the RMS change of a pixel. Black and white noise gives √2 × 0.5 / 16 = 0.044.
const BEAT_IN_PIXELS: f64 = 0.06;

/// What the pixels of one image may cost.
#[derive(Clone, Debug)]
pub(super) struct Budget {
    /// One for each of the program's outputs.
    pub(super) outputs: Vec<OutputBudget>,
    pub(super) pattern: Pattern,
    /// The smallest of [`FITTED`] that would keep the promises too, if any would.
    pub(super) rule: Option<&'static [[f64; 2]]>,
    /// Whether the image can afford to refine every pixel.
    pub(super) is_small: bool,
    /// The whole image's width and height.
    pub(super) size: [usize; 2],
}

#[derive(Clone, Debug)]
pub(super) struct OutputBudget {
    name: String,
    pub(super) channels: Range<usize>,
    /// The RMS error of a uniform 3×3, but for its worst pixels.
    pub(super) usual_error: f32,
    /// The error above which a pixel is refined.
    pub(super) tolerance: f32,
    /// The samples that it then gets.
    pub(super) samples: usize,
}

impl Budget {
    pub(super) fn new(cpu: &mut dyn Evaluator, whole: &Pixels) -> Self {
        let (program, size) = (&cpu.program().clone(), whole.size().map(|side| side.max(1)));
        let area = size[0].saturating_mul(size[1]);
        let places: Vec<_> = (0..(area / SPARSENESS).clamp(TRIED[0], TRIED[1]))
            .map(|index| place(size, index))
            .collect();
        let mut take = |places: &[[usize; 2]], each, offset: &dyn Fn(u32, usize) -> [f64; 2]| {
            let mut samples = Samples::default();
            let taken = samples.take(cpu, (whole, size), places, each, offset);
            taken.map(|()| samples).expect("the CPU never fails")
        };
        let (roles, first) = (Roles::new(program), &places[..TRIED[0]]);
        let [regular, jittered] = [Pattern::regular(size[0]), Pattern::Jittered].map(|pattern| {
            (pattern, take(first, FULL, &|key, sample| pattern.offset(key, sample)))
        });
        let is_jittered = (0..program.channels().len()).any(|channel| {
            let means = |samples: &Samples| samples.means(&roles, channel, FULL);
            let change = Change::new(&means(&regular.1), &means(&jittered.1));
            change.shift > BEAT_IN_MEAN || change.rms > BEAT_IN_PIXELS
        });
        let (pattern, mut dense) = if is_jittered { jittered } else { regular };

        let mut trials = vec![Trial::default(); program.outputs().len()];
        for (index, places) in places.chunks(TRIED[0]).enumerate() {
            if index > 0 {
                dense = take(places, FULL, &|key, sample| pattern.offset(key, sample));
            }
            let mut by = |Rule(offsets)| take(places, offsets.len(), &|_, sample| offsets[sample]);
            let (uniform, fitted) =
                (by(Rule::square(3)), FITTED.map(|half| by(Rule::symmetric(half))));
            for (trial, output) in trials.iter_mut().zip(program.outputs()) {
                trial.add(&roles, output.channels.clone(), &uniform, &fitted, &dense);
            }
        }
        let fewest = IMAGE_SAMPLES.div_ceil(area).next_power_of_two();
        let fewest = fewest.clamp(ROUND, if is_jittered { MOST_SAMPLES } else { FULL });
        let outputs = trials.iter().zip(program.outputs()).map(|(trial, output)| OutputBudget {
            name: output.name.clone(),
            channels: output.channels.clone(),
            usual_error: trial.usual_error(),
            tolerance: trial.tolerance(),
            samples: trial.samples().max(fewest),
        });
        let suits = |&rule: &usize| trials.iter().all(|trial| trial.is_suited_by(rule));
        let rule = (0..FITTED.len()).find(suits).filter(|_| fewest == ROUND && !is_jittered);
        Self {
            outputs: outputs.collect(),
            pattern,
            rule: rule.map(|rule| FITTED[rule]),
            is_small: fewest > ROUND,
            size,
        }
    }

    /// One of the pixels that stand for the image.
    pub(super) fn place(&self, index: usize) -> [usize; 2] {
        place(self.size, index)
    }

    /// The same budget for a program with some of the outputs. `None` if it has another.
    pub(super) fn select(&self, program: &Program) -> Option<Self> {
        let outputs = program.outputs().iter().map(|output| {
            let found = self.outputs.iter().find(|known| known.name == output.name)?;
            Some(OutputBudget { channels: output.channels.clone(), ..found.clone() })
        });
        Some(Self { outputs: outputs.collect::<Option<_>>()?, ..*self })
    }
}

fn place(size: [usize; 2], index: usize) -> [usize; 2] {
    [0, 1].map(|axis| pattern::hash((2 * index + axis + 1) as u32) as usize % size[axis])
}

/// How some pixels' means by one method differ from those by another.
struct Change {
    /// The RMS change of a pixel, as a part of the unit.
    rms: f64,
    /// How far the image's mean surely moves, as a part of what it may be out by.
    shift: f64,
}

impl Change {
    fn new(own: &[f32], others: &[f32]) -> Self {
        let mean = |of: &dyn Fn(f64, f64) -> f64| {
            own.iter().zip(others).map(|(&a, &b)| of(a.into(), b.into())).sum::<f64>()
                / own.len() as f64
        };
        let unit = others.iter().fold(1.0, |unit, value| f64::from(value.abs()).max(unit));
        let rms = mean(&|a, b| (a - b).powi(2)).sqrt();
        // Less three standard errors.
        let shift = mean(&|a, b| a - b).abs() - 3.0 * rms / (own.len() as f64).sqrt();
        Self {
            rms: rms / unit,
            shift: shift / (0.02 * mean(&|_, b| b).abs()).max(unit * 0.5 / 255.0),
        }
    }
}

/// The numbers of samples that are tried, short of all.
const COUNTS: [usize; 4] = [ROUND, 2 * ROUND, 4 * ROUND, 8 * ROUND];

/// One output's means in the pixels that were tried, by each method: for each part, each pixel's.
#[derive(Clone, Default)]
struct Trial {
    is_normal: bool,
    truth: Planes,
    uniform: Planes,
    /// By each of [`FITTED`].
    fitted: [Planes; FITTED.len()],
    /// From each of [`COUNTS`] samples.
    patterns: [Planes; COUNTS.len()],
}

type Planes = Vec<Vec<f32>>;

impl Trial {
    fn add(
        &mut self,
        roles: &Roles,
        channels: Range<usize>,
        uniform: &Samples,
        fitted: &[Samples],
        dense: &Samples,
    ) {
        let extend = |planes: &mut Planes, samples: &Samples, count: usize| {
            planes.resize(channels.len(), Vec::new());
            for (plane, channel) in planes.iter_mut().zip(channels.clone()) {
                plane.extend(samples.means(roles, channel, count));
            }
        };
        self.is_normal = roles.normal == Some(channels.start);
        extend(&mut self.truth, dense, FULL);
        extend(&mut self.uniform, uniform, uniform.each());
        self.fitted.iter_mut().zip(fitted).for_each(|(planes, by)| extend(planes, by, by.each()));
        self.patterns
            .iter_mut()
            .zip(COUNTS)
            .for_each(|(planes, count)| extend(planes, dense, count));
    }

    /// Each pixel's squared error, as a mean over the parts.
    fn squared_errors(&self, planes: &Planes) -> Vec<f64> {
        let error = |at: usize| {
            let parts = planes.iter().zip(&self.truth);
            parts
                .map(|(own, truth)| (f64::from(own[at]) - f64::from(truth[at])).powi(2))
                .sum::<f64>()
        };
        (0..planes[0].len()).map(|at| error(at) / planes.len() as f64).collect()
    }

    fn rounding(&self) -> f32 {
        FINEST
            * self.truth.iter().flatten().fold(0.0_f32, |greatest, value| greatest.max(value.abs()))
    }

    fn usual_error(&self) -> f32 {
        let mut squares = self.squared_errors(&self.uniform);
        squares.sort_by(f64::total_cmp);
        let usual: f64 = squares[..squares.len() - OUTLIERS].iter().sum();
        ((usual / squares.len() as f64).sqrt() as f32).max(self.rounding())
    }

    fn range(&self) -> f32 {
        let extreme = |pick: fn(f32, f32) -> f32| {
            self.truth.iter().flatten().copied().reduce(pick).unwrap_or(0.0)
        };
        extreme(f32::max) - extreme(f32::min)
    }

    fn tolerance(&self) -> f32 {
        (TOLERATED_SHARE * self.usual_error()).min(COARSEST * self.range()).max(self.rounding())
    }

    /// Whether a method's means are clearly better than those of a 3×3. Under `few` pixels with an
    /// edge prove nothing either way, and then a method passes unless it is clearly worse.
    fn is_better(&self, planes: &Planes, few: f64) -> bool {
        let [own, bar] = [planes, &self.uniform].map(|planes| self.squared_errors(planes));
        let rounding = f64::from(self.rounding()).powi(2);
        let excess = own.iter().zip(bar).map(|(own, bar)| own - ERROR_SHARE * bar - rounding);
        let total: f64 = excess.clone().sum();
        let noise = excess.clone().map(|each| each * each).sum::<f64>().sqrt();
        let is_sparse = excess.map(f64::abs).sum::<f64>() < few.sqrt() * noise;
        total <= if is_sparse { MARGIN * noise } else { -MARGIN * noise }
    }

    /// The fewest samples that beat a 3×3. Detail of about a pixel's size may happen to suit one,
    /// and so does a straight edge at some angles: one round then has 1.7 times its squared error.
    fn samples(&self) -> usize {
        let is_rough = self.usual_error() > (ROUGH * self.range()).max(self.rounding());
        let is_enough = |&(planes, count): &(&Planes, usize)| {
            let is_better = if count > ROUND {
                self.is_better(planes, FEW)
            } else {
                is_rough && self.is_better(planes, 0.0)
            };
            is_better && self.keeps_means(planes)
        };
        self.patterns.iter().zip(COUNTS).find(is_enough).map_or(FULL, |(_, count)| count)
    }

    /// Samples that lie alike in every pixel can move a mean, where a pattern does too.
    fn keeps_means(&self, planes: &Planes) -> bool {
        // And a noisy mean of normals, once it is made a unit vector, leans further than the true one.
        let upright = |planes: &Planes| -> Vec<f32> {
            let length =
                |at: usize| planes.iter().map(|part| part[at] * part[at]).sum::<f32>().sqrt();
            planes[2].iter().enumerate().map(|(at, up)| up / length(at).max(1e-9)).collect()
        };
        planes.iter().zip(&self.truth).all(|(own, truth)| Change::new(own, truth).shift < 0.25)
            && !(self.is_normal && Change::new(&upright(planes), &upright(&self.truth)).shift > 0.5)
    }

    fn is_suited_by(&self, rule: usize) -> bool {
        self.is_better(&self.fitted[rule], RARE * self.truth[0].len() as f64)
            && self.keeps_means(&self.fitted[rule])
    }
}
