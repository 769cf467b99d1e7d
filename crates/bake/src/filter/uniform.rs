//! The same samples in every pixel.

use matgraph::{Axis, Grid};

use super::mean::Means;
use super::pilot::Budget;
use super::refine;
use super::tiles::Tile;
use super::unevenness::Unevenness;
use crate::{DeviceError, Evaluator, Pixels, Roles};

/// Half of the offsets of 12 and of 16 samples, whose other half lies opposite. None is on a diagonal.
///
/// A numerical search placed them, for the least squared error against that of a 3×3:
///
/// | | steps at any angle | waves of up to one cycle a pixel | up to two |
/// |---|---|---|---|
/// | 12 | 0.65 | 0.39 | 0.91 |
/// | 16 | 0.41 | 0.21 | 0.46 |
pub(super) const FITTED: [&[[f64; 2]]; 2] = [
    &[
        [0.373, 0.35],
        [-0.115, 0.367],
        [-0.377, -0.018],
        [0.133, -0.053],
        [-0.387, 0.328],
        [-0.13, -0.292],
    ],
    &[
        [0.064, -0.177],
        [0.158, 0.085],
        [0.372, 0.392],
        [0.335, -0.12],
        [0.147, -0.406],
        [0.136, 0.362],
        [-0.395, 0.352],
        [0.401, 0.124],
    ],
];

/// The [`Unevenness`] from which a pixel is refined, over the usual error of a 3×3. Plain curvature
/// gives about 25. Edges give more than this where fewer than about one pixel in 50 has one, and
/// those are the cases in which a 3×3 could be right by luck without the pilot seeing it.
const OUTSTANDING: f32 = 75.0;

/// Where every pixel's samples lie, in pixel widths from its centre.
#[derive(Clone, Debug)]
pub(super) struct Rule(pub(super) Vec<[f64; 2]>);

impl Rule {
    /// `side` × `side` evenly spaced samples.
    pub(super) fn square(side: usize) -> Self {
        let offset = |index: usize| {
            [index % side, index / side].map(|at| (at as f64 + 0.5) / side as f64 - 0.5)
        };
        Self((0..side * side).map(offset).collect())
    }

    /// One of [`FITTED`].
    pub(super) fn symmetric(half: &[[f64; 2]]) -> Self {
        Self(half.iter().flat_map(|&[x, y]| [[x, y], [-x, -y]]).collect())
    }

    /// With a `budget`, the rule must be [symmetric](Self::symmetric), and the few pixels whose
    /// samples differ most are then refined.
    pub(super) fn fill(
        &self,
        evaluator: &mut dyn Evaluator,
        budget: Option<&Budget>,
        tile: Tile,
    ) -> Result<(), DeviceError> {
        let Tile { pixels, mut lines } = tile;
        let ([width, height], roles) = (pixels.size(), Roles::new(evaluator.program()));
        let (count, share) = (width * height, 1.0 / self.0.len() as f32);
        let mut channels: Vec<(Means, Unevenness)> =
            lines.chunks(height).map(|_| <_>::default()).collect();
        let mut samples = [(); 2].map(|()| vec![0.0; lines.len() * width]);
        for pair in self.0.chunks(2) {
            for (&offset, samples) in pair.iter().zip(&mut samples) {
                sample(evaluator, &pixels, offset, samples)?;
            }
            let plane = |side: usize, channel: usize| &samples[side][channel * count..][..count];
            evaluator.threads().for_each(
                channels.iter_mut().enumerate(),
                |(channel, (means, spread))| {
                    for side in 0..pair.len() {
                        means.add(
                            share,
                            plane(side, channel),
                            roles.alpha_of(channel).map(|alpha| plane(side, alpha)),
                        );
                    }
                    budget.inspect(|_| spread.add(plane(0, channel), plane(1, channel)));
                },
            );
        }
        let (means, spreads): (Vec<_>, Vec<_>) = channels.into_iter().unzip();
        for (lines, means) in lines.chunks_mut(height).zip(means) {
            lines
                .iter_mut()
                .zip(means.finish().chunks(width))
                .for_each(|(line, row)| line.copy_from_slice(row));
        }
        let Some(budget) = budget else { return Ok(()) };
        let doubts = budget.outputs.iter().map(|output| {
            let mut doubts = vec![false; count];
            for spread in &spreads[output.channels.clone()] {
                let uneven = spread.exceeds(OUTSTANDING * output.usual_error);
                doubts.iter_mut().zip(uneven).for_each(|(doubt, is_uneven)| *doubt |= is_uneven);
            }
            doubts
        });
        refine::pixels(evaluator, budget, doubts.collect(), Tile { pixels, lines })
    }
}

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
        return pixels.sample(evaluator, places, x.count * y.count, results);
    }
    let shifted = |axis: Axis, by: f64| Axis { origin: axis.origin + by * axis.step, ..axis };
    evaluator.grid(&Grid { x: shifted(x, offset[0]), y: shifted(y, offset[1]), z }, results)
}
