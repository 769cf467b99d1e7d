//! Follows a lattice down a band of a grid's rows, keeping the rows of sites that are within reach.

use fearless_simd::prelude::*;

use super::{Header, Lattice, MASK_ROWS, word};
use crate::cpu::lanes::Lanes;
use crate::cpu::machine::Machine;
use crate::cpu::plan::{BLOCK, Single};
use crate::number::Number;

impl<S: Simd> Machine<'_, S> {
    /// Starts following the lattice down a band, unless no sum gives it any weight there.
    #[inline(always)]
    pub(in crate::cpu) fn start_band(&mut self, lattice: &Lattice, rows: usize) {
        let counts = |weight: &Single| {
            self.memory[weight.at(0)..=weight.at(rows - 1)].iter().any(|&weight| weight != 0.0)
        };
        let is_used = lattice.shape.weights.iter().any(counts);
        self.set_header(lattice, Header::NextChange, if is_used { 0 } else { rows });
    }

    /// Notes the rows of a band after which the cell changes. It gives whether [`Self::fits_block`]
    /// is sure to hold throughout: no row is in another layer than the last, or over a cell from it.
    #[inline(always)]
    pub(in crate::cpu) fn note_changes(&mut self, lattice: &Lattice, rows: usize) -> bool {
        let (simd, vector, mut fits) = (self.simd, Lanes::<S, 1>::VECTOR, true);
        for first in (0..rows).step_by(MASK_ROWS) {
            let (mut changes, mut jumps) = (0, 0);
            for (cell, limit) in [(lattice.cell[0], 1.0), (lattice.cell[1], 0.0)] {
                if cell.at(1) == cell.at(0) {
                    continue;
                }
                // A register is followed by padding, which the last vector may read.
                let cells = &self.memory[cell.at(first)..][..MASK_ROWS + 1];
                for lane in (0..MASK_ROWS / vector).map(|index| index * vector) {
                    let here = Lanes::<S, 1>::load(simd, cells, lane);
                    let step = (Lanes::load(simd, cells, lane + 1) - here).abs().0[0];
                    changes |= step.simd_ne(0.0).to_bitmask() << lane;
                    jumps |= (!step.simd_le(limit)).to_bitmask() << lane;
                }
            }
            self.memory[lattice.changes + first / MASK_ROWS] = word(changes as usize);
            fits &= jumps == 0 || first + jumps.trailing_zeros() as usize + 1 >= rows;
        }
        self.set_header(lattice, Header::BandRows, rows);
        fits
    }

    /// Whether all of the lattice's rows that a block from the current row needs can be kept at once.
    #[inline(always)]
    pub(in crate::cpu) fn fits_block(&self, lattice: &Lattice) -> bool {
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
    pub(in crate::cpu) fn follow(&mut self, lattice: &Lattice, rows: usize) {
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
                    self.enter_cell(lattice, self.cell(lattice, row), row - self.row);
                    let next = self.next_change(lattice, row);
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

    /// The first row after `row` that is in another cell, or one past the band.
    #[inline(always)]
    fn next_change(&self, lattice: &Lattice, mut row: usize) -> usize {
        while row < self.header(lattice, Header::BandRows) {
            match self.memory[lattice.changes + row / MASK_ROWS].to_bits() >> (row % MASK_ROWS) {
                0 => row = (row + 1).next_multiple_of(MASK_ROWS),
                changes => return row + changes.trailing_zeros() as usize + 1,
            }
        }
        row
    }
}
