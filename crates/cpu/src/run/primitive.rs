//! A primitive over whole registers, which is most of what a material does.

use fearless_simd::Simd;

use matgraph_ir::number::{WithPrimitive, unrolled};

use super::{Fetched, Machine};
use crate::plan::Operand;
use crate::simd::{GRAIN, Lanes};

/// Applies a function to each lane of its operands.
pub(crate) struct Map<'a, 'b, S> {
    pub(crate) machine: &'a mut Machine<'b, S>,
    pub(crate) operands: &'a [Operand; 4],
    pub(crate) result: usize,
}

impl<S: Simd> WithPrimitive<Lanes<S, 4>> for Map<'_, '_, S> {
    type Output = ();

    /// Each mix of registers and scalars gets a loop of its own, with no branch or check inside.
    #[inline(always)]
    fn with<const ARITY: usize>(self, function: impl Fn([Lanes<S, 4>; 4]) -> Lanes<S, 4>) {
        let (mut fetched, mut scalars) = ([Fetched::Scalar(0.0); 4], 0);
        unrolled!(index in ARITY => {
            fetched[index] = self.machine.fetch(self.operands[index]);
            scalars |= usize::from(matches!(fetched[index], Fetched::Scalar(_))) << index;
        });
        macro_rules! loops {
            ($($mix:literal)*) => {
                $(if const { $mix + 1 < 1 << ARITY } && scalars == $mix {
                    return self.each::<ARITY, $mix>(fetched, function);
                })*
            };
        }
        loops!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14);
        unreachable!("a step changes as often as one of its operands");
    }
}

impl<S: Simd> Map<'_, '_, S> {
    /// `SCALARS` has a bit for each operand that is one.
    #[inline(always)]
    fn each<const ARITY: usize, const SCALARS: usize>(
        self,
        fetched: [Fetched; 4],
        function: impl Fn([Lanes<S, 4>; 4]) -> Lanes<S, 4>,
    ) {
        let (simd, count) = (self.machine.simd, self.machine.count);
        let (before, rest) = self.machine.memory.split_at_mut(self.result);
        let (results, after) = rest.split_at_mut(count);
        let results = results.as_chunks_mut::<GRAIN>().0;
        let mut values = [Lanes::splat(simd, 0.0); 4];
        let mut registers: [&[[f32; GRAIN]]; 4] = [&[]; 4];
        unrolled!(index in ARITY => {
            match fetched[index] {
                Fetched::Scalar(value) if SCALARS >> index & 1 == 1 => values[index] = Lanes::splat(simd, value),
                Fetched::Register(offset) if SCALARS >> index & 1 == 0 => {
                    registers[index] = operand(before, after, offset as usize, results.len());
                }
                _ => unreachable!("the bits were read off these operands"),
            }
        });
        for grain in 0..results.len() {
            let mut lane = 0;
            while lane < GRAIN {
                unrolled!(index in ARITY => {
                    if SCALARS >> index & 1 == 0 {
                        values[index] = Lanes::load(simd, &registers[index][grain], lane);
                    }
                });
                function(values).store(&mut results[grain], lane);
                lane += Lanes::<S, 4>::WIDTH;
            }
        }
    }
}

/// The `grains` of the register at `offset`, in a buffer that has as many cut out for the result.
#[inline]
fn operand<'a>(
    before: &'a [f32],
    after: &'a [f32],
    offset: usize,
    grains: usize,
) -> &'a [[f32; GRAIN]] {
    let floats = match offset.checked_sub(before.len() + grains * GRAIN) {
        Some(offset) => &after[offset..],
        None => &before[offset..],
    };
    &floats.as_chunks().0[..grains]
}
