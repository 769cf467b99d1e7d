//! Walks a grid in tiles: down a strip of columns, redoing only what has changed.
//!
//! The crate's own page has a diagram of the walk, and its words.

mod lattice;
mod packed_rows;
mod voronoi;

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::Simd;

use matgraph_ir::code::Source;
use matgraph_ir::number::unrolled;

use crate::Grid;
use crate::plan::{BLOCK, Change, Operand, PackedRows, Plan};
use crate::run::{Chore, Job, Machine, weighted_rows};
use crate::simd::{Vectorized, prefetch};
use lattice::LatticeState;
use packed_rows::lay_out;

/// The most results that are likely to be in the cache already.
const CACHED_RESULTS: usize = 4 << 20;

/// What a thread knows about the lattices of the tile that it is walking.
struct Scratch {
    lattices: Vec<LatticeState>,
    /// See [`Machine::row_starts`].
    row_starts: Vec<[u32; BLOCK]>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> =
        const { RefCell::new(Scratch { lattices: Vec::new(), row_starts: Vec::new() }) };
}

impl Scratch {
    fn grow(&mut self, plan: &Plan) {
        let rows =
            plan.lattices.last().map_or(0, |last| last.shape.first_row + last.shape.rows.len());
        self.row_starts.resize(rows.max(self.row_starts.len()), [0; BLOCK]);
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
    /// The tile's own part of each row, channel after channel.
    #[cfg_attr(not(feature = "threads"), expect(dead_code))]
    Rows(&'a mut [&'b mut [f32]]),
}

/// Some rows of one strip. Rows count on from slice to slice.
pub(crate) struct Tile<'a, 'b> {
    pub(crate) job: Job<'a>,
    pub(crate) grid: &'a Grid,
    pub(crate) columns: Range<usize>,
    pub(crate) rows: Range<usize>,
    pub(crate) target: Target<'a, 'b>,
}

