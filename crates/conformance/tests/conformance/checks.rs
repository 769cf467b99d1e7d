//! What must hold for any graph. Each check gives a line for each fault that it finds.

use matgraph::{Axis, Graph, Grid, InstructionSet, Interval, Options, Program, Uniforms};
use matgraph_conformance::Point;
use matgraph_conformance::cases::Batch;
use matgraph_conformance::compare::{
    Comparison, Planes, TOLERANCE, awkward, range, scattered, typical_size,
};

use crate::back_ends::*;

pub(crate) type Faults = Vec<String>;

/// Runs a check on every batch, and fails with all that it found.
pub(crate) fn require(batches: impl IntoIterator<Item = Batch>, check: fn(&Batch) -> Faults) {
    let (mut faults, mut count) = (Vec::new(), 0);
    for batch in batches {
        let found = check(&batch);
        if !found.is_empty() {
            println!("{} is {}", batch.name, batch.file);
        }
        faults.extend(found.iter().map(|fault| format!("{}: {fault}", batch.name)));
        count += 1;
    }
    assert!(count > 0, "there was nothing to check");
    let first = &faults[..faults.len().min(60)];
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), first.join("\n"));
}

/// A batch, compiled in one way.
struct Compiled<'a> {
    batch: &'a Batch,
    program: Program,
    uniforms: Uniforms,
    labels: Vec<String>,
    axes: usize,
}

impl<'a> Compiled<'a> {
    fn new(batch: &'a Batch, antialias: bool, gradient: bool) -> Self {
        let program = batch.compile(&Options { antialias, gradient, ..Options::default() });
        let uniforms = program.uniforms(&batch.settings).unwrap();
        Self { batch, labels: labels(&program), axes: batch.axes(), program, uniforms }
    }

    fn cpu(&self) -> matgraph::Sampler {
        cpu(&self.program, &self.uniforms)
    }

    /// Where `found` differs from what `expect` gives at these points.
    fn compare(
        &self,
        points: &[Point],
        found: &[f64],
        expect: impl Fn(&[Point]) -> Planes,
    ) -> Faults {
        let is_tie = |channel: usize, point: Point| {
            let mut outputs = self.program.outputs().iter();
            let output = outputs.find(|output| output.channels.contains(&channel)).unwrap();
            self.batch.reference().is_tie(&output.name, point)
        };
        let comparison = Comparison { labels: &self.labels, points, axes: self.axes };
        comparison.faults_but_for_ties(found, expect, self.batch.may_tie.then_some(&is_tie))
    }

    /// Compares with the CPU's points.
    fn faults(&self, what: &str, points: &[Point], found: &[f64]) -> Faults {
        let sampler = self.cpu();
        let faults = self.compare(points, found, |points| cpu_points(&sampler, points));
        faults.into_iter().map(|fault| format!("{what}: {fault}")).collect()
    }

    fn points(&self) -> Vec<Point> {
        [scattered(61, self.axes), awkward(self.axes)].concat()
    }

    fn grids(&self) -> Vec<Grid> {
        let axis = |origin, step, count| Axis { origin, step, first: 0, count };
        let z = |slices| if self.axes == 3 { axis(-0.21, 0.13, slices) } else { Axis::at(0.0) };
        vec![
            Grid::image(37, 23),
            // A region outside its image, with cells far wider than pixels.
            Grid { x: Axis::pixels(512).part(-41, 67), y: Axis::pixels(512).part(507, 9), z: z(2) },
            // Cells narrower than pixels, and rows that run upward.
            Grid { x: axis(-1.93, 0.213, 19), y: axis(1.17, -0.317, 7), z: z(3) },
            // Wider than the interpreter's strips, with a ragged end.
            Grid { x: Axis::pixels(1031), y: axis(0.243, 0.05, 2), z: z(1) },
            Grid { x: Axis::at(0.37), y: Axis::pixels(5), z: z(1) },
        ]
    }

    /// The parameters all at one odd value, and then each alone at 0.
    fn odd_uniforms(&self, odd: &[f32]) -> Vec<Uniforms> {
        let given = &self.uniforms.parameters;
        let all = odd.iter().map(|&odd| vec![odd; given.len()]).filter(|all| !all.is_empty());
        let alone = (0..given.len().min(20)).map(|index| {
            let mut parameters = given.clone();
            parameters[index] = 0.0;
            parameters
        });
        all.chain(alone)
            .map(|parameters| Uniforms { parameters, ..self.uniforms.clone() })
            .collect()
    }
}

