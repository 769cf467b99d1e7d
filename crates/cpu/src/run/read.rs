//! Reads buffers.
//!
//! A read blends four rows into one, and then four of that row's texels. Where a row of samples has
//! one y, as on most grids, the first blend is shared by neighbouring samples. All paths do the same
//! arithmetic, and so give the same bits.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::prelude::*;
use matgraph_ir::code::{Basis, Edge, Read};
use matgraph_ir::number::{Number, Scalar, unrolled};
use matgraph_ir::pipeline::Plane;

use super::{Fetched, Machine};
use crate::plan::ReadStep;
use crate::simd::Lanes;

/// The samples that are worked on together.
const CHUNK: usize = 128;

/// The most texels of a row that a chunk's samples share.
const SPAN: usize = 3 * CHUNK;

/// Beyond this a float no longer tells texels apart.
const FARTHEST: f32 = (1 << 24) as f32;

/// A float for each sample of a chunk.
type Floats = [f32; CHUNK];

/// One sample.
#[inline(never)]
pub(super) fn one(planes: &[Arc<Plane>], read: Read, position: [f32; 2]) -> f32 {
    let (plane, position) =
        (&planes[usize::from(read.buffer)], position.map(|part| near(Scalar(part))));
    let cell = position.map(|part| part.floor().0 as i64);
    let texel = |_, step: [i8; 2]| {
        Scalar(plane.texel([0, 1].map(|axis| cell[axis] + i64::from(step[axis])), read.edge))
    };
    read.at(position, texel).0
}

/// Some lanes of the current row, which fill whole vectors.
#[inline(never)]
pub(super) fn run<S: Simd>(machine: &mut Machine<S>, step: &ReadStep, lanes: Range<usize>) {
    let (simd, read, [x, y]) = (machine.simd, step.read, step.position.map(|it| machine.fetch(it)));
    let (plane, result) =
        (&*machine.planes[usize::from(read.buffer)], machine.register(step.result));
    let reader = Reader { simd, plane, read, across: read.basis(0), down: read.basis(1) };
    let memory = &mut *machine.memory;
    simd.vectorize(
        #[inline(always)]
        || {
            let (mut columns, mut rows) = (Axis::new(), Axis::new());
            let (mut shared, mut texels) = ([0.0; SPAN + 16], [[0.0; CHUNK]; 4]);
            for start in lanes.clone().step_by(CHUNK) {
                let count = CHUNK.min(lanes.end - start);
                columns.split(simd, (x, memory), start, count);
                let results = result as usize + start..result as usize + start + count;
                if let Fetched::Scalar(y) = y
                    && let Some(first) = reader.blend_rows(y, &columns.cells[..count], &mut shared)
                {
                    reader.along_row(&columns, first, &shared, &mut memory[results]);
                } else {
                    rows.split(simd, (y, memory), start, count);
                    reader.scattered([&mut columns, &mut rows], &mut texels, &mut memory[results]);
                }
            }
        },
    );
}

#[inline(always)]
fn near<N: Number>(position: N) -> N {
    position.clamp(position.constant(-FARTHEST), position.constant(FARTHEST))
}

/// Where a chunk's samples lie along one axis.
struct Axis {
    /// The texel at or before each.
    cells: [i32; CHUNK],
    fractions: Floats,
}

impl Axis {
    #[inline(always)]
    fn new() -> Self {
        Self { cells: [0; CHUNK], fractions: [0.0; CHUNK] }
    }

    #[inline(always)]
    fn split<S: Simd>(
        &mut self,
        simd: S,
        (part, memory): (Fetched, &[f32]),
        start: usize,
        count: usize,
    ) {
        for lane in (0..count).step_by(Lanes::<S, 1>::WIDTH) {
            let position = near(part.load::<S, 1>(simd, memory, start + lane));
            let cell = position.floor();
            (position - cell).store(&mut self.fractions, lane);
            cell.to_word().store(bytemuck::cast_slice_mut(&mut self.cells), lane);
        }
    }

