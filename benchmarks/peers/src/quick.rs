//! The cases in quick-noise.

use quick_noise::simd::StaticSimd;
use quick_noise::{BatchNoise, Cellular, Fbm, Grid, Perlin, Simplex, Value};

use crate::case::{Case, Layout, Noise, TURN, WARP};
use crate::time;

pub(crate) fn speed(case: &Case) -> f64 {
    let (size, octaves, frequency) = (case.size, case.octaves, 1.0 / case.cell);
    let (square, cube) = (Grid::<2>::new(size, size), Grid::<3>::new(size, size, size));
    let [xs, ys] = match case.noise {
        // It has no turned grid. It gets the turned positions for free.
        Noise::Turned => {
            let (sin, cos) = TURN.to_radians().sin_cos();
            [[cos, sin], [-sin, cos]].map(|[x, y]| {
                (0..size * size).map(|at| (at % size) as f32 * x + (at / size) as f32 * y).collect()
            })
        }
        _ => case.points(),
    };
    let vectors = |floats: &'static [f32]| {
        floats.chunks_exact(StaticSimd::<f32>::LANES).map(StaticSimd::<f32>::from_slice)
    };
    let (xs, ys) = (&*xs.leak(), &*ys.leak());
    macro_rules! grid {
        ($grid:ident, $noise:ty) => {
            time(case, |_, results| {
                $grid.builder::<Fbm, $noise>().octaves(octaves).frequency(frequency).fill(results)
            })
        };
    }
    macro_rules! points {
        ($noise:ty) => {
            time(case, |_, results| {
                BatchNoise::<2, Fbm, $noise>::builder(vectors(xs), vectors(ys))
                    .octaves(octaves)
                    .frequency(frequency)
                    .fill(results)
            })
        };
    }
    match (case.layout, case.noise) {
        (Layout::Grid, Noise::Value) => grid!(square, Value),
        (Layout::Grid, Noise::Gradient) => grid!(square, Perlin),
        (Layout::Grid, Noise::Voronoi) => grid!(square, Cellular),
        (Layout::Grid, Noise::Warped) => time(case, |_, results| {
            let offset = |seed| {
                square
                    .builder::<Fbm, Perlin>()
                    .octaves(octaves)
                    .frequency(frequency)
                    .seed(seed)
                    .into_iter()
            };
            let warp = square.warp_builder::<Fbm, Perlin>(WARP / frequency, offset(1), offset(2));
            { warp }.octaves(octaves).frequency(frequency).fill(results);
        }),
        (Layout::Cube, Noise::Value) => grid!(cube, Value),
        (Layout::Cube, Noise::Gradient) => grid!(cube, Perlin),
        (Layout::Points, Noise::Value) => points!(Value),
        (Layout::Points, Noise::Gradient) | (Layout::Grid, Noise::Turned) => points!(Perlin),
        (Layout::Points, Noise::Simplex) => points!(Simplex),
        _ => 0.0,
    }
}
