//! The compute shader that evaluates a program on the GPU.

use std::fmt::Write;

use matgraph::program::Source;
use matgraph::{Program, Uniforms};

use crate::expression::Expression;
use crate::functions::Functions;
use crate::language::PARTS;
use crate::printer::Printer;
use crate::{Language, Prefix, walk};

/// How a dispatch's samples are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Samples {
    /// `width` points. The inputs are all their xs, then all their ys, and so on.
    Points,
    /// `width` × `height`. The inputs are each column's x, then each row's y, then each row's z.
    /// Positions come from the CPU because a GPU's division is not exact.
    Grid,
}

/// How a dispatch's results are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// A plane of 32-bit floats for each channel.
    Floats,
    /// A plane of `Rgba16Float` texels for each four channels.
    Halves,
}

/// A WGSL compute shader with the entry point `main`.
///
/// Its bindings in group 0 are all storage buffers: 0 holds [`Self::settings`], 1 the inputs, and
/// 2 receives the results.
pub struct Compute {
    /// The source.
    pub text: String,
    /// The samples that one workgroup covers, across and down.
    pub coverage: [u32; 2],
}

/// What is in scope in `main` is `width`, `height`, `column`, and for each sample, `row`.
pub(crate) struct Frame<'a> {
    pub(crate) program: &'a Program,
    samples: Samples,
    storage: Storage,
    finite: String,
}

impl Frame<'_> {
    /// The order of the settings is that of [`Compute::settings`].
    pub(crate) fn source(&self, source: Source) -> String {
        let float = |index: usize| format!("bitcast<f32>(settings[{index}])");
        let part = self.program.point_sources().iter().position(|&part| part == source);
        match (source, part) {
            (Source::Seed, _) => "settings[2]".to_owned(),
            (Source::Time, _) => float(3),
            (Source::Footprint(axis), _) => float(4 + usize::from(axis)),
            (Source::Parameter(index), _) => float(7 + index as usize),
            (Source::Position(axis), _) => PARTS[usize::from(axis)].to_owned(),
            (_, part) => format!("inputs[{}u * width + column]", part.unwrap_or(0)),
        }
    }

    /// The statement that reads one part of the position.
    pub(crate) fn position(&self, axis: usize) -> String {
        let place = match (self.samples, axis) {
            (_, 0) => "column".to_owned(),
            (Samples::Grid, _) => format!("width + {}u * height + row", axis - 1),
            (Samples::Points, _) => format!("{axis}u * width + column"),
        };
        format!("let {} = inputs[{place}];", PARTS[axis])
    }

    /// The statements that store a sample's results.
    pub(crate) fn store(&self, channels: &[Expression], indent: &str) -> String {
        let finite = |channel: &Expression| format!("{}({})", self.finite, channel.text);
        let planes: Vec<String> = match self.storage {
            Storage::Floats => channels.iter().map(finite).collect(),
            Storage::Halves => (channels.chunks(4))
                .map(|parts| {
                    let [r, g, b, a] =
                        [0, 1, 2, 3].map(|part| parts.get(part).map_or("0.0".to_owned(), finite));
                    format!("vec2u(pack2x16float(vec2f({r}, {g})), pack2x16float(vec2f({b}, {a})))")
                })
                .collect(),
        };
        let line = |(plane, value)| {
            format!("{indent}results[({plane}u * height + row) * width + column] = {value};\n")
        };
        planes.iter().enumerate().map(line).collect()
    }
}

/// The parts of a shader that depend on how its threads share the work.
pub(crate) struct Main {
    pub(crate) declarations: String,
    pub(crate) body: String,
    pub(crate) threads: [u32; 2],
    pub(crate) coverage: [u32; 2],
}

impl Compute {
    /// Writes the shader.
    pub fn new(program: &Program, samples: Samples, storage: Storage) -> Self {
        let prefix = Prefix::default();
        let mut functions = Functions::new(Language::Wgsl, &prefix);
        let frame = Frame { program, samples, storage, finite: functions.finite() };
        let walk = (samples == Samples::Grid).then(|| walk::main(&frame, &mut functions)).flatten();
        let Main { declarations, body, threads: [across, down], coverage } =
            walk.unwrap_or_else(|| pointwise(&frame, &mut functions));
        let result = if storage == Storage::Floats { "f32" } else { "vec2u" };
        let text = format!(
            "@group(0) @binding(0) var<storage, read> settings: array<u32>;\n\
             @group(0) @binding(1) var<storage, read> inputs: array<f32>;\n\
             @group(0) @binding(2) var<storage, read_write> results: array<{result}>;\n\n\
             {declarations}{}\
             @compute @workgroup_size({across}, {down})\n\
             fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {{\n    \
             let width = settings[0];\n    \
             let height = settings[1];\n    \
             let column = id.x;\n\
             {body}}}\n",
            functions.text,
        );
        Self { text, coverage }
    }

    /// The words of binding 0, for a dispatch of `size` samples across and down.
    pub fn settings(&self, uniforms: &Uniforms, size: [u32; 2]) -> Vec<u32> {
        let floats = [uniforms.time]
            .into_iter()
            .chain(uniforms.footprint)
            .chain(uniforms.parameters.iter().copied());
        size.into_iter().chain([uniforms.seed]).chain(floats.map(f32::to_bits)).collect()
    }
}

/// A thread for each sample, with loops kept as loops.
fn pointwise(frame: &Frame, functions: &mut Functions) -> Main {
    let (program, code) = (frame.program, frame.program.code());
    let (source, label) =
        (|source| frame.source(source), |value| program.node_name(code, value).unwrap_or("value"));
    let (statements, channels) =
        Printer::new(code, functions, &source, &label).finish(program.channels());
    let mut body =
        "    let row = id.y;\n    if column >= width || row >= height {\n        return;\n    }\n"
            .to_owned();
    (0..program.domain().dimensions())
        .for_each(|axis| _ = writeln!(body, "    {}", frame.position(axis)));
    let threads = if frame.samples == Samples::Grid { [32, 4] } else { [128, 1] };
    Main {
        declarations: String::new(),
        body: body + &statements + &frame.store(&channels, "    "),
        threads,
        coverage: threads,
    }
}
