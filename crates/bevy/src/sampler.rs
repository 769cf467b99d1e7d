//! A material's values on the CPU.

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use matgraph::{Problems, Sampler};

use crate::asset::Samplers;
use crate::{GraphAsset, GraphMaterial, MaterialError};

/// Samples materials with the parameters, seed, time and mapping that this frame draws them with.
///
/// Ask it anew in each run of a system, and it follows reloads and changes.
#[derive(SystemParam)]
pub struct GraphSampler<'w> {
    graphs: Res<'w, Assets<GraphAsset>>,
    materials: Res<'w, Assets<GraphMaterial>>,
    time: Res<'w, Time<Virtual>>,
}

/// Why there is no [`OutputSampler`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SampleError {
    /// The material or its graph is still loading, or has never loaded.
    #[error("the material or its graph is not loaded")]
    NotLoaded,
    /// The graph has no output with this name.
    #[error("the graph has no output `{0}`")]
    UnknownOutput(String),
    /// The output is too large to compile with its gradient.
    #[error(transparent)]
    Graph(#[from] Problems),
    /// One of the material's fields is out of range.
    #[error(transparent)]
    Material(#[from] MaterialError),
}

impl GraphSampler<'_> {
    /// How far the material moves a vertex along its normal. For a terrain on a level plane, this is
    /// the ground's height above that plane.
    pub fn displacement(
        &self,
        material: impl Into<AssetId<GraphMaterial>>,
    ) -> Result<OutputSampler, SampleError> {
        let (material, graph) = self.find(material.into())?;
        self.set_up(material, &graph.0.displacement, material.displacement_length())
    }

    /// Any output, exact and in the graph's own units. Its first use compiles it.
    pub fn output(
        &self,
        material: impl Into<AssetId<GraphMaterial>>,
        name: &str,
    ) -> Result<OutputSampler, SampleError> {
        let (material, graph) = self.find(material.into())?;
        let found = graph.output(name).ok_or_else(|| SampleError::UnknownOutput(name.into()))?;
        self.set_up(material, found.as_ref().map_err(Problems::clone)?, 1.0)
    }

    fn find(
        &self,
        id: AssetId<GraphMaterial>,
    ) -> Result<(&GraphMaterial, &GraphAsset), SampleError> {
        let material = self.materials.get(id).ok_or(SampleError::NotLoaded)?;
        Ok((material, self.graphs.get(&material.graph).ok_or(SampleError::NotLoaded)?))
    }

    fn set_up(
        &self,
        material: &GraphMaterial,
        samplers: &Samplers,
        scale: f32,
    ) -> Result<OutputSampler, SampleError> {
        let program = samplers.plain.program();
        // Drawing logs the parameters that do not fit, once rather than in each frame.
        let uniforms = material.uniforms(program, self.time.elapsed_secs_f64(), drop)?;
        let mut samplers = samplers.clone();
        samplers.plain.set_uniforms(uniforms.clone());
        samplers.sloped.set_uniforms(uniforms);
        let graph_from_place = material.graph_from_place(program.domain());
        Ok(OutputSampler { samplers, graph_from_place, scale })
    }
}

/// One output of a material at one moment. It can be sent to another thread.
///
/// A `place` is a world position under [`Mapping::World`](crate::Mapping::World), where a 2D graph
/// ignores y. Otherwise it is `uv.extend(0.0)`, or for a live volume a position in the object.
#[derive(Clone)]
pub struct OutputSampler {
    samplers: Samplers,
    graph_from_place: Affine3A,
    scale: f32,
}

/// A value and its slope.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    /// The output, or a vector's first part.
    pub value: f32,
    /// Its exact derivatives by the place. A vector output has none, and gives zero.
    pub gradient: Vec3,
}

impl Sample {
    /// The upward normal of a terrain that has this height.
    pub fn normal(&self) -> Vec3 {
        (Vec3::Y - self.gradient.with_y(0.0)).normalize()
    }
}

impl OutputSampler {
    /// The output, or a vector's first part.
    pub fn value(&self, place: Vec3) -> f32 {
        self.vector(place).x
    }

    /// All of the output's parts, and then zeros. A colour is linear.
    pub fn vector(&self, place: Vec3) -> Vec4 {
        self.point(&self.samplers.plain, place)
    }

    /// The output with its gradient.
    pub fn sample(&self, place: Vec3) -> Sample {
        let results = self.point(&self.samplers.sloped, place);
        let is_float = self.samplers.plain.program().channels().len() == 1;
        let slope = if is_float { results.yzw() } else { Vec3::ZERO };
        Sample { value: results.x, gradient: self.graph_from_place.matrix3.transpose() * slope }
    }

    /// [`Self::value`] at many places, which is much faster than one at a time.
    pub fn values(&self, places: impl IntoIterator<Item = Vec3>) -> Vec<f32> {
        let (sampler, program) = (&self.samplers.plain, self.samplers.plain.program());
        let positions = places.into_iter().map(|at| self.graph_from_place.transform_point3(at));
        let (xs, ys, zs): (Vec<_>, Vec<_>, Vec<_>) =
            positions.map(<(f32, f32, f32)>::from).collect();
        let mut results = vec![0.0; xs.len() * program.channels().len()];
        sampler.points(&[&xs[..], &ys, &zs][..program.domain().dimensions()], &mut results);
        results.truncate(xs.len());
        results.iter_mut().for_each(|value| *value *= self.scale);
        results
    }

    fn point(&self, sampler: &Sampler, place: Vec3) -> Vec4 {
        let program = sampler.program();
        let position = self.graph_from_place.transform_point3(place).to_array();
        let mut results = [0.0; 4];
        let channels = &mut results[..program.channels().len()];
        sampler.point(&position[..program.domain().dimensions()], channels);
        Vec4::from(results) * self.scale
    }
}
