//! A weighted sum of lattice rows as one step of the interpreter.
//!
//! Loads are what it waits for, so it works on several of a grid's rows at once: they mostly sum
//! the same lattice rows, with other weights.

use fearless_simd::Simd;
use smallvec::SmallVec;

use matgraph_ir::number::{Number, unrolled};
use matgraph_ir::passes::MOST_ROWS;

use super::Machine;
use crate::plan::{self, RowScalar, WeightedRows};
use crate::simd::Lanes;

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

/// Sums at least `lanes` of `ROWS` rows from the current one into `results`, or else into the
/// sum's registers.
#[inline(never)]
pub(crate) fn sum<S: Simd, const ROWS: usize>(
    machine: &mut Machine<S>,
    sum: &WeightedRows,
    lanes: usize,
    results: &mut Option<[&mut [f32]; ROWS]>,
) {
    machine.simd.vectorize(
        #[inline(always)]
        || {
            // Sums take up half of the CPU's registers.
            if const { Lanes::<S, 1>::VECTOR == 16 || ROWS == 1 } {
                accumulate::<S, ROWS, 4>(machine, sum, lanes, results);
            } else {
                accumulate::<S, ROWS, 2>(machine, sum, lanes, results);
            }
        },
    );
}

#[inline(always)]
fn accumulate<S: Simd, const ROWS: usize, const COUNT: usize>(
    machine: &mut Machine<S>,
    sum: &WeightedRows,
    lanes: usize,
    results: &mut Option<[&mut [f32]; ROWS]>,
) {
    let width = Lanes::<S, COUNT>::WIDTH;
    if lanes <= width + Lanes::<S, 1>::VECTOR {
        one_pass::<S, ROWS, COUNT>(machine, sum, 0, results);
        if lanes > width {
            one_pass::<S, ROWS, 1>(machine, sum, width, results);
        }
        return;
    }
    let constants = row_scalars(machine, sum.constant);
    let mut terms = SmallVec::<[Term<ROWS>; MOST_ROWS]>::new();
    // How many come before the first that needs more than one lattice row. Those that do are
    // the fine octaves, which come last.
    let mut fixed = 0;
    for &term in &sum.terms {
        if let Some(term) = read_term(machine, term) {
            fixed += usize::from(fixed == terms.len() && term.is_fixed());
            terms.push(term);
        }
    }
    let (fixed, moving) = terms.split_at(fixed);
    let (simd, memory, stride) = (machine.simd, &mut *machine.memory, machine.plan.stride());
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
fn one_pass<S: Simd, const ROWS: usize, const COUNT: usize>(
    machine: &mut Machine<S>,
    sum: &WeightedRows,
    lane: usize,
    results: &mut Option<[&mut [f32]; ROWS]>,
) {
    let mut totals = splat::<S, ROWS, COUNT>(machine.simd, row_scalars(machine, sum.constant));
    for &term in &sum.terms {
        if let Some(term) = read_term(machine, term) {
            add(machine.simd, &mut totals, &term, term.is_fixed(), machine.memory, lane);
        }
    }
    store(totals, lane, results, machine.memory, sum.result as usize, machine.plan.stride());
}

#[inline(always)]
fn row_scalars<S: Simd, const ROWS: usize>(machine: &Machine<S>, scalar: RowScalar) -> [f32; ROWS] {
    match scalar.at(1) - scalar.at(0) {
        0 => [machine.memory[scalar.at(0)]; ROWS],
        _ => *machine.memory[scalar.at(machine.row)..]
            .first_chunk()
            .expect("a block lies within its band"),
    }
}

/// `None` if it has no weight: the rows of an octave that antialiasing has faded out are never
/// filled.
#[inline(always)]
fn read_term<S: Simd, const ROWS: usize>(
    machine: &Machine<S>,
    term: plan::Term,
) -> Option<Term<ROWS>> {
    let weights = row_scalars::<S, ROWS>(machine, term.weight);
    let places =
        machine.row_starts[term.row as usize][machine.row_in_block..].first_chunk::<ROWS>();
    let starts = places
        .expect("a lattice notes a place for each row of a block")
        .map(|place| place.wrapping_add(term.offset));
    let has_weight = weights.iter().fold(0, |bits, weight| bits | weight.to_bits()) << 1 != 0;
    has_weight.then_some(Term { weights, starts })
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
