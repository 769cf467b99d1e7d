//! No sample leaves the bounds of its region, and the bounds are tight enough to be of use.

use fastrand::Rng;
use matgraph::{Graph, Grid, InstructionSet, Interval, Options, Sampler, Settings};
use matgraph_conformance::cases::{Batch, batches};
use matgraph_conformance::{random, standard};
use serde_json::{Value, json};

fn bounds(sampler: &Sampler, grid: &Grid) -> Vec<Interval> {
    let mut bounds = vec![Interval::ALL; sampler.program().channels().len()];
    sampler.bounds_into(&grid.region(), &mut bounds);
    bounds
}

fn bake(sampler: &Sampler, grid: &Grid) -> Vec<f32> {
    let mut planes = vec![0.0; grid.samples() * sampler.program().channels().len()];
    sampler.grid(grid, &mut planes);
    planes
}

/// A box from a point to several units wide, near the origin, far out, or on round numbers.
fn region(random: &mut Rng, axes: usize) -> Grid {
    let size = *random.choice(&[0.0, 1e-5, 1e-3, 0.004, 0.02, 0.05, 0.125, 0.3, 3.0]).unwrap();
    let reach = *random.choice(&[1.0, 1.0, 3.0, 100.0, 1e4]).unwrap();
    let is_round = random.u8(..4) == 0;
    let first = [(); 3].map(|()| (random.f64() * 2.0 - 1.0) * reach);
    let first = first.map(|at| if is_round { (at * 8.0).round() / 8.0 } else { at });
    let last = first.map(|at| at + size * if is_round { 1.0 } else { random.f64() });
    Grid::between(first, last, if axes == 2 { [19, 14, 1] } else { [7, 6, 5] })
}

/// Checks a grid, a batch of points and single points, which each have their own arithmetic.
fn check(name: &str, sampler: &Sampler, grid: &Grid, random: &mut Rng) {
    let (bounds, region) = (bounds(sampler, grid), grid.region());
    let require = |way: &str, planes: &[f32]| {
        for (channel, (plane, range)) in
            planes.chunks(planes.len() / bounds.len()).zip(&bounds).enumerate()
        {
            if let Some(value) = plane.iter().find(|&&value| !range.contains(value)) {
                let output =
                    sampler.program().outputs().iter().find(|it| it.channels.contains(&channel));
                panic!(
                    "{name}, {way}: channel {channel} of {output:?} is {value}, outside {range:?} for {region:?}"
                );
            }
        }
    };
    require("grid", &bake(sampler, grid));

    let mut within = |Interval { low, high }| (low + (high - low) * random.f32()).min(high);
    let parts = region.map(|range| [(); 64].map(|()| within(range)));
    let parts = &parts.each_ref().map(|part| &part[..])[..sampler.program().domain().dimensions()];
    let mut results = vec![0.0; 64 * bounds.len()];
    sampler.points(parts, &mut results);
    require("points", &results);
    sampler
        .point(&parts.iter().map(|part| part[0]).collect::<Vec<_>>(), &mut results[..bounds.len()]);
    require("point", &results[..bounds.len()]);
}

fn check_graph(name: &str, graph: &Graph, settings: &Settings, regions: usize) {
    let (mut random, sets) =
        (Rng::with_seed(name.bytes().map(u64::from).sum()), InstructionSet::available());
    for (gradient, antialias) in [(true, false), (false, true)] {
        let mut sampler =
            graph.sampler(&Options { gradient, antialias, ..Options::default() }).unwrap();
        sampler.set(settings).unwrap();
        for turn in 0..regions {
            sampler = sampler.with_instruction_set(*random.choice(&sets).unwrap());
            let grid = region(&mut random, graph.domain.dimensions());
            check(name, &sampler, &grid, &mut random);
            // A new seed builds all buffers again.
            if sampler.program().buffers().is_empty() || turn == regions / 2 {
                sampler.set_seed(random.u32(..));
            }
            sampler.set_time(f64::from(random.u8(..40)) * 0.125).unwrap();
        }
    }
}

fn check_batch(batch: Batch) {
    println!("{} is {}", batch.name, batch.file);
    check_graph(&batch.name, &batch.graph(), &batch.settings, 24);
}

#[test]
fn every_node_stays_in_bounds() {
    matgraph_conformance::cases::POINTWISE
        .iter()
        .flat_map(|node| batches(node))
        .for_each(check_batch);
}

#[test]
fn random_graphs_stay_in_bounds() {
    (0..200).map(random::graph).for_each(check_batch);
}

