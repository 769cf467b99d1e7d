//! Hashes several short rows of sites at once, and hands them out one by one.

use fearless_simd::prelude::*;
use matgraph_ir::number::Number;

use super::FARTHEST;
use crate::plan::SiteBatch;
use crate::run::{Machine, kernel};
use crate::simd::Lanes;

/// The most sites in a row for which a batch pays: one that holds at least three.
const LONGEST_ROW: usize = 40;

/// The rectangle of sites that a [`SiteBatch`] holds.
pub(super) struct BatchState {
    first_x: f32,
    /// NaN while it holds nothing.
    first_y: f32,
    row_length: u32,
    /// 0 if this strip's rows are hashed one by one.
    rows: u32,
}

impl BatchState {
    pub(super) const UNUSED: Self =
        Self { first_x: 0.0, first_y: f32::NAN, row_length: 0, rows: 0 };

    /// For a strip whose rows have this many neighbouring sites.
    #[inline(always)]
    pub(super) fn new(first_x: f32, row_length: usize) -> Self {
        if row_length > LONGEST_ROW {
            return Self::UNUSED;
        }
        // A small grid tends to need as many rows as columns.
        let row_length = row_length as u32;
        let rows = (SiteBatch::SITES as u32 / row_length).min(row_length);
        Self { first_x, row_length, rows, ..Self::UNUSED }
    }

    /// Where the row at `y` starts among the batch's results, after hashing a new batch if need be.
    /// `None` if the row must be hashed alone.
    #[inline(always)]
    pub(super) fn find_row<S: Simd>(
        &mut self,
        batch: &SiteBatch,
        machine: &mut Machine<S>,
        y: f32,
    ) -> Option<usize> {
        let row = y - self.first_y;
        if 0.0 <= row && row < self.rows as f32 {
            return Some((row as u32 * self.row_length) as usize);
        }
        // A walk that goes up the lattice would use only each batch's first row.
        if !(self.rows > 0 && y.abs() < FARTHEST) || row < 0.0 {
            return None;
        }
        let (count, length) = ((self.rows * self.row_length) as usize, self.row_length as f32);
        let mut index = Lanes::<S, 1>([S::f32s::from_fn(machine.simd, |lane| lane as f32)]);
        for lane in (0..count).step_by(Lanes::<S, 1>::VECTOR) {
            let row = index.affine(1.0 / length, 0.5 / length).floor();
            let column = row.mul_add(row.constant(-length), index);
            (column + row.constant(self.first_x)).store(machine.memory, batch.start + lane);
            (row + row.constant(y)).store(machine.memory, batch.start + SiteBatch::SITES + lane);
            index = index + index.constant(Lanes::<S, 1>::VECTOR as f32);
        }
        self.first_y = y;
        kernel::call(machine, &batch.sites, 0..count);
        Some(0)
    }
}
