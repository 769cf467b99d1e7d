//! A weighted sum of lattice rows as one step of the interpreter.
//!
//! Loads are what it waits for, so it works on several of a grid's rows at once: they mostly sum
//! the same lattice rows, with other weights.

use fearless_simd::Simd;

use super::lanes::Lanes;
use super::machine::Machine;
use super::plan::{GRAIN, PADDING, Sum};
use crate::number::{Number, unrolled};
use crate::program::MOST_ROWS;

/// A term, for each row of a block.
#[derive(Clone, Copy)]
struct Term<const ROWS: usize> {
    weights: [f32; ROWS],
    starts: [u32; ROWS],
    is_one_row: bool,
}

impl<S: Simd> Machine<'_, S> {
    /// Sums `ROWS` rows from the current one into `results`, or else into the sum's registers.
    #[inline(never)]
    pub(super) fn sum<const ROWS: usize>(
        &mut self,
        sum: &Sum,
        results: Option<[&mut [f32]; ROWS]>,
    ) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                // Sums take up half of the CPU's registers.
                if const { Lanes::<S, 1>::VECTOR == 16 || ROWS == 1 } {
                    self.accumulate::<ROWS, 4>(sum, results);
                } else {
                    self.accumulate::<ROWS, 2>(sum, results);
                }
            },
        );
    }

    #[inline(always)]
    fn accumulate<const ROWS: usize, const COUNT: usize>(
        &mut self,
        sum: &Sum,
        mut results: Option<[&mut [f32]; ROWS]>,
    ) {
        let (simd, memory, width) = (self.simd, &mut *self.memory, Lanes::<S, COUNT>::WIDTH);
        let mut terms =
            [Term { weights: [0.0; ROWS], starts: [0; ROWS], is_one_row: true }; MOST_ROWS];
        let (mut count, mut constants) = (0, [0.0; ROWS]);
        unrolled!(row in ROWS => {
            constants[row] = memory[sum.constant.at(self.row + row)];
        });
        for term in &sum.terms {
            let (found, mut any_bits) = (&mut terms[count], 0);
            let places = &memory[term.base as usize + self.row_in_block..][..ROWS];
            found.is_one_row = true;
            unrolled!(row in ROWS => {
                found.weights[row] = memory[term.weight.at(self.row + row)];
                found.starts[row] = places[row].to_bits().wrapping_add(term.offset);
                found.is_one_row &= places[row].to_bits() == places[0].to_bits();
                any_bits |= found.weights[row].to_bits();
            });
            // The rows of an octave that antialiasing has faded out are never drawn.
            count += usize::from(any_bits << 1 != 0);
        }

        for lane in (0..self.count as u32).step_by(width) {
            let lane = lane as usize;
            let mut totals = [Lanes::<S, COUNT>::splat(simd, 0.0); ROWS];
            unrolled!(row in ROWS => {
                totals[row] = Lanes::splat(simd, constants[row]);
            });
            for term in &terms[..count] {
                let mut values = Lanes::load(simd, memory, term.starts[0] as usize + lane);
                if term.is_one_row {
                    unrolled!(row in ROWS => {
                        totals[row] = values.mul_add(values.constant(term.weights[row]), totals[row]);
                    });
                } else {
                    unrolled!(row in ROWS => {
                        if row > 0 && term.starts[row] != term.starts[row.saturating_sub(1)] {
                            values = Lanes::load(simd, memory, term.starts[row] as usize + lane);
                        }
                        totals[row] = values.mul_add(values.constant(term.weights[row]), totals[row]);
                    });
                }
            }
            unrolled!(row in ROWS => {
                match &mut results {
                    None => totals[row].store(memory, sum.result as usize + row * (self.plan.lanes + PADDING) + lane),
                    Some(results) if lane + width <= results[row].len() => totals[row].finite().store(results[row], lane),
                    Some(results) => {
                        let mut last = [0.0; GRAIN];
                        totals[row].finite().store(&mut last, 0);
                        let rest = results[row].get_mut(lane..).unwrap_or_default();
                        rest.copy_from_slice(&last[..rest.len()]);
                    }
                }
            });
        }
    }
}
