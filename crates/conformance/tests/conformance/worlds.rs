//! Far from the origin, and late in time.

use matgraph::origin::{Blocks, Origin, Rebased};
use matgraph::{Axis, Domain, Graph, Grid, Interval, Options, Sampler};
use matgraph_conformance::Point;
use matgraph_conformance::cases::Batch;
use serde_json::{Value, json};

use crate::back_ends::*;
use crate::checks::{Faults, require};

/// What is promised against the 64-bit reference.
const TOLERANCE: f64 = 1e-3;
const PLACES: [Point; 3] = [[1e8, -3e7, 5e7], [-6_371_000.25, 127.9, 1e5], [127.7, -128.2, 383.8]];

/// Each output is a node. Products of the graph's numbers are exact in 32 bits, as the reference takes them to be.
fn far_batch(domain: Domain) -> Batch {
    let mut batch = Batch::new("far".to_owned(), domain);
    let nodes = json!({
        "value": { "type": "value_noise", "frequency": 1.3 },
        "gradient": { "type": "gradient_noise", "frequency": 0.7 },
        "simplex": { "type": "simplex_noise", "frequency": 1.1 },
        "moving": { "type": "gradient_noise", "frequency": 0.7, "speed": 0.5 },
        "cells": { "type": "voronoi", "frequency": 0.9 },
        "octaves": { "type": "fractal", "source": "@gradient", "octaves": 5 },
        "eroded": { "type": "fractal", "source": "@simplex", "octaves": 3, "weighting": 0.5, "mode": "ridged" },
        "turned": { "type": "transform", "source": "@simplex", "scale": 0.5, "rotate": 90, "translate": 3.25 },
        "warped": { "type": "warp", "source": "@cells", "offset": "@value", "amount": 0.5, "octaves": 2 },
        "stripes": { "type": "wave", "frequency": 0.3, "phase": "@gradient", "speed": 0.25 },
        "ground": { "type": "project", "source": "@octaves" },
        "wall": { "type": "bricks", "columns": 2, "rows": 4, "bevel": 0.1 },
        "copies": { "type": "repeat", "source": "@gradient", "count": 0.75, "reseed": true },
        "cone": { "type": "radial_gradient" },
        "strewn": { "type": "scatter", "source": "@cone", "frequency": 1.5 },
    });
    let names = nodes.as_object().unwrap().keys().filter(|name| *name != "cone");
    batch.file["outputs"] = Value::from_iter(names.map(|name| (name, format!("@{name}"))));
    batch.file["nodes"] = nodes;
    batch
}

/// Centimetre steps.
fn grid_at([x, y, z]: Point) -> Grid {
    let axis = |origin, count| Axis { origin, step: 0.01, first: 0, count };
    Grid { x: axis(x, 43), y: axis(y, 3).part(20, 3), z: axis(z, 1) }
}

fn exact_points(grid: &Grid) -> Vec<Point> {
    let point = |at: usize| {
        [
            grid.x.exact_position(at % grid.x.count),
            grid.y.exact_position(at / grid.x.count),
            grid.z.exact_position(0),
        ]
    };
    (0..grid.samples()).map(point).collect()
}

fn far_faults(batch: &Batch) -> Faults {
    let program = batch.compile(&Options::default());
    let (uniforms, axes, mut faults) =
        (program.uniforms(&batch.settings).unwrap(), batch.axes(), Vec::new());
    let (cpu, mut gpu, rebased) =
        (cpu(&program, &uniforms), gpu(&program, &uniforms), Rebased::new(&program, true));
    for place in PLACES.map(|[x, y, z]| [x, y, if axes == 3 { z } else { 0.0 }]) {
        let (grid, origin) = (grid_at(place), Origin::at(place.map(f64::round)));
        let points = exact_points(&grid);
        let parts =
            [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).collect::<Vec<_>>());
        let parts = &parts.each_ref().map(Vec::as_slice)[..axes];
        let [mut on_cpu, mut on_gpu] =
            [(); 2].map(|()| vec![0.0; points.len() * program.channels().len()]);
        cpu.points_f64(parts, &mut on_cpu);
        gpu.points_in_blocks(parts, Blocks::FINEST, &mut on_gpu).unwrap();
        let local: Vec<Point> = points
            .iter()
            .map(|point| [0, 1, 2].map(|axis| point[axis] - origin.position[axis]))
            .collect();
        let expected = batch.expected(&points);
        for (what, found) in [
            ("CPU grid", cpu_grid(&cpu, &grid)),
            ("GPU grid", gpu_grid(&mut gpu, &grid)),
            ("CPU points", on_cpu.into_iter().map(f64::from).collect()),
            ("GPU points", on_gpu.into_iter().map(f64::from).collect()),
            (
                "library",
                library_points(&rebased.program, &rebased.uniforms(&uniforms, origin), &local),
            ),
            ("fixed library", library_points(&rebased.fixed(&uniforms, origin), &uniforms, &local)),
        ] {
            let planes =
                found.chunks(points.len()).zip(expected.chunks(points.len())).zip(labels(&program));
            for ((found, expected), label) in planes {
                let worst =
                    found.iter().zip(expected).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
                faults.extend(
                    (worst > TOLERANCE)
                        .then(|| format!("{what} at {place:?}: {label} is out by {worst}")),
                );
            }
        }
    }
    faults
}

