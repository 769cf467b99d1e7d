//! Evaluates a program with a compute shader.

use std::ops::Range;

use matgraph::{Grid, Program, Settings, SettingsError, Uniforms};
use matgraph_codegen::{Compute, Samples, Storage};
use rayon::prelude::*;
use wgpu::util::DeviceExt;

use crate::device::{ReadBack, guarded, pipeline};
use crate::{DeviceError, Gpu};

/// The most bytes of results in one dispatch. Two are in flight at once.
const DISPATCH_BYTES: u64 = 32 << 20;

/// The most primitives in one dispatch: a slow GPU's work of a tenth of a second, far inside the
/// two seconds after which a desktop resets it.
const DISPATCH_WORK: u64 = 1 << 33;

/// [`matgraph::Sampler`]'s counterpart on the GPU, with the same layout of results.
///
/// A shader is compiled on the first use of points and of grids, and never again: parameters, seed
/// and time are only data.
pub struct GpuSampler {
    gpu: Gpu,
    program: Program,
    uniforms: Uniforms,
    /// For points and for grids.
    kernels: [Option<Kernel>; 2],
    buffers: Option<Buffers>,
}

struct Kernel {
    compute: Compute,
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
}

struct Buffers {
    results: wgpu::Buffer,
    /// One is read while the next dispatch fills the other.
    staging: [wgpu::Buffer; 2],
}

/// One dispatch: some of the samples of some rows.
struct Piece {
    columns: Range<usize>,
    rows: Range<usize>,
}

impl GpuSampler {
    /// A sampler at the graph's default settings.
    pub fn new(gpu: &Gpu, program: &Program) -> Self {
        let uniforms = Uniforms::defaults(program);
        Self {
            gpu: gpu.clone(),
            program: program.clone(),
            uniforms,
            kernels: [None, None],
            buffers: None,
        }
    }

    /// The program that it evaluates.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// See [`matgraph::Sampler::set`].
    pub fn set(&mut self, settings: &Settings) -> Result<(), SettingsError> {
        self.uniforms = self.program.uniforms(settings)?;
        Ok(())
    }

    /// See [`matgraph::Sampler::set_uniforms`].
    pub fn set_uniforms(&mut self, uniforms: Uniforms) {
        self.uniforms = uniforms;
    }

    /// See [`matgraph::Sampler::points`].
    pub fn points(
        &mut self,
        coordinates: &[&[f32]],
        results: &mut [f32],
    ) -> Result<(), DeviceError> {
        assert_eq!(
            coordinates.len(),
            self.program.point_sources().len(),
            "one slice for each part of a point"
        );
        let inputs = |piece: &Piece| {
            coordinates.iter().flat_map(|part| &part[piece.columns.clone()]).copied().collect()
        };
        self.run(Samples::Points, self.uniforms.clone(), [coordinates[0].len(), 1], inputs, results)
    }

    /// See [`matgraph::Sampler::grid`].
    pub fn grid(&mut self, grid: &Grid, results: &mut [f32]) -> Result<(), DeviceError> {
        assert!(self.program.point_sources().len() <= 3, "a surface has no grid");
        let inputs = |piece: &Piece| {
            let xs = piece.columns.clone().map(|column| grid.x.position(column));
            let ys = piece.rows.clone().map(|row| grid.y.position(row % grid.y.count));
            xs.chain(ys)
                .chain(piece.rows.clone().map(|row| grid.z.position(row / grid.y.count)))
                .collect()
        };
        let uniforms = Uniforms { footprint: grid.footprint(), ..self.uniforms.clone() };
        self.run(Samples::Grid, uniforms, [grid.x.count, grid.rows()], inputs, results)
    }

