//! Evaluates a program with a compute shader.

use std::collections::BTreeMap;

use matgraph::origin::{Blocks, Origin, Patch};
use matgraph::{Grid, ParameterValue, Program, Settings, SettingsError, Uniforms};
use matgraph_codegen::Samples;
use rayon::prelude::*;

use crate::buffers::Buffers;
use crate::device::{ReadBack, guarded};
use crate::fill::Packer;
use crate::forms::Forms;
use crate::kernel::{Piece, results_buffer};
use crate::{DeviceError, FillError, Gpu, TextureTarget};

/// [`matgraph::Sampler`]'s counterpart on the GPU, with the same layout of results.
///
/// A shader is compiled on the first use of points and of grids, near the origin and far from it, and never again: parameters, seed
/// and time are only data. It builds the buffers of images and filters on the GPU too, on first use and after a
/// change that reaches them.
pub struct GpuSampler {
    gpu: Gpu,
    forms: Forms,
    uniforms: Uniforms,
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
            forms: Forms::new(program),
            uniforms,
            transfers: None,
            buffers,
            packer: None,
            detail: None,
        }
    }

    /// The program that it evaluates.
    pub fn program(&self) -> &Program {
        &self.forms.program
    }

    /// See [`matgraph::Sampler::uniforms`].
    pub fn uniforms(&self) -> &Uniforms {
        &self.uniforms
    }

    /// A sampler for the program's [detail](Program::detail), at the same uniforms.
    pub(crate) fn detail_sampler(&mut self) -> Option<&mut Self> {
        let program = self.forms.program.detail()?;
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
        self.uniforms.set_parameter(&self.forms.program, name, value.numbers())
    }

    /// See [`matgraph::Sampler::set_seed`].
    pub fn set_seed(&mut self, seed: u32) {
        self.uniforms.seed = seed;
    }

    /// See [`matgraph::Sampler::set_time`].
    pub fn set_time(&mut self, seconds: f64) -> Result<(), SettingsError> {
        self.uniforms.set_time(&self.forms.program, seconds)
    }

    /// See [`matgraph::Sampler::set`].
    pub fn set(&mut self, settings: &Settings) -> Result<(), SettingsError> {
        self.uniforms = self.forms.program.uniforms(settings)?;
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
        self.points_from(Origin::ZERO, coordinates, results)
    }

    /// See [`matgraph::Sampler::points_in_blocks`]. Each block that has a point takes a dispatch.
    pub fn points_in_blocks(
        &mut self,
        coordinates: &[&[f64]],
        blocks: Blocks,
        results: &mut [f32],
    ) -> Result<(), DeviceError> {
        let (axes, count) = (self.program().domain().dimensions(), coordinates[0].len());
        let mut groups = BTreeMap::<_, (Origin, Vec<usize>)>::new();
        let position = |index: usize| [0, 1, axes - 1].map(|axis| coordinates[axis][index]);
        for index in 0..count {
            let origin = blocks.origin(&position(index)[..axes]);
            groups
                .entry(origin.position.map(f64::to_bits))
                .or_insert((origin, Vec::new()))
                .1
                .push(index);
        }
        for (origin, places) in groups.into_values() {
            let offsets = origin.position.into_iter().take(axes).chain(std::iter::repeat(0.0));
            let local = |(part, offset): (&&[f64], f64)| {
                places.iter().map(|&at| (part[at] - offset) as f32).collect()
            };
            let local: Vec<Vec<f32>> = coordinates.iter().zip(offsets).map(local).collect();
            let mut found = vec![0.0; places.len() * self.program().channels().len()];
            self.points_from(
                origin,
                &local.iter().map(Vec::as_slice).collect::<Vec<_>>(),
                &mut found,
            )?;
            for (plane, found) in results.chunks_mut(count).zip(found.chunks(places.len())) {
                places.iter().zip(found).for_each(|(&at, &value)| plane[at] = value);
            }
        }
        Ok(())
    }

    fn points_from(
        &mut self,
        origin: Origin,
        coordinates: &[&[f32]],
        results: &mut [f32],
    ) -> Result<(), DeviceError> {
        assert_eq!(
            coordinates.len(),
            self.program().point_sources().len(),
            "one slice for each part of a point"
        );
        let inputs = |piece: &Piece, _: &Grid| {
            coordinates.iter().flat_map(|part| &part[piece.columns.clone()]).copied().collect()
        };
        let count = coordinates[0].len();
        let patch = Patch { origin, grid: Grid::image(count, 1), columns: 0..count, rows: 0..1 };
        self.run(Samples::Points, self.uniforms.clone(), ([count, 1], [patch]), inputs, results)
    }

    /// See [`matgraph::Sampler::grid`].
    pub fn grid(&mut self, grid: &Grid, results: &mut [f32]) -> Result<(), DeviceError> {
        assert!(!self.program().needs_points(), "a surface has no grid");
        let uniforms = Uniforms { footprint: grid.footprint(), ..self.uniforms.clone() };
        let patches =
            grid.patches(self.program().domain().dimensions(), 0..grid.x.count, 0..grid.rows());
        self.run(
            Samples::Grid,
            uniforms,
            ([grid.x.count, grid.rows()], patches),
            Piece::positions,
            results,
        )
    }

    /// Evaluates a grid once, into any number of textures. Its slices go to layers, or to depths.
    ///
    /// It submits the work and returns: nothing is read back or waited for, unless buffers must be
    /// built by a filter that runs on the CPU. Whatever is
    /// submitted to the queue afterwards sees the results. A wrong target stops all writing.
    pub fn fill(&mut self, grid: &Grid, targets: &[TextureTarget]) -> Result<(), FillError> {
        let Self { gpu, forms, uniforms, buffers, packer, .. } = self;
        let program = &forms.program;
        if program.needs_points() {
            return Err(FillError::Surface);
        }
        let layouts = targets.iter().map(|target| target.layout(program, grid));
        let layouts = layouts.collect::<Result<Vec<_>, _>>()?;
        if layouts.is_empty() || grid.samples() == 0 {
            return Ok(());
        }
        let uniforms = Uniforms { footprint: grid.footprint(), ..uniforms.clone() };
        let planes = buffers.planes(gpu, program, &uniforms)?;
        for patch in grid.patches(program.domain().dimensions(), 0..grid.x.count, 0..grid.rows()) {
            let (kernel, program, uniforms) =
                forms.at(&gpu.device, Samples::Grid, &uniforms, patch.origin)?;
            // It is put back only after a success, since a failure can leave its buffers invalid.
            *packer = Some(guarded(&gpu.device, || {
                let mut packer = packer.take().unwrap_or_else(|| Packer::new(&gpu.device));
                packer.fill(gpu, program, kernel, (&uniforms, planes), &patch, &layouts)?;
                Ok::<_, DeviceError>(packer)
            })?);
        }
        Ok(())
    }

    fn run(
        &mut self,
        samples: Samples,
        uniforms: Uniforms,
        ([width, height], patches): ([usize; 2], impl IntoIterator<Item = Patch>),
        inputs: impl Fn(&Piece, &Grid) -> Vec<f32>,
        results: &mut [f32],
    ) -> Result<(), DeviceError> {
        let channels = self.forms.program.channels().len();
        assert_eq!(
            results.len(),
            width * height * channels,
            "a result for each sample and channel"
        );
        if results.is_empty() {
            return Ok(());
        }
        patches.into_iter().try_for_each(|patch| {
            self.run_patch(samples, &uniforms, ([width, height], &patch), &inputs, results)
        })
    }

    fn run_patch(
        &mut self,
        samples: Samples,
        uniforms: &Uniforms,
        ([width, height], patch): ([usize; 2], &Patch),
        inputs: impl Fn(&Piece, &Grid) -> Vec<f32>,
        results: &mut [f32],
    ) -> Result<(), DeviceError> {
        let Self { gpu, forms, transfers, buffers, .. } = self;
        let (device, queue, channels) = (&gpu.device, &gpu.queue, forms.program.channels().len());
        let (kernel, program, own) = forms.at(device, samples, uniforms, patch.origin)?;
        let (planes, uniforms) = (buffers.planes(gpu, program, uniforms)?, own);
        let [across, down] =
            kernel.piece_size(&device.limits(), program, [patch.columns.len(), patch.rows.len()]);
        let pieces = Piece::within(patch, [across, down]);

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
                    &inputs(&piece, &patch.grid),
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
