//! Lays a narrow strip's block of rows end to end, as [`PackedRows`](crate::plan::PackedRows) reads them.

use fearless_simd::Simd;

use crate::plan::{BLOCK, Operand};
use crate::run::{Chore, Fetched, Machine};
use crate::simd::Lanes;

/// Lays operands out for the block from the current row, whose rows are `width` long.
#[inline(never)]
pub(crate) fn lay_out<S: Simd>(
    machine: &mut Machine<S>,
    operands: &[(Operand, u32)],
    width: usize,
) {
    machine.activity.chore(Chore::Packing);
    let (simd, vector) = (machine.simd, Lanes::<S, 1>::VECTOR);
    simd.vectorize(
        #[inline(always)]
        || {
            for &(from, to) in operands {
                let (at, to) = (from.offset() as usize, to as usize);
                // Each row's last vector runs over into the next row, or the register's padding.
                for row in 0..BLOCK {
                    let from = match from {
                        Operand::Register(_) => Fetched::Register(at as u32),
                        Operand::Block(_) => {
                            Fetched::Register((at + row * machine.plan.stride()) as u32)
                        }
                        Operand::PerRow(_) => {
                            Fetched::Scalar(machine.memory[at + machine.row + row])
                        }
                        Operand::Scalar(_) => Fetched::Scalar(machine.memory[at]),
                    };
                    let mut lane = 0;
                    while lane < width {
                        from.load::<S, 1>(simd, machine.memory, lane)
                            .store(machine.memory, to + row * width + lane);
                        lane += vector;
                    }
                }
                // Stale floats in the unused lanes could send the CPU down its slow paths.
                let (padding, mut lane) =
                    (Lanes::<S, 1>::splat(simd, machine.memory[to]), BLOCK * width);
                while lane < machine.count {
                    padding.store(machine.memory, to + lane);
                    lane += vector;
                }
            }
        },
    );
}
