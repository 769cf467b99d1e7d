//! Evenly spaced samples.

use std::ops::Range;

use matgraph_ir::number::Interval;
use matgraph_ir::origin::{Blocks, Origin};
use matgraph_ir::pipeline::Frame;

/// The sample positions along one axis: `origin + index × step`, for `count` indices from `first`.
///
/// A part of a grid keeps `origin` and `step`, so it has exactly the positions of the whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    /// The position of index 0.
    pub origin: f64,
    /// The distance between samples.
    pub step: f64,
    /// The first index.
    pub first: i64,
    /// The number of samples.
    pub count: usize,
}

impl Axis {
    /// The centres of `count` pixels that span 0..1.
    pub fn pixels(count: usize) -> Self {
        let step = 1.0 / count as f64;
        Self { origin: 0.5 * step, step, first: 0, count }
    }

    /// `count` samples from `first` to `last`, both included.
    pub fn between(first: f64, last: f64, count: usize) -> Self {
        let step = if count > 1 { (last - first) / (count - 1) as f64 } else { 0.0 };
        Self { origin: first, step, first: 0, count }
    }

    /// A scalar position.
    pub fn at(position: f64) -> Self {
        Self { origin: position, step: 0.0, first: 0, count: 1 }
    }

    /// `count` of these samples, after skipping `skip`. They may lie outside the whole.
    pub fn part(self, skip: i64, count: usize) -> Self {
        Self { first: self.first + skip, count, ..self }
    }

    /// The position of a sample, counted from the first, rounded to 32 bits.
    #[inline(always)]
    pub fn position(&self, sample: usize) -> f32 {
        self.exact_position(sample) as f32
    }

    /// The same, not rounded.
    #[inline(always)]
    pub fn exact_position(&self, sample: usize) -> f64 {
        self.origin + (self.first as f64 + sample as f64) * self.step
    }

    /// The end of the run of samples, from `start` up to at most `end`, that lie in one block.
    fn end_of_block(&self, blocks: Blocks, Range { start, mut end }: Range<usize>) -> usize {
        let middle = |sample| blocks.middle(self.exact_position(sample));
        let (own, mut last) = (middle(start), start);
        if middle(end - 1) == own {
            return end;
        }
        while last + 1 < end {
            let half = last.midpoint(end);
            if middle(half) == own { last = half } else { end = half }
        }
        end
    }

    /// The range of the positions.
    pub fn extent(&self) -> Interval {
        let [first, last] = [0, self.count.saturating_sub(1)].map(|sample| self.position(sample));
        Interval::new(first.min(last), first.max(last))
    }

    /// The positions of the samples from `skip` on.
    #[inline(always)]
    pub(crate) fn fill(&self, skip: usize, positions: &mut [f32]) {
        // Counting in 32 bits lets the loop be vectorised on every CPU.
        let first = self.first as f64 + skip as f64;
        for (position, sample) in positions.iter_mut().zip(0..i32::MAX) {
            *position = (self.origin + (first + f64::from(sample)) * self.step) as f32;
        }
    }
}

/// Samples in rows along x, rows following each other along y, and slices along z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// Along a row.
    pub x: Axis,
    /// From row to row.
    pub y: Axis,
    /// From slice to slice. A 2D graph ignores the positions.
    pub z: Axis,
}

/// A part of a grid that lies in one [block](matgraph_ir::origin).
#[derive(Clone, Debug)]
pub struct Patch {
    /// The block's.
    pub origin: Origin,
    /// The whole grid, measured from there.
    pub grid: Grid,
    /// Its columns in that.
    pub columns: Range<usize>,
    /// Its rows, which count on from slice to slice.
    pub rows: Range<usize>,
}

/// The centres of a buffer's texels.
impl From<Frame> for Grid {
    fn from(Frame { corner, texel: step, size }: Frame) -> Self {
        let axis = |axis: usize| Axis {
            origin: corner[axis] + 0.5 * step,
            step,
            first: 0,
            count: size[axis],
        };
        Self::from_axes([0, 1].map(axis))
    }
}

impl Grid {
    /// The pixel centres of an image of the unit square, at z = 0.
    pub fn image(width: usize, height: usize) -> Self {
        Self { x: Axis::pixels(width), y: Axis::pixels(height), z: Axis::at(0.0) }
    }

