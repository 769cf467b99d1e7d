//! A picture's pixels as planes of floats.

use std::sync::Arc;

use matgraph_ir::number::Interval;
use matgraph_ir::pipeline::{Filter, Plane, Threads};

use super::{Content, Picture, Raster, Samples};

/// One plane of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// Red, green or blue as the file has it, with whole numbers scaled to 0..1.
    Stored(usize),
    /// The same in linear light. With alpha, it is multiplied by the [weight](Self::CLEAR).
    Linear(usize),
    /// Alpha.
    Alpha,
}

impl Channel {
    /// A colour's weight is its alpha plus this, so that a clear area keeps its colour.
    pub const CLEAR: f32 = 1.0 / (1 << 20) as f32;

    const ALL: [Self; 7] = {
        use Channel::*;
        [Stored(0), Stored(1), Stored(2), Linear(0), Linear(1), Linear(2), Alpha]
    };

    /// Its place among the outputs of [`Channels`].
    pub fn output(self) -> usize {
        Self::ALL.iter().take_while(|&&other| other != self).count()
    }
}

/// Gives each [`Channel`] of a picture.
#[derive(Clone, Debug)]
pub struct Channels {
    picture: Picture,
    size: [usize; 2],
}

impl Channels {
    /// An SVG is drawn at `resolution` pixels across and down.
    pub fn new(picture: Picture, resolution: usize) -> Self {
        Self { size: picture.size().unwrap_or([resolution; 2]), picture }
    }
}

impl Filter for Channels {
    fn sizes(&self, _: &[[usize; 2]]) -> Vec<[usize; 2]> {
        vec![self.size; Channel::ALL.len()]
    }

    fn bounds(&self, output: usize, _: &[Interval]) -> Interval {
        match (self.picture.raster().map(|raster| &raster.samples), Channel::ALL[output]) {
            (Some(Samples::Floats(_)), Channel::Stored(_) | Channel::Linear(_)) => Interval::ALL,
            (_, Channel::Linear(_)) if self.picture.has_alpha() => {
                Interval::new(0.0, 1.0 + Channel::CLEAR)
            }
            _ => Interval::new(0.0, 1.0),
        }
    }

    fn run(&self, _: &[&Plane], wanted: &[usize], threads: Threads) -> Vec<Plane> {
        let raster: Arc<Raster> = match &self.picture.content {
            Content::Raster(raster) => raster.clone(),
            #[cfg(feature = "svg")]
            Content::Svg(tree) => Arc::new(super::svg::draw(tree, self.size, threads)),
        };
        wanted.iter().map(|&output| raster.plane(Channel::ALL[output], threads)).collect()
    }
}

impl Raster {
    pub(super) fn plane(&self, channel: Channel, threads: Threads) -> Plane {
        match &self.samples {
            Samples::Bytes(all) => self.whole_numbers(all, u8::MAX.into(), channel, threads),
            Samples::Words(all) => self.whole_numbers(all, u16::MAX.into(), channel, threads),
            Samples::Floats(all) => self.convert(all, [&|it| it; 2], channel, threads),
        }
    }

    fn whole_numbers<T: Copy + Sync + Into<usize>>(
        &self,
        all: &[T],
        most: usize,
        channel: Channel,
        threads: Threads,
    ) -> Plane {
        let decode = |level: usize| match level as f64 / most as f64 {
            dark @ ..=0.04045 => (dark / 12.92) as f32,
            light => ((light + 0.055) / 1.055).powf(2.4) as f32,
        };
        let table: Vec<f32> = (0..=most).map(decode).collect();
        let (stored, linear) = (|it: T| it.into() as f32 / most as f32, |it: T| table[it.into()]);
        self.convert(all, [&stored, &linear], channel, threads)
    }

    fn convert<T: Copy + Sync>(
        &self,
        all: &[T],
        [stored, linear]: [&(dyn Fn(T) -> f32 + Sync); 2],
        channel: Channel,
        threads: Threads,
    ) -> Plane {
        let (parts, has_alpha) = (self.parts, self.parts.is_multiple_of(2));
        Plane::from_rows(self.size, threads, |row, texels, _| {
            for (texel, pixel) in
                texels.iter_mut().zip(all[row * self.size[0] * parts..].chunks_exact(parts))
            {
                let alpha =
                    || if has_alpha { stored(pixel[parts - 1]).clamp(0.0, 1.0) } else { 1.0 };
                let part = |part: usize| pixel[if parts < 3 { 0 } else { part }];
                *texel = match channel {
                    Channel::Stored(index) => stored(part(index)),
                    Channel::Linear(index) if !has_alpha => linear(part(index)),
                    Channel::Linear(index) if self.is_premultiplied && alpha() > 0.0 => {
                        linear(part(index)) / alpha() * (alpha() + Channel::CLEAR)
                    }
                    Channel::Linear(index) => linear(part(index)) * (alpha() + Channel::CLEAR),
                    Channel::Alpha => alpha(),
                };
            }
        })
    }
}
