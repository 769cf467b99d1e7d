//! Between linear light and sRGB.

use crate::nodes::prelude::*;

/// The sRGB transfer function. Its straight part goes on below 0, and its curve above 1.
pub(crate) fn to_srgb(linear: Traced) -> Traced {
    const KNEE: f32 = 0.003_130_8;
    let curve = (linear.at_least(KNEE).log2() * (1.0 / 2.4)).exp2().affine(1.055, -0.055);
    linear.if_less(linear.constant(KNEE), linear * 12.92, curve)
}

pub(crate) fn from_srgb(encoded: Traced) -> Traced {
    const KNEE: f32 = 0.040_45;
    let base = encoded.at_least(KNEE).affine(1.0 / 1.055, 0.055 / 1.055);
    encoded.if_less(
        encoded.constant(KNEE),
        encoded * (1.0 / 12.92),
        (base.log2() * 2.4).exponential(),
    )
}
