//! The compute shader that evaluates a program on the GPU.

mod frame;
mod pointwise;
mod settings;
mod walk;

use frame::{Frame, Main};
pub use frame::{Samples, Storage};
use matgraph::pipeline::Buffer;
use matgraph::{Program, Uniforms};
use settings::Settings;

use crate::functions::Functions;
use crate::texels::Texels;
use crate::{Language, Prefix};

/// A WGSL compute shader with the entry point `main`.
///
/// Its bindings in group 0 are buffers: 0 holds [`Self::settings`], 1 the inputs, and 2 receives the
/// results. From 3 on come the texels of [`Self::buffers`]. All need the usage `STORAGE`, and 0 `UNIFORM` too.
pub struct Compute {
    /// The source.
    pub text: String,
    /// The samples that one workgroup covers, across and down.
    pub coverage: [u32; 2],
    /// Those of the program's buffers that it reads, by their places there.
    pub buffers: Vec<usize>,
    settings: Settings,
}

impl Compute {
    /// Writes the shader.
    pub fn new(program: &Program, samples: Samples, storage: Storage) -> Self {
        let prefix = Prefix::default();
        let mut functions = Functions::new(Language::Wgsl, &prefix);
        functions.buffers = program.buffers().to_vec();
        let frame = Frame { program, samples, storage, finite: functions.finite() };
        let walk = (samples == Samples::Grid).then(|| walk::main(&frame, &mut functions)).flatten();
        let Main { settings, mut declarations, body, threads: [across, down], coverage } =
            walk.unwrap_or_else(|| pointwise::main(&frame, &mut functions));
        let result = if storage == Storage::Floats { "f32" } else { "vec2u" };
        let mut buffers = Vec::new();
        if let Texels::Arrays(read) = &functions.texels {
            let place = |buffer: &Buffer| {
                program.buffers().iter().position(|it| it.signature() == buffer.signature())
            };
            buffers.extend(read.iter().filter_map(place));
        }
        for number in 0..buffers.len() {
            declarations += &format!(
                "@group(0) @binding({}) var<storage, read> texels{number}: array<f32>;\n\n",
                3 + number
            );
        }
        let text = format!(
            "{}\n\
             @group(0) @binding(1) var<storage, read> inputs: array<f32>;\n\
             @group(0) @binding(2) var<storage, read_write> results: array<{result}>;\n\n\
             {declarations}{}\
             @compute @workgroup_size({across}, {down})\n\
             fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {{\n    \
             let width = settings[0][0];\n    \
             let height = settings[0][1];\n    \
             let column = id.x;\n\
             {body}}}\n",
            settings.declaration(),
            functions.text,
        );
        Self { text, coverage, buffers, settings }
    }

    /// The words of binding 0, for a dispatch of `size` samples across and down.
    pub fn settings(&self, uniforms: &Uniforms, size: [u32; 2]) -> Vec<u32> {
        self.settings.words(uniforms, size)
    }
}
