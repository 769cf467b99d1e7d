//! The shapes that a material is shown on. Nothing here knows of the GPU.
//!
//! Space is right-handed with y up, as in glTF, and each shape is centred on the origin. The unit
//! of length is the width of one tile of the material.

use std::collections::HashMap;
use std::f32::consts::{FRAC_1_PI, PI, TAU};

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

/// Makes the equator two tiles long and a meridian one.
const SPHERE_RADIUS: f32 = FRAC_1_PI;
/// How far from a pole, in v, relief is faded.
pub(super) const POLE_FADE: f32 = 0.07;
/// How far from a cube's edge displacement starts to lean towards the next face.
const EDGE_MARGIN: f32 = 0.25;
/// The normal and tangent of each face: four sides with their pictures upright, top and bottom.
const CUBE_FACES: [(Vec3, Vec3); 6] = [
    (Vec3::Z, Vec3::X),
    (Vec3::X, Vec3::NEG_Z),
    (Vec3::NEG_Z, Vec3::NEG_X),
    (Vec3::NEG_X, Vec3::Z),
    (Vec3::Y, Vec3::X),
    (Vec3::NEG_Y, Vec3::X),
];

/// A surface made of charts: pictures with u running right and v running down, both in 0..1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// A 1×1 square facing +y, with u along +x and v along +z.
    Plane,
    /// A latitude-longitude sphere of radius 1/π, with v = 0 at the top and its seam towards −z.
    Sphere,
    /// A cube of side 1, with a chart for each face: +z, +x, −z, −x, +y, −y.
    Cube,
}

/// A place on an undisplaced shape. Its three directions are orthonormal.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Point {
    /// Where it is.
    pub position: Vec3,
    /// The outward direction.
    pub normal: Vec3,
    /// The direction of increasing u.
    pub tangent: Vec3,
    /// The direction of increasing v, which is tangent × normal. Green up is its negative.
    pub bitangent: Vec3,
}

/// A corner of a [`Mesh`].
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// Its place and frame.
    pub point: Point,
    /// Its place in the chart, in 0..1. Multiply by [`Shape::tiles`] for a repeating tile.
    pub uv: Vec2,
    /// The chart it belongs to.
    pub chart: u32,
}

/// A shape cut into triangles.
#[derive(Clone, Debug)]
pub struct Mesh {
    /// Chart after chart, row after row. Charts share no vertices.
    pub vertices: Vec<Vertex>,
    /// Three to a triangle, anticlockwise from outside, chart after chart.
    pub indices: Vec<u32>,
    shape: Shape,
    /// For each vertex, the first one at the same place.
    welds: Vec<usize>,
}

impl Shape {
    /// Every shape.
    pub const ALL: [Self; 3] = [Self::Plane, Self::Sphere, Self::Cube];
    /// The most segments along a tile's edge.
    pub const MAX_SUBDIVISIONS: u32 = 4096;

    /// How many charts cover the shape.
    pub fn charts(self) -> u32 {
        match self {
            Self::Plane | Self::Sphere => 1,
            Self::Cube => 6,
        }
    }

    /// How many tiles each chart shows, across and down.
    pub fn tiles(self) -> [u32; 2] {
        match self {
            Self::Plane | Self::Cube => [1, 1],
            Self::Sphere => [2, 1],
        }
    }

    /// The place at (u, v) in a chart. Chart numbers wrap round.
    pub fn point(self, chart: u32, u: f32, v: f32) -> Point {
        let flat = |normal: Vec3, tangent: Vec3, lift: f32| {
            let across = tangent * (u - 0.5) + tangent.cross(normal) * (v - 0.5);
            (normal * lift + across, normal, tangent)
        };
        let (position, normal, tangent) = match self {
            Self::Plane => flat(Vec3::Y, Vec3::X, 0.0),
            Self::Cube => {
                let (normal, tangent) = CUBE_FACES[chart as usize % CUBE_FACES.len()];
                flat(normal, tangent, 0.5)
            }
            Self::Sphere => {
                // Folding both angles makes the seam and the poles meet exactly.
                let (sine, cosine) = (TAU * (u.rem_euclid(1.0) - 0.5)).sin_cos();
                let ring = (PI * v.min(1.0 - v)).sin();
                let normal = Vec3::new(ring * sine, (PI * v).cos(), ring * cosine);
                (normal * SPHERE_RADIUS, normal, Vec3::new(cosine, 0.0, -sine))
            }
        };
        Point { position, normal, tangent, bitangent: tangent.cross(normal) }
    }

