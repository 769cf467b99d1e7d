//! The small passes, each of which replaces one kind of instruction.

use rustc_hash::FxHashSet;

use crate::code::{Code, Op, Source, Value};
use crate::noise::Kernel;

/// See [`Pass::RemoveMarks`](super::Pass::RemoveMarks).
pub(super) fn remove_marks(code: &Code, roots: &[Value]) -> (Code, Vec<Value>) {
    code.rewrite(roots, |rewriter, value| match code[value].op {
        Op::Mark(_) => rewriter.replace(value, rewriter.operands(value)[0]),
        _ => rewriter.copy(value),
    })
}

/// See [`Pass::ShareGradients`](super::Pass::ShareGradients). `None` if there are none.
pub(super) fn share_gradients(code: &Code, roots: &[Value]) -> Option<(Code, Vec<Value>)> {
    let with_gradient: FxHashSet<(Kernel, &[Value])> = (code.instructions.iter())
        .filter_map(|instruction| match instruction.op {
            Op::Call(kernel) if kernel.with_gradient => Some((kernel, &instruction.operands[..])),
            _ => None,
        })
        .collect();
    if with_gradient.is_empty() {
        return None;
    }
    Some(code.rewrite(roots, |rewriter, value| {
        if let Op::Call(kernel) = code[value].op
            && let kernel = (Kernel { with_gradient: true, ..kernel })
            && with_gradient.contains(&(kernel, &code[value].operands[..]))
        {
            let call = rewriter.push(value, Op::Call(kernel));
            rewriter.replace(value, call);
        } else {
            rewriter.copy(value);
        }
    }))
}

/// See [`Pass::Specialize`](super::Pass::Specialize).
pub(super) fn specialize(code: &Code, roots: &[Value], seed: u32) -> (Code, Vec<Value>) {
    code.rewrite(roots, |rewriter, value| {
        let new = rewriter.new.0.get_mut();
        let image = match code[value].op {
            Op::Source(Source::Seed) => new.word(seed),
            Op::Source(Source::Footprint(_)) => new.source(Source::Footprint(0)),
            _ => return rewriter.copy(value),
        };
        rewriter.replace(value, image);
    })
}
