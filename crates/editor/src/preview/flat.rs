//! Draws one value over any window on its plane.

use std::ops::Range;
use std::time::Duration;

use egui::{Color32, ColorImage};
use matgraph::{Axis, Grid, Options, Sampler, Slice};
use matgraph_bake::{Antialias, filter};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::{TICK, at_time, picture};
use crate::scene::{Probe, Signature};
use crate::worker::{Job, Task, transfer};

/// What a first picture's samples may take.
const FIRST_SECONDS: f64 = 0.012;
/// What the sharpest picture's may.
const MOST_SECONDS: f64 = 20.0;
/// The quiet after which a picture is sharpened.
const PAUSE: Duration = Duration::from_millis(40);
/// The primitives between two looks at whether the picture is still wanted.
const BAND_WORK: u64 = 1 << 28;
pub(crate) const BINS: usize = 96;

/// A rectangle of square pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Window {
    pub(crate) corner: [f64; 2],
    pub(crate) pixel: f64,
    pub(crate) size: [usize; 2],
}

/// What is shown outside the unit square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Beyond {
    Nothing,
    /// A copy on each side, as an engine would repeat the baked map.
    Copies,
    /// The value there.
    More,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) probe: Probe,
    pub(crate) window: Window,
    pub(crate) beyond: Beyond,
    pub(crate) slice: Slice,
    /// Where a volume is cut, along that axis.
    pub(crate) z: f64,
    pub(crate) time: f64,
    /// Whether the values in view, rather than 0 to 1, span black to white.
    pub(crate) stretches: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    Picture {
        #[serde(with = "transfer::image")]
        image: ColorImage,
        gain: u32,
        window: Window,
        histogram: Histogram,
        is_animated: bool,
    },
    /// The last picture is as sharp as it will get.
    Finished,
    Failed(String),
}

/// The spread of the values in view.
#[derive(Serialize, Deserialize)]
pub(crate) struct Histogram {
    pub(crate) least: f32,
    pub(crate) greatest: f32,
    /// For each part, how many values fall in each bin of [`Self::span`].
    pub(crate) counts: Vec<Vec<u32>>,
}

impl Histogram {
    /// 0 to 1, widened to hold all the values.
    pub(crate) fn span(&self) -> [f32; 2] {
        [self.least.min(0.0), self.greatest.max(1.0)]
    }

    fn new(bands: &[Band], parts: usize) -> Self {
        let widen = |(a, b): (f32, f32), (low, high): (f32, f32)| (a.min(low), b.max(high));
        let none = (f32::INFINITY, f32::NEG_INFINITY);
        let ranges =
            bands.par_iter().map(|band| band.planes.iter().map(|&it| (it, it)).fold(none, widen));
        let (least, greatest) = ranges.reduce(|| none, widen);
        let mut histogram = Self { least, greatest, counts: vec![vec![0; BINS]; parts] };
        let [low, high] = histogram.span();
        // A stride that is odd does not fall in step with a pattern.
        let stride = (bands.iter().map(|band| band.planes.len()).sum::<usize>() >> 16) | 1;
        for band in bands {
            let planes = band.planes.chunks(band.planes.len() / parts);
            for (counts, plane) in histogram.counts.iter_mut().zip(planes) {
                for value in plane.iter().step_by(stride) {
                    counts
                        [(((value - low) / (high - low) * BINS as f32) as usize).min(BINS - 1)] +=
                        1;
                }
            }
        }
        histogram
    }
}

/// Some rows of one copy of the unit square.
struct Band {
    corner: [usize; 2],
    grid: Grid,
    planes: Vec<f32>,
}

/// The worker's memory.
pub(crate) struct Painter {
    /// With the factor by which its thumbnail is brightened.
    compiled: Option<((Signature, Slice), Sampler, u32)>,
    /// The primitives in a second, as last measured.
    rate: f64,
}

impl Default for Painter {
    fn default() -> Self {
        Self { compiled: None, rate: if crate::IN_BROWSER { 2e9 } else { 1e10 } }
    }
}

impl Task for Painter {
    type Request = Request;
    type Reply = Reply;

    fn run(&mut self, request: Request, job: &dyn Job<Reply>) {
        if let Err(message) = self.refine(&request, job) {
            job.reply(Reply::Failed(message));
        }
    }

    fn failure(cause: String) -> Option<Reply> {
        Some(Reply::Failed(cause))
    }
}

