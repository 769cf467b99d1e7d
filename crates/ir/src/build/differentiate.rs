//! Exact derivatives of any value, written into the same program.

use smallvec::SmallVec;

use super::partials::differentiable;
use super::{Traced, Tracer};
use crate::code::{Instruction, Mark, Op, Value};
use crate::noise::Kernel;
use crate::number::{Dual, Number};

/// A value's derivative, or another value whose derivative must be found first.
enum Step {
    Found(Option<Value>),
    SameAs(Value),
}

impl Tracer {
    /// The derivative of `value` by `variable`, which is a position source or a marked variable.
    ///
    /// Gives up, with a meaningless result, once the builder's size passes `limit`.
    pub fn derivative(&self, value: Value, variable: Value, limit: u64) -> Traced<'_> {
        self.differentiating(false, || {
            self.noted_slope(value, self.forward(value, variable, limit))
        })
    }

    /// [`Self::derivative`], with each term of the chain rule that passes through a
    /// [`Mark::Faded`] scaled down. Every other factor of the term is exact.
    pub fn faded_derivative(&self, value: Value, variable: Value, limit: u64) -> Traced<'_> {
        self.differentiating(true, || self.noted_slope(value, self.forward(value, variable, limit)))
    }

    pub(super) fn differentiating<T>(&self, is_fading: bool, work: impl FnOnce() -> T) -> T {
        let set = |modes| {
            let builder = &mut *self.0.borrow_mut();
            (builder.is_differentiating, builder.is_fading) = modes;
        };
        set((true, is_fading));
        let result = work();
        set((false, false));
        result
    }

    /// Records that `slope` is a derivative of `value`, for [`Self::slope_of`].
    pub(super) fn noted_slope<'a>(&'a self, value: Value, slope: Option<Traced<'a>>) -> Traced<'a> {
        // One that came before the value is an ordinary value that happens to equal it.
        if let Some(slope) = slope.filter(|slope| value < slope.value) {
            self.0.borrow_mut().slopes.entry(slope.value).or_insert(value);
        }
        slope.unwrap_or_else(|| self.constant(0.0))
    }

    /// The derivative in forward mode, or `None` for zero.
    pub(super) fn forward(&self, value: Value, variable: Value, limit: u64) -> Option<Traced<'_>> {
        let mut pending = vec![(value, variable, None)];
        while let Some(&(current, variable, same_as)) = pending.last() {
            if self.0.borrow().size() > limit {
                break;
            }
            if self.known_derivative(current, variable).is_some() {
                pending.pop();
                continue;
            }
            let instruction = self.0.borrow().code[current].clone();
            let needed = match same_as {
                Some(other) => SmallVec::from_elem((other, variable), 1),
                None => self.needed(&instruction, variable),
            };
            let waiting = pending.len();
            let unknown = needed
                .into_iter()
                .rev()
                .filter(|&(value, by)| self.known_derivative(value, by).is_none());
            pending.extend(unknown.map(|(value, by)| (value, by, None)));
            if pending.len() > waiting {
                continue;
            }
            let step = match same_as {
                Some(other) => Step::Found(self.known_derivative(other, variable).flatten()),
                None => self.differentiate(current, &instruction, variable),
            };
            match step {
                Step::Found(found) => {
                    let builder = &mut *self.0.borrow_mut();
                    builder.derivatives.insert((variable, current, builder.is_fading), found);
                }
                Step::SameAs(other) => pending[waiting - 1].2 = Some(other),
            }
        }
        Some(self.traced(self.known_derivative(value, variable)??))
    }

    /// `Some(None)` is a derivative known to be zero.
    fn known_derivative(&self, value: Value, variable: Value) -> Option<Option<Value>> {
        if value == variable {
            return Some(Some(self.constant(1.0).value));
        }
        let builder = self.0.borrow();
        let code = &builder.code;
        // Only what came after a variable can depend on it.
        if value < variable
            || code.root(value).is_none()
            || code.varies(variable) && !code.varies(value)
        {
            return Some(None);
        }
        builder.derivatives.get(&(variable, value, builder.is_fading)).copied()
    }

    /// The derivatives that an instruction's derivative is made of, each a value and a variable.
    fn needed(&self, instruction: &Instruction, variable: Value) -> SmallVec<[(Value, Value); 8]> {
        let (operands, builder) = (&instruction.operands[..], self.0.borrow());
        let values = match instruction.op {
            Op::Mark(Mark::Frozen | Mark::Seamless) => &[],
            Op::Primitive(primitive) => {
                let operands = differentiable(primitive, operands);
                if let Some(roots) = builder.code.roots_to_share(instruction, variable) {
                    let by_root = |&operand: &Value| Some((operand, builder.code.root(operand)?));
                    let roots = roots.iter().map(|&root| (root, variable));
                    return roots.chain(operands.iter().filter_map(by_root)).collect();
                }
                operands
            }
            Op::Least(_) => &operands[1..],
            Op::Result(_) => &builder.code[operands[0]].operands,
            Op::Mark(Mark::Through) if variable < operands[1] => {
                return operands[1..]
                    .iter()
                    .flat_map(|&inner| [(operands[0], inner), (inner, variable)])
                    .collect();
            }
            Op::Mark(Mark::Prefiltered) => &operands[usize::from(builder.is_fading)..][..1],
            Op::Mark(Mark::Through | Mark::Faded | Mark::Note(_)) => &operands[..1],
            _ => operands,
        };
        values.iter().map(|&value| (value, variable)).collect()
    }

    fn differentiate(&self, value: Value, instruction: &Instruction, variable: Value) -> Step {
        let known = |value, by| self.known_derivative(value, by).flatten().map(|d| self.traced(d));
        let slope = |value| known(value, variable);
        let roots = self.code().roots_to_share(instruction, variable);
        let dual = |&value: &Value| Dual { value: self.traced(value), slopes: [slope(value)] };
        let operands = &instruction.operands;
        // The derivative belongs to the same node as the value, whichever node asks for it.
        let origin = self.0.borrow().code.facts[value.index()].origin;
        let asking = std::mem::replace(&mut self.0.borrow_mut().origin, origin);
        let found = |derivative: Option<Traced>| {
            Step::Found(
                derivative.filter(|traced| traced.known() != Some(0.0)).map(|traced| traced.value),
            )
        };
        let step = match instruction.op {
            Op::Constant(_) | Op::Word(_) | Op::Source(_) | Op::Index(_) | Op::Call(_) => {
                found(None)
            }
            Op::Mark(Mark::Frozen | Mark::Seamless) => found(None),
            Op::Mark(Mark::Through) if variable < operands[1] => {
                let partial = |inner| self.known_derivative(operands[0], inner).flatten();
                let terms = operands[1..]
                    .iter()
                    .filter_map(|&inner| Some(self.traced(partial(inner)?) * slope(inner)?));
                found(terms.reduce(|sum, term| sum + term))
            }
            Op::Mark(Mark::Variable(_) | Mark::Through | Mark::Note(_)) => {
                found(slope(operands[0]))
            }
            Op::Mark(Mark::Prefiltered) => {
                let is_fading = self.0.borrow().is_fading;
                found(slope(operands[usize::from(is_fading)]))
            }
            Op::Read(read) => {
                // A spline's next derivative is within four times this one's spread.
                let spread = self.code().bounds(value);
                let most = 4.0 * (spread.high - spread.low);
                let terms = (0..2).filter_map(|axis| {
                    let (op, slope) =
                        (Op::Read(read.differentiated(axis)?), slope(operands[axis])?);
                    let partial = self.push(op, &[0, 1].map(|axis| self.traced(operands[axis])));
                    Some((
                        if most.is_finite() { partial.assume(-most, most) } else { partial },
                        slope,
                    ))
                });
                found(self.sum_of_products(terms.collect()))
            }
            Op::Mark(Mark::Faded) => found(slope(operands[0]).map(|slope| {
                let (kept, is_fading) = (self.traced(operands[1]), self.0.borrow().is_fading);
                if is_fading { slope * kept } else { self.push(instruction.op, &[slope, kept]) }
            })),
            Op::Primitive(primitive) if let Some(roots) = roots => {
                found(self.through_roots((primitive, operands), &roots, variable, known))
            }
            Op::Primitive(_) if operands.iter().all(|&operand| slope(operand).is_none()) => {
                found(None)
            }
            Op::Primitive(primitive) => {
                found(primitive.apply_each(operands.iter().map(dual)).slopes[0])
            }
            Op::Dot => {
                let terms = operands.chunks(2).map(|pair| dual(&pair[0]) * dual(&pair[1]));
                found(terms.reduce(|sum, term| sum + term).and_then(|sum| sum.slopes[0]))
            }
            Op::Power(counted, lowered) => found(slope(operands[0]).map(|slope| {
                let index = self.push(Op::Index(counted), &[]);
                let exponent = (index - f32::from(lowered)).max(self.constant(0.0));
                let base = self.traced(operands[0]);
                exponent * self.push(Op::Power(counted, lowered.saturating_add(1)), &[base]) * slope
            })),
            Op::Sum(counted) => found(slope(operands[0]).map(|slope| slope.sum_over(counted))),
            Op::Least(counted) => found(
                slope(operands[1])
                    .map(|slope| slope.where_least(counted, self.traced(operands[0]))),
            ),
            Op::Result(index) => {
                let call = self.0.borrow().code[operands[0]].clone();
                let Op::Call(kernel) = call.op else { unreachable!("a result follows a call") };
                let slopes: SmallVec<[_; 8]> =
                    call.operands.iter().map(|&value| slope(value)).collect();
                let (position, others) = slopes.split_at(kernel.domain.dimensions());
                let moves = kernel.has_slope() && position.iter().any(Option::is_some);
                if others.iter().any(Option::is_some) || moves && kernel.with_gradient {
                    // A kernel knows only its first derivatives by position: go through its body.
                    Step::SameAs(
                        self.trace(kernel, &call.operands, !kernel.has_slope())[usize::from(index)],
                    )
                } else if moves {
                    found(self.chain_through(kernel, &call.operands, position))
                } else {
                    found(None)
                }
            }
        };
        self.0.borrow_mut().origin = asking;
        step
    }

    /// The chain rule through a kernel's gradient.
    fn chain_through<'a>(
        &'a self,
        kernel: Kernel,
        operands: &[Value],
        position: &[Option<Traced<'a>>],
    ) -> Option<Traced<'a>> {
        let arguments = kernel.arguments(operands.iter().map(|&value| self.traced(value)));
        let results = self.call(Kernel { with_gradient: true, ..kernel }, &arguments);
        let terms = position.iter().zip(&results[1..]);
        terms.filter_map(|(&slope, &partial)| Some(partial * slope?)).reduce(|sum, term| sum + term)
    }
}
