//! Draws a row of sites, and spreads it over a strip's columns.

use fearless_simd::prelude::*;

use super::{Header, Lattice, WINDOWS};
use crate::cpu::lanes::Lanes;
use crate::cpu::machine::{Fetched, Machine};
use crate::cpu::plan::{Call, Operand};
use crate::number::{Number, unrolled};

impl<S: Simd> Machine<'_, S> {
    /// Fills the kept row at `kept` from the sites at this y and z.
    #[inline(always)]
    pub(super) fn draw_row(&mut self, lattice: &Lattice, site: [f32; 2], kept: usize) {
        let drawn = if let Some(sheet) = &lattice.sheet
            && let Some(start) = self.row_on_sheet(sheet, site[0])
        {
            (&sheet.sites, start)
        } else {
            self.memory[Operand::SITE[0] as usize..][..2].copy_from_slice(&site);
            self.call(&lattice.sites, self.header(lattice, Header::Sites));
            (&lattice.sites, 0)
        };
        for (index, function) in lattice.shape.functions.iter().enumerate() {
            let row = kept + index * lattice.row_stride;
            for (pair, taps) in function.chunks(2).enumerate() {
                match *taps {
                    [a, b] => self.spread(lattice, drawn, [a, b], pair > 0, row),
                    _ => self.spread(lattice, drawn, [taps[0]], pair > 0, row),
                }
            }
        }
    }

    /// Sets a row to, or `adds` to it, Σ weight × site over some of a function's taps. The sites
    /// are a call's results from `start` on.
    #[inline(always)]
    fn spread<const TAPS: usize>(
        &mut self,
        lattice: &Lattice,
        (sites, start): (&Call, usize),
        taps: [(i8, u8, Operand); TAPS],
        adds: bool,
        row: usize,
    ) {
        let (simd, vector, tap_stride) =
            (self.simd, Lanes::<S, 1>::VECTOR, self.header(lattice, Header::TapStride));
        let mut weights = [Fetched::Scalar(0.0); TAPS];
        unrolled!(index in TAPS => {
            weights[index] = self.fetch(taps[index].2);
        });
        // All that is read lies before the kept rows.
        let (memory, row) = self.memory.split_at_mut(row);
        let row = &mut row[..self.count];
        let mut tables = [&memory[..WINDOWS + 16]; TAPS];
        unrolled!(index in TAPS => {
            let (tap, result, _) = taps[index];
            let table = start + sites.results[usize::from(result)].map_or(0, |table| table.register.offset() as usize);
            tables[index] = &memory[table + (tap - lattice.shape.taps.0) as usize * tap_stride..][..WINDOWS + 16];
        });
        let windows = memory[lattice.windows..][..row.len() / vector].as_chunks::<4>().0;
        let permutations = memory[lattice.permutation..][..row.len()].chunks_exact(4 * vector);
        let groups =
            row.chunks_exact_mut(4 * vector).zip(permutations).zip(windows).zip(0..u16::MAX);
        for (((row, permutation), starts), group) in groups {
            let permutation = Lanes::<S, 4>::load(simd, permutation, 0);
            let mut sum = if adds { Lanes::load(simd, row, 0) } else { permutation.constant(0.0) };
            unrolled!(index in TAPS => {
                let mut sites = sum;
                unrolled!(part in 4 => {
                    let window = Lanes::<S, 1>::load(simd, tables[index], starts[part].to_bits() as usize % WINDOWS);
                    sites.0[part] = window.0[0].swizzle_dyn(permutation.0[part].to_bytes());
                });
                sum = sites.mul_add(weights[index].load(simd, memory, usize::from(group) * 4 * vector), sum);
            });
            sum.store(row, 0);
        }
    }
}
