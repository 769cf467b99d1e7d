//! The compute shader that evaluates a program on the GPU.

use std::fmt::Write;

use matgraph::program::Source;
use matgraph::{Program, Uniforms};

use crate::Prefix;
use crate::printer::{Functions, PARTS, Printer};

/// How a dispatch's samples are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Samples {
    /// `width` points. The inputs are all their xs, then all their ys, and so on.
    Points,
    /// `width` × `height`. The inputs are each column's x, then each row's y, then each row's z.
    /// Positions come from the CPU because a GPU's division is not exact.
    Grid,
}

/// A WGSL compute shader with the entry point `main`.
///
/// Its bindings in group 0 are all storage buffers: 0 holds [`Self::settings`], 1 the inputs, and
/// 2 receives the results, channel after channel.
pub struct Compute {
    /// The source.
    pub text: String,
    /// The samples that one workgroup covers, across and down.
    pub coverage: [u32; 2],
}

/// Where the numbers that do not depend on the program lie among the settings.
const FIXED: [&str; 7] =
    ["width", "height", "seed", "time", "footprint x", "footprint y", "footprint z"];

impl Compute {
    /// Writes the shader.
    pub fn new(program: &Program, samples: Samples) -> Self {
        let sources = program.point_sources();
        let float = |index: usize| format!("bitcast<f32>(settings[{index}])");
        let source = |source| match source {
            Source::Seed => "settings[2]".to_owned(),
            Source::Time => float(3),
            Source::Footprint(axis) => float(4 + usize::from(axis)),
            Source::Parameter(index) => float(FIXED.len() + index as usize),
            Source::Position(axis) => PARTS[usize::from(axis)].to_owned(),
            Source::Tangent(axis) => format!("tangent_{}", PARTS[usize::from(axis)]),
            Source::Bitangent(axis) => format!("bitangent_{}", PARTS[usize::from(axis)]),
            Source::Argument(..) => unreachable!("a program has no arguments"),
        };
        let prefix = Prefix::default();
        let mut functions = Functions::new(&prefix);
        let finite = functions.finite();
        let label = |value| program.node_name(value).unwrap_or("value");
        let (body, channels) = Printer::new(program.code(), &mut functions, &source, &label)
            .finish(program.channels());

        let coverage = if samples == Samples::Grid { [32, 4] } else { [128, 1] };
        let mut text = format!(
            "@group(0) @binding(0) var<storage, read> settings: array<u32>;\n\
             @group(0) @binding(1) var<storage, read> inputs: array<f32>;\n\
             @group(0) @binding(2) var<storage, read_write> results: array<f32>;\n\n{}\
             @compute @workgroup_size({}, {})\n\
             fn main(@builtin(global_invocation_id) id: vec3u) {{\n    \
             let width = settings[0];\n    \
             let height = settings[1];\n    \
             if id.x >= width || id.y >= height {{\n        return;\n    }}\n",
            functions.text, coverage[0], coverage[1],
        );
        for (index, &part) in sources.iter().enumerate() {
            let place = match samples {
                Samples::Grid if index > 0 => format!("width + {}u * height + id.y", index - 1),
                Samples::Grid | Samples::Points => format!("{index}u * width + id.x"),
            };
            _ = writeln!(text, "    let {} = inputs[{place}];", source(part));
        }
        text += &body;
        for (index, channel) in channels.iter().enumerate() {
            _ = writeln!(
                text,
                "    results[({index}u * height + id.y) * width + id.x] = {finite}({});",
                channel.text
            );
        }
        Self { text: text + "}\n", coverage }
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
