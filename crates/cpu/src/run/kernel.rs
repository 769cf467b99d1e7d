//! A kernel as one step of the interpreter.

use std::ops::Range;

use fearless_simd::Simd;

use matgraph_ir::noise::{self, Arguments, Formula, Layout, Slot, Visitor};
use matgraph_ir::number::{Number, unrolled};

use super::{Fetched, Machine};
use crate::plan::Call;
use crate::simd::Lanes;

/// Runs a call on some lanes, and perhaps on the rest of their last two vectors.
#[inline(never)]
pub(crate) fn call<S: Simd>(machine: &mut Machine<S>, call: &Call, lanes: Range<usize>) {
    call.kernel.dispatch(Run { machine, call, lanes });
}

struct Run<'a, 'b, S> {
    machine: &'a mut Machine<'b, S>,
    call: &'a Call,
    lanes: Range<usize>,
}

impl<S: Simd> Visitor for Run<'_, '_, S> {
    type Output = ();

    #[inline(never)]
    fn visit<F: Formula, L: Layout, const WITH_GRADIENT: bool>(self, formula: F) {
        let simd = self.machine.simd;
        macro_rules! run {
            ($count:literal) => {
                simd.vectorize(
                    #[inline(always)]
                    || self.each::<F, L, WITH_GRADIENT, $count>(formula),
                )
            };
        }
        if const { !noise::is_fused::<F, L>() } {
            unreachable!("the planner traces the kernels that are not fused");
        } else if const {
            F::INTERLEAVES
                && (F::IS_SITE || L::AXES == 2 && !L::ANIMATED)
                && Lanes::<S, 1>::VECTOR >= 8
        } {
            let (lanes, vector) = (self.lanes.len(), Lanes::<S, 1>::VECTOR);
            // AVX-512 has twice the registers. A row of sites is too short to gain from them.
            if const { Lanes::<S, 1>::VECTOR == 16 && !F::IS_SITE } {
                if self.call.is_plain && lanes.is_multiple_of(4 * vector) {
                    run!(4)
                } else {
                    run!(1)
                }
            } else if self.call.is_plain && lanes > vector {
                run!(2)
            } else {
                run!(1)
            }
        } else {
            run!(1);
        }
    }
}

/// Runs a statement for each slot that a kernel reads, besides its position's.
macro_rules! each_slot {
    ($slot:ident => $body:expr) => {
        each_slot!(@from if L::TILED { Slot::PeriodX } else { Slot::OffsetX }, L::AXES, $slot => $body);
        each_slot!(@from Slot::InversePeriodX, if L::TILED { L::AXES } else { 0 }, $slot => $body);
        each_slot!(@from Slot::Seed, 1, $slot => $body);
        each_slot!(@from Slot::EvenFrom, if L::ANIMATED { 3 } else { 0 }, $slot => $body);
        each_slot!(@from Slot::OddFrom, if L::ANIMATED { 3 } else { 0 }, $slot => $body);
        each_slot!(@from Slot::Jitter, F::EXTRA_SLOTS, $slot => $body);
    };
    (@from $first:expr, $count:expr, $slot:ident => $body:expr) => {
        unrolled!(index in $count => {
            let $slot = $first as usize + index;
            $body;
        });
    };
}

/// How many results a kernel has.
const fn results<F: Formula, L: Layout>(with_gradient: bool) -> usize {
    match F::RESULTS {
        _ if with_gradient => L::AXES + 1,
        1 => 1,
        _ => L::AXES,
    }
}

impl<S: Simd> Run<'_, '_, S> {
    /// More than one vector at a time is only for a plain call.
    #[inline(always)]
    fn each<F: Formula, L: Layout, const WITH_GRADIENT: bool, const COUNT: usize>(
        self,
        formula: F,
    ) {
        let Self { machine, call, lanes } = self;
        let simd = machine.simd;
        macro_rules! fetch {
            ($operand:expr) => {
                if const { COUNT > 1 } {
                    Fetched::Scalar(machine.scalar($operand))
                } else {
                    machine.fetch($operand)
                }
            };
        }
        let mut fetched = [Fetched::Scalar(0.0); Slot::COUNT];
        let [mut scale, mut shift] = [[Fetched::Scalar(0.0); 3]; 2];
        unrolled!(axis in L::AXES => {
            scale[axis] = fetch!(call.placement.scale[axis]);
            shift[axis] = fetch!(call.placement.shift[axis]);
            fetched[axis] = match call.arguments[axis] {
                operand if F::IS_SITE && axis > 0 => fetch!(operand),
                operand if COUNT > 1 => Fetched::Register(machine.register(operand)),
                operand => machine.fetch(operand),
            };
        });
        each_slot!(slot => fetched[slot] = fetch!(call.arguments[slot]));
        let mut outcomes = [None; 4];
        unrolled!(index in results::<F, L>(WITH_GRADIENT) => {
            if let Some(result) = call.results[index] {
                outcomes[index] = Some((fetch!(result.weight), machine.fetch(result.addend), machine.register(result.register) as usize));
            }
        });

        let (memory, mut lane) = (&mut *machine.memory, lanes.start as u32 as usize);
        while lane < lanes.end as u32 as usize {
            let mut arguments = Arguments::filled(Lanes::<S, COUNT>::splat(simd, 0.0));
            unrolled!(axis in L::AXES => {
                let (scale, shift) = (scale[axis].load(simd, memory, lane), shift[axis].load(simd, memory, lane));
                arguments.0[axis] = fetched[axis].load(simd, memory, lane).mul_add(scale, shift);
            });
            each_slot!(slot => arguments.0[slot] = fetched[slot].load(simd, memory, lane));
            let values = noise::evaluate::<_, F, L, WITH_GRADIENT>(formula, &arguments);
            unrolled!(index in results::<F, L>(WITH_GRADIENT) => {
                if let Some((weight, addend, register)) = outcomes[index] {
                    let (weight, addend) = (weight.load(simd, memory, lane), addend.load(simd, memory, lane));
                    values[index].mul_add(weight, addend).store(memory, register + lane);
                }
            });
            lane += Lanes::<S, COUNT>::WIDTH;
        }
    }
}
