//! A buffer's texels in memory.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use super::Threads;
use crate::code::Edge;
use crate::number::Interval;

/// The side of the blocks of texels whose ranges are kept for bounds.
const BLOCK: usize = 16;

/// A picture with one float for each texel, row after row.
#[derive(Debug)]
pub struct Plane {
    size: [usize; 2],
    texels: Vec<f32>,
    /// The range of each block.
    ranges: OnceLock<Vec<Interval>>,
}

impl Plane {
    /// # Panics
    /// If there is not a texel for each place, or there is no place.
    pub fn new(size: [usize; 2], texels: Vec<f32>) -> Self {
        assert!(texels.len() == size[0] * size[1] && !texels.is_empty(), "a texel for each place");
        Self { size, texels, ranges: OnceLock::new() }
    }

    /// `count` planes that `fill` writes, starting from zeros. It is given the first row of a band of
    /// up to `rows`, and that band of each plane.
    pub fn from_bands(
        size @ [width, height]: [usize; 2],
        count: usize,
        (rows, threads): (usize, Threads),
        fill: impl Fn(usize, &mut [&mut [f32]]) + Sync,
    ) -> Vec<Self> {
        let mut all: Vec<Vec<f32>> = (0..count).map(|_| vec![0.0; width * height]).collect();
        let mut planes: Vec<_> = all.iter_mut().map(|all| all.chunks_mut(rows * width)).collect();
        let bands = (0..height).step_by(rows).map(|top| {
            (top, planes.iter_mut().filter_map(Iterator::next).collect::<Vec<&mut [f32]>>())
        });
        threads.for_each(bands, |(top, mut bands)| fill(top, &mut bands));
        all.into_iter().map(|texels| Self::new(size, texels)).collect()
    }

    /// A plane that `fill` writes, starting from zeros. It is given each row's number and texels,
    /// and a scratch buffer that it may leave in any state.
    pub fn from_rows(
        size: [usize; 2],
        threads: Threads,
        fill: impl Fn(usize, &mut [f32], &mut Vec<f32>) + Sync,
    ) -> Self {
        // Enough texels to repay starting a thread.
        let rows = (1_usize << 16).div_ceil(size[0]);
        let mut planes = Self::from_bands(size, 1, (rows, threads), |top, bands| {
            let mut scratch = Vec::new();
            for (row, texels) in bands[0].chunks_mut(size[0]).enumerate() {
                fill(top + row, texels, &mut scratch);
            }
        });
        planes.remove(0)
    }

    /// Its width and height.
    #[inline(always)]
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// All its texels.
    #[inline(always)]
    pub fn texels(&self) -> &[f32] {
        &self.texels
    }

    /// A row, which may lie beyond it.
    #[inline(always)]
    pub fn row(&self, row: i64, edge: Edge) -> &[f32] {
        &self.texels[edge.texel(row, self.size[1]) * self.size[0]..][..self.size[0]]
    }

    /// A texel, which may lie beyond it.
    #[inline(always)]
    pub fn texel(&self, [column, row]: [i64; 2], edge: Edge) -> f32 {
        self.row(row, edge)[edge.texel(column, self.size[0])]
    }

    /// The least and the greatest texel.
    pub fn range(&self) -> Interval {
        self.ranges().iter().copied().reduce(Interval::union).expect("it has a texel")
    }

    /// A range that holds the texels which a read uses anywhere in `region`. After [`Self::range`],
    /// this does not allocate.
    pub fn range_near(&self, region: [Interval; 2], edge: Edge) -> Interval {
        let [columns, rows] = [0, 1].map(|axis| runs(region[axis], self.size[axis], edge));
        let blocks = |runs: &[RangeInclusive<usize>; 2]| {
            runs.clone().into_iter().flat_map(|run| run.start() / BLOCK..=run.end() / BLOCK)
        };
        let (ranges, across) = (self.ranges(), self.size[0].div_ceil(BLOCK));
        let all = blocks(&rows).flat_map(|row| blocks(&columns).map(move |at| row * across + at));
        all.map(|block| ranges[block]).reduce(Interval::union).expect("a run has a texel")
    }

    fn ranges(&self) -> &[Interval] {
        self.ranges.get_or_init(|| {
            let (width, mut ranges) = (self.size[0], Vec::new());
            for band in self.texels.chunks(BLOCK * width) {
                let (mut lows, mut highs) = (band[..width].to_vec(), band[..width].to_vec());
                for row in band.chunks(width) {
                    for ((low, high), &texel) in lows.iter_mut().zip(&mut highs).zip(row) {
                        (*low, *high) = (low.min(texel), high.max(texel));
                    }
                }
                ranges.extend(lows.chunks(BLOCK).zip(highs.chunks(BLOCK)).map(|(lows, highs)| {
                    let low = lows.iter().copied().fold(f32::MAX, f32::min);
                    Interval::new(low, highs.iter().copied().fold(f32::MIN, f32::max))
                }));
            }
            ranges
        })
    }
}

/// The texels that reads in `range` use along a side of `count`, as two runs that may be the same.
fn runs(range: Interval, count: usize, edge: Edge) -> [RangeInclusive<usize>; 2] {
    let first = (range.low.floor() as i64).saturating_sub(1);
    let last = (range.high.floor() as i64).saturating_add(2);
    let (start, end) = (edge.texel(first, count), edge.texel(last, count));
    // Beyond 2²⁴ a float no longer tells texels apart.
    let is_all = last.saturating_sub(first) >= count as i64 || range.size() > 1e7;
    match edge {
        Edge::Repeat if is_all => [0..=count - 1, 0..=0],
        _ if start <= end => [start..=end, end..=end],
        _ => [start..=count - 1, 0..=end],
    }
}
