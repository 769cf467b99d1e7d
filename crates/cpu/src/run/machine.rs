//! The buffer that a plan runs in, and the loop over its steps.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use fearless_simd::prelude::*;
use matgraph_ir::pipeline::Plane;

use super::chain::Slots;
use super::{
    Activity, Chore, Destination, Grain, Grains, Rows, chain, corners, kernel, read, voronoi,
};
use crate::plan::link::Shape;
use crate::plan::{BLOCK, Call, Operand, Plan, SiteTable, Step};
use crate::simd::{InstructionSet, Lanes};

/// A cache line of floats.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([f32; 16]);

thread_local! {
    static SCRATCH: RefCell<Vec<Line>> = const { RefCell::new(Vec::new()) };
}

/// A plan and what it needs to run.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub(crate) plan: &'a Plan,
    /// The start of the buffer, for the present settings.
    pub(crate) scalars: &'a [f32],
    /// For a rebased program, the parameters that replace those in `scalars`.
    pub(crate) parameters: Option<&'a [f32]>,
    /// The program's buffers.
    pub(crate) planes: &'a [Arc<Plane>],
    pub(crate) instruction_set: InstructionSet,
    /// Where a profiler is looking, if one is.
    pub(crate) activity: Option<&'a Activity>,
}

/// A job in progress on one thread.
pub(crate) struct Machine<'a, S> {
    pub(crate) simd: S,
    pub(crate) memory: &'a mut [f32],
    pub(super) planes: &'a [Arc<Plane>],
    pub(super) slots: &'a mut Slots,
    /// One for each lattice row that a sum uses.
    pub(crate) cached_rows: &'a mut [CachedRow],
    pub(crate) activity: &'a Activity,
    pub(crate) destination: Destination,
    /// The lanes in use in a row, which fill whole grains.
    pub(crate) count: usize,
    /// Whether steps work on a block of rows.
    is_block: bool,
    /// How many of them are samples rather than padding.
    pub(crate) samples: usize,
    /// The current row of a grid's band.
    pub(crate) row: usize,
    /// The same, counted from the start of its block.
    pub(crate) row_in_block: usize,
}

/// Where a lattice row is cached.
#[derive(Clone, Copy, Default)]
pub(crate) struct CachedRow {
    /// Its start for each row of the block, counted from the lattices' part of the buffer.
    pub(crate) starts: [u32; BLOCK],
    pub(crate) motion: Motion,
}

/// What a lattice does within a block.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Motion {
    /// All the block's rows are in one row of cells.
    #[default]
    Still,
    /// They are not.
    Moving,
    /// No sum gives it any weight, as when antialiasing has faded it out, so it is never filled.
    Unused,
}

/// An operand with its scalar fetched, so that a loop need not look again.
#[derive(Clone, Copy)]
pub(crate) enum Fetched {
    Register(u32),
    Scalar(f32),
}

impl Fetched {
    #[inline(always)]
    pub(crate) fn load<S: Simd, const COUNT: usize>(
        self,
        simd: S,
        memory: &[f32],
        lane: usize,
    ) -> Lanes<S, COUNT> {
        match self {
            Self::Register(offset) => Lanes::load(simd, memory, offset as usize + lane),
            Self::Scalar(value) => Lanes::splat(simd, value),
        }
    }
}

/// Makes this thread's scratch buffer large enough for a plan.
pub(crate) fn reserve(plan: &Plan) {
    SCRATCH.with_borrow_mut(|scratch| grow(scratch, plan));
}

#[inline(always)]
fn grow(scratch: &mut Vec<Line>, plan: &Plan) {
    let lines = (size_of::<Slots>() / 4 + plan.size).div_ceil(16);
    if scratch.len() < lines {
        scratch.resize(lines, Line([0.0; 16]));
    }
}

