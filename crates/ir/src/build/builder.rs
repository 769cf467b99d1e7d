//! Makes code one instruction at a time, sharing and simplifying as it goes.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::code::{Code, Facts, Instruction, Loop, LoopShape, Op, Origin, Source, Value};
use crate::number::{Interval, Primitive};

#[derive(Default)]
pub(crate) struct Builder {
    pub(crate) code: Code,
    /// Every value, by the hash of its instruction.
    known: HashTable<Value>,
    /// For each variable and value, the derivative, or `None` for zero. The flag is `is_fading`.
    pub(super) derivatives: FxHashMap<(Value, Value, bool), Option<Value>>,
    /// Whether the derivative in hand is a [faded one](super::Tracer::faded_derivative).
    pub(super) is_fading: bool,
    /// For each derivative that was asked for, what it is the derivative of.
    pub(super) slopes: FxHashMap<Value, Value>,
    /// See [`Tracer::mark_seamless_floors`](super::Tracer::mark_seamless_floors).
    pub(super) marks_seamless_floors: bool,
    /// Given to new instructions.
    pub(crate) origin: Origin,
    /// The parent of the loops that a traced kernel makes.
    pub(super) scope: Option<Loop>,
    /// Whether new instructions are part of a derivative.
    pub(super) is_differentiating: bool,
    /// Whether a fold that overflows gives [`Self::infinity`], rather than the largest float.
    pub(super) keeps_overflow: bool,
    /// What stands for every [`Source::Footprint`], if it is known.
    pub(super) footprint: Option<f32>,
    /// The instructions so far, each counted as often as its loops repeat it.
    unrolled_size: u64,
}

impl Builder {
    /// How large the work has grown, for the caller to hold against its limit.
    pub(crate) fn size(&self) -> u64 {
        self.unrolled_size.max(self.derivatives.len() as u64 / 2)
    }

    /// Overflow is held at the largest float, since shaders have no literal for infinity.
    pub(crate) fn constant(&mut self, value: f32) -> Value {
        let finite = if value.is_nan() { 0.0 } else { value.clamp(f32::MIN, f32::MAX) };
        // Adding zero turns −0 into 0, so that there is one zero to recognise.
        self.push(Op::Constant((finite + 0.0).to_bits()), &[])
    }

    /// An infinity with the sign of `sign`, made by an overflow at run time, since shaders have no
    /// literal for it and their compilers refuse constants that overflow. Constants then follow the
    /// same rule as all other values: an output that has overflowed is 0.
    pub(super) fn infinity(&mut self, sign: f32) -> Value {
        let (x, two) = (self.source(Source::Position(0)), self.constant(2.0));
        // The floor leaves it no slope.
        let size = self.primitive(Primitive::Abs, &[x]);
        let whole = self.primitive(Primitive::Floor, &[size]);
        let at_least_two = self.primitive(Primitive::Add, &[whole, two]);
        let largest = self.constant(f32::MAX.copysign(sign));
        self.primitive(Primitive::Multiply, &[at_least_two, largest])
    }

    pub(crate) fn word(&mut self, value: u32) -> Value {
        self.push(Op::Word(value), &[])
    }

    pub(crate) fn source(&mut self, source: Source) -> Value {
        match (source, self.footprint) {
            (Source::Footprint(_), Some(size)) => self.constant(size),
            _ => self.push(Op::Source(source), &[]),
        }
    }

    pub(crate) fn primitive(&mut self, primitive: Primitive, operands: &[Value]) -> Value {
        self.push(Op::Primitive(primitive), operands)
    }

    pub(crate) fn new_loop(&mut self, count: u32, parent: Option<Loop>) -> Loop {
        let outer = parent.map_or(1, |parent| self.code.loops[parent.0 as usize].trips);
        let trips = outer.saturating_mul(count.into());
        self.code.loops.push(LoopShape { count, parent, trips });
        Loop(self.code.loops.len() as u32 - 1)
    }

    /// Records a fact that intervals alone cannot prove.
    pub(crate) fn assume(&mut self, value: Value, bounds: Interval) {
        let known = &mut self.code.facts[value.index()].bounds;
        *known = known.within(bounds);
    }

    /// The value of an instruction: an earlier one, a simpler one, or a new one.
    pub(crate) fn push(&mut self, op: Op, operands: &[Value]) -> Value {
        let mut instruction = Instruction { op, operands: SmallVec::from_slice(operands) };
        if let Some(simpler) = self.simplify(&mut instruction) {
            return simpler;
        }
        let hash = FxBuildHasher.hash_one(&instruction);
        if let Some(&known) = self.known.find(hash, |&known| self.code[known] == instruction) {
            return known;
        }
        let value = Value(self.code.instructions.len() as u32);
        self.code.facts.push(self.facts(&instruction));
        self.code.instructions.push(instruction);
        self.known.insert_unique(hash, value, |&known| FxBuildHasher.hash_one(&self.code[known]));
        self.unrolled_size = self.unrolled_size.saturating_add(self.code.trips(value));
        value
    }

    fn facts(&self, instruction: &Instruction) -> Facts {
        let code = &self.code;
        let operands = || instruction.operands.iter().copied();
        let mut facts = Facts {
            bounds: code.bounds_of(instruction, |operand| code.bounds(operand)),
            scope: operands().filter_map(|operand| code.scope(operand)).max(),
            varies: operands().any(|operand| code.varies(operand)),
            is_word: false,
            origin: self.origin,
            root: code.root_of(Value(code.instructions.len() as u32), instruction),
            is_unguarded: code.is_unguarded(instruction),
        };
        match instruction.op {
            Op::Word(_) => facts.is_word = true,
            Op::Source(source) => {
                facts.varies = source.varies();
                facts.is_word = matches!(source, Source::Seed | Source::Argument(_, true));
            }
            Op::Primitive(Primitive::IfLess) => {
                facts.is_word = code.is_word(instruction.operands[2])
            }
            Op::Primitive(primitive) => facts.is_word = primitive.makes_word(),
            Op::Index(counted) | Op::Power(counted, _) => facts.scope = Some(counted),
            Op::Sum(counted) | Op::Least(counted) => {
                facts.scope = code.loops[counted.0 as usize].parent;
            }
            Op::Mark(_) => facts.is_word = code.is_word(instruction.operands[0]),
            Op::Constant(_) | Op::Dot | Op::Call(_) | Op::Result(_) | Op::Read(_) => {}
        }
        facts
    }
}
