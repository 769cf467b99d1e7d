//! Erosion by running water.
//!
//! A stream cuts down at a rate that grows with its slope and with the root of the area that it
//! drains: the *stream power law*, solved implicitly from the outlets up. Its banks then slide after
//! it, and what it carries settles where it slows. Coarse grids go first, so that wide valleys are
//! there for fine gullies to run into.

mod drainage;

use matgraph_ir::code::Edge;
use matgraph_ir::number::Interval;
use matgraph_ir::pipeline::{Filter, Plane, Threads};

use crate::Blur;
use crate::stencil::{self, Stencil, Taps};
use drainage::{Cells, Drainage};

/// For each grid: how many times coarser it is than the input, its steps, and how much they cut in
/// all. They were chosen by eye, on fractal terrain.
const SCALES: [(usize, usize, f32); 3] = [(4, 8, 1.0), (2, 4, 0.8), (1, 2, 0.5)];

/// The part of the range of heights, from the lowest up, in which water leaves.
const SEA: f32 = 0.05;

/// The standard deviation in cells by which a cut spreads to its banks.
const BANKS: f32 = 0.7;

/// Wears down its first input. The others are the amount of wear, and the share of what is worn
/// away that can settle again.
///
/// It gives the change in height, the flow from 0 on a ridge to 1 where all the water passes, and
/// the depth of what has settled.
#[derive(Clone, Copy, Debug)]
pub struct Erosion(pub Edge);

impl Filter for Erosion {
    fn sizes(&self, inputs: &[[usize; 2]]) -> Vec<[usize; 2]> {
        vec![inputs[0]; 3]
    }

    fn bounds(&self, output: usize, inputs: &[Interval]) -> Interval {
        let range = inputs[0].high - inputs[0].low;
        [Interval::new(-range, range), Interval::new(0.0, 1.0), Interval::new(0.0, range)][output]
    }

    fn run(&self, inputs: &[&Plane], wanted: &[usize], threads: Threads) -> Vec<Plane> {
        let (source, size, Interval { low, high }) =
            (inputs[0], inputs[0].size(), inputs[0].range());
        let [amount, deposition] = [1, 2].map(|input| inputs[input].texels()[0].max(0.0));
        // From here on heights are in 0..1, so that their unit does not matter.
        let range = (high - low).clamp(f32::MIN_POSITIVE, f32::MAX);
        let original = Plane::new(
            size,
            source.texels().iter().map(|it| ((it - low) / range).min(1.0)).collect(),
        );
        let (mut change, mut settled) =
            (Plane::new([1, 1], vec![0.0]), Plane::new([1, 1], vec![0.0]));
        for (coarseness, steps, strength) in SCALES {
            let cells = Cells { size: size.map(|side| side.div_ceil(coarseness)), edge: self.0 };
            let [before, changed, mut sediment] = [&original, &change, &settled]
                .map(|it| self.resized(it, cells.size, threads).texels().to_vec());
            let mut heights: Vec<f32> = before.iter().zip(changed).map(|(a, b)| a + b).collect();
            for _ in 0..if amount > 0.0 { steps } else { 0 } {
                let drainage = drain(cells, &heights);
                let cuts = self.cut(
                    cells,
                    &drainage,
                    &mut heights,
                    amount * strength / steps as f32,
                    threads,
                );
                settle(cells, &drainage, cuts, deposition.min(1.0), [&mut heights, &mut sediment]);
            }
            let changed =
                heights.iter().zip(before).map(|(after, before)| after.clamp(0.0, 1.0) - before);
            (change, settled) =
                (Plane::new(cells.size, changed.collect()), Plane::new(cells.size, sediment));
        }
        let output = |&output: &usize| match output {
            0 => change.texels().iter().map(|it| it * range).collect(),
            1 => {
                let heights: Vec<f32> =
                    original.texels().iter().zip(change.texels()).map(|(a, b)| a + b).collect();
                let (flow, all) = (
                    drain(Cells { size, edge: self.0 }, &heights).flow,
                    heights.len().max(2) as f32,
                );
                flow.iter().map(|flow| (flow.ln() / all.ln()).clamp(0.0, 1.0)).collect()
            }
            _ => settled.texels().iter().map(|it| it.clamp(0.0, 1.0) * range).collect(),
        };
        wanted.iter().map(|number| Plane::new(size, output(number))).collect()
    }
}

fn drain(cells: Cells, heights: &[f32]) -> Drainage {
    Drainage::new(cells, heights, heights.iter().copied().fold(f32::MAX, f32::min) + SEA)
}

impl Erosion {
    fn resized(self, plane: &Plane, size: [usize; 2], threads: Threads) -> Plane {
        let taps = |axis: usize| match plane.size()[axis] {
            side if side >= size[axis] => Taps::areas(side, size[axis]),
            side => Taps::enlarging(side, size[axis], 0),
        };
        Stencil::Separable([0, 1].map(taps)).apply(plane, self.0, threads)
    }

    /// Lowers each cell towards those that it drains into, and gives by how much.
    fn cut(
        self,
        cells: Cells,
        drainage: &Drainage,
        heights: &mut [f32],
        rate: f32,
        threads: Threads,
    ) -> Vec<f32> {
        let mut lowered = heights.to_vec();
        for cell in drainage.order.iter().map(|&cell| cell as usize) {
            let (power, mut sum, mut total) =
                (rate * (drainage.flow[cell].sqrt() - 1.0), lowered[cell], 1.0);
            for (way, to) in cells.neighbours(cell).into_iter().enumerate() {
                let weight = power * drainage.shares[cell][way] / Cells::DISTANCES[way];
                (sum, total) = (sum + weight * lowered[to], total + weight);
            }
            lowered[cell] = lowered[cell].min(sum / total);
        }
        let cuts =
            Plane::new(cells.size, heights.iter().zip(lowered).map(|(a, b)| a - b).collect());
        let steps = Blur(self.0).steps(cells.size, [BANKS, BANKS, 0.0]);
        let cuts = stencil::run(&steps, &cuts, self.0, threads).texels().to_vec();
        heights.iter_mut().zip(&cuts).for_each(|(height, cut)| *height -= cut);
        cuts
    }
}

/// Carries `loads` downstream. They fill lakes, and settle where a stream's slope is gentle.
fn settle(
    cells: Cells,
    drainage: &Drainage,
    mut loads: Vec<f32>,
    share: f32,
    [heights, sediment]: [&mut [f32]; 2],
) {
    // A slope of the whole range over the whole width.
    let steep = 1.0 / cells.size[0].max(cells.size[1]) as f32;
    sediment.iter_mut().zip(&loads).for_each(|(depth, cut)| *depth = (*depth - cut).max(0.0));
    loads.iter_mut().for_each(|load| *load *= share);
    for cell in drainage.order.iter().rev().map(|&cell| cell as usize) {
        let ways = cells.neighbours(cell).into_iter().zip(drainage.shares[cell]);
        let below: f32 = ways.clone().map(|(to, share)| drainage.surface[to] as f32 * share).sum();
        let surface = drainage.surface[cell] as f32;
        let slowness = (1.0 - (surface - below) / steep).clamp(0.0, 1.0);
        // It lays down at most the mean load of the land that it drains, and makes no dam.
        let laid = (loads[cell] / drainage.flow[cell] * 4.0 * slowness)
            .min(loads[cell])
            .min(surface - heights[cell])
            .max(0.0);
        (heights[cell], sediment[cell]) = (heights[cell] + laid, sediment[cell] + laid);
        let left = loads[cell] - laid;
        ways.for_each(|(to, share)| loads[to] += left * share);
    }
}
