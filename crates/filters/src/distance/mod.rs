//! The Euclidean distance to a mask's outline, which lies between texels.
//!
//! The picture is cut into ever smaller squares. Each keeps only those segments of its parent's that
//! can be the nearest to one of its texels, and the smallest then measure to all that they have.

mod contour;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use matgraph_ir::code::Edge;
use matgraph_ir::number::Interval;
use matgraph_ir::pipeline::{Filter, Plane, Threads};

use crate::rows::{LEVEL, places};
use contour::Segment;

/// The side of the smallest squares.
const LEAF: usize = 8;

/// The parts that a square's side is cut into.
const SPLIT: usize = 4;

/// The most of the largest squares along a side.
const MOST_CELLS: usize = 16;

/// Segments are compared by their middles, as if from squares that are this much wider each way.
const SLACK: f32 = 0.75;

/// The floats in the widest vector.
const PADDING: usize = 16;

/// The distance to where its input crosses 0.5, negative where it is above; then the x and y of the
/// way there. With no crossing the distance is the picture's diagonal. All are multiplied by `texel`.
#[derive(Clone, Copy, Debug)]
pub struct Distance {
    /// What lies beyond the mask.
    pub edge: Edge,
    /// A texel's side.
    pub texel: f32,
    /// The length of the picture's diagonal.
    pub diagonal: f32,
}

impl Filter for Distance {
    fn sizes(&self, inputs: &[[usize; 2]]) -> Vec<[usize; 2]> {
        vec![inputs[0]; 3]
    }

    fn bounds(&self, _: usize, _: &[Interval]) -> Interval {
        Interval::new(-self.diagonal, self.diagonal)
    }

    fn run(&self, inputs: &[&Plane], wanted: &[usize], threads: Threads) -> Vec<Plane> {
        let (mask, size) = (inputs[0], inputs[0].size());
        let mut side = LEAF;
        while side * MOST_CELLS < size[0].max(size[1]) {
            side *= SPLIT;
        }
        let outline = Outline::new(mask, self.edge, side, threads);
        Plane::from_bands(size, wanted.len(), (side, threads), |top, bands| {
            let mut band =
                Band { filter: self, mask, segments: &outline.segments, wanted, top, bands };
            let mut lists: Vec<Candidates> = (0..=side.ilog2()).map(|_| <_>::default()).collect();
            for left in (0..size[0]).step_by(side) {
                outline.gather([left, top], side, &mut lists[0]);
                band.square([left, top], side, &mut lists);
            }
        })
    }
}

/// A mask's segments, sorted into the largest squares.
struct Outline {
    segments: Vec<Segment>,
    /// Each square that has any, and in a tile its eight nearest copies.
    bins: Vec<Bin>,
}

struct Bin {
    corner: [f32; 2],
    /// From the square itself to this copy.
    shift: [f32; 2],
    segments: std::ops::Range<usize>,
}

impl Outline {
    fn new(mask: &Plane, edge: Edge, side: usize, threads: Threads) -> Self {
        let [width, height] = mask.size();
        let rows = threads.map(height.div_ceil(side), |row| {
            let mut bins = vec![Vec::new(); width.div_ceil(side)];
            let rows = row * side..height.min((row + 1) * side);
            contour::trace(mask, edge, rows, |column, segment| bins[column / side].push(segment));
            bins
        });
        let copies: &[f32] = if edge == Edge::Repeat { &[0.0, -1.0, 1.0] } else { &[0.0] };
        let mut outline = Self { segments: Vec::new(), bins: Vec::new() };
        for (row, bins) in rows.into_iter().enumerate() {
            for (column, own) in bins.into_iter().enumerate().filter(|(_, own)| !own.is_empty()) {
                let segments = outline.segments.len()..outline.segments.len() + own.len();
                outline.segments.extend(own);
                for (x, y) in copies.iter().flat_map(|x| copies.iter().map(move |y| (x, y))) {
                    let shift = [x * width as f32, y * height as f32];
                    let corner =
                        [(column * side) as f32 + shift[0], (row * side) as f32 + shift[1]];
                    outline.bins.push(Bin { corner, shift, segments: segments.clone() });
                }
            }
        }
        outline
    }

