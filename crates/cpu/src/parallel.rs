//! Shares samples among rayon's threads.

use matgraph_ir::origin::{Blocks, Origin};
use rayon::prelude::*;

use crate::grid::split;
use crate::plan::MOST_LANES;
use crate::run::points::{Batch, Planes};
use crate::world::Samples;
use crate::{Grid, Sampler};

/// The points that a thread takes at once.
const SHARE: usize = 8192;

impl Sampler {
    /// [`Self::points`] on all threads of the current rayon pool, with the same bits. It needs the
    /// feature `threads`.
    pub fn points_parallel(&self, coordinates: &[&[f32]], results: &mut [f32]) {
        if results.len() <= SHARE || rayon::current_num_threads() == 1 {
            return self.points(coordinates, results);
        }
        self.shares(coordinates, results, |first, planes| {
            self.with_job(Samples::Points, Origin::ZERO, |job| {
                job.instruction_set.run(Batch {
                    job,
                    coordinates,
                    first,
                    count: planes[0].len(),
                    planes: Planes::Apart(planes),
                });
            });
        });
    }

    /// [`Self::points_f64`] likewise. `blocks` may be coarser than [`Blocks::FINEST`] for points that lie
    /// far apart and need no more than a part of that distance.
    pub fn points_f64_parallel(&self, coordinates: &[&[f64]], blocks: Blocks, results: &mut [f32]) {
        self.shares(coordinates, results, |first, planes| {
            let point = |index: usize, part: usize| coordinates[part][first + index];
            self.in_blocks(planes[0].len(), blocks, point, |index, channel, value| {
                planes[channel][index] = value
            });
        });
    }

    /// Gives `work` the first of some points, and their part of each channel.
    fn shares<T>(
        &self,
        coordinates: &[&[T]],
        results: &mut [f32],
        work: impl Fn(usize, &mut [&mut [f32]]) + Sync,
    ) {
        let count = self.check_planes(coordinates, results);
        self.planes();
        let shares = split(results.chunks_mut(count.max(1)), SHARE);
        shares
            .into_par_iter()
            .enumerate()
            .for_each(|(share, mut planes)| work(share * SHARE, &mut planes));
    }

    /// [`Self::grid`] on all threads of the current rayon pool, with the same bits. It needs the
    /// feature `threads`.
    pub fn grid_parallel(&self, grid: &Grid, results: &mut [f32]) {
        let (width, threads) = (grid.x.count, rayon::current_num_threads());
        if threads == 1 || !self.check_grid(grid, results) {
            return self.grid(grid, results);
        }
        self.planes();
        // Each tile has a start-up cost, so make only enough to keep the threads evenly busy.
        let height = (grid.rows() * width.div_ceil(MOST_LANES)).div_ceil(8 * threads).max(8);
        let bands = split(results.chunks_mut(grid.samples()), height * width);
        bands.into_par_iter().enumerate().for_each(|(band, planes)| {
            let rows = band * height..grid.rows().min((band + 1) * height);
            Self::strips(grid, planes).into_par_iter().enumerate().for_each(
                |(strip, mut parts)| {
                    self.tile(grid, strip, rows.clone(), &mut parts);
                },
            );
        });
    }
}
