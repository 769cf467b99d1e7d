//! Evaluates a material with its own compute shaders, and reads nothing back.
//!
//! For each band of rows, `gather.wgsl` lists the covered pixels as a kernel's points, the kernel runs on
//! just those, and `gather.wgsl` packs its results into the pixels again.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use matgraph::origin::{Blocks, Origin};
use matgraph::program::{Geometry as Surface, Source as Part};
use matgraph::{Settings, SettingsError};
use matgraph_codegen::Samples;
use wgpu::BindingResource::TextureView;
use wgpu::BufferUsages as Usages;

use super::film::{Geometry, Targets};
use super::material::CHANNELS;
use super::pipelines::GEOMETRY_PACKING;
use super::renderer::sealed::Evaluate;
use super::{Material, Model, Placement, Source};
use crate::buffers::Buffers;
use crate::device::{bind, guarded, submit, upload};
use crate::forms::Forms;
use crate::kernel::{results_buffer, run};
use crate::passes::SharedPlane;
use crate::{DeviceError, Gpu};

/// The pixels that a workgroup of `gather.wgsl` covers.
const WORKGROUP: [u32; 2] = [16, 8];

/// `gather.wgsl` has the same struct.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Band {
    offset: [f32; 3],
    scale: f32,
    top: u32,
    rows: u32,
    capacity: u32,
    points_in_group: u32,
    is_solid: u32,
    part_count: u32,
    /// For each part of a point, its place among `gather.wgsl`'s.
    parts: [u32; 22],
}

/// A material that is compiled for a GPU.
pub struct DeviceSource {
    material: Material,
    /// Each program, with the planes that it reads.
    shading: (Forms, Vec<Arc<SharedPlane>>),
    relief: (Forms, Vec<Arc<SharedPlane>>),
    buffers: Buffers,
    gather: wgpu::ComputePipeline,
    scatter: wgpu::ComputePipeline,
    /// The relief's points, with what they are for.
    vertices: Option<(Arc<Model>, Placement, wgpu::Buffer)>,
    /// A band's points, its results and each pixel's place among them.
    room: Option<[wgpu::Buffer; 3]>,
    groups: wgpu::Buffer,
}

impl DeviceSource {
    /// Compiles every shader that drawing at `placement` takes, and builds the buffers. That can take seconds.
    pub fn new(gpu: &Gpu, material: Material, placement: Placement) -> Result<Self, DeviceError> {
        let device = &gpu.device;
        let mut source = guarded(device, || {
            let source = wgpu::ShaderSource::Wgsl(
                [GEOMETRY_PACKING, include_str!("gather.wgsl")].concat().into(),
            );
            let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some("gather"),
                source,
            });
            let [gather, scatter] = ["gather", "scatter"].map(|name| {
                device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: Some(name),
                    layout: None,
                    module,
                    entry_point: Some(name),
                    compilation_options: Default::default(),
                    cache: None,
                })
            });
            Ok::<_, DeviceError>(Self {
                shading: (Forms::new(&material.shading), Vec::new()),
                relief: (Forms::new(&material.relief), Vec::new()),
                material,
                buffers: Buffers::new(gpu, true),
                gather,
                scatter,
                vertices: None,
                room: None,
                groups: upload(
                    device,
                    &[0; 16],
                    Usages::STORAGE | Usages::INDIRECT | Usages::COPY_DST,
                )?,
            })
        })?;
        let origin = source.origin(placement);
        for (forms, _) in [&mut source.shading, &mut source.relief] {
            forms.at(device, Samples::Points, &source.material.uniforms, origin)?;
        }
        source.build_buffers(gpu)?;
        Ok(source)
    }

    /// See [`Material::set`]. It compiles nothing.
    pub fn set(&mut self, settings: &Settings) -> Result<(), SettingsError> {
        self.material.set(settings)
    }

    /// Runs only the passes that a change of settings has reached.
    fn build_buffers(&mut self, gpu: &Gpu) -> Result<(), DeviceError> {
        for (forms, planes) in [&mut self.shading, &mut self.relief] {
            *planes = self.buffers.build(gpu, &forms.program, &self.material.uniforms)?;
        }
        Ok(())
    }

    fn origin(&self, placement: Placement) -> Origin {
        Blocks::for_step(placement.scale / 256.0)
            .origin(&placement.offset[..self.material.shading.domain().dimensions()])
    }
}

impl Source for DeviceSource {}

impl Evaluate for DeviceSource {
    fn material(&self) -> &Material {
        &self.material
    }

