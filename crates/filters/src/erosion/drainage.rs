//! Where water runs on a height map.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use matgraph_ir::code::Edge;

/// The ways to a cell's neighbours.
const WAYS: [[i64; 2]; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];

/// How much a lake's surface rises from cell to cell, so that it too has a way down.
const TILT: f64 = 1e-9;

/// The cells of a height map.
#[derive(Clone, Copy)]
pub(super) struct Cells {
    pub(super) size: [usize; 2],
    pub(super) edge: Edge,
}

impl Cells {
    /// Beyond a held edge, a neighbour is the nearest cell within.
    #[inline(always)]
    pub(super) fn neighbours(self, cell: usize) -> [usize; 8] {
        let [width, height] = self.size;
        let (x, y) = ((cell as u32 % width as u32) as i64, (cell as u32 / width as u32) as i64);
        let columns = [-1, 0, 1].map(|step| self.edge.texel(x + step, width));
        let rows = [-1, 0, 1].map(|step| self.edge.texel(y + step, height) * width);
        WAYS.map(|[right, down]| rows[(down + 1) as usize] + columns[(right + 1) as usize])
    }

    /// The distance to each of [`Self::neighbours`].
    pub(super) const DISTANCES: [f32; 8] = {
        let diagonal = std::f32::consts::SQRT_2;
        [1.0, 1.0, 1.0, 1.0, diagonal, diagonal, diagonal, diagonal]
    };

    fn is_at_border(self, cell: usize) -> bool {
        let place = [cell % self.size[0], cell / self.size[0]];
        self.edge == Edge::Clamp
            && (0..2).any(|axis| place[axis] == 0 || place[axis] + 1 == self.size[axis])
    }
}

/// The ways that rain takes, with each hollow filled until it overflows.
pub(super) struct Drainage {
    /// The cells, each after all that it drains into.
    pub(super) order: Vec<u32>,
    /// The share of each cell's water that goes to each neighbour. An outlet has none.
    pub(super) shares: Vec<[f32; 8]>,
    /// How many cells drain through each, itself included.
    pub(super) flow: Vec<f32>,
    /// The height of each cell, or of the lake on it.
    pub(super) surface: Vec<f64>,
}

impl Drainage {
    /// Water leaves at a held edge, and wherever the height is at most `sea`. Some height must be.
    pub(super) fn new(cells: Cells, heights: &[f32], sea: f32) -> Self {
        let (surface, order) = flood(cells, heights, sea);
        let (mut shares, mut flow) = (vec![[0.0; 8]; heights.len()], vec![1.0; heights.len()]);
        for (cell, shares) in shares.iter_mut().enumerate() {
            // Steeper ways take much more, which gathers streams without tying them to the grid.
            let neighbours = cells.neighbours(cell);
            let slopes: [f32; 8] = std::array::from_fn(|way| {
                ((surface[cell] - surface[neighbours[way]]) as f32).max(0.0) / Cells::DISTANCES[way]
            });
            let steepest = slopes.iter().copied().fold(0.0, f32::max);
            if steepest > 0.0 {
                let weights = slopes.map(|slope| (slope / steepest).powi(4));
                let total: f32 = weights.iter().sum();
                *shares = weights.map(|weight| weight / total);
            }
        }
        for cell in order.iter().rev().map(|&cell| cell as usize) {
            let own = flow[cell];
            cells
                .neighbours(cell)
                .iter()
                .zip(shares[cell])
                .for_each(|(&to, share)| flow[to] += own * share);
        }
        Self { order, shares, flow, surface }
    }
}

/// Priority flood: the surface with every hollow filled, and the cells from its lowest up.
fn flood(cells: Cells, heights: &[f32], sea: f32) -> (Vec<f64>, Vec<u32>) {
    // A height's bits, in the heights' order, above its cell.
    let key = |cell: usize| {
        let bits = heights[cell].to_bits();
        Reverse(u64::from(if bits >> 31 == 1 { !bits } else { bits | 1 << 31 }) << 32 | cell as u64)
    };
    let (mut surface, mut order) =
        (vec![f64::NAN; heights.len()], Vec::with_capacity(heights.len()));
    let outlets =
        (0..heights.len()).filter(|&cell| heights[cell] <= sea || cells.is_at_border(cell));
    let (mut land, mut lake): (BinaryHeap<_>, VecDeque<usize>) =
        (outlets.map(key).collect(), VecDeque::new());
    land.iter()
        .map(|key| key.0 as u32 as usize)
        .for_each(|cell| surface[cell] = heights[cell].into());
    loop {
        let lowest = land.peek().map(|key| key.0 as u32 as usize);
        let cell = match (lake.front(), lowest) {
            (Some(&wet), Some(dry)) if surface[wet] <= surface[dry] => lake.pop_front(),
            (Some(_), None) => lake.pop_front(),
            (_, _) => land.pop().and(lowest),
        };
        let Some(cell) = cell else { return (surface, order) };
        order.push(cell as u32);
        for next in cells.neighbours(cell) {
            if surface[next].is_nan() {
                surface[next] = f64::from(heights[next]).max(surface[cell] + TILT);
                if surface[next] > f64::from(heights[next]) {
                    lake.push_back(next)
                } else {
                    land.push(key(next))
                }
            }
        }
    }
}
