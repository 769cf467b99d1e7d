//! A weighted sum of lattice rows as one step of the interpreter.
//!
//! Loads are what it waits for, so it works on several of a grid's rows at once: they mostly sum
//! the same lattice rows, with other weights.

use fearless_simd::Simd;
use smallvec::SmallVec;

use super::lanes::Lanes;
use super::machine::Machine;
use super::plan::{Single, Sum};
use crate::number::{Number, unrolled};
use crate::program::MOST_ROWS;

/// A term, for each row of a block.
#[derive(Clone, Copy)]
struct Term<const ROWS: usize> {
    weights: [f32; ROWS],
    starts: [u32; ROWS],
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
        let row = self.row;
        let singles = |single: Single| match single.at(1) - single.at(0) {
            0 => [memory[single.at(0)]; ROWS],
            _ => *memory[single.at(row)..].first_chunk().expect("a block lies within its band"),
        };
        let constants = singles(sum.constant);
        let mut terms = SmallVec::<[Term<ROWS>; MOST_ROWS]>::new();
        // How many come before the first that needs more than one lattice row. Those that do are
        // the fine octaves, which come last.
        let mut fixed = 0;
        for term in &sum.terms {
            let weights = singles(term.weight);
            let places = memory[term.base as usize + self.row_in_block..].first_chunk::<ROWS>();
            let starts = places
                .expect("a lattice notes a place for each row of a block")
                .map(|place| place.to_bits().wrapping_add(term.offset));
            // The rows of an octave that antialiasing has faded out are never drawn.
            if weights.iter().fold(0, |bits, weight| bits | weight.to_bits()) << 1 != 0 {
                fixed += usize::from(fixed == terms.len() && starts == [starts[0]; ROWS]);
                terms.push(Term { weights, starts });
            }
        }
        let (fixed, moving) = terms.split_at(fixed);

        for group in 0..(self.count / width) as u16 {
            let lane = usize::from(group) * width;
            let mut totals = [Lanes::<S, COUNT>::splat(simd, 0.0); ROWS];
            unrolled!(row in ROWS => {
                totals[row] = Lanes::splat(simd, constants[row]);
            });
            for term in fixed {
                let values = Lanes::load(simd, memory, term.starts[0] as usize + lane);
                unrolled!(row in ROWS => {
                    totals[row] = values.mul_add(values.constant(term.weights[row]), totals[row]);
                });
            }
            for term in moving {
                unrolled!(row in ROWS => {
                    let values = Lanes::load(simd, memory, term.starts[row] as usize + lane);
                    totals[row] = values.mul_add(values.constant(term.weights[row]), totals[row]);
                });
            }
            unrolled!(row in ROWS => {
                match &mut results {
                    None => totals[row].store(memory, sum.result as usize + row * self.plan.stride() + lane),
                    Some(results) => totals[row].output(results[row], lane),
                }
            });
        }
    }
}
