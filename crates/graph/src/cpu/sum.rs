//! A weighted sum of lattice rows as one step of the interpreter.
//!
//! Loads are what it waits for, so it works on several of a grid's rows at once: they mostly sum
//! the same lattice rows, with other weights.

use fearless_simd::Simd;
use smallvec::SmallVec;

use super::lanes::Lanes;
use super::machine::Machine;
use super::plan::{self, Single, Sum};
use crate::number::{Number, unrolled};
use crate::program::MOST_ROWS;

/// A term, for each row of a block.
#[derive(Clone, Copy)]
struct Term<const ROWS: usize> {
    weights: [f32; ROWS],
    starts: [u32; ROWS],
}

/// The sums for some lanes of each row of a block.
type Totals<S, const ROWS: usize, const COUNT: usize> = [Lanes<S, COUNT>; ROWS];

impl<const ROWS: usize> Term<ROWS> {
    /// Whether all of the block sums one lattice row.
    #[inline(always)]
    fn is_fixed(&self) -> bool {
        self.starts.iter().fold(0, |bits, start| bits | start ^ self.starts[0]) == 0
    }
}

impl<S: Simd> Machine<'_, S> {
    /// Sums at least `lanes` of `ROWS` rows from the current one into `results`, or else into the
    /// sum's registers.
    #[inline(never)]
    pub(super) fn sum<const ROWS: usize>(
        &mut self,
        sum: &Sum,
        lanes: usize,
        results: &mut Option<[&mut [f32]; ROWS]>,
    ) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                // Sums take up half of the CPU's registers.
                if const { Lanes::<S, 1>::VECTOR == 16 || ROWS == 1 } {
                    self.accumulate::<ROWS, 4>(sum, lanes, results);
                } else {
                    self.accumulate::<ROWS, 2>(sum, lanes, results);
                }
            },
        );
    }

    #[inline(always)]
    fn accumulate<const ROWS: usize, const COUNT: usize>(
        &mut self,
        sum: &Sum,
        lanes: usize,
        results: &mut Option<[&mut [f32]; ROWS]>,
    ) {
        let width = Lanes::<S, COUNT>::WIDTH;
        if lanes <= width + Lanes::<S, 1>::VECTOR {
            self.one_pass::<ROWS, COUNT>(sum, 0, results);
            if lanes > width {
                self.one_pass::<ROWS, 1>(sum, width, results);
            }
            return;
        }
        let constants = self.singles(sum.constant);
        let mut terms = SmallVec::<[Term<ROWS>; MOST_ROWS]>::new();
        // How many come before the first that needs more than one lattice row. Those that do are
        // the fine octaves, which come last.
        let mut fixed = 0;
        for &term in &sum.terms {
            if let Some(term) = self.term(term) {
                fixed += usize::from(fixed == terms.len() && term.is_fixed());
                terms.push(term);
            }
        }
        let (fixed, moving) = terms.split_at(fixed);
        let (simd, memory, stride) = (self.simd, &mut *self.memory, self.plan.stride());
        for group in 0..lanes.div_ceil(width) as u16 {
            let lane = usize::from(group) * width;
            let mut totals = splat::<S, ROWS, COUNT>(simd, constants);
            for term in fixed {
                add(simd, &mut totals, term, true, memory, lane);
            }
            for term in moving {
                add(simd, &mut totals, term, false, memory, lane);
            }
            store(totals, lane, results, memory, sum.result as usize, stride);
        }
    }

    /// For a row too short to repay making a list of its terms.
    #[inline(always)]
    fn one_pass<const ROWS: usize, const COUNT: usize>(
        &mut self,
        sum: &Sum,
        lane: usize,
        results: &mut Option<[&mut [f32]; ROWS]>,
    ) {
        let mut totals = splat::<S, ROWS, COUNT>(self.simd, self.singles(sum.constant));
        for &term in &sum.terms {
            if let Some(term) = self.term(term) {
                add(self.simd, &mut totals, &term, term.is_fixed(), self.memory, lane);
            }
        }
        store(totals, lane, results, self.memory, sum.result as usize, self.plan.stride());
    }

    #[inline(always)]
    fn singles<const ROWS: usize>(&self, single: Single) -> [f32; ROWS] {
        match single.at(1) - single.at(0) {
            0 => [self.memory[single.at(0)]; ROWS],
            _ => *self.memory[single.at(self.row)..]
                .first_chunk()
                .expect("a block lies within its band"),
        }
    }

    /// `None` if it has no weight: the rows of an octave that antialiasing has faded out are never
    /// drawn.
    #[inline(always)]
    fn term<const ROWS: usize>(&self, term: plan::Term) -> Option<Term<ROWS>> {
        let weights = self.singles::<ROWS>(term.weight);
        let places = self.memory[term.base as usize + self.row_in_block..].first_chunk::<ROWS>();
        let starts = places
            .expect("a lattice notes a place for each row of a block")
            .map(|place| place.to_bits().wrapping_add(term.offset));
        let has_weight = weights.iter().fold(0, |bits, weight| bits | weight.to_bits()) << 1 != 0;
        has_weight.then_some(Term { weights, starts })
    }
}

#[inline(always)]
fn splat<S: Simd, const ROWS: usize, const COUNT: usize>(
    simd: S,
    constants: [f32; ROWS],
) -> Totals<S, ROWS, COUNT> {
    let mut totals = [Lanes::splat(simd, 0.0); ROWS];
    unrolled!(row in ROWS => {
        totals[row] = Lanes::splat(simd, constants[row]);
    });
    totals
}

#[inline(always)]
fn add<S: Simd, const ROWS: usize, const COUNT: usize>(
    simd: S,
    totals: &mut Totals<S, ROWS, COUNT>,
    term: &Term<ROWS>,
    is_fixed: bool,
    memory: &[f32],
    lane: usize,
) {
    if is_fixed {
        let values = Lanes::load(simd, memory, term.starts[0] as usize + lane);
        unrolled!(row in ROWS => {
            totals[row] = values.mul_add(values.constant(term.weights[row]), totals[row]);
        });
    } else {
        unrolled!(row in ROWS => {
            let values = Lanes::load(simd, memory, term.starts[row] as usize + lane);
            totals[row] = values.mul_add(values.constant(term.weights[row]), totals[row]);
        });
    }
}

#[inline(always)]
fn store<S: Simd, const ROWS: usize, const COUNT: usize>(
    totals: Totals<S, ROWS, COUNT>,
    lane: usize,
    results: &mut Option<[&mut [f32]; ROWS]>,
    memory: &mut [f32],
    register: usize,
    stride: usize,
) {
    unrolled!(row in ROWS => {
        match results {
            None => totals[row].store(memory, register + row * stride + lane),
            Some(results) => totals[row].output(results[row], lane),
        }
    });
}
