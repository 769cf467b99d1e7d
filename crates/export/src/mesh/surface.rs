//! A graph's outputs as the maps of a shape.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::ControlFlow;

use matgraph::{Graph, Program, Settings, Uniforms, material};

use super::Shape;
use super::charts::Charts;
use crate::{Antialias, Devices, Error, Evaluator};

/// A material evaluated over a shape.
///
/// What the graph lacks is made up by the rules of [`matgraph::material`].
#[derive(Debug)]
pub(crate) struct Surface {
    pub(crate) charts: Charts,
    /// The channels of each output.
    outputs: HashMap<String, Vec<Vec<f32>>>,
}

/// A [`Surface`] that has been compiled and checked, but not evaluated.
#[derive(Debug)]
pub(crate) struct SurfacePlan {
    pub(crate) charts: Charts,
    antialias: Antialias,
    program: Program,
    uniforms: Uniforms,
}

impl SurfacePlan {
    /// Compiles `graph` for `resolution` texels to a unit of length.
    pub(crate) fn new(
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

    /// `progress` is told the part done, up to 1, and may cancel.
    pub(crate) fn evaluate(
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
        Ok(Surface { charts: *charts, outputs: outputs.collect() })
    }
}

impl Surface {
    /// Every texel of one part of an output.
    pub(crate) fn part(&self, output: &str, part: usize) -> Option<&[f32]> {
        Some(self.outputs.get(output)?.get(part)?)
    }

    /// Whether nothing shows through.
    pub(crate) fn is_opaque(&self) -> bool {
        let alpha = material::ALPHA.into_iter().find_map(|(name, part)| self.part(name, part));
        alpha.is_none_or(|values| values.iter().all(|&value| value >= 1.0))
    }
}
