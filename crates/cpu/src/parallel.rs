//! Shares samples among rayon's threads.

use rayon::prelude::*;

use crate::grid::split;
use crate::run::Job;
use crate::run::points::{Batch, Planes};
use crate::{Grid, Sampler};

/// The points that a thread takes at once.
const SHARE: usize = 8192;

impl Sampler {
    /// [`Self::points`] on all threads of the current rayon pool, with the same bits. It needs the
    /// feature `threads`.
    pub fn points_parallel(&self, coordinates: &[&[f32]], results: &mut [f32]) {
        self.point_job(coordinates, results).points_parallel(coordinates, results);
    }

    /// [`Self::grid`] on all threads of the current rayon pool, with the same bits. It needs the
    /// feature `threads`.
    pub fn grid_parallel(&self, grid: &Grid, results: &mut [f32]) {
        if let Some(job) = self.grid_job(grid, results) {
            job.grid_parallel(grid, results);
        }
    }
}

impl Job<'_> {
    fn points_parallel(self, coordinates: &[&[f32]], results: &mut [f32]) {
        if results.len() <= SHARE || rayon::current_num_threads() == 1 {
            return self.points(coordinates, results);
        }
        let shares = split(results.chunks_mut(coordinates[0].len()), SHARE);
        shares.into_par_iter().enumerate().for_each(|(share, mut planes)| {
            self.instruction_set.run(Batch {
                job: self,
                coordinates,
                first: share * SHARE,
                count: planes[0].len(),
                planes: Planes::Apart(&mut planes),
            });
        });
    }

    fn grid_parallel(self, grid: &Grid, results: &mut [f32]) {
        let (width, lanes, threads) = (grid.x.count, self.plan.lanes, rayon::current_num_threads());
        if threads == 1 {
            return self.grid(grid, results);
        }
        // Each tile has a start-up cost, so make only enough to keep the threads evenly busy.
        let strips = width.div_ceil(lanes);
        let height = (grid.rows() * strips).div_ceil(8 * threads).max(8);
        let bands = split(results.chunks_mut(grid.samples()), height * width);
        bands.into_par_iter().enumerate().for_each(|(band, planes)| {
            let rows = band * height..grid.rows().min((band + 1) * height);
            let strips = self.strips(grid, planes);
            strips.into_par_iter().enumerate().for_each(|(strip, mut parts)| {
                self.tile(grid, strip, rows.clone(), &mut parts);
            });
        });
    }
}
