//! The cases in FastNoise2.

use fastnoise2::SafeNode;
use fastnoise2::generator::cellular::CellularDistanceReturnType;
use fastnoise2::generator::{Dimension, DistanceFunction, prelude::*};

use crate::case::{Case, Layout, Noise, TURN, WARP};
use crate::time;

type Node = GeneratorWrapper<SafeNode>;

pub(crate) fn speed(case: &Case) -> f64 {
    let (size, octaves) = (case.size as i32, case.octaves as i32);
    let frequency = if case.noise == Noise::Voxels { 1.0 } else { 1.0 / case.cell };
    let layered = || perlin().fbm(0.5, 0.0, octaves, 2.0);
    let node = match case.noise {
        Noise::Value => value().fbm(0.5, 0.0, octaves, 2.0).build(),
        Noise::Gradient => layered().build(),
        Noise::Simplex => simplex().fbm(0.5, 0.0, octaves, 2.0).build(),
        Noise::Voronoi => {
            let nearest = CellularDistanceReturnType::Index0;
            cellular_distance(1.0, DistanceFunction::Euclidean, 0, 1, nearest).build()
        }
        Noise::Turned => layered().domain_rotate(TURN.to_radians(), 0.0, 0.0).build(),
        Noise::Warped => {
            let [x, y] = [1, 2].map(|seed| layered().seed_offset(seed) * WARP);
            layered().domain_offset(x, y, 0.0, 0.0).build()
        }
        Noise::Voxels => voxels(),
    };
    let [xs, ys] =
        case.points().map(|part| part.iter().map(|at| at * frequency).collect::<Vec<_>>());
    time(case, |tap, results| match case.layout {
        Layout::Grid => {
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

/// The graph of `voxels.matgraph.json`. Noises here lie in −1..1, and those used twice are cached.
fn voxels() -> Node {
    let noise = |frequency, octaves, seed| match octaves {
        1 => perlin().domain_scale(frequency).seed_offset(seed).build(),
        _ => perlin().fbm(0.5, 0.0, octaves, 2.0).domain_scale(frequency).seed_offset(seed).build(),
    };
    let continents = noise(0.004, 4, 0).cache().build();
    let shelf = spline(&continents, &[(-0.4, -20.0), (-0.1, 8.0), (0.1, 14.0), (0.4, 60.0)]);
    let relief = spline(&continents, &[(-0.2, 4.0), (0.0, 10.0), (0.4, 40.0)]);
    let hills = noise(0.016, 4, 1).remap(-1.0, 1.0, 0.0, 1.0);
    let height = (shelf + hills * relief).remove_dimension(Dimension::Y);
    let depth = height + position_output([0.0, -1.0, 0.0, 0.0], [0.0; 4]);
    let ground = depth + noise(0.03, 3, 2) * 24.0;
    let caverns = noise(0.02, 2, 3).remap(-1.0, 1.0, 65.0, -35.0);
    // It has no absolute value.
    let [first, second] = [4, 5].map(|seed| {
        let sheet = noise(0.025, 1, seed).cache().build();
        sheet.clone().max(sheet * -1.0).build()
    });
    ground.min(caverns.min(first.max(second).remap(0.0, 1.0, -3.0, 47.0))).build()
}

/// Straight lines through `points`, as a sum of clamped segments.
fn spline(value: &Node, points: &[(f32, f32)]) -> Node {
    let segments = points.windows(2).enumerate().map(|(index, ends)| {
        let [(from, low), (to, high)] = [ends[0], ends[1]];
        let base = if index == 0 { low } else { 0.0 };
        value.clone().max(from).min(to).remap(from, to, base, base + high - low).build()
    });
    segments.reduce(|sum, segment| (sum + segment).build()).expect("a spline has two points")
}
