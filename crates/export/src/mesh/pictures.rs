//! A mesh's textures, as PNG files in memory.

use std::io;
use std::ops::Range;

use glam::{Mat3, Vec2, Vec3};
use matgraph::material::{KnownOutput, OUTPUTS};
use matgraph_bake::Band;
use rayon::prelude::*;

use super::charts::Charts;
use super::{Layout, Mesh, Point, Shape, Surface};
use crate::encode::{Encoder, Map, Png};
use crate::material::{Material, is_used};
use crate::packing::{Content, Packing, Preset, Texture};

/// The rows that are encoded together.
const PIECE_ROWS: usize = 16;

pub(super) struct Pictures<'a> {
    surface: &'a Surface,
    charts: Charts,
    shape: Shape,
    mesh: &'a Mesh,
    /// The displaced vertices.
    points: &'a [Point],
    textures: Vec<Texture>,
    /// The texels across and down a chart, which on a sphere shows a tile twice.
    size: [usize; 2],
}

impl<'a> Pictures<'a> {
    pub(super) fn new(
        surface: &'a Surface,
        shape: Shape,
        mesh: &'a Mesh,
        points: &'a [Point],
        material: &Material,
    ) -> Self {
        let (charts, mut outputs) = (surface.charts, Vec::new());
        for &KnownOutput { name, .. } in OUTPUTS {
            let parts = (0..).map_while(|part| surface.part(name, part)).count();
            outputs.extend((parts > 0).then_some((name, parts)));
        }
        let mut textures = Preset::Gltf.textures(&outputs);
        textures.retain(|texture| is_used(&texture.name));
        for texture in textures.iter_mut().filter(|texture| texture.content == Content::Light) {
            texture.fit([0.0, material.emission_strength]);
        }
        let repeats = if charts.layout == Layout::Tile { shape.tiles() } else { [1, 1] };
        let size = [0, 1].map(|axis| charts.size[axis] * repeats[axis] as usize);
        Self { surface, charts, shape, mesh, points, textures, size }
    }

    /// Each picture's texture, and the charts that show it.
    pub(super) fn list(&self) -> Vec<(&Texture, Range<u32>)> {
        let (mut list, charts) = (Vec::new(), self.shape.charts());
        for texture in &self.textures {
            let is_tiled = self.charts.layout == Layout::Tile && texture.content != Content::Normal;
            if is_tiled || texture.outputs().next().is_none() {
                list.push((texture, 0..charts));
            } else {
                list.extend((0..charts).map(|chart| (texture, chart..chart + 1)));
            }
        }
        list
    }

    pub(super) fn png(&self, texture: &Texture, chart: u32) -> io::Result<Vec<u8>> {
        let mut sources = Vec::new();
        let packing = Packing::with_channels(texture, |output, part| {
            sources
                .push(self.surface.part(output, part).expect("the textures are of these outputs"));
            sources.len() - 1
        });
        let map = Map::new(texture, packing);
        let ([width, height], png) = (self.size, Png { map: &map, size: self.size });
        let piece = |top: usize| {
            let (mut band, rows) = (Band::new(1, sources.len()), PIECE_ROWS.min(height - top));
            band.reset(top, rows, width);
            if let Some(planes) = band.cells_mut().next() {
                self.fill(planes, &sources, chart, top..top + rows);
                if texture.content == Content::Normal {
                    self.subtract_mesh(planes, chart, top);
                }
            }
            png.encode(&band, 0..rows)
        };
        let pieces: Vec<_> = (0..height).into_par_iter().step_by(PIECE_ROWS).map(piece).collect();
        let mut bytes = Vec::new();
        png.write_to(&mut bytes, &mut pieces.into_iter())?;
        Ok(bytes)
    }

    /// Copies some rows of a chart from each source to its plane.
    fn fill(&self, planes: &mut [f32], sources: &[&[f32]], chart: u32, rows: Range<usize>) {
        let [width, height] = self.charts.size;
        let first = (chart % self.charts.layout.pictures()) as usize * height;
        let lines = sources.iter().flat_map(|source| {
            rows.clone().map(move |row| &source[(first + row % height) * width..][..width])
        });
        for (to, line) in planes.chunks_mut(self.size[0]).zip(lines) {
            to.chunks_mut(width).for_each(|repeat| repeat.copy_from_slice(line));
        }
    }

    /// Takes normals from the frame of the plain shape to the one that a renderer will interpolate
    /// from the displaced vertices.
    fn subtract_mesh(&self, planes: &mut [f32], chart: u32, top: usize) {
        let (length, width) = (planes.len() / 3, self.size[0]);
        let size = Vec2::from(self.size.map(|side| side as f32));
        // Green is up, and a point's bitangent points down.
        let frame = |point: &Point| Mat3::from_cols(point.tangent, -point.bitangent, point.normal);
        for texel in 0..length {
            let uv = (Vec2::new((texel % width) as f32, (top + texel / width) as f32) + 0.5) / size;
            let mut bump = Vec3::from([0, 1, 2].map(|part| planes[part * length + texel]));
            if self.charts.layout == Layout::Tile {
                bump = bump.lerp(Vec3::Z, self.shape.pinch(uv.y).powi(2));
            }
            let wanted = frame(&self.shape.point(chart, uv.x, uv.y)) * bump;
            let corners = self.mesh.corners(chart, uv);
            let mixed: Mat3 =
                corners.map(|(at, weight)| frame(&self.points[at]) * weight).iter().sum();
            let [x, y, z] = [0, 1, 2].map(|axis| mixed.col(axis).normalize_or_zero());
            // The inverse of the frame, but for its scale. Engines that keep only x and y cannot
            // turn a normal into the surface, so none is.
            let rest = Vec3::new(y.cross(z).dot(wanted), z.cross(x).dot(wanted), 0.0);
            let rest = rest.with_z(x.cross(y).dot(wanted).max(0.0)).normalize_or(Vec3::Z);
            (0..3).for_each(|part| planes[part * length + texel] = rest[part]);
        }
    }
}