    /// The vertices of one chunk of an endless 2D or 3D world, whose chunks are `size` wide and
    /// have `cells` cells, and so `cells + 1` vertices, along each axis.
    ///
    /// Chunk `[0, 0]` starts at the origin. Neighbours give the same bits where they meet.
    pub fn chunk<const AXES: usize>(index: [i32; AXES], size: f64, cells: u16) -> Self {
        let step = size / f64::from(cells.max(1));
        Self::from_axes(index.map(|index| {
            let first = i64::from(index) * i64::from(cells);
            Axis { origin: 0.0, step, first, count: usize::from(cells) + 1 }
        }))
    }

    /// The centres of the cells of one such chunk: `cells` along each axis, as for a block world.
    pub fn cells<const AXES: usize>(index: [i32; AXES], size: f64, cells: u16) -> Self {
        let step = size / f64::from(cells.max(1));
        Self::from_axes(index.map(|index| Axis {
            origin: 0.5 * step,
            step,
            first: i64::from(index) * i64::from(cells),
            count: cells.into(),
        }))
    }

    /// Samples over a rectangle or a box, from the corner `first` to the corner `last`, both
    /// included.
    pub fn between<const AXES: usize>(
        first: [f64; AXES],
        last: [f64; AXES],
        counts: [usize; AXES],
    ) -> Self {
        let along = |axis: usize| Axis::between(first[axis], last[axis], counts[axis]);
        Self::from_axes::<AXES>(std::array::from_fn(along))
    }

    fn from_axes<const AXES: usize>(axes: [Axis; AXES]) -> Self {
        const { assert!(AXES == 2 || AXES == 3, "a grid has two or three axes") };
        Self { x: axes[0], y: axes[1], z: axes.get(2).copied().unwrap_or(Axis::at(0.0)) }
    }

    /// The box that holds the samples, for [`Sampler::bounds`](crate::Sampler::bounds).
    pub fn region(&self) -> [Interval; 3] {
        [self.x, self.y, self.z].map(|axis| axis.extent())
    }

    /// The least and the greatest position along each axis, not rounded.
    pub fn exact_extent(&self) -> [[f64; 2]; 3] {
        let ends = [self.x, self.y, self.z]
            .map(|axis| [0, axis.count.saturating_sub(1)].map(|at| axis.exact_position(at)));
        ends.map(|[first, last]| [first.min(last), first.max(last)])
    }

    /// The blocks that it is evaluated in, for a graph with this many axes.
    pub fn blocks(&self, axes: usize) -> Blocks {
        Blocks::for_step(
            [self.x, self.y, self.z][..axes].iter().map(|axis| axis.step.abs()).fold(0.0, f64::max),
        )
    }

    /// Cuts some of its columns and rows into patches that each lie in one block.
    pub fn patches(
        &self,
        axes: usize,
        columns: Range<usize>,
        rows: Range<usize>,
    ) -> impl Iterator<Item = Patch> {
        let (blocks, height, mut next) =
            (self.blocks(axes), self.y.count, [columns.start, rows.start]);
        std::iter::from_fn(move || {
            let [left, top] =
                Some(next).filter(|[left, top]| *left < columns.end && *top < rows.end)?;
            let (y, z) = (top % height, top / height);
            let right = self.x.end_of_block(blocks, left..columns.end);
            let bottom = match self.y.end_of_block(blocks, y..height) {
                end if end < height || y > 0 && self.y.end_of_block(blocks, 0..height) < height => {
                    z * height + end
                }
                _ if axes == 2 => rows.end,
                _ => self.z.end_of_block(blocks, z..self.z.count) * height,
            };
            let origin = blocks.origin(
                &[self.x.exact_position(left), self.y.exact_position(y), self.z.exact_position(z)]
                    [..axes],
            );
            let local =
                |axis: Axis, at: usize| Axis { origin: axis.origin - origin.position[at], ..axis };
            let grid = Self { x: local(self.x, 0), y: local(self.y, 1), z: local(self.z, 2) };
            next = if right < columns.end { [right, top] } else { [columns.start, bottom] };
            Some(Patch { origin, grid, columns: left..right, rows: top..bottom.min(rows.end) })
        })
    }

    /// The number of samples.
    pub fn samples(&self) -> usize {
        self.x.count * self.rows()
    }

    /// The number of rows in all slices.
    pub fn rows(&self) -> usize {
        self.y.count * self.z.count
    }

    /// A sample's size along each axis, which an antialiased program filters over. It is zero
    /// along an [`Axis::at`].
    pub fn footprint(&self) -> [f32; 3] {
        [self.x, self.y, self.z].map(|axis| axis.step.abs() as f32)
    }
}
