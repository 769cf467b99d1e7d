//! Floats to the nearest of a file's levels.

use std::sync::LazyLock;

use super::Depth;

/// So many that no two steps between 8-bit sRGB levels fall in one bucket.
const BUCKETS: usize = 4096;

/// For each bucket of linear values, the sRGB level at its start and the value where the next begins.
static SRGB_STEPS: LazyLock<[(u16, f32); BUCKETS]> = LazyLock::new(|| {
    let steps: Vec<f32> =
        (0..256).map(|level| from_srgb((f64::from(level) + 0.5) / 255.0)).collect();
    std::array::from_fn(|bucket| {
        let start = (bucket as f32 - 0.5) / (BUCKETS - 1) as f32;
        let level = steps.partition_point(|&step| step <= start);
        (level as u16, steps[level])
    })
});

/// Appends the level of each value. Values outside 0..1 are clipped.
pub(super) fn quantize(values: &[f32], is_srgb: bool, depth: Depth, levels: &mut Vec<u16>) {
    let top = if depth == Depth::Eight { 255.0 } else { 65_535.0 };
    let values = values.iter().copied();
    match (is_srgb, depth) {
        (false, _) => levels.extend(values.map(|value| nearest(value, top))),
        (true, Depth::Sixteen) => levels.extend(values.map(|value| nearest(to_srgb(value), top))),
        (true, Depth::Eight) => {
            let steps = &*SRGB_STEPS;
            levels.extend(values.map(|value| {
                let bucket = usize::from(nearest(value, (BUCKETS - 1) as f32));
                let (level, next) = steps[bucket % BUCKETS];
                level + u16::from(value.min(1.0) >= next)
            }));
        }
    }
}

/// [`quantize`], with noise of up to half a level added first, so that a shallow gradient keeps its
/// mean and shows no bands. The noise depends only on a pixel's place, and leaves exact levels be.
pub(super) fn dither(
    values: &[f32],
    places: impl Iterator<Item = [i64; 2]>,
    is_srgb: bool,
    depth: Depth,
    levels: &mut Vec<u16>,
) {
    let top = if depth == Depth::Eight { 255.0 } else { 65_535.0 };
    // As 32-bit fractions, whose products wrap as the sequence does.
    let [across, down] = crate::R2.map(|step| (step * 2_f64.powi(32)) as u32);
    levels.extend(values.iter().zip(places).map(|(&value, [x, y])| {
        let turn = across.wrapping_mul(x as u32).wrapping_add(down.wrapping_mul(y as u32));
        // A little under a level wide, or rounding could carry a value that is on one to the next.
        let noise = 0.98 * (turn as f32 / 2_f32.powi(32) - 0.5);
        let value = value.clamp(0.0, 1.0);
        nearest(if is_srgb { to_srgb(value) } else { value } + noise / top, top)
    }));
}

fn nearest(value: f32, top: f32) -> u16 {
    // Adding 2²³ leaves the rounded number in the low bits. Unlike a cast, it vectorises.
    (value.clamp(0.0, 1.0) * top + 8_388_608.0).to_bits() as u16
}

/// The sRGB encoding of a linear value.
pub fn to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

fn from_srgb(encoded: f64) -> f32 {
    (if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) })
        as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_srgb_table_gives_the_nearest_level() {
        let values: Vec<f32> = (-1000..1_001_000).map(|step| step as f32 / 1e6).collect();
        let mut levels = Vec::new();
        quantize(&values, true, Depth::Eight, &mut levels);
        for (value, level) in values.into_iter().zip(levels) {
            let exact = 255.0 * to_srgb(value.clamp(0.0, 1.0));
            assert!((f32::from(level) - exact).abs() < 0.5001, "{value} gave {level}");
        }
    }
}
