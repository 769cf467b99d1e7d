//! From samples to pixels. Every bake, mesh and finished picture is filtered here.
//!
//! A pixel is the mean of the finished material over its area. [`Antialias::Auto`] takes that mean
//! from exact samples, and spends them where they are needed:
//!
//! 1. `pilot` supersamples some pixels from all over the image, to learn how accurate a uniform 3×3
//!    would be for each output. That sets a tolerance, and the samples for a pixel that exceeds it.
//! 2. `coarse` samples each pixel's centre and corners, which costs two samples a pixel. It takes
//!    their mean by Simpson's rule, and estimates its error from the neighbouring samples and from
//!    the compiler's [detail channels](Program::detail).
//! 3. `refine` gives the pixels that are over the tolerance 16 or more samples in a `pattern`,
//!    and all 256 to the few whose `unevenness` then shows a spike.
//!
//! Where creases are so dense that this would cost more, and the pilot shows that it keeps the same
//! promises, every pixel gets the same 12 or 16 samples of a `uniform` rule instead, and only
//! those that stand out are refined. An image of under 256² has all of its pixels refined.
//!
//! Each step depends only on a pixel's place in the whole image, so regions and thread counts give
//! the same bits.

mod adaptive;
mod coarse;
pub(crate) mod mean;
mod pattern;
mod pilot;
mod refine;
mod samples;
mod tiles;
mod unevenness;
mod uniform;

use matgraph::{Options, Program, Sampler, Uniforms};

use crate::{Cpu, DeviceError, Evaluator, Pixels};
use pilot::Budget;
use uniform::Rule;

/// The primitives below which adaptive samples are kept for their accuracy, even if a uniform rule
/// would take fewer: about a twentieth of a second on one core.
const SMALL_JOB: f64 = 4e9;

/// How detail finer than a pixel is treated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Antialias {
    /// Each pixel is the mean of as many exact samples as it needs.
    #[default]
    Auto,
    /// The compiler softens what it can, at one sample a pixel. This is for drafts.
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
        Options {
            outputs: first_mentions.map(|(_, name)| name.clone()).collect(),
            antialias: self == Self::Analytic,
            detail: self == Self::Auto,
            flat_pixels: true,
            unit_normal: true,
            ..Options::default()
        }
    }

    /// The same, for the pixels of a [`Chart`](crate::Chart).
    pub fn chart_options(self, outputs: &[String]) -> Options {
        Options { flat_pixels: false, on_surface: true, geometry: true, ..self.options(outputs) }
    }

    /// About how many samples a pixel takes, for sizing bands and choosing a back end.
    pub fn samples(self) -> usize {
        match self {
            Self::Auto => 12,
            Self::Analytic | Self::Off => 1,
            Self::Supersample(side) => side.saturating_mul(side),
        }
    }
}

/// The planes that [`Filter::pixels`] fills: one for each channel of the program's outputs.
pub fn planes(program: &Program) -> usize {
    program.channels().len()
}

/// A choice of [`Antialias`], fitted to one image at one setting of parameters, seed and time.
#[derive(Clone, Debug)]
pub struct Filter(Method);

#[derive(Clone, Debug)]
enum Method {
    Center,
    /// With a budget, the pixels that stand out are refined too.
    Uniform(Rule, Option<Budget>),
    Adaptive(Budget),
}

impl Filter {
    /// The filter for any part of the image `whole`, at the evaluator's present uniforms. On a
    /// chart those give the footprint. The program must be compiled with [`Antialias::options`].
    pub fn new(evaluator: &dyn Evaluator, antialias: Antialias, whole: &Pixels) -> Self {
        Self::among(evaluator, None, antialias, whole)
    }

    /// The same, for a program with only some of the outputs of `all`. They come out as they would
    /// among the others.
    pub fn among(
        evaluator: &dyn Evaluator,
        all: Option<&Program>,
        antialias: Antialias,
        whole: &Pixels,
    ) -> Self {
        match antialias {
            Antialias::Auto => {}
            Antialias::Analytic | Antialias::Off | Antialias::Supersample(0 | 1) => {
                return Self(Method::Center);
            }
            Antialias::Supersample(side) => return Self(Method::Uniform(Rule::square(side), None)),
        }
        // The CPU always decides, so that both back ends filter alike.
        let on_cpu =
            || Cpu::new(Sampler::new(all.unwrap_or(evaluator.program())), evaluator.threads());
        let mut cpu = evaluator.cpu().filter(|_| all.is_none()).cloned().unwrap_or_else(on_cpu);
        cpu.set_uniforms(evaluator.uniforms().clone());
        set_footprint(&mut cpu, whole);
        let budget = Budget::new(&mut cpu, whole);
        let rule = budget.rule.map(Rule::symmetric);
        let work = whole.grid.samples() as f64 * cpu.program().cost() as f64;
        let is_cheaper = |rule: &Rule| {
            let samples = adaptive::cost(&mut cpu, &budget, whole);
            samples > rule.0.len() as f64 && samples * work > SMALL_JOB
        };
        match (rule.filter(is_cheaper), budget.select(evaluator.program())) {
            (Some(rule), Some(budget)) => Self(Method::Uniform(rule, Some(budget))),
            (None, Some(budget)) => Self(Method::Adaptive(budget)),
            (_, None) => Self::new(evaluator, antialias, whole),
        }
    }

    /// Fills `results` with [`planes`] of `pixels`.
    ///
    /// Colours are weighted by alpha. A normal is left as the mean of its samples, so its length
    /// says how much they differ.
    pub fn pixels(
        &self,
        evaluator: &mut dyn Evaluator,
        pixels: &Pixels,
        results: &mut [f32],
    ) -> Result<(), DeviceError> {
        set_footprint(evaluator, pixels);
        match &self.0 {
            _ if results.is_empty() => Ok(()),
            Method::Center => uniform::sample(evaluator, pixels, [0.0; 2], results),
            Method::Uniform(rule, budget) => {
                tiles::for_each(evaluator, pixels, 0, results, |evaluator, tile| {
                    rule.fill(evaluator, budget.as_ref(), tile)
                })
            }
            Method::Adaptive(budget) => {
                tiles::for_each(evaluator, pixels, coarse::MARGIN, results, |evaluator, tile| {
                    adaptive::fill(evaluator, budget, tile)
                })
            }
        }
    }
}

/// Tells scattered samples the size of a grid's pixels, by which a picture is read.
fn set_footprint(evaluator: &mut dyn Evaluator, pixels: &Pixels) {
    let footprint = pixels.grid.footprint();
    if pixels.chart.is_none() && evaluator.uniforms().footprint != footprint {
        evaluator.set_uniforms(Uniforms { footprint, ..evaluator.uniforms().clone() });
    }
}
