//! Walks a grid in tiles: down a strip of columns, redoing only what has changed.
//!
//! The crate's own page has a diagram of the walk, and its words.

mod lattice;
mod weighted_rows;

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::Simd;

use matgraph_ir::code::Source;
use matgraph_ir::number::unrolled;

use crate::plan::{BLOCK, Change, MOST_LANES, Plan, Triggers};
use crate::run::{CachedRow, Chore, Destination, Job, Machine};
use crate::simd::Vectorized;
use crate::world::Samples;
use crate::{Grid, Patch, Sampler};
use lattice::LatticeState;

/// What a thread knows about the lattices of the tile that it is walking.
struct Scratch {
    lattices: Vec<LatticeState>,
    /// See [`Machine::cached_rows`].
    cached_rows: Vec<CachedRow>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> =
        const { RefCell::new(Scratch { lattices: Vec::new(), cached_rows: Vec::new() }) };
}

impl Scratch {
    fn grow(&mut self, plan: &Plan) {
        let rows =
            plan.lattices.last().map_or(0, |last| last.shape.first_row + last.shape.rows.len());
        self.cached_rows.resize(rows.max(self.cached_rows.len()), CachedRow::default());
        self.lattices.resize_with(plan.lattices.len().max(self.lattices.len()), LatticeState::new);
        self.lattices
            .iter_mut()
            .zip(&plan.lattices)
            .for_each(|(state, lattice)| state.reserve(lattice));
    }
}

/// Makes this thread's lattice states large enough for a plan.
pub(crate) fn reserve(plan: &Plan) {
    SCRATCH.with_borrow_mut(|scratch| scratch.grow(plan));
}

/// Where a tile's results go.
pub(crate) enum Target<'a, 'b> {
    /// The results of the whole grid.
    Planes(&'a mut [f32]),
    /// One part of each of some rows, channel after channel.
    Rows(&'a mut [&'b mut [f32]]),
}

/// Some rows of one strip. Rows count on from slice to slice.
pub(crate) struct Tile<'a, 'b> {
    pub(crate) job: Job<'a>,
    pub(crate) grid: &'a Grid,
    pub(crate) columns: Range<usize>,
    pub(crate) rows: Range<usize>,
    /// Where a target of rows starts.
    corner: [usize; 2],
    pub(crate) target: Target<'a, 'b>,
}

/// `whole` in pieces of at most `length`.
fn pieces(whole: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> {
    whole.clone().step_by(length).map(move |start| start..whole.end.min(start + length))
}

impl Job<'_> {
    /// Evaluates a patch. `corner` is the first column and row of a target that is not the whole grid.
    pub(crate) fn patch(self, patch: &Patch, corner: [usize; 2], target: &mut Target) {
        for columns in pieces(patch.columns.clone(), self.plan.lanes) {
            let target = match target {
                Target::Planes(planes) => Target::Planes(planes),
                Target::Rows(parts) => Target::Rows(parts),
            };
            self.instruction_set.run(Tile {
                job: self,
                grid: &patch.grid,
                columns,
                rows: patch.rows.clone(),
                corner,
                target,
            });
        }
    }
}

impl Sampler {
    /// Evaluates some columns and rows of a grid.
    pub(crate) fn area(
        &self,
        grid: &Grid,
        columns: Range<usize>,
        rows: Range<usize>,
        mut target: Target,
    ) {
        let corner = [columns.start, rows.start];
        for patch in grid.patches(self.program().domain().dimensions(), columns, rows) {
            self.with_job(Samples::Grid, patch.origin, |job| {
                job.patch(&patch, corner, &mut target)
            });
        }
    }

