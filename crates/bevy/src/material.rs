//! A graph with its settings and its place on a mesh. Drawing and sampling both start from here.

use std::collections::BTreeMap;

use bevy::math::Affine3A;
use bevy::prelude::*;
use matgraph::{Domain, Program, SettingsError, Uniforms};

use crate::{GraphAsset, ParameterValue};

/// The most texels along a side of a baked map, which WebGPU guarantees.
const LARGEST_BAKE: u32 = 8192;

/// A graph as a material. Put it on a mesh with [`GraphMaterial3d`](crate::GraphMaterial3d).
///
/// Its fields can change at any time, and outlast a reload of the graph.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct GraphMaterial {
    /// The graph.
    #[dependency]
    pub graph: Handle<GraphAsset>,
    /// Live or baked.
    pub method: Method,
    /// Values in place of the graph's defaults. One that does not fit is logged and left out.
    pub parameters: BTreeMap<String, ParameterValue>,
    /// In place of the graph's seed.
    pub seed: Option<u32>,
    /// The length of one unit of the graph, in UV, object or world units. It must be above 0.
    pub size: f32,
    /// The graph's position at the origin. A 2D graph ignores z.
    pub offset: Vec3,
    /// Multiplies how far a live material moves vertices; normals keep the graph's own strength.
    /// At 0 they stay, and at 1 the relief is in proportion to `size`. With UVs, this is the length
    /// that one unit of UV covers on the mesh.
    pub displacement: f32,
    /// In the units of `size`. Finer relief does not move vertices, and 0 filters nothing.
    pub vertex_spacing: f32,
    /// The graph's seconds for each second of `Time<Virtual>`. A baked material stands still.
    pub time_scale: f64,
    /// Seconds that are added after that.
    pub time_offset: f64,
    /// What the graph does not decide, such as `reflectance` and `double_sided`. `base_color` tints
    /// the albedo, and `emissive`, unless black, multiplies the emission.
    pub base: StandardMaterial,
}

/// How a [`GraphMaterial`] is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The GPU evaluates the graph at each pixel.
    Live(Mapping),
    /// Another thread bakes maps of this many texels a side, for a `StandardMaterial`. They lie on
    /// the mesh's UVs, and a volume shows a slice.
    Baked(u32),
}

/// What a live material takes the graph's position from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mapping {
    /// The UVs, or for a volume the position in the object. The material moves with the mesh.
    Mesh,
    /// The world's x and z, or for a volume x, y and z. Neighbouring meshes join up.
    World,
}

/// Why a [`GraphMaterial`] is neither drawn nor sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MaterialError {
    /// The field with this name is infinite or not a number.
    #[error("`{0}` must be finite")]
    NotFinite(&'static str),
    /// `size` is not a length.
    #[error("`size` must be finite and above 0")]
    Size,
    /// The maps would be empty or too large.
    #[error("a baked map has from 1 to {LARGEST_BAKE} texels a side, not {0}")]
    Resolution(u32),
}

impl GraphMaterial {
    /// A live material on the mesh's UVs, or a volume in the object's space.
    pub fn live(graph: Handle<GraphAsset>) -> Self {
        Self {
            graph,
            method: Method::Live(Mapping::Mesh),
            parameters: BTreeMap::new(),
            seed: None,
            size: 1.0,
            offset: Vec3::ZERO,
            displacement: 0.0,
            vertex_spacing: 0.0,
            time_scale: 1.0,
            time_offset: 0.0,
            base: StandardMaterial::default(),
        }
    }

    /// A live, displaced material laid over the world, with `size` world units to one of the graph.
    pub fn terrain(graph: Handle<GraphAsset>, size: f32) -> Self {
        Self { method: Method::Live(Mapping::World), size, displacement: 1.0, ..Self::live(graph) }
    }

    /// A material baked to maps of `resolution` texels a side.
    pub fn baked(graph: Handle<GraphAsset>, resolution: u32) -> Self {
        Self { method: Method::Baked(resolution), ..Self::live(graph) }
    }

    /// Sets a parameter. This compiles nothing, but a baked material bakes again.
    pub fn set(&mut self, name: impl Into<String>, value: impl Into<ParameterValue>) {
        self.parameters.insert(name.into(), value.into());
    }

    /// The same material with a parameter [set](Self::set).
    pub fn with(mut self, name: impl Into<String>, value: impl Into<ParameterValue>) -> Self {
        self.set(name, value);
        self
    }

