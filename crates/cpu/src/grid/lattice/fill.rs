//! Hashes a row of sites, and spreads it over a strip's columns.

use fearless_simd::prelude::*;
use matgraph_ir::number::{Number, unrolled};

use super::LatticeState;
use crate::plan::{Lattice, MOST_LANES, Operand, Tap, WINDOWS};
use crate::run::{Machine, kernel};
use crate::simd::{Lanes, shuffle};

/// The floats that any window can reach.
const TABLE: usize = WINDOWS + 16;

impl LatticeState {
    /// Fills the slot at `start` with every row function of the sites at this y and z.
    #[inline(always)]
    pub(super) fn fill_row<S: Simd>(
        &mut self,
        lattice: &Lattice,
        machine: &mut Machine<S>,
        site: [f32; 2],
        start: usize,
    ) {
        let (sites, first) = if let Some(batch) = &lattice.batch
            && let Some(first) = self.batch.find_row(batch, machine, site[0])
        {
            (&batch.sites, first)
        } else {
            machine.memory[Operand::SITE[0] as usize..][..2].copy_from_slice(&site);
            kernel::call(machine, &lattice.sites, 0..self.sites);
            (&lattice.sites, 0)
        };
        let table = |result: usize| {
            sites.results[result].map_or(0, |table| table.register.offset() as usize + first)
        };
        let (simd, tables) = (machine.simd, [table(0), table(1), table(2), 0]);
        // All that is read lies before the cached rows.
        let (memory, mut rows) = machine.memory.split_at_mut(start);
        for function in &lattice.shape.functions {
            let row = &mut rows
                .split_off_mut(..lattice.function_stride)
                .expect("a slot has room for all")[..machine.count];
            let tap = |tap: &Tap| {
                let table =
                    tables[usize::from(tap.result) % 4] + usize::from(tap.column) * self.tap_stride;
                (&memory[table..table + TABLE], &memory[tap.weight as usize..])
            };
            match &function[..] {
                [a, b] => self.spread(simd, [tap(a), tap(b)], false, row),
                taps => {
                    for (index, one) in taps.iter().enumerate() {
                        self.spread(simd, [tap(one)], index > 0, row);
                    }
                }
            }
        }
    }

    /// Sets `row` to, or `adds` to it, Σ weight × site. Each tap is its sites and its weights.
    #[inline(always)]
    fn spread<S: Simd, const TAPS: usize>(
        &self,
        simd: S,
        taps: [(&[f32], &[f32]); TAPS],
        adds: bool,
        row: &mut [f32],
    ) {
        // Two vectors at a time, which is a grain's part of a row.
        let (vector, width) = (Lanes::<S, 1>::VECTOR, Lanes::<S, 2>::WIDTH);
        let groups = row.len().min(MOST_LANES) / width;
        let (row, weights) =
            (&mut row[..groups * width], taps.map(|(_, weights)| &weights[..groups * width]));
        for group in 0..groups {
            let lane = group * width;
            let mut sum =
                if adds { Lanes::<S, 2>::load(simd, row, lane) } else { Lanes::splat(simd, 0.0) };
            unrolled!(index in TAPS => {
                let mut sites = sum;
                unrolled!(part in 2 => {
                    let shuffle = S::u32s::from_slice(simd, &self.shuffles[lane + part * vector..][..vector]);
                    let window = self.windows[2 * group + part] as usize % WINDOWS;
                    sites.0[part] = shuffle::apply::<S>(Lanes::<S, 1>::load(simd, taps[index].0, window).0[0], shuffle);
                });
                sum = sites.mul_add(Lanes::load(simd, weights[index], lane), sum);
            });
            sum.store(row, lane);
        }
    }
}
