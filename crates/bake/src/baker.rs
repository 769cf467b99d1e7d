//! The bake loop: a picture and its mipmaps, a band of rows at a time.

use matgraph::{Program, Uniforms};

use crate::level::Level;
use crate::{Antialias, Band, DeviceError, Evaluator, Pixels, Roles, filter};

/// What to bake.
#[derive(Clone, Copy)]
pub struct Picture<'a> {
    /// The pixels of one frame.
    pub pixels: Pixels<'a>,
    /// How they are filtered. The program must be compiled with its [options](Antialias::options).
    pub antialias: Antialias,
    /// Each frame's parameters, seed and time.
    pub frames: &'a [Uniforms],
    /// The frames side by side in a row of a sprite sheet. Cells that are left over hold zeros.
    pub columns: usize,
    /// Whether it has every mipmap down to 1×1. It must then have one frame.
    pub mipmaps: bool,
    /// The most rows in a step, which bounds its memory and its time. It changes no value.
    pub band_rows: usize,
}

impl<'a> Picture<'a> {
    /// One frame below another, with no mipmaps.
    pub fn new(pixels: Pixels<'a>, antialias: Antialias, frames: &'a [Uniforms]) -> Self {
        Self { pixels, antialias, frames, columns: 1, mipmaps: false, band_rows: 64 }
    }
}

/// Bakes a [`Picture`] in steps, between which its caller can store rows, yield or give up.
pub struct Baker<'a> {
    picture: Picture<'a>,
    roles: Roles,
    planes: usize,
    /// Those yet to be finished, from the largest.
    levels: Vec<Level>,
    /// The next row of the last of those.
    top: usize,
    /// The pixels done, and those in all.
    work: [usize; 2],
}

impl<'a> Baker<'a> {
    /// A bake of `program` that has not begun.
    pub fn new(picture: Picture<'a>, program: &Program) -> Self {
        let (grid, lines) = (picture.pixels.grid, picture.frames.len().div_ceil(picture.columns));
        let mut levels = match picture.mipmaps {
            true => Level::chain(grid, picture.antialias != Antialias::Off),
            false => vec![Level::new(grid)],
        };
        levels.reverse();
        let work = [0, levels.iter().map(|level| level.grid.samples() * lines).sum()];
        let (roles, planes) = (Roles::new(program), filter::planes(program));
        Self { picture, roles, planes, levels, top: 0, work }
    }

    /// The part that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.work[0] as f64 / self.work[1] as f64
    }

    /// Replaces `bands` with the next rows, reusing their memory. Gives `false`, and no band, once
    /// all are done. The bands of each level come in order.
    pub fn step(
        &mut self,
        evaluator: &mut dyn Evaluator,
        bands: &mut Vec<Band>,
    ) -> Result<bool, DeviceError> {
        let Picture { pixels, antialias, frames, columns, band_rows, .. } = self.picture;
        let Some(&level) = self.levels.last() else {
            bands.clear();
            return Ok(false);
        };
        // A band ends where a row of frames does.
        let (width, height) = (level.grid.x.count, level.grid.y.count);
        let (top, rows) = (self.top % height, band_rows.min(height - self.top % height));
        bands.resize(1, Band::new(columns, self.planes));
        bands[0].level = self.levels.len() - 1;
        bands[0].reset(self.top, rows, width);
        let mut cells = frames.iter().skip(self.top / height * columns);
        for cell in bands[0].cells_mut() {
            let Some(uniforms) = cells.next() else {
                cell.fill(0.0);
                continue;
            };
            evaluator.set_uniforms(uniforms.clone());
            level.evaluate([top, rows], cell, |&grid, results| {
                filter::pixels(evaluator, antialias, &Pixels { grid, ..pixels }, results)
            })?;
            if level.is_averaged() || antialias.samples() > 1 {
                self.roles.normalize(cell, width * rows, evaluator.threads());
            }
        }
        self.top += rows;
        self.work[0] += width * rows;
        if self.top == height * frames.len().div_ceil(columns) {
            self.levels.pop();
            self.top = 0;
        }
        Ok(true)
    }
}
