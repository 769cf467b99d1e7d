//! Analytic antialiasing is never further from a pixel's true mean than one exact sample is.
//!
//! The truth is the mean of 16×16 exact samples. Each of those is itself a picture without
//! antialiasing, shifted by part of a pixel, so together they also measure sampling noise. Let σ be
//! their standard deviation within a pixel, and N the number of pixels.
//!
//! - **RMS error.** The truth is uncertain by σ/√256, so that much is allowed. And either picture
//!   can be lucky in a few pixels, so the difference in squared error must also be more than three
//!   of its standard errors over the pixels, as in a paired z-test.
//! - **The mean's error.** An unbiased picture's mean still strays: by σ/√N if pixels err
//!   independently, or by the spread of the 256 pictures' means if they err together, as along a
//!   straight edge. The difference between the two pictures has a standard error too. Three times the
//!   greatest is allowed, and half an 8-bit step of the channel's range, which a picture cannot show.
//!
//! A normal is held to the direction of the mean normal, since both pictures have unit normals.

use matgraph::{Axis, Graph, Grid, Options, Sampler, Settings};
use matgraph_conformance::random;
use serde_json::{Value, json};

const SIDE: usize = 16;
const SAMPLES: f64 = (SIDE * SIDE) as f64;

/// What the supersample shows of one channel.
struct Truth {
    pixels: Vec<f64>,
    /// σ
    deviation: f64,
    /// The standard deviation of the shifted pictures' means.
    spread_of_means: f64,
    /// The least and the greatest sample.
    range: [f64; 2],
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// The standard error of the mean of `values`, which come from this many `pixels`.
fn standard_error(values: impl ExactSizeIterator<Item = f64> + Clone, pixels: usize) -> f64 {
    let overall = mean(values.clone());
    (mean(values.map(|value| (value - overall).powi(2))) / pixels as f64).sqrt()
}

fn picture(sampler: &Sampler, grid: &Grid) -> Vec<f32> {
    let mut results = vec![f32::NAN; grid.samples() * sampler.program().channels().len()];
    sampler.grid(grid, &mut results);
    results
}

fn supersample(exact: &Sampler, grid: &Grid) -> Vec<Truth> {
    let (count, centres) = (grid.samples(), picture(exact, grid));
    // Sums are of differences from the centre, which keeps their precision.
    let (mut sums, mut squares) = (vec![0.0; centres.len()], vec![0.0; centres.len() / count]);
    let mut means = vec![Vec::new(); squares.len()];
    let mut ranges = vec![[f64::MAX, f64::MIN]; squares.len()];
    for (column, row) in (0..SIDE * SIDE).map(|index| (index % SIDE, index / SIDE)) {
        // One sample in each 16th by 16th, placed so that no two share an x or a y.
        let shifted = |axis: Axis, coarse: usize, fine: usize| {
            let shift = ((coarse * SIDE + fine) as f64 + 0.5) / SAMPLES - 0.5;
            Axis { origin: axis.origin + shift * axis.step, ..axis }
        };
        let (x, y) = (shifted(grid.x, column, row), shifted(grid.y, row, column));
        for (channel, values) in picture(exact, &Grid { x, y, ..*grid }).chunks(count).enumerate() {
            let (mut total, [low, high]) = (0.0, &mut ranges[channel]);
            for (&value, at) in values.iter().zip(channel * count..) {
                let (value, centre) = (f64::from(value), f64::from(centres[at]));
                (*low, *high) = (low.min(value), high.max(value));
                sums[at] += value - centre;
                squares[channel] += (value - centre).powi(2);
                total += value - centre;
            }
            means[channel].push(total / count as f64);
        }
    }
    let truth = |channel: usize| {
        let places = channel * count..(channel + 1) * count;
        let shifts = || places.clone().map(|at| sums[at] / SAMPLES);
        let variance = squares[channel] / SAMPLES / count as f64 - mean(shifts().map(|it| it * it));
        let overall = mean(shifts());
        Truth {
            pixels: shifts()
                .zip(&centres[places.clone()])
                .map(|(a, &b)| a + f64::from(b))
                .collect(),
            deviation: variance.max(0.0).sqrt(),
            spread_of_means: mean(means[channel].iter().map(|it| (it - overall).powi(2))).sqrt(),
            range: ranges[channel],
        }
    };
    (0..squares.len()).map(truth).collect()
}

/// If `exact` is a picture of unit vectors, makes the truth one too, and says so.
fn renormalize(truths: &mut [Truth], exact: &[f32]) -> bool {
    let count = truths[0].pixels.len();
    let length =
        |part: &dyn Fn(usize) -> f64| (0..3).map(|it| part(it).powi(2)).sum::<f64>().sqrt();
    let is_unit = |at: usize| (length(&|part| exact[part * count + at].into()) - 1.0).abs() < 1e-4;
    let is_normal = truths.len() == 3 && (0..count).all(is_unit);
    for at in (0..count).filter(|_| is_normal) {
        let length = length(&|part| truths[part].pixels[at]).max(1e-30);
        truths.iter_mut().for_each(|truth| truth.pixels[at] /= length);
    }
    is_normal
}

/// What a run has found.
#[derive(Default)]
struct Tally {
    faults: Vec<String>,
    /// For each channel that varies within pixels, its RMS error over that without antialiasing.
    ratios: Vec<f64>,
}

impl Tally {
    fn add(&mut self, name: &str, graph: &Graph, settings: &Settings, sizes: &[[usize; 2]]) {
        let [exact, filtered] = [false, true].map(|antialias| {
            let mut sampler = graph.sampler(&Options { antialias, ..Options::default() }).unwrap();
            sampler.set(settings).unwrap();
            sampler
        });
        for &[width, height] in sizes {
            let (grid, count) = (Grid::image(width, height), width * height);
            let mut truths = supersample(&exact, &grid);
            let pictures = [&filtered, &exact].map(|sampler| picture(sampler, &grid));
            for output in exact.program().outputs() {
                let channels = output.channels.clone();
                let places = channels.start * count..channels.end * count;
                let found = pictures.each_ref().map(|all| &all[places.clone()]);
                let truths = &mut truths[channels];
                let label = format!("{name}, `{}` at {width}×{height}", output.name);
                // The parts of a normal are not apart: to flatten one lengthens the others.
                let together = if renormalize(truths, found[1]) { 3 } else { 1 };
                for (index, truths) in truths.chunks(together).enumerate() {
                    let part = |all: &'_ [f32]| all[index * count..][..together * count].to_vec();
                    self.compare(&format!("{label}, part {index}"), found.map(part), truths);
                }
            }
        }
    }

