//! The grids of an image and its mipmaps.

use matgraph::{Axis, Grid};
use matgraph_gpu::DeviceError;

use crate::encode::mip_sizes;
use crate::{Antialias, Evaluator};

/// The fewest samples along a mipmap's side. Antialiasing estimates a pixel from its centre, and
/// over wider pixels than this a material's mean colour drifts.
const FEWEST_SAMPLES: usize = 64;

/// The pixels of one frame, or of one of its mipmaps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Level {
    pub(super) grid: Grid,
    /// Each pixel is the mean of this many smaller ones, across and down.
    parts: [usize; 2],
}

impl Level {
    pub(super) fn new(grid: Grid) -> Self {
        Self { grid, parts: [1, 1] }
    }

    /// Every mipmap of `grid` from the smallest, and last `grid` itself.
    pub(super) fn chain(grid: Grid, antialias: Antialias) -> Vec<Self> {
        let whole = [grid.x.count, grid.y.count];
        let fewest = if antialias == Antialias::Off { 1 } else { FEWEST_SAMPLES };
        let level = |size: [usize; 2]| Self {
            grid: resampled(grid, size),
            parts: [0, 1].map(|axis| whole[axis].min(fewest).div_ceil(size[axis])),
        };
        mip_sizes(whole).map(level).collect()
    }

    /// Evaluates `rows` from `top` on, with `supersampling` as for [`Evaluator::supersampled`].
    pub(super) fn evaluate(
        &self,
        evaluator: &mut Evaluator,
        [top, rows]: [usize; 2],
        supersampling: usize,
        results: &mut [f32],
    ) -> Result<(), DeviceError> {
        let grid = Grid { y: self.grid.y.part(top as i64, rows), ..self.grid };
        let ([across, down], width) = (self.parts, grid.x.count);
        if self.parts == [1, 1] {
            return evaluator.supersampled(&grid, supersampling, results);
        }
        let mut fine = vec![0.0; results.len() * across * down];
        let fine_grid = resampled(grid, [width * across, rows * down]);
        evaluator.supersampled(&fine_grid, supersampling, &mut fine)?;
        for (row, lines) in results.chunks_mut(width).zip(fine.chunks(width * across * down)) {
            for (column, mean) in row.iter_mut().enumerate() {
                let parts = lines.chunks(across).skip(column).step_by(width).flatten();
                let sum: f64 = parts.copied().map(f64::from).sum();
                *mean = (sum / (across * down) as f64) as f32;
            }
        }
        evaluator.restore_normals(results);
        Ok(())
    }
}

/// The same rectangle in another number of pixels.
fn resampled(grid: Grid, [width, height]: [usize; 2]) -> Grid {
    let resample = |axis: Axis, count: usize| {
        if count == axis.count {
            return axis;
        }
        let edge = axis.origin + (axis.first as f64 - 0.5) * axis.step;
        let step = axis.step * axis.count as f64 / count as f64;
        Axis { origin: edge + 0.5 * step, step, first: 0, count }
    };
    Grid { x: resample(grid.x, width), y: resample(grid.y, height), ..grid }
}
