//! The buffer that a plan runs in, and the loop over its steps.

use std::cell::RefCell;

use fearless_simd::Simd;

use matgraph_ir::number::WithPrimitive;

use super::primitive::Map;
use super::{Activity, Chore, kernel, weighted_rows};
use crate::plan::{BLOCK, Operand, Operation, Plan, Step};
use crate::simd::transcendental::{near_cosine, near_sine};
use crate::simd::{GRAIN, InstructionSet, Lanes};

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
    pub(crate) instruction_set: InstructionSet,
    /// Where a profiler is looking, if one is.
    pub(crate) activity: Option<&'a Activity>,
}

/// A job in progress on one thread.
pub(crate) struct Machine<'a, S> {
    pub(crate) simd: S,
    pub(crate) plan: &'a Plan,
    pub(crate) memory: &'a mut [f32],
    /// For each lattice row that a sum uses, and each row of the block, where it is cached.
    pub(crate) row_starts: &'a mut [[u32; BLOCK]],
    pub(crate) activity: &'a Activity,
    /// The lanes in use, a multiple of [`GRAIN`].
    pub(crate) count: usize,
    /// How many of them are samples rather than padding.
    pub(crate) samples: usize,
    /// The current row of a grid's band.
    pub(crate) row: usize,
    /// The same, counted from the start of its block.
    pub(crate) row_in_block: usize,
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
    let lines = plan.size.div_ceil(16);
    if scratch.len() < lines {
        scratch.resize(lines, Line([0.0; 16]));
    }
}

impl Job<'_> {
    /// Runs `work` on this thread's scratch buffer. Only a grid needs any `row_starts`.
    #[inline(always)]
    pub(crate) fn with_machine<S: Simd>(
        self,
        simd: S,
        row_starts: &mut [[u32; BLOCK]],
        work: impl FnOnce(&mut Machine<S>),
    ) {
        SCRATCH.with_borrow_mut(|scratch| {
            grow(scratch, self.plan);
            let memory: &mut [f32] = bytemuck::cast_slice_mut(scratch);
            memory[..self.scalars.len()].copy_from_slice(self.scalars);
            work(&mut Machine {
                simd,
                plan: self.plan,
                memory,
                row_starts,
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
        (self.samples, self.count) = (samples, samples.next_multiple_of(GRAIN));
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
            Operand::Block(offset) => offset + (self.row_in_block * self.plan.stride()) as u32,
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

    /// Runs steps on the lanes in use.
    #[inline(never)]
    pub(crate) fn run(&mut self, steps: &[Step]) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                for step in steps {
                    self.activity.instruction(step.label);
                    match &step.operation {
                        Operation::Primitive { primitive, operands, result } => primitive
                            .apply(Map { machine: self, operands, result: *result as usize }),
                        Operation::NearSine { is_cosine, angle, result } => {
                            let map = Map {
                                machine: self,
                                operands: &[*angle; 4],
                                result: *result as usize,
                            };
                            match is_cosine {
                                true => map.with::<1>(
                                    #[inline(always)]
                                    |[angle, ..]| near_cosine(angle),
                                ),
                                false => map.with::<1>(
                                    #[inline(always)]
                                    |[angle, ..]| near_sine(angle),
                                ),
                            }
                        }
                        Operation::Call(call) => kernel::call(self, call, self.count),
                        Operation::WeightedRows(sum) => {
                            weighted_rows::sum::<S, 1>(self, sum, self.count, &mut None)
                        }
                    }
                }
            },
        );
    }

    /// Has `fill` write the first lanes of a part of the points, if the plan uses that part.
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
            padding.fill(used[0]);
        }
    }

    /// Writes a channel's first lanes to `results`.
    #[inline(always)]
    pub(crate) fn output(&self, channel: Operand, results: &mut [f32]) {
        self.activity.chore(Chore::Output);
        let (simd, memory, channel, mut lane) = (self.simd, &*self.memory, self.fetch(channel), 0);
        while lane < results.len() {
            channel.load::<S, 4>(simd, memory, lane).output(results, lane);
            lane += Lanes::<S, 4>::WIDTH;
        }
    }
}
