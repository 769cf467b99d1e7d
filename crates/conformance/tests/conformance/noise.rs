//! The promises that are stricter than those for any node.

use matgraph::{Axis, Domain, Grid, Options, Uniforms};
use matgraph_conformance::Point;
use matgraph_conformance::cases::Batch;
use matgraph_conformance::compare::{Comparison, Planes, awkward, scattered};
use serde_json::{Value, json};

use crate::back_ends::*;

fn batch(domain: Domain, nodes: impl IntoIterator<Item = Value>) -> Batch {
    let mut batch = Batch::new("noise".to_owned(), domain);
    for (index, node) in nodes.into_iter().enumerate() {
        batch.file["nodes"][index.to_string()] = node;
        batch.file["outputs"][format!("case_{index}")] = format!("@{index}").into();
    }
    batch
}

/// Each back end's results on some grids.
fn everywhere(batch: &Batch, grids: &[Grid]) -> (Vec<Point>, Vec<(&'static str, Planes)>) {
    let program = batch.compile(&Options::default());
    let uniforms = program.uniforms(&batch.settings).unwrap();
    let (cpu, mut gpu) = (cpu(&program, &uniforms), gpu(&program, &uniforms));
    let points: Vec<Point> = grids.iter().flat_map(points_of).collect();
    let joined = |parts: Vec<Planes>| {
        let channel = |channel| {
            let parts = parts.iter().zip(grids);
            parts.flat_map(move |(part, grid)| &part[channel * grid.samples()..][..grid.samples()])
        };
        (0..program.channels().len()).flat_map(channel).copied().collect()
    };
    let results = vec![
        ("CPU points", cpu_points(&cpu, &points)),
        ("CPU grid", joined(grids.iter().map(|grid| cpu_grid(&cpu, grid)).collect())),
        ("GPU points", gpu_points(&mut gpu, &points)),
        ("GPU grid", joined(grids.iter().map(|grid| gpu_grid(&mut gpu, grid)).collect())),
        ("library", library_points(&program, &uniforms, &points)),
    ];
    (points, results)
}

fn square(domain: Domain, origin: f64, step: f64, count: usize) -> Grid {
    let axis = Axis { origin, step, first: 0, count };
    let z = if domain.dimensions() == 3 { axis.part(0, 2) } else { Axis::at(0.0) };
    Grid { x: axis, y: axis, z }
}

#[test]
fn the_integer_hash_has_the_same_bits_everywhere() {
    for domain in Domain::ALL {
        let hashes = [(1, 0.0), (4, 0.25), (4, -70_000.0)];
        let hashes =
            hashes.map(|(cells, seed)| json!({ "type": "hash", "frequency": cells, "seed": seed }));
        let batch = batch(domain, hashes);
        // Half of these lie exactly on the edges of cells.
        let grids = [-1.5, 250_000.0, -250_000.0].map(|origin| square(domain, origin, 0.125, 24));
        let (points, results) = everywhere(&batch, &grids);
        let expected = batch.expected(&points);
        for (name, found) in results {
            assert!(found == expected, "{name} differs in {domain:?}");
        }
    }
}

#[test]
fn continuous_noise_agrees_as_promised() {
    const FREQUENCY: f64 = 7.0;
    for domain in Domain::ALL {
        let curves = ["linear", "smooth", "smoother", "catmull_rom", "b_spline", "cubic"];
        let values = curves.map(|curve| json!({ "type": "value_noise", "interpolation": curve }));
        let others = ["gradient_noise", "simplex_noise", "voronoi"].map(|it| json!({ "type": it }));
        let nodes = values.into_iter().chain(others).map(|mut node| {
            node["frequency"] = FREQUENCY.into();
            node
        });
        let batch = batch(domain, nodes);
        let grids = [-0.2, 30.0, -1000.0].map(|origin| square(domain, origin, 0.0371, 11));
        let (points, results) = everywhere(&batch, &grids);
        let expected = batch.expected(&points);
        for (name, found) in results {
            for (index, (found, expected)) in found.iter().zip(&expected).enumerate() {
                let (case, point) = (index / points.len(), points[index % points.len()]);
                let size = point.iter().map(|part| part * part).sum::<f64>().sqrt();
                assert!(
                    (found - expected).abs() <= 1e-5 + 3e-7 * size * FREQUENCY,
                    "{name}, case {case} in {domain:?}: {found}, not {expected}, at {point:?}"
                );
            }
        }
    }
}

#[test]
fn rounding_is_the_same_everywhere() {
    let cases = [
        ("floor", 0.0, [-2.0, -1.0, 0.0, 0.0]),
        ("ceil", 0.0, [-1.0, 0.0, 0.0, 1.0]),
        ("round", 0.0, [-1.0, 0.0, 0.0, 1.0]),
        ("fract", 0.0, [0.5, 0.75, 0.0, 0.5]),
        ("sign", 0.0, [-1.0, -1.0, 0.0, 1.0]),
        ("mod", 1.0, [0.5, 0.75, 0.0, 0.5]),
        ("mod", -1.0, [-0.5, -0.25, 0.0, -0.5]),
        ("mod", 0.5, [0.0, 0.25, 0.0, 0.0]),
        ("mod", 0.0, [0.0; 4]),
        ("divide", 0.0, [0.0; 4]),
        ("pow", 0.0, [1.0; 4]),
        ("less", 0.5, [1.0, 1.0, 1.0, 0.0]),
        ("greater", 0.0, [0.0, 0.0, 0.0, 1.0]),
    ];
    let nodes = cases.map(|(op, b, _)| json!({ "type": "math", "op": op, "a": "@at.x", "b": b }));
    let mut batch = batch(Domain::Plane, nodes);
    batch.file["nodes"]["at"] = json!({ "type": "position" });
    let at =
        |x| Grid { x: Axis { origin: x, step: -0.0, first: 0, count: 1 }, ..Grid::image(1, 1) };
    let (_, results) = everywhere(&batch, &[-1.5, -0.25, -0.0, 0.5].map(at));
    for (name, found) in results {
        for ((op, b, expected), found) in cases.iter().zip(found.chunks(4)) {
            assert_eq!(found, expected, "{name}: `{op}` with b = {b}");
        }
    }
}

#[test]
fn the_float_hashes_are_evenly_spread_everywhere() {
    let hashes =
        ["sine", "fract"].map(|name| json!({ "type": "hash", "frequency": 1, "algorithm": name }));
    let (_, results) =
        everywhere(&batch(Domain::Plane, hashes), &[square(Domain::Plane, -31.5, 1.0, 64)]);
    for (name, found) in results {
        for (hash, values) in found.chunks(64 * 64).enumerate() {
            let mut counts = [0; 8];
            values.iter().for_each(|value| counts[(value * 8.0) as usize] += 1);
            // 512 are expected in each, with a standard deviation of 21. Some GPUs have so coarse a
            // sine of large angles that the `sine` hash takes only a few hundred values there.
            let even = if !name.starts_with("CPU") && hash == 0 { 256..768 } else { 400..624 };
            assert!(
                counts.iter().all(|count| even.contains(count)),
                "{name}, hash {hash}: {counts:?}"
            );
        }
    }
}

#[test]
fn value_noise_of_a_float_hash_interpolates_that_hash() {
    for (algorithm, domain) in
        [("sine", Domain::Plane), ("fract", Domain::Tile), ("sine", Domain::Volume)]
    {
        let node =
            |kind| json!({ "type": kind, "frequency": 4, "algorithm": algorithm, "speed": 0.4 });
        let batch = batch(domain, [node("hash"), node("value_noise")]);
        let program = batch.compile(&Options::default());
        let sampler = cpu(&program, &Uniforms { time: 0.3, ..Uniforms::defaults(&program) });
        let corners = scattered(32, batch.axes())
            .into_iter()
            .map(|at| at.map(|part| (part * 4.0).floor() / 4.0));
        let corners: Vec<Point> = corners.chain(awkward(batch.axes())).collect();
        let found = cpu_points(&sampler, &corners);
        let (hashes, values) = found.split_at(corners.len());
        assert!(
            hashes.iter().zip(values).all(|(a, b)| (a - b).abs() < 1e-6),
            "{algorithm} in {domain:?}"
        );
    }
}

#[test]
fn the_comparison_excuses_a_step_and_nothing_beside_it() {
    let (labels, points) = (["step".to_owned()], [[0.5, 0.0, 0.0], [0.499_99, 0.0, 0.0]]);
    let comparison = Comparison { labels: &labels, points: &points, axes: 2 };
    let step = |points: &[Point]| points.iter().map(|at| f64::from(at[0] >= 0.5)).collect();
    assert!(comparison.faults(&[0.0, 0.0], step).is_empty());
    for wrong in [[1.0, 1.0], [1.0, 0.0003], [1.0003, 0.0]] {
        assert_eq!(comparison.faults(&wrong, step).len(), 1, "{wrong:?}");
    }
}
