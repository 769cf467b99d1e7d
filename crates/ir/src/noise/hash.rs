//! The hashes. Every saved graph's look depends on each constant here.
//!
//! The integer hash mixes a lattice point's column and its row into two keys, and multiplies their
//! exclusive or. Neighbours share keys, so a further corner costs one multiplication. Each key is a
//! bijection of its coordinate, so the field has no period; z, time and the seed enter through an
//! exclusive or between multiplications, so they give new fields rather than shifted ones.

use super::lattice::{LatticePoint, Layout, Site, SiteHash};
use crate::number::Number;

/// What a lattice value of 1 is stored as. Noises divide once, after interpolating.
pub const UNIT: f32 = (1 << 24) as f32;

/// The largest size of a word read as a signed number.
pub(super) const SIGNED_UNIT: f32 = (1u32 << 31) as f32;

/// What one step along each axis adds to a word before it is mixed.
pub(crate) const STRIDES: [u32; 3] = [0x9e37_79b1, 0x85eb_ca6b, 0xc2b2_ae35];

const KEY_MULTIPLIERS: [u32; 3] = [0x21f0_aaad, 0x735a_2d97, 0x7feb_352d];

/// The last multipliers, one for each number drawn from a point. Of 200,000 odd words these left
/// the least correlation between the products of two keys that differ by a fixed exclusive or.
const STREAMS: [u32; 4] = [0x546c_4dd3, 0x5393_76a3, 0x51d6_4e5b, 0x4e6b_915b];

/// How lattice coordinates become a random value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Algorithm {
    /// The integer hash, which is the same on every device.
    Integer,
    /// The `fract(sin(dot(…)))` hash of many shaders.
    Sine,
    /// A shader hash made of `fract` and products.
    Fract,
}

/// Mixes a word's bits thoroughly, with the constants of Chris Wellons's `lowbias32`. Zero stays
/// zero, which the float hashes rely on.
pub fn scramble<N: Number>(word: N) -> N {
    let word = word.xor(word.shift_right(16)).word_multiply(word.word(0x7feb_352d));
    let word = word.xor(word.shift_right(15)).word_multiply(word.word(0x846c_a68b));
    word.xor(word.shift_right(16))
}

/// The key of a coordinate, from its mixed stride.
#[inline(always)]
pub(super) fn key<N: Number, const AXIS: usize>(mixed: N, seed: N) -> N {
    mixed.xor(seed).word_multiply(seed.word(KEY_MULTIPLIERS[AXIS]))
}

/// The seed of the 2D layer that a point is in.
#[inline(always)]
fn layer<N: Number, L: Layout>(point: &LatticePoint<N>, seed: N) -> N {
    if const { L::AXES == 3 } { key::<N, 2>(point[2].mixed, seed) } else { seed }
}

/// A point's keys joined, from which each of its random words takes one multiplication.
#[derive(Clone, Copy)]
pub(super) struct PointKey<N>(N);

impl<N: Number> PointKey<N> {
    #[inline(always)]
    pub(super) fn new<L: Layout>(point: &LatticePoint<N>, seed: N) -> Self {
        Self::in_layer(point, layer::<N, L>(point, seed))
    }

    #[inline(always)]
    fn in_layer(point: &LatticePoint<N>, layer: N) -> Self {
        Self(point[0].mixed.xor(key::<N, 1>(point[1].mixed, layer)))
    }

    /// One of the point's random words. The high bits are the good ones.
    #[inline(always)]
    pub(super) fn random<const STREAM: usize>(self) -> N {
        self.0.word_multiply(self.0.word(STREAMS[STREAM]))
    }
}

#[derive(Clone, Copy)]
pub(super) struct IntegerHash;

impl SiteHash for IntegerHash {
    fn site(self) -> Site {
        Site::Value(Algorithm::Integer)
    }

    #[inline(always)]
    fn hash_site<N: Number, L: Layout>(self, point: &LatticePoint<N>, seed: N) -> [N; 3] {
        [PointKey::new::<L>(point, seed).random::<0>().shift_right(8).to_float(); 3]
    }
}

/// See [`Site::Centered`].
#[derive(Clone, Copy)]
pub(super) struct CenteredHash;

impl SiteHash for CenteredHash {
    fn site(self) -> Site {
        Site::Centered
    }

    /// A word with its top bit flipped, read as signed, is the word less 2³¹. All the multipliers are
    /// odd, so flipping that bit of the layer's seed flips it in every corner's word.
    #[inline(always)]
    fn hash_site<N: Number, L: Layout>(self, point: &LatticePoint<N>, seed: N) -> [N; 3] {
        let flipped = layer::<N, L>(point, seed).xor(seed.word(1 << 31));
        [PointKey::in_layer(point, flipped).random::<0>().to_float(); 3]
    }
}

/// The two hashes that 2D shaders commonly use. Each step is rounded apart, as theirs are.
#[derive(Clone, Copy)]
pub(super) struct FloatHash(pub(super) Algorithm);

impl SiteHash for FloatHash {
    const NOISE_AXES: usize = 0;

    fn site(self) -> Site {
        Site::Value(self.0)
    }

    #[inline(always)]
    fn hash_site<N: Number, L: Layout>(self, point: &LatticePoint<N>, seed: N) -> [N; 3] {
        // They take no seed, so the seed and z move the cell, by up to 1,023 along each axis.
        let layer = layer::<N, L>(point, seed);
        let x = point[0].value + layer.shift_right(22).to_float();
        let low = layer.word_multiply(seed.word(1 << 10));
        let y = point[1].value + low.shift_right(22).to_float();
        let value = if self.0 == Algorithm::Sine {
            fract((x * x.constant(127.1) + y * y.constant(311.7)).sin() * x.constant(43_758.547))
        } else {
            let (x, y) = (fract(x * x.constant(123.34)), fract(y * y.constant(456.21)));
            let shift = x * (x + x.constant(45.32)) + y * (y + y.constant(45.32));
            fract((x + shift) * (y + shift))
        };
        [value * value.constant(UNIT); 3]
    }
}

#[inline(always)]
fn fract<N: Number>(value: N) -> N {
    value - value.floor()
}
