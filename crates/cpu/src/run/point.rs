//! Evaluates one point, with the lanes of a vector shared among its noises.

use fearless_simd::Simd;

use matgraph_ir::number::{Scalar, WithPrimitive, unrolled};

use super::{Job, kernel, read};
use crate::plan::PointStep;
use crate::simd::Vectorized;

struct Point<'a> {
    job: Job<'a>,
    point: &'a [f32],
    results: &'a mut [f32],
}

impl Job<'_> {
    #[inline]
    pub(crate) fn point(self, point: &[f32], results: &mut [f32]) {
        self.instruction_set.run(&mut Point { job: self, point, results });
    }
}

impl Vectorized for &mut Point<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let plan = self.job.plan;
        self.job.with_machine(simd, &mut [], |machine| {
            simd.vectorize(
                #[inline(always)]
                || {
                    for (place, &part) in plan.inputs.iter().zip(self.point) {
                        if let Some(place) = *place {
                            machine.memory[place as usize] = part;
                        }
                    }
                    for step in &plan.point_steps {
                        let memory = &mut *machine.memory;
                        match *step {
                            PointStep::Primitive(primitive, ref operands, result) => {
                                memory[result as usize] =
                                    primitive.apply(Operands { memory, operands }).0;
                            }
                            PointStep::Read(read, position, result) => {
                                let position = position.map(|at| memory[at as usize]);
                                memory[result as usize] = read::one(machine.planes, read, position);
                            }
                            PointStep::Total { first, count, result } => {
                                memory[result as usize] =
                                    memory[first as usize..][..count as usize].iter().sum();
                            }
                            PointStep::Copy { from, to } => {
                                memory[to as usize] = memory[from as usize]
                            }
                            PointStep::Calls(ref call, count) => {
                                kernel::call(machine, call, 0..count)
                            }
                        }
                    }
                    for (result, channel) in self.results.iter_mut().zip(&plan.channels) {
                        let value = channel.map(|channel| machine.scalar(channel));
                        *result = value.filter(|value| value.is_finite()).unwrap_or(0.0);
                    }
                },
            );
        });
    }
}

/// Fetches only the operands that a primitive takes.
struct Operands<'a> {
    memory: &'a [f32],
    operands: &'a [u32; 4],
}

impl WithPrimitive<Scalar> for Operands<'_> {
    type Output = Scalar;

    #[inline(always)]
    fn with<const ARITY: usize>(self, function: impl Fn([Scalar; 4]) -> Scalar) -> Scalar {
        let mut values = [Scalar(0.0); 4];
        unrolled!(index in ARITY => {
            values[index] = Scalar(self.memory[self.operands[index] as usize]);
        });
        function(values)
    }
}
