//! The light around a shape: a panorama, and one key light that casts shadows.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use rayon::prelude::*;

use super::skies;
use super::view::keywords;

/// The width of a panorama once it is resampled. Its height is half that.
pub(super) const WIDTH: usize = 1024;
/// The half angle, in radians, of the cone that a sun is looked for in.
const SUN_REACH: f32 = 0.07;
/// A sun is what is brighter than this many times the mean.
const SUN_CONTRAST: f32 = 12.0;

keywords! {
    /// A built-in environment.
    Sky {
        /// A photographer's lamps in a dark room.
        Studio "studio",
        /// A high sun in a blue sky with clouds.
        Daylight "daylight",
        /// A low, warm sun.
        Sunset "sunset",
        /// Even grey light, with no shadows.
        Overcast "overcast",
        /// A room with windows and lamps.
        Interior "interior",
    }
}

/// An equirectangular picture of linear light. Its middle faces +x, and its top is +y.
#[derive(Clone, Debug)]
pub(super) struct Panorama {
    pub(super) width: usize,
    pub(super) texels: Vec<Vec3>,
}

impl Panorama {
    /// Its middle column is at `across` = 0.5.
    pub(super) fn direction([across, down]: [f32; 2]) -> Vec3 {
        let ((sine, cosine), (ring, y)) = ((TAU * (across - 0.5)).sin_cos(), (PI * down).sin_cos());
        Vec3::new(ring * cosine, y, ring * sine)
    }

    fn center(&self, index: usize) -> Vec3 {
        let (column, row) = ((index % self.width) as f32, (index / self.width) as f32);
        Self::direction([column + 0.5, 2.0 * row + 1.0].map(|part| part / self.width as f32))
    }

    /// The solid angle of a texel in a direction.
    fn area(&self, direction: Vec3) -> f32 {
        (TAU / self.width as f32).powi(2) * direction.with_y(0.0).length()
    }

    pub(super) fn of(light: impl Fn(Vec3) -> Vec3 + Sync) -> Self {
        let empty = Self { width: WIDTH, texels: Vec::new() };
        Self {
            texels: (0..WIDTH * WIDTH / 2)
                .into_par_iter()
                .map(|index| light(empty.center(index)))
                .collect(),
            ..empty
        }
    }
}

/// What lights a picture.
#[derive(Clone, Debug)]
pub struct Environment {
    /// All but the key light. The studio has none, since the shader computes it.
    pub(super) panorama: Option<Panorama>,
    /// The direction towards the key light.
    pub(super) key: Vec3,
    /// What a white matte surface that faces it gives back.
    pub(super) key_color: Vec3,
    /// The GGX width of its highlight in a mirror.
    pub(super) key_width: f32,
    /// Its share of all the light on a surface that faces it.
    pub(super) key_share: f32,
    /// Whether it is turned so that its key light, which lies towards +z, stands where the view wants it.
    pub(super) follows_view: bool,
}

impl Environment {
    /// A built-in one.
    pub fn of(sky: Sky) -> Self {
        // The studio's are those of `matgraph_codegen::LIGHTING`.
        let (height, key_color, key_width, key_share) = match sky {
            Sky::Studio => (0.0, [0.97, 0.95, 0.9], 0.025, 0.6),
            Sky::Daylight => (48.0, [0.98, 0.92, 0.8], 0.008, 0.7),
            Sky::Sunset => (14.0, [1.25, 0.72, 0.36], 0.012, 0.5),
            Sky::Overcast => (60.0, [0.0; 3], 0.1, 0.0),
            Sky::Interior => (32.0, [0.55, 0.54, 0.5], 0.05, 0.4),
        };
        let (y, z) = f32::to_radians(height).sin_cos();
        let key = Vec3::new(0.0, y, z);
        let panorama =
            skies::light(sky).map(|light| Panorama::of(|direction| light(direction, key)));
        Self {
            follows_view: panorama.is_some(),
            panorama,
            key,
            key_color: key_color.into(),
            key_width,
            key_share,
        }
    }

    /// From an equirectangular picture of linear RGB, in rows from the top. A sun in it becomes the key light.
    ///
    /// # Panics
    /// If `texels` does not fill `size`, or is empty.
    pub fn from_picture([width, height]: [usize; 2], texels: &[[f32; 3]]) -> Self {
        assert!(texels.len() == width * height && !texels.is_empty(), "a texel for each place");
        let span = |at: usize, own: usize, given: usize| {
            at * given / own..((at + 1) * given / own).max(at * given / own + 1)
        };
        let mean = |index: usize| {
            let (columns, rows) =
                (span(index % WIDTH, WIDTH, width), span(index / WIDTH, WIDTH / 2, height));
            let count = (columns.len() * rows.len()) as f32;
            let all = rows.flat_map(|row| &texels[row * width..][columns.clone()]);
            all.map(|texel| {
                Vec3::from(texel.map(|part| if part > 0.0 { part.min(1e9) } else { 0.0 }))
            })
            .sum::<Vec3>()
                / count
        };
        let mut panorama = Panorama {
            width: WIDTH,
            texels: (0..WIDTH * WIDTH / 2).into_par_iter().map(mean).collect(),
        };
        let directions: Vec<Vec3> = (0..panorama.texels.len())
            .into_par_iter()
            .map(|index| panorama.center(index))
            .collect();
        let powers = || {
            panorama
                .texels
                .iter()
                .zip(&directions)
                .map(|(texel, &at)| (texel.max_element() * panorama.area(at), at))
        };
        let total = powers().map(|(power, _)| f64::from(power)).sum::<f64>() as f32;
        let peak = powers().max_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec3::Y, |(_, at)| at);

        let (ceiling, mut power, mut toward) =
            (SUN_CONTRAST * total / (4.0 * PI), Vec3::ZERO, Vec3::ZERO);
        let mut dimmed = panorama.clone();
        for (texel, &at) in dimmed
            .texels
            .iter_mut()
            .zip(&directions)
            .filter(|(_, at)| at.dot(peak) > SUN_REACH.cos())
        {
            let excess = *texel * (1.0 - ceiling / texel.max_element()).max(0.0);
            (*texel, power, toward) = (
                *texel - excess,
                power + excess * panorama.area(at),
                toward + at * excess.max_element() * panorama.area(at),
            );
        }
        // A lamp that gives little of the light is better seen with its own shape.
        let is_sun = power.max_element() > 0.1 * total;
        if is_sun {
            panorama = dimmed;
        }
        let (key_color, rest) = (
            if is_sun { power / PI } else { Vec3::ZERO },
            (total - power.max_element()) / (4.0 * PI),
        );
        Self {
            panorama: Some(panorama),
            key: toward.normalize_or(peak),
            key_color,
            key_width: 0.008,
            key_share: key_color.max_element() / (key_color.max_element() + rest).max(1e-9),
            follows_view: false,
        }
    }

    pub(super) fn is_studio(&self) -> bool {
        self.panorama.is_none()
    }
}
