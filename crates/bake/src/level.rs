//! The grids of an image and its mipmaps.

use matgraph::{Axis, Grid};

/// The fewest samples along a mipmap's side. Antialiasing estimates a pixel from its centre, and
/// over wider pixels than this a material's mean colour drifts.
const FEWEST_SAMPLES: usize = 64;

/// The pixels of one frame, or of one of its mipmaps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Level {
    /// Their centres.
    pub(crate) grid: Grid,
    /// Each pixel is the mean of this many smaller ones, across and down.
    parts: [usize; 2],
}

impl Level {
    /// One sample for each pixel.
    pub(crate) fn new(grid: Grid) -> Self {
        Self { grid, parts: [1, 1] }
    }

    /// Every mipmap of `grid` from the smallest, and last `grid` itself.
    pub(crate) fn chain(grid: Grid, is_antialiased: bool) -> Vec<Self> {
        let whole = [grid.x.count, grid.y.count];
        let fewest = if is_antialiased { FEWEST_SAMPLES } else { 1 };
        let level = |size: [usize; 2]| Self {
            grid: resampled(grid, size),
            parts: [0, 1].map(|axis| whole[axis].min(fewest).div_ceil(size[axis])),
        };
        mip_sizes(whole).map(level).collect()
    }

    /// Whether its pixels are means, so that normals among them are short.
    pub(crate) fn is_averaged(&self) -> bool {
        self.parts != [1, 1]
    }

    /// Fills `results` with `rows` from `top` on. `sample` fills a plane for each channel of a grid.
    pub(crate) fn evaluate<Error>(
        &self,
        [top, rows]: [usize; 2],
        results: &mut [f32],
        sample: impl FnOnce(&Grid, &mut [f32]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let grid = Grid { y: self.grid.y.part(top as i64, rows), ..self.grid };
        let ([across, down], width) = (self.parts, grid.x.count);
        if !self.is_averaged() {
            return sample(&grid, results);
        }
        let mut fine = vec![0.0; results.len() * across * down];
        let fine_grid = resampled(grid, [width * across, rows * down]);
        sample(&fine_grid, &mut fine)?;
        for (row, lines) in results.chunks_mut(width).zip(fine.chunks(width * across * down)) {
            for (column, mean) in row.iter_mut().enumerate() {
                let parts = lines.chunks(across).skip(column).step_by(width).flatten();
                let sum: f64 = parts.copied().map(f64::from).sum();
                *mean = (sum / (across * down) as f64) as f32;
            }
        }
        Ok(())
    }
}

/// The size of each mipmap of an image, from 1×1 up to the image's own.
pub fn mip_sizes(size: [usize; 2]) -> impl Iterator<Item = [usize; 2]> {
    let halvings = size[0].max(size[1]).ilog2();
    (0..=halvings).rev().map(move |level| size.map(|side| (side >> level).max(1)))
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
