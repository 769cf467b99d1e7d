//! The shapes that a material is exported on.
//!
//! Space is right-handed with y up, as in glTF, and each shape is centred on the origin. The unit
//! of length is the width of one tile of the material.

use std::f32::consts::{FRAC_1_PI, PI, TAU};

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// Makes the equator two tiles long and a meridian one.
pub(super) const SPHERE_RADIUS: f32 = FRAC_1_PI;
/// How far from a pole, in v, relief is faded.
pub(super) const POLE_FADE: f32 = 0.07;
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
pub(crate) struct Point {
    /// Where it is.
    pub(crate) position: Vec3,
    /// The outward direction.
    pub(crate) normal: Vec3,
    /// The direction of increasing u.
    pub(crate) tangent: Vec3,
    /// The direction of increasing v, which is tangent × normal. Green up is its negative.
    pub(crate) bitangent: Vec3,
}

impl Shape {
    /// Every shape.
    pub const ALL: [Self; 3] = [Self::Plane, Self::Sphere, Self::Cube];
    /// The most segments along a tile's edge.
    const MAX_SUBDIVISIONS: u32 = 4096;

    /// Its name on the command line.
    pub const fn keyword(self) -> &'static str {
        match self {
            Self::Plane => "plane",
            Self::Sphere => "sphere",
            Self::Cube => "cube",
        }
    }

    /// How many charts cover the shape.
    pub(crate) fn charts(self) -> u32 {
        match self {
            Self::Plane | Self::Sphere => 1,
            Self::Cube => 6,
        }
    }

    /// How many tiles each chart shows, across and down.
    pub(crate) fn tiles(self) -> [u32; 2] {
        match self {
            Self::Plane | Self::Cube => [1, 1],
            Self::Sphere => [2, 1],
        }
    }

    /// The length on the shape of a chart's row at v. Every column has length 1.
    pub(crate) fn row_length(self, v: f32) -> f32 {
        match self {
            Self::Plane | Self::Cube => 1.0,
            Self::Sphere => 2.0 * (PI * v.min(1.0 - v)).sin(),
        }
    }

    /// How near v is to a pole, where a picture is squeezed into spikes: 1 there, and 0 well away.
    /// Relief fades by the square of this.
    pub(crate) fn pinch(self, v: f32) -> f32 {
        match self {
            Self::Plane | Self::Cube => 0.0,
            Self::Sphere => (1.0 - v.min(1.0 - v) / POLE_FADE).max(0.0),
        }
    }

    /// The place at (u, v) in a chart. Chart numbers wrap round.
    pub(crate) fn point(self, chart: u32, u: f32, v: f32) -> Point {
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
                let ring = 0.5 * self.row_length(v);
                let normal = Vec3::new(ring * sine, (PI * v).cos(), ring * cosine);
                (normal * SPHERE_RADIUS, normal, Vec3::new(cosine, 0.0, -sine))
            }
        };
        Point { position, normal, tangent, bitangent: tangent.cross(normal) }
    }

    /// The columns and rows of quads that [`Shape::mesh`] cuts each chart into.
    pub(crate) fn segments(self, subdivisions: u32) -> [u32; 2] {
        let fewest = if self == Self::Sphere { 2 } else { 1 };
        self.tiles().map(|tiles| tiles * subdivisions.clamp(fewest, Self::MAX_SUBDIVISIONS))
    }
}

#[test]
fn frames_follow_the_charts() {
    for shape in Shape::ALL {
        for chart in 0..shape.charts() {
            let at = |u, v| shape.point(chart, u, v);
            let point = at(0.3, 0.6);
            let across = (at(0.301, 0.6).position - point.position).normalize();
            let down = (at(0.3, 0.601).position - point.position).normalize();
            assert!(across.abs_diff_eq(point.tangent, 0.01), "{shape:?} {chart}");
            assert!(down.abs_diff_eq(point.bitangent, 0.01), "{shape:?} {chart}");
            assert!(down.cross(across).abs_diff_eq(point.normal, 0.01), "{shape:?} {chart}");
            let tile = at(0.5, 0.5).position.distance(at(0.501, 0.5).position) * 1000.0;
            assert!((tile - shape.tiles()[0] as f32).abs() < 0.01, "{shape:?} {chart}");
        }
    }
}
