//! Blends the layers of a volume's lattice into the rows that one slice sees.

use fearless_simd::prelude::*;
use matgraph_ir::number::{Number, unrolled};

use super::{LatticeState, MOST_BLENDED_ROWS, ring_place};
use crate::plan::{Lattice, RowScalar};
use crate::run::Machine;
use crate::simd::Lanes;

/// Taps reach three cells either way.
const MOST_LAYERS: usize = 8;

impl LatticeState {
    /// Where the blends are of the sites at this y, around this z, for the slice of a `row` of the band.
    #[inline(always)]
    pub(super) fn blended_row<S: Simd>(
        &mut self,
        lattice: &Lattice,
        machine: &mut Machine<S>,
        [y, z]: [f32; 2],
        row: usize,
    ) -> usize {
        let (shape, stride) = (&lattice.shape, lattice.function_stride);
        let slot = ring_place(y) & (shape.ring[0] - 1);
        let start = lattice.blended + slot * shape.blends.len() * stride;
        let tag = [y, machine.memory[shape.slice.at(row)]].map(f32::to_bits);
        if std::mem::replace(&mut self.blend_tags[slot % MOST_BLENDED_ROWS], tag) == tag {
            return start;
        }
        let mut layers = [0; MOST_LAYERS];
        for (layer, depth) in layers.iter_mut().zip(shape.depths.0..).take(shape.depths.1) {
            *layer = self.cached_row(lattice, machine, [y, z + f32::from(depth)]);
        }
        // All that is read lies before the blends.
        let (memory, blends) = machine.memory.split_at_mut(start);
        for (blend, values) in shape.blends.iter().zip(blends.chunks_mut(stride)) {
            let values = &mut values[..machine.count];
            let share = |&(layer, function, weight): &(usize, usize, RowScalar)| {
                (memory[weight.at(row)], &memory[layers[layer % MOST_LAYERS] + function * stride..])
            };
            for (pair, shares) in blend.chunks(2).enumerate() {
                match shares {
                    [a, b] => add(machine.simd, [share(a), share(b)], pair > 0, values),
                    _ => add(machine.simd, [share(&shares[0])], pair > 0, values),
                }
            }
        }
        start
    }
}

/// Sets `values` to, or `adds` to them, Σ weight × row.
#[inline(always)]
fn add<S: Simd, const SHARES: usize>(
    simd: S,
    shares: [(f32, &[f32]); SHARES],
    adds: bool,
    values: &mut [f32],
) {
    let (rows, width) = (shares.map(|(_, row)| &row[..values.len()]), Lanes::<S, 2>::WIDTH);
    for lane in (0..values.len() / width).map(|group| group * width) {
        let mut sum =
            if adds { Lanes::<S, 2>::load(simd, values, lane) } else { Lanes::splat(simd, 0.0) };
        unrolled!(index in SHARES => {
            sum = Lanes::load(simd, rows[index], lane).mul_add(sum.constant(shares[index].0), sum);
        });
        sum.store(values, lane);
    }
}
