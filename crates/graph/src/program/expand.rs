//! Unrolling, for back ends that run straight-line code.

use smallvec::SmallVec;

use super::{Block, Code, Kernel, Op, Rewriter, Statement, Traced, Value};
use crate::number::Number;

impl Code {
    /// The same values without loops, and with the kernels that `trace` picks written out.
    pub(crate) fn unroll(
        &self,
        roots: &[Value],
        trace: impl Fn(Kernel) -> bool,
    ) -> (Self, Vec<Value>) {
        let mut rewriter = Rewriter::new(self);
        unroll_block(&mut rewriter, &self.structure(roots), 0, &trace);
        let (code, roots) = rewriter.finish(roots);
        code.pruned(&roots)
    }
}

/// Recurses only into loops, whose depth the cost limit bounds.
fn unroll_block(
    rewriter: &mut Rewriter,
    block: &Block,
    turn: u32,
    trace: &impl Fn(Kernel) -> bool,
) {
    let old = rewriter.old;
    for statement in block {
        match *statement {
            Statement::Value(value) => match old[value].op {
                Op::Index(_) => rewriter.replace(value, rewriter.new.constant(turn as f32).value),
                Op::Power(_, lowered) => {
                    let new = &rewriter.new;
                    let power = if turn <= lowered.into() {
                        new.constant(1.0)
                    } else {
                        new.real(rewriter.image(value)) * new.real(rewriter.operands(value)[0])
                    };
                    rewriter.replace(value, power.value);
                }
                Op::Call(kernel) if trace(kernel) => rewriter.trace(value, kernel),
                _ => rewriter.copy(value),
            },
            Statement::Loop { counted, ref body, ref reductions } => {
                // For each reduction, its operands so far: a sum, or the least key and its value.
                let mut states: Vec<SmallVec<[Value; 8]>> = Vec::new();
                for turn in 0..old.turns(counted) {
                    unroll_block(rewriter, body, turn, trace);
                    if turn == 0 {
                        states.extend(reductions.iter().map(|&value| rewriter.operands(value)));
                        continue;
                    }
                    for (state, &reduction) in states.iter_mut().zip(reductions) {
                        let reals = |values: &[Value]| -> SmallVec<[Traced; 2]> {
                            values.iter().map(|&value| rewriter.new.real(value)).collect()
                        };
                        let (so_far, next) = (reals(state), reals(&rewriter.operands(reduction)));
                        if let Op::Least(_) = old[reduction].op {
                            state[1] = next[0].if_less(so_far[0], next[1], so_far[1]).value;
                            state[0] = next[0].min(so_far[0]).value;
                        } else {
                            state[0] = (so_far[0] + next[0]).value;
                        }
                    }
                }
                for (state, &reduction) in states.iter().zip(reductions) {
                    rewriter.replace(reduction, state[state.len() - 1]);
                }
            }
        }
    }
}
