//! Bounds over a region, for one seed and time: interval arithmetic, with each kernel's range
//! from a [`KernelBounds`].

mod distance;
mod kernel;

use std::cell::RefCell;
use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use matgraph_ir::code::{Code, Op, Source, Value};
use matgraph_ir::noise::{Kernel, Slot};
use matgraph_ir::number::{Interval, Number, Primitive, Scalar};
use matgraph_ir::passes::Stage;
use matgraph_ir::pipeline::Plane;
use matgraph_ir::program::Program;

use crate::{InstructionSet, run};
use kernel::KernelBounds;

/// What is known of a value throughout the region.
#[derive(Clone, Copy)]
enum Known {
    /// Every sample has these bits, of a float or of a word.
    Exactly(f32),
    Within(Interval),
}

impl Known {
    fn range(self) -> Interval {
        match self {
            Self::Exactly(value) if value.is_finite() => Interval::new(value, value),
            Self::Exactly(_) => Interval::ALL,
            Self::Within(range) => range,
        }
    }

    fn exactly(self) -> Option<f32> {
        match self {
            Self::Exactly(value) => Some(value),
            Self::Within(Interval { low, high }) => (low == high).then_some(low),
        }
    }
}

struct Scratch {
    known: Vec<Known>,
    /// For each call, the ranges of its results.
    calls: Vec<[Interval; 4]>,
    room: Vec<f32>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> =
        const { RefCell::new(Scratch { known: Vec::new(), calls: Vec::new(), room: Vec::new() }) };
}

/// A program made ready to be bounded.
pub(crate) struct BoundsPlan {
    /// Without loops.
    code: Code,
    channels: Vec<Value>,
    /// For each value, about how many terms the plans may regroup it into. 0 for one that they
    /// compute as it is written.
    terms: Vec<u16>,
    /// For each value that is a call, its number among the calls.
    call_numbers: Vec<u32>,
    /// For each call, its place in `kernels`.
    call_kernels: Vec<usize>,
    kernels: Vec<KernelBounds>,
    /// For each value that is a Voronoi distance, the call for its nearest point and its place in `kernels`.
    distances: FxHashMap<Value, (Value, usize)>,
    /// The most working room that one of those needs.
    room: usize,
}

impl BoundsPlan {
    pub(crate) fn new(program: &Program) -> Self {
        let (code, channels) = program.code_for(Stage::Unrolled);
        let mut kernels = IndexSet::<Kernel, FxBuildHasher>::default();
        let (mut call_numbers, mut call_kernels) = (code.table(0), Vec::new());
        let mut terms = code.table(0);
        for value in code.values() {
            if let Op::Call(kernel) = code[value].op {
                call_numbers[value.index()] = call_kernels.len() as u32;
                call_kernels.push(kernels.insert_full(kernel).0);
            }
            terms[value.index()] = count_terms(&code, value, &terms);
        }
        let (mut kinds, first) = (IndexSet::<_, FxBuildHasher>::default(), kernels.len());
        let found =
            code.values().filter_map(|value| Some((value, distance::recognize(&code, value)?)));
        let distances = found
            .map(|(value, (call, kind))| (value, (call, first + kinds.insert_full(kind).0)))
            .collect();
        let of_distances = kinds.into_iter().map(KernelBounds::of_distance);
        let kernels: Vec<KernelBounds> =
            kernels.into_iter().map(KernelBounds::new).chain(of_distances).collect();
        let room = kernels.iter().map(KernelBounds::room).max().unwrap_or(0);
        Self { code, channels, terms, call_numbers, call_kernels, kernels, distances, room }
    }

    /// Makes this thread's scratch buffers large enough.
    pub(crate) fn reserve(&self) {
        SCRATCH.with_borrow_mut(|scratch| self.grow(scratch));
        self.kernels.iter().for_each(|bounds| run::reserve(bounds.plan()));
    }

    fn grow(&self, Scratch { known, calls, room }: &mut Scratch) {
        known.clear();
        known.reserve(self.terms.len());
        calls.clear();
        calls.reserve(self.call_kernels.len());
        room.resize(room.len().max(self.room), 0.0);
    }

