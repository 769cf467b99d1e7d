//! How often each value changes on a grid, so that a back end computes it no more often.
//!
//! This is loop-invariant code motion for the two loops of a grid, with one more level: a value
//! that depends on the row only through a `floor` changes only on entering a new cell.

use smallvec::SmallVec;

use super::{Code, Op, Source, Value};
use crate::noise::{Function, Kernel};
use crate::number::Primitive;

/// When a value changes while a grid is walked down, row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Rows {
    Never,
    /// Only when one of the first few of these changes. Each is a cell's index down the rows, or z.
    /// They are in order, so that a set comes before every set that holds it.
    With(u8, [Value; 3]),
    Always,
}

/// How often a value changes. In their order, an instruction's operands are never after it, as long
/// as all that change only from row to row count as [`Rate::ROW`]: see [`Rate::stage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rate {
    /// Whether it changes along a row.
    pub along_row: bool,
    rows: Rows,
}

impl Rate {
    /// Never.
    pub const UNIFORM: Self = Self { along_row: false, rows: Rows::Never };
    /// From column to column.
    pub const COLUMN: Self = Self { along_row: true, rows: Rows::Never };
    /// From row to row.
    pub const ROW: Self = Self { along_row: false, rows: Rows::Always };
    /// From sample to sample.
    pub const SAMPLE: Self = Self { along_row: true, rows: Rows::Always };

    /// The values whose change, and nothing else, calls for computing it again in a new row.
    pub fn triggers(&self) -> &[Value] {
        match &self.rows {
            Rows::With(count, values) => &values[..usize::from(*count)],
            Rows::Never | Rows::Always => &[],
        }
    }

    /// The rate at which a value is worked out. All that is constant along a row is worked out for
    /// many rows at once, and so makes one stage.
    pub fn stage(self) -> Self {
        if self.along_row || self == Self::UNIFORM { self } else { Self::ROW }
    }

    /// What it changes with, in words.
    pub fn name(self) -> &'static str {
        match (self.along_row, self.rows) {
            (false, Rows::Never) => "uniform",
            (false, Rows::With(..)) => "per cell",
            (false, Rows::Always) => "per row",
            (true, Rows::Never) => "per column",
            (true, Rows::With(..)) => "per column and cell",
            (true, Rows::Always) => "per sample",
        }
    }

    fn with(along_row: bool, triggers: &[Value]) -> Self {
        let rows = match triggers.len() {
            1..=3 => Rows::With(
                triggers.len() as u8,
                [0, 1, 2].map(|at| triggers[at.min(triggers.len() - 1)]),
            ),
            _ => Rows::Always,
        };
        Self { along_row, rows }
    }

    fn join(self, other: Self) -> Self {
        let along_row = self.along_row || other.along_row;
        let (Rows::With(..), Rows::With(..)) = (self.rows, other.rows) else {
            return Self { along_row, rows: self.rows.max(other.rows) };
        };
        let mut triggers: SmallVec<[Value; 6]> =
            self.triggers().iter().chain(other.triggers()).copied().collect();
        triggers.sort();
        triggers.dedup();
        Self::with(along_row, &triggers)
    }
}

/// One lattice as a grid meets it: a site kernel, and its operands less the taps' offsets.
pub type LatticeKey = (Kernel, SmallVec<[Value; 8]>);

/// A read of one site of a lattice whose columns depend on x alone, and whose rows do not depend on x.
pub struct Tap {
    /// The lattice.
    pub lattice: LatticeKey,
    /// From the lattice's cell, in cells.
    pub offset: [i8; 3],
    /// Which of the site's numbers.
    pub result: u8,
}

/// The rate of each value of loop-free code.
pub struct Rates<'a> {
    code: &'a Code,
    rates: Vec<Rate>,
    on_grid: bool,
}

impl<'a> Rates<'a> {
    /// Off a grid, all that varies does so from sample to sample.
    pub fn new(code: &'a Code, on_grid: bool) -> Self {
        let mut rates: Vec<Rate> = Vec::with_capacity(code.instructions.len());
        for value in code.values() {
            let operands = code[value].operands.iter().map(|operand| rates[operand.index()]);
            let joined = operands.fold(Rate::UNIFORM, Rate::join);
            rates.push(match code[value].op {
                Op::Source(Source::Position(0)) if on_grid => Rate::COLUMN,
                Op::Source(Source::Position(1)) if on_grid => Rate::ROW,
                Op::Source(Source::Position(_)) if on_grid => Rate::with(false, &[value]),
                Op::Source(source) if source.varies() => Rate::SAMPLE,
                Op::Primitive(Primitive::Floor) if joined == Rate::ROW => {
                    Rate::with(false, &[value])
                }
                // Kernels and reads exist only as vector code.
                Op::Call(_) | Op::Read(_) if joined == Rate::UNIFORM => {
                    if on_grid {
                        Rate::COLUMN
                    } else {
                        Rate::SAMPLE
                    }
                }
                _ => joined,
            });
        }
        Self { code, rates, on_grid }
    }

    /// Whether values of this rate depend on a grid's z and on nothing else.
    pub fn is_of_slice(&self, rate: Rate) -> bool {
        !rate.along_row
            && matches!(rate.triggers(), &[z] if matches!(self.code[z].op, Op::Source(_)))
    }

    /// Whether they are those of a grid.
    pub fn is_on_grid(&self) -> bool {
        self.on_grid
    }

    /// How often a value changes.
    pub fn of(&self, value: Value) -> Rate {
        self.rates[value.index()]
    }

    /// The kernel of a call whose x depends on the column alone, whose y and z depend on the row
    /// alone, and whose other arguments depend on neither.
    pub fn separable(&self, call: Value) -> Option<Kernel> {
        let Op::Call(kernel) = self.code[call].op else { return None };
        let (position, others) = self.code[call].operands.split_at(kernel.domain.dimensions());
        let is_separable = self.of(position[0]) == Rate::COLUMN
            && self.of(call) != Rate::COLUMN
            && position[1..].iter().all(|&part| !self.of(part).along_row)
            && others.iter().all(|&other| self.of(other) == Rate::UNIFORM);
        is_separable.then_some(kernel)
    }

    /// The tap that a value is, if it is one.
    pub fn tap(&self, value: Value) -> Option<Tap> {
        let code = self.code;
        let Op::Result(result) = code[value].op else { return None };
        let call = code[value].operands[0];
        let kernel =
            self.separable(call).filter(|kernel| matches!(kernel.function, Function::Site(_)))?;
        let (mut operands, mut offset) = (SmallVec::from_slice(&code[call].operands), [0; 3]);
        for axis in 0..kernel.domain.dimensions() {
            let sum = &code[operands[axis]];
            if sum.op == Op::Primitive(Primitive::Add)
                && code[sum.operands[0]].op == Op::Primitive(Primitive::Floor)
                && let Some(step @ -3.0..=3.0) = code.constant(sum.operands[1])
            {
                (operands[axis], offset[axis]) = (sum.operands[0], step as i8);
            }
        }
        Some(Tap { lattice: (kernel, operands), offset, result })
    }
}