#[test]
fn every_example_stays_in_bounds() {
    for example in matgraph_examples::ALL {
        check_graph(example.name, &example.text.parse().unwrap(), &Settings::default(), 150);
    }
}

#[test]
fn every_standard_entry_stays_in_bounds() {
    for kind in standard::kinds() {
        check_graph(&kind, &standard::graph(&kind), &Settings::default(), 24);
    }
}

fn graph(domain: &str, nodes: Value) -> Graph {
    let file =
        json!({ "matgraph": 1, "domain": domain, "nodes": nodes, "outputs": { "value": "@out" } });
    file.to_string().parse().unwrap()
}

/// Here no other node's slack can hide a kernel's curvature being set too low.
#[test]
fn bare_noises_stay_in_bounds() {
    let interpolations =
        ["step", "linear", "smooth", "smoother", "catmull_rom", "b_spline", "cubic"];
    let values = interpolations.map(|name| json!({ "type": "value_noise", "interpolation": name }));
    let others =
        ["hash", "gradient_noise", "simplex_noise", "voronoi"].map(|kind| json!({ "type": kind }));
    for node in values.into_iter().chain(others) {
        for domain in ["tile", "plane", "volume"] {
            let graph = graph(domain, json!({ "out": node }));
            check_graph(&format!("{node} in {domain}"), &graph, &Settings::default(), 400);
        }
    }
}

/// A grid sums a large constant and its octaves in another order than points do.
#[test]
fn regrouped_sums_stay_in_bounds() {
    let nodes = json!({
        "noise": { "type": "value_noise" },
        "sum": { "type": "fractal", "source": "@noise", "octaves": 16, "lacunarity": 1.1, "persistence": 1 },
        "out": { "type": "math", "op": "add", "a": "@sum", "b": 30000 },
    });
    check_graph("a large sum", &graph("plane", nodes), &Settings::default(), 600);
}

#[test]
fn a_senseless_region_is_endless() {
    let sampler = graph("plane", json!({ "out": { "type": "position" } }))
        .sampler(&Options::default())
        .unwrap();
    for range in [Interval::new(1.0, 0.0), Interval::new(f32::NAN, 0.0), Interval::ALL] {
        assert_eq!(
            sampler.bounds([Interval::new(1.0, 2.0), range]),
            [Interval::new(1.0, 2.0), Interval::ALL]
        );
    }
}

/// Over some chunks: how much wider the bounds are than the samples' spread, and the share of those
/// wholly on one side of `level` that the bounds prove to be so.
fn tightness(name: &str, graph: &Graph, output: &str, size: f64, level: f32) -> (f32, f32) {
    let sampler = graph.sampler(&Options::output(output)).unwrap();
    let (mut claimed, mut found, mut proven, mut empty) = (0.0, 0.0, 0.0, 0.0);
    for index in 0..200 {
        let [x, y, z] = [index * 7, index * -13, index * 3];
        let is_flat = graph.domain.dimensions() == 2;
        let grid =
            if is_flat { Grid::chunk([x, y], size, 64) } else { Grid::chunk([x, y, z], size, 16) };
        let (range, samples) = (bounds(&sampler, &grid)[0], bake(&sampler, &grid).into_iter());
        let [low, high] = [f32::min, f32::max].map(|pick| samples.clone().reduce(pick).unwrap());
        (claimed, found) = (claimed + range.high - range.low, found + high - low);
        empty += f32::from(high < level || low > level);
        proven += f32::from(!range.contains(level));
    }
    println!(
        "{name}: {:.2} times the spread; {proven} of {empty} empty chunks proven",
        claimed / found
    );
    (claimed / found, proven / empty)
}

#[test]
fn bounds_are_tight_enough_to_skip_chunks() {
    for (noise, domain) in [
        ("value_noise", "plane"),
        ("gradient_noise", "plane"),
        ("simplex_noise", "plane"),
        ("gradient_noise", "volume"),
    ] {
        let nodes = json!({
            "noise": { "type": noise, "frequency": 1 },
            "out": { "type": "fractal", "source": "@noise", "octaves": 6 },
        });
        let (width, skipped) =
            tightness(&format!("{noise} in {domain}"), &graph(domain, nodes), "value", 0.125, 0.65);
        assert!(width < 3.0 && skipped > 0.5, "{noise} in {domain}");
    }
    let terrain = matgraph_examples::ALL.iter().find(|example| example.name == "terrain").unwrap();
    let (width, skipped) =
        tightness("terrain", &terrain.text.parse().unwrap(), "height", 1.0 / 16.0, 0.5);
    assert!(width < 3.0 && skipped > 0.5);
}
