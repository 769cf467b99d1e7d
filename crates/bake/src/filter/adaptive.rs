//! Adaptive supersampling, one tile of pixels at a time.

use std::ops::Range;

use super::coarse::Coarse;
use super::pilot::Budget;
use super::refine::Samples;
use crate::{DeviceError, Evaluator, Pixels, Roles, Threads};

/// How much to do at once: a tile's width and height, and the samples of its refined pixels.
struct Portion {
    tile: [usize; 2],
    samples: usize,
}

/// One thread's share stays in its cache. With their margin, the corners are 256 across.
const CPU_PORTION: Portion = Portion { tile: [253, 64], samples: 1 << 13 };

/// Each trip to a GPU has a cost of its own.
const GPU_PORTION: Portion = Portion { tile: [2045, 256], samples: 1 << 20 };

/// A rectangle of pixels, with each of its rows of each channel's results.
struct Tile<'a> {
    columns: Range<usize>,
    rows: Range<usize>,
    lines: Vec<&'a mut [f32]>,
}

pub(super) fn pixels(
    evaluator: &mut dyn Evaluator,
    budget: &Budget,
    pixels: &Pixels,
    results: &mut [f32],
) -> Result<(), DeviceError> {
    let Some(cpu) = evaluator.cpu() else {
        let mut tiles = tiles(pixels.size(), GPU_PORTION.tile, results).into_iter();
        return tiles
            .try_for_each(|tile| tile.fill(evaluator, budget, pixels, GPU_PORTION.samples));
    };
    cpu.threads().for_each(tiles(pixels.size(), CPU_PORTION.tile, results), |tile| {
        let mut cpu = cpu.clone().with_threads(Threads::Caller);
        tile.fill(&mut cpu, budget, pixels, CPU_PORTION.samples).expect("the CPU never fails");
    });
    Ok(())
}

fn tiles([width, height]: [usize; 2], most: [usize; 2], results: &mut [f32]) -> Vec<Tile<'_>> {
    let (across, tile_height) =
        (width.div_ceil(most[0]), height.div_ceil(height.div_ceil(most[1])));
    let spans = |whole: usize, each: usize| {
        (0..whole).step_by(each).map(move |at| at..whole.min(at + each))
    };
    let line_of_tiles = |rows: Range<usize>| {
        spans(width, most[0]).map(move |columns| Tile {
            columns,
            rows: rows.clone(),
            lines: Vec::new(),
        })
    };
    let mut tiles: Vec<Tile> = spans(height, tile_height).flat_map(line_of_tiles).collect();
    for (index, line) in results.chunks_mut(width).enumerate() {
        let tiles = &mut tiles[index % height / tile_height * across..];
        tiles
            .iter_mut()
            .zip(line.chunks_mut(most[0]))
            .for_each(|(tile, part)| tile.lines.push(part));
    }
    tiles
}

impl Tile<'_> {
    fn fill(
        mut self,
        evaluator: &mut dyn Evaluator,
        budget: &Budget,
        pixels: &Pixels,
        batch_samples: usize,
    ) -> Result<(), DeviceError> {
        let (width, height) = (self.columns.len(), self.rows.len());
        let pixels =
            pixels.part([self.columns.start as i64, self.rows.start as i64], [width, height]);
        let roles = Roles::new(evaluator.program());
        let doubts = match Coarse::new(evaluator, &pixels)? {
            Some(coarse) => self.fill_coarse(&coarse, evaluator, &roles, budget),
            None => vec![vec![true; width * height]; budget.outputs.len()],
        };

        // The outputs share their samples, but each takes only those that it asked for. It is then
        // the same whichever others are baked with it.
        let mut needs = vec![0; width * height];
        for (output, doubts) in budget.outputs.iter().zip(&doubts) {
            for (need, &is_doubtful) in needs.iter_mut().zip(doubts) {
                *need = (*need).max(if is_doubtful { output.samples as u16 } else { 0 });
            }
        }
        let mut counts: Vec<usize> = budget.outputs.iter().map(|output| output.samples).collect();
        counts.sort_unstable();
        counts.dedup();
        let mut samples = Samples::default();
        for count in counts {
            let mut places = Vec::new();
            for (row, needs) in needs.chunks(width).enumerate() {
                let columns = (0..width).filter(|&column| usize::from(needs[column]) == count);
                places.extend(columns.map(|column| [column, row]));
            }
            for places in places.chunks(batch_samples.div_ceil(count)) {
                let offset = |key, sample| budget.pattern.offset(key, sample);
                samples.take(evaluator, (&pixels, budget.size), places, count, offset)?;
                let outputs = budget.outputs.iter().zip(&doubts);
                for (output, doubts) in outputs.filter(|(output, _)| output.samples <= count) {
                    let doubtful = |&at: &usize| doubts[places[at][1] * width + places[at][0]];
                    let doubtful: Vec<usize> = (0..places.len()).filter(doubtful).collect();
                    for channel in output.channels.clone().filter(|_| !doubtful.is_empty()) {
                        let means = samples.means(&roles, channel, output.samples);
                        for &at in &doubtful {
                            self.lines[channel * height + places[at][1]][places[at][0]] = means[at];
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Writes every pixel's coarse mean. It gives, for each output, which of those are in doubt.
    fn fill_coarse(
        &mut self,
        coarse: &Coarse,
        evaluator: &dyn Evaluator,
        roles: &Roles,
        budget: &Budget,
    ) -> Vec<Vec<bool>> {
        let (width, height, threads) = (self.columns.len(), self.rows.len(), evaluator.threads());
        threads.for_each(self.lines.chunks_mut(height).enumerate(), |(channel, lines)| {
            let alpha = roles.alpha.filter(|_| roles.colors.contains(&channel));
            lines
                .iter_mut()
                .enumerate()
                .for_each(|(row, line)| coarse.means(channel, alpha, row, line));
        });
        let mut doubts = vec![vec![false; width * height]; budget.outputs.len()];
        threads.for_each(
            doubts.iter_mut().zip(&budget.outputs).enumerate(),
            |(index, (doubts, output))| {
                for (row, doubts) in doubts.chunks_mut(width).enumerate() {
                    coarse.find_doubtful(
                        (index, output.channels.clone()),
                        output.tolerance,
                        row,
                        doubts,
                    );
                }
            },
        );

        // A colour is weighted by alpha, so it is in doubt wherever that is.
        let owner =
            |channel: usize| budget.outputs.iter().position(|it| it.channels.contains(&channel));
        if let Some(alpha) = roles.alpha.and_then(owner).map(|output| doubts[output].clone()) {
            for color in roles.colors.iter().filter_map(|&channel| owner(channel)) {
                doubts[color].iter_mut().zip(&alpha).for_each(|(own, alpha)| *own |= alpha);
            }
        }
        doubts
    }
}