    fn vertices(
        &mut self,
        gpu: &Gpu,
        geometry: &Geometry,
        placement: Placement,
    ) -> Result<(), DeviceError> {
        self.build_buffers(gpu)?;
        let (device, model, origin) = (&gpu.device, &geometry.model, self.origin(placement));
        let Self { material, relief: (forms, planes), vertices, .. } = self;
        let points = match vertices
            .take()
            .filter(|(known, placed, _)| Arc::ptr_eq(known, model) && *placed == placement)
        {
            Some((.., points)) => points,
            None => {
                let local = Placement {
                    offset: [0, 1, 2].map(|axis| placement.offset[axis] - origin.position[axis]),
                    ..placement
                };
                let (material, mut points) = (&*material, Vec::new());
                for source in forms.program.point_sources() {
                    points.extend(model.leaders.iter().map(|&at| {
                        material.part(source, &model.vertices[at as usize], local) as f32
                    }));
                }
                upload(device, bytemuck::cast_slice(&points), Usages::STORAGE)?
            }
        };
        let (kernel, _, uniforms) = forms.at(
            device,
            Samples::Points,
            &material.uniforms(model.spacing(), placement),
            origin,
        )?;
        let bindings = kernel.bindings(
            device,
            [
                &kernel.settings(device, &uniforms, [model.vertices.len() as u32, 1])?,
                &points,
                &geometry.relief,
            ],
            planes,
        )?;
        let mut commands = device.create_command_encoder(&Default::default());
        run(
            &mut commands,
            &kernel.pipeline,
            &bindings,
            [(model.vertices.len() as u32).div_ceil(kernel.coverage()), 1],
        );
        submit(&gpu.queue, commands);
        *vertices = Some((model.clone(), placement, points));
        Ok(())
    }

    fn pixels(
        &mut self,
        gpu: &Gpu,
        mut commands: wgpu::CommandEncoder,
        targets: &Targets,
        spacing: f32,
        placement: Placement,
    ) -> Result<wgpu::CommandEncoder, DeviceError> {
        let (device, origin, [width, height]) = (&gpu.device, self.origin(placement), targets.size);
        let Self { material, shading: (forms, planes), gather, scatter, room, groups, .. } = self;
        let (kernel, program, uniforms) =
            forms.at(device, Samples::Points, &material.uniforms(spacing, placement), origin)?;
        let most =
            kernel.piece_size(&device.limits(), program, [(width * height) as usize, 1])[0] as u32;
        let (rows, sources) = ((most / width).max(1), program.point_sources());
        let capacity = (rows * width) as usize;
        let sizes = [sources.len(), CHANNELS, 1].map(|floats| (4 * floats * capacity) as u64);
        room.take_if(|room| room[2].size() != sizes[2]);
        let [points, results, slots] =
            &*room.get_or_insert_with(|| sizes.map(|bytes| results_buffer(device, bytes)));
        let bindings = kernel.bindings(
            device,
            [&kernel.settings(device, &uniforms, [capacity as u32, 1])?, points, results],
            planes,
        )?;
        let mut band = Band {
            offset: [0, 1, 2].map(|axis| (placement.offset[axis] - origin.position[axis]) as f32),
            scale: placement.scale as f32,
            capacity: capacity as u32,
            points_in_group: kernel.coverage(),
            is_solid: material.is_solid.into(),
            part_count: sources.len() as u32,
            ..Band::zeroed()
        };
        band.parts.iter_mut().zip(sources).for_each(|(place, source)| *place = part_number(source));
        for top in (0..height).step_by(rows as usize) {
            (band.top, band.rows) = (top, rows.min(height - top));
            let own = upload(device, bytemuck::bytes_of(&band), Usages::STORAGE)?;
            let [first, second] = targets.surface.each_ref().map(TextureView);
            let [own, slots] = [&own, slots].map(wgpu::Buffer::as_entire_binding);
            let listing = [
                own.clone(),
                slots.clone(),
                points.as_entire_binding(),
                groups.as_entire_binding(),
                first,
                second,
            ];
            let [first, second] = targets.material.each_ref().map(TextureView);
            let packing =
                [(0, own), (1, slots), (6, results.as_entire_binding()), (7, first), (8, second)];
            let covering = [width.div_ceil(WORKGROUP[0]), band.rows.div_ceil(WORKGROUP[1])];
            commands.clear_buffer(groups, 0, None);
            let mut pass = commands.begin_compute_pass(&Default::default());
            pass.set_pipeline(gather);
            pass.set_bind_group(
                0,
                &bind(device, &gather.get_bind_group_layout(0), (0..).zip(listing)),
                &[],
            );
            pass.dispatch_workgroups(covering[0], covering[1], 1);
            pass.set_pipeline(&kernel.pipeline);
            pass.set_bind_group(0, &bindings, &[]);
            pass.dispatch_workgroups_indirect(groups, 0);
            pass.set_pipeline(scatter);
            pass.set_bind_group(0, &bind(device, &scatter.get_bind_group_layout(0), packing), &[]);
            pass.dispatch_workgroups(covering[0], covering[1], 1);
        }
        Ok(commands)
    }
}

fn part_number(source: Part) -> u32 {
    u32::from(match source {
        Part::Position(axis) => axis,
        Part::Tangent(axis) => 4 + axis,
        Part::Bitangent(axis) => 8 + axis,
        Part::Geometry(Surface::Normal, axis) => 12 + axis,
        Part::Geometry(Surface::Position, axis) => 16 + axis,
        Part::Geometry(Surface::Color, part) => 20 + part,
        _ => unreachable!("a picture's parameters do not vary"),
    })
}