    pub(crate) fn bounds(
        &self,
        uniform: &dyn Fn(Source) -> f32,
        planes: &[Arc<Plane>],
        region: [Interval; 3],
        instruction_set: InstructionSet,
        results: &mut [Interval],
        record: fn(&mut Interval, Interval),
    ) {
        SCRATCH.with_borrow_mut(|scratch| {
            self.grow(scratch);
            for value in self.code.values() {
                let found = match self.code[value].op {
                    Op::Constant(bits) | Op::Word(bits) => Known::Exactly(f32::from_bits(bits)),
                    Op::Source(Source::Position(axis)) => Known::Within(region[usize::from(axis)]),
                    Op::Source(source @ (Source::Time | Source::Seed | Source::Parameter(_))) => {
                        Known::Exactly(uniform(source))
                    }
                    Op::Source(_) => Known::Within(self.code.bounds(value)),
                    Op::Primitive(primitive) => {
                        let plain = self.primitive(value, primitive, &scratch.known);
                        let distance = self.distances.get(&value);
                        let sampled = distance.and_then(|&(call, kind)| {
                            self.call(call, kind, instruction_set, scratch)
                        });
                        sampled
                            .map_or(plain, |ranges| Known::Within(plain.range().within(ranges[0])))
                    }
                    Op::Call(_) => {
                        let kind = self.call_kernels[scratch.calls.len()];
                        let ranges = self.call(value, kind, instruction_set, scratch);
                        scratch.calls.push(ranges.unwrap_or([Interval::ALL; 4]));
                        Known::Within(Interval::ALL)
                    }
                    Op::Read(read) => {
                        let near = [0, 1].map(|axis| {
                            scratch.known[self.code[value].operands[axis].index()].range()
                        });
                        let texels = planes[usize::from(read.buffer)].range_near(near, read.edge);
                        Known::Within(read.bounds(texels).within(self.code.bounds(value)))
                    }
                    Op::Result(index) => {
                        let call = self.call_numbers[self.code[value].operands[0].index()];
                        let range = scratch.calls[call as usize][usize::from(index)];
                        let range = range.within(self.code.bounds(value));
                        Known::Within(self.regrouped(value, range, range.size().max(1.0)))
                    }
                    op @ (Op::Dot | Op::Mark(_) | Op::Index(_) | Op::Power(..))
                    | op @ (Op::Sum(_) | Op::Least(_)) => unreachable!("{op:?} in unrolled code"),
                };
                scratch.known.push(found);
            }
            for (result, channel) in results.iter_mut().zip(&self.channels) {
                // A sample that overflows comes out as 0.
                let range = scratch.known[channel.index()].range();
                let may_overflow = range.size() == f32::INFINITY;
                record(result, if may_overflow { range.union(range.constant(0.0)) } else { range });
            }
        });
    }

    /// `None` if more than the position changes within the region.
    fn call(
        &self,
        call: Value,
        kind: usize,
        instruction_set: InstructionSet,
        Scratch { known, room, .. }: &mut Scratch,
    ) -> Option<[Interval; 4]> {
        let (mut region, mut arguments) = ([Interval::ALL; 3], [0.0; Slot::COUNT]);
        for (index, operand) in self.code[call].operands.iter().enumerate() {
            if index < self.kernels[kind].plan().inputs.len() {
                region[index] = known[operand.index()].range();
            } else {
                arguments[index] = known[operand.index()].exactly()?;
            }
        }
        Some(self.kernels[kind].ranges(region, &arguments, instruction_set, room))
    }

