//! A program's compute shader, and the dispatches that run it.

use std::ops::Range;
use std::sync::Arc;

use matgraph::origin::Patch;
use matgraph::{Grid, Program, Uniforms};
use matgraph_codegen::{Compute, Samples, Storage, exceeded_limit};

use crate::DeviceError;
use crate::device::{bind, pipeline, upload};
use crate::passes::SharedPlane;

/// The most bytes of results in one dispatch. Two are in flight at once.
const DISPATCH_BYTES: u64 = 32 << 20;

/// The most primitives in one dispatch: a slow GPU's work of a tenth of a second, far inside the
/// two seconds after which a desktop resets it.
const DISPATCH_WORK: u64 = 1 << 33;

pub(crate) struct Kernel {
    compute: Compute,
    pub(crate) pipeline: wgpu::ComputePipeline,
}

/// One dispatch: some of the samples of some rows.
pub(crate) struct Piece {
    pub(crate) columns: Range<usize>,
    pub(crate) rows: Range<usize>,
}

impl Piece {
    /// Pieces of at most `across` by `down` that cover the whole.
    pub(crate) fn all(
        [width, height]: [usize; 2],
        [across, down]: [usize; 2],
    ) -> impl Iterator<Item = Self> {
        (0..height).step_by(down).flat_map(move |row| {
            (0..width).step_by(across).map(move |column| Self {
                columns: column..width.min(column + across),
                rows: row..height.min(row + down),
            })
        })
    }

    /// The same, for a patch of the whole.
    pub(crate) fn within(patch: &Patch, size: [usize; 2]) -> impl Iterator<Item = Self> + use<> {
        let (left, top) = (patch.columns.start, patch.rows.start);
        Self::all([patch.columns.len(), patch.rows.len()], size).map(
            move |Self { columns, rows }| Self {
                columns: left + columns.start..left + columns.end,
                rows: top + rows.start..top + rows.end,
            },
        )
    }

    /// Its inputs, as [`Samples::Grid`] has them.
    pub(crate) fn positions(&self, grid: &Grid) -> Vec<f32> {
        let xs = self.columns.clone().map(|column| grid.x.position(column));
        let ys = self.rows.clone().map(|row| grid.y.position(row % grid.y.count));
        let zs = self.rows.clone().map(|row| grid.z.position(row / grid.y.count));
        xs.chain(ys).chain(zs).collect()
    }
}

impl Kernel {
    /// The most of a program's buffers that a kernel can read, beside its own three.
    pub(crate) fn most_buffers(device: &wgpu::Device) -> usize {
        device.limits().max_storage_buffers_per_shader_stage.saturating_sub(3) as usize
    }

    pub(crate) fn new(
        device: &wgpu::Device,
        program: &Program,
        samples: Samples,
    ) -> Result<Self, DeviceError> {
        if let Some((limit, what)) = exceeded_limit(program) {
            return Err(DeviceError::TooLarge { limit, what });
        }
        let compute = Compute::new(program, samples, Storage::Floats);
        let limit = Self::most_buffers(device);
        if compute.buffers.len() > limit {
            return Err(DeviceError::TooLarge {
                limit: limit as u64,
                what: "buffers that one shader reads",
            });
        }
        Ok(Self { pipeline: pipeline(device, &compute.text), compute })
    }

    /// The most columns and rows in one dispatch.
    pub(crate) fn piece_size(
        &self,
        limits: &wgpu::Limits,
        program: &Program,
        [width, height]: [usize; 2],
    ) -> [usize; 2] {
        let floats = program.channels().len().max(program.point_sources().len()) as u64;
        let samples = (most_bytes(limits) / (4 * floats))
            .min(DISPATCH_WORK / program.cost().max(1))
            .max(1) as usize;
        let [across, down] = self
            .compute
            .coverage
            .map(|side| side as usize * limits.max_compute_workgroups_per_dimension as usize);
        let across = width.min(across).min(samples);
        [across, height.min(down).min(samples / across)]
    }

