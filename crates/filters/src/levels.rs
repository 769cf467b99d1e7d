//! What `auto_levels` needs to know of a picture's values.

use matgraph_ir::number::Interval;
use matgraph_ir::pipeline::{Filter, Plane, Threads};

/// The least and the greatest texel of all its inputs, as two planes of one texel.
#[derive(Clone, Copy, Debug)]
pub struct Extremes;

impl Filter for Extremes {
    fn sizes(&self, _: &[[usize; 2]]) -> Vec<[usize; 2]> {
        vec![[1, 1]; 2]
    }

    fn bounds(&self, _: usize, inputs: &[Interval]) -> Interval {
        inputs.iter().copied().fold(inputs[0], Interval::union)
    }

    fn run(&self, inputs: &[&Plane], wanted: &[usize], threads: Threads) -> Vec<Plane> {
        let Interval { low, high } =
            self.bounds(0, &threads.map(inputs.len(), |at| inputs[at].range()));
        wanted.iter().map(|&output| Plane::new([1, 1], vec![[low, high][output]])).collect()
    }
}

/// The cumulative histogram of all its inputs, as one row. It is 0 at their least value, in column
/// 1, and 1 at their greatest, [`Self::BINS`] further on. A column of the same lies beyond each.
///
/// Texels at either extreme are not counted, so that a plain background takes up no levels.
#[derive(Clone, Copy, Debug)]
pub struct Histogram;

impl Histogram {
    /// The parts that the range is cut into.
    pub const BINS: usize = 1024;
}

impl Filter for Histogram {
    fn sizes(&self, _: &[[usize; 2]]) -> Vec<[usize; 2]> {
        vec![[Self::BINS + 3, 1]]
    }

    fn bounds(&self, _: usize, _: &[Interval]) -> Interval {
        Interval::new(0.0, 1.0)
    }

    fn run(&self, inputs: &[&Plane], _: &[usize], threads: Threads) -> Vec<Plane> {
        let Interval { low, high } =
            Extremes.bounds(0, &threads.map(inputs.len(), |at| inputs[at].range()));
        let pieces: Vec<&[f32]> =
            inputs.iter().flat_map(|it| it.texels().chunks(1 << 18)).collect();
        let scale = Self::BINS as f32 / (high - low);
        let counts = threads.map(pieces.len(), |piece| {
            let mut counts = vec![0_u64; Self::BINS];
            for &texel in pieces[piece] {
                let bin = (((texel - low) * scale) as usize).min(Self::BINS - 1);
                counts[bin] += u64::from(low < texel && texel < high);
            }
            counts
        });
        let mut sums = vec![0.0; 2];
        for bin in 0..Self::BINS {
            // With nothing between the extremes, this small share makes it a straight line.
            sums.push(
                sums[bin + 1] + 1e-6 + counts.iter().map(|counts| counts[bin]).sum::<u64>() as f64,
            );
        }
        let total = sums[Self::BINS + 1];
        let shares = sums.iter().chain([&total]).map(|sum| (sum / total) as f32);
        vec![Plane::new([Self::BINS + 3, 1], shares.collect())]
    }
}
