//! Follows a lattice down a band of a grid's rows, keeping the rows within reach in a ring buffer.

use fearless_simd::prelude::*;
use matgraph_ir::number::Number;

use super::{LatticeState, ring_place};
use crate::plan::{BLOCK, Lattice, RowScalar};
use crate::run::{Machine, Motion};
use crate::simd::Lanes;

/// The rows in one word of [`LatticeState::changes`].
const WORD_ROWS: usize = u32::BITS as usize;

/// The y of the cell that a row of the band is in, and its [slice](crate::plan::LatticeShape::slice).
#[inline(always)]
fn cell(lattice: &Lattice, memory: &[f32], row: usize) -> [f32; 2] {
    [memory[lattice.cell[0].at(row)], memory[lattice.shape.slice.at(row)]]
}

impl LatticeState {
    /// Notes the rows of a band after which the cell changes. It gives whether [`Self::fits_block`]
    /// is sure to hold throughout: from row to row, the slice stays and y's cell moves by one at most.
    #[inline(always)]
    pub(in crate::grid) fn start_band<S: Simd>(
        &mut self,
        lattice: &Lattice,
        machine: &mut Machine<S>,
        rows: usize,
    ) -> bool {
        machine.activity.instruction(lattice.shape.label);
        let (simd, memory) = (machine.simd, &*machine.memory);
        let counts = |weight: &RowScalar| {
            memory[weight.at(0)..=weight.at(rows - 1)].iter().any(|&weight| weight != 0.0)
        };
        (self.next_change, self.band_rows) = (0, rows);
        if !lattice.shape.weights.iter().any(counts) {
            self.next_change = rows;
            let cached =
                &mut machine.cached_rows[lattice.shape.first_row..][..lattice.shape.rows.len()];
            cached.iter_mut().for_each(|row| row.motion = Motion::Unused);
            return true;
        }

        let (vector, mut fits) = (Lanes::<S, 1>::VECTOR, true);
        for first in (0..rows).step_by(WORD_ROWS) {
            let (mut changes, mut jumps) = (0, 0);
            for (cell, limit) in [(lattice.cell[0], 1.0), (lattice.shape.slice, 0.0)] {
                if cell.at(1) == cell.at(0) {
                    continue;
                }
                // A register is followed by padding, which the last vector may read.
                let cells = &memory[cell.at(first)..][..WORD_ROWS + 1];
                for lane in (0..WORD_ROWS / vector).map(|index| index * vector) {
                    let here = Lanes::<S, 1>::load(simd, cells, lane);
                    let step = (Lanes::load(simd, cells, lane + 1) - here).abs().0[0];
                    changes |= step.simd_ne(0.0).to_bitmask() << lane;
                    jumps |= (!step.simd_le(limit)).to_bitmask() << lane;
                }
            }
            self.changes[first / WORD_ROWS] = changes as u32;
            fits &= jumps == 0 || first + jumps.trailing_zeros() as usize + 1 >= rows;
        }
        fits
    }

    /// Whether the ring buffer can hold all that a block from the current row needs at once.
    #[inline(always)]
    pub(in crate::grid) fn fits_block<S: Simd>(
        &self,
        lattice: &Lattice,
        machine: &Machine<S>,
    ) -> bool {
        if self.next_change >= machine.row + BLOCK {
            return true;
        }
        let first = cell(lattice, machine.memory, machine.row);
        let (mut least, mut greatest, mut is_level) = (first[0], first[0], true);
        for row in machine.row + 1..machine.row + BLOCK {
            let [y, z] = cell(lattice, machine.memory, row);
            (least, greatest) =
                (if y < least { y } else { least }, if y <= greatest { greatest } else { y });
            is_level &= z == first[1] && !y.is_nan();
        }
        is_level && greatest - least < BLOCK as f32
    }

    /// Caches the lattice rows that a block of `rows` from the current one needs, and points the
    /// machine's `cached_rows` at them.
    #[inline(always)]
    pub(in crate::grid) fn advance_rows<S: Simd>(
        &mut self,
        lattice: &Lattice,
        machine: &mut Machine<S>,
        rows: usize,
    ) {
        if self.next_change < machine.row + rows {
            self.enter_block(lattice, machine, machine.row + rows);
        }
    }

    #[inline(never)]
    fn enter_block<S: Simd>(&mut self, lattice: &Lattice, machine: &mut Machine<S>, end: usize) {
        machine.activity.instruction(lattice.shape.label);
        machine.simd.vectorize(
            #[inline(always)]
            || {
                let mut row = machine.row;
                loop {
                    self.enter_cell(lattice, machine, row);
                    let next = self.change_after(row);
                    if next >= end {
                        // After a change within the block, the next block must set its starts anew.
                        self.next_change = if row == machine.row { next } else { end };
                        return;
                    }
                    row = next;
                }
            },
        );
    }

    /// Finds or fills the lattice rows around `row`'s cell, for it and the block's rows after it.
    #[inline(always)]
    fn enter_cell<S: Simd>(&mut self, lattice: &Lattice, machine: &mut Machine<S>, row: usize) {
        let (shape, first) = (&lattice.shape, row - machine.row);
        let [y, z] = lattice.cell.map(|cell| machine.memory[cell.at(row)]);
        for (index, offset) in shape.rows.iter().enumerate() {
            let site = [y + f32::from(offset[0]), z + f32::from(offset[1])];
            let start = match shape.blends.is_empty() {
                true => self.cached_row(lattice, machine, site),
                false => self.blended_row(lattice, machine, site, row),
            };
            // Writing all four, unlike a slice of them, takes no branch.
            let cached = &mut machine.cached_rows[shape.first_row + index];
            cached.motion = if first == 0 { Motion::Still } else { Motion::Moving };
            for (row, place) in cached.starts.iter_mut().enumerate() {
                *place = if row < first { *place } else { (start - lattice.first_cache) as u32 };
            }
        }
    }

    /// Where the row functions of the sites at this y and z are, after filling them if need be.
    #[inline(always)]
    pub(super) fn cached_row<S: Simd>(
        &mut self,
        lattice: &Lattice,
        machine: &mut Machine<S>,
        site: [f32; 2],
    ) -> usize {
        let (shape, [y, z]) = (&lattice.shape, site.map(ring_place));
        let slot = (y & self.ring_mask) * shape.ring[1] + (z & (shape.ring[1] - 1));
        let (start, tag) = (
            lattice.cache + slot * shape.functions.len() * lattice.function_stride,
            site.map(f32::to_bits),
        );
        if std::mem::replace(&mut self.tags[slot], tag) != tag {
            self.fill_row(lattice, machine, site, start);
        }
        start
    }

    /// The first row after `row` that is in another cell, or one past the band.
    #[inline(always)]
    fn change_after(&self, mut row: usize) -> usize {
        while row < self.band_rows {
            match self.changes[row / WORD_ROWS] >> (row % WORD_ROWS) {
                0 => row = (row + 1).next_multiple_of(WORD_ROWS),
                changes => return row + changes.trailing_zeros() as usize + 1,
            }
        }
        row
    }
}