    fn run(
        &mut self,
        samples: Samples,
        uniforms: Uniforms,
        [width, height]: [usize; 2],
        inputs: impl Fn(&Piece) -> Vec<f32>,
        results: &mut [f32],
    ) -> Result<(), DeviceError> {
        let channels = self.program.channels().len();
        assert_eq!(
            results.len(),
            width * height * channels,
            "a result for each sample and channel"
        );
        if results.is_empty() {
            return Ok(());
        }
        let Self { gpu, program, kernels, buffers, .. } = self;
        let (device, queue) = (&gpu.device, &gpu.queue);
        let slot = &mut kernels[usize::from(samples == Samples::Grid)];
        let kernel = match slot {
            Some(kernel) => kernel,
            None => slot.insert(guarded(device, || Kernel::new(device, program, samples))?),
        };
        let [across, down] = kernel.piece_size(&device.limits(), program, [width, height]);
        let pieces = (0..height).step_by(down).flat_map(|row| {
            let piece = move |column| Piece {
                columns: column..width.min(column + across),
                rows: row..height.min(row + down),
            };
            (0..width).step_by(across).map(piece)
        });

        // The buffers are put back only after a success, since a failure can leave one mapped.
        let bytes = (across * down * channels * size_of::<f32>()) as u64;
        let reused = buffers.take().filter(|buffers| buffers.results.size() >= bytes);
        *buffers = Some(guarded(device, || {
            let buffers = reused.unwrap_or_else(|| Buffers::new(device, bytes));
            let mut collect = |(piece, read_back): (Piece, ReadBack)| {
                read_back.finish(device, |bytes| {
                    piece.copy(bytemuck::cast_slice(bytes), results, [width, height])
                })
            };
            let mut in_flight = None;
            for (piece, staging) in pieces.zip(buffers.staging.iter().cycle()) {
                let mut commands =
                    kernel.dispatch(device, &uniforms, &piece, &inputs(&piece), &buffers.results);
                let size = piece.columns.len() * piece.rows.len() * channels * size_of::<f32>();
                commands.copy_buffer_to_buffer(&buffers.results, 0, staging, 0, size as u64);
                in_flight
                    .replace((piece, ReadBack::start(queue, commands, staging)))
                    .map(&mut collect)
                    .transpose()?;
            }
            in_flight.map(collect).transpose()?;
            Ok::<_, DeviceError>(buffers)
        })?);
        Ok(())
    }
}

impl Piece {
    /// Puts a dispatch's results in their places among all.
    fn copy(&self, from: &[f32], results: &mut [f32], [width, height]: [usize; 2]) {
        let planes = results
            .par_chunks_mut(width * height)
            .zip(from.par_chunks(self.columns.len() * self.rows.len()));
        planes.for_each(|(plane, from)| {
            let rows = plane[self.rows.start * width..]
                .par_chunks_mut(width)
                .zip(from.par_chunks(self.columns.len()));
            rows.with_min_len(1 + (1 << 16) / width)
                .for_each(|(row, from)| row[self.columns.clone()].copy_from_slice(from));
        });
    }
}

impl Buffers {
    fn new(device: &wgpu::Device, size: u64) -> Self {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        let results = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("results"),
            size,
            usage,
            mapped_at_creation: false,
        });
        Self { results, staging: [(); 2].map(|()| ReadBack::buffer(device, size)) }
    }
}

impl Kernel {
    fn new(
        device: &wgpu::Device,
        program: &Program,
        samples: Samples,
    ) -> Result<Self, DeviceError> {
        if let Some((limit, what)) = matgraph_codegen::exceeded_limit(program) {
            return Err(DeviceError::TooLarge { limit, what });
        }
        let compute = Compute::new(program, samples, Storage::Floats);
        let pipeline = pipeline(device, &compute.text);
        Ok(Self { compute, layout: pipeline.get_bind_group_layout(0), pipeline })
    }

    /// The most columns and rows in one dispatch.
    fn piece_size(
        &self,
        limits: &wgpu::Limits,
        program: &Program,
        [width, height]: [usize; 2],
    ) -> [usize; 2] {
        let bytes =
            DISPATCH_BYTES.min(limits.max_storage_buffer_binding_size).min(limits.max_buffer_size);
        let floats = program.channels().len().max(program.point_sources().len()) as u64;
        let samples =
            (bytes / (4 * floats)).min(DISPATCH_WORK / program.cost().max(1)).max(1) as usize;
        let [across, down] = self
            .compute
            .coverage
            .map(|side| side as usize * limits.max_compute_workgroups_per_dimension as usize);
        let across = width.min(across).min(samples);
        [across, height.min(down).min(samples / across)]
    }

    fn dispatch(
        &self,
        device: &wgpu::Device,
        uniforms: &Uniforms,
        piece: &Piece,
        inputs: &[f32],
        results: &wgpu::Buffer,
    ) -> wgpu::CommandEncoder {
        let size = [piece.columns.len() as u32, piece.rows.len() as u32];
        let upload = |contents| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents,
                usage: wgpu::BufferUsages::STORAGE,
            })
        };
        let settings = self.compute.settings(uniforms, size);
        let buffers = [
            &upload(bytemuck::cast_slice(&settings)),
            &upload(bytemuck::cast_slice(inputs)),
            results,
        ];
        let entries = [0, 1, 2].map(|binding| wgpu::BindGroupEntry {
            binding,
            resource: buffers[binding as usize].as_entire_binding(),
        });
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries: &entries,
        });
        let mut commands = device.create_command_encoder(&Default::default());
        let mut pass = commands.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(
            size[0].div_ceil(self.compute.coverage[0]),
            size[1].div_ceil(self.compute.coverage[1]),
            1,
        );
        drop(pass);
        commands
    }
}
