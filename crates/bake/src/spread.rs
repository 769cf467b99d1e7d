//! Colour under clear texels.
//!
//! A GPU filters colour and alpha apart, so a clear texel's colour shows as a fringe on its
//! neighbours. Each therefore takes the colour of what is visible near it. Further out it takes the
//! material's mean visible colour, which keeps the mipmaps that an engine makes from darkening.

use matgraph::{Program, Uniforms};

use crate::filter::mean::weight;
use crate::{Cpu, DeviceError, Evaluator, Pixels, Roles, Threads};

/// How many texels a colour spreads.
pub(crate) const REACH: usize = 2;
/// The points that stand for a whole picture.
const SURVEY: usize = 8192;

/// How to fill the clear texels of one frame.
#[derive(Clone)]
pub(crate) struct Spread {
    alpha: usize,
    /// Each colour's channel, and its mean where the material is visible, if that was found.
    colors: Vec<(usize, Option<f32>)>,
}

impl Spread {
    /// For the evaluator's present uniforms, if its program has colours and an alpha. The mean is
    /// that of `whole`, so that all parts of a picture agree.
    pub(crate) fn new(
        evaluator: &mut dyn Evaluator,
        roles: &Roles,
        whole: &Pixels,
    ) -> Result<Option<Self>, DeviceError> {
        let Some(alpha) = roles.alpha.filter(|_| !roles.colors.is_empty()) else { return Ok(None) };
        let results = survey(evaluator, whole)?;
        let plane = |channel: usize| results[channel * SURVEY..][..SURVEY].iter().copied();
        let weights = || plane(alpha).map(|alpha| f64::from(weight(alpha)));
        let total: f64 = weights().sum();
        let mean = |&channel: &usize| {
            let sum: f64 = plane(channel).zip(weights()).map(|(a, b)| f64::from(a) * b).sum();
            (channel, (total > 0.0).then(|| (sum / total) as f32))
        };
        Ok(Some(Self { alpha, colors: roles.colors.iter().map(mean).collect() }))
    }

    /// Copies a rectangle of `size` at `corner` from planes of `source_size` to those of `results`,
    /// and with a `spread`, fills its clear texels from the source's.
    pub(crate) fn crop(
        spread: Option<&Self>,
        source: &[f32],
        source_size @ [width, height]: [usize; 2],
        [left, top]: [usize; 2],
        size: [usize; 2],
        results: &mut [f32],
        threads: Threads,
    ) {
        let plane = |channel: usize| &source[channel * width * height..][..width * height];
        threads.for_each(results.chunks_mut(size[0]).enumerate(), |(index, line)| {
            let (channel, row) = (index / size[1], top + index % size[1]);
            line.copy_from_slice(&plane(channel)[row * width + left..][..size[0]]);
            if let Some(Self { alpha, colors }) = spread
                && let Some(&(_, mean)) = colors.iter().find(|color| color.0 == channel)
            {
                fill(line, [plane(channel), plane(*alpha)], source_size, [left, row], mean);
            }
        });
    }
}

/// Fills the clear texels of `line`, which starts at `[left, row]` of a colour's and alpha's planes.
fn fill(
    line: &mut [f32],
    [colors, alphas]: [&[f32]; 2],
    [width, height]: [usize; 2],
    [left, row]: [usize; 2],
    mean: Option<f32>,
) {
    let own_alphas = &alphas[row * width + left..][..line.len()];
    if own_alphas.iter().all(|&alpha| alpha > 0.0) {
        return;
    }
    // Each column's sums, between empty ones. Unlike running sums, they have the same bits wherever
    // a region starts.
    let [mut sums, mut weights] = [(); 2].map(|()| vec![0.0_f32; width + 2 * REACH]);
    for near in row.saturating_sub(REACH)..height.min(row + REACH + 1) {
        let texels = colors[near * width..][..width].iter().zip(&alphas[near * width..]);
        let columns = sums[REACH..].iter_mut().zip(&mut weights[REACH..]);
        for ((sum, total), (color, &alpha)) in columns.zip(texels) {
            *sum += color * weight(alpha);
            *total += weight(alpha);
        }
    }
    let boxes = sums[left..].windows(2 * REACH + 1).zip(weights[left..].windows(2 * REACH + 1));
    for ((value, &alpha), (sums, weights)) in line.iter_mut().zip(own_alphas).zip(boxes) {
        if alpha <= 0.0 {
            let near = sums.iter().sum::<f32>() / weights.iter().sum::<f32>();
            *value = if near.is_finite() { near } else { mean.unwrap_or(*value) };
        }
    }
}

/// Whether a material is a cut-out: over `pixels`, its alpha is 0 or 1 and never between.
/// `program` must give exact samples.
pub fn is_cutout(program: &Program, uniforms: &Uniforms, pixels: &Pixels) -> bool {
    let Some(alpha) = Roles::new(program).alpha else { return false };
    let mut evaluator = Cpu::new(matgraph::Sampler::new(program), Threads::Caller);
    evaluator.set_uniforms(uniforms.clone());
    let results = survey(&mut evaluator, pixels).expect("the CPU never fails");
    let alphas = &results[alpha * SURVEY..][..SURVEY];
    let clear = alphas.iter().filter(|&&alpha| alpha <= 0.0).count();
    clear > 0 && clear + alphas.iter().filter(|&&alpha| alpha >= 1.0).count() == SURVEY
}

/// Planes of samples all over `pixels`, by the R2 sequence, which no pattern falls in step with.
fn survey(evaluator: &mut dyn Evaluator, pixels: &Pixels) -> Result<Vec<f32>, DeviceError> {
    let (program, size) = (evaluator.program(), pixels.size());
    let along = |index: usize, axis: usize| {
        (0.5 + index as f64 * crate::R2[axis]).fract() * size[axis] as f64 - 0.5
    };
    let places = (0..SURVEY).map(|index| ([0; 2], [along(index, 0), along(index, 1)]));
    let mut results = vec![0.0; SURVEY * program.channels().len()];
    pixels.sample(evaluator, places, SURVEY, &mut results)?;
    Ok(results)
}
