//! Evenly spaced samples.

/// The sample positions along one axis: `origin + index × step`, for `count` indices from `first`.
///
/// A part of a grid keeps `origin` and `step`, so it has exactly the positions of the whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    /// The position of index 0.
    pub origin: f64,
    /// The distance between samples.
    pub step: f64,
    /// The first index.
    pub first: i64,
    /// The number of samples.
    pub count: usize,
}

impl Axis {
    /// The centres of `count` pixels that span 0..1.
    pub fn pixels(count: usize) -> Self {
        let step = 1.0 / count as f64;
        Self { origin: 0.5 * step, step, first: 0, count }
    }

    /// A single position.
    pub fn at(position: f64) -> Self {
        Self { origin: position, step: 0.0, first: 0, count: 1 }
    }

    /// `count` of these samples, after skipping `skip`. They may lie outside the whole.
    pub fn part(self, skip: i64, count: usize) -> Self {
        Self { first: self.first + skip, count, ..self }
    }

    /// The position of a sample, counted from the first.
    #[inline(always)]
    pub fn position(&self, sample: usize) -> f32 {
        (self.origin + (self.first as f64 + sample as f64) * self.step) as f32
    }

    /// The positions of the samples from `skip` on.
    #[inline(always)]
    pub(crate) fn fill(&self, skip: usize, positions: &mut [f32]) {
        // Counting in 32 bits lets the loop be vectorised on every CPU.
        let first = self.first as f64 + skip as f64;
        for (position, sample) in positions.iter_mut().zip(0..i32::MAX) {
            *position = (self.origin + (first + f64::from(sample)) * self.step) as f32;
        }
    }
}

/// Samples in rows along x, rows following each other along y, and slices along z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// Along a row.
    pub x: Axis,
    /// From row to row.
    pub y: Axis,
    /// From slice to slice. A 2D graph ignores the positions.
    pub z: Axis,
}

impl Grid {
    /// The pixel centres of an image of the unit square, at z = 0.
    pub fn image(width: usize, height: usize) -> Self {
        Self { x: Axis::pixels(width), y: Axis::pixels(height), z: Axis::at(0.0) }
    }

    /// The number of samples.
    pub fn samples(&self) -> usize {
        self.x.count * self.rows()
    }

    /// The number of rows in all slices.
    pub fn rows(&self) -> usize {
        self.y.count * self.z.count
    }

    /// A sample's size along each axis, which an antialiased program filters over. It is at most
    /// four times the finest, so that a thin strip is a slice of the picture and not its mean.
    pub fn footprint(&self) -> [f32; 3] {
        let sizes = [self.x, self.y, self.z].map(|axis| axis.step.abs() as f32);
        let finest = sizes.into_iter().filter(|&size| size > 0.0).fold(f32::INFINITY, f32::min);
        sizes.map(|size| size.min(4.0 * finest))
    }
}
