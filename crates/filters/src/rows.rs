//! Arithmetic on whole rows of texels, in SIMD vectors.
//!
//! No filter fuses a product with a sum, so that each gives the same bits on every CPU.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use matgraph_ir::code::Edge;

/// The vectors that are worked on side by side.
const GROUP: usize = 8;

/// A mask counts as set above this.
pub(crate) const LEVEL: f32 = 0.5;

/// `result = Σ weight × row`
pub(crate) fn weighted_sum(result: &mut [f32], terms: &[(&[f32], f32)]) {
    dispatch!(Level::new(), simd => weighted_sum_on(simd, result, terms));
}

#[inline(always)]
fn weighted_sum_on<S: Simd>(simd: S, result: &mut [f32], terms: &[(&[f32], f32)]) {
    let width = S::f32s::LEN;
    let whole = result.len() - result.len() % (GROUP * width);
    for at in (0..whole).step_by(GROUP * width) {
        let mut sums = [S::f32s::splat(simd, 0.0); GROUP];
        for &(row, weight) in terms {
            let (row, weight) = (&row[at..at + GROUP * width], S::f32s::splat(simd, weight));
            for index in 0..GROUP {
                let texels = S::f32s::from_slice(simd, &row[index * width..][..width]);
                sums[index] = texels * weight + sums[index];
            }
        }
        for index in 0..GROUP {
            sums[index].store_slice(&mut result[at + index * width..][..width]);
        }
    }
    for at in whole..result.len() {
        result[at] = terms.iter().map(|(row, weight)| row[at] * weight).sum();
    }
}

/// Makes `result` the greatest of itself and of each `mix(a, b, amount)`, or else the least.
pub(crate) fn extreme(result: &mut [f32], terms: &[(&[f32], &[f32], f32)], is_max: bool) {
    dispatch!(Level::new(), simd => match is_max {
        true => extreme_on::<_, true>(simd, result, terms),
        false => extreme_on::<_, false>(simd, result, terms),
    });
}

#[inline(always)]
fn extreme_on<S: Simd, const IS_MAX: bool>(
    simd: S,
    result: &mut [f32],
    terms: &[(&[f32], &[f32], f32)],
) {
    let width = S::f32s::LEN;
    let whole = result.len() - result.len() % (GROUP * width);
    for (group, result) in result[..whole].chunks_exact_mut(GROUP * width).enumerate() {
        let mut best = [S::f32s::splat(simd, 0.0); GROUP];
        for index in 0..GROUP {
            best[index] = S::f32s::from_slice(simd, &result[index * width..][..width]);
        }
        for &(a, b, amount) in terms {
            let a = &a[group * GROUP * width..][..GROUP * width];
            let b = &b[group * GROUP * width..][..GROUP * width];
            for index in 0..GROUP {
                let mut value = S::f32s::from_slice(simd, &a[index * width..][..width]);
                if amount != 0.0 {
                    let other = S::f32s::from_slice(simd, &b[index * width..][..width]);
                    value = (other - value) * amount + value;
                }
                best[index] = if IS_MAX { best[index].max(value) } else { best[index].min(value) };
            }
        }
        for index in 0..GROUP {
            best[index].store_slice(&mut result[index * width..][..width]);
        }
    }
    for at in whole..result.len() {
        let values = terms.iter().map(|(a, b, amount)| a[at] + (b[at] - a[at]) * amount);
        result[at] = values.fold(result[at], if IS_MAX { f32::max } else { f32::min });
    }
}

/// A bit for each texel of `row` that is above [`LEVEL`], from each word's lowest bit up.
pub(crate) fn set_bits(row: &[f32]) -> Vec<u64> {
    dispatch!(Level::new(), simd => set_bits_on(simd, row))
}

#[inline(always)]
fn set_bits_on<S: Simd>(simd: S, row: &[f32]) -> Vec<u64> {
    // One more, so that there is always a clear bit past the end.
    let (mut words, width) = (vec![0; row.len() / 64 + 1], S::f32s::LEN);
    for (index, texels) in row.chunks_exact(width).enumerate() {
        let is_set = S::f32s::from_slice(simd, texels).simd_gt(S::f32s::splat(simd, LEVEL));
        words[index * width / 64] |= is_set.to_bitmask() << (index * width % 64);
    }
    for at in row.len() - row.len() % width..row.len() {
        words[at / 64] |= u64::from(row[at] > LEVEL) << (at % 64);
    }
    words
}

/// The places of the bits that are set in a word.
pub(crate) fn places(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

/// Fills what lies before and after the `width` texels of a row that starts at `start` in `line`.
pub(crate) fn pad(line: &mut [f32], start: usize, width: usize, edge: Edge) {
    for at in (0..start).chain(start + width..line.len()) {
        line[at] = line[start + edge.texel(at as i64 - start as i64, width)];
    }
}

/// Copies the texels of `row` from `first` on, which may lie beyond it, until `line` is full.
pub(crate) fn copy_shifted(mut line: &mut [f32], row: &[f32], mut first: i64, edge: Edge) {
    while !line.is_empty() {
        let at = edge.texel(first, row.len());
        let is_held = edge == Edge::Clamp && at as i64 != first;
        let length = match is_held {
            true if first < 0 => first.unsigned_abs() as usize,
            true => line.len(),
            false => row.len() - at,
        };
        let (part, rest) = line.split_at_mut(length.min(line.len()));
        if is_held {
            part.fill(row[at])
        } else {
            part.copy_from_slice(&row[at..][..part.len()])
        }
        (line, first) = (rest, first + length as i64);
    }
}
