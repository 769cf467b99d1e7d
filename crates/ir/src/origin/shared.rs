//! The way between the program that is being written and its tape.

use std::cell::RefCell;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::tape::{self, Recorder, Slot, Tape};
use crate::build::{Traced, Tracer};
use crate::code::{Code, Op, Source, Value};
use crate::number::{Number, Primitive};

pub(super) struct Shared<'a> {
    pub(super) tracer: &'a Tracer,
    pub(super) recorder: &'a Recorder,
    /// The number of the first parameter that comes from the tape.
    first: u32,
    outputs: RefCell<IndexSet<u32, FxBuildHasher>>,
    /// For each of the program's values so far: its bits if the tape can have them, and its reach.
    known: RefCell<Vec<(Option<Slot<'a>>, Slot<'a>)>>,
}

impl<'a> Shared<'a> {
    pub(super) fn new(tracer: &'a Tracer, recorder: &'a Recorder, first: usize) -> Self {
        Self {
            tracer,
            recorder,
            first: first as u32,
            outputs: <_>::default(),
            known: <_>::default(),
        }
    }

    /// A 64-bit value of the tape, rounded for the program.
    pub(super) fn narrow(&self, wide: Slot<'a>) -> Traced<'a> {
        let place = self
            .outputs
            .borrow_mut()
            .insert_full(self.recorder.push(tape::Op::Narrow, &[wide]).index)
            .0;
        self.tracer.source(Source::Parameter(self.first + place as u32))
    }

    /// A whole number as a word. It goes in two halves, which floats hold exactly.
    pub(super) fn word(&self, whole: Slot<'a>) -> Traced<'a> {
        let half = whole.constant(65536.0);
        let [high, low] =
            [(whole / half).floor(), whole].map(|it| self.narrow(it.modulo(half)).to_word());
        high.word_multiply(high.word(1 << 16)).word_add(low)
    }

    /// A float of the program on the tape, if all samples share it.
    pub(super) fn widen(&self, value: Traced<'a>) -> Option<Slot<'a>> {
        Some(self.recorder.push(tape::Op::Widen, &[self.of(value).0?]))
    }

    /// About how large a value can be within a block, or infinity.
    pub(super) fn reach(&self, value: Traced<'a>) -> Slot<'a> {
        self.of(value).1
    }

    pub(super) fn set_reach(&self, value: Traced<'a>, reach: Slot<'a>) {
        self.of(value);
        self.known.borrow_mut()[value.value.index()].1 = reach;
    }

    fn of(&self, value: Traced<'a>) -> (Option<Slot<'a>>, Slot<'a>) {
        let (mut known, code) = (self.known.borrow_mut(), self.tracer.code());
        while known.len() <= value.value.index() {
            let next = self.describe(&code, Value(known.len() as u32), &known);
            known.push(next);
        }
        known[value.value.index()]
    }

    fn describe(
        &self,
        code: &Code,
        value: Value,
        known: &[(Option<Slot<'a>>, Slot<'a>)],
    ) -> (Option<Slot<'a>>, Slot<'a>) {
        use Primitive::*;
        let (recorder, operands) = (self.recorder, &code[value].operands);
        let bits = match code[value].op {
            Op::Constant(bits) | Op::Word(bits) => {
                Some(recorder.push(tape::Op::Bits(bits.into()), &[]))
            }
            Op::Source(Source::Parameter(index)) if index >= self.first => {
                Some(recorder.slot(self.outputs.borrow()[(index - self.first) as usize]))
            }
            Op::Source(source @ (Source::Parameter(_) | Source::Seed)) => {
                Some(recorder.push(tape::Op::Source(source), &[]))
            }
            Op::Primitive(primitive) => {
                let all: Option<Vec<_>> = operands.iter().map(|it| known[it.index()].0).collect();
                all.map(|all| recorder.push(tape::Op::Plain(primitive), &all))
            }
            _ => None,
        };
        let (size, of) =
            (f64::from(code.bounds(value).size()), |at: usize| known[operands[at].index()].1);
        let reach = match (bits, code[value].op) {
            (Some(bits), _) => recorder.push(tape::Op::Widen, &[bits]).abs(),
            (_, Op::Source(Source::Position(_))) => recorder.push(tape::Op::Reach, &[]),
            (_, Op::Primitive(primitive)) if size.is_infinite() => match primitive {
                Add | Subtract => of(0) + of(1),
                Multiply => of(0) * of(1),
                MultiplyAdd => of(0) * of(1) + of(2),
                Divide if known[operands[1].index()].0.is_some() => of(0) / of(1),
                Negate | Abs => of(0),
                Floor => of(0) + recorder.constant(1.0),
                Min | Max | Mix => of(0).with(Max, &[of(1)]),
                Clamp => of(1).with(Max, &[of(2)]),
                IfLess => of(2).with(Max, &[of(3)]),
                _ => recorder.constant(size),
            },
            _ => recorder.constant(size),
        };
        (bits, reach)
    }

    /// The finished code, with only the tape's outputs that it reads.
    pub(super) fn finish(&self, roots: &[Value]) -> (Code, Vec<Value>, Tape) {
        let ((mut code, roots), mut used) = (self.tracer.code().clone().pruned(roots), Vec::new());
        for instruction in &mut code.instructions {
            if let Op::Source(Source::Parameter(index)) = &mut instruction.op
                && *index >= self.first
            {
                used.push(self.outputs.borrow()[(*index - self.first) as usize]);
                *index = self.first + used.len() as u32 - 1;
            }
        }
        (code, roots, self.recorder.finish(&used))
    }
}