    fn primitive(&self, value: Value, primitive: Primitive, known: &[Known]) -> Known {
        use Primitive::*;
        let instruction = &self.code[value];
        let operands = &instruction.operands;
        let operands =
            [0, 1, 2, 3].map(|index| known[operands.get(index).unwrap_or(&operands[0]).index()]);
        let exact = || {
            let [a, b, c, d] = operands.map(|operand| operand.exactly().map(Scalar));
            Some(Known::Exactly(primitive.apply([a?, b?, c?, d?]).0))
        };
        // The plans work out what all samples share with the same scalar arithmetic.
        if !self.code.varies(value) && operands.iter().all(|it| matches!(it, Known::Exactly(_))) {
            return exact().expect("its operands are exact");
        }
        let [a, b, c, _] = operands.map(Known::range);
        let plain = || self.code.bounds_of(instruction, |operand| known[operand.index()].range());
        let unknown = Known::Within(self.code.bounds(value));
        // With each range goes the size of the terms that are summed to make it.
        let (range, size) = match primitive {
            // Instruction sets differ on floats that fit no word.
            ToWord => return exact().filter(|_| a.size() < i32::MAX as f32).unwrap_or(unknown),
            ToFloat | WordAdd | WordMultiply | Xor | ShiftRight(_) => {
                return exact().unwrap_or(unknown);
            }
            IfLess if a.high < b.low => return operands[2],
            IfLess if a.low >= b.high => return operands[3],
            IfLess if self.code.is_word(value) => return unknown,
            FlipSign => (a.union(-a), 0.0),
            Add | Subtract => (plain(), a.size() + b.size()),
            Multiply => (plain(), (a * b).size()),
            MultiplyAdd => (plain(), (a * b).size() + c.size()),
            Mix => (plain(), (a.size() + b.size()) * c.size().max(1.0)),
            Sin => (sine(a, 0.0), 0.0),
            Cos => (sine(a, FRAC_PI_2), 0.0),
            // The vector forms know nothing below the least normal float.
            Exp2 => (plain().padded(2.0 * f32::MIN_POSITIVE), 0.0),
            Log2 => (Interval::new(a.low, a.high.max(f32::MIN_POSITIVE)).log2(), 0.0),
            Divide | Negate | Abs | Min | Max | Clamp | Floor | Sqrt | Atan | IfLess => {
                (plain(), 0.0)
            }
        };
        Known::Within(self.regrouped(value, range.within(self.code.bounds(value)), size))
    }

    /// Allows for a rounding at `size` for each term that a plan may sum in another order.
    fn regrouped(&self, value: Value, range: Interval, size: f32) -> Interval {
        match self.terms[value.index()] {
            0 => range,
            terms => range.padded(f32::from(terms) * f32::EPSILON * size),
        }
    }
}

/// See [`BoundsPlan::terms`]. The plans regroup only what is linear in kernels' results.
fn count_terms(code: &Code, value: Value, before: &[u16]) -> u16 {
    use Primitive::{Add, Mix, Multiply, MultiplyAdd, Negate, Subtract};
    /// A longer sum is closed, and counts as one term from then on.
    const MOST: u16 = 512;
    let operands = &code[value].operands;
    match code[value].op {
        Op::Call(kernel) if kernel.has_slope() => 1 << kernel.domain.dimensions(),
        Op::Call(_) => 1,
        Op::Result(_) => before[operands[0].index()],
        Op::Primitive(Add | Subtract | Negate | Multiply | MultiplyAdd | Mix) => {
            let terms: u16 = operands.iter().map(|operand| before[operand.index()]).sum();
            if terms == 0 { 0 } else { (terms + 1).min(MOST) }
        }
        _ => 0,
    }
}

/// The range of sin(angle + phase).
fn sine(angle: Interval, phase: f64) -> Interval {
    /// Twice what the interpreter's sines may be off by, up to an angle of 10⁸.
    const ERROR: f32 = 1e-6;
    if angle.size() > 1e8 {
        return angle.sin();
    }
    let [low, high] = [angle.low, angle.high].map(|end| f64::from(end) + phase);
    let passes = |peak: f64| ((low - peak) / TAU).ceil() <= (high - peak) / TAU;
    let (first, last) = (low.sin() as f32, high.sin() as f32);
    let least = if passes(FRAC_PI_2 + PI) { -1.0 } else { first.min(last) };
    Interval::new(least, if passes(FRAC_PI_2) { 1.0 } else { first.max(last) }).padded(ERROR)
}
