//! Evaluates a material with any evaluator, by reading the G-buffer back.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use half::f16;
use matgraph::origin::Blocks;
use matgraph::{Program, Sampler, Settings, SettingsError};
use matgraph_bake::{Cpu, Evaluator, Threads};
use rayon::prelude::*;

use super::film::{Geometry, Targets};
use super::material::CHANNELS;
use super::model::Vertex;
use super::renderer::sealed::Evaluate;
use super::{Framing, Material, Model, Placement, Source};
use crate::{DeviceError, Gpu};

/// The pixels that one task packs.
const RUN: usize = 4096;

/// A material with the evaluators of its programs.
pub struct HostSource {
    material: Material,
    shading: Box<dyn Evaluator>,
    relief: Cpu,
    /// The last displacements, and the [`Model`] and [`Placement`] that they are for.
    known: Option<(Arc<Model>, Placement, Vec<f32>)>,
}

impl HostSource {
    /// Evaluates on the CPU.
    pub fn new(material: Material) -> Self {
        let shading = Box::new(on_cpu(&material.shading));
        Self::with(material, shading)
    }

    /// Evaluates the pixels with `shading`, which must be for the material's [program](Material::program).
    pub fn with(material: Material, shading: Box<dyn Evaluator>) -> Self {
        Self { relief: on_cpu(&material.relief), material, shading, known: None }
    }

    /// See [`Material::set`].
    pub fn set(&mut self, settings: &Settings) -> Result<(), SettingsError> {
        let before = self.material.uniforms.clone();
        self.material.set(settings)?;
        self.known.take_if(|_| before != self.material.uniforms);
        Ok(())
    }

    /// The extent of `model` under this material.
    pub fn framing(&mut self, model: &Arc<Model>, placement: Placement, displace: bool) -> Framing {
        let scale = if displace { self.material.relief_scale(model, placement) } else { 0.0 };
        Framing::new(model, &self.relief(model, placement)[..model.vertices.len()], scale)
    }

    /// Each vertex's displacement, and then each one's opacity.
    fn relief(&mut self, model: &Arc<Model>, placement: Placement) -> &[f32] {
        self.known.take_if(|(known, placed, _)| !Arc::ptr_eq(known, model) || *placed != placement);
        let Self { material, relief, known, .. } = self;
        let evaluate = || {
            let places: Vec<Vertex> =
                model.leaders.iter().map(|&at| model.vertices[at as usize]).collect();
            let planes = evaluate(material, relief, &places, model.spacing(), placement);
            (model.clone(), placement, planes.expect("the CPU never fails"))
        };
        &known.get_or_insert_with(evaluate).2
    }
}

fn on_cpu(program: &Program) -> Cpu {
    Cpu::new(Sampler::new(program), Threads::Pool)
}

/// A plane of results for each channel.
fn evaluate(
    material: &Material,
    evaluator: &mut dyn Evaluator,
    places: &[Vertex],
    spacing: f32,
    placement: Placement,
) -> Result<Vec<f32>, DeviceError> {
    let uniforms = material.uniforms(spacing, placement);
    let blocks = Blocks::for_step(uniforms.footprint[0].into());
    evaluator.set_uniforms(uniforms);
    let part = |source| places.iter().map(|at| material.part(source, at, placement)).collect();
    let coordinates: Vec<Vec<f64>> =
        evaluator.program().point_sources().into_par_iter().map(part).collect();
    let mut results = vec![0.0; places.len() * evaluator.program().channels().len()];
    evaluator.points_f64(&coordinates, blocks, &mut results)?;
    Ok(results)
}

impl Source for HostSource {}

impl Evaluate for HostSource {
    fn material(&self) -> &Material {
        &self.material
    }

    fn vertices(
        &mut self,
        gpu: &Gpu,
        geometry: &Geometry,
        placement: Placement,
    ) -> Result<(), DeviceError> {
        gpu.queue.write_buffer(
            &geometry.relief,
            0,
            bytemuck::cast_slice(self.relief(&geometry.model, placement)),
        );
        Ok(())
    }

    fn pixels(
        &mut self,
        gpu: &Gpu,
        commands: wgpu::CommandEncoder,
        targets: &Targets,
        spacing: f32,
        placement: Placement,
    ) -> Result<wgpu::CommandEncoder, DeviceError> {
        let needs_frame = self.material.shading.needs_points();
        let (covered, places): (Vec<u32>, Vec<Vertex>) =
            targets.read(gpu, commands, &targets.surface, |bytes| {
                let (first, second) =
                    bytemuck::cast_slice::<_, [u32; 4]>(bytes).split_at(targets.padded_pixels());
                let pixels = first
                    .par_iter()
                    .zip(second)
                    .enumerate()
                    .with_min_len(RUN)
                    .filter(|(_, (_, second))| second[2] != 0);
                pixels
                    .map(|(index, (first, second))| {
                        (index as u32, unpacked(first, second, needs_frame))
                    })
                    .unzip()
            })?;
        let planes = evaluate(&self.material, &mut *self.shading, &places, spacing, placement)?;
        let mut layers = [(); 2].map(|()| vec![[f16::ZERO; 8]; targets.padded_pixels()]);
        layers.par_iter_mut().enumerate().for_each(|(layer, texels)| {
            let planes = planes.chunks(covered.len().max(1)).take(CHANNELS).skip(8 * layer).take(8);
            let mut halves = [f16::ZERO; RUN];
            for (part, plane) in planes.enumerate() {
                for (values, places) in plane.chunks(RUN).zip(covered.chunks(RUN)) {
                    half::slice::HalfFloatSliceExt::convert_from_f32_slice(
                        &mut halves[..values.len()],
                        values,
                    );
                    places
                        .iter()
                        .zip(halves)
                        .for_each(|(&at, half)| texels[at as usize][part] = half);
                }
            }
        });
        targets
            .write_material(&gpu.queue, layers.each_ref().map(|layer| bytemuck::cast_slice(layer)));
        Ok(gpu.device.create_command_encoder(&Default::default()))
    }
}

/// A pixel of the G-buffer, as `surface.wgsl` packs it.
fn unpacked(first: &[u32; 4], second: &[u32; 4], needs_frame: bool) -> Vertex {
    let direction = |word: u32| {
        let place =
            Vec2::from([word >> 2 & 0x7fff, word >> 17].map(|part| part as f32 / 16_383.0 - 1.0));
        let z = 1.0 - place.abs().element_sum();
        (place - place.signum() * (-z).max(0.0)).extend(z).normalize()
    };
    let [normal, tangent] =
        if needs_frame { [first[3], second[2]].map(direction) } else { [Vec3::ZERO; 2] };
    let position = Vec3::from([0, 1, 2].map(|axis| f32::from_bits(first[axis])));
    Vertex {
        handedness: if second[2] & 2 == 0 { 1.0 } else { -1.0 },
        color: second[3].to_le_bytes(),
        ..Vertex::new(
            position,
            normal,
            tangent,
            Vec2::new(f32::from_bits(second[0]), f32::from_bits(second[1])),
        )
    }
}
