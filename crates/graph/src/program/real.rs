//! Numbers whose arithmetic writes instructions.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::ops::{Add, Div, Mul, Sub};

use smallvec::SmallVec;

use super::{Builder, Code, Kernel, Loop, Mark, Op, Primitive, Source, Value};
use crate::noise::{Arguments, Results};
use crate::number::{Interval, Number, methods, operators};

/// A builder that many [`Traced`]s share.
#[derive(Default)]
pub(crate) struct Tracer(pub(crate) RefCell<Builder>);

/// A value of the program under construction.
#[derive(Clone, Copy)]
pub(crate) struct Traced<'a> {
    pub(crate) tracer: &'a Tracer,
    pub(crate) value: Value,
}

/// The same instruction, which is stricter than the same number.
impl PartialEq for Traced<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Eq for Traced<'_> {}

impl Hash for Traced<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value.hash(state);
    }
}

impl Tracer {
    pub(crate) fn into_code(self) -> Code {
        self.0.into_inner().code
    }

    pub(crate) fn real(&self, value: Value) -> Traced<'_> {
        Traced { tracer: self, value }
    }

    pub(crate) fn make(&self, make: impl FnOnce(&mut Builder) -> Value) -> Traced<'_> {
        let value = make(&mut self.0.borrow_mut());
        self.real(value)
    }

    #[inline(never)]
    pub(crate) fn constant(&self, value: f32) -> Traced<'_> {
        self.make(|builder| builder.constant(value))
    }

    pub(crate) fn source(&self, source: Source) -> Traced<'_> {
        self.make(|builder| builder.source(source))
    }

    pub(crate) fn push(&self, op: Op, operands: &[Traced<'_>]) -> Traced<'_> {
        let operands: SmallVec<[Value; 8]> = operands.iter().map(|real| real.value).collect();
        self.make(|builder| builder.push(op, &operands))
    }

    /// Calls a kernel.
    pub(crate) fn call<'a>(
        &'a self,
        kernel: Kernel,
        arguments: &Arguments<Traced<'a>>,
    ) -> Results<Traced<'a>> {
        let operands: SmallVec<[Traced; 8]> =
            kernel.slots().into_iter().map(|slot| arguments[slot]).collect();
        let call = self.push(Op::Call(kernel), &operands);
        let last = kernel.result_count() as u8 - 1;
        [0, 1, 2, 3].map(|index: u8| self.push(Op::Result(index.min(last)), &[call]))
    }

    /// Writes out what a call to `kernel` computes.
    pub(crate) fn trace(&self, kernel: Kernel, operands: &[Value], sites_too: bool) -> [Value; 4] {
        {
            let mut builder = self.0.borrow_mut();
            builder.scope = operands.iter().filter_map(|&value| builder.code.scope(value)).max();
            builder.traces_sites = sites_too;
        }
        let arguments = kernel.arguments(operands.iter().map(|&value| self.real(value)));
        kernel.evaluate(&arguments).map(|result| result.value)
    }
}

impl Traced<'_> {
    #[inline(never)]
    fn primitive(self, primitive: Primitive, others: &[Self]) -> Self {
        let operands: SmallVec<[Value; 4]> =
            [self].iter().chain(others).map(|real| real.value).collect();
        self.tracer.make(|builder| builder.primitive(primitive, &operands))
    }

    /// The value, if it is known at compile time.
    pub(crate) fn known(self) -> Option<f32> {
        self.tracer.0.borrow().code.constant(self.value)
    }

    /// Whether it differs from sample to sample.
    pub(crate) fn varies(self) -> bool {
        self.tracer.0.borrow().code.varies(self.value)
    }

    pub(crate) fn bounds(self) -> Interval {
        self.tracer.0.borrow().code.bounds(self.value)
    }

    /// States the exact range of the expression, where intervals would find a looser one.
    pub(crate) fn assume(self, low: f32, high: f32) -> Self {
        self.tracer.0.borrow_mut().assume(self.value, Interval::about(low, high));
        self
    }

    /// States that the expression, such as a sum of squares, cannot round to below zero.
    pub(crate) fn assume_positive(self) -> Self {
        self.tracer.0.borrow_mut().assume(self.value, Interval::new(0.0, f32::INFINITY));
        self
    }

    /// `self` to the power of a loop's index.
    pub(crate) fn to_index_of(self, counted: Loop) -> Self {
        self.tracer.push(Op::Power(counted, 0), &[self])
    }

    /// The same value, with derivatives of zero.
    pub(crate) fn frozen(self) -> Self {
        self.tracer.push(Op::Mark(Mark::Frozen), &[self])
    }

    /// The sum over a loop.
    pub(crate) fn sum_over(self, counted: Loop) -> Self {
        self.tracer.push(Op::Sum(counted), &[self])
    }

    /// The value at the turn of a loop at which `key` is least.
    pub(crate) fn where_least(self, counted: Loop, key: Self) -> Self {
        self.tracer.push(Op::Least(counted), &[key, self])
    }
}

