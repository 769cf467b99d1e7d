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
                        let next = start + length..count.min(start + 2 * length);
                        let mut ahead = (self.coordinates.iter().map(|part| &part[self.first..]))
                            .chain(self.planes.iter().map(|plane| &**plane))
                            .flat_map(|floats| floats[next.clone()].chunks(128));
                        let share =
                            (self.coordinates.len() + self.planes.len()) * next.len().div_ceil(128);
                        for steps in plan
                            .sample_steps
                            .chunks(plan.sample_steps.len().div_ceil(share.max(1)).max(1))
                        {
                            ahead
                                .by_ref()
                                .take(share.div_ceil(plan.sample_steps.len()))
                                .for_each(|floats| prefetch(simd, floats));
                            machine.run(steps);
                        }
                        drop(ahead);
                        for (channel, plane) in plan.channels.iter().zip(self.planes.iter_mut()) {
                            machine.output(channel, &mut plane[start..start + length]);
                        }
                    }
                },
            );
        });
    }
}
