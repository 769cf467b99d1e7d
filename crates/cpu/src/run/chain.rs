//! A chain of primitives, which is most of what a material does.

use fearless_simd::Simd;

use matgraph_ir::number::{Number, Primitive, WithPrimitive, unrolled};

use super::grain::{Grain, Grains, Rows};
use super::{Destination, Machine};
use crate::plan::link::{ACTIONS, Action, FUNCTIONS, Form, Function, Shape};
use crate::plan::{BLOCK, Link};
use crate::simd::transcendental::{near_cosine, near_sine};
use crate::simd::{Lanes, WIDEST_GRAIN};

/// Room for every slot that a byte can name, so that none needs a bounds check.
pub(super) type Slots = [f32; 256 * WIDEST_GRAIN];

/// Runs the links on each of `grains` in turn.
#[inline(never)]
pub(super) fn run<S: Simd>(machine: &mut Machine<S>, links: &[Link], grains: Grains) {
    machine.simd.vectorize(
        #[inline(always)]
        || run_inline(machine, links, grains),
    );
}

#[inline(always)]
fn run_inline<S: Simd>(machine: &mut Machine<S>, links: &[Link], grains: Grains) {
    let (simd, activity, rows) = (machine.simd, machine.activity, machine.rows());
    let (memory, slots, destination) =
        (&mut *machine.memory, &mut *machine.slots, &machine.destination);
    let mut accumulator = Grain::splat(simd, 0.0);
    for grain in grains {
        for link in links {
            activity.link(link);
            if link.load != 0 {
                std::hint::cold_path();
                accumulator = Grain::from_slot(simd, slots, link.load);
            }
            macro_rules! actions {
                ($($code:literal)*) => {{
                    const { assert!([$($code),*].len() == ACTIONS.len()) };
                    match link.code {
                        $($code => act::<S, $code>(accumulator, link, memory, slots, (rows, destination), grain),)*
                        // With every byte in the jump table, the code needs no check.
                        u8::MAX => unreachable!("there is no such action"),
                        _ => accumulator,
                    }
                }};
            }
            accumulator = actions!(
                0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19
                20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39
                40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59
                60 61 62 63 64 65 66 67 68 69 70 71 72 73 74 75 76 77 78 79
                80 81 82 83 84 85 86 87 88 89 90 91 92 93 94 95 96 97 98 99
                100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115 116 117 118 119
                120 121 122 123 124 125 126 127 128 129 130 131 132 133 134 135
            );
            if link.save != 0 {
                accumulator.to_slot(slots, link.save);
            }
        }
    }
}

/// The accumulator after the action with this code.
///
/// Inlined with no optimiser, every action would have locals of its own, and overflow the stack.
#[cfg_attr(optimised, inline(always))]
fn act<S: Simd, const CODE: usize>(
    accumulator: Grain<S>,
    link: &Link,
    memory: &mut [f32],
    slots: &mut Slots,
    (rows, destination): (Rows, &Destination),
    grain: usize,
) -> Grain<S> {
    let simd = accumulator.simd();
    if const { matches!(ACTIONS[CODE], Action::Apply(_)) } {
        let accumulator = Apply::<S, CODE, 0> { accumulator, link, memory, slots }.run();
        let accumulator = Apply::<S, CODE, 1> { accumulator, link, memory, slots }.run();
        let accumulator = Apply::<S, CODE, 2> { accumulator, link, memory, slots }.run();
        Apply::<S, CODE, 3> { accumulator, link, memory, slots }.run()
    } else if const { matches!(ACTIONS[CODE], Action::Function) } {
        accumulator.to_slot(slots, 0);
        function(simd, FUNCTIONS[usize::from(link.detail)], slots);
        Grain::from_slot(simd, slots, 0)
    } else {
        match const { ACTIONS[CODE] } {
            Action::Load(shape) => {
                Grain::load(simd, memory, (shape, link.operands[0]), rows, grain)
            }
            Action::Store(shape) => {
                accumulator.store(memory, (shape, link.operands[0]), rows, grain);
                if let (Shape::Block, Some(channel)) = (shape, link.detail.checked_sub(1)) {
                    destination.prefetch::<S, 2>(
                        simd,
                        channel.into(),
                        0..BLOCK,
                        grain * Grain::<S>::COLUMNS,
                    );
                }
                accumulator
            }
            Action::Apply(_) | Action::Function => accumulator,
        }
    }
}

