//! Shares the chain rule's factors among the axes.
//!
//! Most of a material is runs of curves of a single earlier value, their *root*: a `ramp` of a noise
//! is a dozen instructions, and all depend on the position through that noise alone. Differentiating
//! each instruction along each axis would repeat the run for x, y and z. Instead the run is
//! differentiated once, by its root, and an axis costs one multiplication.

use smallvec::SmallVec;

use super::functions::TINY;
use super::{Traced, Tracer};
use crate::code::{Code, Instruction, Mark, Op, Value};
use crate::number::{Dual, Number, Primitive};

/// The roots of an instruction's operands.
pub(super) type Roots = SmallVec<[Value; 4]>;

/// The operands that a primitive's derivative depends on.
pub(super) fn differentiable(primitive: Primitive, operands: &[Value]) -> &[Value] {
    match primitive {
        Primitive::IfLess => &operands[2..],
        Primitive::Floor | Primitive::ToFloat => &[],
        _ if primitive.makes_word() => &[],
        _ => operands,
    }
}

/// Whether a primitive's result is one of its operands.
pub(super) fn chooses(primitive: Primitive) -> bool {
    use Primitive::*;
    matches!(primitive, IfLess | Min | Max | Clamp)
}

impl Code {
    /// The root that the instruction about to be `value` has: an earlier value, itself, or `None`
    /// if all its derivatives are zero.
    pub(super) fn root_of(&self, value: Value, instruction: &Instruction) -> Option<Value> {
        let operands = &instruction.operands[..];
        let own_if_any =
            |operands: &[Value]| operands.iter().find_map(|&it| self.root(it)).and(Some(value));
        let inherited = |operands: &[Value]| match self.roots(operands)[..] {
            [] => None,
            // Zero times an infinite slope would be NaN, where a select hides that slope.
            [root] if !self.facts[root.index()].is_unguarded => Some(root),
            _ => Some(value),
        };
        match instruction.op {
            Op::Source(source) => source.varies().then_some(value),
            Op::Mark(Mark::Variable(_)) => Some(value),
            Op::Mark(Mark::Frozen | Mark::Seamless) => None,
            Op::Mark(Mark::Note(_)) => inherited(&operands[..1]),
            Op::Primitive(primitive) => inherited(differentiable(primitive, operands)),
            Op::Call(kernel) if !kernel.has_slope() => {
                own_if_any(&operands[kernel.domain.dimensions()..])
            }
            _ => own_if_any(operands),
        }
    }

    /// Whether an instruction may follow from a division by zero, or from a power so great that its
    /// slope overflows, and no select has hidden that yet.
    pub(super) fn is_unguarded(&self, instruction: &Instruction) -> bool {
        match (instruction.op, &instruction.operands[..]) {
            (Op::Primitive(Primitive::Divide), &[_, divisor])
                if self.bounds(divisor).contains(0.0) =>
            {
                true
            }
            (Op::Primitive(Primitive::Exp2), &[power]) if self.bounds(power).high > 64.0 => true,
            (Op::Primitive(Primitive::IfLess), &[_, limit, ..])
                if self.constant(limit) == Some(TINY) =>
            {
                false
            }
            (_, operands) => {
                operands.iter().any(|operand| self.facts[operand.index()].is_unguarded)
            }
        }
    }

    pub(super) fn root(&self, value: Value) -> Option<Value> {
        self.facts[value.index()].root
    }

    fn roots(&self, operands: &[Value]) -> Roots {
        let mut roots: Roots = operands.iter().filter_map(|&operand| self.root(operand)).collect();
        roots.sort_unstable();
        roots.dedup();
        roots
    }

    /// The roots through which a primitive's derivative by `variable` should be taken, if it should.
    pub(super) fn roots_to_share(
        &self,
        instruction: &Instruction,
        variable: Value,
    ) -> Option<Roots> {
        let Op::Primitive(primitive) = instruction.op else { return None };
        let roots = self.roots(differentiable(primitive, &instruction.operands));
        // Choosing between two slopes is cheaper than weighting them.
        let chooses = roots.len() > 1 && chooses(primitive);
        let is_unguarded = roots.iter().any(|root| self.facts[root.index()].is_unguarded);
        (!chooses && !is_unguarded && roots[..] != [variable]).then_some(roots)
    }
}

impl Tracer {
    /// Σ ∂primitive/∂root × ∂root/∂variable. `known` gives each operand's derivative by its own
    /// root, and each root's by the variable.
    pub(super) fn through_roots<'a>(
        &'a self,
        (primitive, operands): (Primitive, &[Value]),
        roots: &[Value],
        variable: Value,
        known: impl Fn(Value, Value) -> Option<Traced<'a>>,
    ) -> Option<Traced<'a>> {
        let term = |&root: &Value| {
            let slope = known(root, variable)?;
            let seed = |operand| (self.code().root(operand) == Some(root)).then_some(operand);
            Some((self.partial(primitive, operands, |operand| known(seed(operand)?, root))?, slope))
        };
        self.sum_of_products(roots.iter().filter_map(term).collect())
    }

    /// The derivative of a primitive, given those of its operands by `seed`.
    pub(super) fn partial<'a>(
        &'a self,
        primitive: Primitive,
        operands: &[Value],
        seed: impl Fn(Value) -> Option<Traced<'a>>,
    ) -> Option<Traced<'a>> {
        let dual = |&operand: &Value| {
            let counts = differentiable(primitive, operands).contains(&operand);
            Dual { value: self.traced(operand), slopes: [counts.then(|| seed(operand)).flatten()] }
        };
        primitive.apply_each(operands.iter().map(dual)).slopes[0]
    }

    /// `None` if there are no terms.
    pub(super) fn sum_of_products<'a>(
        &'a self,
        mut terms: SmallVec<[(Traced<'a>, Traced<'a>); 4]>,
    ) -> Option<Traced<'a>> {
        // A factor of 1 goes first, so that every other term is one multiply-add.
        terms.sort_by_key(|(partial, slope)| {
            partial.known() != Some(1.0) && slope.known() != Some(1.0)
        });
        terms.into_iter().fold(None, |sum, (partial, slope)| {
            Some(sum.map_or_else(|| partial * slope, |sum| partial.mul_add(slope, sum)))
        })
    }
}
