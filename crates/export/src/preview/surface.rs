//! A graph's outputs as the maps of a shape.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::ControlFlow;

use matgraph::{Graph, Program, Settings, Uniforms, material};
use matgraph_gpu::render::{Maps, Shape};

use super::charts::{Charts, Placement};
use crate::{Antialias, Devices, Error, Evaluator};

/// A material evaluated over a shape, for [`Renderer::set_maps`](matgraph_gpu::render::Renderer::set_maps).
///
/// What the graph lacks is made up by the rules of [`matgraph::material`].
#[derive(Debug)]
pub struct Surface {
    charts: Charts,
    /// The channels of each output.
    outputs: HashMap<String, Vec<Vec<f32>>>,
}

/// A [`Surface`] that has been compiled and checked, but not evaluated.
#[derive(Debug)]
pub struct SurfacePlan {
    pub(crate) charts: Charts,
    antialias: Antialias,
    program: Program,
    uniforms: Uniforms,
}

impl SurfacePlan {
    /// Compiles `graph` for `resolution` texels to a unit of length.
    pub fn new(
        graph: &Graph,
        shape: Shape,
        resolution: usize,
        antialias: Antialias,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let charts = Charts::new(graph, shape, resolution)?;
        let graph = material::with_color::<Error>(Cow::Borrowed(graph), settings)?;
        let graph = material::with_relief::<Error>(graph, settings)?;
        let names = material::shading_outputs().chain(["displacement"]).map(str::to_owned);
        let outputs: Vec<_> = names.filter(|name| graph.outputs().contains_key(name)).collect();
        let program = graph.compile(&match charts.is_on_surface() {
            true => antialias.chart_options(&outputs),
            false => antialias.options(&outputs),
        })?;
        let uniforms = program.uniforms(settings)?;
        Ok(Self { charts, antialias, program, uniforms })
    }

    /// The same, for another part of the graph. The displacement shrinks with it.
    pub fn placed(mut self, placement: Placement) -> Self {
        self.charts.placement = placement;
        self
    }

    /// What it evaluates.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// `progress` is told the part done, up to 1, and may cancel.
    pub fn evaluate(
        &self,
        devices: &Devices,
        progress: &mut dyn FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Surface, Error> {
        let Self { charts, antialias, program, uniforms } = self;
        let evaluate = |evaluator: &mut dyn Evaluator| {
            charts.evaluate(evaluator, *antialias, uniforms, progress)
        };
        let mut channels = devices.run(program, charts.workload(*antialias), evaluate)?.into_iter();
        let outputs = program.outputs().iter().map(|output| {
            (output.name.clone(), channels.by_ref().take(output.channels.len()).collect())
        });
        let mut outputs: HashMap<_, Vec<Vec<f32>>> = outputs.collect();
        let displacements = outputs.get_mut("displacement").into_iter().flatten().flatten();
        displacements.for_each(|displacement| *displacement /= charts.placement.scale as f32);
        Ok(Surface { charts: *charts, outputs })
    }
}

impl Surface {
    /// Evaluates `graph` with antialiasing, at `resolution` texels to a unit of length.
    pub fn new(
        graph: &Graph,
        shape: Shape,
        resolution: usize,
        settings: &Settings,
        devices: &Devices,
    ) -> Result<Self, Error> {
        let plan = SurfacePlan::new(graph, shape, resolution, Antialias::Auto, settings)?;
        plan.evaluate(devices, &mut |_| ControlFlow::Continue(()))
    }

    /// Every texel of one part of an output.
    pub(crate) fn part(&self, output: &str, part: usize) -> Option<&[f32]> {
        Some(self.outputs.get(output)?.get(part)?)
    }

    /// The maps.
    pub fn maps(&self) -> Maps<'_> {
        let part = |name, part| self.part(name, part);
        let vector = |name| Some([part(name, 0)?, part(name, 1)?, part(name, 2)?]);
        Maps {
            size: self.charts.size.map(|side| side as u32),
            layout: self.charts.layout,
            albedo: vector("albedo"),
            opacity: material::ALPHA.into_iter().find_map(|(name, index)| part(name, index)),
            roughness: part("roughness", 0),
            metallic: part("metallic", 0),
            ao: part("ao", 0),
            normal: vector("normal"),
            displacement: part("displacement", 0),
            emission: vector("emission"),
        }
    }
}
