//! Keeps a cut-out's coverage in its mipmaps.
//!
//! An alpha test drops what averaging has made faint, so thin shapes vanish in the distance. Each
//! mipmap's alpha is therefore stretched until as many of its texels pass as do in the image. That
//! takes a level's whole histogram, so every band is counted in one pass and changed in a second.

use crate::Band;

const BINS: usize = 4096;
/// How far a mipmap's alpha stays from the cutoff, so that compression does not take it across.
const MARGIN: f32 = 0.06;

pub(crate) struct Coverage {
    /// The channel.
    alpha: usize,
    cutoff: f32,
    /// The image's texels that pass, and all of them.
    image: [u64; 2],
    mipmaps: Vec<Level>,
}

#[derive(Clone)]
struct Level {
    texels: u64,
    /// Of those that are not clear.
    histogram: Vec<u64>,
    /// The bin above which texels pass, and how many within it do.
    threshold: Option<(usize, u64)>,
    /// Spreads those evenly through the bin's texels, as Bresenham's line does its steps.
    owed: u64,
}

impl Coverage {
    pub(crate) fn new(alpha: usize, cutoff: f32, mipmaps: usize) -> Self {
        let level = Level { texels: 0, histogram: vec![0; BINS], threshold: None, owed: 0 };
        Self { alpha, cutoff, image: [0; 2], mipmaps: vec![level; mipmaps] }
    }

    /// The first pass.
    pub(crate) fn count(&mut self, band: &Band) {
        let values = band.plane(self.alpha).flatten().copied();
        let texels = (band.rows * band.width()) as u64;
        let Some(index) = band.level.checked_sub(1) else {
            self.image[0] += values.filter(|&alpha| alpha >= self.cutoff).count() as u64;
            self.image[1] += texels;
            return;
        };
        let level = &mut self.mipmaps[index];
        level.texels += texels;
        values.filter(|&alpha| alpha > 0.0).for_each(|alpha| level.histogram[bin(alpha)] += 1);
    }

    /// The second pass.
    pub(crate) fn keep(&mut self, band: &mut Band) {
        let Some(index) = band.level.checked_sub(1) else { return };
        let (level, count) = (&mut self.mipmaps[index], band.rows * band.width());
        let share = self.image[0] as f64 / self.image[1] as f64;
        let (edge, passes) = level.threshold.unwrap_or_else(|| level.choose(share, self.cutoff));
        level.threshold = Some((edge, passes));
        let middle = (edge as f32 + 0.5) / BINS as f32;
        let (below, above) = ((self.cutoff - MARGIN).max(0.0), (self.cutoff + MARGIN).min(1.0));
        let values = band.cells_mut().flat_map(|cell| &mut cell[self.alpha * count..][..count]);
        for alpha in values.filter(|alpha| **alpha > 0.0) {
            let mut is_kept = bin(*alpha) > edge;
            if bin(*alpha) == edge {
                level.owed += passes;
                is_kept = level.owed >= level.histogram[edge];
                level.owed -= if is_kept { level.histogram[edge] } else { 0 };
            }
            *alpha = match is_kept {
                true => above + (1.0 - above) * ((*alpha - middle) / (1.0 - middle)).max(0.0),
                false => below * (*alpha / middle).min(1.0),
            };
        }
    }
}

impl Level {
    /// Of the thresholds that pass this share of the texels, the nearest to `cutoff`.
    fn choose(&self, share: f64, cutoff: f32) -> (usize, u64) {
        let visible: u64 = self.histogram.iter().sum();
        let (wanted, mut above) =
            (visible.min((share * self.texels as f64).round() as u64), visible);
        let fitting = self.histogram.iter().enumerate().filter_map(|(edge, &within)| {
            above -= within;
            (above..=above + within).contains(&wanted).then(|| (edge, wanted - above))
        });
        let nearest = fitting.min_by_key(|(edge, _)| edge.abs_diff(bin(cutoff)));
        nearest.expect("the bins hold every count up to that of the visible texels")
    }
}

fn bin(alpha: f32) -> usize {
    ((alpha * BINS as f32) as usize).min(BINS - 1)
}
