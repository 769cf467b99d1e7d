//! The shapes that a material is shown on.
//!
//! Space is right-handed with y up, as in glTF, and each shape is centred on the origin. The unit of
//! length is the width of one tile of the material.

use std::f32::consts::{FRAC_1_PI, FRAC_PI_2, TAU};
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::Model;
use super::model::Vertex;
use super::view::keywords;

/// Makes a sphere or a cylinder two tiles round.
const RADIUS: f32 = FRAC_1_PI;
/// How far from a sharp edge displacement starts to lean towards the next face, so that both meet there.
const EDGE_MARGIN: f32 = 0.25;
/// Each face's normal and tangent, and its corner in the unfolded cube.
const CUBE_FACES: [(Vec3, Vec3, [f32; 2]); 6] = [
    (Vec3::Z, Vec3::X, [0.0, 0.0]),
    (Vec3::X, Vec3::NEG_Z, [1.0, 0.0]),
    (Vec3::NEG_Z, Vec3::NEG_X, [2.0, 0.0]),
    (Vec3::NEG_X, Vec3::Z, [-1.0, 0.0]),
    (Vec3::Y, Vec3::X, [0.0, -1.0]),
    (Vec3::NEG_Y, Vec3::X, [0.0, 1.0]),
];

keywords! {
    /// A built-in shape.
    Shape {
        /// A sphere of radius 1/π. Its front has a stereographic map, which has no pole and keeps circles
        /// round, and its back has the mirror image, so there is no seam either.
        Sphere "sphere",
        /// A cube of side 1, with a tile on each face.
        Cube "cube",
        /// An upright cylinder, one tile high and two round.
        Cylinder "cylinder",
        /// A 1×1 square facing +y, with u along +x and v along +z.
        Plane "plane",
    }
}

/// What a material is shown on.
#[derive(Clone, Debug)]
pub enum Form {
    /// A built-in shape.
    Shape(Shape),
    /// A user's own.
    Model(Arc<Model>),
}

impl PartialEq for Form {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Shape(own), Self::Shape(other)) => own == other,
            (Self::Model(own), Self::Model(other)) => Arc::ptr_eq(own, other),
            _ => false,
        }
    }
}

impl Form {
    /// The most segments along a tile's edge.
    pub const MOST_SUBDIVISIONS: u32 = 512;

    /// Its mesh, with about `subdivisions` segments along a tile's edge. A user's is never made coarser.
    pub fn model(&self, subdivisions: u32) -> Arc<Model> {
        let count = subdivisions.clamp(8, Self::MOST_SUBDIVISIONS);
        match self {
            Self::Shape(shape) => Arc::new(shape.model(count)),
            Self::Model(model) => Model::subdivided(model, 6 * (count * count) as usize),
        }
    }
}

impl Shape {
    fn model(self, count: u32) -> Model {
        let mut model = Model::empty(if self == Self::Cube { 0.5 } else { RADIUS });
        match self {
            Self::Plane => {
                model.depth = f32::MAX;
                model.add_patch([count; 2], |uv| flat(Vec3::Y, Vec3::X, uv));
            }
            Self::Sphere => {
                for side in [1.0, -1.0] {
                    model.add_patch([count; 2], |place| hemisphere(disc(place), side));
                }
            }
            Self::Cube => {
                for (normal, tangent, corner) in CUBE_FACES {
                    // It has six times the vertices, and shows each face smaller.
                    model.add_patch([count * 3 / 4; 2], |uv| {
                        let face = flat(normal, tangent, uv);
                        let position = face.position + 0.5 * normal;
                        Vertex {
                            position,
                            direction: position.map(|part| lean(part, 0.5)),
                            uv: uv + Vec2::from(corner),
                            ..face
                        }
                    });
                }
            }
            Self::Cylinder => {
                let leaning = |vertex: Vertex| {
                    let outward = vertex.position.with_y(0.0);
                    let sideways = outward.normalize_or_zero() * lean(outward.length(), RADIUS);
                    Vertex { direction: sideways.with_y(lean(vertex.position.y, 0.5)), ..vertex }
                };
                let cap = count / 4 * 2;
                // The side has as many columns as a cap has points on its rim.
                model.add_patch([4 * cap, count], |Vec2 { x, y }| {
                    let (sine, cosine) = (TAU * (x - 0.5)).sin_cos();
                    let (normal, tangent) =
                        (Vec3::new(sine, 0.0, cosine), Vec3::new(cosine, 0.0, -sine));
                    leaning(Vertex::new(
                        (RADIUS * normal).with_y(0.5 - y),
                        normal,
                        tangent,
                        Vec2::new(2.0 * x - 0.5, y),
                    ))
                });
                for normal in [Vec3::Y, Vec3::NEG_Y] {
                    model.add_patch([cap; 2], |place| {
                        let face = flat(normal, Vec3::X, 0.5 + RADIUS * disc(place));
                        leaning(Vertex { position: face.position + 0.5 * normal, ..face })
                    });
                }
            }
        }
        model
    }
}

/// A place on a unit square that passes through the origin.
fn flat(normal: Vec3, tangent: Vec3, uv: Vec2) -> Vertex {
    Vertex::new(tangent * (uv.x - 0.5) + tangent.cross(normal) * (uv.y - 0.5), normal, tangent, uv)
}

/// From 0 well within ±`edge` to ±1 there.
fn lean(place: f32, edge: f32) -> f32 {
    (place - place.clamp(EDGE_MARGIN - edge, edge - EDGE_MARGIN)) / EDGE_MARGIN
}

/// The unit square as the unit disc, by Shirley and Chiu's concentric map, which keeps areas even.
fn disc(place: Vec2) -> Vec2 {
    let Vec2 { x, y } = 2.0 * place - 1.0;
    match x.abs() > y.abs() {
        true => x * Vec2::from_angle(0.5 * FRAC_PI_2 * y / x),
        false if y == 0.0 => Vec2::ZERO,
        false => y * Vec2::from_angle(FRAC_PI_2 - 0.5 * FRAC_PI_2 * x / y),
    }
}

/// A place on the half of the sphere whose z has the sign of `side`. `place` has y down.
fn hemisphere(place: Vec2, side: f32) -> Vertex {
    let (sine, z) = (FRAC_PI_2 * place.length()).sin_cos();
    let Vec2 { x, y } = place.normalize_or_zero() * sine;
    let (mirror, shrink) = (Vec3::new(1.0, -1.0, side), (1.0 + z).recip());
    let (normal, tangent) = (
        Vec3::new(x, y, z) * mirror,
        Vec3::new(1.0 - x * x * shrink, -x * y * shrink, -x) * mirror,
    );
    Vertex {
        handedness: side,
        ..Vertex::new(
            RADIUS * normal,
            normal,
            tangent,
            0.5 + 2.0 * RADIUS * shrink * Vec2::new(x, y),
        )
    }
}
