//! The cases, and how they are timed. Both sides of the comparison compile this file.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use fastrand::Rng;

/// What is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Noise {
    Value,
    Gradient,
    Simplex,
    /// The distance to the nearest point.
    Voronoi,
    /// Gradient noise, turned by [`TURN`].
    Turned,
    /// Gradient noise, moved along x and y by two more of the same.
    Warped,
    /// The density of `voxels.matgraph.json`, with a sample for each block.
    Voxels,
}

/// Where it is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Grid,
    Cube,
    Points,
    /// Scattered points, one call each.
    Single,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Case {
    /// The row of the summary that it counts towards.
    pub(crate) group: &'static str,
    pub(crate) noise: Noise,
    pub(crate) layout: Layout,
    pub(crate) octaves: usize,
    /// Samples along each side. Scattered points are as many as a grid's.
    pub(crate) size: usize,
    /// The samples across a cell of the first octave.
    pub(crate) cell: f32,
    /// With the derivatives along x and y, for which the peers take three samples.
    pub(crate) slopes: bool,
}

/// How far a warp moves a sample, in the first octave's cells.
pub(crate) const WARP: f32 = 0.8;

/// In degrees.
pub(crate) const TURN: f32 = 27.0;

/// Sizes, frequencies and octave counts drawn from `seed`, so that no result rests on round numbers.
pub(crate) fn cases(seed: u64) -> Vec<Case> {
    use {Layout::*, Noise::*};
    let (random, mut cases) = (&mut Rng::with_seed(seed), Vec::new());
    // With `Value`, every second case is gradient noise.
    let mut add = |group, count, noise, layout, sizes: RangeInclusive<usize>, slopes| {
        for index in 0..count {
            let noise = if noise == Value && index % 2 == 1 { Gradient } else { noise };
            let octaves = if noise == Voronoi { 1 } else { random.usize(3..=8) };
            // The finest octave has 2 to 16 samples to a cell, and Voronoi 16 to 128.
            let finest = (if noise == Voronoi { 4.0 } else { 1.0 } + 3.0 * random.f32()).exp2();
            let mut size = random.usize(sizes.clone());
            if group == "chunks" || group == "cubes" {
                // A power of two, with or without the row that it shares with the next chunk.
                size = (1 << size) + index / 2 % 2;
            }
            let cell = finest * (1 << (octaves - 1)) as f32;
            cases.push(Case { group, noise, layout, octaves, size, cell, slopes });
        }
    };
    add("large grids", 8, Value, Grid, 512..=2100, false);
    add("large grids with slopes", 4, Value, Grid, 512..=2100, true);
    add("small grids", 6, Value, Grid, 32..=320, false);
    add("chunks", 8, Value, Grid, 5..=8, false);
    add("cubes", 8, Value, Cube, 4..=7, false);
    add("Voronoi", 3, Voronoi, Grid, 256..=1500, false);
    add("turned", 3, Turned, Grid, 256..=1100, false);
    add("warped", 3, Warped, Grid, 256..=1100, false);
    add("scattered points", 4, Value, Points, 64..=512, false);
    add("scattered points", 2, Simplex, Points, 64..=512, false);
    add("single points", 2, Value, Single, 64..=64, false);
    add("voxel chunks", 1, Voxels, Cube, 32..=32, false);
    cases
}

impl Case {
    pub(crate) fn samples(&self) -> usize {
        self.size.pow(if self.layout == Layout::Cube { 3 } else { 2 })
    }

    /// The xs and ys of points spread evenly over the grid's square, in no useful order.
    pub(crate) fn points(&self) -> [Vec<f32>; 2] {
        [0.754_877_666_246_692_7, 0.569_840_290_998_053_2].map(|step: f64| {
            let place = |index: usize| (index as f64 * step).fract() as f32 * self.size as f32;
            (0..self.samples()).map(place).collect()
        })
    }

    /// Millions of samples a second, in the best of the repeats that fit in a twentieth of a second.
    pub(crate) fn time(&self, mut work: impl FnMut()) -> f64 {
        let (start, mut best, mut repeats) = (Instant::now(), Duration::MAX, 0);
        while repeats < 3 || start.elapsed() < Duration::from_millis(50) {
            let repeat = Instant::now();
            work();
            (best, repeats) = (best.min(repeat.elapsed()), repeats + 1);
        }
        self.samples() as f64 / best.as_secs_f64() / 1e6
    }
}