    /// [Sets](Self::set) each parameter that a variant of its graph has a value for.
    pub fn set_variant(
        &mut self,
        asset: &GraphAsset,
        name: &str,
    ) -> Result<(), matgraph::Problems> {
        let values = asset.graph().variant(name)?.parameters.into_iter();
        self.parameters
            .extend(values.map(|(name, numbers)| (name, ParameterValue::Numbers(numbers))));
        Ok(())
    }

    /// The values that the graph runs with, `elapsed` seconds into the game. Each parameter that is
    /// left out goes to `misfit`.
    pub(crate) fn uniforms(
        &self,
        program: &Program,
        elapsed: f64,
        mut misfit: impl FnMut(SettingsError),
    ) -> Result<Uniforms, MaterialError> {
        self.check()?;
        let mut uniforms = Uniforms::defaults(program);
        uniforms.seed = self.seed.unwrap_or(uniforms.seed);
        uniforms.footprint = [self.vertex_spacing.abs() / self.size; 3];
        let pace = if self.is_baked() { 0.0 } else { self.time_scale };
        let seconds = self.time_offset + pace * elapsed;
        uniforms.set_time(program, seconds).map_err(|_| MaterialError::NotFinite("time"))?;
        for (name, value) in &self.parameters {
            let known = program.parameters().iter().find(|known| known.name == *name);
            let numbers = value.numbers(known.map_or(0, |known| known.default.len()));
            // A reload that drops one parameter must not cost the game its others.
            uniforms.set_parameter(program, name, &numbers).unwrap_or_else(&mut misfit);
        }
        Ok(uniforms)
    }

    fn check(&self) -> Result<(), MaterialError> {
        if !(self.size > 0.0 && self.size.is_normal()) {
            return Err(MaterialError::Size);
        }
        if let Method::Baked(side) = self.method
            && !(1..=LARGEST_BAKE).contains(&side)
        {
            return Err(MaterialError::Resolution(side));
        }
        let fields = [
            ("offset", self.offset.is_finite()),
            ("displacement", (self.displacement * self.size).is_finite()),
            ("vertex_spacing", (self.vertex_spacing / self.size).is_finite()),
        ];
        let fault = fields.into_iter().find(|(_, is_finite)| !is_finite);
        fault.map_or(Ok(()), |(name, _)| Err(MaterialError::NotFinite(name)))
    }

    /// Whether the two differ at most in `base`.
    pub(crate) fn samples_as(&self, other: &Self) -> bool {
        let numbers = |this: &Self| {
            let lengths = [this.size, this.displacement, this.vertex_spacing];
            (this.method, this.seed, this.offset, lengths, [this.time_scale, this.time_offset])
        };
        numbers(self) == numbers(other) && self.parameters == other.parameters
    }

    fn is_baked(&self) -> bool {
        matches!(self.method, Method::Baked(_))
    }

    /// From a UV, an object's position or the world's, to the graph's position.
    pub(crate) fn graph_from_place(&self, domain: Domain) -> Affine3A {
        let axes = match (self.method, domain) {
            (Method::Live(Mapping::World), Domain::Tile | Domain::Plane) => {
                Mat3::from_cols(Vec3::X, Vec3::ZERO, Vec3::Y)
            }
            _ => Mat3::IDENTITY,
        };
        Affine3A::from_mat3_translation(axes / self.size, self.offset)
    }

    /// How far a vertex moves for a `displacement` output of 1.
    pub(crate) fn displacement_length(&self) -> f32 {
        if self.is_baked() { 0.0 } else { self.displacement * self.size }
    }

    /// `base`, with the factors that let the graph's outputs through.
    pub(crate) fn standard(&self, graph: &GraphAsset) -> StandardMaterial {
        let (mut standard, surface) = (self.base.clone(), &graph.0.surface);
        (standard.perceptual_roughness, standard.metallic) = (1.0, 1.0);
        if !surface.has("emission") {
            standard.emissive = LinearRgba::BLACK;
        } else if standard.emissive == LinearRgba::BLACK {
            standard.emissive = LinearRgba::WHITE;
        }
        if surface.has("opacity") && standard.alpha_mode == AlphaMode::Opaque {
            standard.alpha_mode = AlphaMode::Blend;
        }
        standard
    }
}
