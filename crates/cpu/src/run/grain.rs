//! Eight vectors of samples: what a chain works on at once, and what a guard can skip.

use std::ops::Range;

use fearless_simd::prelude::*;

use matgraph_ir::number::{Number, unrolled};

use super::chain::Slots;
use crate::plan::BLOCK;
use crate::plan::link::Shape;
use crate::simd::Lanes;

/// In a block, two vectors of each row. Elsewhere, eight vectors that follow each other.
#[derive(Clone, Copy)]
pub(crate) struct Grain<S: Simd>(pub(crate) [Lanes<S, 2>; BLOCK]);

/// Where a block's rows are.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    /// The number of the first in its band.
    pub(crate) first: u32,
    /// From one to the next, in a block's register.
    pub(crate) stride: u32,
}

impl<S: Simd> Grain<S> {
    /// Its lanes in each row of a block.
    pub(crate) const COLUMNS: usize = Lanes::<S, 2>::WIDTH;
    /// All its lanes.
    pub(crate) const LANES: usize = BLOCK * Self::COLUMNS;

    #[inline(always)]
    pub(crate) fn splat(simd: S, value: f32) -> Self {
        Self([Lanes::splat(simd, value); BLOCK])
    }

    #[inline(always)]
    pub(crate) fn simd(self) -> S {
        self.0[0].simd()
    }

    /// Its least and its greatest float, or NaN if any is not finite.
    #[inline(always)]
    pub(crate) fn extremes(self) -> [f32; 2] {
        let [a, b, c, d] = self.0;
        // `min` and `max` would drop a NaN, and with it the float that it was compared to.
        if !((a + b) + (c + d)).abs().is_surely_less(a.constant(f32::INFINITY)) {
            return [f32::NAN; 2];
        }
        let ([low, other_low], [high, other_high]) =
            (a.min(b).min(c.min(d)).0, a.max(b).max(c.max(d)).0);
        [low.min(other_low).reduce_min(), high.max(other_high).reduce_max()]
    }

    /// Where a row of the grain with this number starts, for a value of `shape` at `offset`.
    #[inline(always)]
    fn place((shape, offset): (Shape, u32), rows: Rows, grain: usize, row: usize) -> usize {
        offset as usize
            + match shape {
                Shape::Flat => grain * Self::LANES + row * Self::COLUMNS,
                Shape::Block => grain * Self::COLUMNS + row * rows.stride as usize,
                Shape::Columns => grain * Self::COLUMNS,
                Shape::Rows => rows.first as usize + row,
            }
    }

    #[inline(always)]
    pub(crate) fn load(
        simd: S,
        memory: &[f32],
        from: (Shape, u32),
        rows: Rows,
        grain: usize,
    ) -> Self {
        // One check, of the last row, lets the others' be dropped.
        let length = if let Shape::Rows = from.0 { 1 } else { Self::COLUMNS };
        let memory = &memory[..Self::place(from, rows, grain, BLOCK - 1) + length];
        let mut loaded = Self::splat(simd, 0.0);
        unrolled!(row in BLOCK => {
            let at = Self::place(from, rows, grain, row);
            loaded.0[row] = if let Shape::Rows = from.0 { Lanes::splat(simd, memory[at]) } else { Lanes::load(simd, memory, at) };
        });
        loaded
    }

    #[inline(always)]
    pub(crate) fn store(self, memory: &mut [f32], to: (Shape, u32), rows: Rows, grain: usize) {
        let memory = &mut memory[..Self::place(to, rows, grain, BLOCK - 1) + Self::COLUMNS];
        unrolled!(row in BLOCK => {
            self.0[row].store(memory, Self::place(to, rows, grain, row));
        });
    }

    #[inline(always)]
    pub(super) fn row_of_slot(simd: S, slots: &Slots, slot: u8, row: usize) -> Lanes<S, 2> {
        Lanes::load(simd, slots, usize::from(slot) * Self::LANES + row * Self::COLUMNS)
    }

    #[inline(always)]
    pub(super) fn from_slot(simd: S, slots: &Slots, slot: u8) -> Self {
        let mut loaded = Self::splat(simd, 0.0);
        unrolled!(row in BLOCK => {
            loaded.0[row] = Self::row_of_slot(simd, slots, slot, row);
        });
        loaded
    }

    #[inline(always)]
    pub(super) fn to_slot(self, slots: &mut Slots, slot: u8) {
        unrolled!(row in BLOCK => {
            self.0[row].store(slots, usize::from(slot) * Self::LANES + row * Self::COLUMNS);
        });
    }
}

/// A set of a register's grains, with a bit for each. As an iterator, it gives their numbers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Grains(u64);

impl Grains {
    /// The most in a register.
    pub(crate) const MOST: usize = u64::BITS as usize;

    /// The first `count`, of which there is at least one.
    #[inline(always)]
    pub(crate) fn first(count: usize) -> Self {
        Self(u64::MAX >> (Self::MOST - count))
    }

    #[inline(always)]
    pub(crate) fn insert_if(&mut self, grain: usize, condition: bool) {
        self.0 |= u64::from(condition) << grain;
    }

    #[inline(always)]
    pub(crate) fn contains(self, grain: usize) -> bool {
        self.0 >> grain & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Takes out the first run of neighbouring grains.
    #[inline(always)]
    pub(crate) fn take_run(&mut self) -> Option<Range<usize>> {
        let start = self.0.trailing_zeros();
        let end = start + self.0.checked_shr(start)?.trailing_ones();
        self.0 &= u64::MAX.unbounded_shl(end);
        Some(start as usize..end as usize)
    }
}

impl Iterator for Grains {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let first = (!self.is_empty()).then(|| self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        first
    }
}