    pub(crate) fn dispatch(
        &self,
        device: &wgpu::Device,
        (uniforms, planes): (&Uniforms, &[Arc<SharedPlane>]),
        piece: &Piece,
        inputs: &[f32],
        results: &wgpu::Buffer,
    ) -> Result<wgpu::CommandEncoder, DeviceError> {
        let size = [piece.columns.len() as u32, piece.rows.len() as u32];
        let (settings, inputs) = (
            self.settings(device, uniforms, size)?,
            readable(device, bytemuck::cast_slice(inputs))?,
        );
        let groups = [0, 1].map(|axis| size[axis].div_ceil(self.compute.coverage[axis]));
        let mut commands = device.create_command_encoder(&Default::default());
        run(
            &mut commands,
            &self.pipeline,
            &self.bindings(device, [&settings, &inputs, results], planes)?,
            groups,
        );
        Ok(commands)
    }

    /// The samples of a row that one workgroup covers.
    pub(crate) fn coverage(&self) -> u32 {
        self.compute.coverage[0]
    }

    /// Its binding 0, for a dispatch of `size` samples.
    pub(crate) fn settings(
        &self,
        device: &wgpu::Device,
        uniforms: &Uniforms,
        size: [u32; 2],
    ) -> Result<wgpu::Buffer, DeviceError> {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::UNIFORM;
        upload(device, bytemuck::cast_slice(&self.compute.settings(uniforms, size)), usage)
    }

    /// `own` are its settings, its inputs and its results.
    pub(crate) fn bindings(
        &self,
        device: &wgpu::Device,
        own: [&wgpu::Buffer; 3],
        planes: &[Arc<SharedPlane>],
    ) -> Result<wgpu::BindGroup, DeviceError> {
        let mut buffers = own.to_vec();
        for &place in &self.compute.buffers {
            buffers.push(planes[place].buffer(device)?);
        }
        Ok(bound(device, &self.pipeline, &buffers))
    }
}

/// The largest buffer for one dispatch.
pub(crate) fn most_bytes(limits: &wgpu::Limits) -> u64 {
    DISPATCH_BYTES.min(limits.max_storage_buffer_binding_size).min(limits.max_buffer_size)
}

/// A buffer for a shader to write, and for a copy to read.
pub(crate) fn results_buffer(device: &wgpu::Device, size: u64) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("results"),
        size,
        usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC,
        mapped_at_creation: false,
    })
}

/// A buffer for a shader to read.
pub(crate) fn readable(device: &wgpu::Device, words: &[u32]) -> Result<wgpu::Buffer, DeviceError> {
    upload(device, bytemuck::cast_slice(words), wgpu::BufferUsages::STORAGE)
}

/// Records a dispatch of a pipeline whose bindings are all buffers.
pub(crate) fn record(
    device: &wgpu::Device,
    commands: &mut wgpu::CommandEncoder,
    pipeline: &wgpu::ComputePipeline,
    buffers: &[&wgpu::Buffer],
    groups: [u32; 2],
) {
    run(commands, pipeline, &bound(device, pipeline, buffers), groups);
}

fn bound(
    device: &wgpu::Device,
    pipeline: &wgpu::ComputePipeline,
    buffers: &[&wgpu::Buffer],
) -> wgpu::BindGroup {
    bind(
        device,
        &pipeline.get_bind_group_layout(0),
        (0..).zip(buffers.iter().map(|it| it.as_entire_binding())),
    )
}

/// Records a dispatch.
pub(crate) fn run(
    commands: &mut wgpu::CommandEncoder,
    pipeline: &wgpu::ComputePipeline,
    bindings: &wgpu::BindGroup,
    [across, down]: [u32; 2],
) {
    let mut pass = commands.begin_compute_pass(&Default::default());
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, bindings, &[]);
    pass.dispatch_workgroups(across, down, 1);
}
