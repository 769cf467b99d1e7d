//! The bake loop: a picture and its mipmaps, a band of rows at a time.

use matgraph::program::Source;
use matgraph::{Grid, Interval, Program, Uniforms, pipeline};

use crate::mipmap::{Coverage, Mipmaps};
use crate::spread::{REACH, Spread};
use crate::{Antialias, Band, DeviceError, Evaluator, Filter, Pixels, Roles, filter, mip_sizes};

/// What to bake.
#[derive(Clone, Copy)]
pub struct Picture<'a> {
    /// The pixels of one frame.
    pub pixels: Pixels<'a>,
    /// The image that they are a region of, or else their own grid.
    pub whole: Grid,
    /// The program with every output, if the one that is baked has only some. See [`Filter::among`].
    pub all_outputs: Option<&'a Program>,
    /// How they are filtered. The program must be compiled with its [options](Antialias::options).
    pub antialias: Antialias,
    /// Each frame's parameters, seed and time.
    pub frames: &'a [Uniforms],
    /// The frames side by side in a row of a sprite sheet. Cells that are left over hold zeros.
    pub columns: usize,
    /// Whether it has every mipmap down to 1×1. It must then have one frame.
    pub mipmaps: bool,
    /// The alpha test that it will be drawn with, if any. As large a share of each mipmap then
    /// passes as of the image, at the cost of evaluating it twice.
    pub cutoff: Option<f32>,
    /// The most rows in a step, which bounds its memory and its time. It changes no value.
    pub band_rows: usize,
}

impl<'a> Picture<'a> {
    /// One frame below another, with no mipmaps.
    pub fn new(pixels: Pixels<'a>, antialias: Antialias, frames: &'a [Uniforms]) -> Self {
        let (whole, cutoff) = (pixels.grid, None);
        Self {
            pixels,
            whole,
            all_outputs: None,
            antialias,
            frames,
            columns: 1,
            mipmaps: false,
            cutoff,
            band_rows: 64,
        }
    }

    fn whole(&self) -> Pixels<'a> {
        Pixels { grid: self.whole, ..self.pixels }
    }

    /// The rows of all its frames.
    fn height(&self) -> usize {
        self.pixels.size()[1] * self.frames.len().div_ceil(self.columns)
    }
}

/// Bakes a [`Picture`] in steps, between which its caller can store rows, yield or give up.
pub struct Baker<'a> {
    picture: Picture<'a>,
    roles: Roles,
    planes: usize,
    mipmaps: Option<Mipmaps>,
    coverage: Option<Coverage>,
    /// For each frame in the present row of them.
    filters: Vec<Option<Filter>>,
    /// The same, if it can have clear texels.
    spreads: Vec<Option<Spread>>,
    /// A band with the margin that colour spreads from.
    padded: Vec<f32>,
    /// The rows done, over all passes.
    done: usize,
}

impl<'a> Baker<'a> {
    /// A bake of `program` that has not begun.
    pub fn new(mut picture: Picture<'a>, program: &Program) -> Self {
        // Frames that take turns band by band would each build their buffers again and again.
        if picture.columns > 1 && pipeline::sources(program.buffers()).contains(&Source::Time) {
            picture.band_rows = usize::MAX;
        }
        let roles = Roles::new(program);
        let test = roles.alpha.zip(picture.cutoff).filter(|_| picture.mipmaps);
        let levels = mip_sizes(picture.pixels.size()).count() - 1;
        Self {
            picture,
            roles,
            planes: filter::planes(program),
            mipmaps: None,
            coverage: test.map(|(alpha, cutoff)| Coverage::new(alpha, cutoff, levels)),
            filters: vec![None; picture.columns],
            spreads: vec![None; picture.columns],
            padded: Vec::new(),
            done: 0,
        }
    }