operators!(['a] Traced<'a>, |a, b|
    add: a.primitive(Primitive::Add, &[b]),
    sub: a.primitive(Primitive::Subtract, &[b]),
    mul: a.primitive(Primitive::Multiply, &[b]),
    div: a.primitive(Primitive::Divide, &[b]),
    neg: a.primitive(Primitive::Negate, &[]),
);

macro_rules! with_constants {
    ($($trait:ident $method:ident),*) => {$(
        impl<'a> $trait<f32> for Traced<'a> {
            type Output = Self;
            fn $method(self, other: f32) -> Self {
                self.$method(self.constant(other))
            }
        }

        impl<'a> $trait<Traced<'a>> for f32 {
            type Output = Traced<'a>;
            fn $method(self, other: Traced<'a>) -> Traced<'a> {
                other.constant(self).$method(other)
            }
        }
    )*};
}
with_constants!(Add add, Sub sub, Mul mul, Div div);

impl Number for Traced<'_> {
    const IS_TRACED: bool = true;

    fn constant(self, value: f32) -> Self {
        self.tracer.constant(value)
    }

    fn word(self, value: u32) -> Self {
        self.tracer.make(|builder| builder.word(value))
    }

    fn shift_right(self, bits: u8) -> Self {
        self.primitive(Primitive::ShiftRight(bits), &[])
    }

    methods! {
        mul_add(a, b, c) => a.primitive(Primitive::MultiplyAdd, &[b, c]),
        mix(a, b, c) => a.primitive(Primitive::Mix, &[b, c]),
        abs(a) => a.primitive(Primitive::Abs, &[]),
        min(a, b) => a.primitive(Primitive::Min, &[b]),
        max(a, b) => a.primitive(Primitive::Max, &[b]),
        clamp(a, b, c) => a.primitive(Primitive::Clamp, &[b, c]),
        floor(a) => a.primitive(Primitive::Floor, &[]),
        sqrt(a) => a.primitive(Primitive::Sqrt, &[]),
        sin(a) => a.primitive(Primitive::Sin, &[]),
        cos(a) => a.primitive(Primitive::Cos, &[]),
        exp2(a) => a.primitive(Primitive::Exp2, &[]),
        log2(a) => a.primitive(Primitive::Log2, &[]),
        atan(a) => a.primitive(Primitive::Atan, &[]),
        if_less(a, b, c, d) => a.primitive(Primitive::IfLess, &[b, c, d]),
        flip_sign(a, b) => a.primitive(Primitive::FlipSign, &[b]),
        to_word(a) => a.primitive(Primitive::ToWord, &[]),
        to_float(a) => a.primitive(Primitive::ToFloat, &[]),
        word_add(a, b) => a.primitive(Primitive::WordAdd, &[b]),
        word_multiply(a, b) => a.primitive(Primitive::WordMultiply, &[b]),
        xor(a, b) => a.primitive(Primitive::Xor, &[b]),
    }

    fn record_call(kernel: Kernel, arguments: &Arguments<Self>) -> Option<Results<Self>> {
        let tracer = arguments.0[0].tracer;
        let traces_sites = tracer.0.borrow().traces_sites;
        (!traces_sites).then(|| tracer.call(kernel, arguments))
    }

    fn least<const COUNT: usize>(self, first: f32, visit: impl Fn(Self) -> [Self; 4]) -> [Self; 4] {
        let outer = self.tracer.0.borrow().scope;
        let counted = self.tracer.0.borrow_mut().new_loop(COUNT as u32, outer);
        self.tracer.0.borrow_mut().scope = Some(counted);
        let parts = visit(self.tracer.push(Op::Index(counted), &[]) + first);
        self.tracer.0.borrow_mut().scope = outer;
        parts.map(|part| part.where_least(counted, parts[0]))
    }
}
