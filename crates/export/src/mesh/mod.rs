//! A material on a displaced shape, as one GLB file.
//!
//! The vertices carry the relief that they can resolve, with the normals of that surface, and the
//! normal map carries only the rest. Together they light as the preview does.

mod charts;
mod layout;
mod pictures;
mod shape;
mod surface;
mod triangles;
mod vertices;

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::path::Path;

use matgraph::material::with_relief;
use matgraph::{Graph, Settings};

use crate::glb::Glb;
use crate::material::{Material, emission_strength, gltf};
use crate::{Antialias, Devices, Error, limits, write_whole};
use layout::Layout;
use pictures::Pictures;
pub(crate) use shape::Point;
pub use shape::Shape;
use surface::{Surface, SurfacePlan};
pub(crate) use triangles::Mesh;
use triangles::Vertex;
use vertices::Displacer;

/// The progress at which the maps, the vertices and the pictures are done.
const STAGES: [f64; 3] = [0.5, 0.6, 0.95];

/// The choices in a mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct MeshOptions {
    /// The shape. Its unit of length is one tile of the material.
    pub shape: Shape,
    /// The segments along a tile's edge. A sphere takes at least 2.
    pub subdivisions: usize,
    /// The texels along a tile's edge.
    pub texture_size: usize,
    /// Parameters, seed and time.
    pub settings: Settings,
}

impl MeshOptions {
    /// The usual number of subdivisions.
    pub const SUBDIVISIONS: usize = 128;
    /// The usual size of the textures.
    pub const TEXTURE_SIZE: usize = 1024;

    /// A shape, with the usual choices.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            subdivisions: Self::SUBDIVISIONS,
            texture_size: Self::TEXTURE_SIZE,
            settings: Settings::default(),
        }
    }

    /// The subdivisions at which a shape reaches [`limits::TRIANGLES`].
    pub fn most_subdivisions(shape: Shape) -> usize {
        most_divisions(shape, limits::TRIANGLES / 2)
    }

    /// The texture size at which a shape reaches [`limits::TEXELS`].
    pub fn largest_texture_size(shape: Shape) -> usize {
        most_divisions(shape, limits::TEXELS)
    }
}

/// The most parts along a tile's edge that cut a shape into no more than `squares`.
fn most_divisions(shape: Shape, squares: usize) -> usize {
    (squares / (shape.charts() * shape.tiles()[0] * shape.tiles()[1]) as usize).isqrt()
}

/// A mesh that has been compiled and checked, and is ready to be written.
#[derive(Debug)]
pub struct MeshExport {
    name: String,
    shape: Shape,
    surface: SurfacePlan,
    displacer: Displacer,
}

impl MeshExport {
    /// Does all that can be refused, and writes nothing. The mesh and its material get `name`.
    pub fn new(graph: &Graph, name: &str, options: &MeshOptions) -> Result<Self, Error> {
        let MeshOptions { shape, subdivisions, texture_size, ref settings } = *options;
        let most = MeshOptions::most_subdivisions(shape);
        Error::check_range("the number of subdivisions", subdivisions, most)?;
        // Even where one tile is evaluated, the normal map differs all over the shape.
        Error::check_range(
            "the texture size",
            texture_size,
            MeshOptions::largest_texture_size(shape),
        )?;
        let graph = &*with_relief::<Error>(Cow::Borrowed(graph), settings)?;
        let surface = SurfacePlan::new(graph, shape, texture_size, Antialias::Auto, settings)?;
        let displacer = Displacer::new(graph, surface.charts, options)?;
        Ok(Self { name: name.to_owned(), shape, surface, displacer })
    }

    /// Writes the file in one step, making its folder if need be.
    ///
    /// `progress` is told the part done, up to 1, and may cancel. After an error whatever was at
    /// `path` is unharmed.
    pub fn write(
        &self,
        path: &Path,
        devices: &Devices,
        mut progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let mut between = |from: f64, to: f64, part: f64| progress(from + (to - from) * part);
        let [evaluated, displaced, encoded] = STAGES;
        let surface = self.surface.evaluate(devices, &mut |part| between(0.0, evaluated, part))?;
        let (mesh, points) =
            self.displacer.run(devices, &mut |part| between(evaluated, displaced, part))?;

        let emission = (0..3).filter_map(|part| surface.part("emission", part));
        let material = Material {
            name: &self.name,
            is_opaque: surface.is_opaque(),
            is_cutout: false,
            emission_strength: emission.map(emission_strength).fold(1.0, f32::max),
        };
        let pictures = Pictures::new(&surface, self.shape, &mesh, &points, &material);
        let (mut glb, mut images) = (Glb::default(), Vec::new());
        let mut variants = vec![Vec::new(); self.shape.charts() as usize];
        let wanted = pictures.list();
        for (index, (texture, charts)) in wanted.iter().enumerate() {
            Error::go_on(between(displaced, encoded, index as f64 / wanted.len() as f64))?;
            let png = pictures.png(texture, charts.start).map_err(Error::writing(path))?;
            images.push(glb.image(&texture.name, &png));
            charts.clone().for_each(|chart| variants[chart as usize].push((&*texture.name, index)));
        }
        // Only on a plane does a tile's edge meet its opposite, where a picture has both.
        let layout = if self.shape == Shape::Plane {
            surface.charts.layout
        } else {
            Layout::Charts(self.shape)
        };
        let mut document = gltf::document(&material, &variants, images, layout.wraps());
        if self.shape == Shape::Plane || !material.is_opaque {
            (0..variants.len())
                .for_each(|at| document["materials"][at]["doubleSided"] = true.into());
        }
        glb.scene(&mut document, &self.name, self.shape, &mesh, &points);
        Error::go_on(progress(encoded))?;
        write_whole(path, &glb.finish(document))?;
        // The file has its name now, so it is too late to cancel.
        _ = progress(1.0);
        Ok(())
    }
}
