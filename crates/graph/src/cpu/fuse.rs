//! Joins primitives, since each step of the interpreter is a pass over memory.

use crate::number::Number;
use crate::program::{Code, Op, Primitive, Rate, Rates, Value};

/// The same values, with products folded into the sums that use them.
pub(super) fn fuse(code: &Code, roots: &[Value], on_grid: bool) -> (Code, Vec<Value>) {
    let (rates, uses) = (Rates::new(code, on_grid), code.use_counts(roots));
    code.rewrite(roots, |rewriter, value| {
        // The factors of a product that only `value` uses, and that changes as often.
        let product = |operand: Value| {
            let image = rewriter.new.0.borrow().code[rewriter.image(operand)].clone();
            let is_absorbed = image.op == Op::Primitive(Primitive::Multiply)
                && uses[operand.index()] == 1
                && rates.of(operand) == rates.of(value)
                && rates.of(value) != Rate::UNIFORM;
            is_absorbed.then(|| [0, 1].map(|index| rewriter.new.real(image.operands[index])))
        };
        let real = |operand| rewriter.new.real(rewriter.image(operand));
        // A kernel's result takes one factor for free, so gather them all into one.
        let weighted_result = |a: Value, b: Value| {
            let factors = product(a).filter(|_| !rates.of(b).along_row)?;
            let is_result = |real: &crate::program::Traced| {
                matches!(rewriter.new.0.borrow().code[real.value].op, Op::Result(_))
            };
            let (result, weight) = if is_result(&factors[0]) {
                (factors[0], factors[1])
            } else {
                (factors[1], factors[0])
            };
            (is_result(&result) && !weight.varies()).then(|| (result, weight * real(b)))
        };
        let scaled = |a, b| weighted_result(a, b).or_else(|| weighted_result(b, a));
        let fused = match (code[value].op, &code[value].operands[..]) {
            (Op::Primitive(Primitive::Add), &[a, b]) => {
                let joined = |(a, b)| product(a).map(|[x, y]| x.mul_add(y, real(b)));
                [(b, a), (a, b)].into_iter().find_map(joined)
            }
            (Op::Primitive(Primitive::Multiply), &[a, b]) => {
                scaled(a, b).map(|(result, weight)| result * weight)
            }
            (Op::Primitive(Primitive::MultiplyAdd), &[a, b, c]) => {
                scaled(a, b).map(|(result, weight)| result.mul_add(weight, real(c)))
            }
            _ => None,
        };
        match fused.map(|real| real.value) {
            Some(fused) => rewriter.replace(value, fused),
            None => rewriter.copy(value),
        }
    })
}
