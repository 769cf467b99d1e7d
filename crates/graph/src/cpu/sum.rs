//! A weighted sum of rows as one step of the interpreter.

use std::ops::Range;

use fearless_simd::Simd;

use super::lanes::Lanes;
use super::machine::Machine;
use super::plan::{GRAIN, Sum};
use crate::number::Number;

impl<S: Simd> Machine<'_, S> {
    /// Sums some lanes into `results`, or else into the sum's own register.
    #[inline(always)]
    pub(super) fn sum(
        &mut self,
        sum: &Sum,
        mut lanes: Range<usize>,
        mut results: Option<&mut [f32]>,
    ) {
        // As many sums at once as the CPU has registers for.
        if const { Lanes::<S, 1>::VECTOR == 16 } {
            self.accumulate::<16>(sum, &mut lanes, &mut results);
        }
        self.accumulate::<8>(sum, &mut lanes, &mut results);
        if const { Lanes::<S, 8>::WIDTH > GRAIN } {
            self.accumulate::<4>(sum, &mut lanes, &mut results);
        }
    }

    #[inline(always)]
    fn accumulate<const COUNT: usize>(
        &mut self,
        sum: &Sum,
        lanes: &mut Range<usize>,
        results: &mut Option<&mut [f32]>,
    ) {
        let (simd, memory, row) = (self.simd, &mut *self.memory, self.row);
        while lanes.len() >= Lanes::<S, COUNT>::WIDTH {
            let lane = lanes.start as u32 as usize;
            let mut total = Lanes::<S, COUNT>::splat(simd, memory[sum.constant.at(row)]);
            for term in &sum.terms {
                // The rows of an octave that antialiasing has faded out are never drawn.
                let weight = memory[term.weight.at(row)];
                if weight.to_bits() << 1 != 0 {
                    let start =
                        memory[term.base as usize].to_bits() as usize + term.offset as usize;
                    total = Lanes::load(simd, memory, start + lane)
                        .mul_add(total.constant(weight), total);
                }
            }
            match results {
                Some(results) => total.finite().store(results, lane),
                None => total.store(memory, sum.result as usize + lane),
            }
            lanes.start += Lanes::<S, COUNT>::WIDTH;
        }
    }
}
