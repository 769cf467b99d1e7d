//! A lattice under a strip of a grid's columns.
//!
//! Each row of its sites is drawn once, spread over the columns by each row function, and kept
//! while the walk is within reach of it. Where cells are wider than samples, each site is drawn
//! once and spread by a permute. Where they are not, each tap of each column is drawn. Both give
//! the same bits.

mod draw;

use fearless_simd::prelude::*;
use smallvec::SmallVec;

use super::lanes::Lanes;
use super::machine::Machine;
use super::plan::{BLOCK, Call, GRAIN, Operand, PADDING, Single};
use super::sheet::{FARTHEST, Sheet};
use crate::number::{Number, unrolled};

/// No coordinate has these bits, so no row is taken for kept.
const NO_ROW: u32 = u32::MAX;

/// Every window starts below this. Taking its start modulo this spares a bounds check.
pub(super) const WINDOWS: usize = 1024;

/// What the planner has found out about a lattice.
pub(super) struct Shape {
    /// The least offset of a tap along x, and the number of offsets from there.
    pub(super) taps: (i8, usize),
    /// The rows within reach, down and in depth. Both are powers of two.
    pub(super) ring: [usize; 2],
    /// The rows to keep down a layer when there are several slices, a power of two.
    pub(super) layer: usize,
    /// The offsets, down and in depth, of the rows that sums use.
    pub(super) rows: Vec<[i8; 2]>,
    /// Each is a sum over taps: an offset along x, which of the site's results, and a weight.
    pub(super) functions: Vec<SmallVec<[(i8, u8, Operand); 4]>>,
    /// The rows' weights in the sums.
    pub(super) weights: Vec<Single>,
}

/// A [`Shape`] with a place in the plan's buffer. Whole numbers are kept there as floats' bits.
pub(super) struct Lattice {
    shape: Shape,
    /// Draws the sites at `columns` into the plan's table.
    sites: Call,
    /// In 2D, draws several rows of them.
    sheet: Option<Sheet>,
    cell_x: Operand,
    /// The cell's y and z.
    cell: [Single; 2],
    /// Holds a [`Header`], then where each of the shape's rows lies for each row of a block.
    header: usize,
    /// The y and z of each row that is kept.
    tags: usize,
    /// For each vector of columns, the first site that it needs.
    windows: usize,
    /// For each column, the bytes of its site within that window.
    permutation: usize,
    /// The x of each site.
    columns: usize,
    /// For each kept row, each row function's values.
    kept: usize,
    row_stride: usize,
}

/// What changes from strip to strip or band to band.
enum Header {
    /// The sites in a row.
    Sites,
    /// How far apart one column's taps are among the sites.
    TapStride,
    /// One less than the rows that are kept down a layer.
    DownMask,
    /// The next row of the band at which the cell changes.
    NextChange,
    Rows,
}

/// The most sites in a row, with room for a vector to overrun.
pub(super) fn site_capacity(taps: usize, lanes: usize) -> usize {
    taps * lanes + 2 * GRAIN
}

fn word(number: usize) -> f32 {
    f32::from_bits(number as u32)
}

impl Lattice {
    /// Takes its place at `sheet` and from `end` on. `sites` has the cell as its position.
    pub(super) fn new(
        mut sites: Call,
        mut shape: Shape,
        lanes: usize,
        sheet: usize,
        end: &mut usize,
    ) -> Self {
        shape.layer = shape.layer.max(shape.ring[0]);
        let (slots, row_stride) = (shape.layer * shape.ring[1], lanes + PADDING);
        let mut take = |floats: usize| std::mem::replace(end, (*end + floats).next_multiple_of(16));
        let header = take(Header::Rows as usize + BLOCK * shape.rows.len());
        let [tags, windows, permutation] = [2 * slots, lanes / 4, lanes].map(&mut take);
        let columns = take(site_capacity(shape.taps.1, lanes));
        let kept = take(slots * shape.functions.len() * row_stride);

        let (cell_x, cell) =
            (sites.arguments[0], [1, 2].map(|axis| Single::new(sites.arguments[axis])));
        sites.arguments[0] = Operand::Register(columns as u32);
        sites.arguments[1..3].copy_from_slice(&Operand::SITE.map(Operand::Scalar));
        let sites = Call::new(sites.kernel, sites.arguments, sites.scale, sites.results);
        Self {
            shape,
            sheet: (sites.kernel.domain.dimensions() == 2).then(|| Sheet::new(&sites, sheet)),
            sites,
            cell_x,
            cell,
            header,
            tags,
            windows,
            permutation,
            columns,
            kept,
            row_stride,
        }
    }

