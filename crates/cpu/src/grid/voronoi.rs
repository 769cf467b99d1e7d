//! A Voronoi search over a block of a grid's rows.
//!
//! Rows in the same row of cells have the same candidates. The kernel runs with a vector for each
//! row and is told their common cell, so all that does not depend on y is worked out once.

use fearless_simd::Simd;

use matgraph_ir::noise::{self, Arguments, Formula, Layout, Slot, Visitor};
use matgraph_ir::number::{Number, unrolled};

use crate::plan::{BLOCK, Call, Operand};
use crate::run::{Machine, kernel};
use crate::simd::Lanes;

/// Runs a call for `rows` rows from the current one.
#[inline(never)]
pub(crate) fn search<S: Simd>(machine: &mut Machine<S>, call: &Call, rows: usize) {
    let (first, mut ys) = (machine.row, [0.0; BLOCK]);
    for row in 0..rows {
        machine.row = first + row;
        ys[row] = machine.scalar(call.arguments[1]) * machine.scalar(call.scale[1]);
    }
    let cell = ys[0].floor();
    if rows == BLOCK && ys.iter().all(|&y| cell <= y && y < cell + 1.0) {
        call.kernel.dispatch(Search { machine, call, ys, cell });
    } else {
        for row in 0..rows {
            (machine.row, machine.row_in_block) = (first + row, row);
            kernel::call(machine, call, machine.count);
        }
    }
    (machine.row, machine.row_in_block) = (first, 0);
}

struct Search<'a, 'b, S> {
    machine: &'a mut Machine<'b, S>,
    call: &'a Call,
    ys: [f32; BLOCK],
    cell: f32,
}

impl<S: Simd> Visitor for Search<'_, '_, S> {
    type Output = ();

    #[inline(never)]
    fn visit<F: Formula, L: Layout, const WITH_GRADIENT: bool>(self, formula: F) {
        if const { !noise::shares_rows::<F, L>() } {
            unreachable!("the planner makes searches only of kernels that share rows");
        } else {
            self.machine.simd.vectorize(
                #[inline(always)]
                || self.each::<F, L>(formula),
            );
        }
    }
}

impl<S: Simd> Search<'_, '_, S> {
    #[inline(always)]
    fn each<F: Formula, L: Layout>(self, formula: F) {
        let Self { machine, call, ys, cell } = self;
        let (simd, stride) = (machine.simd, machine.plan.stride());
        let zero = Lanes::<S, BLOCK>::splat(simd, 0.0);
        let mut arguments = Arguments::filled(zero);
        unrolled!(row in BLOCK => {
            arguments[Slot::Y].0[row] = zero.constant(ys[row]).0[0];
        });
        unrolled!(index in 4 => {
            let slot = Slot::PeriodX as usize + index;
            arguments.0[slot] = zero.constant(machine.scalar(call.arguments[slot]));
        });
        for slot in [Slot::Seed, Slot::Jitter] {
            arguments[slot] = zero.constant(machine.scalar(call.arguments[slot as usize]));
        }
        let place = |operand: Operand| operand.offset() as usize;
        let (xs, scale) = (place(call.arguments[0]), machine.scalar(call.scale[0]));
        let (memory, mut lane) = (&mut *machine.memory, 0);
        while lane < machine.count {
            let x = Lanes::<S, 1>::load(simd, memory, xs + lane);
            arguments[Slot::X] = Lanes([(x * x.constant(scale)).0[0]; BLOCK]);
            unrolled!(axis in if F::EXTRA_SLOTS > 1 { 2 } else { 0 } => {
                let slot = Slot::NearestX as usize + axis;
                unrolled!(row in BLOCK => {
                    let at = place(call.arguments[slot]) + row * stride + lane;
                    arguments.0[slot].0[row] = Lanes::<S, 1>::load(simd, memory, at).0[0];
                });
            });
            let point = noise::evaluate_in_row::<_, F, L>(formula, &arguments, zero.constant(cell));
            unrolled!(axis in 2 => {
                if let Some(result) = call.results[axis] {
                    unrolled!(row in BLOCK => {
                        let at = place(result.register) + row * stride + lane;
                        Lanes::<S, 1>([point[axis].0[row]]).store(memory, at);
                    });
                }
            });
            lane += Lanes::<S, 1>::VECTOR;
        }
    }
}
