//! Times grids and points far from the origin against the same near it, on one thread.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use matgraph::{Axis, Graph, Grid, Options, Sampler};
use serde_json::json;

fn main() -> Result<(), Box<dyn Error>> {
    let fractal = |noise: &str| {
        let nodes = json!({ "noise": { "type": noise, "frequency": 0.013 }, "sum": { "type": "fractal", "source": "@noise", "octaves": 6 } });
        json!({ "matgraph": 2, "domain": "plane", "nodes": nodes, "outputs": { "height": "@sum" } })
            .to_string()
    };
    let terrain = include_str!("../../../../examples/terrain.matgraph.json").to_owned();
    let voxels = include_str!("../../../../examples/worlds/voxel_world.matgraph.json").to_owned();
    println!("Millions of samples a second.\n\n| case | near | far | ratio |\n|---|--:|--:|--:|");
    for (name, text, output, step) in [
        ("gradient ×6", fractal("gradient_noise"), "height", 0.1),
        ("simplex ×6", fractal("simplex_noise"), "height", 0.1),
        ("Voronoi ×6", fractal("voronoi"), "height", 0.1),
        ("terrain", terrain, "height", 0.001),
        ("voxel world", voxels, "density", 1.0),
    ] {
        let sampler = text.parse::<Graph>()?.sampler(&Options::output(output))?;
        let sizes: &[_] = if sampler.point_parts() == 2 {
            &[("1024² grid", [1024, 1024, 1]), ("64² chunk", [64, 64, 1])]
        } else {
            &[("32³ chunk", [32; 3])]
        };
        for &(label, counts) in sizes {
            let grid = |origin| {
                let [x, y, z] = counts.map(|count| Axis { origin, step, first: 0, count });
                Grid { x, y, z }
            };
            let mut results = vec![0.0; counts.iter().product()];
            row(&format!("{name}, {label}"), results.len(), |origin| {
                sampler.grid(&grid(origin), black_box(&mut results))
            });
        }
        if name == "terrain" {
            points(&sampler);
        }
    }
    Ok(())
}

fn points(sampler: &Sampler) {
    let lists = [0.0, 1e8].map(|origin| {
        (0..1000)
            .map(|at| [0.755, 0.57].map(|step| origin + (f64::from(at) * step).fract()))
            .collect::<Vec<_>>()
    });
    let (list, mut results) = (|origin: f64| &lists[usize::from(origin > 0.0)], vec![0.0; 1000]);
    row("terrain, 1,000 64-bit points", 1000, |origin| {
        sampler.at_each_f64(list(origin), black_box(&mut results))
    });
    row("terrain, single 64-bit points", 1000, |origin| {
        list(origin).iter().for_each(|&point| _ = black_box(sampler.at_f64::<2, 1>(point)))
    });
}

/// The best times of `work` at the two places, which take turns for a second.
fn row(name: &str, samples: usize, mut work: impl FnMut(f64)) {
    let (start, mut best) = (Instant::now(), [Duration::MAX; 2]);
    while start.elapsed() < Duration::from_secs(1) {
        for (best, origin) in best.iter_mut().zip([0.0, 1e8]) {
            let repeat = Instant::now();
            work(origin);
            *best = repeat.elapsed().min(*best);
        }
    }
    let [near, far] = best.map(|time| samples as f64 / time.as_secs_f64() / 1e6);
    println!("| {name} | {near:.1} | {far:.1} | {:.2} |", far / near);
}
