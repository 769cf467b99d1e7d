//! The compiled form of a graph, which every back end starts from.
//!
//! A program is a list of scalar instructions in static single assignment form: each defines one
//! [`Value`], and its operands always come before it. There are no branches. A counted loop is a
//! set of instructions that depend on its [`Op::Index`] or [`Op::Power`], closed by reductions; no
//! instruction inside a loop uses one of that loop's own reductions.

mod bounds;
mod builder;
mod differentiate;
mod expand;
mod functions;
mod rate;
mod real;
mod rewrite;
mod separate;
mod simplify;
mod structure;

use std::collections::BTreeMap;

use smallvec::SmallVec;

pub(crate) use builder::{Builder, Origin};
pub use functions::Function;
pub(crate) use rate::{LatticeKey, Rates};
pub use rate::{Rate, Schedule};
pub(crate) use real::{Traced, Tracer};
pub(crate) use rewrite::Rewriter;
pub(crate) use separate::MOST_ROWS;
pub use structure::{Block, Statement};

pub use crate::noise::Kernel;
use crate::number::Interval;
pub use crate::number::Primitive;
use crate::{Domain, NodeId, Settings, SettingsError};

/// The result of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);

impl Value {
    /// The instruction's place in its program.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A counted loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Loop(u32);

#[derive(Clone, Copy, Debug)]
struct LoopShape {
    count: u32,
    /// Made before this loop, so the innermost of any nest is the greatest [`Loop`].
    parent: Option<Loop>,
    /// How often the body runs for one sample.
    trips: u64,
}

/// What a program is given. An axis is 0, 1 or 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// The sample's position.
    Position(u8),
    /// On a surface in a volume, the unit direction in which its texture's x grows.
    Tangent(u8),
    /// On a surface in a volume, the unit direction in which its texture's y grows.
    Bitangent(u8),
    /// A pixel's size along an axis, in position units.
    Footprint(u8),
    /// Seconds.
    Time,
    /// The graph's seed, a word.
    Seed,
    /// One of the floats of all parameters, laid end to end.
    Parameter(u32),
    /// An argument of a [`Function`], and whether it is a word.
    Argument(u8, bool),
}

impl Source {
    /// Whether it differs from sample to sample.
    pub fn varies(self) -> bool {
        match self {
            Self::Position(_) | Self::Tangent(_) | Self::Bitangent(_) | Self::Argument(..) => true,
            Self::Footprint(_) | Self::Time | Self::Seed | Self::Parameter(_) => false,
        }
    }
}

/// What an instruction does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A finite float, by its bits.
    Constant(u32),
    /// A constant word.
    Word(u32),
    /// Something that the program is given.
    Source(Source),
    /// A primitive of the operands.
    Primitive(Primitive),
    /// The sum of the products of the operands, taken in pairs.
    Dot,
    /// A kernel's results, which only [`Op::Result`] uses.
    Call(Kernel),
    /// One result of the call that is its operand.
    Result(u8),
    /// Counts a loop's turns from 0, as a float.
    Index(Loop),
    /// Its operand, from outside the loop, to the power max(index − this number, 0).
    Power(Loop, u8),
    /// The sum of its operand over a loop.
    Sum(Loop),
    /// The second operand, at the first turn of a loop at which the first operand is least.
    Least(Loop),
    /// Its operand, marked for the differentiation that goes on while a graph is lowered. A
    /// finished program has none.
    Mark(Mark),
}

/// See [`Op::Mark`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// A variable to differentiate by, told from others by this number.
    Variable(u32),
    /// A value whose derivatives count as zero.
    Frozen,
    /// A value that depends on what came before the variables that follow it as operands only
    /// through them. The chain rule is then applied once to the whole of it, rather than to each
    /// noise within.
    Through,
}

/// An operation and the values that it uses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    /// What it does.
    pub op: Op,
    /// What it uses.
    pub operands: SmallVec<[Value; 4]>,
}

/// What the compiler knows about a value.
#[derive(Clone, Copy, Debug)]
struct Facts {
    /// Holds for every position, time, seed and parameter.
    bounds: Interval,
    /// The innermost loop that the value is inside.
    scope: Option<Loop>,
    varies: bool,
    is_word: bool,
    origin: Origin,
}

/// Instructions, and what is known of each.
#[derive(Clone, Debug, Default)]
pub struct Code {
    instructions: Vec<Instruction>,
    facts: Vec<Facts>,
    loops: Vec<LoopShape>,
}

impl std::ops::Index<Value> for Code {
    type Output = Instruction;
    fn index(&self, value: Value) -> &Instruction {
        &self.instructions[value.index()]
    }
}

