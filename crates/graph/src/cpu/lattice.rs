//! A lattice under a strip of a grid's columns.
//!
//! Where cells are wider than samples, each site of a row is drawn once and spread over its
//! columns by a permute. Where they are not, each tap of each column is drawn. Both give the same
//! bits.

use fearless_simd::prelude::*;

use super::lanes::Lanes;
use super::machine::Machine;
use super::plan::{GRAIN, Lattice, Operand};
use crate::number::Number;

/// No coordinate has these bits, so no row is taken for cached.
const NO_ROW: u32 = u32::MAX;

/// Where the parts of a lattice's state lie. Whole numbers are kept as floats' bits.
pub(super) struct Layout {
    /// The number of sites in a row, and how far apart one column's taps are among them.
    header: usize,
    /// The y and z of each row that is kept.
    tags: usize,
    /// For each vector of columns, the first site that it needs.
    windows: usize,
    /// For each column, the bytes of its site within that window.
    permutation: usize,
    /// The x of each site.
    pub(super) columns: usize,
    /// For each kept row, each row function's values.
    rows: usize,
    row_stride: usize,
    pub(super) end: usize,
}

impl Layout {
    /// The most sites in a row, with room for a vector to overrun.
    pub(super) fn site_capacity(taps: usize, lanes: usize) -> usize {
        taps * lanes + 2 * GRAIN
    }

    #[inline(always)]
    pub(super) fn new(lattice: &Lattice, lanes: usize) -> Self {
        let kept = lattice.ring[0] * lattice.ring[1];
        let (header, tags) = (lattice.state, lattice.state + 2);
        let windows = (tags + 2 * kept).next_multiple_of(16);
        let permutation = windows + lanes / 4;
        let columns = permutation + lanes;
        let (rows, row_stride) = (columns + Self::site_capacity(lattice.taps.1, lanes), lanes + 16);
        let end = rows + kept * lattice.functions.len() * row_stride;
        Self { header, tags, windows, permutation, columns, rows, row_stride, end }
    }
}

fn number(count: usize) -> f32 {
    f32::from_bits(count as u32)
}

impl<S: Simd> Machine<'_, S> {
    /// Works out which sites the strip's columns need, and forgets the last strip's rows.
    #[inline(always)]
    pub(super) fn start_strip(&mut self, lattice: &Lattice) {
        let (layout, vector) = (Layout::new(lattice, self.plan.lanes), Lanes::<S, 1>::VECTOR);
        let (simd, cells, count) = (self.simd, self.fetch(lattice.cell[0]), self.count);
        let (memory, (first_tap, taps)) = (&mut *self.memory, lattice.taps);
        memory[layout.tags..layout.windows].fill(f32::from_bits(NO_ROW));

        let (mut least, mut greatest, mut is_dense) = (f32::INFINITY, f32::NEG_INFINITY, true);
        let bytes = |index: Lanes<S, 1>| {
            index.to_word().word_multiply(index.word(0x0404_0404)).word_add(index.word(0x0302_0100))
        };
        for lane in (0..count).step_by(vector) {
            let cell = cells.load::<S, 1>(simd, memory, lane);
            let window = cell.0[0].reduce_min();
            let index = cell - cell.constant(window);
            is_dense &= index.is_surely_less(cell.constant(vector as f32));
            (least, greatest) = (least.min(window), greatest.max(window));
            memory[layout.windows + lane / vector] = window;
            bytes(index).store(memory, layout.permutation + lane);
        }
        let counting = Lanes::<S, 1>([S::f32s::from_fn(simd, |lane| lane as f32)]);
        // Beyond 2²³, adding to a cell's coordinate could round.
        let (sites, tap_stride) =
            if is_dense && greatest - least <= count as f32 && least.abs() < 8e6 {
                let sites = (greatest - least) as usize + vector + taps - 1;
                for site in (0..sites).step_by(vector) {
                    (counting + counting.constant(least + f32::from(first_tap) + site as f32))
                        .store(memory, layout.columns + site);
                }
                for window in &mut memory[layout.windows..][..count / vector] {
                    *window = number((*window - least) as usize);
                }
                (sites, 1)
            } else {
                for lane in (0..count).step_by(vector) {
                    let cell = cells.load::<S, 1>(simd, memory, lane);
                    for tap in 0..taps {
                        (cell + cell.constant(f32::from(first_tap) + tap as f32))
                            .store(memory, layout.columns + tap * count + lane);
                    }
                    memory[layout.windows + lane / vector] = number(lane);
                    bytes(counting).store(memory, layout.permutation + lane);
                }
                (taps * count, count)
            };
        memory[layout.header..][..2].copy_from_slice(&[number(sites), number(tap_stride)]);
    }

    /// Where a row function's values lie, for the lattice row at `offset` from the current cell.
    #[inline(always)]
    pub(super) fn lattice_row(&mut self, lattice: u32, function: u32, offset: [i8; 2]) -> u32 {
        let lattice = &self.plan.lattices[lattice as usize];
        let layout = Layout::new(lattice, self.plan.lanes);
        let (mut site, mut slot) = ([0.0; 2], 0);
        for axis in 0..2 {
            let cell = self.scalar(lattice.cell[axis + 1]);
            site[axis] = cell + f32::from(offset[axis]);
            let place = (cell as i32).wrapping_add(offset[axis].into()) as usize;
            slot = slot * lattice.ring[axis] + (place & (lattice.ring[axis] - 1));
        }
        let rows = layout.rows + slot * lattice.functions.len() * layout.row_stride;
        let tag = &mut self.memory[layout.tags + 2 * slot..][..2];
        if tag[0].to_bits() != site[0].to_bits() || tag[1].to_bits() != site[1].to_bits() {
            tag.copy_from_slice(&site);
            self.draw_row(lattice, site, rows);
        }
        (rows + function as usize * layout.row_stride) as u32
    }

    #[inline(never)]
    fn draw_row(&mut self, lattice: &Lattice, site: [f32; 2], rows: usize) {
        let layout = Layout::new(lattice, self.plan.lanes);
        let [sites, tap_stride] =
            [0, 1].map(|index| self.memory[layout.header + index].to_bits() as usize);
        for axis in 0..2 {
            self.memory[Operand::SITE[axis] as usize] = site[axis];
        }
        self.call(&lattice.sites, sites);

        let (simd, vector) = (self.simd, Lanes::<S, 1>::VECTOR);
        simd.vectorize(
            #[inline(always)]
            || {
                for (index, function) in lattice.functions.iter().enumerate() {
                    for lane in (0..self.count).step_by(4 * vector) {
                        let permutation =
                            Lanes::<S, 4>::load(simd, self.memory, layout.permutation + lane);
                        let windows: [f32; 4] = self.memory[layout.windows + lane / vector..][..4]
                            .try_into()
                            .unwrap_or_default();
                        let mut sum = permutation.constant(0.0);
                        for &(tap, result, weight) in function {
                            let table = lattice.sites.results[usize::from(result)]
                                .map_or(0, |table| table.register as usize);
                            let table = table + (tap - lattice.taps.0) as usize * tap_stride;
                            let mut values = sum;
                            for part in 0..4 {
                                let window = Lanes::<S, 1>::load(
                                    simd,
                                    self.memory,
                                    table + windows[part].to_bits() as usize,
                                );
                                values.0[part] =
                                    window.0[0].swizzle_dyn(permutation.0[part].to_bytes());
                            }
                            sum = values
                                .mul_add(self.fetch(weight).load(simd, self.memory, lane), sum);
                        }
                        sum.store(self.memory, rows + index * layout.row_stride + lane);
                    }
                }
            },
        );
    }
}
