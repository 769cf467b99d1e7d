//! Evaluates points as games hold them: each one's parts together, and so each one's results.

use fearless_simd::Simd;

use super::Job;
use crate::plan::MOST_LANES;
use crate::simd::Vectorized;

struct Interleaved<'a> {
    job: Job<'a>,
    points: &'a [f32],
    results: &'a mut [f32],
}

impl Job<'_> {
    pub(crate) fn interleaved(self, points: &[f32], results: &mut [f32]) {
        if !results.is_empty() {
            self.instruction_set.run(Interleaved { job: self, points, results });
        }
    }
}

impl Vectorized for Interleaved<'_> {
    fn run<S: Simd>(self, simd: S) {
        let plan = self.job.plan;
        let (parts, channels) = (plan.inputs.len(), plan.channels.len());
        self.job.with_machine(simd, &mut [], |machine| {
            simd.vectorize(
                #[inline(always)]
                || {
                    let mut plane = [0.0; MOST_LANES];
                    let runs = self.results.chunks_mut(plan.lanes * channels);
                    for (points, results) in self.points.chunks(plan.lanes * parts).zip(runs) {
                        let length = points.len() / parts;
                        machine.set_count(length);
                        for (part, &register) in plan.inputs.iter().enumerate() {
                            machine.input(
                                register,
                                length,
                                // A constant stride lets the copy be vectorised.
                                #[inline(always)]
                                |lanes| match parts {
                                    2 => gather(points, 2, part, lanes),
                                    3 => gather(points, 3, part, lanes),
                                    _ => gather(points, parts, part, lanes),
                                },
                            );
                        }
                        machine.run(&plan.sample_steps);
                        for (index, &channel) in plan.channels.iter().flatten().enumerate() {
                            if channels == 1 {
                                machine.output(channel, results);
                            } else {
                                machine.output(channel, &mut plane[..length]);
                                for (point, &value) in
                                    results.chunks_exact_mut(channels).zip(&plane)
                                {
                                    point[index] = value;
                                }
                            }
                        }
                    }
                },
            );
        });
    }
}

#[inline(always)]
fn gather(points: &[f32], parts: usize, part: usize, lanes: &mut [f32]) {
    assert!(part < parts, "one check here spares one for each point");
    for (lane, point) in lanes.iter_mut().zip(points.chunks_exact(parts)) {
        *lane = point[part];
    }
}