pub(crate) fn cpu_equals_reference(batch: &Batch) -> Faults {
    let compiled = Compiled::new(batch, false, false);
    let points = compiled.points();
    let found = cpu_points(&compiled.cpu(), &points);
    compiled.compare(&points, &found, |points| batch.expected(points))
}

pub(crate) fn no_footprint_is_exact(batch: &Batch) -> Faults {
    let exact = Compiled::new(batch, false, false);
    let (points, filtered) = (exact.points(), Compiled::new(batch, true, false));
    exact.faults("antialiased", &points, &cpu_points(&filtered.cpu(), &points))
}

pub(crate) fn grid_equals_points(batch: &Batch) -> Faults {
    let mut faults = Vec::new();
    for (antialias, gradient) in [(false, true), (true, false)] {
        let mut compiled = Compiled::new(batch, antialias, gradient);
        let sampler = compiled.cpu();
        for (index, grid) in compiled.grids().iter().enumerate() {
            compiled.uniforms.footprint = grid.footprint();
            let what = format!("grid {index}, antialias {antialias}");
            faults.extend(compiled.faults(&what, &points_of(grid), &cpu_grid(&sampler, grid)));
        }
    }
    faults
}

pub(crate) fn instruction_sets_agree(batch: &Batch) -> Faults {
    let (compiled, mut faults) = (Compiled::new(batch, false, true), Vec::new());
    let (points, grid) = (compiled.points(), compiled.grids()[1]);
    for set in InstructionSet::available() {
        let sampler = compiled.cpu().with_instruction_set(set);
        faults.extend(compiled.faults(set.name(), &points, &cpu_points(&sampler, &points)));
        faults.extend(compiled.faults(set.name(), &points_of(&grid), &cpu_grid(&sampler, &grid)));
    }
    faults
}

/// Exact points, also with odd parameters.
pub(crate) fn gpu_points_equal_cpu(batch: &Batch) -> Faults {
    let mut compiled = Compiled::new(batch, false, false);
    let (points, mut sampler) = (compiled.points(), gpu(&compiled.program, &compiled.uniforms));
    let mut faults = compiled.faults("points", &points, &gpu_points(&mut sampler, &points));
    for uniforms in compiled.odd_uniforms(&[1e30, -1e30]) {
        // Back ends need not agree after an overflow, but both must stay finite.
        sampler.set_uniforms(uniforms);
        gpu_points(&mut sampler, &points);
    }
    for uniforms in compiled.odd_uniforms(&[0.0, -1.3]) {
        let what =
            format!("parameters {:?}", &uniforms.parameters[..uniforms.parameters.len().min(6)]);
        sampler.set_uniforms(uniforms.clone());
        compiled.uniforms = uniforms;
        faults.extend(compiled.faults(&what, &points, &gpu_points(&mut sampler, &points)));
    }
    faults
}

/// Antialiased grids, as a bake makes them.
pub(crate) fn gpu_grid_equals_cpu(batch: &Batch) -> Faults {
    let (mut compiled, mut faults) = (Compiled::new(batch, true, false), Vec::new());
    let mut sampler = gpu(&compiled.program, &compiled.uniforms);
    for (index, grid) in compiled.grids().iter().enumerate() {
        compiled.uniforms.footprint = grid.footprint();
        let found = gpu_grid(&mut sampler, grid);
        faults.extend(compiled.faults(&format!("grid {index}"), &points_of(grid), &found));
    }
    faults
}

pub(crate) fn library_validates(batch: &Batch) -> Faults {
    let compiled = Compiled::new(batch, true, false);
    validate(&library(&compiled.program, &compiled.uniforms)).err().into_iter().collect()
}

pub(crate) fn library_equals_cpu(batch: &Batch) -> Faults {
    let mut compiled = Compiled::new(batch, true, false);
    compiled.uniforms.footprint = [1.0 / 128.0; 3];
    let points = compiled.points();
    let found = library_points(&compiled.program, &compiled.uniforms, &points);
    compiled.faults("library", &points, &found)
}

