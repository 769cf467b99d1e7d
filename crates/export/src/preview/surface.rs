//! A graph's outputs as the maps of a shape.

use std::collections::HashMap;
use std::ops::ControlFlow;

use matgraph::material::{self, RELIEF, color_output, relief_output, shown_range};
use matgraph::{Graph, Program, Settings, Uniforms};
use matgraph_gpu::render::{Maps, Shape};

use super::charts::Charts;
use crate::{Antialias, Devices, Error, Evaluator};

/// A material evaluated over a shape, for [`Renderer::set_maps`](matgraph_gpu::render::Renderer::set_maps).
///
/// What the graph lacks is made up by the rules of [`matgraph::material`].
#[derive(Debug)]
pub struct Surface {
    charts: Charts,
    /// The channels of each output.
    outputs: HashMap<String, Vec<Vec<f32>>>,
    /// From the graph's [`relief_output`] to the displacement.
    pub(crate) relief: Fit,
}

/// A [`Surface`] that has been compiled and checked, but not evaluated.
#[derive(Debug)]
pub struct SurfacePlan {
    pub(crate) charts: Charts,
    antialias: Antialias,
    program: Program,
    uniforms: Uniforms,
    /// The output that is shown in place of a missing `albedo`.
    fallback: Option<String>,
    /// Whether `height` takes the place of a missing `displacement`.
    needs_relief: bool,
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
        let charts = Charts::new(graph.domain, shape, resolution)?;
        let fallback = color_output(graph).filter(|&name| name != "albedo");
        let needs_relief = relief_output(graph) == Some("height");
        let names = graph.main.outputs().keys().map(String::as_str);
        let is_wanted = |&name: &&str| match name {
            _ if Some(name) == fallback => true,
            "height" => needs_relief,
            _ => material::known(name).is_some(),
        };
        let outputs: Vec<_> = names.filter(is_wanted).map(str::to_owned).collect();
        let program = graph.compile(&match charts.is_solid() {
            true => antialias.chart_options(&outputs),
            false => antialias.options(&outputs),
        })?;
        let uniforms = program.uniforms(settings)?;
        Ok(Self {
            charts,
            antialias,
            program,
            uniforms,
            fallback: fallback.map(str::to_owned),
            needs_relief,
        })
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
        let Self { charts, antialias, program, uniforms, .. } = self;
        let evaluate = |evaluator: &mut dyn Evaluator| {
            charts.evaluate(evaluator, *antialias, uniforms, progress)
        };
        let mut channels = devices.run(program, charts.workload(*antialias), evaluate)?.into_iter();
        let outputs = program.outputs().iter().map(|output| {
            (output.name.clone(), channels.by_ref().take(output.channels.len()).collect())
        });
        let mut outputs: HashMap<_, Vec<_>> = outputs.collect();

        if let Some(name) = &self.fallback {
            let fitted = |part: &Vec<f32>| Fit::new(part, 1.0).all(part);
            let mut color: Vec<_> = outputs[name].iter().take(3).map(fitted).collect();
            let rest = if color.len() == 1 { color[0].clone() } else { vec![0.0; color[0].len()] };
            color.resize(3, rest);
            outputs.insert("albedo".to_owned(), color);
        }
        let mut relief = Fit { low: 0.0, scale: 1.0 };
        if self.needs_relief {
            relief = Fit::new(&outputs["height"][0], RELIEF as f32);
            outputs.insert("displacement".to_owned(), vec![relief.all(&outputs["height"][0])]);
        }
        Ok(Surface { charts: *charts, outputs, relief })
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

/// Takes a value to (value − `low`) × `scale`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fit {
    low: f32,
    pub(crate) scale: f32,
}

impl Fit {
    /// Scales the values' [`shown_range`] to 0..`top`.
    fn new(values: &[f32], top: f32) -> Self {
        let (low, high) = shown_range(values.iter().copied()).into_inner();
        Self { low, scale: top / (high - low) }
    }

    pub(crate) fn apply(self, value: f32) -> f32 {
        (value - self.low) * self.scale
    }

    fn all(self, values: &[f32]) -> Vec<f32> {
        values.iter().map(|&value| self.apply(value)).collect()
    }
}
