//! The range of each value.

use super::{Code, Instruction, Op, Source, Value};
use crate::number::{Interval, Number, Primitive};

impl Code {
    /// The range of an instruction's value, given those of its operands.
    pub fn bounds_of(
        &self,
        instruction: &Instruction,
        bounds: impl Fn(Value) -> Interval,
    ) -> Interval {
        let operand = |index: usize| bounds(instruction.operands[index]);
        let point = |value| Interval::new(value, value);
        match instruction.op {
            Op::Constant(bits) => point(f32::from_bits(bits)),
            Op::Source(Source::Footprint(_)) => Interval::new(0.0, f32::INFINITY),
            Op::Word(_) | Op::Source(_) | Op::Call(_) | Op::Read(_) => Interval::ALL,
            Op::Primitive(Primitive::Multiply)
                if instruction.operands[0] == instruction.operands[1] =>
            {
                operand(0).abs() * operand(0).abs()
            }
            Op::Primitive(Primitive::MultiplyAdd)
                if instruction.operands[0] == instruction.operands[1] =>
            {
                operand(0).abs().mul_add(operand(0).abs(), operand(2))
            }
            Op::Primitive(primitive) => {
                primitive.apply_each(instruction.operands.iter().map(|&value| bounds(value)))
            }
            Op::Dot => (0..instruction.operands.len() / 2).fold(point(0.0), |sum, term| {
                operand(2 * term).mul_add(operand(2 * term + 1), sum)
            }),
            Op::Result(index) => match self[instruction.operands[0]].op {
                Op::Call(kernel) => kernel.bounds(index.into()),
                _ => Interval::ALL,
            },
            Op::Index(counted) => Interval::new(0.0, self.turns(counted) as f32 - 1.0),
            Op::Power(counted, _) => (1..self.turns(counted))
                .fold(point(1.0), |powers, _| powers.union(powers * operand(0))),
            Op::Sum(counted) => {
                (1..self.turns(counted)).fold(operand(0), |sum, _| sum + operand(0))
            }
            Op::Least(_) => operand(1),
            Op::Mark(_) => operand(0),
        }
    }
}
