//! Walks a grid in tiles: down a strip of columns, redoing only what has changed.

use std::ops::Range;

use fearless_simd::Simd;
use rayon::prelude::*;

use super::Job;
use super::instruction_set::Vectorized;
use super::lanes::prefetch;
use super::machine::Machine;
use super::plan::BLOCK;
use crate::Grid;

/// The most results that are likely to be in the cache already.
const CACHED_RESULTS: usize = 4 << 20;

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

/// `whole` in pieces of at most `length`.
fn pieces(whole: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> {
    whole.clone().step_by(length).map(move |start| start..whole.end.min(start + length))
}

impl Job<'_> {
    pub(super) fn grid(self, grid: &Grid, results: &mut [f32]) {
        for columns in pieces(0..grid.x.count, self.plan.lanes) {
            let target = Target::Planes(results);
            self.instruction_set.run(Tile {
                job: self,
                grid,
                columns,
                rows: 0..grid.rows(),
                target,
            });
        }
    }

    pub(super) fn grid_parallel(self, grid: &Grid, results: &mut [f32]) {
        let (width, lanes, threads) = (grid.x.count, self.plan.lanes, rayon::current_num_threads());
        if threads == 1 {
            return self.grid(grid, results);
        }
        // Each tile has a start-up cost, so make only enough to keep the threads evenly busy.
        let strips = width.div_ceil(lanes);
        let height = (grid.rows() * strips).div_ceil(8 * threads).max(8);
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
        let (plan, grid) = (self.job.plan, self.grid);
        machine.set_count(self.columns.len());
        if let Some(register) = plan.inputs[0] {
            grid.x.fill(
                self.columns.start,
                &mut machine.memory[register as usize..][..machine.count],
            );
        }
        machine.run(&plan.column_steps);
        for lattice in &plan.lattices {
            machine.start_strip(lattice, grid.z.count > 1);
        }

        for band in pieces(self.rows.clone(), plan.lanes) {
            machine.set_count(band.len());
            self.place_rows(machine, band.start);
            machine.run(&plan.row_steps);
            for lattice in &plan.lattices {
                machine.start_band(lattice, band.len());
            }
            machine.set_count(self.columns.len());
            let mut row = band.start;
            while row < band.end {
                machine.row = row - band.start;
                if row + BLOCK <= band.end
                    && plan.lattices.iter().all(|lattice| machine.fits_block(lattice))
                {
                    row += self.block::<S, BLOCK>(machine, row);
                } else {
                    row += self.block::<S, 1>(machine, row);
                }
            }
        }
    }

    /// Gives each lane the y and z of a row, from `first` on.
    #[inline(always)]
    fn place_rows<S: Simd>(&self, machine: &mut Machine<S>, first: usize) {
        let (inputs, grid, mut lane) = (&self.job.plan.inputs, self.grid, 0);
        while lane < machine.count {
            let (y, z) = ((first + lane) % grid.y.count, (first + lane) / grid.y.count);
            let lanes = lane..machine.count.min(lane + grid.y.count - y);
            if let Some(register) = inputs[1] {
                grid.y.fill(y, &mut machine.memory[register as usize..][lanes.clone()]);
            }
            if let Some(&Some(register)) = inputs.get(2) {
                machine.memory[register as usize..][lanes.clone()].fill(grid.z.position(z));
            }
            lane = lanes.end;
        }
    }

    /// Evaluates `ROWS` rows from `first`, and gives their number.
    #[inline(always)]
    fn block<S: Simd, const ROWS: usize>(
        &mut self,
        machine: &mut Machine<S>,
        first: usize,
    ) -> usize {
        let (plan, row_in_band) = (self.job.plan, machine.row);
        for lattice in &plan.lattices {
            machine.follow(lattice, ROWS);
        }
        // A strip's rows lie too far apart for the CPU to see the next ones coming.
        if first + 2 * ROWS <= self.rows.end
            && self.grid.samples() * plan.channels.len() > CACHED_RESULTS
        {
            for channel in 0..plan.channels.len() {
                self.results::<ROWS>(channel, first + ROWS)
                    .iter()
                    .for_each(|row| prefetch(machine.simd, row));
            }
        }
        machine.row_in_block = 0;
        for sum in &plan.block_sums {
            machine.sum::<ROWS>(sum, sum.channel.map(|channel| self.results(channel, first)));
        }
        for call in &plan.block_searches {
            machine.search(call, ROWS);
        }
        for row in 0..ROWS {
            (machine.row, machine.row_in_block) = (row_in_band + row, row);
            for held in &plan.held {
                let bits =
                    |trigger: u32, row: usize| machine.memory[trigger as usize + row].to_bits();
                let has_changed =
                    |&trigger: &u32| bits(trigger, machine.row) != bits(trigger, machine.row - 1);
                if machine.row == 0 || held.triggers.iter().any(has_changed) {
                    machine.run(&held.steps);
                }
            }
            if !plan.sample_steps.is_empty() {
                machine.run(&plan.sample_steps);
            }
            for (index, channel) in plan.channels.iter().enumerate() {
                if let Some(channel) = *channel {
                    let [results] = self.results(index, first + row);
                    machine.output(channel, results);
                }
            }
        }
        ROWS
    }

    /// The tile's part of `ROWS` rows of a channel.
    #[inline(always)]
    fn results<const ROWS: usize>(&mut self, channel: usize, first: usize) -> [&mut [f32]; ROWS] {
        let mut rows: [&mut [f32]; ROWS] = std::array::from_fn(|_| &mut [][..]);
        match &mut self.target {
            Target::Planes(planes) => {
                let mut rest =
                    &mut planes[(channel * self.grid.rows() + first) * self.grid.x.count..];
                for row in &mut rows {
                    (*row, rest) = rest.split_at_mut(self.grid.x.count);
                    *row = &mut std::mem::take(row)[self.columns.clone()];
                }
            }
            Target::Rows(parts) => {
                let parts = &mut parts[channel * self.rows.len() + first - self.rows.start..];
                rows.iter_mut().zip(parts).for_each(|(row, part)| *row = part);
            }
        }
        rows
    }
}
