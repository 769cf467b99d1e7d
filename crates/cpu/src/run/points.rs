//! Evaluates scattered points, a register's worth at a time.

use fearless_simd::Simd;

use super::Job;
use crate::simd::{Vectorized, prefetch};

/// `count` points from `first` on.
pub(crate) struct Batch<'a, 'b> {
    pub(crate) job: Job<'a>,
    pub(crate) coordinates: &'a [&'a [f32]],
    pub(crate) first: usize,
    pub(crate) count: usize,
    pub(crate) planes: Planes<'a, 'b>,
}

/// Where a batch's results go, channel after channel.
pub(crate) enum Planes<'a, 'b> {
    Together(&'a mut [f32]),
    #[cfg_attr(not(feature = "threads"), expect(dead_code))]
    Apart(&'a mut [&'b mut [f32]]),
}

impl Job<'_> {
    pub(crate) fn points(self, coordinates: &[&[f32]], results: &mut [f32]) {
        let (count, planes) = (coordinates[0].len(), Planes::Together(results));
        self.instruction_set.run(Batch { job: self, coordinates, first: 0, count, planes });
    }
}

impl Batch<'_, '_> {
    #[inline(always)]
    fn plane(&mut self, channel: usize) -> &mut [f32] {
        match &mut self.planes {
            Planes::Together(results) => &mut results[channel * self.count..][..self.count],
            Planes::Apart(planes) => planes[channel],
        }
    }
}

impl Vectorized for Batch<'_, '_> {
    fn run<S: Simd>(mut self, simd: S) {
        let (job, plan, count) = (self.job, self.job.plan, self.count);
        job.with_machine(simd, &mut [], |machine| {
            simd.vectorize(
                #[inline(always)]
                || {
                    for start in (0..count).step_by(plan.lanes) {
                        let length = plan.lanes.min(count - start);
                        machine.set_count(length);
                        for (&register, part) in plan.inputs.iter().zip(self.coordinates) {
                            machine.input(
                                register,
                                length,
                                #[inline(always)]
                                |lanes| {
                                    lanes.copy_from_slice(&part[self.first + start..][..length])
                                },
                            );
                        }
                        // Between steps, fetch a share of the next points and of their results' places.
                        let (mut ahead, end) = (start + length, count.min(start + 2 * length));
                        let steps = &plan.sample_steps;
                        let shares = steps.len().clamp(1, 4);
                        for steps in steps.chunks(steps.len().div_ceil(shares).max(1)) {
                            let share = ahead..end.min(ahead + plan.lanes.div_ceil(shares));
                            self.coordinates.iter().for_each(|part| {
                                prefetch(simd, &part[self.first..][share.clone()])
                            });
                            for channel in 0..plan.channels.len() {
                                prefetch(simd, &self.plane(channel)[share.clone()]);
                            }
                            ahead = share.end;
                            machine.run(steps);
                        }
                        for (index, &channel) in plan.channels.iter().flatten().enumerate() {
                            machine.output(channel, &mut self.plane(index)[start..start + length]);
                        }
                    }
                },
            );
        });
    }
}