    /// The columns and rows of quads that [`Shape::mesh`] cuts each chart into.
    pub fn segments(self, subdivisions: u32) -> [u32; 2] {
        let fewest = if self == Self::Sphere { 2 } else { 1 };
        self.tiles().map(|tiles| tiles * subdivisions.clamp(fewest, Self::MAX_SUBDIVISIONS))
    }

    /// A mesh with `subdivisions` segments along a tile's edge: at least enough to make the shape,
    /// and at most [`Shape::MAX_SUBDIVISIONS`].
    pub fn mesh(self, subdivisions: u32) -> Mesh {
        let [columns, rows] = self.segments(subdivisions);
        let mut mesh = Mesh { vertices: vec![], indices: vec![], shape: self, welds: vec![] };
        let mut borders = HashMap::new();
        for (chart, row) in (0..self.charts()).flat_map(|c| (0..=rows).map(move |row| (c, row))) {
            for column in 0..=columns {
                let uv = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
                let mut point = self.point(chart, uv.x, uv.y);
                let index = mesh.vertices.len();
                let mut weld = index;
                if column % columns == 0 || row % rows == 0 {
                    // A cube's vertices lie on whole numbers at this scale, safe from rounding.
                    let place = (point.position * (4 * rows) as f32).round().as_ivec3();
                    (weld, point.position) =
                        *borders.entry(place).or_insert((index, point.position));
                }
                mesh.vertices.push(Vertex { point, uv, chart });
                mesh.welds.push(weld);
                if column < columns && row < rows {
                    let (above, below) = (index as u32, index as u32 + columns + 1);
                    // One triangle of each quad that touches a pole has no area.
                    if self != Self::Sphere || row > 0 {
                        mesh.indices.extend([above, below, above + 1]);
                    }
                    if self != Self::Sphere || row + 1 < rows {
                        mesh.indices.extend([above + 1, below, below + 1]);
                    }
                }
            }
        }
        mesh
    }
}

impl Mesh {
    /// The position of each vertex once moved along its normal by `displacement`, which is called
    /// once for each vertex, in order.
    ///
    /// The surface stays closed whatever the displacement. Vertices at one place move as one, by
    /// their mean; near a cube's edge the direction leans so that both faces meet there; and near
    /// a pole, where a picture is squeezed into spikes, the relief fades.
    pub fn displaced(&self, displacement: impl FnMut(&Vertex) -> f32) -> Vec<Vec3> {
        let mut sums = vec![(0.0, 0.0); self.vertices.len()];
        for (amount, &weld) in self.vertices.iter().map(displacement).zip(&self.welds) {
            sums[weld] = (sums[weld].0 + amount, sums[weld].1 + 1.0);
        }
        let mean = |index: usize| sums[self.welds[index]].0 / sums[self.welds[index]].1;
        let moved = |&weld: &usize| {
            let Vertex { point, uv, .. } = self.vertices[weld];
            // The lower limits stop a closed shape from turning inside out.
            let offset = match self.shape {
                Shape::Plane => point.normal * mean(weld),
                Shape::Sphere => {
                    let pole = mean(if uv.y < 0.5 { 0 } else { self.vertices.len() - 1 });
                    let fade = (1.0 - uv.y.min(1.0 - uv.y) / POLE_FADE).max(0.0).powi(2);
                    point.normal * (mean(weld) + (pole - mean(weld)) * fade).max(-SPHERE_RADIUS)
                }
                Shape::Cube => {
                    let lean = |t: f32| (t - t.clamp(EDGE_MARGIN, 1.0 - EDGE_MARGIN)) / EDGE_MARGIN;
                    let sideways = point.tangent * lean(uv.x) + point.bitangent * lean(uv.y);
                    (point.normal + sideways) * mean(weld).max(-0.5)
                }
            };
            point.position + offset
        };
        self.welds.iter().map(moved).collect()
    }
}
