//! Walks a grid in tiles: down a strip of columns, redoing only what has changed.

use std::ops::Range;

use fearless_simd::Simd;
use rayon::prelude::*;

use super::Job;
use super::instruction_set::Vectorized;
use super::machine::Machine;
use crate::Grid;

/// Where a tile's results go.
enum Target<'a, 'b> {
    /// The results of the whole grid.
    Planes(&'a mut [f32]),
    /// The tile's own part of each row, channel after channel.
    Rows(&'a mut [&'b mut [f32]]),
}

struct Tile<'a, 'b> {
    job: Job<'a>,
    grid: &'a Grid,
    columns: Range<usize>,
    rows: Range<usize>,
    target: Target<'a, 'b>,
}

/// `0..count` in pieces of at most `length`.
fn pieces(count: usize, length: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(length).map(move |start| start..count.min(start + length))
}

impl Job<'_> {
    pub(super) fn grid(self, grid: &Grid, results: &mut [f32]) {
        for rows in pieces(grid.rows(), self.plan.lanes) {
            for columns in pieces(grid.x.count, self.plan.lanes) {
                let target = Target::Planes(results);
                self.instruction_set.run(Tile {
                    job: self,
                    grid,
                    columns,
                    rows: rows.clone(),
                    target,
                });
            }
        }
    }

    pub(super) fn grid_parallel(self, grid: &Grid, results: &mut [f32]) {
        let (width, lanes, threads) = (grid.x.count, self.plan.lanes, rayon::current_num_threads());
        if threads == 1 {
            return self.grid(grid, results);
        }
        // Each tile has a start-up cost, so make only enough to keep the threads evenly busy.
        let strips = width.div_ceil(lanes);
        let height = (grid.rows() * strips).div_ceil(8 * threads).clamp(8, lanes);
        let bands = split(results.chunks_mut(grid.samples()), height * width);
        bands.into_par_iter().enumerate().for_each(|(band, planes)| {
            let rows = band * height..grid.rows().min((band + 1) * height);
            let tiles = split(planes.into_iter().flat_map(|plane| plane.chunks_mut(width)), lanes);
            tiles.into_par_iter().enumerate().for_each(|(strip, mut parts)| {
                let columns = strip * lanes..width.min((strip + 1) * lanes);
                let target = Target::Rows(&mut parts);
                self.instruction_set.run(Tile {
                    job: self,
                    grid,
                    columns,
                    rows: rows.clone(),
                    target,
                });
            });
        });
    }
}

/// Cuts each slice into pieces of `length`, and gathers the first pieces, the second, and so on.
pub(super) fn split<'a>(
    slices: impl Iterator<Item = &'a mut [f32]>,
    length: usize,
) -> Vec<Vec<&'a mut [f32]>> {
    let mut gathered: Vec<Vec<_>> = Vec::new();
    for slice in slices {
        gathered.resize_with(slice.len().div_ceil(length), Vec::new);
        gathered
            .iter_mut()
            .zip(slice.chunks_mut(length))
            .for_each(|(pieces, piece)| pieces.push(piece));
    }
    gathered
}

impl Vectorized for Tile<'_, '_> {
    fn run<S: Simd>(self, simd: S) {
        self.job.with_machine(simd, |machine| {
            simd.vectorize(
                #[inline(always)]
                || self.walk(machine),
            )
        });
    }
}

impl Tile<'_, '_> {
    #[inline(always)]
    fn walk<S: Simd>(mut self, machine: &mut Machine<S>) {
        let (plan, grid, rows) = (self.job.plan, self.grid, self.rows.clone());
        machine.set_count(rows.len());
        let (mut y, mut z) = (rows.start % grid.y.count, rows.start / grid.y.count);
        for row in 0..machine.count {
            for (register, position) in
                plan.inputs[1..].iter().zip([grid.y.position(y), grid.z.position(z)])
            {
                if let Some(register) = register {
                    machine.memory[*register as usize + row] = position;
                }
            }
            (y, z) = if y + 1 == grid.y.count { (0, z + 1) } else { (y + 1, z) };
        }
        machine.run(&plan.row_steps);

        machine.set_count(self.columns.len());
        if let Some(register) = plan.inputs[0] {
            let positions = &mut machine.memory[register as usize..][..machine.count];
            for (column, position) in positions.iter_mut().enumerate() {
                *position = grid.x.position(self.columns.start + column);
            }
        }
        machine.run(&plan.column_steps);
        for lattice in &plan.lattices {
            machine.start_strip(lattice);
        }

        for row in 0..rows.len() {
            machine.row = row;
            for held in &plan.held {
                let bits =
                    |trigger: u32, row: usize| machine.memory[trigger as usize + row].to_bits();
                if row == 0
                    || held
                        .triggers
                        .iter()
                        .any(|&trigger| bits(trigger, row) != bits(trigger, row - 1))
                {
                    machine.run(&held.steps);
                }
            }
            machine.run(&plan.sample_steps);
            for (index, &channel) in plan.channels.iter().enumerate() {
                let results = match &mut self.target {
                    Target::Planes(planes) => {
                        let start = index * grid.samples() + (rows.start + row) * grid.x.count;
                        &mut planes[start..][self.columns.clone()]
                    }
                    Target::Rows(parts) => &mut *parts[index * rows.len() + row],
                };
                machine.output(channel, results);
            }
        }
    }
}
