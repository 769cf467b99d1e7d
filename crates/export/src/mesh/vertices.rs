//! The displaced vertices, and their normals from the graph's exact derivatives.

use std::ops::ControlFlow;

use glam::{Vec2, Vec3};
use matgraph::origin::Blocks;
use matgraph::{Graph, Options, Program, Uniforms};
use matgraph_bake::SurfacePoint;

use super::charts::Charts;
use super::{Mesh, MeshOptions, Point, Shape};
use crate::{Devices, Error, Workload};

/// The vertices evaluated at once.
const BATCH: usize = 1 << 16;
/// The greatest displacement and slope, far short of where their products would overflow.
const LARGEST: f32 = 1e8;

#[derive(Debug)]
pub(super) struct Displacer {
    shape: Shape,
    subdivisions: u32,
    charts: Charts,
    /// Gives the relief and its gradient, if the graph has any.
    relief: Option<(Program, Uniforms)>,
}

impl Displacer {
    /// `graph` must have its fallbacks.
    pub(super) fn new(graph: &Graph, charts: Charts, options: &MeshOptions) -> Result<Self, Error> {
        let compile = |output| {
            let program = graph.compile(&Options {
                gradient: true,
                antialias: true,
                on_surface: charts.is_on_surface(),
                geometry: charts.is_on_surface(),
                ..Options::output(output)
            })?;
            // What is finer than the mesh would come out jagged, so it is left to the normal map.
            let footprint = [1.0 / options.subdivisions as f32; 3];
            let uniforms = Uniforms { footprint, ..program.uniforms(&options.settings)? };
            Ok::<_, Error>((program, uniforms))
        };
        let relief = Some("displacement").filter(|&name| graph.outputs().contains_key(name));
        let relief = relief.map(compile).transpose()?;
        Ok(Self { shape: options.shape, subdivisions: options.subdivisions as u32, charts, relief })
    }

    /// The plain mesh, and where each of its vertices goes.
    pub(super) fn run(
        &self,
        devices: &Devices,
        progress: &mut dyn FnMut(f64) -> ControlFlow<()>,
    ) -> Result<(Mesh, Vec<Point>), Error> {
        let mesh = self.shape.mesh(self.subdivisions);
        let count = mesh.vertices.len();
        let (mut amounts, mut slopes) = (vec![0.0; count], vec![Vec2::ZERO; count]);
        if let Some((program, uniforms)) = &self.relief {
            devices.run(program, Workload::Points(count), |evaluator| {
                evaluator.set_uniforms(uniforms.clone());
                for (batch, start) in mesh.vertices.chunks(BATCH).zip((0..).step_by(BATCH)) {
                    Error::go_on(progress(start as f64 / count as f64))?;
                    let coordinates = SurfacePoint::coordinates(
                        &program.point_sources(),
                        batch.iter().map(|&vertex| self.charts.point(self.shape, vertex)),
                    );
                    let mut results = vec![0.0; batch.len() * program.channels().len()];
                    evaluator.points_f64(&coordinates, Blocks::FINEST, &mut results)?;
                    for (index, vertex) in batch.iter().enumerate() {
                        // In 2D there is no slope along z.
                        let result = |channel| results.get(channel * batch.len() + index).copied();
                        let [value, x, y, z] = [0, 1, 2, 3].map(|at| result(at).unwrap_or(0.0));
                        let gradient = Vec3::new(x, y, z);
                        let gradient = gradient.map(|slope| slope.clamp(-LARGEST, LARGEST));
                        amounts[start + index] = value.clamp(-LARGEST, LARGEST);
                        slopes[start + index] = self.charts.slopes(self.shape, vertex, gradient);
                    }
                }
                Ok::<_, Error>(())
            })?;
        }
        let points = mesh.displaced_points(&amounts, &slopes);
        Ok((mesh, points))
    }
}