    /// `found` is one or more channels, with antialiasing and without.
    fn compare(&mut self, label: &str, found: [Vec<f32>; 2], truths: &[Truth]) {
        let (count, pixels) = (truths[0].pixels.len(), || truths.iter().flat_map(|it| &it.pixels));
        let errors: [Vec<f64>; 2] =
            found.map(|all| all.iter().zip(pixels()).map(|(&a, b)| f64::from(a) - b).collect());
        // The two programs round differently.
        let rounding = 1e-5 * pixels().fold(1.0, |most: f64, it| most.max(it.abs()));

        let rms = errors.each_ref().map(|all| mean(all.iter().map(|it| it * it)).sqrt());
        let variance = mean(truths.iter().map(|truth| truth.deviation.powi(2)));
        let allowance = (variance / SAMPLES).sqrt() + rounding;
        let excess = || {
            errors[0].iter().zip(&errors[1]).map(|(with, without)| with * with - without * without)
        };
        if rms[0] > rms[1] + allowance && mean(excess()) > 3.0 * standard_error(excess(), count) {
            self.faults.push(format!("{label}: RMS errors of {rms:.5?}, allowing {allowance:.5}"));
        }
        if rms[1] > 10.0 * rounding {
            self.ratios.push(rms[0] / rms[1]);
        }
        for (part, truth) in truths.iter().enumerate() {
            let shift = errors
                .each_ref()
                .map(|all| mean(all[part * count..][..count].iter().copied()).abs());
            let changes =
                (part * count..(part + 1) * count).map(|at| errors[0][at] - errors[1][at]);
            let noise = (truth.spread_of_means.max(truth.deviation / (count as f64).sqrt()))
                .max(standard_error(changes, count));
            let allowance = 3.0 * noise + (truth.range[1] - truth.range[0]) / 510.0 + rounding;
            if shift[0] > shift[1] + allowance {
                self.faults
                    .push(format!("{label}: means out by {shift:.5?}, allowing {allowance:.5}"));
            }
        }
    }

