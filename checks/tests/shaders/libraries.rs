//! The libraries to run, and what they must give.
//!
//! Every judge calls a function `probe(place, given)` for each pair of four-float vectors in
//! `NUMBER.in`, and writes the resulting vectors to `NUMBER.out`. `place` is a position and which
//! four of the channels to return; `given` starts with the time and the footprint. A library that reads
//! a texture has it in `NUMBER.rgba`: a width and a height of 32 bits each, and then the texels.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use matgraph::{Graph, Options, Program, Sampler, Settings, Uniforms};
use matgraph_codegen::{Atlas, Shader, ShaderOptions, Target, shader};
use matgraph_conformance::cases::{Batch, batches};
use matgraph_conformance::compare::{Comparison, Planes, awkward, broken_promises, scattered};
use matgraph_conformance::{Point, filtering, language, unusual};

const FOOTPRINT: f32 = 1.0 / 128.0;

/// An example is compared at this many points.
const EXAMPLE_POINTS: usize = 4096;

pub(crate) static CASES: LazyLock<Vec<Case>> = LazyLock::new(cases);

pub(crate) struct Case {
    pub(crate) name: String,
    graph: Graph,
    settings: Settings,
    program: Program,
    points: Vec<Point>,
    /// Whether it is held to what users are promised, rather than to a single node's tolerance.
    pub(crate) is_example: bool,
    /// Whether it is unrolled, prefixed and included twice, beside a plain copy of itself.
    is_second: bool,
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for (name, graph) in matgraph_checks::examples() {
        let settings = Settings { time: 0.7, ..Settings::default() };
        cases.push(Case::new(name, graph, settings, true));
    }
    let mut all = vec![unusual::names(), unusual::ramps()];
    all.extend(unusual::constants());
    // A library is told the `geometry` by its caller. `scenes::surfaces` checks that in the engines.
    let nodes = matgraph_conformance::cases::POINTWISE
        .iter()
        .filter(|node| node.name != "geometry")
        .flat_map(|node| batches(node));
    all.extend(nodes.filter(|batch| batch.is_portable));
    all.extend(filtering::batches());
    all.extend(language::batches());
    let case =
        |batch: &Batch| Case::new(batch.name.clone(), batch.graph(), batch.settings.clone(), false);
    cases.extend(all.iter().map(case));
    let looped = all.iter().find(|batch| batch.name.starts_with("fractal")).expect("a fractal");
    cases.push(Case { name: "a second library".to_owned(), is_second: true, ..case(looped) });
    cases
}

impl Case {
    fn new(name: String, graph: Graph, settings: Settings, is_example: bool) -> Self {
        let program = graph
            .compile(&Options { antialias: true, unit_normal: true, ..Options::default() })
            .unwrap();
        let axes = graph.domain.dimensions();
        let points = match is_example {
            true => scattered(EXAMPLE_POINTS, axes)
                .iter()
                .map(|at| at.map(|part| 0.25 * part + 0.5))
                .collect(),
            false => [scattered(48, axes), awkward(axes)].concat(),
        };
        Self { name, graph, settings, program, points, is_example, is_second: false }
    }

    fn uniforms(&self) -> Uniforms {
        Uniforms { footprint: [FOOTPRINT; 3], ..self.program.uniforms(&self.settings).unwrap() }
    }

    fn atlas(&self) -> Option<Atlas> {
        Shader::new(&self.graph, &self.settings, &ShaderOptions::new(Target::Wgsl)).unwrap().atlas
    }

    /// The library, and a function `probe` that calls it as a user would.
    fn source(&self, target: Target) -> String {
        let prefix = if self.is_second { "second_" } else { "" };
        let options = ShaderOptions {
            prefix: prefix.parse().unwrap(),
            unroll: self.is_second,
            ..ShaderOptions::new(target)
        };
        let mut text = shader(&self.graph, &self.settings, &options).unwrap();
        let channels = self.channels(&text, target);
        if self.is_second {
            // As when two headers both include it. WGSL has no includes.
            text = text.repeat(if target == Target::Wgsl { 1 } else { 2 });
            text +=
                &shader(&self.graph, &Settings::default(), &ShaderOptions::new(target)).unwrap();
        }

        let [vector, position] = [4, self.graph.domain.dimensions()].map(|width| match target {
            Target::Wgsl => format!("vec{width}f"),
            Target::Hlsl | Target::Msl => format!("float{width}"),
            _ => format!("vec{width}"),
        });
        let parts = ["place.x", "place.y", "place.z"][..self.graph.domain.dimensions()].join(", ");
        let texture = if target == Target::Msl && self.atlas().is_some() { ", bound" } else { "" };
        let call = format!("{prefix}material({position}({parts}), given.x, given.y{texture})");
        text += &match target {
            Target::Wgsl => {
                format!("fn probe(place: vec4f, given: vec4f) -> vec4f {{\nlet found = {call};\n")
            }
            _ => format!(
                "{vector} probe({vector} place, {vector} given) {{\n{prefix}Material found = {call};\n"
            ),
        };
        for (group, channels) in channels.chunks(4).enumerate() {
            let parts = [0, 1, 2, 3].map(|part| &*channels[part % channels.len()]).join(", ");
            _ = writeln!(text, "if (place.w == {group}.0) {{ return {vector}({parts}); }}");
        }
        let last = if channels.is_empty() { "found.nothing" } else { "0.0" };
        text + &format!("return {vector}(0.0, 0.0, 0.0, {last});\n}}\n")
    }

