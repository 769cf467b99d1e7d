//! The cases, and how they are timed. Both sides of the comparison compile this file.

use std::time::{Duration, Instant};

/// What is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Noise {
    Value,
    Gradient,
    Simplex,
    /// The distance to the nearest point.
    Voronoi,
    /// Gradient noise, moved along x and y by two more of the same.
    Warped,
}

/// Where it is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Grid,
    /// A grid that wraps. The peers are timed on their plain grids.
    Tile,
    Cube,
    Points,
    /// Scattered points, one call each.
    Single,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Case {
    pub(crate) noise: Noise,
    pub(crate) layout: Layout,
    pub(crate) octaves: usize,
    /// Samples along each side. Scattered points are as many as a grid's.
    pub(crate) size: usize,
    /// The first octave's cells along each side.
    pub(crate) cells: f32,
    /// With the derivatives along x and y, for which the peers take three samples.
    pub(crate) slopes: bool,
}

/// How far a warp moves a sample, in the first octave's cells.
pub(crate) const WARP: f32 = 0.8;

pub(crate) fn cases() -> Vec<Case> {
    use {Layout::*, Noise::*};
    let usual =
        Case { noise: Value, layout: Grid, octaves: 6, size: 1024, cells: 8.0, slopes: false };
    let gradient = Case { noise: Gradient, ..usual };
    let mut cases = vec![usual, Case { octaves: 4, ..usual }, Case { octaves: 8, ..usual }];
    cases.push(Case { layout: Tile, ..usual });
    let sizes = [(256, 2.0), (256, 8.0), (777, 5.3), (2047, 11.7), (4096, 8.0), (4096, 32.0)];
    cases.extend(sizes.map(|(size, cells)| Case { size, cells, ..usual }));
    cases.push(gradient);
    cases.extend(sizes.map(|(size, cells)| Case { size, cells, ..gradient }));
    for layout in [Grid, Points] {
        cases.extend([usual, gradient].map(|case| Case { layout, slopes: true, ..case }));
    }
    cases.extend([Value, Gradient, Simplex].map(|noise| Case { noise, layout: Points, ..usual }));
    cases.push(Case { noise: Warped, octaves: 4, ..usual });
    cases.push(Case { noise: Voronoi, octaves: 1, cells: 16.0, ..usual });
    cases.extend([usual, gradient].map(|case| Case {
        layout: Cube,
        size: 128,
        cells: 2.0,
        ..case
    }));
    cases.push(Case { layout: Single, size: 64, ..usual });
    cases
}

impl Case {
    pub(crate) fn samples(&self) -> usize {
        self.size.pow(if self.layout == Layout::Cube { 3 } else { 2 })
    }

    /// The xs and ys of points spread evenly over the unit square, in no useful order.
    pub(crate) fn points(&self) -> [Vec<f32>; 2] {
        [0.754_877_666_246_692_7, 0.569_840_290_998_053_2].map(|step: f64| {
            (0..self.samples()).map(|index| (index as f64 * step).fract() as f32).collect()
        })
    }

    /// Millions of samples a second, in the best of the repeats that fit in a third of a second.
    pub(crate) fn time(&self, mut work: impl FnMut()) -> f64 {
        let (start, mut best, mut repeats) = (Instant::now(), Duration::MAX, 0);
        while repeats < 5 || start.elapsed() < Duration::from_millis(330) {
            let repeat = Instant::now();
            work();
            (best, repeats) = (best.min(repeat.elapsed()), repeats + 1);
        }
        self.samples() as f64 / best.as_secs_f64() / 1e6
    }
}
