//! Folding: constants, identities, and guards that bounds prove needless.
//!
//! No rule reorders a graph's own arithmetic. Only a derivative's constant factors are gathered.

use super::builder::Builder;
use crate::code::{Instruction, Mark, Op, Value};
use crate::number::{Primitive, Scalar};

impl Builder {
    /// A simpler value equal to `instruction`. Failing that, puts its operands in a fixed order.
    pub(super) fn simplify(&mut self, instruction: &mut Instruction) -> Option<Value> {
        let operands = &mut instruction.operands[..];
        match instruction.op {
            Op::Primitive(primitive) => {
                if operands.iter().all(|&operand| self.scalar(operand).is_some()) {
                    return Some(self.fold(primitive, operands));
                }
                self.order(primitive, operands);
                self.identity(primitive, operands)
            }
            Op::Power(..) => (self.code.constant(operands[0]) == Some(1.0)).then(|| operands[0]),
            Op::Sum(_) => (self.code.constant(operands[0]) == Some(0.0)).then(|| operands[0]),
            Op::Least(counted) => {
                (self.code.scope(operands[1]) < Some(counted)).then(|| operands[1])
            }
            Op::Mark(Mark::Frozen | Mark::Seamless | Mark::Through | Mark::Faded) => {
                (!self.code.varies(operands[0])).then(|| operands[0])
            }
            Op::Constant(_) | Op::Word(_) | Op::Source(_) | Op::Index(_) => None,
            Op::Dot | Op::Call(_) | Op::Result(_) | Op::Read(_) => None,
            Op::Mark(Mark::Variable(_) | Mark::Prefiltered | Mark::Note(_)) => None,
        }
    }

    fn scalar(&self, value: Value) -> Option<Scalar> {
        let (Op::Constant(bits) | Op::Word(bits)) = self.code[value].op else { return None };
        Some(Scalar(f32::from_bits(bits)))
    }

    fn fold(&mut self, primitive: Primitive, operands: &[Value]) -> Value {
        let result =
            primitive.apply_each(operands.iter().filter_map(|&value| self.scalar(value))).0;
        let is_word = primitive.makes_word()
            || primitive == Primitive::IfLess && self.code.is_word(operands[2]);
        if is_word {
            self.word(result.to_bits())
        } else if result.is_infinite() && self.keeps_overflow {
            self.infinity(result)
        } else {
            self.constant(result)
        }
    }

    /// Operands that commute go in the order they were made, with a constant last.
    fn order(&self, primitive: Primitive, operands: &mut [Value]) {
        if primitive.commutes() {
            operands[..2].sort_by_key(|&operand| (self.scalar(operand).is_some(), operand));
        }
    }

    fn identity(&mut self, primitive: Primitive, operands: &[Value]) -> Option<Value> {
        use Primitive::*;
        let [a, b, c, d] = [0, 1, 2, 3].map(|index| *operands.get(index).unwrap_or(&operands[0]));
        let code = &self.code;
        let is = |value, constant| code.constant(value) == Some(constant);
        let at_most = |low, high| code.bounds(low).high <= code.bounds(high).low;
        let made_by = |value: Value, primitive| code[value].op == Op::Primitive(primitive);
        Some(match primitive {
            Add | Subtract if is(b, 0.0) => a,
            Subtract if is(a, 0.0) => self.primitive(Negate, &[b]),
            Add if made_by(b, Negate) => self.primitive(Subtract, &[a, code[b].operands[0]]),
            Subtract if made_by(b, Negate) => self.primitive(Add, &[a, code[b].operands[0]]),
            Subtract if a == b => self.constant(0.0),
            Multiply if is(b, 0.0) => b,
            Multiply | Divide if is(b, 1.0) => a,
            Multiply | Divide if is(b, -1.0) => self.primitive(Negate, &[a]),
            Multiply | MultiplyAdd if made_by(a, Negate) && code.constant(b).is_some() => {
                let (positive, factor) = (code[a].operands[0], self.primitive(Negate, &[b]));
                self.primitive(primitive, &[positive, factor, c][..operands.len()])
            }
            // The chain rule leaves long runs of constant factors, and promises no order for them.
            Multiply | MultiplyAdd
                if self.is_differentiating
                    && made_by(a, Multiply)
                    && let (Some(outer), Some(inner)) =
                        (code.constant(b), code.constant(code[a].operands[1])) =>
            {
                let (value, factor) = (code[a].operands[0], self.constant(outer * inner));
                self.primitive(primitive, &[value, factor, c][..operands.len()])
            }
            // The slope of a square.
            MultiplyAdd
                if self.is_differentiating
                    && made_by(c, Multiply)
                    && code[c].operands[..] == [a, b] =>
            {
                let two = self.constant(2.0);
                self.primitive(Multiply, &[c, two])
            }
            Divide if is(a, 0.0) => a,
            // A shader compiler rejects this even where a guard hides the result.
            Divide if is(b, 0.0) => b,
            Divide if code.constant(b).is_some_and(has_exact_inverse) => {
                let inverse = self.constant(1.0 / code.constant(b)?);
                self.primitive(Multiply, &[a, inverse])
            }
            MultiplyAdd if is(c, 0.0) => self.primitive(Multiply, &[a, b]),
            MultiplyAdd if is(b, 0.0) || is(b, 1.0) || code.constant(a).is_some() => {
                let product = self.primitive(Multiply, &[a, b]);
                self.primitive(Add, &[product, c])
            }
            MultiplyAdd if is(b, -1.0) => self.primitive(Subtract, &[c, a]),
            Mix if a == b || is(c, 0.0) => a,
            Mix if is(c, 1.0) => b,
            Mix if is(a, 0.0) => self.primitive(Multiply, &[b, c]),
            Negate if made_by(a, Negate) => code[a].operands[0],
            Negate if made_by(a, Subtract) => {
                self.primitive(Subtract, &[code[a].operands[1], code[a].operands[0]])
            }
            Abs if code.bounds(a).low >= 0.0 => a,
            Min if a == b || at_most(a, b) => a,
            Min if at_most(b, a) => b,
            Max if a == b || at_most(b, a) => a,
            Max if at_most(a, b) => b,
            Clamp if at_most(b, a) => self.primitive(Min, &[a, c]),
            Clamp if at_most(a, c) && at_most(b, c) => self.primitive(Max, &[a, b]),
            Floor if made_by(a, Floor) => a,
            IfLess if c == d || code.bounds(a).high < code.bounds(b).low => c,
            IfLess if a == b || at_most(b, a) => d,
            IfLess
                if made_by(a, Max)
                    && !made_by(code[a].operands[0], Max)
                    && code.bounds(code[a].operands[1]).high < code.bounds(b).low =>
            {
                self.primitive(IfLess, &[code[a].operands[0], b, c, d])
            }
            IfLess if (c, d) == (a, b) && !code.is_word(a) => self.primitive(Min, &[a, b]),
            WordAdd | Xor if code[b].op == Op::Word(0) => a,
            _ => return None,
        })
    }
}

/// Whether `value` is a power of two whose inverse is a normal float.
fn has_exact_inverse(value: f32) -> bool {
    value.to_bits() << 9 == 0 && value.is_normal() && value.recip().is_normal()
}
