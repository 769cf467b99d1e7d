//! Prints the speeds of quick-noise and of FastNoise2 for the case with the given number, or 0 for
//! one that has no such feature.

#[path = "../../case.rs"]
mod case;

use std::hint::black_box;

use case::{Case, Layout, Noise, WARP, cases};
use fastnoise2::generator::{DistanceFunction, cellular::CellularDistanceReturnType, prelude::*};
use quick_noise::simd::StaticSimd;
use quick_noise::{BatchNoise, Cellular, Fbm, Grid, Perlin, Simplex, Value};

fn main() {
    let number: usize = std::env::args().nth(1).and_then(|text| text.parse().ok()).expect("a case");
    let case = cases()[number];
    println!("{} {}", quick_noise(&case), fastnoise2(&case));
}

/// One buffer for each sample that a point takes, starting on a cache line.
fn time(case: &Case, mut sample: impl FnMut(usize, &mut [f32])) -> f64 {
    let mut buffers = vec![vec![0.0; case.samples() + 16]; if case.slopes { 3 } else { 1 }];
    case.time(|| {
        for (tap, buffer) in buffers.iter_mut().enumerate() {
            let start = buffer.as_ptr().align_offset(64);
            sample(tap, black_box(&mut buffer[start..][..case.samples()]));
        }
    })
}

fn quick_noise(case: &Case) -> f64 {
    let (size, octaves, frequency) = (case.size, case.octaves, case.cells / case.size as f32);
    let (square, cube) = (Grid::<2>::new(size, size), Grid::<3>::new(size, size, size));
    let [xs, ys] = case.points();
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
                    .frequency(case.cells)
                    .fill(results)
            })
        };
    }
    match (case.layout, case.noise) {
        (Layout::Grid | Layout::Tile, Noise::Value) => grid!(square, Value),
        (Layout::Grid | Layout::Tile, Noise::Gradient) => grid!(square, Perlin),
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
        (Layout::Points, Noise::Gradient) => points!(Perlin),
        (Layout::Points, Noise::Simplex) => points!(Simplex),
        _ => 0.0,
    }
}

fn fastnoise2(case: &Case) -> f64 {
    let (size, octaves, frequency) =
        (case.size as i32, case.octaves as i32, case.cells / case.size as f32);
    let layered = || perlin().fbm(0.5, 0.0, octaves, 2.0);
    let node = match case.noise {
        Noise::Value => value().fbm(0.5, 0.0, octaves, 2.0).build(),
        Noise::Gradient => layered().build(),
        Noise::Simplex => simplex().fbm(0.5, 0.0, octaves, 2.0).build(),
        Noise::Voronoi => cellular_distance(
            1.0,
            DistanceFunction::Euclidean,
            0,
            1,
            CellularDistanceReturnType::Index0,
        )
        .build(),
        Noise::Warped => layered()
            .domain_offset(
                layered().seed_offset(1) * WARP,
                layered().seed_offset(2) * WARP,
                0.0,
                0.0,
            )
            .build(),
    };
    let [xs, ys] =
        case.points().map(|part| part.iter().map(|at| at * case.cells).collect::<Vec<_>>());
    time(case, |tap, results| match case.layout {
        Layout::Grid | Layout::Tile => {
            _ = node.gen_uniform_grid_2d(results, tap as i32, 0, size, size, frequency, 1)
        }
        Layout::Cube => {
            _ = node.gen_uniform_grid_3d(results, 0, 0, 0, size, size, size, frequency, 1)
        }
        Layout::Points => {
            _ = node.gen_position_array_2d(results, &xs, &ys, tap as f32 * 1e-3, 0.0, 1)
        }
        Layout::Single => {
            for (result, (&x, &y)) in results.iter_mut().zip(xs.iter().zip(&ys)) {
                *result = node.gen_single_2d(x, y, 1);
            }
        }
    })
}