    /// The segments that may be the nearest to a texel of one of the largest squares.
    fn gather(&self, corner: [usize; 2], side: usize, list: &mut Candidates) {
        let (corner, side) = (corner.map(|part| part as f32), side as f32);
        let middle = |bin: &Bin, index: usize| {
            [0, 1].map(|axis| self.segments[index].middle[axis] + bin.shift[axis])
        };
        // The squared length of what is left of an offset once `side` is added to each part.
        let squared = |from: [f32; 2], to: [f32; 2], side: f32| {
            [0, 1]
                .map(|axis| ((to[axis] - from[axis]).abs() + side).max(0.0).powi(2))
                .iter()
                .sum::<f32>()
        };
        let center = corner.map(|part| part + 0.5 * side);
        let farthest = |bin: &Bin| {
            squared(center, middle(bin, bin.segments.start + bin.segments.len() / 2), 0.5 * side)
        };
        let limit = self.bins.iter().map(farthest).fold(f32::MAX, f32::min);
        list.clear();
        for bin in self.bins.iter().filter(|bin| squared(corner, bin.corner, -side) <= limit) {
            bin.segments.clone().for_each(|index| list.push(middle(bin, index), index as u32));
        }
        list.pad();
    }
}

/// Segments by their middles and numbers. Far middles follow, up to a whole vector.
#[derive(Default)]
struct Candidates {
    xs: Vec<f32>,
    ys: Vec<f32>,
    numbers: Vec<u32>,
}

impl Candidates {
    fn clear(&mut self) {
        self.xs.clear();
        self.ys.clear();
        self.numbers.clear();
    }

    #[inline(always)]
    fn push(&mut self, [x, y]: [f32; 2], number: u32) {
        self.xs.push(x);
        self.ys.push(y);
        self.numbers.push(number);
    }

    fn pad(&mut self) {
        let length = self.numbers.len().next_multiple_of(PADDING);
        self.xs.resize(length, 1e9);
        self.ys.resize(length, 1e9);
    }

    /// Gives `keep` the place of each that the one nearest to a square's centre does not beat all
    /// over that square. There must be one.
    #[inline(always)]
    fn cull<S: Simd>(&self, simd: S, corner: [usize; 2], side: usize, mut keep: impl FnMut(usize)) {
        let (width, half) = (S::f32s::LEN, 0.5 * (side - 1) as f32);
        let [cx, cy] = [corner[0] as f32 + half, corner[1] as f32 + half];
        let mut best = [S::f32s::splat(simd, f32::MAX); 3];
        for (xs, ys) in self.xs.chunks_exact(width).zip(self.ys.chunks_exact(width)) {
            let (x, y) = (S::f32s::from_slice(simd, xs) - cx, S::f32s::from_slice(simd, ys) - cy);
            let squared = x * x + y * y;
            let is_nearer = squared.simd_lt(best[0]);
            best =
                [best[0].min(squared), is_nearer.select(x, best[1]), is_nearer.select(y, best[2])];
        }
        let least = best[0].reduce_min();
        let lane =
            best[0].simd_le(S::f32s::splat(simd, least)).to_bitmask().trailing_zeros() as usize;
        let [nearest_x, nearest_y] = [best[1][lane], best[2][lane]];
        for (vector, (xs, ys)) in
            self.xs.chunks_exact(width).zip(self.ys.chunks_exact(width)).enumerate()
        {
            let (x, y) = (S::f32s::from_slice(simd, xs) - cx, S::f32s::from_slice(simd, ys) - cy);
            // Two squared distances differ by a linear function, which is greatest at a corner.
            let gain = ((x - nearest_x).abs() + (y - nearest_y).abs()) * (2.0 * (half + SLACK));
            let is_kept = (x * x + y * y).simd_le(gain + least);
            for lane in places(is_kept.to_bitmask()) {
                keep(vector * width + lane);
            }
        }
    }
}

/// A row of the largest squares.
struct Band<'a, 'b> {
    filter: &'a Distance,
    mask: &'a Plane,
    segments: &'a [Segment],
    wanted: &'a [usize],
    top: usize,
    bands: &'a mut [&'b mut [f32]],
}

/// For each texel of a smallest square: its distance, and the x and y of the way there.
type Leaf = [[f32; LEAF * LEAF]; 3];

impl Band<'_, '_> {
    /// Fills a square from the first of `lists`. The others are room to work in.
    fn square(&mut self, corner: [usize; 2], side: usize, lists: &mut [Candidates]) {
        let (list, rest) = lists.split_first_mut().expect("there is a list for each size");
        let (part, [width, height]) = ((side / SPLIT).max(LEAF), self.mask.size());
        let along =
            |axis: usize, end: usize| (corner[axis]..end.min(corner[axis] + side)).step_by(part);
        let corners = along(1, height).flat_map(|y| along(0, width).map(move |x| [x, y]));
        if part == LEAF {
            let corners: Vec<[usize; 2]> = corners.collect();
            return dispatch!(Level::new(), simd => self.leaves(simd, &corners, list));
        }
        for corner in corners {
            let own = &mut rest[0];
            own.clear();
            if !list.numbers.is_empty() {
                dispatch!(Level::new(), simd => list.cull(simd, corner, part, |at| own.push([list.xs[at], list.ys[at]], list.numbers[at])));
            }
            own.pad();
            self.square(corner, part, rest);
        }
    }

