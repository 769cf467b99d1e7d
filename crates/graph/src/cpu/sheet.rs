//! Several short rows of a 2D lattice's sites, drawn in one call. A call costs far more than the
//! few sites under a narrow strip do.

use fearless_simd::prelude::*;

use super::lanes::Lanes;
use super::machine::Machine;
use super::plan::{Call, Operand, Weighted};
use crate::number::Number;

/// The most sites on a sheet.
const SITES: usize = 128;

/// The most sites in a row for which a sheet pays.
const LONGEST_ROW: usize = 40;

/// Beyond this, adding to a coordinate could round.
pub(super) const FARTHEST: f32 = 8e6;

/// A sheet's place in the plan's buffer.
pub(super) struct Sheet {
    /// Draws it.
    pub(super) sites: Call,
    start: usize,
}

/// Where its state lies, after the sites' xs, ys and three results. That is four floats: the first
/// site's x and y, the length of a row, and the rows, which are 0 while they are drawn one by one.
const STATE: usize = 5 * SITES;

impl Sheet {
    /// The floats that it takes.
    pub(super) const SIZE: usize = STATE + 16;

    pub(super) fn new(sites: &Call, start: usize) -> Self {
        let register = |index: usize| Operand::Register((start + index * SITES) as u32);
        let mut arguments = sites.arguments;
        arguments[..2].copy_from_slice(&[register(0), register(1)]);
        let results = std::array::from_fn(|index| {
            Some(Weighted { register: register(2 + index), ..sites.results[index]? })
        });
        let mut sites = Call::new(sites.kernel, arguments, sites.scale, results);
        // A plain call for sites takes y as a scalar.
        sites.is_plain = false;
        Self { sites, start }
    }

    /// Starts a strip, with the first x and the number of its rows' sites if they are neighbours.
    #[inline(always)]
    pub(super) fn start_strip(&self, memory: &mut [f32], run: Option<(f32, usize)>) {
        let (first, length) = run.filter(|run| run.1 <= LONGEST_ROW).unwrap_or((0.0, 0));
        // A small grid tends to need as many rows as columns.
        let rows = (SITES as u32 / length.max(1) as u32).min(length as u32);
        memory[self.start + STATE..][..4].copy_from_slice(&[
            first,
            f32::NAN,
            length as f32,
            rows as f32,
        ]);
    }
}

impl<S: Simd> Machine<'_, S> {
    /// Where the row at `y` starts among the sheet's results, drawing it if need be. `None` if the
    /// row must be drawn alone.
    #[inline(always)]
    pub(super) fn row_on_sheet(&mut self, sheet: &Sheet, y: f32) -> Option<usize> {
        let [first_x, first_y, length, rows] = *self.memory[sheet.start + STATE..].first_chunk()?;
        let row = y - first_y;
        if 0.0 <= row && row < rows {
            return Some((row * length) as u32 as usize);
        }
        // A walk that goes up the lattice would use only each sheet's first row.
        if !(rows > 0.0 && y.abs() < FARTHEST) || row < 0.0 {
            return None;
        }
        let (simd, count) = (self.simd, (rows * length) as u32 as usize);
        let mut index = Lanes::<S, 1>([S::f32s::from_fn(simd, |lane| lane as f32)]);
        for lane in (0..count).step_by(Lanes::<S, 1>::VECTOR) {
            let row = index.affine(1.0 / length, 0.5 / length).floor();
            let column = row.mul_add(row.constant(-length), index);
            (column + row.constant(first_x)).store(self.memory, sheet.start + lane);
            (row + row.constant(y)).store(self.memory, sheet.start + SITES + lane);
            index = index + index.constant(Lanes::<S, 1>::VECTOR as f32);
        }
        self.memory[sheet.start + STATE + 1] = y;
        self.call(&sheet.sites, count);
        Some(0)
    }
}
