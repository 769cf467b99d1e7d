//! A kernel as one step of the interpreter.

use fearless_simd::Simd;

use super::lanes::Lanes;
use super::machine::{Fetched, Machine};
use super::plan::{Call, GRAIN, Operand};
use crate::noise::{self, Arguments, Formula, Layout, Slot, Visitor};
use crate::number::{Number, unrolled};

impl<S: Simd> Machine<'_, S> {
    /// Runs a call on at least `count` lanes.
    #[inline(never)]
    pub(super) fn call(&mut self, call: &Call, count: usize) {
        call.kernel.dispatch(Run { machine: self, call, count });
    }
}

struct Run<'a, 'b, S> {
    machine: &'a mut Machine<'b, S>,
    call: &'a Call,
    count: usize,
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
        } else if const { !F::INTERLEAVES || L::AXES == 3 || L::ANIMATED || Lanes::<S, 1>::VECTOR < 8 }
        {
            run!(1);
        } else if self.count < GRAIN {
            run!(1);
        } else if const { Lanes::<S, 1>::VECTOR == 16 && !WITH_GRADIENT } {
            run!(4);
        } else {
            run!(2);
        }
    }
}

/// Whether a kernel reads a slot other than its position's.
const fn reads<F: Formula, L: Layout>(slot: usize) -> bool {
    const SEED: usize = Slot::Seed as usize;
    const JITTER: usize = Slot::Jitter as usize;
    match slot {
        ..3 => false,
        3..SEED => L::TILED,
        SEED => true,
        JITTER.. => slot < JITTER + F::EXTRA_SLOTS,
        _ => L::ANIMATED,
    }
}

impl<S: Simd> Run<'_, '_, S> {
    #[inline(always)]
    fn each<F: Formula, L: Layout, const WITH_GRADIENT: bool, const COUNT: usize>(
        self,
        formula: F,
    ) {
        let Self { machine, call, count } = self;
        let simd = machine.simd;
        let results = if WITH_GRADIENT { L::AXES + 1 } else { F::RESULTS.min(L::AXES) };

        let mut arguments = Arguments::filled(Lanes::<S, COUNT>::splat(simd, 0.0));
        let mut fetched = [Fetched::Scalar(0.0); Slot::COUNT];
        let (mut scale, mut only_position_varies) = ([Fetched::Scalar(1.0); 3], true);
        unrolled!(axis in L::AXES => {
            (fetched[axis], scale[axis]) =
                (machine.fetch(call.arguments[axis]), machine.fetch(call.scale[axis]));
        });
        for slot in 0..Slot::COUNT {
            if reads::<F, L>(slot) {
                fetched[slot] = machine.fetch(call.arguments[slot]);
                arguments.0[slot] = Lanes::splat(simd, machine.scalar(call.arguments[slot]));
                only_position_varies &= !matches!(call.arguments[slot], Operand::Register(_));
            }
        }
        let mut outcomes = [None; 4];
        for index in 0..results {
            if let Some(result) = call.results[index] {
                outcomes[index] = Some((
                    machine.fetch(result.weight),
                    machine.fetch(result.addend),
                    result.register as usize,
                ));
            }
        }

        let (memory, mut lane) = (&mut *machine.memory, 0);
        while lane < count {
            unrolled!(axis in L::AXES => {
                arguments.0[axis] =
                    fetched[axis].load(simd, memory, lane) * scale[axis].load(simd, memory, lane);
            });
            if !only_position_varies {
                for slot in 0..Slot::COUNT {
                    if reads::<F, L>(slot) {
                        arguments.0[slot] = fetched[slot].load(simd, memory, lane);
                    }
                }
            }
            let mut values = noise::evaluate::<_, F, L, WITH_GRADIENT>(formula, &arguments);
            // One result's register may be another's addend, so all are read first.
            for index in 0..results {
                if let Some((weight, addend, _)) = outcomes[index] {
                    values[index] = values[index]
                        .mul_add(weight.load(simd, memory, lane), addend.load(simd, memory, lane));
                }
            }
            for index in 0..results {
                if let Some((.., register)) = outcomes[index] {
                    values[index].store(memory, register + lane);
                }
            }
            lane += Lanes::<S, COUNT>::WIDTH;
        }
    }
}
