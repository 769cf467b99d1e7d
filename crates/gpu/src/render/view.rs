//! What to draw and from where: the shape, the camera and the key light.

use glam::{Mat4, Quat, Vec2, Vec3};

use super::Shape;

/// Half the field of view across the picture's shorter side, in degrees.
const HALF_FIELD: f32 = 16.0;
/// The room left around a framed shape.
const MARGIN: f32 = 1.05;

/// The settings of one picture. Angles are in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The shape to draw.
    pub shape: Shape,
    /// Segments along a tile's edge, as for [`Shape::mesh`].
    pub subdivisions: u32,
    /// Whether the displacement map moves the vertices.
    pub displace: bool,
    /// The camera's turn about the vertical: 0 stands at +z and 90 at +x.
    pub yaw: f32,
    /// The camera's height above the horizon: 90 looks straight down.
    pub pitch: f32,
    /// The camera's distance, as a multiple of the one that just frames the displaced shape.
    pub distance: f32,
    /// Whether the frame fits the shape's outline as seen from here. Otherwise it leaves room for
    /// every turn, so that the shape keeps its size while the camera orbits.
    pub tight: bool,
    /// Whether to let maps blur where they are seen at a slant, which a software adapter draws far
    /// faster.
    pub draft: bool,
    /// Where the key light stands, measured like `yaw`. It does not turn with the camera.
    pub light_yaw: f32,
    /// The key light's height above the horizon.
    pub light_pitch: f32,
}

impl View {
    /// A flattering view of `shape`, with the light raking across it from the left.
    pub fn new(shape: Shape) -> Self {
        let (yaw, pitch, light_yaw, light_pitch) = match shape {
            Shape::Plane => (12.0, 54.0, -108.0, 38.0),
            // Nearly level, which leaves the poles on the outline.
            Shape::Sphere => (0.0, 8.0, -56.0, 34.0),
            Shape::Cube => (34.0, 26.0, -24.0, 38.0),
        };
        // A cube has six times the vertices, and shows each face smaller.
        let subdivisions = if shape == Shape::Cube { 192 } else { 256 };
        let (displace, distance, tight, draft) = (true, 1.0, true, false);
        Self {
            shape,
            subdivisions,
            displace,
            yaw,
            pitch,
            distance,
            tight,
            draft,
            light_yaw,
            light_pitch,
        }
    }

    /// The eye, and the projection of a shape whose `vertices` fill the unit sphere.
    pub(super) fn camera(&self, size: [u32; 2], vertices: &[Vec3]) -> (Vec3, Mat4) {
        let (eye, projection) = self.loose_camera(size);
        if !self.tight {
            return (eye, projection);
        }
        let framing = Self { distance: 1.0, ..*self }.loose_camera(size).1;
        let places = vertices.iter().map(|&vertex| framing.project_point3(vertex).truncate());
        let (low, high) =
            places.fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let zoom = 2.0 / (MARGIN * (high - low).max_element().max(0.1));
        let centring = Mat4::from_translation((-0.5 * (low + high)).extend(0.0));
        (eye, Mat4::from_scale(Vec3::new(zoom, zoom, 1.0)) * centring * projection)
    }

    /// The eye, and a projection that frames the whole unit sphere.
    fn loose_camera(&self, [width, height]: [u32; 2]) -> (Vec3, Mat4) {
        let half_field = HALF_FIELD.to_radians();
        let distance = self.distance.clamp(0.01, 100.0) * MARGIN / half_field.sin();
        let aspect = width as f32 / height as f32;
        let field = 2.0 * (half_field.tan() / aspect.min(1.0)).atan();
        let lens = Mat4::perspective_rh(field, aspect, (distance - 1.1).max(0.01), distance + 1.1);
        let (direction, look) = orbit(self.yaw, self.pitch, distance);
        (direction * distance, lens * look)
    }

    /// The direction towards the key light, and the projection of its shadow map.
    pub(super) fn light(&self) -> (Vec3, Mat4) {
        let (direction, look) = orbit(self.light_yaw, self.light_pitch, 0.0);
        (direction, Mat4::orthographic_rh(-1.02, 1.02, -1.02, 1.02, -1.02, 1.02) * look)
    }
}

/// The direction of an observer who faces the origin, and the transform into what they see.
fn orbit(yaw: f32, pitch: f32, distance: f32) -> (Vec3, Mat4) {
    let turn = Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(-pitch.to_radians());
    (
        turn * Vec3::Z,
        Mat4::from_translation(Vec3::NEG_Z * distance) * Mat4::from_quat(turn.inverse()),
    )
}
