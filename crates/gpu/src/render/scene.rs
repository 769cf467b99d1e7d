//! What the renderer's shaders are told of a sample.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec2, Mat4, Quat, UVec2, Vec2, Vec3, Vec4};

use super::view::{magnified, orbit};
use super::{Material, Model, Placement, Shot};

/// The steps of the R2 sequence, whose multiples cover a pixel evenly.
const R2: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);
/// How far the shadow map reaches from the middle of the unit sphere, whose shape can outgrow it a little.
const SHADOW_REACH: f64 = 1.2;

/// `surface.wgsl` has the same struct. Lengths are those of the unit sphere, which the shape is fitted into.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Scene {
    camera: Mat4,
    unproject: Mat4,
    shadow: Mat4,
    eye: Vec3,
    /// The height of the ground.
    floor: f32,
    /// The direction towards the key light.
    key: Vec3,
    key_width: f32,
    key_color: Vec3,
    exposure: f32,
    /// The model's own place and length that become the unit sphere.
    center: Vec3,
    radius: f32,
    /// The middle and the half size of the part that is drawn, in the whole picture's clip space.
    window: Vec4,
    /// The cosine and sine of the environment's turn.
    turn: Vec2,
    /// The height that is shown as black, and how far above it white is.
    heights: Vec2,
    /// What a unit of displacement is in the model's own length, and how far in it may go.
    relief_scale: f32,
    depth: f32,
    /// How much the key light's shadow darkens the ground.
    ground_shadow: f32,
    sample_number: u32,
    channel: u32,
    tone_map: u32,
    is_studio: u32,
    /// Whether a layer has been drawn behind this one.
    pub(super) has_under: u32,
    /// This sample's share of the mean so far.
    pub(super) weight: f32,
    padding: [f32; 3],
}

impl Scene {
    /// `corner` and `size` are those of the part of the picture that is drawn.
    pub(super) fn new(
        shot: &Shot,
        material: &Material,
        [corner, size]: [[u32; 2]; 2],
        sample_number: u32,
    ) -> Self {
        let Shot { view, framing, environment, model, .. } = shot;
        let [corner, size, whole] = [corner, size, shot.size].map(|it| UVec2::from(it).as_dvec2());
        let clip = |pixels: DVec2| (2.0 * pixels / whole - 1.0) * DVec2::new(1.0, -1.0);
        let jitter = (R2 * f64::from(sample_number) + 0.5).fract() - 0.5;
        let (eye, projection) = view.camera(shot.size, framing);
        let camera = magnified(clip(corner + 0.5 * size + jitter), whole / size) * projection;

        let turn = (view.rotation + if environment.follows_view { view.light_yaw } else { 0.0 })
            .to_radians();
        let own = if environment.is_studio() {
            orbit(view.light_yaw, view.light_pitch, 0.0).0.as_vec3()
        } else {
            environment.key
        };
        let key = Quat::from_rotation_y(turn) * own;
        let look =
            orbit(key.x.atan2(key.z).to_degrees(), key.y.clamp(-1.0, 1.0).asin().to_degrees(), 0.0)
                .1;
        let reach = SHADOW_REACH;
        let [low, high] = if material.has_displacement { framing.range } else { [0.0, 1.0] };
        let (middle, half) = (clip(corner + 0.5 * size).as_vec2(), (size / whole).as_vec2());
        Self {
            camera: camera.as_mat4(),
            unproject: camera.inverse().as_mat4(),
            shadow: (DMat4::orthographic_rh(-reach, reach, -reach, reach, -reach, reach) * look)
                .as_mat4(),
            eye: eye.as_vec3(),
            floor: framing.floor - 0.005,
            key,
            key_width: environment.key_width,
            key_color: environment.key_color,
            exposure: view.exposure.clamp(-60.0, 60.0).exp2(),
            center: framing.center,
            radius: framing.radius,
            window: Vec4::new(middle.x, middle.y, half.x, half.y),
            turn: Vec2::from_angle(turn),
            heights: Vec2::new(low, (high - low).max(1e-9)),
            relief_scale: if view.displace {
                material.relief_scale(model, shot.placement)
            } else {
                0.0
            },
            depth: model.depth.min(1e9),
            ground_shadow: if view.ground { environment.key_share.clamp(0.01, 0.7) } else { 0.0 },
            sample_number,
            channel: view.channel as u32,
            tone_map: view.tone_map as u32,
            is_studio: environment.is_studio().into(),
            has_under: 0,
            weight: 1.0,
            padding: [0.0; 3],
        }
    }
}

impl Material {
    /// How far a displacement of 1 moves a vertex of `model`.
    pub(super) fn relief_scale(&self, model: &Model, placement: Placement) -> f32 {
        (if self.is_solid { 1.0 } else { model.tile }) / placement.scale as f32
    }
}
