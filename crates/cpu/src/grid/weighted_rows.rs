//! A weighted sum of lattice rows as one step of the interpreter.
//!
//! Loads are what it waits for, so it works on several of a grid's rows at once: they mostly sum
//! the same lattice rows, with other weights.

use arrayvec::ArrayVec;
use fearless_simd::Simd;

use matgraph_ir::number::{Number, unrolled};
use matgraph_ir::passes::MOST_ROWS;

use crate::plan::{BLOCK, MOST_LANES, ROW_WINDOW, WeightedRows};
use crate::run::{CachedRow, Machine, Motion, output};
use crate::simd::Lanes;

/// A cached row, and whatever follows it. Its fixed size spares the loop over terms any check.
type Row<'a> = &'a [f32; ROW_WINDOW];

/// A sum's terms for the current block, in order.
struct Terms<'a, const ROWS: usize> {
    constants: [f32; ROWS],
    /// Those for which all of the block has one lattice row.
    still: ArrayVec<([f32; ROWS], Row<'a>), MOST_ROWS>,
    /// The others, each with the number of still ones that come before it.
    moving: ArrayVec<(usize, [f32; ROWS], [Row<'a>; ROWS]), MOST_ROWS>,
}

/// Sums `ROWS` rows from the current one into `results`, or else into the sum's register.
#[inline(never)]
pub(super) fn sum<S: Simd, const ROWS: usize>(
    machine: &mut Machine<S>,
    sum: &WeightedRows,
    results: &mut Option<[&mut [f32]; ROWS]>,
) {
    machine.simd.vectorize(
        #[inline(always)]
        || {
            let (simd, vector, stride) = (machine.simd, Lanes::<S, 1>::VECTOR, machine.count);
            // The cached rows lie after all registers.
            let (memory, cache) = machine.memory.split_at_mut(sum.cache);
            let mut terms = Terms { constants: [0.0; ROWS], still: ArrayVec::new(), moving: ArrayVec::new() };
            terms.read(sum, memory, cache, machine.cached_rows, machine.row);
            let register = sum.result as usize + machine.row_in_block * stride;
            let (mut lane, lanes) = (0, if results.is_some() { machine.samples } else { stride });
            macro_rules! passes {
                ($count:literal) => {
                    while lane + ($count - 1) * vector < lanes {
                        let totals = terms.totals::<S, $count>(simd, lane);
                        if let (Some(results), Some(channel)) = (&mut *results, sum.channel) {
                            output::write(totals, results, lane);
                            machine.destination.prefetch::<S, $count>(simd, channel, BLOCK..BLOCK + ROWS, lane);
                        } else {
                            unrolled!(row in ROWS => {
                                totals[row].store(memory, register + row * stride + lane);
                            });
                        }
                        lane += $count * vector;
                    }
                };
            }
            // The sums of the widest passes take up half of the CPU's registers.
            if const { Lanes::<S, 1>::VECTOR == 16 || ROWS == 1 } {
                passes!(4);
            }
            passes!(2);
            passes!(1);
        },
    );
}

impl<'a, const ROWS: usize> Terms<'a, ROWS> {
    /// Lists the terms for the rows of the band from `first` on.
    #[inline(always)]
    fn read(
        &mut self,
        sum: &WeightedRows,
        memory: &[f32],
        cache: &'a [f32],
        cached_rows: &[CachedRow],
        first: usize,
    ) {
        unrolled!(row in ROWS => {
            self.constants[row] = memory[sum.constant.at(first + row)];
        });
        let memory = &memory[first..];
        for term in &sum.terms {
            let CachedRow { starts, motion } = &cached_rows[term.row as usize];
            let weights =
                memory[term.weight as usize..][..ROWS].try_into().expect("the lengths are equal");
            let row = |start: u32| -> Row {
                let start = start as usize + term.offset as usize;
                cache[start..start + ROW_WINDOW].try_into().expect("the lengths are equal")
            };
            match motion {
                Motion::Still => self.still.push((weights, row(starts[0]))),
                Motion::Moving => {
                    let rows = std::array::from_fn(|index| row(starts[index]));
                    self.moving.push((self.still.len(), weights, rows));
                }
                Motion::Unused => {}
            }
        }
    }

    /// The sums for `COUNT` vectors of each row, from `lane` on.
    #[inline(always)]
    fn totals<S: Simd, const COUNT: usize>(&self, simd: S, lane: usize) -> [Lanes<S, COUNT>; ROWS] {
        let (mut totals, lane) = ([Lanes::splat(simd, 0.0); ROWS], lane % MOST_LANES);
        unrolled!(row in ROWS => {
            totals[row] = Lanes::splat(simd, self.constants[row]);
        });
        let (mut done, mut moving) = (0, self.moving.iter());
        loop {
            let next = moving.next();
            let end = next.map_or(self.still.len(), |next| next.0);
            for (weights, cached) in &self.still[done..end] {
                let values = Lanes::load(simd, *cached, lane);
                unrolled!(row in ROWS => {
                    totals[row] = values.mul_add(values.constant(weights[row]), totals[row]);
                });
            }
            let Some((_, weights, cached)) = next else { return totals };
            unrolled!(row in ROWS => {
                let values = Lanes::load(simd, cached[row], lane);
                totals[row] = values.mul_add(values.constant(weights[row]), totals[row]);
            });
            done = end;
        }
    }
}
