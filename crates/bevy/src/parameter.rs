//! What a game sets a graph's parameters to.

use bevy::prelude::*;

/// A number, a vector or a colour. One number fills a whole vector.
#[derive(Clone, Debug, PartialEq)]
pub enum ParameterValue {
    /// One number, or as many as the parameter has.
    Numbers(Vec<f32>),
    /// For a parameter of three or four numbers.
    Color(LinearRgba),
}

impl ParameterValue {
    /// Its numbers, for a parameter that has `width`.
    pub(crate) fn numbers(&self, width: usize) -> Vec<f32> {
        match self {
            Self::Numbers(numbers) => numbers.clone(),
            Self::Color(color) if width == 4 => color.to_f32_array().into(),
            Self::Color(color) => color.to_f32_array_no_alpha().into(),
        }
    }
}

impl From<f32> for ParameterValue {
    fn from(number: f32) -> Self {
        Self::Numbers(vec![number])
    }
}

impl From<Color> for ParameterValue {
    fn from(color: Color) -> Self {
        Self::Color(color.into())
    }
}

macro_rules! from_vectors {
    ($($vector:ty),*) => {$(
        impl From<$vector> for ParameterValue {
            fn from(vector: $vector) -> Self {
                Self::Numbers(vector.to_array().into())
            }
        }
    )*};
}

from_vectors!(Vec2, Vec3, Vec4);