    #[inline(always)]
    fn leaves<S: Simd>(&mut self, simd: S, corners: &[[usize; 2]], list: &Candidates) {
        let (mut own, mut leaf) = (Vec::new(), [[0.0; LEAF * LEAF]; 3]);
        leaf[0].fill(self.filter.diagonal);
        for &corner in corners {
            if !list.numbers.is_empty() {
                own.clear();
                list.cull(
                    simd,
                    corner,
                    LEAF,
                    #[inline(always)]
                    |at| {
                        let middle =
                            [list.xs[at] - corner[0] as f32, list.ys[at] - corner[1] as f32];
                        own.push(Segment { middle, ..self.segments[list.numbers[at] as usize] });
                    },
                );
                match self.wanted {
                    [0] => measure::<S, false>(simd, &own, self.filter.texel, &mut leaf),
                    _ => measure::<S, true>(simd, &own, self.filter.texel, &mut leaf),
                }
            }
            self.store(corner, &leaf);
        }
    }

    #[inline(always)]
    fn store(&mut self, [left, top]: [usize; 2], leaf: &Leaf) {
        let [width, height] = self.mask.size();
        for (band, &output) in self.bands.iter_mut().zip(self.wanted) {
            for (row, values) in (top..height).zip(leaf[output].as_chunks::<LEAF>().0) {
                let results = &mut band[(row - self.top) * width..][left..width];
                let mask = &self.mask.texels()[row * width..][left..width];
                let signed = |at: usize| {
                    if output == 0 && mask[at] > LEVEL { -values[at] } else { values[at] }
                };
                // A length that is known lets the whole row be one vector.
                if results.len() >= LEAF {
                    let row: [f32; LEAF] = std::array::from_fn(signed);
                    results[..LEAF].copy_from_slice(&row);
                } else {
                    results.iter_mut().enumerate().for_each(|(at, result)| *result = signed(at));
                }
            }
        }
    }
}

/// The column and the row of each texel of a smallest square.
const TEXELS: [[f32; LEAF * LEAF]; 2] = {
    let (mut texels, mut at) = ([[0.0; LEAF * LEAF]; 2], 0);
    while at < LEAF * LEAF {
        (texels[0][at], texels[1][at]) = ((at % LEAF) as f32, (at / LEAF) as f32);
        at += 1;
    }
    texels
};

#[inline(always)]
fn measure<S: Simd, const WITH_WAY: bool>(
    simd: S,
    segments: &[Segment],
    texel: f32,
    leaf: &mut Leaf,
) {
    /// The vectors that are worked on side by side.
    const GROUP: usize = 2;
    let (width, one) = (S::f32s::LEN, S::f32s::splat(simd, 1.0));
    for first in (0..LEAF * LEAF).step_by(GROUP * width) {
        let mut best = [[S::f32s::splat(simd, f32::MAX); 3]; GROUP];
        for Segment { middle, half, inverse } in segments {
            for index in 0..GROUP {
                let at = first + index * width..first + (index + 1) * width;
                let x = S::f32s::from_slice(simd, &TEXELS[0][at.clone()]) - middle[0];
                let y = S::f32s::from_slice(simd, &TEXELS[1][at]) - middle[1];
                let along = (x * inverse[0] + y * inverse[1]).max(-one).min(one);
                let (x, y) = (along * half[0] - x, along * half[1] - y);
                let (squared, best) = (x * x + y * y, &mut best[index]);
                if WITH_WAY {
                    let is_nearer = squared.simd_lt(best[0]);
                    (best[1], best[2]) =
                        (is_nearer.select(x, best[1]), is_nearer.select(y, best[2]));
                }
                best[0] = best[0].min(squared);
            }
        }
        for index in 0..GROUP {
            best[index][0] = best[index][0].sqrt();
            for output in 0..if WITH_WAY { 3 } else { 1 } {
                (best[index][output] * texel)
                    .store_slice(&mut leaf[output][first + index * width..][..width]);
            }
        }
    }
}