    /// Brings most cells into a repeating side of `side` texels. Rounding may leave one outside.
    #[inline(always)]
    fn wrap<S: Simd>(&mut self, simd: S, side: usize, count: usize) {
        let cells: &mut [f32] = bytemuck::cast_slice_mut(&mut self.cells);
        for lane in (0..count).step_by(Lanes::<S, 1>::WIDTH) {
            let cell = Lanes::<S, 1>::load(simd, cells, lane);
            let periods = (cell.to_float() * cell.constant(1.0 / side as f32)).floor().to_word();
            let back = periods.word_multiply(cell.word((side as u32).wrapping_neg()));
            cell.word_add(back).store(cells, lane);
        }
    }
}

struct Reader<'a, S> {
    simd: S,
    plane: &'a Plane,
    read: Read,
    across: Basis,
    down: Basis,
}

impl<S: Simd> Reader<'_, S> {
    const WIDTH: usize = Lanes::<S, 1>::WIDTH;

    #[inline(always)]
    fn load(&self, floats: &[f32], at: usize) -> Lanes<S, 1> {
        Lanes::load(self.simd, floats, at)
    }

    /// Blends the rows around `y` into `shared`, from one texel before the least of `cells`, which
    /// it gives. `None` if they lie too far apart to gain from that.
    #[inline(always)]
    fn blend_rows(&self, y: f32, cells: &[i32], shared: &mut [f32]) -> Option<i32> {
        let ends =
            cells.iter().fold((i32::MAX, i32::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        let length = ends.1.abs_diff(ends.0) as usize + 4;
        if length > SPAN {
            return None;
        }
        let (y, edge, width) = (near(Scalar(y)), self.read.edge, self.plane.size()[0]);
        let weights = self.down.weights(y - y.floor());
        let row = |step: i64| self.plane.row(y.floor().0 as i64 + step, edge);
        let rows = [row(-1), row(0), row(1), row(2)];
        let is_copy = self.down.is_copy([weights[0].0, weights[1].0, weights[2].0]);
        let splat = |weight: Scalar| Lanes::<S, 1>::splat(self.simd, weight.0);
        let (splats, mut done) = ([splat(weights[0]), splat(weights[1]), splat(weights[2])], 0);
        while done < length {
            let column = i64::from(ends.0) - 1 + done as i64;
            let at = edge.texel(column, width);
            let is_held = edge == Edge::Clamp && column < 0;
            let vectors = ((width - at) / Self::WIDTH).min((length - done).div_ceil(Self::WIDTH));
            if is_held || vectors == 0 {
                let texels = [
                    Scalar(rows[0][at]),
                    Scalar(rows[1][at]),
                    Scalar(rows[2][at]),
                    Scalar(rows[3][at]),
                ];
                (shared[done], done) = (self.down.blend(weights, texels).0, done + 1);
                continue;
            }
            for lane in (0..vectors).map(|vector| vector * Self::WIDTH) {
                let own = self.load(rows[1], at + lane);
                let blended = if is_copy {
                    own
                } else {
                    let (before, next) =
                        (self.load(rows[0], at + lane), self.load(rows[2], at + lane));
                    self.down.blend(splats, [before, own, next, self.load(rows[3], at + lane)])
                };
                blended.store(shared, done + lane);
            }
            done += vectors * Self::WIDTH;
        }
        Some(ends.0)
    }

    /// Blends along a row from [`Self::blend_rows`].
    #[inline(always)]
    fn along_row(&self, columns: &Axis, first: i32, shared: &[f32], results: &mut [f32]) {
        for lane in (0..results.len()).step_by(Self::WIDTH) {
            let cells = &columns.cells[lane..lane + Self::WIDTH];
            let gaps = cells
                .iter()
                .zip(cells[0]..i32::MAX)
                .fold(0, |gaps, (cell, next)| gaps | cell ^ next);
            let mut texels = [Lanes::<S, 1>::splat(self.simd, 0.0); 4];
            if gaps == 0 {
                unrolled!(step in 4 => {
                    texels[step] = self.load(shared, (cells[0] - first) as usize + step);
                });
            } else {
                let mut gathered = [[0.0; 16]; 4];
                for (index, cell) in cells.iter().enumerate() {
                    let four = &shared[(cell - first) as usize..][..4];
                    unrolled!(step in 4 => { gathered[step][index] = four[step]; });
                }
                unrolled!(step in 4 => { texels[step] = self.load(&gathered[step], 0); });
            }
            let weights = self.across.weights(self.load(&columns.fractions, lane));
            self.across.blend(weights, texels).store(results, lane);
        }
    }

    /// Samples that may lie anywhere. `texels` is room to work in.
    #[inline(always)]
    fn scattered(
        &self,
        [columns, rows]: [&mut Axis; 2],
        texels: &mut [Floats; 4],
        results: &mut [f32],
    ) {
        let (count, [width, height]) = (results.len(), self.plane.size());
        if self.read.edge == Edge::Repeat {
            columns.wrap(self.simd, width, count);
            rows.wrap(self.simd, height, count);
        }
        let cells = columns.cells.iter().zip(&rows.cells).take(count).enumerate();
        if self.read.spline.degree() < 2 {
            for (lane, (&x, &y)) in cells {
                let [top, bottom] = self.square::<2>(x.into(), y.into());
                [texels[0][lane], texels[1][lane]] = top;
                [texels[2][lane], texels[3][lane]] = bottom;
            }
            for lane in (0..count).step_by(Self::WIDTH) {
                let weights = self.down.weights(self.load(&rows.fractions, lane));
                let mut sides = [weights[0]; 2];
                unrolled!(side in 2 => {
                    let (top, bottom) = (self.load(&texels[side], lane), self.load(&texels[side + 2], lane));
                    sides[side] = self.down.blend(weights, [top, top, bottom, top]);
                });
                let weights = self.across.weights(self.load(&columns.fractions, lane));
                self.across
                    .blend(weights, [sides[0], sides[0], sides[1], sides[0]])
                    .store(results, lane);
            }
            return;
        }
        let mut weights = [[0.0; CHUNK]; 3];
        for lane in (0..count).step_by(Self::WIDTH) {
            let found = self.down.weights(self.load(&rows.fractions, lane));
            unrolled!(index in 3 => { found[index].store(&mut weights[index], lane); });
        }
        for (lane, (&x, &y)) in cells {
            let square = self.square::<4>(i64::from(x) - 1, i64::from(y) - 1);
            let own =
                [Scalar(weights[0][lane]), Scalar(weights[1][lane]), Scalar(weights[2][lane])];
            let mut blended = [0.0; 4];
            unrolled!(at in 4 => {
                let column = [Scalar(square[0][at]), Scalar(square[1][at]), Scalar(square[2][at]), Scalar(square[3][at])];
                blended[at] = self.down.blend(own, column).0;
            });
            // Side by side, so that the four blends become one vector's work.
            texels.as_flattened_mut()[4 * lane..][..4].copy_from_slice(&blended);
        }
        for lane in (0..count).step_by(Self::WIDTH) {
            let (mut apart, mut four) = ([[0.0; 16]; 4], [Lanes::<S, 1>::splat(self.simd, 0.0); 4]);
            let blended = texels.as_flattened()[4 * lane..][..4 * Self::WIDTH].chunks_exact(4);
            for (index, blended) in blended.enumerate() {
                unrolled!(step in 4 => { apart[step][index] = blended[step]; });
            }
            unrolled!(step in 4 => { four[step] = self.load(&apart[step], 0); });
            let weights = self.across.weights(self.load(&columns.fractions, lane));
            self.across.blend(weights, four).store(results, lane);
        }
    }

    /// The rows of a square of texels, from its top left one.
    #[inline(always)]
    fn square<const SIDE: usize>(&self, left: i64, top: i64) -> [[f32; SIDE]; SIDE] {
        let ([width, height], mut square) = (self.plane.size(), [[0.0; SIDE]; SIDE]);
        let fits = |first: i64, side: usize| (first as u64) < side.saturating_sub(SIDE - 1) as u64;
        if !(fits(left, width) && fits(top, height)) {
            return square_at_edge(self.plane, self.read.edge, [left, top]);
        }
        let texels = &self.plane.texels()[top as usize * width + left as usize..];
        unrolled!(row in SIDE => { square[row].copy_from_slice(&texels[row * width..][..SIDE]); });
        square
    }
}

#[inline(never)]
fn square_at_edge<const SIDE: usize>(
    plane: &Plane,
    edge: Edge,
    [left, top]: [i64; 2],
) -> [[f32; SIDE]; SIDE] {
    let columns: [usize; SIDE] =
        std::array::from_fn(|step| edge.texel(left + step as i64, plane.size()[0]));
    std::array::from_fn(|step| {
        let row = plane.row(top + step as i64, edge);
        columns.map(|column| row[column])
    })
}