    /// For each strip, its part of each row of `planes`, which hold some rows of each channel.
    pub(crate) fn strips<'a>(
        grid: &Grid,
        planes: impl IntoIterator<Item = &'a mut [f32]>,
    ) -> Vec<Vec<&'a mut [f32]>> {
        split(planes.into_iter().flat_map(|plane| plane.chunks_mut(grid.x.count)), MOST_LANES)
    }

    /// Evaluates some rows of one of [`Self::strips`].
    pub(crate) fn tile(
        &self,
        grid: &Grid,
        strip: usize,
        rows: Range<usize>,
        parts: &mut [&mut [f32]],
    ) {
        self.area(
            grid,
            strip * MOST_LANES..grid.x.count.min((strip + 1) * MOST_LANES),
            rows,
            Target::Rows(parts),
        );
    }
}

/// Cuts each slice into pieces of `length`, and gathers the first pieces, the second, and so on.
pub(crate) fn split<'a>(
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
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.grow(self.job.plan);
            self.job.with_machine(simd, &mut scratch.cached_rows, |machine| {
                machine.activity.chore(Chore::SetUp);
                self.job.plan.scalars.update(machine.memory, Change::Footprint, |source| {
                    let Source::Footprint(axis) = source else {
                        unreachable!("only that has changed")
                    };
                    self.grid.footprint()[usize::from(axis)]
                });
                simd.vectorize(
                    #[inline(always)]
                    || self.walk(machine, &mut scratch.lattices),
                )
            });
        });
    }
}

impl Tile<'_, '_> {
    #[inline(always)]
    fn walk<S: Simd>(mut self, machine: &mut Machine<S>, states: &mut [LatticeState]) {
        let (plan, grid) = (self.job.plan, self.grid);
        machine.set_count(self.columns.len());
        machine.input(
            plan.inputs[0],
            self.columns.len(),
            #[inline(always)]
            |xs| grid.x.fill(self.columns.start, xs),
        );
        machine.run(&plan.column_steps);
        machine.set_columns(self.columns.len());
        for (state, lattice) in states.iter_mut().zip(&plan.lattices) {
            state.start_strip(lattice, machine, grid.z.count > 1);
        }

        for &[scalar, register] in &plan.even_weights {
            let (weight, rows) =
                (machine.memory[scalar as usize], self.rows.len().next_multiple_of(BLOCK));
            machine.memory[register as usize..][..rows.clamp(machine.count, plan.lanes)]
                .fill(weight);
        }

        for band in pieces(self.rows.clone(), plan.lanes) {
            machine.set_count(band.len());
            machine.activity.chore(Chore::SetUp);
            self.place_rows(machine, band.clone());
            machine.run(&plan.row_steps);
            let mut all_fit = true;
            for (state, lattice) in states.iter_mut().zip(&plan.lattices) {
                all_fit &= state.start_band(lattice, machine, band.len().next_multiple_of(BLOCK));
            }
            machine.set_columns(self.columns.len());
            for rows in pieces(band.clone(), BLOCK) {
                machine.row = rows.start - band.start;
                self.block(machine, states, rows, all_fit);
            }
        }
    }

    /// Gives each lane the y and z of a row of the band. The padding repeats the last.
    #[inline(always)]
    fn place_rows<S: Simd>(&self, machine: &mut Machine<S>, band: Range<usize>) {
        let (inputs, grid) = (&self.job.plan.inputs, self.grid);
        for (axis, register) in inputs.iter().enumerate().skip(1) {
            machine.input(
                *register,
                band.len(),
                #[inline(always)]
                |mut lanes| {
                    let (mut y, mut z) = (band.start % grid.y.count, band.start / grid.y.count);
                    while let Some(slice) = lanes.split_off_mut(..lanes.len().min(grid.y.count - y))
                        && !slice.is_empty()
                    {
                        if axis == 1 {
                            grid.y.fill(y, slice)
                        } else {
                            slice.fill(grid.z.position(z))
                        }
                        (y, z) = (0, z + 1);
                    }
                },
            );
        }
    }