    /// The base and offset of a [`Term`](super::plan::Term) for one function of one row.
    pub(super) fn place(&self, row: usize, function: usize) -> (u32, u32) {
        (
            (self.header + Header::Rows as usize + BLOCK * row) as u32,
            (function * self.row_stride) as u32,
        )
    }
}

impl<S: Simd> Machine<'_, S> {
    #[inline(always)]
    fn header(&self, lattice: &Lattice, field: Header) -> usize {
        self.memory[lattice.header + field as usize].to_bits() as usize
    }

    #[inline(always)]
    fn set_header(&mut self, lattice: &Lattice, field: Header, number: usize) {
        self.memory[lattice.header + field as usize] = word(number);
    }

    /// Works out which sites the strip's columns need, and forgets the last strip's rows.
    #[inline(always)]
    pub(super) fn start_strip(&mut self, lattice: &Lattice, has_slices: bool) {
        let (simd, cells, count) = (self.simd, self.fetch(lattice.cell_x), self.count);
        let Shape { taps: (first_tap, taps), ring, layer, .. } = lattice.shape;
        let (down, vector) = (if has_slices { layer } else { ring[0] }, Lanes::<S, 1>::VECTOR);
        let memory = &mut *self.memory;
        memory[lattice.tags..][..2 * down * ring[1]].fill(f32::from_bits(NO_ROW));

        let (mut least, mut greatest, mut is_dense) = (f32::INFINITY, f32::NEG_INFINITY, true);
        for lane in (0..count).step_by(vector) {
            let cell = cells.load::<S, 1>(simd, memory, lane);
            let window = cell.0[0].reduce_min();
            let index = cell - cell.constant(window);
            is_dense &= index.is_surely_less(cell.constant(vector as f32));
            (least, greatest) = (least.min(window), greatest.max(cell.0[0].reduce_max()));
            memory[lattice.windows + lane / vector] = window;
            byte_indices(index).store(memory, lattice.permutation + lane);
        }
        let counting = Lanes::<S, 1>([S::f32s::from_fn(simd, |lane| lane as f32)]);
        let (sites, tap_stride) =
            if is_dense && greatest - least <= count as f32 && least.abs() < FARTHEST {
                let sites = (greatest - least) as usize + taps;
                for site in (0..sites).step_by(vector) {
                    let first = least + f32::from(first_tap) + site as f32;
                    (counting + counting.constant(first)).store(memory, lattice.columns + site);
                }
                for window in &mut memory[lattice.windows..][..count / vector] {
                    *window = word((*window - least) as usize);
                }
                (sites, 1)
            } else {
                for lane in (0..count).step_by(vector) {
                    let cell = cells.load::<S, 1>(simd, memory, lane);
                    for tap in 0..taps {
                        let column = cell + cell.constant(f32::from(first_tap) + tap as f32);
                        column.store(memory, lattice.columns + tap * count + lane);
                    }
                    memory[lattice.windows + lane / vector] = word(lane);
                    byte_indices(counting).store(memory, lattice.permutation + lane);
                }
                (taps * count, count)
            };
        if let Some(sheet) = &lattice.sheet {
            sheet.start_strip(
                memory,
                (tap_stride == 1).then_some((least + f32::from(first_tap), sites)),
            );
        }
        self.set_header(lattice, Header::Sites, sites);
        self.set_header(lattice, Header::TapStride, tap_stride);
        self.set_header(lattice, Header::DownMask, down - 1);
    }

    /// Starts following the lattice down a band, unless no sum gives it any weight there.
    #[inline(always)]
    pub(super) fn start_band(&mut self, lattice: &Lattice, rows: usize) {
        let counts = |weight: &Single| {
            self.memory[weight.at(0)..=weight.at(rows - 1)].iter().any(|&weight| weight != 0.0)
        };
        let is_used = lattice.shape.weights.iter().any(counts);
        self.set_header(lattice, Header::NextChange, if is_used { 0 } else { rows });
    }

    /// Whether [`Self::fits_block`] is sure to hold all down the band: no row is in another layer
    /// than the last, or more than a cell from it.
    #[inline(always)]
    pub(super) fn fits_every_block(&self, lattice: &Lattice) -> bool {
        let (vector, mut fits) = (Lanes::<S, 1>::VECTOR, true);
        for (cell, limit) in lattice.cell.into_iter().zip([1.5, 0.5]) {
            let mut row = 0;
            while row < self.count && cell.at(1) != cell.at(0) {
                let at = cell.at(row.min(self.count - vector - 1));
                let step = Lanes::<S, 1>::load(self.simd, self.memory, at + 1)
                    - Lanes::load(self.simd, self.memory, at);
                fits &= step.abs().is_surely_less(step.constant(limit));
                row += vector;
            }
        }
        fits
    }

    /// Whether all of the lattice's rows that a block from the current row needs can be kept at once.
    #[inline(always)]
    pub(super) fn fits_block(&self, lattice: &Lattice) -> bool {
        if self.header(lattice, Header::NextChange) >= self.row + BLOCK {
            return true;
        }
        let first = self.cell(lattice, self.row);
        let (mut least, mut greatest, mut is_level) = (first[0], first[0], true);
        for row in self.row + 1..self.row + BLOCK {
            let [y, z] = self.cell(lattice, row);
            (least, greatest) =
                (if y < least { y } else { least }, if y <= greatest { greatest } else { y });
            is_level &= z == first[1];
        }
        is_level && greatest - least < BLOCK as f32
    }

    #[inline(always)]
    fn cell(&self, lattice: &Lattice, row: usize) -> [f32; 2] {
        [self.memory[lattice.cell[0].at(row)], self.memory[lattice.cell[1].at(row)]]
    }

    /// Brings the lattice's rows to a block of `rows` from the current one.
    #[inline(always)]
    pub(super) fn follow(&mut self, lattice: &Lattice, rows: usize) {
        if self.header(lattice, Header::NextChange) < self.row + rows {
            self.enter_block(lattice, self.row + rows);
        }
    }

    #[inline(never)]
    fn enter_block(&mut self, lattice: &Lattice, end: usize) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let mut row = self.row;
                loop {
                    let cell = self.cell(lattice, row);
                    self.enter_cell(lattice, cell, row - self.row);
                    let next = self.next_change(lattice.cell[0], cell[0], row, self.plan.lanes);
                    let next = self.next_change(lattice.cell[1], cell[1], row, next);
                    if next >= end {
                        // After a change within the block, the next must note its rows afresh.
                        return self.set_header(
                            lattice,
                            Header::NextChange,
                            if row == self.row { next } else { end },
                        );
                    }
                    row = next;
                }
            },
        );
    }

    /// Finds or draws the rows around `cell`, for the block's rows from `first` on.
    #[inline(always)]
    fn enter_cell(&mut self, lattice: &Lattice, cell: [f32; 2], first: usize) {
        let (down_mask, depth) = (self.header(lattice, Header::DownMask), lattice.shape.ring[1]);
        let whole = [cell[0] as i32, cell[1] as i32];
        for (index, offset) in lattice.shape.rows.iter().enumerate() {
            let site = [cell[0] + f32::from(offset[0]), cell[1] + f32::from(offset[1])];
            let place = |axis: usize| whole[axis].wrapping_add(offset[axis].into()) as usize;
            let slot = (place(0) & down_mask) * depth + (place(1) & (depth - 1));
            let kept = lattice.kept + slot * lattice.shape.functions.len() * lattice.row_stride;
            let places =
                &mut self.memory[lattice.header + Header::Rows as usize + BLOCK * index..][..BLOCK];
            for (row, place) in places.iter_mut().enumerate() {
                *place = if row < first { *place } else { word(kept) };
            }
            let tag = &mut self.memory[lattice.tags + 2 * slot..][..2];
            if tag[0].to_bits() != site[0].to_bits() || tag[1].to_bits() != site[1].to_bits() {
                tag.copy_from_slice(&site);
                self.draw_row(lattice, site, kept);
            }
        }
    }

    /// The first row after `row`, and at most `limit`, whose `cell` is not `current`.
    #[inline(always)]
    fn next_change(&self, cell: Single, current: f32, row: usize, limit: usize) -> usize {
        let mut row = row + 1;
        // Several vectors at once spare a branch that is hard to predict. They may read past the
        // register, but the lattices' own state lies beyond all registers.
        while row < limit && cell.at(row) != cell.at(0) {
            let (cells, mut changes) =
                (Lanes::<S, 4>::load(self.simd, self.memory, cell.at(row)), 0);
            unrolled!(part in 4 => {
                changes |= cells.0[part].simd_ne(current).to_bitmask() << (part * Lanes::<S, 1>::VECTOR);
            });
            if changes != 0 {
                return limit.min(row + changes.trailing_zeros() as usize);
            }
            row += Lanes::<S, 4>::WIDTH;
        }
        limit
    }
}

/// The four bytes of the float at each whole `index`, as a permute takes them.
#[inline(always)]
fn byte_indices<N: Number>(index: N) -> N {
    index.to_word().word_multiply(index.word(0x0404_0404)).word_add(index.word(0x0302_0100))
}
