//! Hashes a row of sites, and spreads it over a strip's columns.

use fearless_simd::prelude::*;
use matgraph_ir::number::{Number, unrolled};

use super::LatticeState;
use crate::plan::{Call, Lattice, Operand, WINDOWS};
use crate::run::{Fetched, Machine, kernel};
use crate::simd::Lanes;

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
        let hashed = if let Some(batch) = &lattice.batch
            && let Some(first) = self.batch.find_row(batch, machine, site[0])
        {
            (&batch.sites, first)
        } else {
            machine.memory[Operand::SITE[0] as usize..][..2].copy_from_slice(&site);
            kernel::call(machine, &lattice.sites, self.sites);
            (&lattice.sites, 0)
        };
        for (index, function) in lattice.shape.functions.iter().enumerate() {
            let row = start + index * lattice.function_stride;
            for (pair, taps) in function.chunks(2).enumerate() {
                match *taps {
                    [a, b] => self.spread(lattice, machine, hashed, [a, b], pair > 0, row),
                    _ => self.spread(lattice, machine, hashed, [taps[0]], pair > 0, row),
                }
            }
        }
    }

    /// Sets the floats at `row` to, or `adds` to them, Σ weight × site over some of a function's
    /// taps. The sites are a call's results from `first` on.
    #[inline(always)]
    fn spread<S: Simd, const TAPS: usize>(
        &self,
        lattice: &Lattice,
        machine: &mut Machine<S>,
        (sites, first): (&Call, usize),
        taps: [(i8, u8, Operand); TAPS],
        adds: bool,
        row: usize,
    ) {
        let (simd, vector) = (machine.simd, Lanes::<S, 1>::VECTOR);
        let mut weights = [Fetched::Scalar(0.0); TAPS];
        unrolled!(index in TAPS => {
            weights[index] = machine.fetch(taps[index].2);
        });
        // All that is read lies before the cached rows.
        let (memory, row) = machine.memory.split_at_mut(row);
        let row = &mut row[..machine.count];
        let mut tables = [&memory[..TABLE]; TAPS];
        unrolled!(index in TAPS => {
            let (tap, result, _) = taps[index];
            let table = sites.results[usize::from(result)].map_or(0, |table| table.register.offset());
            let tap = (tap - lattice.shape.taps.0) as usize * self.tap_stride;
            tables[index] = &memory[table as usize + first + tap..][..TABLE];
        });
        // Four vectors at a time, which is a whole number of them in any grain.
        let groups = row.chunks_exact_mut(4 * vector).zip(self.shuffles.chunks_exact(4 * vector));
        let groups = groups.zip(self.windows.as_chunks::<4>().0).zip(0..u16::MAX);
        for (((row, shuffles), windows), group) in groups {
            let mut sum =
                if adds { Lanes::<S, 4>::load(simd, row, 0) } else { Lanes::splat(simd, 0.0) };
            unrolled!(index in TAPS => {
                let mut sites = sum;
                unrolled!(part in 4 => {
                    let shuffle = S::u32s::from_slice(simd, &shuffles[part * vector..][..vector]);
                    let window = Lanes::<S, 1>::load(simd, tables[index], windows[part] as usize % WINDOWS);
                    sites.0[part] = window.0[0].swizzle_dyn(shuffle.to_bytes());
                });
                let weight = weights[index].load(simd, memory, usize::from(group) * 4 * vector);
                sum = sites.mul_add(weight, sum);
            });
            sum.store(row, 0);
        }
    }
}
