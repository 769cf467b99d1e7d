//! A narrow grid's block of rows, laid end to end in one register, so that each step is dispatched
//! once for all of them and only the last is padded.

use fearless_simd::Simd;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::lanes::Lanes;
use super::machine::{Fetched, Machine};
use super::plan::{BLOCK, Call, GRAIN, Operand, Plan, Step, Weighted};

/// A plan's sample steps, reading only scalars and registers that hold a whole block.
pub(super) struct Fold {
    /// The registers that are the same for all rows, each with where it is laid out.
    pub(super) columns: Vec<(Operand, u32)>,
    /// The same for the operands that change from row to row.
    pub(super) rows: Vec<(Operand, u32)>,
    pub(super) steps: Vec<Step>,
    pub(super) channels: Vec<Option<Operand>>,
}

impl Fold {
    /// Takes its registers from the end of the plan's buffer. Held steps must follow the rows one
    /// by one, so a plan with any has no fold.
    pub(super) fn new(plan: &mut Plan) -> Option<Self> {
        if !plan.held.is_empty() {
            return None;
        }
        let mut written = FxHashSet::default();
        let mut laid_out = IndexMap::<Operand, u32, FxBuildHasher>::default();
        let (first, stride) = (plan.size, plan.stride());
        let mut folded = |written: &FxHashSet<u32>, operand: Operand| match operand {
            Operand::Scalar(_) => operand,
            Operand::Register(at) if written.contains(&at) => operand,
            Operand::Register(_) | Operand::PerRow(_) | Operand::Block(_) => {
                let next = (first + laid_out.len() * stride) as u32;
                Operand::Register(*laid_out.entry(operand).or_insert(next))
            }
        };
        let mut steps = Vec::new();
        for step in &plan.sample_steps {
            let mut folded = |operand| folded(&written, operand);
            steps.push(match *step {
                Step::Primitive { primitive, operands, result } => {
                    let operands = operands.map(folded);
                    written.insert(result);
                    Step::Primitive { primitive, operands, result }
                }
                Step::NearSine { is_cosine, angle, result } => {
                    let angle = folded(angle);
                    written.insert(result);
                    Step::NearSine { is_cosine, angle, result }
                }
                Step::Call(ref call) => {
                    let (arguments, scale) =
                        (call.arguments.map(&mut folded), call.scale.map(&mut folded));
                    let results = call.results.map(|result| {
                        let Weighted { weight, addend, register } = result?;
                        Some(Weighted { weight: folded(weight), addend: folded(addend), register })
                    });
                    written.extend(results.iter().flatten().map(|result| result.register.offset()));
                    Step::Call(Box::new(Call::new(call.kernel, arguments, scale, results)))
                }
                Step::Sum(_) => unreachable!("a sample's sums run on whole blocks"),
            });
        }
        let channels =
            plan.channels.iter().map(|&channel| Some(folded(&written, channel?))).collect();
        let (columns, rows): (Vec<_>, Vec<_>) =
            laid_out.into_iter().partition(|(from, _)| matches!(from, Operand::Register(_)));
        // Laying out an operand costs about as much as a step saves.
        if rows.len() >= steps.len() {
            return None;
        }
        // The output of a last row reads whole vectors, which may reach past its register.
        plan.size += (columns.len() + rows.len()) * stride + GRAIN;
        Some(Self { columns, rows, steps, channels })
    }
}

impl<S: Simd> Machine<'_, S> {
    /// Lays operands out for the block from the current row, whose rows are `width` long.
    #[inline(never)]
    pub(super) fn lay_out(&mut self, operands: &[(Operand, u32)], width: usize) {
        let (simd, vector) = (self.simd, Lanes::<S, 1>::VECTOR);
        simd.vectorize(
            #[inline(always)]
            || {
                for &(from, to) in operands {
                    let (at, to) = (from.offset() as usize, to as usize);
                    // Each row's last vector runs over into the next row, or the register's padding.
                    for row in 0..BLOCK {
                        let from = match from {
                            Operand::Register(_) => Fetched::Register(at as u32),
                            Operand::Block(_) => {
                                Fetched::Register((at + row * self.plan.stride()) as u32)
                            }
                            Operand::PerRow(_) => Fetched::Scalar(self.memory[at + self.row + row]),
                            Operand::Scalar(_) => Fetched::Scalar(self.memory[at]),
                        };
                        let mut lane = 0;
                        while lane < width {
                            from.load::<S, 1>(simd, self.memory, lane)
                                .store(self.memory, to + row * width + lane);
                            lane += vector;
                        }
                    }
                    // Stale floats in the unused lanes could send the CPU down its slow paths.
                    let (padding, mut lane) =
                        (Lanes::<S, 1>::splat(simd, self.memory[to]), BLOCK * width);
                    while lane < self.count {
                        padding.store(self.memory, to + lane);
                        lane += vector;
                    }
                }
            },
        );
    }
}
