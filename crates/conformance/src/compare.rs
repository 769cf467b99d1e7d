//! When two results agree.
//!
//! They agree where they are within a tolerance, or where the result lies among the expected
//! values a few roundings of the position away. That excuses a sample that falls on the other side
//! of a step that it sits on, and nothing further from one. In a random graph several steps can
//! meet, so there a comparison also excuses ties.

use std::ops::RangeInclusive;

use matgraph::Program;

use crate::Point;

/// How far rounding may move a sample, as a part of its position's size or of 1.
const NUDGE: f64 = 1e-6;

/// The tolerance for any node, as a part of its value's size or of 1. It is a fifth of what users
/// are promised for a whole material.
pub const TOLERANCE: f64 = 2e-4;

/// Results, channel after channel.
pub type Planes = Vec<f64>;

/// Samples to compare at.
pub struct Comparison<'a> {
    /// What each channel is.
    pub labels: &'a [String],
    /// The samples.
    pub points: &'a [Point],
    /// The parts in a position.
    pub axes: usize,
}

impl Comparison<'_> {
    /// A line for each channel in which `found` differs from what `expect` gives.
    pub fn faults(&self, found: &[f64], expect: impl Fn(&[Point]) -> Planes) -> Vec<String> {
        self.faults_but_for_ties(found, expect, None)
    }

    /// [`Self::faults`]. If `is_tie` is given, it says whether a channel has no one right answer at
    /// a point.
    pub fn faults_but_for_ties(
        &self,
        found: &[f64],
        expect: impl Fn(&[Point]) -> Planes,
        is_tie: Option<&dyn Fn(usize, Point) -> bool>,
    ) -> Vec<String> {
        let (count, expected) = (self.points.len(), expect(self.points));
        assert_eq!((found.len(), expected.len()), (count * self.labels.len(), found.len()));
        let mut nearby: Vec<Option<Planes>> = vec![None; count];
        let mut faults = Vec::new();
        for (channel, label) in self.labels.iter().enumerate() {
            let [found, expected] = [found, &expected].map(|all| &all[channel * count..][..count]);
            let scale = typical_size(expected);
            let is_wrong = |&sample: &usize| {
                let (found, expected) = (found[sample], expected[sample]);
                let slack = TOLERANCE * scale.max(expected.abs());
                if (found - expected).abs() <= slack {
                    return false;
                }
                let around = nearby[sample].get_or_insert_with(|| expect(&self.around(sample)));
                let each = around.len() / self.labels.len();
                let range = range(&around[channel * each..][..each]);
                let is_within =
                    |slack| (range.start() - slack..=range.end() + slack).contains(&found);
                // Where creases cross, each can fall its own way, and no one neighbour shows that.
                let is_excused = |is_tie: &dyn Fn(usize, Point) -> bool| {
                    is_within(slack + range.end() - range.start())
                        || is_tie(channel, self.points[sample])
                };
                !is_within(slack) && !is_tie.is_some_and(is_excused)
            };
            let wrong: Vec<usize> = (0..count).filter(is_wrong).collect();
            faults.extend(wrong.first().map(|&first| {
                let (found, expected, point) = (found[first], expected[first], self.points[first]);
                let wrong = wrong.len();
                format!("{label}: {found}, not {expected}, at {point:?} ({wrong} of {count})")
            }));
        }
        faults
    }

    /// A sample and its neighbours. The nudges differ by axis, so as to leave a diagonal step.
    fn around(&self, sample: usize) -> Vec<Point> {
        let point = self.points[sample];
        let nudge = NUDGE * point.iter().fold(1.0, |size: f64, part| size.max(part.abs()));
        let neighbour = |index: usize| {
            [0, 1, 2].map(|axis| {
                let side = [0.0, -1.0, 1.0][index / 3usize.pow(axis as u32) % 3];
                point[axis] + side * nudge * [1.0, 1.4, 1.2][axis]
            })
        };
        (0..3usize.pow(self.axes as u32)).map(neighbour).collect()
    }
}

/// A line for each output that is not within 1/1024 of its range in 99.9% of pixels, which is what
/// users are promised for a whole material.
pub fn broken_promises(program: &Program, expected: &[f64], found: &[f64]) -> Vec<String> {
    assert_eq!(expected.len(), found.len());
    let pixels = expected.len() / program.channels().len();
    let mut faults = Vec::new();
    for output in program.outputs() {
        let values = output.channels.start * pixels..output.channels.end * pixels;
        let (expected, found) = (&expected[values.clone()], &found[values]);
        let range = range(expected);
        let slack = ((range.end() - range.start()) / 1024.0).max(1e-6);
        let agrees = |pixel: usize| {
            let mut parts = (pixel..found.len()).step_by(pixels);
            parts.all(|index| (found[index] - expected[index]).abs() <= slack)
        };
        let wrong = (0..pixels).filter(|&pixel| !agrees(pixel)).count();
        if wrong * 1000 > pixels {
            faults.push(format!("{wrong} of {pixels} pixels of `{}` differ", output.name));
        }
    }
    faults
}

/// The size that three quarters of the values stay under, or 1. A slope's error goes by the slopes
/// around it, also where it passes through zero.
pub fn typical_size(values: &[f64]) -> f64 {
    let mut sizes: Vec<f64> = values.iter().map(|value| value.abs()).collect();
    sizes.select_nth_unstable_by(values.len() * 3 / 4, f64::total_cmp).1.max(1.0)
}

/// From the least value to the greatest.
pub fn range(values: &[f64]) -> RangeInclusive<f64> {
    let values = values.iter().copied();
    values.clone().fold(f64::MAX, f64::min)..=values.fold(f64::MIN, f64::max)
}

/// `count` scattered points within two tiles of the origin, which f32 holds exactly even when they
/// are moved by a few tiles.
pub fn scattered(count: usize, axes: usize) -> Vec<Point> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut part = |axis| {
        if axis < axes {
            f64::from(random.i32(-1 << 21..1 << 21)) / f64::from(1 << 20)
        } else {
            0.0
        }
    };
    (0..count).map(|_| [0, 1, 2].map(&mut part)).collect()
}

/// Points at which ways of rounding differ.
pub fn awkward(axes: usize) -> Vec<Point> {
    let parts = [-1.5, -0.25, -0.0, 0.5];
    let z = |index: usize| if axes == 3 { parts[(index + index / 4) % 4] } else { 0.0 };
    (0..16).map(|index| [parts[index % 4], parts[index / 4], z(index)]).collect()
}
