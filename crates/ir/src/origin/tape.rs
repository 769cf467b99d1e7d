//! Scalar arithmetic in 64 bits, on what all the samples of a block share.

use std::cell::RefCell;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Origin;
use crate::code::Source;
use crate::number::{Primitive, Scalar, operators};
use crate::program::Uniforms;

/// How a slot is filled. It holds a 64-bit float, or else the 32 bits of one of the program's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Bits(u64),
    Origin(u8),
    Reach,
    Time,
    /// Of 64-bit floats. Only some primitives occur.
    Wide(Primitive),
    /// These three give 32 bits, just as the program would.
    Source(Source),
    Plain(Primitive),
    Narrow,
    Widen,
}

/// An operation, with the slots of its operands. Those that it does not take repeat the first.
type Step = (Op, Option<[u32; 4]>);

#[derive(Clone, Debug, Default)]
pub(super) struct Tape {
    steps: Vec<Step>,
    /// Slots of 32-bit floats.
    outputs: Vec<u32>,
}

impl Tape {
    pub(super) fn outputs(&self) -> usize {
        self.outputs.len()
    }

    /// The seed and the parameters' floats that it reads.
    pub(super) fn sources(&self) -> impl Iterator<Item = Source> {
        self.steps
            .iter()
            .filter_map(|step| if let Op::Source(source) = step.0 { Some(source) } else { None })
    }

    pub(super) fn run<'a>(
        &'a self,
        uniforms: &Uniforms,
        origin: Origin,
        slots: &'a mut Vec<u64>,
    ) -> impl Iterator<Item = f32> + use<'a> {
        slots.clear();
        let (narrow, bits) =
            (|slot: u64| f32::from_bits(slot as u32), |it: f32| u64::from(it.to_bits()));
        for &(op, operands) in &self.steps {
            let operands = operands.map_or([0; 4], |places| places.map(|at| slots[at as usize]));
            slots.push(match op {
                Op::Bits(bits) => bits,
                Op::Origin(axis) => origin.position[usize::from(axis)].to_bits(),
                Op::Reach => origin.reach.to_bits(),
                Op::Time => (f64::from(uniforms.time) + f64::from(uniforms.time_rest)).to_bits(),
                Op::Wide(primitive) => apply(primitive, operands.map(f64::from_bits)).to_bits(),
                Op::Source(source) => bits(uniforms.get(source)),
                Op::Plain(primitive) => {
                    bits(primitive.apply(operands.map(|it| Scalar(narrow(it)))).0)
                }
                // A big part with no value is hidden by a select, and must not spoil it.
                Op::Narrow => bits(
                    Some(f64::from_bits(operands[0]) as f32)
                        .filter(|it| !it.is_nan())
                        .unwrap_or(0.0)
                        .clamp(f32::MIN, f32::MAX),
                ),
                Op::Widen => f64::from(narrow(operands[0])).to_bits(),
            });
        }
        self.outputs.iter().map(move |&at| narrow(slots[at as usize]))
    }
}

fn apply(primitive: Primitive, [a, b, c, d]: [f64; 4]) -> f64 {
    match primitive {
        Primitive::Add => a + b,
        Primitive::Subtract => a - b,
        Primitive::Multiply => a * b,
        Primitive::Divide => a / b,
        Primitive::Negate => -a,
        Primitive::Abs => a.abs(),
        Primitive::Min => a.min(b),
        Primitive::Max => a.max(b),
        Primitive::Floor => a.floor(),
        Primitive::Sqrt => a.sqrt(),
        Primitive::IfLess if a < b => c,
        Primitive::IfLess => d,
        _ => unreachable!("no rule makes a wide {primitive:?}"),
    }
}

/// Writes a [`Tape`], sharing equal steps.
#[derive(Default)]
pub(super) struct Recorder(RefCell<IndexSet<Step, FxBuildHasher>>);

/// A slot of the tape that is being written.
#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    recorder: &'a Recorder,
    pub(super) index: u32,
}

impl Recorder {
    pub(super) fn push(&self, op: Op, operands: &[Slot]) -> Slot<'_> {
        let places = operands
            .first()
            .map(|first| [0, 1, 2, 3].map(|at| operands.get(at).unwrap_or(first).index));
        self.slot(self.0.borrow_mut().insert_full((op, places)).0 as u32)
    }

    pub(super) fn slot(&self, index: u32) -> Slot<'_> {
        Slot { recorder: self, index }
    }

    pub(super) fn constant(&self, value: f64) -> Slot<'_> {
        self.push(Op::Bits(value.to_bits()), &[])
    }

    /// Only the steps that `outputs` need.
    pub(super) fn finish(&self, outputs: &[u32]) -> Tape {
        let all = self.0.borrow();
        let mut is_live = vec![false; all.len()];
        outputs.iter().for_each(|&at| is_live[at as usize] = true);
        for (index, (_, operands)) in all.iter().enumerate().rev() {
            if is_live[index] {
                operands.iter().flatten().for_each(|&at| is_live[at as usize] = true);
            }
        }
        let (mut steps, mut places) = (Vec::new(), vec![0; all.len()]);
        for (index, &(op, operands)) in all.iter().enumerate().filter(|&(index, _)| is_live[index])
        {
            places[index] = steps.len() as u32;
            steps.push((op, operands.map(|operands| operands.map(|at| places[at as usize]))));
        }
        Tape { steps, outputs: outputs.iter().map(|&at| places[at as usize]).collect() }
    }
}

impl Slot<'_> {
    pub(super) fn with(self, primitive: Primitive, others: &[Self]) -> Self {
        self.recorder.push(Op::Wide(primitive), &[&[self], others].concat())
    }

    pub(super) fn constant(self, value: f64) -> Self {
        self.recorder.constant(value)
    }

    pub(super) fn abs(self) -> Self {
        self.with(Primitive::Abs, &[])
    }

    pub(super) fn floor(self) -> Self {
        self.with(Primitive::Floor, &[])
    }

    pub(super) fn if_less(self, limit: Self, then: Self, otherwise: Self) -> Self {
        self.with(Primitive::IfLess, &[limit, then, otherwise])
    }

    /// From 0 up to `divisor`.
    pub(super) fn modulo(self, divisor: Self) -> Self {
        self - (self / divisor).floor() * divisor
    }
}

operators!(['a] Slot<'a>, |a, b|
    add: a.with(Primitive::Add, &[b]),
    sub: a.with(Primitive::Subtract, &[b]),
    mul: a.with(Primitive::Multiply, &[b]),
    div: a.with(Primitive::Divide, &[b]),
    neg: a.with(Primitive::Negate, &[]),
);
