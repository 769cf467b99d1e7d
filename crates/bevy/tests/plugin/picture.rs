//! What the camera saw.

use bevy::prelude::*;

/// Pixels along a side.
pub(crate) const SIDE: usize = 128;

/// The camera looks down on x and z from −1 to 1, with x to the right and z down.
pub(crate) struct Picture(pub(crate) Image);

impl Picture {
    /// The centre of each pixel, on the plane y = 0.
    pub(crate) fn places() -> impl Iterator<Item = Vec3> {
        let centre = |index: usize| (index as f32 + 0.5) * 2.0 / SIDE as f32 - 1.0;
        (0..SIDE * SIDE)
            .map(move |index| Vec3::new(centre(index % SIDE), 0.0, centre(index / SIDE)))
    }

    /// The linear colour over a place.
    pub(crate) fn at(&self, place: Vec3) -> Vec3 {
        let pixel = ((place.xz() + 1.0) * 0.5 * SIDE as f32).as_uvec2();
        self.0.get_color_at(pixel.x, pixel.y).unwrap().to_linear().to_vec3()
    }

    /// Leaves it in `target/tmp`, to look at.
    pub(crate) fn keep(self, name: &str) -> Self {
        let path = format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR"));
        self.0.clone().try_into_dynamic().unwrap().save(path).unwrap();
        self
    }

    pub(crate) fn centre(&self) -> Vec3 {
        self.at(Vec3::ZERO)
    }

    /// The mean over pixels of the largest difference in a channel from `expected`.
    pub(crate) fn distance(&self, expected: impl Fn(Vec3) -> Vec3) -> f32 {
        let distance = |place| (self.at(place) - expected(place)).abs().max_element();
        Self::places().map(distance).sum::<f32>() / (SIDE * SIDE) as f32
    }

    /// [`Self::distance`] from another picture, between their means over blocks of `side` pixels.
    pub(crate) fn blurred_distance(&self, other: &Self, side: usize) -> f32 {
        let across = SIDE / side;
        let mut sums = vec![Vec3::ZERO; across * across];
        for (pixel, place) in Self::places().enumerate() {
            sums[pixel / SIDE / side * across + pixel % SIDE / side] +=
                self.at(place) - other.at(place);
        }
        sums.iter().map(|sum| sum.abs().max_element()).sum::<f32>() / (SIDE * SIDE) as f32
    }

    /// [`Self::distance`] from its own mean.
    pub(crate) fn contrast(&self) -> f32 {
        let sum: Vec3 = Self::places().map(|place| self.at(place)).sum();
        self.distance(|_| sum / (SIDE * SIDE) as f32)
    }
}

#[track_caller]
pub(crate) fn assert_near(found: Vec3, expected: [f32; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 0.01), "{found} is not {expected:?}");
}