/// The central difference of `value`, unless the two sides show a step or a crease nearby.
fn difference(value: impl Fn(f64) -> f64, step: f64, slack: f64) -> Option<f64> {
    let [far_back, back, here, ahead, far_ahead] =
        [-2.0, -1.0, 0.0, 1.0, 2.0].map(|at| value(at * step));
    let backward = (3.0 * here - 4.0 * back + far_back) / (2.0 * step);
    let forward = (4.0 * ahead - 3.0 * here - far_ahead) / (2.0 * step);
    ((forward - backward).abs() <= slack).then_some((ahead - back) / (2.0 * step))
}

/// Compares each float's gradient with the reference's central differences.
pub(crate) fn derivatives_equal_differences(batch: &Batch) -> Faults {
    let compiled = Compiled::new(batch, false, true);
    let (points, mut faults) = (scattered(16, compiled.axes), Vec::new());
    let found = cpu_points(&compiled.cpu(), &points);
    let channel = |channel: usize| &found[channel * points.len()..][..points.len()];
    let (mut all_compared, mut all_tried) = (0, 0);
    for output in compiled.program.outputs() {
        let value = |point| batch.reference().output(&output.name, point);
        for axis in (0..compiled.axes).filter(|_| value(points[0]).len() == 1) {
            let slopes = channel(output.channels.start + 1 + axis);
            let mut compared = 0;
            for (&point, &slope) in points.iter().zip(slopes) {
                let moved = |by: f64| {
                    let mut point = point;
                    point[axis] += by;
                    value(point)[0]
                };
                let slack = 2e-3 * typical_size(slopes).max(slope.abs());
                // Where the reference is itself a difference, only a long step is above its noise.
                let steps = [1e-6, 3e-5, 2e-4, 1e-3].into_iter();
                let mut smooth = steps.filter_map(|step| difference(moved, step, slack));
                let Some(first) = smooth.next() else { continue };
                compared += 1;
                let is_near = |each: f64| (each - slope).abs() <= 2.0 * slack;
                let is_tie = || batch.may_tie && batch.reference().is_tie(&output.name, point);
                if !(is_near(first) || smooth.any(is_near) || is_tie()) {
                    faults.push(format!(
                        "{} along {axis}: {slope}, not {first}, at {point:?}",
                        output.name
                    ));
                }
            }
            if compared < points.len() * 3 / 4 && !batch.may_tie {
                faults.push(format!("{} is smooth at only {compared} points", output.name));
            }
            (all_compared, all_tried) = (all_compared + compared, all_tried + points.len());
        }
    }
    // One output of a random graph can be white noise, so there the minimum is for the whole graph.
    if all_compared * 2 < all_tried {
        faults.push(format!("only {all_compared} of {all_tried} samples are smooth"));
    }
    faults
}

