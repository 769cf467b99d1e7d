//! Evaluates a program with a compute shader.

use matgraph::{Grid, ParameterValue, Program, Settings, SettingsError, Uniforms};
use matgraph_codegen::Samples;
use rayon::prelude::*;

use crate::buffers::Buffers;
use crate::device::{ReadBack, guarded};
use crate::fill::Packer;
use crate::kernel::{Kernel, Piece, results_buffer};
use crate::{DeviceError, FillError, Gpu, TextureTarget};

/// [`matgraph::Sampler`]'s counterpart on the GPU, with the same layout of results.
///
/// A shader is compiled on the first use of points and of grids, and never again: parameters, seed
/// and time are only data. It builds the buffers of images and filters on the GPU too, on first use and after a
/// change that reaches them.
pub struct GpuSampler {
    gpu: Gpu,
    program: Program,
    uniforms: Uniforms,
    /// For points and for grids.
    kernels: [Option<Kernel>; 2],
    transfers: Option<Transfers>,
    buffers: Buffers,
    packer: Option<Packer>,
    detail: Option<Box<Self>>,
}

struct Transfers {
    results: wgpu::Buffer,
    /// One is read while the next dispatch fills the other.
    staging: [wgpu::Buffer; 2],
}

impl GpuSampler {
    /// A sampler at the graph's default settings.
    pub fn new(gpu: &Gpu, program: &Program) -> Self {
        Self::with_buffers(gpu, program, Buffers::new(gpu, true))
    }

    /// A sampler that reads the CPU's buffers. A bake needs those anyway, to plan its samples, and
    /// they take less time than compiling a shader for each pass.
    pub(crate) fn for_baking(gpu: &Gpu, program: &Program) -> Self {
        Self::with_buffers(gpu, program, Buffers::new(gpu, false))
    }

    fn with_buffers(gpu: &Gpu, program: &Program, buffers: Buffers) -> Self {
        let uniforms = Uniforms::defaults(program);
        Self {
            gpu: gpu.clone(),
            program: program.clone(),
            uniforms,
            kernels: [None, None],
            transfers: None,
            buffers,
            packer: None,
            detail: None,
        }
    }

    /// The program that it evaluates.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// See [`matgraph::Sampler::uniforms`].
    pub fn uniforms(&self) -> &Uniforms {
        &self.uniforms
    }

    /// A sampler for the program's [detail](Program::detail), at the same uniforms.
    pub(crate) fn detail_sampler(&mut self) -> Option<&mut Self> {
        let program = self.program.detail()?;
        let detail =
            self.detail.get_or_insert_with(|| Box::new(Self::for_baking(&self.gpu, program)));
        detail.uniforms.clone_from(&self.uniforms);
        Some(detail)
    }

    /// See [`matgraph::Sampler::set_parameter`].
    pub fn set_parameter(
        &mut self,
        name: &str,
        value: impl ParameterValue,
    ) -> Result<(), SettingsError> {
        self.uniforms.set_parameter(&self.program, name, value.numbers())
    }

    /// See [`matgraph::Sampler::set_seed`].
    pub fn set_seed(&mut self, seed: u32) {
        self.uniforms.seed = seed;
    }

    /// See [`matgraph::Sampler::set_time`].
    pub fn set_time(&mut self, seconds: f64) -> Result<(), SettingsError> {
        self.uniforms.set_time(&self.program, seconds)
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
        let inputs = |piece: &Piece| piece.positions(grid);
        let uniforms = Uniforms { footprint: grid.footprint(), ..self.uniforms.clone() };
        self.run(Samples::Grid, uniforms, [grid.x.count, grid.rows()], inputs, results)
    }

    /// Evaluates a grid once, into any number of textures. Its slices go to layers, or to depths.
    ///
    /// It submits the work and returns: nothing is read back or waited for, unless buffers must be
    /// built by a filter that runs on the CPU. Whatever is
    /// submitted to the queue afterwards sees the results. A wrong target stops all writing.
    pub fn fill(&mut self, grid: &Grid, targets: &[TextureTarget]) -> Result<(), FillError> {
        let Self { gpu, program, uniforms, kernels, buffers, packer, .. } = self;
        if program.point_sources().len() > 3 {
            return Err(FillError::Surface);
        }
        let layouts = targets.iter().map(|target| target.layout(program, grid));
        let layouts = layouts.collect::<Result<Vec<_>, _>>()?;
        if layouts.is_empty() || grid.samples() == 0 {
            return Ok(());
        }
        let kernel = Kernel::cached(kernels, &gpu.device, program, Samples::Grid)?;
        let uniforms = Uniforms { footprint: grid.footprint(), ..uniforms.clone() };
        let planes = buffers.planes(gpu, program, &uniforms)?;
        // It is put back only after a success, since a failure can leave its buffers invalid.
        *packer = Some(guarded(&gpu.device, || {
            let mut packer = packer.take().unwrap_or_else(|| Packer::new(&gpu.device));
            packer.fill(gpu, program, kernel, (&uniforms, planes), grid, &layouts)?;
            Ok::<_, DeviceError>(packer)
        })?);
        Ok(())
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
        let Self { gpu, program, kernels, transfers, buffers, .. } = self;
        let (device, queue) = (&gpu.device, &gpu.queue);
        let kernel = Kernel::cached(kernels, device, program, samples)?;
        let planes = buffers.planes(gpu, program, &uniforms)?;
        let [across, down] = kernel.piece_size(&device.limits(), program, [width, height]);
        let pieces = Piece::all([width, height], [across, down]);

        // The buffers are put back only after a success, since a failure can leave one mapped.
        let bytes = (across * down * channels * size_of::<f32>()) as u64;
        let reused = transfers.take().filter(|buffers| buffers.results.size() >= bytes);
        *transfers = Some(guarded(device, || {
            let buffers = reused.unwrap_or_else(|| Transfers::new(device, bytes));
            let mut collect = |(piece, read_back): (Piece, ReadBack)| {
                read_back.finish(device, |bytes| {
                    piece.copy(bytemuck::cast_slice(bytes), results, [width, height])
                })
            };
            let mut in_flight = None;
            for (piece, staging) in pieces.zip(buffers.staging.iter().cycle()) {
                let mut commands = kernel.dispatch(
                    device,
                    (&uniforms, planes),
                    &piece,
                    &inputs(&piece),
                    &buffers.results,
                )?;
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

impl Transfers {
    fn new(device: &wgpu::Device, size: u64) -> Self {
        let results = results_buffer(device, size);
        Self { results, staging: [(); 2].map(|()| ReadBack::buffer(device, size)) }
    }
}
