//! Numbers whose arithmetic writes instructions.

use std::cell::{Ref, RefCell};
use std::hash::{Hash, Hasher};
use std::ops::{Add, Div, Mul, Sub};

use smallvec::SmallVec;

use super::builder::Builder;
use crate::code::{Code, Instruction, Loop, Mark, Op, Origin, Read, Source, Value};
use crate::noise::{Arguments, Kernel, Part, Results};
use crate::number::{Interval, Number, Primitive, methods, operators};

/// A builder that many [`Traced`]s share.
#[derive(Default)]
pub struct Tracer(pub(crate) RefCell<Builder>);

/// A value of the program under construction.
#[derive(Clone, Copy)]
pub struct Traced<'a> {
    /// What builds the code that it is in.
    pub tracer: &'a Tracer,
    /// Its instruction.
    pub value: Value,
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
    /// A tracer for a graph's own arithmetic, in which constants overflow as other values do. The
    /// passes use the default one: they rely on a fold of constants being constant.
    pub fn for_graph() -> Self {
        let tracer = Self::default();
        tracer.0.borrow_mut().keeps_overflow = true;
        tracer
    }

    /// How large the code has grown with its loops unrolled, to hold against a limit.
    pub fn size(&self) -> u64 {
        self.0.borrow().size()
    }

    /// The code so far. Nothing can be traced while it is held.
    pub fn code(&self) -> Ref<'_, Code> {
        Ref::map(self.0.borrow(), |builder| &builder.code)
    }

    /// What `value` is a [derivative](Self::derivative) of, if it is one.
    pub fn slope_of(&self, value: Value) -> Option<Value> {
        self.0.borrow().slopes.get(&value).copied()
    }

    /// Makes each [`Traced::seamless_floor`] from here on carry [`Mark::Seamless`].
    pub fn mark_seamless_floors(&self) {
        self.0.borrow_mut().marks_seamless_floors = true;
    }

    /// Makes each [`Source::Footprint`] from here on this constant.
    pub fn fix_footprint(&self, size: f32) {
        self.0.borrow_mut().footprint = Some(size);
    }

    /// Attributes the instructions that follow to a node.
    pub fn set_origin(&self, origin: Origin) {
        self.0.borrow_mut().origin = origin;
    }

    /// Starts a loop of `count` turns inside `parent`.
    pub fn new_loop(&self, count: u32, parent: Option<Loop>) -> Loop {
        self.0.borrow_mut().new_loop(count, parent)
    }

    pub(crate) fn into_code(self) -> Code {
        self.0.into_inner().code
    }

    /// A value of this code as a number.
    pub fn traced(&self, value: Value) -> Traced<'_> {
        Traced { tracer: self, value }
    }

    pub(crate) fn make(&self, make: impl FnOnce(&mut Builder) -> Value) -> Traced<'_> {
        let value = make(&mut self.0.borrow_mut());
        self.traced(value)
    }

    /// A constant float.
    #[inline(never)]
    pub fn constant(&self, value: f32) -> Traced<'_> {
        self.make(|builder| builder.constant(value))
    }

    /// Something that the program is given.
    pub fn source(&self, source: Source) -> Traced<'_> {
        self.make(|builder| builder.source(source))
    }

    /// Any instruction.
    pub fn push(&self, op: Op, operands: &[Traced<'_>]) -> Traced<'_> {
        let operands: SmallVec<[Value; 8]> = operands.iter().map(|traced| traced.value).collect();
        self.make(|builder| builder.push(op, &operands))
    }

    /// Calls a kernel.
    pub fn call<'a>(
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

    /// Reads a buffer whose texels lie within `range`.
    pub fn read<'a>(
        &'a self,
        read: Read,
        position: [Traced<'a>; 2],
        range: Interval,
    ) -> Traced<'a> {
        let result = self.push(Op::Read(read), &position);
        self.0.borrow_mut().assume(result.value, read.bounds(range));
        result
    }

    /// Inlines a call to `kernel`. Its lattice sites stay calls, unless `sites_too`.
    pub(crate) fn trace(&self, kernel: Kernel, operands: &[Value], sites_too: bool) -> [Value; 4] {
        self.trace_part(kernel, operands, sites_too, Part::Whole)
    }

    pub(crate) fn trace_part<'a>(
        &'a self,
        kernel: Kernel,
        operands: &[Value],
        sites_too: bool,
        part: Part,
    ) -> [Value; 4] {
        let scope = operands.iter().filter_map(|&value| self.0.borrow().code.scope(value)).max();
        self.0.borrow_mut().scope = scope;
        let arguments = kernel.arguments(operands.iter().map(|&value| self.traced(value)));
        let record = |site, arguments: &Arguments<Traced<'a>>| self.call(site, arguments);
        let results = kernel.trace(&arguments, if sites_too { None } else { Some(&record) }, part);
        results.map(|result| result.value)
    }
}

