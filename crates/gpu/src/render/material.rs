//! A graph as the programs that the renderer asks for, and where on it a surface lies.

use std::borrow::Cow;

use glam::Vec3;
use matgraph::program::{Geometry, Source};
use matgraph::{Graph, Problems, Program, Settings, SettingsError, Uniforms, material};
use matgraph_bake::Antialias;

use super::model::Vertex;
use super::{Form, Shape};

/// The channels of [`Material::shading`]: albedo, opacity, normal, roughness, emission, metallic,
/// occlusion and height. `shade.wgsl` unpacks them in that order.
pub(super) const CHANNELS: usize = 14;

/// Which part of a graph a shape shows: the usual position is multiplied by `scale`, and `offset` is added.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Placement {
    /// The graph's units in a unit of the shape. In a tile, that is how often it repeats. The
    /// displacement shrinks with it.
    pub scale: f64,
    /// In 2D its third part means nothing.
    pub offset: [f64; 3],
}

impl Default for Placement {
    fn default() -> Self {
        Self { scale: 1.0, offset: [0.0; 3] }
    }
}

/// A graph, compiled to be drawn. What it lacks is made up by the rules of [`matgraph::material`].
#[derive(Clone, Debug)]
pub struct Material {
    /// Gives the [`CHANNELS`] of a pixel.
    pub(super) shading: Program,
    /// Gives a vertex's displacement and opacity, without what is finer than the mesh.
    pub(super) relief: Program,
    pub(super) uniforms: Uniforms,
    pub(super) is_opaque: bool,
    pub(super) has_displacement: bool,
    /// Whether it is sampled at a surface's positions, rather than by its UVs.
    pub(super) is_solid: bool,
}

impl Material {
    /// With `is_draft`, one sample estimates a pixel's mean. Otherwise each sample is exact.
    pub fn new<Error: From<Problems> + From<SettingsError>>(
        graph: &Graph,
        form: &Form,
        is_draft: bool,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let reads_geometry = graph.reads_geometry();
        // A plane shows a slice of a volume.
        let is_solid = graph.domain.dimensions() == 3
            && (*form != Form::Shape(Shape::Plane) || reads_geometry);
        let graph = material::with_relief::<Error>(
            material::with_color::<Error>(Cow::Borrowed(graph), settings)?,
            settings,
        )?;
        let [has_opacity, has_displacement] =
            ["opacity", "displacement"].map(|name| graph.outputs().contains_key(name));
        let graph = material::with_defaults(graph, |_| true);
        let compile = |antialias: Antialias, outputs: &[&str]| {
            let outputs: Vec<String> = outputs.iter().map(|&name| name.to_owned()).collect();
            graph.compile(&match is_solid || reads_geometry {
                true => antialias.chart_options(&outputs),
                false => antialias.options(&outputs),
            })
        };
        let height = if has_displacement { "displacement" } else { "height" };
        let outputs = [
            "albedo",
            "opacity",
            "normal",
            "roughness",
            "emission",
            "metallic",
            "ao",
            "displacement",
            height,
        ];
        let whole = compile(if is_draft { Antialias::Analytic } else { Antialias::Off }, &outputs)?;
        let has_alpha =
            !has_opacity && whole.output("albedo").is_some_and(|it| it.channels.len() == 4);
        let alpha = if has_alpha { ("albedo", 3) } else { ("opacity", 0) };
        let pick = |program: &Program, parts: &[(&str, usize)]| {
            let channel = |&(name, part): &(&str, usize)| {
                program.output(name).expect("it was compiled").channels.start + part
            };
            program.with_channels(&parts.iter().map(channel).collect::<Vec<_>>())
        };
        let vector = |name| [(name, 0), (name, 1), (name, 2)];
        let rest = [("metallic", 0), ("ao", 0), (height, 0)];
        let parts = [
            &vector("albedo")[..],
            &[alpha],
            &vector("normal"),
            &[("roughness", 0)],
            &vector("emission"),
            &rest,
        ]
        .concat();
        let smooth = if is_draft {
            Cow::Borrowed(&whole)
        } else {
            Cow::Owned(compile(Antialias::Analytic, &["displacement", alpha.0])?)
        };
        Ok(Self {
            shading: pick(&whole, &parts),
            relief: pick(&smooth, &[("displacement", 0), alpha]),
            uniforms: whole.uniforms(settings)?,
            is_opaque: !has_opacity && !has_alpha,
            has_displacement,
            is_solid,
        })
    }

    /// Changes its parameters, seed and time.
    pub fn set(&mut self, settings: &Settings) -> Result<(), SettingsError> {
        self.uniforms = self.shading.uniforms(settings)?;
        Ok(())
    }

    /// The program that is evaluated for each pixel.
    pub fn program(&self) -> &Program {
        &self.shading
    }

    /// Its uniforms, for samples that lie `spacing` apart on the shape.
    pub(super) fn uniforms(&self, spacing: f32, placement: Placement) -> Uniforms {
        Uniforms { footprint: [spacing * placement.scale as f32; 3], ..self.uniforms.clone() }
    }

    /// One part of what a program is given at a place on a surface. `gather.wgsl` does the same.
    pub(super) fn part(&self, source: Source, at: &Vertex, placement: Placement) -> f64 {
        let (vector, axis): (Vec3, _) = match source {
            Source::Position(axis) => {
                let (usual, axis) = (
                    if self.is_solid { at.position } else { at.uv.extend(0.0) },
                    usize::from(axis),
                );
                return f64::from(usual[axis]) * placement.scale + placement.offset[axis];
            }
            Source::Tangent(axis) => (at.tangent, axis),
            Source::Bitangent(axis) => (at.tangent.cross(at.normal) * at.handedness, axis),
            Source::Geometry(Geometry::Normal, axis) => (at.normal, axis),
            Source::Geometry(Geometry::Position, axis) => (at.position, axis),
            Source::Geometry(Geometry::Color, part) => {
                return f64::from(at.color[usize::from(part)]) / 255.0;
            }
            _ => unreachable!("a picture's parameters do not vary"),
        };
        vector[usize::from(axis)].into()
    }
}
