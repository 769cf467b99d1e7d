//! Gives the pixels that are in doubt many more samples.

use super::pattern::FULL;
use super::pilot::Budget;
use super::samples::Samples;
use super::tiles::Tile;
use crate::{DeviceError, Evaluator, Roles};

/// The samples of refined pixels to take at once, on the CPU and on a GPU.
const BATCH: [usize; 2] = [1 << 13, 1 << 20];

/// The unevenness, over the usual error of a 3×3, from which a pixel gets [`FULL`] samples. A few
/// such spikes can outweigh all the other errors of an image. An edge is as uneven as this only if
/// under one pixel in 500 has one, so they add about half a sample a pixel at most.
const SPIKE: f32 = 250.0;

/// For each output, which pixels need more samples.
type Doubts = Vec<Vec<bool>>;

/// For each pixel, the most samples that any output asks for.
pub(super) fn needs(budget: &Budget, doubts: &Doubts) -> Vec<u16> {
    let mut needs = vec![0; doubts.first().map_or(0, Vec::len)];
    for (output, doubts) in budget.outputs.iter().zip(doubts) {
        for (need, &is_doubtful) in needs.iter_mut().zip(doubts) {
            *need = (*need).max(if is_doubtful { output.samples as u16 } else { 0 });
        }
    }
    needs
}

/// Replaces those of a tile's pixels that are in doubt.
pub(super) fn pixels(
    evaluator: &mut dyn Evaluator,
    budget: &Budget,
    doubts: Doubts,
    mut tile: Tile,
) -> Result<(), DeviceError> {
    let spikes = resample(evaluator, budget, doubts, &mut tile)?;
    if spikes.iter().any(|spikes| spikes.contains(&true)) {
        let mut full = budget.clone();
        full.outputs.iter_mut().for_each(|output| output.samples = output.samples.max(FULL));
        resample(evaluator, &full, spikes, &mut tile)?;
    }
    Ok(())
}

/// Gives each pixel in doubt its output's samples, and finds those that have a [`SPIKE`].
fn resample(
    evaluator: &mut dyn Evaluator,
    budget: &Budget,
    mut doubts: Doubts,
    Tile { pixels, lines }: &mut Tile,
) -> Result<Doubts, DeviceError> {
    let ([width, height], roles) = (pixels.size(), Roles::new(evaluator.program()));
    // A colour is weighted by alpha, so it is in doubt wherever that is.
    let owner =
        |channel: usize| budget.outputs.iter().position(|it| it.channels.contains(&channel));
    if let Some(alpha) = roles.alpha.and_then(owner).map(|output| doubts[output].clone()) {
        for color in roles.colors.iter().filter_map(|&channel| owner(channel)) {
            doubts[color].iter_mut().zip(&alpha).for_each(|(own, alpha)| *own |= alpha);
        }
    }
    let (needs, batch) = (needs(budget, &doubts), BATCH[usize::from(evaluator.cpu().is_none())]);

    let mut counts: Vec<usize> = budget.outputs.iter().map(|output| output.samples).collect();
    counts.sort_unstable();
    counts.dedup();
    let (mut samples, mut spikes) =
        (Samples::default(), vec![vec![false; needs.len()]; doubts.len()]);
    for count in counts {
        let mut places = Vec::new();
        for (row, needs) in needs.chunks(width).enumerate() {
            let columns = (0..width).filter(|&column| usize::from(needs[column]) == count);
            places.extend(columns.map(|column| [column, row]));
        }
        for places in places.chunks(batch.div_ceil(count)) {
            let offset = |key, sample| budget.pattern.offset(key, sample);
            samples.take(evaluator, (pixels, budget.size), places, count, offset)?;
            // The outputs share these samples, but each takes only those that it asked for. It is
            // then the same whichever others are baked with it.
            let outputs = budget.outputs.iter().zip(&doubts).zip(&mut spikes);
            for ((output, doubts), spikes) in outputs.filter(|it| it.0.0.samples <= count) {
                let pixel = |at: usize| places[at][1] * width + places[at][0];
                let doubtful: Vec<_> = (0..places.len()).filter(|&at| doubts[pixel(at)]).collect();
                for channel in output.channels.clone().filter(|_| !doubtful.is_empty()) {
                    let means = samples.means(&roles, channel, output.samples);
                    for &at in &doubtful {
                        lines[channel * height + places[at][1]][places[at][0]] = means[at];
                    }
                    if output.samples < FULL {
                        let unevenness = samples.unevenness(channel, output.samples);
                        let uneven = unevenness.exceeds(SPIKE * output.usual_error).enumerate();
                        for (at, _) in uneven.filter(|&(_, is_spike)| is_spike) {
                            spikes[pixel(at)] = doubts[pixel(at)];
                        }
                    }
                }
            }
        }
    }
    Ok(spikes)
}