#[test]
fn every_back_end_equals_the_reference_far_out() {
    require([Domain::Plane, Domain::Volume].map(far_batch), far_faults);
}

#[test]
fn tiles_equal_the_reference_far_out() {
    require([Domain::Tile, Domain::Tile3d].map(far_batch), far_faults);
}

#[test]
fn every_back_end_equals_the_reference_after_years() {
    let mut batch = far_batch(Domain::Plane);
    batch.file["outputs"] = json!({ "moving": "@moving", "stripes": "@stripes" });
    batch.settings.time = 1e8 + 1.0 / 60.0;
    require([batch], far_faults);
}

fn world(name: &str) -> Graph {
    matgraph_examples::WORLDS
        .iter()
        .find(|it| it.name.ends_with(name))
        .unwrap()
        .text
        .parse()
        .unwrap()
}

/// Whatever rounding does to a turn's or a scale's factors, the picture must stay smooth.
#[test]
fn steps_follow_the_gradient_through_any_turn_and_scale() {
    let mut batch = far_batch(Domain::Volume);
    batch.file["nodes"]["oblique"] = json!({ "type": "transform", "source": "@octaves", "scale": 3.3, "rotate": 33, "axis": [1, 2, 3], "pivot": 1e6 });
    batch.file["nodes"]["terrain"] = json!({ "type": "fractal", "source": "@oblique", "lacunarity": 1.3, "rotate": 37, "erosion": 0.5 });
    batch.file["outputs"] = json!({ "terrain": "@terrain" });
    let sampler = batch.graph().sampler(&Options::default().with_gradient()).unwrap();
    for [x, y, z] in PLACES {
        let line = Grid::between([x - 1.0, y, z], [x + 1.0, y, z], [2001, 1, 1]);
        let found = cpu_grid(&sampler, &line);
        let (values, slopes) = (&found[..2001], &found[2001..4002]);
        let error = |at: usize| {
            (values[at + 1] - values[at] - 0.0005 * (slopes[at] + slopes[at + 1])).abs()
        };
        let worst = (0..2000).map(error).fold(0.0, f64::max);
        assert!(
            worst < 3e-5 && slopes.iter().any(|slope| slope.abs() > 0.02),
            "out by {worst} at {x}"
        );
    }
}

#[test]
fn chunks_meet_bit_for_bit_across_blocks() {
    let sampler = world("voxel_world").sampler(&Options::output("density")).unwrap();
    for first in [0, 6_250_000, -6_250_032] {
        for index in first..first + 32 {
            let [left, right] = [index, index + 1]
                .map(|x| cpu_grid(&sampler, &Grid::chunk([x, 0, first], 16.0, 8)));
            let last: Vec<_> = left.iter().skip(8).step_by(9).collect();
            assert_eq!(last, right.iter().step_by(9).collect::<Vec<_>>(), "chunk {index}");
        }
    }
}

/// How many of the chunks that hold only air the bounds prove to, and how many there are.
fn proven_empty(sampler: &Sampler, chunks: impl Iterator<Item = Grid>) -> [usize; 2] {
    let mut counts = [0; 2];
    for chunk in chunks {
        let ([Interval { low, high }], values) =
            (sampler.grid_bounds(&chunk), cpu_grid(sampler, &chunk));
        assert!(
            values.iter().all(|value| (f64::from(low)..=f64::from(high)).contains(value)),
            "{chunk:?} leaves {low}..{high}"
        );
        counts[0] += usize::from(high <= 0.0);
        counts[1] += usize::from(values.iter().all(|&value| value <= 0.0));
    }
    counts
}

