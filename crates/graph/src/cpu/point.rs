//! Evaluates one point, with the lanes of a vector shared among its noises.

use fearless_simd::Simd;

use super::Job;
use super::instruction_set::Vectorized;
use super::plan::PointStep;
use crate::number::Scalar;

struct Point<'a> {
    job: Job<'a>,
    point: &'a [f32],
    results: &'a mut [f32],
}

impl Job<'_> {
    #[inline]
    pub(super) fn point(self, point: &[f32], results: &mut [f32]) {
        self.instruction_set.run(Point { job: self, point, results });
    }
}

impl Vectorized for Point<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let plan = self.job.plan;
        self.job.with_machine(simd, |machine| {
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
                            PointStep::Primitive(primitive, [a, b, c, d], result) => {
                                let at = |place: u32| Scalar(memory[place as usize]);
                                memory[result as usize] =
                                    primitive.apply([at(a), at(b), at(c), at(d)]).0;
                            }
                            PointStep::Copy { from, to } => {
                                memory[to as usize] = memory[from as usize]
                            }
                            PointStep::Calls(ref call, count) => machine.call(call, count),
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