    /// The part that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.done as f64 / self.work() as f64
    }

    /// Replaces `bands` with the next rows, reusing their memory, or gives `false` if all are done.
    ///
    /// The image's band comes first, then any of its mipmaps', and each level's come in order. While
    /// a cut-out is being measured there are none.
    pub fn step(
        &mut self,
        evaluator: &mut dyn Evaluator,
        bands: &mut Vec<Band>,
    ) -> Result<bool, DeviceError> {
        if self.done == self.work() {
            bands.clear();
            return Ok(false);
        }
        let Picture { pixels, antialias, frames, columns, mipmaps, band_rows, .. } = self.picture;
        let ([width, height], threads) = (pixels.size(), evaluator.threads());
        let top = self.done % self.picture.height();
        if top == 0 && mipmaps {
            self.mipmaps = Some(Mipmaps::new(evaluator.program(), pixels.size()));
        }
        // A band ends where a row of frames does.
        let (row, rows) = (top % height, band_rows.clamp(1, height - top % height));
        let part = pixels.part([0, row as i64], [width, rows]);
        bands.retain(|band| band.level == 0 && band.has_shape(columns, self.planes));
        bands.resize(1, Band::new(columns, self.planes));
        bands[0].reset(top, rows, width);
        bands[0].first_pixel = [part.grid.x.first, part.grid.y.first];
        for (column, cell) in bands[0].cells_mut().enumerate() {
            let Some(uniforms) = frames.get(top / height * columns + column) else {
                cell.fill(0.0);
                continue;
            };
            evaluator.set_uniforms(uniforms.clone());
            if row == 0 {
                self.filters[column] = Some(Filter::among(
                    evaluator,
                    self.picture.all_outputs,
                    antialias,
                    &self.picture.whole(),
                ));
                self.spreads[column] = self.spread(evaluator, uniforms)?;
            }
            self.fill(evaluator, part, column, cell)?;
            self.mipmaps.iter_mut().for_each(|mipmaps| mipmaps.push(cell, rows, threads));
            // A single sample is a unit vector already.
            if !matches!(antialias, Antialias::Off | Antialias::Analytic) {
                self.roles.normalize(cell, width * rows, threads);
            }
        }
        if let Some(mipmaps) = &mut self.mipmaps {
            mipmaps.take(self.spreads[0].as_ref(), threads, bands);
        }
        if let Some(coverage) = &mut self.coverage {
            match self.done < self.picture.height() {
                true => bands.drain(..).for_each(|band| coverage.count(&band)),
                false => bands.iter_mut().for_each(|band| coverage.keep(band)),
            }
        }
        self.done += rows;
        Ok(true)
    }

    /// The rows to do, over all passes.
    fn work(&self) -> usize {
        self.picture.height() * if self.coverage.is_some() { 2 } else { 1 }
    }

    fn spread(
        &self,
        evaluator: &mut dyn Evaluator,
        uniforms: &Uniforms,
    ) -> Result<Option<Spread>, DeviceError> {
        let bounds = |alpha: usize| evaluator.program().bounds(uniforms, [Interval::ALL; 3])[alpha];
        if self.roles.alpha.is_none_or(|alpha| bounds(alpha).low > 0.0) {
            return Ok(None);
        }
        Spread::new(evaluator, &self.roles, &self.picture.whole())
    }

    /// Filters `part` of the frame in `column` into `cell`.
    fn fill(
        &mut self,
        evaluator: &mut dyn Evaluator,
        part: Pixels,
        column: usize,
        cell: &mut [f32],
    ) -> Result<(), DeviceError> {
        let antialias = self.picture.antialias;
        let filter = self.filters[column].as_ref().expect("it is made at a frame's first row");
        // Exact samples are asked for as they are, visible or not.
        let spread = self.spreads[column].as_ref().filter(|_| antialias != Antialias::Off);
        if spread.is_none() {
            return filter.pixels(evaluator, &part, cell);
        }
        // The margin is evaluated, not left out at the edges, so tiles and regions still meet.
        let size = part.size().map(|side| side + 2 * REACH);
        self.padded.resize(size[0] * size[1] * self.planes, 0.0);
        let padded = part.part([-(REACH as i64); 2], size);
        filter.pixels(evaluator, &padded, &mut self.padded)?;
        let threads = evaluator.threads();
        Spread::crop(spread, &self.padded, size, [REACH; 2], part.size(), cell, threads);
        Ok(())
    }
}