    /// An expression for each channel, by the fields that the library declares.
    fn channels(&self, library: &str, target: Target) -> Vec<String> {
        let lines = library.lines().skip_while(|line| !line.starts_with("struct ")).skip(1);
        let fields = lines.map(|line| {
            let mut words = line.trim().split([' ', ':', ';']);
            words.nth(usize::from(target != Target::Wgsl)).expect("a field")
        });
        let parts = self.program.outputs().iter().zip(fields).flat_map(|(output, field)| {
            let parts: &[&str] =
                if output.channels.len() == 1 { &[""] } else { &[".x", ".y", ".z", ".w"] };
            parts.iter().take(output.channels.len()).map(move |part| format!("found.{field}{part}"))
        });
        parts.collect()
    }

    fn inputs(&self) -> Vec<[f32; 8]> {
        let (groups, time) =
            (self.program.channels().len().div_ceil(4).max(1), self.uniforms().time);
        let input =
            |group: usize, [x, y, z]: [f32; 3]| [x, y, z, group as f32, time, FOOTPRINT, 0.0, 0.0];
        let points = || self.points.iter().map(|point| point.map(|part| part as f32));
        (0..groups).flat_map(|group| points().map(move |point| input(group, point))).collect()
    }

    fn on_cpu(&self, sampler: &Sampler, points: &[Point]) -> Planes {
        let part = |axis| points.iter().map(|point: &Point| point[axis] as f32).collect();
        let parts: Vec<Vec<f32>> = (0..self.graph.domain.dimensions()).map(part).collect();
        let mut results = vec![0.0; self.program.channels().len() * points.len()];
        sampler.points(&parts.iter().map(Vec::as_slice).collect::<Vec<_>>(), &mut results);
        results.into_iter().map(f64::from).collect()
    }

    fn faults(&self, results: &[[f32; 4]]) -> Vec<String> {
        assert_eq!(results.len(), self.inputs().len(), "{}", self.name);
        let (count, channels) = (self.points.len(), self.program.channels().len());
        let plane = |channel: usize| {
            results[channel / 4 * count..][..count]
                .iter()
                .map(move |four| f64::from(four[channel % 4]))
        };
        let found: Planes = (0..channels).flat_map(plane).collect();
        let mut sampler = Sampler::new(&self.program);
        sampler.set_uniforms(self.uniforms());
        if self.is_example {
            return broken_promises(&self.program, &self.on_cpu(&sampler, &self.points), &found);
        }
        let outputs = self.program.outputs().iter();
        let labels: Vec<_> =
            outputs.flat_map(|each| vec![each.name.clone(); each.channels.len()]).collect();
        let axes = self.graph.domain.dimensions();
        let comparison = Comparison { labels: &labels, points: &self.points, axes };
        comparison.faults(&found, |points| self.on_cpu(&sampler, points))
    }
}

/// A scratch folder with each case's `NUMBER.in`.
pub(crate) fn prepare(name: &str) -> PathBuf {
    let folder = matgraph_checks::scratch(name);
    for (number, case) in CASES.iter().enumerate() {
        let inputs = case.inputs();
        std::fs::write(folder.join(format!("{number}.in")), bytemuck::cast_slice(&inputs)).unwrap();
        if let Some(atlas) = case.atlas() {
            let header = atlas.size.map(|side| (side as u32).to_le_bytes());
            let bytes = [header.as_flattened(), &atlas.bytes(&atlas.uniforms)].concat();
            std::fs::write(folder.join(format!("{number}.rgba")), bytes).unwrap();
        }
    }
    folder
}

/// Writes each case's source, as `wrap` completes it, to `NUMBER.EXTENSION`. Gives the paths.
pub(crate) fn write_sources(
    folder: &Path,
    target: Target,
    extension: &str,
    wrap: impl Fn(&Case, String) -> String,
) -> Vec<PathBuf> {
    let write = |(number, case): (usize, &Case)| {
        let path = folder.join(format!("{number}.{extension}"));
        std::fs::write(&path, wrap(case, case.source(target))).unwrap();
        path
    };
    CASES.iter().enumerate().map(write).collect()
}

/// Compares each case's `NUMBER.out` with the CPU.
pub(crate) fn require_agreement(folder: &Path) {
    let mut faults = Vec::new();
    for (number, case) in CASES.iter().enumerate() {
        let bytes = std::fs::read(folder.join(format!("{number}.out"))).unwrap();
        let found = case.faults(&bytemuck::pod_collect_to_vec(&bytes));
        faults.extend(found.iter().map(|fault| format!("{number}, {}: {fault}", case.name)));
    }
    println!("{} libraries were run in {}", CASES.len(), folder.display());
    crate::require_none(&faults);
}