    /// Evaluates the current block, which has these rows of the grid.
    #[inline(always)]
    fn block<S: Simd>(
        &mut self,
        machine: &mut Machine<S>,
        states: &mut [LatticeState],
        rows: Range<usize>,
        all_fit: bool,
    ) {
        let (plan, first) = (self.job.plan, machine.row);
        machine.destination = Destination {
            first: self.results::<1>(0, rows.start)[0].as_ptr(),
            row_stride: self.grid.x.count,
            channel_stride: self.grid.samples(),
        };
        let mut lattices = states.iter().zip(&plan.lattices);
        if all_fit || lattices.all(|(state, lattice)| state.fits_block(lattice, machine)) {
            self.sums::<S, BLOCK>(machine, states, rows.start);
        } else {
            for row in 0..BLOCK {
                (machine.row, machine.row_in_block) = (first + row, row);
                self.sums::<S, 1>(machine, states, rows.start + row);
            }
            (machine.row, machine.row_in_block) = (first, 0);
        }
        for held in &plan.held {
            if is_due(&held.triggers, machine) {
                machine.run(&held.steps);
            }
        }
        machine.run(&plan.sample_steps);
        for (index, channel) in plan.channels.iter().enumerate() {
            if let Some(channel) = *channel {
                machine.output_block(channel, self.results(index, rows.start));
            }
        }
    }

    /// Works out the sums for `ROWS` rows of the block, from the current one, which is the grid's `row`.
    #[inline(always)]
    fn sums<S: Simd, const ROWS: usize>(
        &mut self,
        machine: &mut Machine<S>,
        states: &mut [LatticeState],
        row: usize,
    ) {
        let plan = self.job.plan;
        for (state, lattice) in states.iter_mut().zip(&plan.lattices) {
            state.advance_rows(lattice, machine, ROWS);
        }
        for sum in &plan.sums {
            if is_due(&sum.triggers, machine) {
                machine.activity.instruction(sum.label);
                let results = &mut sum.channel.map(
                    #[inline(always)]
                    |channel| self.results(channel, row),
                );
                weighted_rows::sum::<S, ROWS>(machine, sum, results);
            }
        }
    }

    /// The tile's part of `ROWS` rows of a channel. Those past its end are empty.
    #[inline(always)]
    fn results<const ROWS: usize>(&mut self, channel: usize, first: usize) -> [&mut [f32]; ROWS] {
        let mut rows: [&mut [f32]; ROWS] = std::array::from_fn(|_| &mut [][..]);
        let (first, end) = (first.min(self.rows.end), self.rows.end);
        match &mut self.target {
            Target::Planes(planes) => {
                let (width, above) = (self.grid.x.count, channel * self.grid.rows());
                let mut rest = &mut planes[(above + first) * width..(above + end) * width];
                unrolled!(row in ROWS => {
                    if let Some(whole) = rest.split_off_mut(..width) {
                        rows[row] = &mut whole[self.columns.clone()];
                    }
                });
            }
            Target::Rows(parts) => {
                let ([left, top], height) =
                    (self.corner, parts.len() / self.job.plan.channels.len());
                let own = &mut parts[channel * height..][first - top..end - top];
                let columns = self.columns.start - left..self.columns.end - left;
                rows.iter_mut().zip(own).for_each(|(row, part)| *row = &mut part[columns.clone()]);
            }
        }
        rows
    }
}

/// Whether some row of the current block differs in `triggers` from that of the block before.
#[inline(always)]
fn is_due<S: Simd>(Triggers(triggers): &Triggers, machine: &Machine<S>) -> bool {
    let Some(before) = (machine.row - machine.row_in_block).checked_sub(BLOCK) else { return true };
    let has_changed = |&trigger: &u32| {
        let both: &[u32] =
            bytemuck::cast_slice(&machine.memory[trigger as usize + before..][..2 * BLOCK]);
        both[..BLOCK] != both[BLOCK..]
    };
    triggers.is_empty() || triggers.iter().any(has_changed)
}
