//! Reverse-mode differentiation, for a gradient that is wanted along every axis.
//!
//! One pass back from a height finds its *adjoints*: how much it changes with each noise or other
//! leaf that it is made of. Those serve all axes, so an axis costs one multiply-add for each leaf.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::partials::{chooses, differentiable};
use super::{Traced, Tracer};
use crate::code::{Instruction, Mark, Op, Value};
use crate::number::{Number, Primitive};

/// The instructions that one pass goes through. The rest are leaves, whose slopes all gradients
/// share, so that many gradients of one long chain take time in proportion to it.
const MOST_STEPS: usize = 400;

/// `value × factor`. Constant factors are gathered here, and cost no instruction.
#[derive(Clone, Copy)]
struct Scaled<'a> {
    value: Traced<'a>,
    factor: f32,
}

impl<'a> Scaled<'a> {
    /// Within these sizes, products and quotients of factors cannot overflow.
    const FACTORS: std::ops::Range<f32> = 1e-9..1e9;

    /// The value, with a constant factor of its own instruction taken out.
    fn of(value: Traced<'a>) -> Self {
        let Instruction { op, operands } = value.instruction();
        let operand = |index: usize| value.tracer.traced(operands[index]);
        match (op, value.known()) {
            (_, Some(factor)) => Self::new(value.constant(1.0), factor),
            (Op::Primitive(Primitive::Negate), _) => Self::new(operand(0), -1.0),
            (Op::Primitive(Primitive::Add), _) if operands[0] == operands[1] => {
                Self::new(operand(0), 2.0)
            }
            _ => Self::new(value, 1.0),
        }
    }

    fn new(value: Traced<'a>, factor: f32) -> Self {
        match Self::FACTORS.contains(&factor.abs()) {
            true => Self { value, factor },
            false => Self { value: value * factor, factor: 1.0 },
        }
    }

    fn times(self, other: Self) -> Self {
        Self::new(self.value * other.value, self.factor * other.factor)
    }

    fn plus(self, other: Self) -> Self {
        if self.value == other.value {
            return Self::new(self.value, self.factor + other.factor);
        }
        let ratio = self.value.constant(self.factor / other.factor);
        Self { value: self.value.mul_add(ratio, other.value), ..other }
    }
}

impl Tracer {
    /// [`Self::derivative`], or with `is_faded` [`Self::faded_derivative`], in a form that shares
    /// nearly all its work with the same value's derivatives by other variables.
    pub fn slope(&self, value: Value, variable: Value, is_faded: bool, limit: u64) -> Traced<'_> {
        self.differentiating(is_faded, || {
            let terms = self.adjoints(value).into_iter().filter_map(|(leaf, adjoint)| {
                Some((adjoint.value, self.forward(leaf, variable, limit)? * adjoint.factor))
            });
            self.noted_slope(value, self.sum_of_products(terms.collect()))
        })
    }

    /// Each leaf, and the derivative of `result` by it.
    fn adjoints(&self, result: Value) -> Vec<(Value, Scaled<'_>)> {
        let one = self.constant(1.0);
        let (mut pending, mut leaves) = (BTreeMap::from([(result, Scaled::of(one))]), Vec::new());
        let (asking, mut steps) = (self.0.borrow().origin, 0..MOST_STEPS);
        while let Some((value, adjoint)) = pending.pop_last() {
            let (Instruction { op, operands }, origin) =
                (self.traced(value).instruction(), self.code().origin(value));
            // The derivative belongs to the same node as the value, whichever node asks for it.
            self.set_origin(origin);
            let mut pass_on = |operand: Value, term| {
                pending.entry(operand).and_modify(|sum| *sum = sum.plus(term)).or_insert(term);
            };
            match op {
                Op::Mark(Mark::Note(_)) => pass_on(operands[0], adjoint),
                Op::Primitive(primitive)
                    if self.is_reversible(value, result) && steps.next().is_some() =>
                {
                    let mut inputs =
                        SmallVec::<[Value; 4]>::from(differentiable(primitive, &operands));
                    inputs.retain(|input| self.code().root(*input).is_some());
                    inputs.sort_unstable();
                    inputs.dedup();
                    for input in inputs {
                        let partial = |seed| {
                            self.partial(primitive, &operands, |it| (it == input).then_some(seed))
                        };
                        // A select passes the adjoint on by one more select, with no product.
                        let term = match chooses(primitive) || primitive == Primitive::Abs {
                            true => partial(adjoint.value).map(|value| Scaled { value, ..adjoint }),
                            false => partial(one).map(|partial| adjoint.times(Scaled::of(partial))),
                        };
                        term.inspect(|&term| pass_on(input, term));
                    }
                }
                _ => leaves.push((value, adjoint)),
            }
        }
        self.set_origin(asking);
        leaves
    }

    /// Whether the pass back from `result` should go through the primitive that makes `value`.
    fn is_reversible(&self, value: Value, result: Value) -> bool {
        let code = self.code();
        // A function of one axis costs a grid nothing in forward mode.
        let is_axis =
            |root: Value| matches!(code[root].op, Op::Source(_) | Op::Mark(Mark::Variable(_)));
        // Zero times the slope of an unguarded division is NaN, which only forward mode can hide.
        let is_safe = |value: &Value| !code.facts[value.index()].is_unguarded;
        code.root(value).is_some_and(|root| !is_axis(root))
            && is_safe(&value)
            && code[value].operands.iter().all(is_safe)
            && code.scope(value) == code.scope(result)
    }
}