impl Painter {
    fn refine(&mut self, request: &Request, job: &dyn Job<Reply>) -> Result<(), String> {
        let (probe, settings) = (&request.probe, at_time(request.time));
        let (key, slice) = ((probe.signature, request.slice), request.slice);
        let compile = |options| probe.compile(Options { slice, ..options }).map(Sampler::from);
        let known = self.compiled.take().filter(|(known, ..)| *known == key);
        let (_, sampler, gain) = self.compiled.insert(match known {
            Some(known) => known,
            None => {
                let sampler = compile(Antialias::Analytic.options(&[]))?;
                let gain = picture::square(&sampler, Antialias::Analytic, probe.look, 32).gain;
                (key, sampler, gain)
            }
        });
        sampler.set(&settings).map_err(|error| error.to_string())?;
        let (sampler, gain) = (sampler.clone(), if request.stretches { 1 } else { *gain });

        // Before the clock starts, which is to time the samples alone.
        sampler.planes();
        let cost = sampler.program().cost().max(64) as f64;
        let first = request.window.within(FIRST_SECONDS * self.rate / cost);
        let start = Instant::now();
        let draft = draw(&sampler, Antialias::Analytic, request, gain, first, &|| false);
        job.reply(draft.expect("it is never given up"));
        self.rate = first.pixels() * cost / start.elapsed().max(TICK).as_secs_f64();
        if !job.rest(PAUSE) {
            return Ok(());
        }
        let cost = cost * Antialias::Auto.samples() as f64;
        let last = request.window.within(MOST_SECONDS * self.rate / cost);
        let mut sampler = compile(Antialias::Auto.options(&[]))?;
        sampler.set(&settings).map_err(|error| error.to_string())?;
        if sampler.build_buffers(&|| !job.is_stale()).is_err() {
            return Ok(());
        }
        if let Some(finished) =
            draw(&sampler, Antialias::Auto, request, gain, last, &|| job.is_stale())
        {
            job.reply(finished);
            job.reply(Reply::Finished);
        }
        Ok(())
    }
}

impl Window {
    fn pixels(&self) -> f64 {
        (self.size[0] * self.size[1]) as f64
    }

    /// The same view, with pixels large enough for there to be about `most`.
    fn within(self, most: f64) -> Self {
        let factor = (self.pixels() / most.max(1024.0)).sqrt().ceil().max(1.0) as usize;
        let size = self.size.map(|side| side.div_ceil(factor));
        Self { pixel: self.pixel * factor as f64, size, ..self }
    }

    /// The centres of all its pixels along an axis.
    fn axis(&self, axis: usize) -> Axis {
        let origin = self.corner[axis] + 0.5 * self.pixel;
        Axis { origin, step: self.pixel, first: 0, count: self.size[axis] }
    }

    /// The runs of pixels along an axis that show something, with the positions that they show.
    fn runs(&self, axis: usize, beyond: Beyond) -> Vec<(usize, Axis)> {
        let whole @ Axis { origin, .. } = self.axis(axis);
        let copies: Range<i32> = match beyond {
            Beyond::More => return vec![(0, whole)],
            Beyond::Nothing => 0..1,
            Beyond::Copies => -1..2,
        };
        let first = |edge: i32| {
            (((f64::from(edge) - origin) / self.pixel).ceil() as usize).min(whole.count)
        };
        let run = |copy: i32| {
            let (start, end) = (first(copy), first(copy + 1));
            let moved = Axis { origin: origin - f64::from(copy), ..whole };
            (start < end).then(|| (start, moved.part(start as i64, end - start)))
        };
        copies.filter_map(run).collect()
    }
}

fn draw(
    sampler: &Sampler,
    antialias: Antialias,
    request: &Request,
    gain: u32,
    window: Window,
    is_stale: &(dyn Fn() -> bool + Sync),
) -> Option<Reply> {
    let (program, mut pieces) = (sampler.program(), Vec::new());
    for (left, x) in window.runs(0, request.beyond) {
        let rows = (BAND_WORK / program.cost().max(1) / (x.count * antialias.samples()) as u64)
            .clamp(8, 64) as usize;
        for (top, y) in window.runs(1, request.beyond) {
            for skip in (0..y.count).step_by(rows) {
                let y = y.part(skip as i64, rows.min(y.count - skip));
                pieces.push(([left, top + skip], Grid { x, y, z: Axis::at(request.z) }));
            }
        }
    }
    let whole = Grid { x: window.axis(0), y: window.axis(1), z: Axis::at(request.z) };
    let painter = picture::Painter::new(sampler, antialias, &whole);
    let bands = pieces.into_par_iter().map(|(corner, grid)| {
        (!is_stale()).then(|| Band { corner, grid, planes: painter.planes(&grid) })
    });
    let bands: Vec<Band> = bands.collect::<Option<_>>()?;

    let histogram = Histogram::new(&bands, filter::planes(program));
    let is_stretched = request.stretches && histogram.least < histogram.greatest;
    let range =
        if is_stretched { [histogram.least, histogram.greatest] } else { [0.0, 1.0 / gain as f32] };
    let paint =
        |band: &Band| picture::pixels(&band.planes, band.grid.samples(), request.probe.look, range);
    let mut image = ColorImage::filled(window.size, Color32::TRANSPARENT);
    for (band, pixels) in bands.iter().zip(bands.par_iter().map(paint).collect::<Vec<_>>()) {
        for (row, pixels) in pixels.chunks(band.grid.x.count).enumerate() {
            let start = (band.corner[1] + row) * window.size[0] + band.corner[0];
            image.pixels[start..][..pixels.len()].copy_from_slice(pixels);
        }
    }
    Some(Reply::Picture { image, gain, window, histogram, is_animated: program.is_animated() })
}
