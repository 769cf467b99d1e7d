//! Adaptive supersampling, one tile of pixels at a time.

use super::coarse::Coarse;
use super::pilot::Budget;
use super::refine;
use super::tiles::Tile;
use crate::{DeviceError, Evaluator, Pixels, Roles};

/// The time of a scattered sample over that of one on a grid, as measured on the examples.
const SCATTERED_COST: f64 = 1.5;

/// The patches, and the width and height of each, from which [`cost`] judges an image.
const PATCHES: usize = 24;
const PATCH: [usize; 2] = [61, 4];

/// About how many samples on a grid would take as long as the mean pixel of `whole` does.
pub(super) fn cost(cpu: &mut dyn Evaluator, budget: &Budget, whole: &Pixels) -> f64 {
    let program = cpu.program();
    let detail = program.detail().map_or(0, |detail| detail.cost()) as f64;
    let coarse_cost = 1.0 + detail / program.cost().max(1) as f64;
    let mut samples = 0;
    for patch in 0..PATCHES {
        let pixels = whole.part(budget.place(patch).map(|at| at as i64), PATCH);
        let coarse = Coarse::new(cpu, &pixels).expect("the CPU never fails");
        let doubts = doubts(coarse.as_ref(), cpu, budget, PATCH);
        samples += refine::needs(budget, &doubts).into_iter().map(usize::from).sum::<usize>();
    }
    coarse_cost + SCATTERED_COST * samples as f64 / (PATCHES * PATCH[0] * PATCH[1]) as f64
}

/// For each output, which pixels cannot be left at their coarse means.
fn doubts(
    coarse: Option<&Coarse>,
    evaluator: &dyn Evaluator,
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
    doubts
}

pub(super) fn fill(
    evaluator: &mut dyn Evaluator,
    budget: &Budget,
    tile: Tile,
) -> Result<(), DeviceError> {
    let Tile { pixels, mut lines } = tile;
    let ([width, height], roles) = (pixels.size(), Roles::new(evaluator.program()));
    let coarse = if budget.is_small { None } else { Coarse::new(evaluator, &pixels)? };
    if let Some(coarse) = &coarse {
        evaluator.threads().for_each(lines.chunks_mut(height).enumerate(), |(channel, lines)| {
            for (row, line) in lines.iter_mut().enumerate() {
                coarse.means(channel, roles.alpha_of(channel), row, line);
            }
        });
    }
    let doubts = doubts(coarse.as_ref(), evaluator, budget, [width, height]);
    refine::pixels(evaluator, budget, doubts, Tile { pixels, lines })
}
