//! The range of each value.

use super::{Code, Instruction, Op, Program, Source, Value};
use crate::Uniforms;
use crate::number::{Interval, Number};

impl Code {
    /// The range of an instruction's value, given those of its operands.
    pub(crate) fn bounds_of(
        &self,
        instruction: &Instruction,
        bounds: impl Fn(Value) -> Interval,
    ) -> Interval {
        let operand = |index: usize| bounds(instruction.operands[index]);
        let point = |value| Interval::new(value, value);
        match instruction.op {
            Op::Constant(bits) => point(f32::from_bits(bits)),
            Op::Source(Source::Footprint(_)) => Interval::new(0.0, f32::INFINITY),
            Op::Word(_) | Op::Source(_) | Op::Call(_) => Interval::ALL,
            Op::Primitive(super::Primitive::Multiply)
                if instruction.operands[0] == instruction.operands[1] =>
            {
                operand(0).abs() * operand(0).abs()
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

impl Program {
    /// A proven range for each channel, at any time and seed, under the parameters of `uniforms`.
    ///
    /// `region` limits the position along each axis; pass [`Interval::ALL`] for anywhere. A noise
    /// counts with its whole range here; [`Sampler::bounds`](crate::Sampler::bounds) is far tighter.
    pub fn bounds(&self, uniforms: &Uniforms, region: [Interval; 3]) -> Vec<Interval> {
        let (code, channels) = self.code.unroll(&self.channels, |_| false);
        let mut bounds: Vec<Interval> = Vec::with_capacity(code.instructions.len());
        for value in code.values() {
            let found = match code[value].op {
                Op::Source(Source::Position(axis)) => region[usize::from(axis)],
                Op::Source(source @ Source::Parameter(_)) => {
                    Interval::ALL.constant(uniforms.get(source))
                }
                _ => code.bounds_of(&code[value], |operand| bounds[operand.index()]),
            };
            bounds.push(found.within(code.bounds(value)));
        }
        channels.iter().map(|channel| bounds[channel.index()]).collect()
    }
}