#[test]
fn bounds_prove_most_empty_chunks() {
    let around = |[x, y, z]: [i32; 3], size: f64| {
        (0..12 * 16 * 4).map(move |at| {
            Grid::cells([x + at % 12 * 5, y + at / 12 % 16, z + at / 192 * 7], size, 8)
        })
    };
    let voronoi: Graph = json!({
        "matgraph": 2,
        "domain": "volume",
        "nodes": {
            "cells": { "type": "voronoi", "frequency": 0.01 },
            "map": { "type": "project", "source": "@cells" },
            "density": { "type": "expression", "code": "100.0 * map - position.y", "map": "@map" },
        },
        "outputs": { "density": "@density" },
    })
    .to_string()
    .parse()
    .unwrap();
    for (name, graph, first, size) in [
        ("voxels", world("voxel_world"), [0, -4, 0], 16.0),
        ("far voxels", world("voxel_world"), [6_000_000, -4, -5_000_000], 16.0),
        ("earth", world("earth"), [0, 6_371_000 / 256 - 2, 0], 256.0),
        ("voronoi", voronoi, [0, -8, 0], 16.0),
    ] {
        let [proven, empty] =
            proven_empty(&graph.sampler(&Options::output("density")).unwrap(), around(first, size));
        println!("{name}: {proven} of {empty}");
        assert!(empty > 100 && proven * 10 >= empty * 8, "{name}: {proven} of {empty}");
    }
}

#[test]
fn the_worlds_are_canonical_and_alike_on_both_back_ends() {
    for example in matgraph_examples::WORLDS {
        let graph: Graph = example.text.parse().unwrap();
        assert_eq!((graph.to_json().as_str(), graph.problems()), (example.text, vec![]));
        let program = graph.compile(&Options::default()).unwrap();
        let (uniforms, grid) = (
            program.uniforms(&Default::default()).unwrap(),
            grid_at([0.0, 500_000.0, 6_351_350.0]),
        );
        let [expected, found] = [
            cpu_grid(&cpu(&program, &uniforms), &grid),
            gpu_grid(&mut gpu(&program, &uniforms), &grid),
        ];
        let wrong = expected
            .iter()
            .zip(&found)
            .filter(|&(a, b)| (a - b).abs() > TOLERANCE * a.abs().max(1.0));
        assert_eq!(wrong.count(), 0, "{}", example.name);
    }
}

#[test]
fn points_give_varying_parameters_and_geometry() {
    let graph: Graph = json!({
        "matgraph": 2,
        "parameters": { "fixed": { "default": 100 }, "wet": { "default": [1, 2], "varies": true } },
        "nodes": {
            "here": { "type": "geometry" },
            "moved": { "type": "transform", "source": "@here.position.z", "translate": 0.3 },
        },
        "outputs": { "first": "$wet", "second": ["$fixed", "@here.color.w", "@moved"] },
    })
    .to_string()
    .parse()
    .unwrap();
    assert_eq!(
        graph.sampler(&Options::default()).unwrap().at([0.5; 2]),
        [1.0, 2.0, 100.0, 1.0, 0.0]
    );

    let program =
        graph.compile(&Options { varying: true, geometry: true, ..Options::default() }).unwrap();
    // The position, `wet`, the surface's position and its colour.
    let (point, expected) =
        ([0.5, 0.5, 3.0, 4.0, 5.0, 6.0, 7.0, 0.1, 0.2, 0.3, 0.25], [3.0, 4.0, 100.0, 0.25, 7.0]);
    let (sampler, mut results) = (Sampler::new(&program), [[0.0; 5]; 2]);
    assert_eq!(sampler.at(point), expected);
    sampler.at_each_f64(
        &[point.map(|part| if part == 0.5 { 1e8 } else { part.into() })],
        &mut results[0],
    );
    gpu(&program, sampler.uniforms())
        .points(&point.each_ref().map(std::slice::from_ref), &mut results[1])
        .unwrap();
    assert_eq!(results, [expected; 2]);
}
