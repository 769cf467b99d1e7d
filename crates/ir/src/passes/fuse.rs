//! Joins primitives, since each step of the interpreter is a pass over memory.

use crate::build::Traced;
use crate::code::{Code, Op, Rate, Rates, Value};
use crate::number::{Number, Primitive};

/// The same values, with products folded into the sums that use them.
pub(super) fn fuse(code: &Code, roots: &[Value], on_grid: bool) -> (Code, Vec<Value>) {
    let (rates, uses) = (Rates::new(code, on_grid), code.use_counts(roots));
    code.rewrite(roots, |rewriter, value| {
        // These are computed once, and bounds rely on their being rounded as written.
        if rates.of(value) == Rate::UNIFORM {
            return rewriter.copy(value);
        }
        // The factors of a product that only `value` uses, and that changes as often.
        let product = |operand: Value| {
            let image = rewriter.new.0.borrow().code[rewriter.image(operand)].clone();
            let is_absorbed = image.op == Op::Primitive(Primitive::Multiply)
                && uses[operand.index()] == 1
                && rates.of(operand) == rates.of(value);
            is_absorbed.then(|| [0, 1].map(|index| rewriter.new.traced(image.operands[index])))
        };
        let traced = |operand| rewriter.new.traced(rewriter.image(operand));
        // A kernel's result takes one factor for free, so gather them all into one.
        let weighted_result = |a: Value, b: Value| {
            let factors = product(a).filter(|_| !rates.of(b).along_row)?;
            let is_result = |traced: &Traced| {
                matches!(rewriter.new.0.borrow().code[traced.value].op, Op::Result(_))
            };
            let (result, weight) = if is_result(&factors[0]) {
                (factors[0], factors[1])
            } else {
                (factors[1], factors[0])
            };
            (is_result(&result) && !weight.varies()).then(|| (result, weight * traced(b)))
        };
        let scaled = |a, b| weighted_result(a, b).or_else(|| weighted_result(b, a));
        let fused = match (code[value].op, &code[value].operands[..]) {
            (Op::Primitive(Primitive::Add), &[a, b]) => {
                let joined = |(a, b)| product(a).map(|[x, y]| x.mul_add(y, traced(b)));
                [(b, a), (a, b)].into_iter().find_map(joined)
            }
            (Op::Primitive(Primitive::Multiply), &[a, b]) => {
                scaled(a, b).map(|(result, weight)| result * weight)
            }
            (Op::Primitive(Primitive::MultiplyAdd), &[a, b, c]) => {
                scaled(a, b).map(|(result, weight)| result.mul_add(weight, traced(c)))
            }
            // A blend that adds or subtracts by some amount.
            (Op::Primitive(Primitive::Mix), &[a, b, t])
                if uses[b.index()] == 1 && rates.of(b) == rates.of(value) =>
            {
                match (code[b].op, &code[b].operands[..]) {
                    (Op::Primitive(Primitive::Add), &[base, other] | &[other, base])
                        if base == a =>
                    {
                        Some(traced(other).mul_add(traced(t), traced(a)))
                    }
                    (Op::Primitive(Primitive::Subtract), &[base, other])
                        if base == a && !code.varies(t) =>
                    {
                        Some(traced(other).mul_add(-traced(t), traced(a)))
                    }
                    _ => None,
                }
            }
            _ => None,
        };
        match fused.map(|traced| traced.value) {
            Some(fused) => rewriter.replace(value, fused),
            None => rewriter.copy(value),
        }
    })
}