    /// Doing nothing would have no faults, so antialiasing must also have helped somewhere.
    fn finish(self) {
        let helped = self.ratios.iter().filter(|&&ratio| ratio < 0.9).count();
        let (count, ratio) = (self.ratios.len(), mean(self.ratios.iter().copied()));
        println!("{helped} of {count} channels gain a tenth or more; the mean ratio is {ratio:.3}");
        assert!(
            self.faults.is_empty(),
            "{} faults:\n{}",
            self.faults.len(),
            self.faults.join("\n")
        );
        assert!(helped * 10 > count, "only {helped} of {count} channels are any better");
    }
}

#[test]
fn no_example_is_made_worse() {
    let mut tally = Tally::default();
    for example in matgraph_examples::ALL {
        let sizes = [[16, 16], [61, 61], [160, 10]];
        tally.add(example.name, &example.text.parse().unwrap(), &Settings::default(), &sizes);
    }
    tally.finish();
}

#[test]
fn no_random_graph_is_made_worse() {
    let mut tally = Tally::default();
    for batch in (0..150).map(random::graph) {
        let before = tally.faults.len();
        tally.add(&batch.name, &batch.graph(), &batch.settings, &[[16, 16], [29, 23], [4, 64]]);
        if tally.faults.len() > before {
            println!("{} is {}", batch.name, batch.file);
        }
    }
    tally.finish();
}

/// A graph of `nodes`, with these wires as its outputs.
fn graph(domain: &str, nodes: &Value, wires: &[&str]) -> Graph {
    let outputs: serde_json::Map<_, _> =
        wires.iter().map(|wire| (wire.replace('.', "_"), json!(format!("@{wire}")))).collect();
    let file = json!({ "matgraph": 1, "domain": domain, "nodes": nodes, "outputs": outputs });
    file.to_string().parse().unwrap_or_else(|errors| panic!("{errors}"))
}

/// Where cells line up with pixels, the exact sample can be the very mean.
#[test]
fn no_generator_is_made_worse_at_any_frequency() {
    let mut tally = Tally::default();
    for frequency in [2, 4, 7, 8, 11, 16, 23, 32, 51] {
        let mut generators: Vec<(Value, &[&str])> = Vec::new();
        for kind in ["hash", "gradient_noise", "simplex_noise"] {
            generators.push((json!({ "type": kind }), &["it"]));
        }
        for curve in ["step", "linear", "smooth", "smoother", "catmull_rom", "b_spline", "cubic"] {
            generators.push((json!({ "type": "value_noise", "interpolation": curve }), &["it"]));
        }
        for jitter in [0.0, 1.0] {
            let wires = &["it", "it.second", "it.edge", "it.id"];
            generators.push((json!({ "type": "voronoi", "jitter": jitter }), wires));
        }
        generators.push((json!({ "type": "weave" }), &["it", "it.direction"]));
        let (mortar, bevel) = (0.1 / f64::from(frequency), 0.15 / f64::from(frequency));
        let hexagons = json!({ "type": "hexagons", "mortar": mortar, "bevel": bevel });
        generators.push((hexagons, &["it", "it.mask"]));
        generators.iter_mut().for_each(|(node, _)| node["frequency"] = frequency.into());
        for pattern in ["running_bond", "stack", "herringbone"] {
            let bricks = json!({
                "type": "bricks", "pattern": pattern, "rows": frequency, "columns": frequency / 2,
                "mortar": mortar, "bevel": bevel, "roundness": bevel,
            });
            generators.push((bricks, &["it", "it.mask"]));
        }
        for (shape, skew) in
            [("sine", 0.0), ("triangle", 0.0), ("triangle", 0.7), ("saw", 0.0), ("square", 0.0)]
        {
            for across in [0, frequency / 2] {
                let frequency = [frequency, across];
                let wave =
                    json!({ "type": "wave", "shape": shape, "skew": skew, "frequency": frequency });
                generators.push((wave, &["it"]));
            }
        }
        for (node, wires) in generators {
            let nodes = json!({
                "it": node,
                "cut": { "type": "threshold", "value": "@it", "level": 0.65 },
                "bumps": { "type": "normal", "height": "@it", "strength": 0.3 / f64::from(frequency) },
            });
            let graph = graph("tile", &nodes, &[wires, &["cut", "bumps"]].concat());
            tally.add(&node.to_string(), &graph, &Settings::default(), &[[16, 16], [50, 6]]);
        }
    }
    tally.finish();
}

#[test]
fn a_plateau_that_a_hard_mask_makes_is_no_edge() {
    let mut tally = Tally::default();
    let nodes = json!({
        "box": { "type": "rounded_box", "size": 0.45 },
        "dot": { "type": "circle", "center": 0.4, "radius": 0.07 },
        "both": { "type": "smooth_union", "a": "@dot.distance", "b": "@box.mask", "radius": 0.45 },
    });
    let graph = graph("plane", &nodes, &["both.mask", "box.mask"]);
    tally.add("a union with a mask", &graph, &Settings::default(), &[[16, 16], [29, 23]]);
    tally.finish();
}

#[test]
fn no_small_shape_is_made_worse() {
    let mut tally = Tally::default();
    let shapes = [
        json!({ "type": "circle", "radius": 0.2 }),
        json!({ "type": "circle", "radius": 0.5, "softness": 0.05 }),
        json!({ "type": "star" }),
        json!({ "type": "polygon", "sides": 3 }),
        json!({ "type": "rounded_box", "size": [0.95, 0.1] }),
        json!({ "type": "rounded_box", "size": 1, "roundness": 0 }),
        json!({ "type": "line", "start": [0.2, 0.3], "width": 0.02 }),
    ];
    for (shape, domain) in shapes.iter().flat_map(|shape| [(shape, "tile"), (shape, "plane")]) {
        for count in [2, 5, 16, 32] {
            let scatter = |mode: &str, mask: Value| {
                json!({
                    "type": "scatter", "source": "@it.mask", "mask": mask, "mode": mode,
                    "frequency": count, "random_value": 0.5,
                })
            };
            let nodes = json!({
                "it": shape,
                "grid": { "type": "repeat", "source": "@it.mask", "count": count },
                "max": scatter("max", json!(1)),
                "over": scatter("over", json!("@it.mask")),
            });
            let graph = graph(domain, &nodes, &["grid", "max", "over", "over.mask"]);
            let name = format!("{count} of {shape} in a {domain}");
            tally.add(&name, &graph, &Settings::default(), &[[32, 32]]);
        }
    }
    tally.finish();
}
