//! A pixel's mean from its centre and its corners, and how far to trust it.
//!
//! Along either diagonal, corners and centres alternate at even steps. Seven of them, with the
//! pixel's own three in the middle, show whether the function is smooth there:
//!
//! ```text
//! ○ ─ ● ─ ○ ─ ● ─ ○ ─ ● ─ ○      ○ a corner   ● a centre
//!         └ pixel ┘
//! ```

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::mean::weight;
use super::uniform;
use crate::{DeviceError, Evaluator, Pixels};

/// The further columns and rows that the corners of a ring of pixels add.
pub(super) const MARGIN: usize = 3;

/// About the mean error that a step anywhere in the pixel causes, as a part of its height.
const STEP_ERROR: f32 = 0.15;

/// The part of a pixel that something which all five samples miss is taken to cover. It is a
/// guess on the safe side: a line between a corner and the centre can cover up to half.
const HIDDEN_AREA: f32 = 0.25;

/// The samples of a rectangle of pixels, and of the ring of pixels around it.
pub(super) struct Coarse {
    size: [usize; 2],
    /// A plane for each channel of the [detail program](matgraph::Program::detail), if there is one.
    centers: Vec<f32>,
    /// A plane for each channel.
    corners: Vec<f32>,
    channels: usize,
}

impl Coarse {
    /// `None` if the program has no detail channels, so that no pixel can be trusted.
    pub(super) fn new(
        evaluator: &mut dyn Evaluator,
        pixels: &Pixels,
    ) -> Result<Option<Self>, DeviceError> {
        let size = pixels.size();
        let sample = |evaluator: &mut dyn Evaluator, margin: usize, offset: f64| {
            let part = pixels.part([-1; 2], size.map(|side| side + margin));
            let mut planes = vec![0.0; part.grid.samples() * evaluator.program().channels().len()];
            uniform::sample(evaluator, &part, [offset; 2], &mut planes).map(|()| planes)
        };
        let centers = match evaluator.detail().map(|detail| sample(detail, MARGIN - 1, 0.0)) {
            None | Some(Err(DeviceError::TooLarge { .. })) => return Ok(None),
            Some(centers) => centers?,
        };
        let channels = evaluator.program().channels().len();
        Ok(Some(Self { size, centers, corners: sample(evaluator, MARGIN, -0.5)?, channels }))
    }

    /// A row's worth of a channel's samples, at a place in its seven: `along` steps down the
    /// diagonal that runs to the right, or else to the left.
    #[inline(always)]
    fn line(&self, channel: usize, row: usize, along: usize, is_to_right: bool) -> &[f32] {
        let (planes, margin) = if along.is_multiple_of(2) {
            (&self.corners, MARGIN)
        } else {
            (&self.centers, MARGIN - 1)
        };
        let [width, height] = [self.size[0] + margin, self.size[1] + margin];
        let column = if is_to_right { along / 2 } else { margin - along / 2 };
        &planes[(channel * height + row + along / 2) * width + column..][..self.size[0]]
    }

    /// A row's centres, and then its four corners.
    #[inline(always)]
    fn own(&self, channel: usize, row: usize) -> [&[f32]; 5] {
        let line = |along, is_to_right| self.line(channel, row, along, is_to_right);
        [line(3, true), line(2, true), line(4, true), line(2, false), line(4, false)]
    }

    /// A row of means by Simpson's rule, which is exact for cubics: the centre counts for 2/3.
    /// With an `alpha` channel, each sample is weighted by that too.
    pub(super) fn means(
        &self,
        channel: usize,
        alpha: Option<usize>,
        row: usize,
        means: &mut [f32],
    ) {
        let [center, corners @ ..] = self.own(channel, row);
        let means = &mut means[..self.size[0]];
        // Dividing first keeps the differences finite.
        let rise = |corner: usize, at: usize| corners[corner][at] / 16.0 - center[at] / 16.0;
        dispatch!(Level::new(), _ => {
            for (at, mean) in means.iter_mut().enumerate() {
                *mean = center[at] + ((rise(0, at) + rise(1, at)) + (rise(2, at) + rise(3, at))) * (16.0 / 12.0);
            }
        });
        let Some([middle, alphas @ ..]) = alpha.map(|alpha| self.own(alpha, row)) else { return };
        for (at, mean) in means.iter_mut().enumerate() {
            let weights = alphas.map(|alphas| weight(alphas[at]));
            let total = 8.0 * weight(middle[at]) + weights.iter().sum::<f32>();
            if total > 0.0 {
                let rises = (0..4).map(|corner| rise(corner, at) * (weights[corner] / total));
                *mean = center[at] + 16.0 * rises.sum::<f32>();
            }
        }
    }

    /// Notes which of a row's means of the output with this number may be out by over `tolerance`.
    pub(super) fn find_doubtful(
        &self,
        (output, channels): (usize, Range<usize>),
        tolerance: f32,
        row: usize,
        is_doubtful: &mut [bool],
    ) {
        let is_doubtful = &mut is_doubtful[..self.size[0]];
        dispatch!(Level::new(), _ => {
            let surprises = self.line(self.channels + output, row, 3, true);
            for (is_doubtful, &surprise) in is_doubtful.iter_mut().zip(surprises) {
                *is_doubtful = surprise * HIDDEN_AREA > tolerance;
            }
            for channel in channels {
                for is_to_right in [true, false] {
                    let line = |along| self.line(channel, row, along, is_to_right);
                    let (a, b, c, d, e, f, g) = (line(0), line(1), line(2), line(3), line(4), line(5), line(6));
                    for at in 0..self.size[0] {
                        is_doubtful[at] |= is_rough([a[at], b[at], c[at], d[at], e[at], f[at], g[at]], tolerance);
                    }
                }
            }
        });
    }
}

/// Whether seven samples along a diagonal suggest an error of over `tolerance` in the middle pixel.
///
/// A step there of height h makes their sixth difference 10 h, while a smooth function's is tiny.
/// It also makes the differences that reach to only one side at least h. That tells it from a step
/// in a neighbouring pixel, which leaves one side smooth.
#[inline(always)]
fn is_rough([a, b, c, d, e, f, g]: [f32; 7], tolerance: f32) -> bool {
    let difference = |before: f32, middle: f32, after: f32| (before - middle) + (after - middle);
    let second = [
        difference(a, b, c),
        difference(b, c, d),
        difference(c, d, e),
        difference(d, e, f),
        difference(e, f, g),
    ];
    let before = difference(second[0], second[1], second[2]);
    let after = difference(second[2], second[3], second[4]);
    let sixth = difference(before, difference(second[1], second[2], second[3]), after);
    let height = tolerance / STEP_ERROR;
    // Each difference is zero at some place in a wave or beside a crease, where the one below is not.
    let is_smooth =
        |fourth: f32, third: f32| (fourth.abs() <= height) & (third.abs() <= 4.0 * height);
    // Written so that a NaN, from values that overflow, counts as rough.
    !(((sixth.abs() <= 10.0 * height) & ((after - before).abs() <= 20.0 * height))
        | is_smooth(before, second[2] - second[0])
        | is_smooth(after, second[4] - second[2]))
}
