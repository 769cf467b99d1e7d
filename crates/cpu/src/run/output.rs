//! Writing results, in which NaN and infinity become 0.

use fearless_simd::Simd;

use matgraph_ir::number::{Number, unrolled};

use super::{Chore, Grain, Machine};
use crate::plan::{BLOCK, Operand};
use crate::simd::Lanes;

/// Writes each of `rows` from `lane` on, as far as its `results` have room.
#[inline(always)]
pub(crate) fn write<S: Simd, const ROWS: usize, const COUNT: usize>(
    mut rows: [Lanes<S, COUNT>; ROWS],
    results: &mut [&mut [f32]; ROWS],
    lane: usize,
) {
    // One test of their sum nearly always clears them all.
    let (mut sum, infinity) = (rows[0], rows[0].constant(f32::INFINITY));
    unrolled!(row in ROWS - 1 => {
        sum = sum + rows[row + 1];
    });
    if !sum.abs().is_surely_less(infinity) {
        std::hint::cold_path();
        unrolled!(row in ROWS => {
            rows[row] = rows[row].abs().if_less(infinity, rows[row], infinity.constant(0.0));
        });
    }
    unrolled!(row in ROWS => {
        match results[row].get_mut(lane..lane + Lanes::<S, COUNT>::WIDTH) {
            Some(whole) => rows[row].store(whole, 0),
            None => {
                let mut last = [0.0; 64];
                rows[row].store(&mut last, 0);
                write_rest(&last, results[row], lane);
            }
        }
    });
}

#[cold]
#[inline(never)]
fn write_rest(floats: &[f32], results: &mut [f32], lane: usize) {
    match results.get_mut(lane..).unwrap_or_default() {
        // A chunk's extra column.
        [only] => *only = floats[0],
        rest => rest.copy_from_slice(&floats[..rest.len()]),
    }
}

impl<S: Simd> Machine<'_, S> {
    /// Writes a channel's first lanes to `results`.
    #[inline(always)]
    pub(crate) fn output(&self, channel: Operand, results: &mut [f32]) {
        self.activity.chore(Chore::Output);
        let (simd, memory, channel) = (self.simd, &*self.memory, self.fetch(channel));
        let (length, results, mut lane) = (results.len(), &mut [results], 0);
        while lane < length {
            write([channel.load::<S, 4>(simd, memory, lane)], results, lane);
            lane += Lanes::<S, 4>::WIDTH;
        }
    }

    /// The same for each row of the current block.
    #[inline(always)]
    pub(crate) fn output_block(&self, channel: Operand, mut results: [&mut [f32]; BLOCK]) {
        self.activity.chore(Chore::Output);
        for grain in 0..self.count / Grain::<S>::COLUMNS {
            write(self.grain(channel, grain).0, &mut results, grain * Grain::<S>::COLUMNS);
        }
    }
}
