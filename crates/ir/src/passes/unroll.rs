//! Unrolling, for back ends that run straight-line code.

use smallvec::SmallVec;

use super::rewrite::Rewriter;
use crate::build::Traced;
use crate::code::{Block, Code, Op, Statement, Value};
use crate::noise::Kernel;
use crate::number::Number;

/// The same values without loops, and with the kernels that `trace` picks inlined.
pub(super) fn unroll(
    code: &Code,
    roots: &[Value],
    trace: fn(Kernel) -> bool,
) -> (Code, Vec<Value>) {
    let mut rewriter = Rewriter::new(code);
    unroll_block(&mut rewriter, &code.structure(roots), 0, trace);
    let (new, roots) = rewriter.finish(roots);
    // A kernel that was inlined may have brought loops of its own.
    if new.loops.len() > code.loops.len() {
        unroll(&new, &roots, trace)
    } else {
        new.pruned(&roots)
    }
}

/// Recurses only into loops, whose depth the cost limit bounds.
fn unroll_block(rewriter: &mut Rewriter, block: &Block, turn: u32, trace: fn(Kernel) -> bool) {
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
                        new.traced(rewriter.image(value)) * new.traced(rewriter.operands(value)[0])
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
                        let numbers = |values: &[Value]| -> SmallVec<[Traced; 2]> {
                            values.iter().map(|&value| rewriter.new.traced(value)).collect()
                        };
                        let (so_far, next) =
                            (numbers(state), numbers(&rewriter.operands(reduction)));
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