/// `whole` in pieces of at most `length`.
fn pieces(whole: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> {
    whole.clone().step_by(length).map(move |start| start..whole.end.min(start + length))
}

impl Job<'_> {
    pub(crate) fn grid(self, grid: &Grid, results: &mut [f32]) {
        for columns in pieces(0..grid.x.count, self.plan.strip_width()) {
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
}

impl Vectorized for Tile<'_, '_> {
    fn run<S: Simd>(self, simd: S) {
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.grow(self.job.plan);
            self.job.with_machine(simd, &mut scratch.row_starts, |machine| {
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

impl<'a> Tile<'a, '_> {
    #[inline(always)]
    fn walk<S: Simd>(mut self, machine: &mut Machine<S>, states: &mut [LatticeState]) {
        let (plan, grid) = (self.job.plan, self.grid);
        machine.set_count(self.columns.len());
        if let Some(register) = plan.inputs[0] {
            let xs = &mut machine.memory[register as usize..][..machine.count];
            grid.x.fill(self.columns.start, xs);
            // The padding should need no more lattice sites than the strip does.
            let last = xs[self.columns.len() - 1];
            xs[self.columns.len()..].fill(last);
        }
        machine.run(&plan.column_steps);
        if let Some(packed) = self.packed_rows() {
            machine.set_count(BLOCK * self.columns.len());
            lay_out(machine, &packed.columns, self.columns.len());
            machine.set_count(self.columns.len());
        }
        for (state, lattice) in states.iter_mut().zip(&plan.lattices) {
            state.start_strip(lattice, machine, grid.z.count > 1);
        }

        for band in pieces(self.rows.clone(), plan.lanes) {
            machine.set_count(band.len());
            machine.activity.chore(Chore::SetUp);
            self.place_rows(machine, band.start);
            machine.run(&plan.row_steps);
            let mut all_fit = true;
            for (state, lattice) in states.iter_mut().zip(&plan.lattices) {
                all_fit &= state.start_band(lattice, machine, band.len());
            }
            machine.set_count(self.columns.len());
            let mut row = band.start;
            while row < band.end {
                machine.row = row - band.start;
                let mut lattices = states.iter().zip(&plan.lattices);
                if row + BLOCK <= band.end
                    && (all_fit
                        || lattices.all(|(state, lattice)| state.fits_block(lattice, machine)))
                {
                    row += self.block::<S, BLOCK>(machine, states, row);
                } else {
                    row += self.block::<S, 1>(machine, states, row);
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
        states: &mut [LatticeState],
        first: usize,
    ) -> usize {
        let (plan, row_in_band) = (self.job.plan, machine.row);
        for (state, lattice) in states.iter_mut().zip(&plan.lattices) {
            state.advance_rows(lattice, machine, ROWS);
        }
        // A strip's rows lie too far apart for the CPU to see the next ones coming.
        if first + 2 * ROWS <= self.rows.end
            && self.grid.samples() * plan.channels.len() > CACHED_RESULTS
        {
            machine.activity.chore(Chore::Output);
            for channel in 0..plan.channels.len() {
                self.results::<ROWS>(channel, first + ROWS)
                    .iter()
                    .for_each(|row| prefetch(machine.simd, row));
            }
        }
        machine.row_in_block = 0;
        let packed = self.packed_rows().filter(|_| ROWS == BLOCK);
        for sum in &plan.block_sums {
            // Only steps that take one row at a time read a sum's padding.
            let is_padded = packed.is_none() && sum.channel.is_none();
            let lanes = if is_padded { machine.count } else { machine.samples };
            machine.activity.instruction(sum.label);
            weighted_rows::sum::<S, ROWS>(
                machine,
                sum,
                lanes,
                &mut sum.channel.map(
                    #[inline(always)]
                    |channel| self.results(channel, first),
                ),
            );
        }
        for (call, label) in &plan.block_searches {
            machine.activity.instruction(*label);
            voronoi::search(machine, call, ROWS);
        }
        if let Some(packed) = packed {
            self.packed_block(machine, packed, first);
            return ROWS;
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

    /// The plan's packed rows, if a block of this strip fits in a register.
    #[inline(always)]
    fn packed_rows(&self) -> Option<&'a PackedRows> {
        self.job
            .plan
            .packed_rows
            .as_ref()
            .filter(|_| BLOCK * self.columns.len() <= self.job.plan.lanes)
    }

    /// Runs the sample steps on the block of rows from `first`, all at once.
    #[inline(always)]
    fn packed_block<S: Simd>(
        &mut self,
        machine: &mut Machine<S>,
        packed: &PackedRows,
        first: usize,
    ) {
        let width = self.columns.len();
        machine.set_count(BLOCK * width);
        lay_out(machine, &packed.rows, width);
        machine.run(&packed.steps);
        machine.set_count(width);
        for (index, channel) in packed.channels.iter().enumerate() {
            let Some(channel) = *channel else { continue };
            for (row, results) in self.results::<BLOCK>(index, first).into_iter().enumerate() {
                let part = match channel {
                    Operand::Register(at) => Operand::Register(at + (row * width) as u32),
                    Operand::Scalar(_) | Operand::PerRow(_) | Operand::Block(_) => channel,
                };
                machine.output(part, results);
            }
        }
    }

    /// The tile's part of `ROWS` rows of a channel.
    #[inline(always)]
    fn results<const ROWS: usize>(&mut self, channel: usize, first: usize) -> [&mut [f32]; ROWS] {
        let mut rows: [&mut [f32]; ROWS] = std::array::from_fn(|_| &mut [][..]);
        match &mut self.target {
            Target::Planes(planes) => {
                let start = (channel * self.grid.rows() + first) * self.grid.x.count;
                let mut rest = &mut planes[start..];
                unrolled!(row in ROWS => {
                    let whole = rest.split_off_mut(..self.grid.x.count).expect("a block lies within its grid");
                    rows[row] = &mut whole[self.columns.clone()];
                });
            }
            Target::Rows(parts) => {
                let mut parts =
                    parts[channel * self.rows.len() + first - self.rows.start..].iter_mut();
                unrolled!(row in ROWS => {
                    rows[row] = parts.next().expect("a block lies within its tile");
                });
            }
        }
        rows
    }
}