impl Traced<'_> {
    #[inline(never)]
    fn primitive(self, primitive: Primitive, others: &[Self]) -> Self {
        let operands: SmallVec<[Value; 4]> =
            [self].iter().chain(others).map(|traced| traced.value).collect();
        self.tracer.make(|builder| builder.primitive(primitive, &operands))
    }

    /// The value, if it is known at compile time.
    pub fn known(self) -> Option<f32> {
        self.tracer.0.borrow().code.constant(self.value)
    }

    /// The instruction that makes it.
    pub fn instruction(self) -> Instruction {
        self.tracer.0.borrow().code[self.value].clone()
    }

    /// The node that first needed it.
    pub fn origin(self) -> Origin {
        self.tracer.0.borrow().code.origin(self.value)
    }

    /// Whether it differs from sample to sample.
    pub fn varies(self) -> bool {
        self.tracer.0.borrow().code.varies(self.value)
    }

    /// A range that it never leaves.
    pub fn bounds(self) -> Interval {
        self.tracer.0.borrow().code.bounds(self.value)
    }

    /// States the exact range of the expression, where intervals would find a looser one.
    pub fn assume(self, low: f32, high: f32) -> Self {
        self.tracer.0.borrow_mut().assume(self.value, Interval::about(low, high));
        self
    }

    /// States that the expression, such as a sum of squares, cannot round to below zero.
    pub fn assume_positive(self) -> Self {
        self.tracer.0.borrow_mut().assume(self.value, Interval::new(0.0, f32::INFINITY));
        self
    }

    /// `floor`, for a formula in which its steps cancel out. A bake then spends no samples on them.
    pub fn seamless_floor(self) -> Self {
        let (floor, is_marked) = (self.floor(), self.tracer.0.borrow().marks_seamless_floors);
        if is_marked { self.tracer.push(Op::Mark(Mark::Seamless), &[floor]) } else { floor }
    }

    /// `self` to the power of a loop's index.
    pub fn to_index_of(self, counted: Loop) -> Self {
        self.tracer.push(Op::Power(counted, 0), &[self])
    }

    /// The same value, with derivatives of zero.
    pub fn frozen(self) -> Self {
        self.tracer.push(Op::Mark(Mark::Frozen), &[self])
    }

    /// The sum over a loop.
    pub fn sum_over(self, counted: Loop) -> Self {
        self.tracer.push(Op::Sum(counted), &[self])
    }

    /// The value at the turn of a loop at which `key` is least.
    pub fn where_least(self, counted: Loop, key: Self) -> Self {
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

    fn least<const COUNT: usize>(self, first: f32, visit: impl Fn(Self) -> [Self; 4]) -> [Self; 4] {
        let outer = self.tracer.0.borrow().scope;
        let counted = self.tracer.0.borrow_mut().new_loop(COUNT as u32, outer);
        self.tracer.0.borrow_mut().scope = Some(counted);
        let parts = visit(self.tracer.push(Op::Index(counted), &[]) + first);
        self.tracer.0.borrow_mut().scope = outer;
        parts.map(|part| part.where_least(counted, parts[0]))
    }
}
