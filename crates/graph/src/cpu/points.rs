//! Evaluates scattered points, a register's worth at a time.

use fearless_simd::Simd;
use rayon::prelude::*;

use super::Job;
use super::grid::split;
use super::instruction_set::Vectorized;
use super::lanes::prefetch;

/// The points that a thread takes at once.
const SHARE: usize = 8192;

/// The points from `first` on, as many as each of the `planes` has room for.
struct Batch<'a, 'b> {
    job: Job<'a>,
    coordinates: &'a [&'a [f32]],
    first: usize,
    planes: &'a mut [&'b mut [f32]],
}

impl Job<'_> {
    pub(super) fn points(self, coordinates: &[&[f32]], results: &mut [f32]) {
        if !results.is_empty() {
            let mut planes: smallvec::SmallVec<[_; 32]> =
                results.chunks_mut(coordinates[0].len()).collect();
            self.instruction_set.run(Batch {
                job: self,
                coordinates,
                first: 0,
                planes: &mut planes[..],
            });
        }
    }

    pub(super) fn points_parallel(self, coordinates: &[&[f32]], results: &mut [f32]) {
        if results.len() <= SHARE || rayon::current_num_threads() == 1 {
            return self.points(coordinates, results);
        }
        let shares = split(results.chunks_mut(coordinates[0].len()), SHARE);
        shares.into_par_iter().enumerate().for_each(|(share, mut planes)| {
            self.instruction_set.run(Batch {
                job: self,
                coordinates,
                first: share * SHARE,
                planes: &mut planes[..],
            });
        });
    }
}

impl Vectorized for Batch<'_, '_> {
    fn run<S: Simd>(self, simd: S) {
        let (plan, count) = (self.job.plan, self.planes[0].len());
        self.job.with_machine(simd, |machine| {
            simd.vectorize(
                #[inline(always)]
                || {
                    for start in (0..count).step_by(plan.lanes) {
                        let length = plan.lanes.min(count - start);
                        machine.set_count(length);
                        for (register, part) in plan.inputs.iter().zip(self.coordinates) {
                            if let Some(register) = *register {
                                let (used, padding) = machine.memory[register as usize..]
                                    [..machine.count]
                                    .split_at_mut(length);
                                used.copy_from_slice(&part[self.first + start..][..length]);
                                padding.fill(used[0]);
                            }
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
                            self.planes
                                .iter()
                                .for_each(|plane| prefetch(simd, &plane[share.clone()]));
                            ahead = share.end;
                            machine.run(steps);
                        }
                        for (&channel, plane) in
                            plan.channels.iter().flatten().zip(self.planes.iter_mut())
                        {
                            machine.output(channel, &mut plane[start..start + length]);
                        }
                    }
                },
            );
        });
    }
}
