//! A graph's outputs as the maps of a shape.

use std::collections::HashMap;

use matgraph::{Graph, KNOWN_OUTPUTS, Options, Settings};
use matgraph_gpu::render::{Maps, Shape};

use super::charts::Charts;
use crate::{Devices, Error};

/// How far a `height` of 1 moves a surface whose graph says nothing else about its relief.
const RELIEF: f32 = 0.05;

/// A material evaluated over a shape, for [`Renderer::set_maps`](matgraph_gpu::render::Renderer::set_maps).
///
/// A graph with no `albedo` is coloured by its height or its first output, and one with a `height`
/// but neither `normal` nor `displacement` is displaced by that height.
#[derive(Debug)]
pub struct Surface {
    charts: Charts,
    /// The channels of each output.
    outputs: HashMap<String, Vec<Vec<f32>>>,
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
        let charts = Charts::new(graph.domain, shape, resolution)?;
        let has = |name: &str| graph.main.outputs().contains_key(name);
        let names = || graph.main.outputs().keys().map(String::as_str);
        // Normals and emission show by themselves.
        let stand_in = ["height"]
            .into_iter()
            .chain(names())
            .find(|&name| !has("albedo") && has(name) && !matches!(name, "normal" | "emission"));
        let needs_relief = has("height") && !has("normal") && !has("displacement");
        let is_wanted = |&name: &&str| match name {
            _ if Some(name) == stand_in => true,
            "height" => needs_relief,
            _ => KNOWN_OUTPUTS.iter().any(|&(known, _)| known == name),
        };
        let program = graph.compile(&Options {
            outputs: names().filter(is_wanted).map(str::to_owned).collect(),
            antialias: true,
            on_surface: charts.is_solid(),
            ..Options::default()
        })?;
        let uniforms = program.uniforms(settings)?;
        let evaluate = |evaluator: &mut _| charts.evaluate(evaluator, &uniforms);
        let mut channels = devices.run(&program, charts.workload(), evaluate)?.into_iter();
        let outputs = program.outputs().iter().map(|output| {
            (output.name.clone(), channels.by_ref().take(output.channels.len()).collect())
        });
        let mut outputs: HashMap<_, Vec<_>> = outputs.collect();

        if let Some(name) = stand_in {
            let mut color: Vec<_> =
                outputs[name].iter().take(3).map(|part| fitted(part, 1.0)).collect();
            let rest = if color.len() == 1 { color[0].clone() } else { vec![0.0; color[0].len()] };
            color.resize(3, rest);
            outputs.insert("albedo".to_owned(), color);
        }
        if needs_relief {
            outputs.insert("displacement".to_owned(), vec![fitted(&outputs["height"][0], RELIEF)]);
        }
        Ok(Self { charts, outputs })
    }

    /// The maps.
    pub fn maps(&self) -> Maps<'_> {
        let part = |name: &str, part: usize| Some(self.outputs.get(name)?.get(part)?.as_slice());
        let vector = |name| Some([part(name, 0)?, part(name, 1)?, part(name, 2)?]);
        Maps {
            size: self.charts.size.map(|side| side as u32),
            layout: self.charts.layout,
            albedo: vector("albedo"),
            opacity: part("opacity", 0).or(part("albedo", 3)),
            roughness: part("roughness", 0),
            metallic: part("metallic", 0),
            ao: part("ao", 0),
            normal: vector("normal"),
            displacement: part("displacement", 0),
            emission: vector("emission"),
        }
    }
}

/// Scales 0..1, widened to hold all the values, to 0..`top`.
fn fitted(values: &[f32], top: f32) -> Vec<f32> {
    let widen = |(low, high): (f32, f32), &value: &f32| (low.min(value), high.max(value));
    let (low, high) = values.iter().fold((0.0, 1.0), widen);
    values.iter().map(|value| (value - low) * (top / (high - low))).collect()
}