/// The batch with only the outputs that are promised to tile: those with no warning of a seam.
pub(crate) fn promised_to_tile(batch: &Batch) -> Batch {
    // Warnings are for the parameters' defaults.
    let mut promised = batch.clone();
    for (name, parts) in &batch.settings.parameters {
        let default = if let [only] = parts[..] { only.into() } else { parts.clone().into() };
        promised.file["parameters"][name]["default"] = default;
    }
    let mut alone = promised.clone();
    promised.file["outputs"].as_object_mut().unwrap().retain(|name, wire| {
        alone.file["outputs"] = serde_json::json!({ name: wire });
        // A surface's own position is promised nothing of the kind.
        !alone.file["nodes"].to_string().contains(r#""type":"geometry""#)
            && !alone.graph().problems().iter().any(|problem| problem.message.contains("seam"))
    });
    promised
}

/// Each output repeats in value and slope.
pub(crate) fn tile_repeats(batch: &Batch) -> Faults {
    let compiled = Compiled::new(batch, false, true);
    let points = compiled.points();
    let mut faults = Vec::new();
    for axis in 0..compiled.axes {
        // Toward the origin, where rounding is no worse.
        let moved = |point: &Point| {
            [0, 1, 2].map(|at| point[at] - if at == axis { point[at].signum() } else { 0.0 })
        };
        let found = cpu_points(&compiled.cpu(), &points.iter().map(moved).collect::<Vec<_>>());
        faults.extend(compiled.faults("a tile away", &points, &found));
    }
    faults
}

/// No output jumps from one side of the tile to the other. A picture with cells, such as `hash`,
/// has steps there as it has elsewhere, and is known by having them in a `plane` too.
pub(crate) fn tile_is_continuous(batch: &Batch) -> Faults {
    const ALONG: usize = 32;
    const GAP: f64 = 1.0 / 16384.0;
    // For each channel, how many places on an edge have a jump. The edge's far side is at `end`.
    let jumps = |compiled: &Compiled, axis: usize, end: f64| -> Vec<usize> {
        let sampler = compiled.cpu();
        let [far_before, before, after, far_after] = [end - 3.0 * GAP, end - GAP, GAP, 3.0 * GAP]
            .map(|across| {
                let point = |index: usize| {
                    let along = (index as f64 + 0.37) / ALONG as f64;
                    [0, 1, 2].map(|at| {
                        if at == axis {
                            across
                        } else if at < batch.axes() {
                            along
                        } else {
                            0.0
                        }
                    })
                };
                cpu_points(&sampler, &(0..ALONG).map(point).collect::<Vec<_>>())
            });
        let is_jump = |&at: &usize| {
            let usual = (before[at] - far_before[at]).abs().max((far_after[at] - after[at]).abs());
            (after[at] - before[at]).abs() > 4.0 * usual + TOLERANCE * after[at].abs().max(1.0)
        };
        let count = |channel: usize| (channel * ALONG..).take(ALONG).filter(is_jump).count();
        (0..compiled.labels.len()).map(count).collect()
    };
    let mut endless = batch.clone();
    endless.file["domain"] = matgraph::Domain::with(batch.axes(), false).keyword().into();
    let [tile, plane] = [batch, &endless].map(|batch| Compiled::new(batch, false, false));
    let mut faults = Vec::new();
    for axis in 0..batch.axes() {
        let (found, usual) = (jumps(&tile, axis, 1.0), jumps(&plane, axis, 0.0));
        for (channel, label) in tile.labels.iter().enumerate() {
            // An outline that crosses the edge can be met by chance, but not a quarter of the time.
            if found[channel] > ALONG / 4 && usual[channel] == 0 {
                faults
                    .push(format!("{label} jumps along axis {axis} at {} places", found[channel]));
            }
        }
    }
    faults
}

/// Also with odd parameters, with which every result must at least be finite.
pub(crate) fn stays_in_bounds(batch: &Batch) -> Faults {
    let mut faults = Vec::new();
    for antialias in [false, true] {
        let compiled = Compiled::new(batch, antialias, !antialias);
        let (mut sampler, grids) = (compiled.cpu(), compiled.grids());
        for uniforms in compiled.odd_uniforms(&[1e30, -1e30, 1e-30]) {
            sampler.set_uniforms(uniforms);
            cpu_points(&sampler, &compiled.points());
            cpu_grid(&sampler, &grids[2]);
        }
        let usual = [compiled.uniforms.clone()].into_iter();
        for uniforms in usual.chain(compiled.odd_uniforms(&[0.0, -1.3])) {
            sampler.set_uniforms(uniforms.clone());
            let (low, high) = (Interval::new(0.0, 1.0), Interval::new(-2.0, 2.0));
            for (grid, region) in [(&grids[0], low), (&grids[2], high), (&grids[2], Interval::ALL)]
            {
                let (found, bounds) =
                    (cpu_grid(&sampler, grid), compiled.program.bounds(&uniforms, [region; 3]));
                for ((values, bounds), label) in
                    found.chunks(grid.samples()).zip(bounds).zip(&compiled.labels)
                {
                    let range = range(values);
                    if *range.start() < bounds.low.into() || *range.end() > bounds.high.into() {
                        faults.push(format!(
                            "{label}, antialias {antialias}: {range:?} leaves {bounds:?}"
                        ));
                    }
                }
            }
        }
    }
    faults.dedup();
    faults
}

pub(crate) fn file_round_trips(batch: &Batch) -> Faults {
    let text = batch.graph().to_json();
    let again = matgraph_conformance::filtering::load(&text).unwrap();
    let results = |graph: &Graph| {
        let program = graph.compile(&Options::default()).unwrap();
        let sampler = cpu(&program, &program.uniforms(&batch.settings).unwrap());
        cpu_points(&sampler, &scattered(16, batch.axes()))
    };
    let faults = [
        (again.to_json() != text, "saving twice changes the text"),
        (results(&again) != results(&batch.graph()), "saving changes the results"),
    ];
    faults.into_iter().filter(|fault| fault.0).map(|fault| fault.1.to_owned()).collect()
}
