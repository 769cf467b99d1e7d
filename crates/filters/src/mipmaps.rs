//! Ever smaller copies of a picture, for reading it from afar.

use matgraph_ir::code::Edge;
use matgraph_ir::number::Interval;
use matgraph_ir::pipeline::{Filter, Plane, Threads};

use crate::rows::copy_shifted;
use crate::stencil::{Stencil, Taps};

/// Gives every mipmap of its input in one strip, from level 1 down, each inside a border of one texel.
///
/// For an input of `w` × `h`, level `l` has `w >> l` × `h >> l` texels, and its border starts at row
/// `h − (h >> (l − 1)) + 2·(l − 1)`.
#[derive(Clone, Copy, Debug)]
pub struct Mipmaps(pub Edge);

impl Mipmaps {
    /// The last level of a picture of this size.
    pub fn levels([width, height]: [usize; 2]) -> usize {
        width.min(height).ilog2() as usize
    }
}

impl Filter for Mipmaps {
    fn sizes(&self, inputs: &[[usize; 2]]) -> Vec<[usize; 2]> {
        vec![[inputs[0][0] / 2 + 2, inputs[0][1] + 2 * Self::levels(inputs[0])]]
    }

    fn bounds(&self, _: usize, inputs: &[Interval]) -> Interval {
        inputs[0]
    }

    fn run(&self, inputs: &[&Plane], _: &[usize], threads: Threads) -> Vec<Plane> {
        let (source, size) = (inputs[0], self.sizes(&[inputs[0].size()])[0]);
        // What no level covers holds a real value, so that it widens no bounds.
        let (mut strip, mut above) = (vec![source.texels()[0]; size[0] * size[1]], None);
        for level in 1..=Self::levels(source.size()) {
            let from: &Plane = above.as_ref().unwrap_or(source);
            let halve = Stencil::Separable(from.size().map(|side| Taps::areas(side, side / 2)));
            let mipmap = halve.apply(from, self.0, threads);
            let top = source.size()[1] - from.size()[1] + 2 * (level - 1);
            let [width, height] = mipmap.size();
            for (row, line) in (-1..).zip(strip.chunks_mut(size[0]).skip(top).take(height + 2)) {
                copy_shifted(&mut line[..width + 2], mipmap.row(row, self.0), -1, self.0);
            }
            above = Some(mipmap);
        }
        vec![Plane::new(size, strip)]
    }
}
