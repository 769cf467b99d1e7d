//! Reads buffers.
//!
//! A read blends some rows into one, and then some of that row's texels. Where a row of samples has
//! one y, as on most grids, the first blend is shared by neighbouring samples. Both paths do the same
//! arithmetic, and so give the same bits.
//!
//! `TAPS` is the texels along each axis: 1 for the nearest, 2 for a line and 4 for a cubic.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::f32x4;
use fearless_simd::prelude::*;
use matgraph_ir::code::{Basis, Edge, Read};
use matgraph_ir::number::{Number, Scalar, unrolled};
use matgraph_ir::pipeline::Plane;

use super::{Fetched, Machine};
use crate::plan::{Operand, ReadStep};
use crate::simd::Lanes;

/// The samples that are worked on together, along a row and when scattered.
const CHUNK: usize = 256;
const SCATTERED_CHUNK: usize = 32;

/// The most texels of a row that a chunk's samples share.
const SPAN: usize = 3 * CHUNK;

/// The floats in the widest vector.
const WIDEST: usize = 16;

/// Positions are held within this, so that they fit a 32-bit integer.
const FARTHEST: f32 = (1 << 30) as f32;

const LANE_NUMBERS: [f32; WIDEST] =
    [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0];

/// For each row and column of a square of taps, the texels of some scattered samples.
type Squares<const TAPS: usize> = [[[f32; SCATTERED_CHUNK]; TAPS]; TAPS];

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
    match step.read.spline.degree() {
        0 => Reader::<S, 1>::run(machine, step, lanes),
        1 => Reader::<S, 2>::run(machine, step, lanes),
        _ => Reader::<S, 4>::run(machine, step, lanes),
    }
}

/// A position that has overflowed must not disturb the other lanes, and `min` may pass a NaN on.
#[inline(always)]
fn near<N: Number>(position: N) -> N {
    let farthest = position.constant(FARTHEST);
    position.abs().if_less(farthest, position, farthest.flip_sign(position))
}

struct Reader<'a, S, const TAPS: usize> {
    simd: S,
    plane: &'a Plane,
    step: &'a ReadStep,
    /// Where each result's register starts. A cubic has 16 derivatives that are not zero.
    registers: [usize; 16],
}

