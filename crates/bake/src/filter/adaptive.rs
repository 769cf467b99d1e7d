//! Adaptive supersampling, one tile of pixels at a time.

use super::coarse::Coarse;
use super::pilot::Budget;
use super::refine::Samples;
use super::tiles::Tile;
use crate::{DeviceError, Evaluator, Pixels, Roles};

/// The samples of refined pixels to take at once, on the CPU and on a GPU.
const BATCH: [usize; 2] = [1 << 13, 1 << 20];

/// The time of a scattered sample over that of one on a grid, as measured on the examples.
const SCATTERED_COST: f64 = 1.5;

/// The patches, and the width and height of each, from which [`cost`] judges an image.
const PATCHES: usize = 24;
const PATCH: [usize; 2] = [61, 4];

/// About how many samples on a grid would take as long as the mean pixel of `whole` does.
pub(super) fn cost(cpu: &mut dyn Evaluator, budget: &Budget, whole: &Pixels) -> f64 {
    let (roles, program) = (Roles::new(cpu.program()), cpu.program());
    let detail = program.detail().map_or(0, |detail| detail.cost()) as f64;
    let coarse_cost = 1.0 + detail / program.cost().max(1) as f64;
    let mut samples = 0;
    for patch in 0..PATCHES {
        let pixels = whole.part(budget.place(patch).map(|at| at as i64), PATCH);
        let coarse = Coarse::new(cpu, &pixels).expect("the CPU never fails");
        let doubts = doubts(coarse.as_ref(), cpu, &roles, budget, PATCH);
        samples += needs(budget, &doubts).into_iter().map(usize::from).sum::<usize>();
    }
    coarse_cost + SCATTERED_COST * samples as f64 / (PATCHES * PATCH[0] * PATCH[1]) as f64
}

/// For each output, which pixels cannot be left at their coarse means.
fn doubts(
    coarse: Option<&Coarse>,
    evaluator: &dyn Evaluator,
    roles: &Roles,
    budget: &Budget,
    [width, height]: [usize; 2],
) -> Vec<Vec<bool>> {
    let mut doubts = vec![vec![true; width * height]; budget.outputs.len()];
    let Some(coarse) = coarse else { return doubts };
    let outputs = doubts.iter_mut().zip(&budget.outputs).enumerate();
    evaluator.threads().for_each(outputs, |(index, (doubts, output))| {
        for (row, doubts) in doubts.chunks_mut(width).enumerate() {
            coarse.find_doubtful((index, output.channels.clone()), output.tolerance, row, doubts);
        }
    });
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

/// For each pixel, the most samples that any output asks for.
fn needs(budget: &Budget, doubts: &[Vec<bool>]) -> Vec<u16> {
    let mut needs = vec![0; doubts.first().map_or(0, Vec::len)];
    for (output, doubts) in budget.outputs.iter().zip(doubts) {
        for (need, &is_doubtful) in needs.iter_mut().zip(doubts) {
            *need = (*need).max(if is_doubtful { output.samples as u16 } else { 0 });
        }
    }
    needs
}

pub(super) fn fill(
    evaluator: &mut dyn Evaluator,
    budget: &Budget,
    tile: Tile,
) -> Result<(), DeviceError> {
    let Tile { pixels, mut lines } = tile;
    let ([width, height], roles) = (pixels.size(), Roles::new(evaluator.program()));
    let coarse = Coarse::new(evaluator, &pixels)?;
    if let Some(coarse) = &coarse {
        evaluator.threads().for_each(lines.chunks_mut(height).enumerate(), |(channel, lines)| {
            for (row, line) in lines.iter_mut().enumerate() {
                coarse.means(channel, roles.alpha_of(channel), row, line);
            }
        });
    }
    let doubts = doubts(coarse.as_ref(), evaluator, &roles, budget, [width, height]);
    let (needs, batch) = (needs(budget, &doubts), BATCH[usize::from(evaluator.cpu().is_none())]);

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
        for places in places.chunks(batch.div_ceil(count)) {
            let offset = |key, sample| budget.pattern.offset(key, sample);
            samples.take(evaluator, (&pixels, budget.size), places, count, offset)?;
            // The outputs share these samples, but each takes only those that it asked for. It is
            // then the same whichever others are baked with it.
            let outputs = budget.outputs.iter().zip(&doubts);
            for (output, doubts) in outputs.filter(|(output, _)| output.samples <= count) {
                let is_doubtful = |&at: &usize| doubts[places[at][1] * width + places[at][0]];
                let doubtful: Vec<usize> = (0..places.len()).filter(is_doubtful).collect();
                for channel in output.channels.clone().filter(|_| !doubtful.is_empty()) {
                    let means = samples.means(&roles, channel, output.samples);
                    for &at in &doubtful {
                        lines[channel * height + places[at][1]][places[at][0]] = means[at];
                    }
                }
            }
        }
    }
    Ok(())
}
