//! How a picture is taken: the camera, the light and what is shown.

use glam::{DMat4, DQuat, DVec2, DVec3};

use super::{Form, Framing, Shape};

/// Half the field of view across the picture's shorter side, in degrees.
const HALF_FIELD: f64 = 16.0;
/// The room left around a framed shape.
const MARGIN: f64 = 1.05;
/// How far from its middle a shape is still drawn, in its [`Framing`]'s radii. An edit can outgrow that.
const REACH: f64 = 2.0;

macro_rules! keywords {
    ($(#[$about:meta])* $name:ident { $($(#[$help:meta])* $variant:ident $keyword:literal,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub enum $name {
            $($(#[$help])* $variant,)*
        }

        impl $name {
            /// All of them, the default first.
            pub const ALL: [Self; [$($keyword),*].len()] = [$(Self::$variant),*];

            /// Its name on the command line.
            pub const fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $keyword,)*
                }
            }
        }
    };
}
pub(super) use keywords;

keywords! {
    /// What is drawn on the shape. `shade.wgsl` numbers them in this order.
    Channel {
        /// The whole material in the light.
        Lit "lit",
        /// The base colour.
        Albedo "albedo",
        /// The normal in tangent space, as a normal map stores it.
        Normal "normal",
        /// Perceptual roughness.
        Roughness "roughness",
        /// 1 for metal.
        Metallic "metallic",
        /// Ambient occlusion.
        Ao "ao",
        /// The displacement from its least to its greatest or, if there is none, the height.
        Height "height",
        /// The light given off.
        Emission "emission",
        /// The opacity.
        Opacity "opacity",
    }
}

keywords! {
    /// How light is fitted to a screen. `shade.wgsl` numbers them in this order.
    ToneMap {
        /// Keeps colours as they are until they near white.
        Neutral "neutral",
        /// The film curve of many games.
        Aces "aces",
        /// A fit to Blender's default.
        Agx "agx",
        /// Clips at white.
        None "none",
    }
}

/// The settings of one picture. Angles are in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct View {
    /// Whether the displacement moves the vertices.
    pub displace: bool,
    /// The camera's turn about the vertical: 0 stands at +z and 90 at +x.
    pub yaw: f32,
    /// The camera's height above the horizon: 90 looks straight down.
    pub pitch: f32,
    /// How much the lens magnifies, up to [`Self::MOST_ZOOM`]. At 1 the shape just fits.
    pub zoom: f32,
    /// What is in the middle of the picture: right and up from the middle at a zoom of 1, in halves of
    /// the shorter side.
    pub center: [f32; 2],
    /// Whether the frame fits the shape's outline as seen from here. Otherwise it leaves room for
    /// every turn, so that the shape keeps its size while the camera orbits.
    pub tight: bool,
    /// Where a built-in environment's key light stands, measured like `yaw`.
    pub light_yaw: f32,
    /// The height of the studio's key light above the horizon.
    pub light_pitch: f32,
    /// Turns the whole environment, like `yaw`.
    pub rotation: f32,
    /// In stops.
    pub exposure: f32,
    /// How light is fitted to the screen.
    pub tone_map: ToneMap,
    /// What is drawn on the shape.
    pub channel: Channel,
    /// Whether the shape casts a shadow on a ground beneath it.
    pub ground: bool,
}

impl View {
    /// Closer than this, the 32-bit floats of a triangle's UVs would show their steps.
    pub const MOST_ZOOM: f32 = 1000.0;

    /// A flattering view of `form`.
    pub fn new(form: &Form) -> Self {
        let (yaw, pitch, light_yaw, light_pitch) = match form {
            // From behind, where a flat plane mirrors it.
            Form::Shape(Shape::Plane) => (12.0, 50.0, -152.0, 42.0),
            Form::Shape(Shape::Sphere) => (0.0, 8.0, -48.0, 34.0),
            Form::Shape(Shape::Cylinder) => (0.0, 20.0, -48.0, 30.0),
            Form::Shape(Shape::Cube) | Form::Model(_) => (34.0, 26.0, -24.0, 38.0),
        };
        Self {
            displace: true,
            yaw,
            pitch,
            zoom: 1.0,
            center: [0.0; 2],
            tight: true,
            light_yaw,
            light_pitch,
            rotation: 0.0,
            exposure: 0.0,
            tone_map: ToneMap::Neutral,
            channel: Channel::Lit,
            ground: true,
        }
    }

    /// The eye, and the projection of a shape that has been fitted into the unit sphere.
    pub(super) fn camera(&self, [width, height]: [u32; 2], framing: &Framing) -> (DVec3, DMat4) {
        let (half_field, aspect) = (HALF_FIELD.to_radians(), f64::from(width) / f64::from(height));
        let distance = MARGIN / half_field.sin();
        let field = 2.0 * (half_field.tan() / aspect.min(1.0)).atan();
        let (direction, look) = orbit(self.yaw, self.pitch, distance);
        let mut projection =
            DMat4::perspective_rh(field, aspect, distance - REACH, distance + REACH) * look;
        if self.tight {
            let places = framing
                .outline
                .iter()
                .map(|at| projection.project_point3(at.as_dvec3()).truncate());
            let (low, high) = places
                .fold((DVec2::MAX, DVec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
            let zoom = 2.0 / (MARGIN * (high - low).max_element().max(0.1));
            projection = magnified(0.5 * (low + high), DVec2::splat(zoom)) * projection;
        }
        let center = DVec2::from(self.center.map(f64::from))
            * DVec2::new(aspect.recip(), aspect).min(DVec2::ONE);
        let zoom = DVec2::splat(self.zoom.clamp(0.01, Self::MOST_ZOOM).into());
        (direction * distance, magnified(center, zoom) * projection)
    }

    /// The length in the unit sphere that a pixel covers, about.
    pub(super) fn pixel(&self, size: [u32; 2]) -> f32 {
        2.0 * MARGIN as f32 / (size[0].min(size[1]) as f32 * self.zoom)
    }
}

/// Brings `center` to the middle of clip space, and scales about it.
pub(super) fn magnified(center: DVec2, zoom: DVec2) -> DMat4 {
    DMat4::from_scale(zoom.extend(1.0)) * DMat4::from_translation((-center).extend(0.0))
}

/// The direction of an observer who faces the origin, and the transform into what they see.
pub(super) fn orbit(yaw: f32, pitch: f32, distance: f64) -> (DVec3, DMat4) {
    let [yaw, pitch] = [yaw, pitch].map(|angle| f64::from(angle).to_radians());
    let turn = DQuat::from_rotation_y(yaw) * DQuat::from_rotation_x(-pitch);
    (
        turn * DVec3::Z,
        DMat4::from_translation(DVec3::NEG_Z * distance) * DMat4::from_quat(turn.inverse()),
    )
}
