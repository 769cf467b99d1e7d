//! One interface to both back ends.

use matgraph::{Axis, Grid, Program, Sampler, Uniforms};
use matgraph_gpu::{DeviceError, GpuSampler};
use rayon::prelude::*;

/// The floats that are worth handing to another thread.
const SHARE: usize = 1 << 14;

/// A program on the back end that [`Devices`](crate::Devices) chose. Results are planar, as
/// [`Sampler`] gives them.
pub enum Evaluator {
    /// On all threads of the current rayon pool.
    Cpu(Sampler),
    /// In a compute shader.
    Gpu(Box<GpuSampler>),
}

impl Evaluator {
    /// The program that it evaluates.
    pub fn program(&self) -> &Program {
        match self {
            Self::Cpu(sampler) => sampler.program(),
            Self::Gpu(sampler) => sampler.program(),
        }
    }

    /// See [`Sampler::set_uniforms`].
    pub fn set_uniforms(&mut self, uniforms: Uniforms) {
        match self {
            Self::Cpu(sampler) => sampler.set_uniforms(uniforms),
            Self::Gpu(sampler) => sampler.set_uniforms(uniforms),
        }
    }

    /// See [`Sampler::points`].
    pub fn points(
        &mut self,
        coordinates: &[Vec<f32>],
        results: &mut [f32],
    ) -> Result<(), DeviceError> {
        let coordinates: Vec<&[f32]> = coordinates.iter().map(Vec::as_slice).collect();
        match self {
            _ if results.is_empty() => {}
            Self::Cpu(sampler) => sampler.points_parallel(&coordinates, results),
            Self::Gpu(sampler) => sampler.points(&coordinates, results)?,
        }
        Ok(())
    }

    /// See [`Sampler::grid`].
    pub fn grid(&mut self, grid: &Grid, results: &mut [f32]) -> Result<(), DeviceError> {
        match self {
            Self::Cpu(sampler) => sampler.grid_parallel(grid, results),
            Self::Gpu(sampler) => sampler.grid(grid, results)?,
        }
        Ok(())
    }

    /// The mean of `side` × `side` evenly spaced samples in each pixel of a grid. The output
    /// `normal` is brought back to unit length.
    pub fn supersampled(
        &mut self,
        grid: &Grid,
        side: usize,
        results: &mut [f32],
    ) -> Result<(), DeviceError> {
        if side == 1 {
            return self.grid(grid, results);
        }
        let shifted = |axis: Axis, index: usize| {
            let offset = (index as f64 + 0.5) / side as f64 - 0.5;
            Axis { origin: axis.origin + offset * axis.step, ..axis }
        };
        // In f64 the sum cannot overflow, and the mean of equal values is that value.
        let mut sums = vec![0.0; results.len()];
        for index in 0..side * side {
            let (x, y) = (shifted(grid.x, index % side), shifted(grid.y, index / side));
            self.grid(&Grid { x, y, ..*grid }, results)?;
            sums.par_chunks_mut(SHARE).zip(results.par_chunks(SHARE)).for_each(|(sums, values)| {
                sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum += f64::from(value));
            });
        }
        let means = results.par_iter_mut().zip(sums).with_min_len(SHARE);
        means.for_each(|(mean, sum)| *mean = (sum / (side * side) as f64) as f32);
        self.restore_normals(results);
        Ok(())
    }

    /// Brings the output `normal` among averaged results back to unit length.
    pub(crate) fn restore_normals(&self, results: &mut [f32]) {
        if let Some(normal) = self.program().output("normal") {
            let samples = results.len() / self.program().channels().len();
            normalize(&mut results[normal.channels.start * samples..normal.channels.end * samples]);
        }
    }
}

/// Scales vectors, given as three planes, to unit length. One with no length points straight out.
fn normalize(planes: &mut [f32]) {
    let (xs, rest) = planes.split_at_mut(planes.len() / 3);
    let (ys, zs) = rest.split_at_mut(xs.len());
    (xs, ys, zs).into_par_iter().with_min_len(SHARE).for_each(|(x, y, z)| {
        let length = (*x * *x + *y * *y + *z * *z).sqrt();
        [*x, *y, *z] = match length.is_normal() {
            true => [*x, *y, *z].map(|part| part / length),
            false => [0.0, 0.0, 1.0],
        };
    });
}
