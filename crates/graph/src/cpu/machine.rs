//! Runs a plan's steps.

use std::cell::RefCell;

use fearless_simd::Simd;

use super::Job;
use super::lanes::Lanes;
use super::map::Map;
use super::plan::{GRAIN, Operand, Plan, Step};
use super::transcendental::{near_cosine, near_sine};
use crate::number::WithPrimitive;

/// A cache line of floats.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([f32; 16]);

thread_local! {
    static SCRATCH: RefCell<Vec<Line>> = const { RefCell::new(Vec::new()) };
}

pub(super) struct Machine<'a, S> {
    pub(super) simd: S,
    pub(super) plan: &'a Plan,
    pub(super) memory: &'a mut [f32],
    /// The lanes in use, a multiple of [`GRAIN`].
    pub(super) count: usize,
    /// How many of them are samples rather than padding.
    pub(super) samples: usize,
    /// The current row of a grid's band.
    pub(super) row: usize,
    /// The same, counted from the start of its block.
    pub(super) row_in_block: usize,
}

/// An operand with its scalar fetched, so that a loop need not look again.
#[derive(Clone, Copy)]
pub(super) enum Fetched {
    Register(u32),
    Scalar(f32),
}

impl Fetched {
    #[inline(always)]
    pub(super) fn load<S: Simd, const COUNT: usize>(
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
pub(super) fn reserve(plan: &Plan) {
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
    /// Runs `work` on this thread's scratch buffer.
    #[inline(always)]
    pub(super) fn with_machine<S: Simd>(self, simd: S, work: impl FnOnce(&mut Machine<S>)) {
        SCRATCH.with_borrow_mut(|scratch| {
            grow(scratch, self.plan);
            let memory: &mut [f32] = bytemuck::cast_slice_mut(scratch);
            memory[..self.scalars.len()].copy_from_slice(self.scalars);
            work(&mut Machine {
                simd,
                plan: self.plan,
                memory,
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
    pub(super) fn set_count(&mut self, samples: usize) {
        (self.samples, self.count) = (samples, samples.next_multiple_of(GRAIN));
    }

    #[inline(always)]
    pub(super) fn fetch(&self, operand: Operand) -> Fetched {
        match operand {
            Operand::Register(_) | Operand::Block(_) => Fetched::Register(self.register(operand)),
            Operand::Scalar(_) | Operand::PerRow(_) => Fetched::Scalar(self.scalar(operand)),
        }
    }

    /// Where an operand that is a register starts.
    #[inline(always)]
    pub(super) fn register(&self, operand: Operand) -> u32 {
        match operand {
            Operand::Block(offset) => offset + (self.row_in_block * self.plan.stride()) as u32,
            Operand::Register(offset) | Operand::Scalar(offset) | Operand::PerRow(offset) => offset,
        }
    }

    /// The value of an operand that is not a register.
    #[inline(always)]
    pub(super) fn scalar(&self, operand: Operand) -> f32 {
        match operand {
            Operand::Register(offset) | Operand::Block(offset) | Operand::Scalar(offset) => {
                self.memory[offset as usize]
            }
            Operand::PerRow(offset) => self.memory[offset as usize + self.row],
        }
    }

    #[inline(never)]
    pub(super) fn run(&mut self, steps: &[Step]) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                for step in steps {
                    match step {
                        Step::Primitive { primitive, operands, result } => primitive.apply(Map {
                            machine: self,
                            operands,
                            result: *result as usize,
                        }),
                        Step::NearSine { is_cosine, angle, result } => {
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
                        Step::Call(call) => self.call(call, self.count),
                        Step::Sum(sum) => self.sum::<1>(sum, self.count, &mut None),
                    }
                }
            },
        );
    }

    /// Has `fill` write the first lanes of a part of the points, if the plan uses that part.
    #[inline(always)]
    pub(super) fn input(
        &mut self,
        register: Option<u32>,
        length: usize,
        fill: impl FnOnce(&mut [f32]),
    ) {
        if let Some(register) = register {
            let (used, padding) =
                self.memory[register as usize..][..self.count].split_at_mut(length);
            fill(used);
            padding.fill(used[0]);
        }
    }

    /// Writes a channel's first lanes to `results`.
    #[inline(always)]
    pub(super) fn output(&self, channel: Operand, results: &mut [f32]) {
        let (simd, memory, channel, mut lane) = (self.simd, &*self.memory, self.fetch(channel), 0);
        while lane < results.len() {
            channel.load::<S, 4>(simd, memory, lane).output(results, lane);
            lane += Lanes::<S, 4>::WIDTH;
        }
    }
}
