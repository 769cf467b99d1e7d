//! Numbers to pixels.

use std::sync::LazyLock;

use egui::{Color32, ColorImage};
use matgraph::{Grid, Sampler};
use matgraph_bake::{Antialias, Cpu, Evaluator, Filter, Threads, filter};
use serde::{Deserialize, Serialize};

use crate::scene::{Look, Probe};
use crate::worker::transfer;

/// The steps in the table of sRGB levels.
const STEPS: usize = 4096;

static SRGB: LazyLock<[u8; STEPS]> = LazyLock::new(|| {
    std::array::from_fn(|step| {
        egui::ecolor::gamma_u8_from_linear_f32(step as f32 / (STEPS - 1) as f32)
    })
});

/// The primitives in a thumbnail, which bounds its time however costly the graph.
const THUMBNAIL_WORK: u64 = 1 << 30;

/// A sampler for pictures that are filtered this way.
pub(super) fn sampler(probe: &Probe, antialias: Antialias) -> Result<Sampler, String> {
    Ok(Sampler::new(&probe.compile(antialias.options(&[]))?))
}

/// Evaluates parts of one image, each on the thread that asks for it.
pub(crate) struct Painter {
    cpu: Cpu,
    filter: Filter,
}

impl Painter {
    /// `sampler` must be compiled for `antialias`.
    pub(crate) fn new(sampler: &Sampler, antialias: Antialias, whole: &Grid) -> Self {
        let cpu = Cpu::new(sampler.clone(), Threads::Caller);
        Self { filter: Filter::new(&cpu, antialias, &(*whole).into()), cpu }
    }

    /// A plane of pixels for each channel.
    pub(crate) fn planes(&self, part: &Grid) -> Vec<f32> {
        let mut planes = vec![0.0; part.samples() * filter::planes(self.cpu.program())];
        let done = self.filter.pixels(&mut self.cpu.clone(), &(*part).into(), &mut planes);
        done.map(|()| planes).expect("the CPU never fails")
    }
}

/// The [planes](Painter::planes) of a whole image.
pub(crate) fn evaluate(sampler: &Sampler, antialias: Antialias, grid: &Grid) -> Vec<f32> {
    Painter::new(sampler, antialias, grid).planes(grid)
}

/// The bars in a [`Thumbnail`]'s histogram.
pub(crate) const BINS: usize = 64;

/// A small picture of the unit square.
#[derive(Serialize, Deserialize)]
pub(super) struct Thumbnail {
    #[serde(with = "transfer::image")]
    pub(super) image: ColorImage,
    /// See [`gain`].
    pub(super) gain: u32,
    /// How many values fall in each part of 0..1, with those beyond it at its ends.
    #[serde(with = "transfer::array")]
    pub(super) counts: [u32; BINS],
    /// The greatest standard deviation of a part, as it is shown.
    pub(super) contrast: f32,
}

/// It is at most `side` pixels across. `sampler` must be compiled for `antialias`.
pub(super) fn square(
    sampler: &Sampler,
    antialias: Antialias,
    look: Look,
    side: usize,
) -> Thumbnail {
    let side = side.min((THUMBNAIL_WORK / sampler.program().cost().max(1)).isqrt() as usize).max(4);
    let (planes, count, mut counts) =
        (evaluate(sampler, antialias, &Grid::image(side, side)), side * side, [0; BINS]);
    let gain = if look == Look::ByWidth && planes.len() <= 2 * count { gain(&planes) } else { 1 };
    planes.iter().for_each(|value| counts[((value * BINS as f32) as usize).min(BINS - 1)] += 1);
    let deviation = |plane: &[f32]| {
        let mean = plane.iter().sum::<f32>() / count as f32;
        (plane.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / count as f32).sqrt()
    };
    let contrast = planes.chunks(count).map(deviation).fold(0.0, f32::max) * gain as f32;
    Thumbnail {
        image: ColorImage::new([side; 2], pixels(&planes, count, look, [0.0, 1.0 / gain as f32])),
        gain,
        counts,
        contrast,
    }
}

/// The factor by which small numbers, such as distances, are brightened so as not to be all but black.
pub(crate) fn gain(values: &[f32]) -> u32 {
    let largest = values.iter().fold(0.0_f32, |largest, value| largest.max(value.abs()));
    [1000, 500, 200, 100, 50, 20, 10, 5]
        .into_iter()
        .find(|&gain| largest > 0.0 && largest * gain as f32 <= 1.0)
        .unwrap_or(1)
}

/// The colours of planes of `count` values each, with `range` going from black to white. A float
/// below that is blue.
pub(crate) fn pixels(
    planes: &[f32],
    count: usize,
    look: Look,
    [low, high]: [f32; 2],
) -> Vec<Color32> {
    let (width, scale, table) = (planes.len() / count, 1.0 / (high - low), &*SRGB);
    let part = |part: usize, at: usize| (planes[part.min(width - 1) * count + at] - low) * scale;
    let level = |value: f32| (value * 255.0 + 0.5) as u8;
    let srgb = |value: f32| table[((value * (STEPS - 1) as f32 + 0.5) as usize).min(STEPS - 1)];
    let pixel = |at: usize| {
        let [r, g, b] = match (look, width) {
            (Look::Normal, _) => [0, 1, 2].map(|index| level(0.5 + 0.5 * part(index, at))),
            (Look::ByWidth, 1) => match part(0, at) {
                value @ ..0.0 => {
                    [0.15, 0.4, 0.9].map(|tint| level(tint * (-value).min(1.0).sqrt()))
                }
                value => [level(value); 3],
            },
            (Look::ByWidth, 2) => [level(part(0, at)), level(part(1, at)), 0],
            (_, 4) => [0, 1, 2].map(|index| srgb(part(index, at) * part(3, at).clamp(0.0, 1.0))),
            _ => [0, 1, 2].map(|index| srgb(part(index, at))),
        };
        Color32::from_rgb(r, g, b)
    };
    (0..count).map(pixel).collect()
}