impl<S: Simd, const TAPS: usize> Reader<'_, S, TAPS> {
    const WIDTH: usize = Lanes::<S, 1>::WIDTH;

    /// The taps before the texel that a position lies at or after.
    const BEFORE: usize = TAPS / 4;

    fn run(machine: &mut Machine<S>, step: &ReadStep, lanes: Range<usize>) {
        let ([x, y], mut registers) = (step.position.map(|it: Operand| machine.fetch(it)), [0; 16]);
        for (register, each) in registers.iter_mut().zip(&step.results) {
            *register = machine.register(each.result) as usize;
        }
        let plane = &*machine.planes[usize::from(step.read.buffer)];
        let reader = Reader::<S, TAPS> { simd: machine.simd, plane, step, registers };
        let rest = match y {
            Fetched::Scalar(y) => reader.along_row(x, y, lanes, machine.memory),
            _ => lanes,
        };
        if !rest.is_empty() {
            reader.scattered([x, y], rest, machine.memory);
        }
    }

    #[inline(always)]
    fn load(&self, floats: &[f32], at: usize) -> Lanes<S, 1> {
        Lanes::load(self.simd, floats, at)
    }

    #[inline(always)]
    fn splat(&self, value: f32) -> Lanes<S, 1> {
        Lanes::splat(self.simd, value)
    }

    /// Interpolates the texels that `tap` gives.
    #[inline(always)]
    fn blend(
        basis: &Basis,
        weights: [Lanes<S, 1>; 3],
        tap: impl Fn(usize) -> Lanes<S, 1>,
    ) -> Lanes<S, 1> {
        match TAPS {
            1 => tap(0),
            2 => basis.blend_two(weights, tap(0), tap(1)),
            _ => basis.blend(weights, [tap(0), tap(1), tap(2), tap(3)]),
        }
    }

    /// Samples that share a y. It gives the lanes that are left once they lie too far apart to gain
    /// from that.
    #[inline(never)]
    fn along_row(
        &self,
        x: Fetched,
        y: f32,
        lanes: Range<usize>,
        memory: &mut [f32],
    ) -> Range<usize> {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let (mut positions, mut shared) = ([0.0; CHUNK], [0.0; SPAN + WIDEST]);
                for start in lanes.clone().step_by(CHUNK) {
                    let count = CHUNK.min(lanes.end - start);
                    let (mut low, mut high) = (self.splat(FARTHEST), self.splat(-FARTHEST));
                    for lane in (0..count).step_by(Self::WIDTH) {
                        let position = near(x.load::<S, 1>(self.simd, memory, start + lane));
                        (low, high) = (low.min(position), high.max(position));
                        position.store(&mut positions, lane);
                    }
                    let first = low.floor().0[0].reduce_min();
                    let length = (high.floor().0[0].reduce_max() - first) as usize + TAPS;
                    if length > SPAN {
                        return start..lanes.end;
                    }
                    let mut blended = None;
                    for (each, register) in self.step.results.iter().zip(self.registers) {
                        if blended.replace(each.y_order) != Some(each.y_order) {
                            let columns = (first as i64 - Self::BEFORE as i64, length);
                            self.blend_rows(&each.bases[1], y, columns, &mut shared);
                        }
                        let results = &mut memory[register + start..][..count];
                        self.blend_columns(
                            each.bases[0],
                            &positions[..count],
                            (first, &shared),
                            results,
                        );
                    }
                }
                0..0
            },
        )
    }

    /// Blends the rows around `y` into `shared`, for `length` columns from `first`.
    #[inline(always)]
    fn blend_rows(&self, basis: &Basis, y: f32, (first, length): (i64, usize), shared: &mut [f32]) {
        let (y, edge, [width, height]) =
            (near(self.splat(y)), self.step.read.edge, self.plane.size());
        let (weights, top) =
            (basis.weights(y - y.floor()), y.floor().0[0][0] as i64 - Self::BEFORE as i64);
        let (mut rows, mut done) = ([0; TAPS], 0);
        unrolled!(tap in TAPS => { rows[tap] = edge.texel(top + tap as i64, height) * width; });
        let texels = self.plane.texels();
        while done < length {
            let column = first + done as i64;
            let at = edge.texel(column, width);
            let is_held = edge == Edge::Clamp && at as i64 != column;
            let run = match (is_held, column < 0) {
                (true, true) => column.unsigned_abs() as usize,
                (true, false) => length,
                (false, _) => width - at,
            };
            // A vector may run on into the next row, whose results the next run then overwrites.
            let mut run = run.min(length - done);
            let last = rows.iter().fold(0, |last, &row| row.max(last));
            let whole = (texels.len() - last - at) / Self::WIDTH * Self::WIDTH;
            if is_held || whole == 0 {
                let held = Self::blend(
                    basis,
                    weights,
                    #[inline(always)]
                    |tap| self.splat(texels[rows[tap] + at]),
                );
                run = if is_held { run } else { 1 };
                shared[done..done + run].fill(held.0[0][0]);
            } else {
                run = run.min(whole);
                let (length, mut lines) = (run.next_multiple_of(Self::WIDTH), [texels; TAPS]);
                unrolled!(tap in TAPS => { lines[tap] = &texels[rows[tap] + at..][..length]; });
                for (vector, result) in
                    shared[done..][..length].chunks_exact_mut(Self::WIDTH).enumerate()
                {
                    let lane = vector * Self::WIDTH;
                    Self::blend(
                        basis,
                        weights,
                        #[inline(always)]
                        |tap| self.load(lines[tap], lane),
                    )
                    .store(result, 0);
                }
            }
            done += run;
        }
    }

    /// Blends along a row from [`Self::blend_rows`], which starts with the taps of the cell `first`.
    #[inline(always)]
    fn blend_columns(
        &self,
        basis: Basis,
        positions: &[f32],
        (first, shared): (f32, &[f32]),
        results: &mut [f32],
    ) {
        let (numbers, mut texels) = (self.load(&LANE_NUMBERS, 0), [[0.0; WIDEST]; TAPS]);
        for (position, result) in
            positions.chunks_exact(Self::WIDTH).zip(results.chunks_exact_mut(Self::WIDTH))
        {
            let position = self.load(position, 0);
            let (cells, weights) =
                (position.floor() - self.splat(first), basis.weights(position - position.floor()));
            let (starts, cells) = ((cells - numbers).0[0], cells.to_word().0[0]);
            if starts.simd_eq(S::f32s::splat(self.simd, starts[0])).all_true() {
                let window = &shared[cells[0].to_bits() as usize..][..Self::WIDTH + TAPS - 1];
                Self::blend(
                    &basis,
                    weights,
                    #[inline(always)]
                    |tap| self.load(window, tap),
                )
                .store(result, 0);
            } else {
                for lane in (0..Self::WIDTH).step_by(4) {
                    let mut four = [[0.0; TAPS]; 4];
                    unrolled!(at in 4 => { four[at].copy_from_slice(&shared[cells[lane + at].to_bits() as usize..][..TAPS]); });
                    self.transpose(four, &mut texels, lane);
                }
                Self::blend(
                    &basis,
                    weights,
                    #[inline(always)]
                    |tap| self.load(&texels[tap], 0),
                )
                .store(result, 0);
            }
        }
    }

    /// Stores the taps of four samples, from `lane` on, with each tap in a line of its own.
    #[inline(always)]
    fn transpose<const LANES: usize>(
        &self,
        four: [[f32; TAPS]; 4],
        lines: &mut [[f32; LANES]; TAPS],
        lane: usize,
    ) {
        if const { TAPS == 4 } {
            let [a, b, c, d] = [&four[0], &four[1], &four[2], &four[3]];
            let [a, b] = [f32x4::from_slice(self.simd, a), f32x4::from_slice(self.simd, b)];
            let [c, d] = [f32x4::from_slice(self.simd, c), f32x4::from_slice(self.simd, d)];
            let (low, high) = ([a.zip_low(c), b.zip_low(d)], [a.zip_high(c), b.zip_high(d)]);
            unrolled!(tap in TAPS => {
                let [even, odd] = if tap < 2 { low } else { high };
                let taps = if tap.is_multiple_of(2) { even.zip_low(odd) } else { even.zip_high(odd) };
                taps.store_slice(&mut lines[tap][lane..lane + 4]);
            });
        } else {
            unrolled!(tap in TAPS => {
                lines[tap][lane..lane + 4].copy_from_slice(&[four[0][tap], four[1][tap], four[2][tap], four[3][tap]]);
            });
        }
    }

    /// Samples that may lie anywhere.
    #[inline(never)]
    fn scattered(&self, position: [Fetched; 2], lanes: Range<usize>, memory: &mut [f32]) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let mut fractions = [[0.0; SCATTERED_CHUNK]; 2];
                let mut texels = [[[0.0; SCATTERED_CHUNK]; TAPS]; TAPS];
                for start in lanes.clone().step_by(SCATTERED_CHUNK) {
                    let count = SCATTERED_CHUNK.min(lanes.end - start);
                    for lane in (0..count).step_by(Self::WIDTH) {
                        let mut firsts = [self.splat(0.0); 2];
                        unrolled!(axis in 2 => {
                            let part = near(position[axis].load::<S, 1>(self.simd, memory, start + lane));
                            (part - part.floor()).store(&mut fractions[axis], lane);
                            firsts[axis] = self.first_tap(part.floor(), axis);
                        });
                        if !self.fetch_close(firsts, &mut texels, lane) {
                            self.fetch_apart(firsts, &mut texels, lane);
                        }
                    }
                    for lane in (0..count).step_by(Self::WIDTH) {
                        let [x, y] = [self.load(&fractions[0], lane), self.load(&fractions[1], lane)];
                        let (mut columns, mut blended) = ([x; TAPS], None);
                        for (each, register) in self.step.results.iter().zip(self.registers) {
                            let [across, down] = &each.bases;
                            if blended.replace(each.y_order) != Some(each.y_order) {
                                let weights = down.weights(y);
                                unrolled!(column in TAPS => {
                                    columns[column] = Self::blend(down, weights, #[inline(always)] |row| self.load(&texels[row][column], lane));
                                });
                            }
                            Self::blend(across, across.weights(x), #[inline(always)] |tap| columns[tap]).store(memory, register + start + lane);
                        }
                    }
                }
            },
        );
    }

    /// Fetches a vector's taps from one window, if its samples lie in 2 × 2 cells as a pixel's do.
    #[inline(always)]
    fn fetch_close(
        &self,
        [x, y]: [Lanes<S, 1>; 2],
        texels: &mut Squares<TAPS>,
        lane: usize,
    ) -> bool {
        let (left, top, half) = (x.0[0].reduce_min(), y.0[0].reduce_min(), self.splat(0.5));
        let (x, y) = (x - self.splat(left), y - self.splat(top));
        if !x.max(y).is_surely_less(self.splat(1.5)) {
            return false;
        }
        let (edge, mut columns, mut above) = (self.step.read.edge, [0; 5], [half; TAPS]);
        for tap in 0..TAPS + 1 {
            columns[tap] = edge.texel(left as i64 + tap as i64, self.plane.size()[0]);
        }
        for row in 0..TAPS + 1 {
            let line = self.plane.row(top as i64 + row as i64, edge);
            unrolled!(tap in TAPS => {
                let own = x.if_less(half, self.splat(line[columns[tap]]), self.splat(line[columns[tap + 1]]));
                if row > 0 {
                    y.if_less(half, above[tap], own).store(&mut texels[row - 1][tap], lane);
                }
                above[tap] = own;
            });
        }
        true
    }

    /// Fetches a vector's taps sample by sample.
    #[inline(always)]
    fn fetch_apart(&self, [x, y]: [Lanes<S, 1>; 2], texels: &mut Squares<TAPS>, lane: usize) {
        let (x, y) = (x.to_word().0[0], y.to_word().0[0]);
        for first in (0..Self::WIDTH).step_by(4) {
            let mut squares = [[[0.0; TAPS]; TAPS]; 4];
            unrolled!(at in 4 => {
                squares[at] = self.square([x[first + at].to_bits() as i32, y[first + at].to_bits() as i32]);
            });
            unrolled!(row in TAPS => {
                let four = [squares[0][row], squares[1][row], squares[2][row], squares[3][row]];
                self.transpose(four, &mut texels[row], lane + first);
            });
        }
    }

    /// The first tap of each cell. Where the buffer repeats, most are brought into it.
    #[inline(always)]
    fn first_tap(&self, cells: Lanes<S, 1>, axis: usize) -> Lanes<S, 1> {
        let side = self.plane.size()[axis] as f32;
        let inverse = if self.step.read.edge == Edge::Repeat { 1.0 / side } else { 0.0 };
        (cells * self.splat(inverse)).floor().mul_add(self.splat(-side), cells)
            - self.splat(Self::BEFORE as f32)
    }

    /// The rows of a square of texels, from its top left one.
    #[inline(always)]
    fn square(&self, [left, top]: [i32; 2]) -> [[f32; TAPS]; TAPS] {
        let ([width, height], mut square) = (self.plane.size(), [[0.0; TAPS]; TAPS]);
        let fits =
            |first: i32, side: usize| (first as u32 as usize) < side.saturating_sub(TAPS - 1);
        if !(fits(left, width) && fits(top, height)) {
            return square_at_edge(self.plane, self.step.read.edge, [left, top]);
        }
        let texels = &self.plane.texels()[top as usize * width + left as usize..]
            [..(TAPS - 1) * width + TAPS];
        unrolled!(row in TAPS => { square[row].copy_from_slice(&texels[row * width..][..TAPS]); });
        square
    }
}

#[inline(never)]
fn square_at_edge<const TAPS: usize>(
    plane: &Plane,
    edge: Edge,
    [left, top]: [i32; 2],
) -> [[f32; TAPS]; TAPS] {
    let (mut columns, mut square) = ([0; TAPS], [[0.0; TAPS]; TAPS]);
    unrolled!(tap in TAPS => { columns[tap] = edge.texel(i64::from(left) + tap as i64, plane.size()[0]); });
    for (row, texels) in (i64::from(top)..).zip(&mut square) {
        let row = plane.row(row, edge);
        unrolled!(tap in TAPS => { texels[tap] = row[columns[tap]]; });
    }
    square
}
