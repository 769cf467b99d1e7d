//! Instructions, and what is known about them.
//!
//! [`Code`] is a list of scalar instructions in static single assignment (SSA) form: each defines
//! one [`Value`], and its operands always come before it. There are no branches. A counted loop is
//! a set of instructions that depend on its [`Op::Index`] or [`Op::Power`], closed by reductions;
//! no instruction inside a loop uses one of that loop's own reductions.

mod bounds;
mod rate;
mod read;
mod structure;

use smallvec::SmallVec;

pub use rate::{LatticeKey, Rate, Rates, Tap};
pub use read::{Basis, Edge, Read, Spline};
pub use structure::{Block, Statement};

use crate::noise::Kernel;
use crate::number::{Interval, Primitive};

/// The result of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub(crate) u32);

impl Value {
    /// The instruction's place in its program.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A counted loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Loop(pub(crate) u32);

#[derive(Clone, Copy, Debug)]
pub(crate) struct LoopShape {
    pub(crate) count: u32,
    /// Made before this loop, so the innermost of any nest is the greatest [`Loop`].
    pub(crate) parent: Option<Loop>,
    /// How often the body runs for one sample.
    pub(crate) trips: u64,
}

/// What a program is given. An axis is 0, 1 or 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
    /// The same, where it is given for each point.
    Varying(u32),
    /// One part of what a surface gives with each point.
    Geometry(Geometry, u8),
    /// An argument of a [`Function`](crate::program::Function), and whether it is a word.
    Argument(u8, bool),
}

/// What a surface knows of one of its points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Geometry {
    /// Where it is in space. Only a 2D graph needs to be told.
    Position,
    /// Its unit normal, in that space.
    Normal,
    /// Its vertex colour, linear and with alpha.
    Color,
}

impl Geometry {
    /// In the order in which a point gives them.
    pub const ALL: [Self; 3] = [Self::Position, Self::Normal, Self::Color];

    /// Its name, as an output of the node `geometry`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Position => "position",
            Self::Normal => "normal",
            Self::Color => "color",
        }
    }

    /// A source for each of its parts.
    pub fn sources(self) -> impl Iterator<Item = Source> {
        (0..if self == Self::Color { 4 } else { 3 }).map(move |part| Source::Geometry(self, part))
    }
}

impl Source {
    /// Whether it differs from sample to sample.
    pub fn varies(self) -> bool {
        match self {
            Self::Position(_)
            | Self::Tangent(_)
            | Self::Bitangent(_)
            | Self::Argument(..)
            | Self::Varying(_)
            | Self::Geometry(..) => true,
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
    /// The sum of the products of the operands, taken in pairs. Only code for a grid has these.
    Dot,
    /// A kernel's results, which only [`Op::Result`] uses.
    Call(Kernel),
    /// One result of the call that is its operand.
    Result(u8),
    /// A buffer's value at its operands, an x and a y.
    Read(Read),
    /// Counts a loop's turns from 0, as a float.
    Index(Loop),
    /// Its operand, from outside the loop, to the power max(index − this number, 0).
    Power(Loop, u8),
    /// The sum of its operand over a loop.
    Sum(Loop),
    /// The second operand, at the first turn of a loop at which the first operand is least.
    Least(Loop),
    /// Its first operand, marked for the differentiation and antialiasing that go on while a graph
    /// is lowered. A finished program has none.
    Mark(Mark),
}

/// See [`Op::Mark`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// A variable to differentiate by, told from others by this number.
    Variable(u32),
    /// A value whose derivatives count as zero.
    Frozen,
    /// A floor whose steps cancel out in the formula that uses it.
    Seamless,
    /// A value that depends on what came before the variables that follow it as operands only
    /// through them. The chain rule is then applied once to the whole of it, rather than to each
    /// noise within.
    Through,
    /// A value whose derivatives [`Tracer::faded_derivative`](crate::build::Tracer::faded_derivative)
    /// multiplies by the second operand. Its exact derivatives carry the same mark.
    Faded,
    /// A value whose [faded derivatives](crate::build::Tracer::faded_derivative) are those of the
    /// second operand, which is its mean over a pixel.
    Prefiltered,
    /// A value with a note that only its writer reads: this number, and any further operands.
    Note(u8),
}

/// An operation and the values that it uses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    /// What it does.
    pub op: Op,
    /// What it uses.
    pub operands: SmallVec<[Value; 4]>,
}

/// The node that an instruction was made for, as an index into the program's nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Origin(pub u32);

/// What the compiler knows about a value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facts {
    /// Holds for every position, time, seed and parameter.
    pub(crate) bounds: Interval,
    /// The innermost loop that the value is inside.
    pub(crate) scope: Option<Loop>,
    pub(crate) varies: bool,
    pub(crate) is_word: bool,
    pub(crate) origin: Origin,
    /// The earliest value through which alone it depends on the position. See `build/partials.rs`.
    pub(crate) root: Option<Value>,
    /// Whether it or its slope may be infinite where a later select hides that.
    pub(crate) is_unguarded: bool,
}

/// Instructions, and what is known of each.
#[derive(Clone, Debug, Default)]
pub struct Code {
    pub(crate) instructions: Vec<Instruction>,
    pub(crate) facts: Vec<Facts>,
    pub(crate) loops: Vec<LoopShape>,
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

    /// The node that first needed the value.
    pub fn origin(&self, value: Value) -> Origin {
        self.facts[value.index()].origin
    }

    /// A range that holds for every position, time, seed and parameter.
    pub fn bounds(&self, value: Value) -> Interval {
        self.facts[value.index()].bounds
    }

    /// The values that `roots` depend on, operands first.
    pub(crate) fn live(&self, roots: &[Value]) -> Vec<Value> {
        let mut live = self.table(false);
        roots.iter().for_each(|root| live[root.index()] = true);
        for value in self.values().rev() {
            if live[value.index()] {
                self[value].operands.iter().for_each(|operand| live[operand.index()] = true);
            }
        }
        self.values().filter(|value| live[value.index()]).collect()
    }

    /// Dead code elimination: only what `roots` depend on.
    pub(crate) fn pruned(mut self, roots: &[Value]) -> (Self, Vec<Value>) {
        let live = self.live(roots);
        let mut images = self.table(Value(u32::MAX));
        for (new, &old) in live.iter().enumerate() {
            images[old.index()] = Value(new as u32);
            self.instructions.swap(new, old.index());
            self.facts.swap(new, old.index());
            self.facts[new].root = self.facts[new].root.map(|root| images[root.index()]);
            self.instructions[new]
                .operands
                .iter_mut()
                .for_each(|value| *value = images[value.index()]);
        }
        self.instructions.truncate(live.len());
        self.facts.truncate(live.len());
        (self, roots.iter().map(|root| images[root.index()]).collect())
    }

    /// How often the value is computed for one sample.
    pub(crate) fn trips(&self, value: Value) -> u64 {
        self.scope(value).map_or(1, |counted| self.loops[counted.0 as usize].trips)
    }
}