impl Code {
    /// Every value, operands first.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + use<> {
        (0..self.instructions.len() as u32).map(Value)
    }

    /// A value for each instruction.
    pub fn table<T: Clone>(&self, fill: T) -> Vec<T> {
        vec![fill; self.instructions.len()]
    }

    /// Whether the value is a word rather than a float.
    pub fn is_word(&self, value: Value) -> bool {
        self.facts[value.index()].is_word
    }

    /// Whether the value differs from sample to sample.
    pub fn varies(&self, value: Value) -> bool {
        self.facts[value.index()].varies
    }

    /// The innermost loop that the value is inside.
    pub fn scope(&self, value: Value) -> Option<Loop> {
        self.facts[value.index()].scope
    }

    /// How many turns a loop makes.
    pub fn turns(&self, counted: Loop) -> u32 {
        self.loops[counted.0 as usize].count
    }

    /// The value of a constant float.
    pub fn constant(&self, value: Value) -> Option<f32> {
        if let Op::Constant(bits) = self[value].op { Some(f32::from_bits(bits)) } else { None }
    }

    /// How often each value is an operand or one of `roots`.
    pub fn use_counts(&self, roots: &[Value]) -> Vec<u32> {
        let mut counts = self.table(0);
        let operands = self.instructions.iter().flat_map(|instruction| &instruction.operands);
        operands.chain(roots).for_each(|value| counts[value.index()] += 1);
        counts
    }

    pub(crate) fn bounds(&self, value: Value) -> Interval {
        self.facts[value.index()].bounds
    }

    /// How often the value is computed for one sample.
    fn trips(&self, value: Value) -> u64 {
        self.scope(value).map_or(1, |counted| self.loops[counted.0 as usize].trips)
    }
}

/// A value that a program's user can set without compiling again.
#[derive(Clone, Debug, PartialEq)]
pub struct ProgramParameter {
    /// Its name in the graph.
    pub name: String,
    /// One to four numbers.
    pub default: Vec<f32>,
}

/// One of a program's results.
#[derive(Clone, Debug, PartialEq)]
pub struct ProgramOutput {
    /// Its name in the graph.
    pub name: String,
    /// Its channels among all of the program's: the value's parts, then its gradient, if any.
    pub channels: std::ops::Range<usize>,
}

/// A compiled graph. See [`Graph::compile`](crate::Graph::compile).
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) code: Code,
    pub(crate) channels: Vec<Value>,
    pub(crate) outputs: Vec<ProgramOutput>,
    pub(crate) parameters: Vec<ProgramParameter>,
    /// For each [`Origin`], the node's name, and the node of the main network that it is or is in.
    pub(crate) origins: Vec<(String, NodeId)>,
    pub(crate) domain: Domain,
    pub(crate) seed: u32,
    pub(crate) loop_seconds: Option<f64>,
    pub(crate) on_surface: bool,
}

impl Program {
    /// The instructions.
    pub fn code(&self) -> &Code {
        &self.code
    }

    /// The floats that the program computes, output after output.
    pub fn channels(&self) -> &[Value] {
        &self.channels
    }

    /// The outputs, in the order of their channels.
    pub fn outputs(&self) -> &[ProgramOutput] {
        &self.outputs
    }

    /// The output with this name.
    pub fn output(&self, name: &str) -> Option<&ProgramOutput> {
        self.outputs.iter().find(|output| output.name == name)
    }

    /// The graph's parameters, in the order of [`Source::Parameter`].
    pub fn parameters(&self) -> &[ProgramParameter] {
        &self.parameters
    }

    /// The graph's domain.
    pub fn domain(&self) -> Domain {
        self.domain
    }

    /// The seconds after which the animation repeats, if it does.
    pub fn loop_seconds(&self) -> Option<f64> {
        self.loop_seconds
    }

    /// What each point consists of: its position, then, if the program was compiled for a
    /// [surface](crate::Options::on_surface), its tangent and bitangent.
    pub fn point_sources(&self) -> Vec<Source> {
        let kinds = [Source::Position, Source::Tangent, Source::Bitangent];
        let kinds = &kinds[..if self.on_surface { 3 } else { 1 }];
        kinds.iter().flat_map(|kind| (0..self.domain.dimensions() as u8).map(kind)).collect()
    }

    /// The name of the node that first needed a value of `code`: its own, or its schedule's.
    pub fn node_name(&self, code: &Code, value: Value) -> Option<&str> {
        Some(&self.origins.get(code.facts[value.index()].origin.0 as usize)?.0)
    }

    /// Roughly how many primitives one sample takes, counting those that all samples share as free.
    pub fn cost(&self) -> u64 {
        self.costs().map(|(_, cost)| cost).sum()
    }

    /// [`Self::cost`] by the node of the main network that first needs each value.
    pub fn node_costs(&self) -> BTreeMap<NodeId, u64> {
        let mut costs = BTreeMap::new();
        for (value, cost) in self.costs() {
            let origin = self.origins.get(self.code.facts[value.index()].origin.0 as usize);
            origin.inspect(|(_, owner)| *costs.entry(*owner).or_default() += cost);
        }
        costs
    }

    /// Whether any result changes with time.
    pub fn is_animated(&self) -> bool {
        self.code.values().any(|value| self.code[value].op == Op::Source(Source::Time))
    }

    fn costs(&self) -> impl Iterator<Item = (Value, u64)> {
        let weight = |value: Value| match self.code[value].op {
            Op::Call(kernel) => kernel.cost(),
            _ => 1,
        };
        let varying = self.code.values().filter(|&value| self.code.varies(value));
        varying.map(move |value| (value, weight(value) * self.code.trips(value)))
    }

    /// The values of the sources that all samples share.
    pub fn uniforms(&self, settings: &Settings) -> Result<crate::Uniforms, SettingsError> {
        crate::Uniforms::new(self, settings)
    }
}