/// Applies one of the primitives of the action that [`ACTIONS`] has at `CODE`.
struct Apply<'a, S: Simd, const CODE: usize, const PART: usize> {
    accumulator: Grain<S>,
    link: &'a Link,
    memory: &'a [f32],
    slots: &'a Slots,
}

impl<S: Simd, const CODE: usize, const PART: usize> Apply<'_, S, CODE, PART> {
    /// Its form, if the action has so many parts, and where its operands start among the link's.
    const FORM: Option<(Form, usize)> = 'form: {
        let Action::Apply(forms) = ACTIONS[CODE] else { break 'form None };
        let (mut first, mut part) = (0, 0);
        while let Some(form) = forms[part] {
            if part == PART {
                break 'form Some((form, first));
            }
            (first, part) = (first + form.others, part + 1);
        }
        None
    };

    #[inline(always)]
    fn run(self) -> Grain<S> {
        if const { Self::FORM.is_some() } {
            match const { Self::ONLY } {
                Some(Primitive::ShiftRight(_)) => Primitive::ShiftRight(self.link.detail),
                only => only.expect("it has a form"),
            }
            .apply(self)
        } else {
            self.accumulator
        }
    }
}

impl<S: Simd, const CODE: usize, const PART: usize> WithPrimitive<Lanes<S, 2>>
    for Apply<'_, S, CODE, PART>
{
    type Output = Grain<S>;
    const ONLY: Option<Primitive> =
        if let Some((form, _)) = Self::FORM { Some(form.primitive) } else { None };

    /// It goes a row of the grain at a time, so that few registers are needed besides the accumulator.
    #[inline(always)]
    fn with<const ARITY: usize>(
        self,
        function: impl Fn([Lanes<S, 2>; 4]) -> Lanes<S, 2>,
    ) -> Grain<S> {
        let Self { mut accumulator, link, memory, slots } = self;
        let (Form { place, scalars, .. }, first) = Self::FORM.expect("it has a form");
        let (simd, mut values) = (accumulator.simd(), accumulator.0);
        unrolled!(index in ARITY - 1 => {
            if scalars >> index & 1 == 1 {
                values[index + usize::from(index >= place)] = Lanes::splat(simd, memory[link.operands[first + index] as usize]);
            }
        });
        unrolled!(row in 4 => {
            values[place] = accumulator.0[row];
            unrolled!(index in ARITY - 1 => {
                if scalars >> index & 1 == 0 {
                    values[index + usize::from(index >= place)] = Grain::row_of_slot(simd, slots, link.operands[first + index] as u8, row);
                }
            });
            accumulator.0[row] = function(values);
        });
        accumulator
    }
}

/// Applies a function to slot 0.
#[inline(never)]
fn function<S: Simd>(simd: S, function: Function, slots: &mut Slots) {
    simd.vectorize(
        #[inline(always)]
        || {
            for at in [0, Lanes::<S, 4>::WIDTH] {
                let value = Lanes::<S, 4>::load(simd, slots, at);
                let result = match function {
                    Function::Sine => value.sin(),
                    Function::Cosine => value.cos(),
                    Function::NearSine => near_sine(value),
                    Function::NearCosine => near_cosine(value),
                    Function::Exp2 => value.exp2(),
                    Function::Log2 => value.log2(),
                    Function::Atan => value.atan(),
                };
                result.store(slots, at);
            }
        },
    );
}