impl Job<'_> {
    /// Runs `work` on this thread's scratch buffer. Only a grid needs any `cached_rows`.
    #[inline(always)]
    pub(crate) fn with_machine<S: Simd>(
        self,
        simd: S,
        cached_rows: &mut [CachedRow],
        work: impl FnOnce(&mut Machine<S>),
    ) {
        SCRATCH.with_borrow_mut(|scratch| {
            grow(scratch, self.plan);
            let (slots, memory) =
                bytemuck::cast_slice_mut(scratch).split_first_chunk_mut().expect("it has grown");
            memory[..self.scalars.len()].copy_from_slice(self.scalars);
            if let Some(parameters) = self.parameters {
                self.plan.scalars.set_parameters(memory, parameters);
            }
            work(&mut Machine {
                simd,
                memory,
                planes: self.planes,
                slots,
                is_block: false,
                destination: Destination::default(),
                cached_rows,
                activity: self.activity.unwrap_or(&Activity::default()),
                count: 0,
                samples: 0,
                row: 0,
                row_in_block: 0,
            });
        });
    }
}

impl<S: Simd> Machine<'_, S> {
    /// Makes the steps that follow work on this many samples.
    #[inline(always)]
    pub(crate) fn set_count(&mut self, samples: usize) {
        let count = samples.next_multiple_of(Grain::<S>::LANES);
        (self.samples, self.count, self.is_block) = (samples, count, false);
    }

    /// Makes them work on blocks of rows with this many columns.
    #[inline(always)]
    pub(crate) fn set_columns(&mut self, columns: usize) {
        let count = columns.next_multiple_of(Grain::<S>::COLUMNS);
        (self.samples, self.count, self.is_block) = (columns, count, true);
    }

    #[inline]
    pub(crate) fn fetch(&self, operand: Operand) -> Fetched {
        match operand {
            Operand::Register(_) | Operand::Block(_) => Fetched::Register(self.register(operand)),
            Operand::Scalar(_) | Operand::PerRow(_) => Fetched::Scalar(self.scalar(operand)),
        }
    }

    /// Where an operand that is a register starts.
    #[inline]
    pub(crate) fn register(&self, operand: Operand) -> u32 {
        match operand {
            Operand::Block(offset) => offset + (self.row_in_block * self.count) as u32,
            Operand::Register(offset) | Operand::Scalar(offset) | Operand::PerRow(offset) => offset,
        }
    }

    /// The value of an operand that is not a register.
    #[inline]
    pub(crate) fn scalar(&self, operand: Operand) -> f32 {
        match operand {
            Operand::Register(offset) | Operand::Block(offset) | Operand::Scalar(offset) => {
                self.memory[offset as usize]
            }
            Operand::PerRow(offset) => self.memory[offset as usize + self.row],
        }
    }

    /// Where the current block's rows are.
    #[inline(always)]
    pub(crate) fn rows(&self) -> Rows {
        Rows { first: self.row as u32, stride: self.count as u32 }
    }

    /// The lanes of a row that one grain covers.
    #[inline(always)]
    fn grain_width(&self) -> usize {
        if self.is_block { Grain::<S>::COLUMNS } else { Grain::<S>::LANES }
    }

    /// All the grains in use.
    #[inline(always)]
    fn grains(&self) -> Grains {
        Grains::first(self.count >> self.grain_width().trailing_zeros())
    }

    /// Runs steps on the lanes in use.
    #[inline(always)]
    pub(crate) fn run(&mut self, steps: &[Step]) {
        if !steps.is_empty() {
            self.run_on(steps, self.grains());
        }
    }

    #[inline(never)]
    fn run_on(&mut self, steps: &[Step], grains: Grains) {
        let mut boxes = corners::Boxes::new();
        for step in steps {
            match step {
                Step::Chain(links) => chain::run(self, links, grains),
                Step::Call(call, label) => {
                    self.activity.instruction(*label);
                    self.call(call, grains);
                }
                Step::Corners { call, label, table, has_boxes } => {
                    self.activity.instruction(*label);
                    if !has_boxes {
                        corners::find_boxes(self, call, grains, &mut boxes);
                    }
                    let done = corners::run(self, call, table, &boxes);
                    self.call(call, grains.without(done));
                }
                Step::Searches(searches, label) => {
                    self.activity.instruction(*label);
                    voronoi::run(self, searches, grains);
                }
                Step::Read(step, label) => {
                    self.activity.instruction(*label);
                    self.each_row(grains, |machine, lanes| read::run(machine, step, lanes));
                }
                Step::Guarded { sides, is_less, steps } => {
                    let needed = self.where_any(*sides, *is_less, grains);
                    if !needed.is_empty() {
                        self.run_on(steps, needed);
                    }
                }
            }
        }
    }

    /// Runs a call on some grains.
    pub(crate) fn call(&mut self, call: &Call, grains: Grains) {
        if self.is_block && call.joins_rows && grains == self.grains() {
            return kernel::call(self, call, 0..BLOCK * self.count);
        }
        self.each_row(grains, |machine, lanes| kernel::call(machine, call, lanes));
    }

    /// Does `work` on the lanes of some grains, with each row of a block in turn as the current one.
    #[inline(always)]
    fn each_row(&mut self, mut grains: Grains, work: impl Fn(&mut Self, Range<usize>)) {
        let (first, width) = (self.row, self.grain_width());
        while let Some(run) = grains.take_run() {
            let lanes = run.start * width..run.end * width;
            for row in 0..if self.is_block { BLOCK } else { 1 } {
                (self.row, self.row_in_block) = (first + row, row);
                work(self, lanes.clone());
            }
        }
        (self.row, self.row_in_block) = (first, 0);
    }

    /// Hashes a table's first `count` sites. `step` gives each one's cell, counted from `origin`.
    #[inline(always)]
    pub(crate) fn hash_table(
        &mut self,
        table: &SiteTable,
        origin: [f32; 2],
        count: usize,
        step: impl Fn(usize) -> [usize; 2],
    ) {
        let cells = &mut self.memory[table.start..][..2 * SiteTable::SITES];
        for site in 0..count {
            cells[site] = origin[0] + step(site)[0] as f32;
            cells[SiteTable::SITES + site] = origin[1] + step(site)[1] as f32;
        }
        kernel::call(self, &table.sites, 0..count);
    }

    /// One grain of any operand.
    #[inline(always)]
    pub(crate) fn grain(&self, operand: Operand, grain: usize) -> Grain<S> {
        let (simd, memory, rows) = (self.simd, &*self.memory, self.rows());
        match operand {
            Operand::Scalar(at) => Grain::splat(simd, memory[at as usize]),
            Operand::PerRow(at) => Grain::load(simd, memory, (Shape::Rows, at), rows, grain),
            Operand::Block(at) => Grain::load(simd, memory, (Shape::Block, at), rows, grain),
            Operand::Register(at) if self.is_block => {
                Grain::load(simd, memory, (Shape::Columns, at), rows, grain)
            }
            Operand::Register(at) => Grain::load(simd, memory, (Shape::Flat, at), rows, grain),
        }
    }

    /// Those of `grains` in which some lane has `a < b`, or else in which some lane has not.
    fn where_any(&self, [a, b]: [Operand; 2], is_less: bool, grains: Grains) -> Grains {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let mut found = Grains::default();
                for grain in grains {
                    let (a, b) = (self.grain(a, grain).0, self.grain(b, grain).0);
                    let mut any = S::mask32s::splat(self.simd, false);
                    for index in 0..2 * BLOCK {
                        let less = a[index / 2].0[index % 2].simd_lt(b[index / 2].0[index % 2]);
                        any |= if is_less { less } else { !less };
                    }
                    found.insert_if(grain, any.any_true());
                }
                found
            },
        )
    }

    /// Has `fill` write the first lanes of a part of the points, if the plan uses that part.
    /// The padding repeats the last, so it needs no further lattice sites.
    #[inline(always)]
    pub(crate) fn input(
        &mut self,
        register: Option<u32>,
        length: usize,
        fill: impl FnOnce(&mut [f32]),
    ) {
        self.activity.chore(Chore::SetUp);
        if let Some(register) = register {
            let (used, padding) =
                self.memory[register as usize..][..self.count].split_at_mut(length);
            fill(used);
            padding.fill(used[length - 1]);
        }
    }
}
