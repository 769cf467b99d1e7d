//! Mipmaps, made as the image's rows stream past. Only a few rows of each are held.
//!
//! What is averaged down the chain is linear: colours times alpha, and normals as short as their
//! mean leaves them. A level's own colours, unit normals and roughness are worked out from that, so
//! no correction is applied twice.

mod coverage;
mod reduce;

pub(crate) use coverage::Coverage;
use matgraph::Program;
use matgraph::material::Content;
use reduce::Reducer;

use crate::filter::mean::weight;
use crate::spread::{REACH, Spread};
use crate::{Band, Roles, Threads, filter};

/// A mipmap's bands, but for its last, hold whole rows of compressed blocks.
const BLOCK_ROWS: usize = 4;
/// The weight of a clear texel's colour, so that an area with nothing visible keeps its mean.
const CLEAR_WEIGHT: f32 = 1e-12;
/// How far rounding alone can take the squared length of a mean of equal normals below 1.
const ROUNDING: f32 = 1e-5;

/// The size of an image, and then of each of its mipmaps down to 1×1.
pub fn mip_sizes(size: [usize; 2]) -> impl DoubleEndedIterator<Item = [usize; 2]> {
    (0..size[0].max(size[1]).ilog2() + 1).map(move |level| size.map(|side| (side >> level).max(1)))
}

/// The mipmaps of one image.
pub(crate) struct Mipmaps {
    roles: Roles,
    /// Of the image and each mipmap.
    sizes: Vec<[usize; 2]>,
    /// For each channel, the range that a texture holds it to, and its mipmaps.
    channels: Vec<([f32; 2], Vec<Reducer>)>,
    /// For each mipmap, the rows that have been handed out.
    given: Vec<usize>,
}

impl Mipmaps {
    pub(crate) fn new(program: &Program, size: [usize; 2]) -> Self {
        let sizes: Vec<_> = mip_sizes(size).collect();
        let levels: Vec<_> = sizes.windows(2).map(|pair| Reducer::new(pair[0][1])).collect();
        let range = |channel: usize| {
            let output = program.outputs().iter().find(|each| each.channels.contains(&channel));
            match output.map_or(Content::Data, |output| Content::of(&output.name)) {
                Content::Color | Content::Fractions => [0.0, 1.0],
                Content::Light => [0.0, f32::MAX],
                Content::Normal | Content::Data => [f32::MIN, f32::MAX],
            }
        };
        let channels = (0..filter::planes(program)).map(|at| (range(at), levels.clone())).collect();
        Self { roles: Roles::new(program), sizes, channels, given: vec![0; levels.len()] }
    }

    /// Takes the image's next `rows`, as planes, with each normal still the mean of its samples.
    pub(crate) fn push(&mut self, planes: &[f32], rows: usize, threads: Threads) {
        let (roles, width) = (&self.roles, self.sizes[0][0]);
        let row_of =
            |channel: usize, row: usize| &planes[(channel * rows + row) * width..][..width];
        threads.for_each(
            self.channels.iter_mut().enumerate(),
            |(channel, ([low, high], levels))| {
                let alpha = roles.alpha_of(channel);
                let (low, high, mut values) = (*low, *high, Vec::with_capacity(width));
                for row in 0..rows {
                    values.clear();
                    values.extend(row_of(channel, row).iter().map(|value| value.clamp(low, high)));
                    if let Some(alpha) = alpha {
                        for (value, alpha) in values.iter_mut().zip(row_of(alpha, row)) {
                            *value *= weight(*alpha) + CLEAR_WEIGHT;
                        }
                    }
                    reduce::push(levels, &values);
                }
            },
        );
    }

    /// Adds a band for each mipmap that has rows ready.
    pub(crate) fn take(
        &mut self,
        spread: Option<&Spread>,
        threads: Threads,
        bands: &mut Vec<Band>,
    ) {
        for index in 0..self.given.len() {
            let ([width, height], top) = (self.sizes[index + 1], self.given[index]);
            let Some(made) = self.channels.first().map(|(_, levels)| levels[index].made) else {
                return;
            };
            // Colour spreads from the rows on either side, so those below must be made, and those
            // above kept.
            let ready = made.saturating_sub(REACH) / BLOCK_ROWS * BLOCK_ROWS;
            let end = if made == height { height } else { ready };
            if end == top {
                continue;
            }
            let first = top.saturating_sub(REACH);
            let mut window = Vec::with_capacity(self.channels.len() * (made - first) * width);
            for (_, levels) in &mut self.channels {
                window.extend(&levels[index].rows);
                levels[index].rows.drain(..(end.saturating_sub(REACH) - first) * width);
            }
            self.finish(&mut window, (made - first) * width, threads);

            let mut band = Band::new(1, self.channels.len());
            band.reset(top, end - top, width);
            (band.level, band.first_pixel) = (index + 1, [0, top as i64]);
            for cell in band.cells_mut() {
                let (source, size) = ([width, made - first], [width, end - top]);
                Spread::crop(spread, &window, source, [0, top - first], size, cell, threads);
            }
            bands.push(band);
            self.given[index] = end;
        }
    }

    /// From planes of `count` linear means to a mipmap's own values.
    fn finish(&self, planes: &mut [f32], count: usize, threads: Threads) {
        let Roles { alpha, ref colors, normal, roughness } = self.roles;
        if let Some(alpha) = alpha {
            let alphas = planes[alpha * count..][..count].to_vec();
            for color in colors {
                let values = planes[color * count..].iter_mut().zip(&alphas);
                values.for_each(|(value, alpha)| *value /= alpha + CLEAR_WEIGHT);
            }
        }
        if let (Some(normal), Some(roughness)) = (normal, roughness) {
            for texel in 0..count {
                let mean = [0, 1, 2].map(|part| planes[(normal + part) * count + texel]);
                let value = &mut planes[roughness * count + texel];
                *value = roughened(*value, mean.iter().map(|part| part * part).sum());
            }
        }
        self.roles.normalize(planes, count, threads);
    }
}

/// The roughness of a surface whose unit normals have a mean of this squared length, r².
///
/// Those normals are taken for a von Mises–Fisher lobe, of sharpness κ = r(3 − r²)/(1 − r²). Its
/// spread adds 2/κ to GGX's α², where α is the square of the roughness.
fn roughened(roughness: f32, squared_length: f32) -> f32 {
    let lost = 1.0 - ROUNDING - squared_length;
    if lost <= 0.0 {
        return roughness;
    }
    let added = 2.0 * lost / (squared_length.sqrt() * (3.0 - squared_length));
    (roughness.powi(4) + added).min(1.0).sqrt().sqrt()
}
