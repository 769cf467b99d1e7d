//! The steps of a plan, and where they find their operands.

use matgraph_ir::code::Value;
use matgraph_ir::noise::{Function, Kernel, Slot};
use matgraph_ir::number::Primitive;
use smallvec::SmallVec;

/// Where a step finds an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    /// A float for each sample.
    Register(u32),
    /// One float for all.
    Scalar(u32),
    /// A float for each row of a grid, of which the current row's serves all its samples.
    PerRow(u32),
    /// A register for each row of the current block, one after another.
    Block(u32),
}

impl Operand {
    pub(crate) const ZERO: Self = Self::Scalar(0);
    pub(crate) const ONE: Self = Self::Scalar(1);
    /// Where a lattice puts the y and z of the row of sites that it is about to hash.
    pub(crate) const SITE: [u32; 2] = [2, 3];
    /// The scalars above.
    pub(crate) const RESERVED: usize = 4;

    /// Where its first float lies.
    #[inline(always)]
    pub(crate) fn offset(self) -> u32 {
        let (Self::Register(at) | Self::Scalar(at) | Self::PerRow(at) | Self::Block(at)) = self;
        at
    }
}

/// One pass over registers.
pub(crate) struct Step {
    pub(crate) operation: Operation,
    /// The instruction that a profile charges it to.
    pub(crate) label: Value,
}

pub(crate) enum Operation {
    Primitive {
        primitive: Primitive,
        operands: [Operand; 4],
        result: u32,
    },
    /// The sine or cosine of an angle that is known to be within a quarter turn, as a wave's is.
    NearSine {
        is_cosine: bool,
        angle: Operand,
        result: u32,
    },
    Call(Box<Call>),
    WeightedRows(Box<WeightedRows>),
}

/// A fused kernel, with the multiplications on either side of it.
pub(crate) struct Call {
    pub(crate) kernel: Kernel,
    pub(crate) arguments: [Operand; Slot::COUNT],
    /// Multiplies the position.
    pub(crate) scale: [Operand; 3],
    pub(crate) results: [Option<Weighted>; 4],
    /// Whether the position is in registers, or for a row of sites just x, and of the rest only
    /// addends are. That is the usual case, and leaves the CPU's registers free for more vectors.
    pub(crate) is_plain: bool,
}

impl Call {
    pub(crate) fn new(
        kernel: Kernel,
        arguments: [Operand; Slot::COUNT],
        scale: [Operand; 3],
        results: [Option<Weighted>; 4],
    ) -> Self {
        let is_scalar =
            |operand: &Operand| matches!(operand, Operand::Scalar(_) | Operand::PerRow(_));
        let is_site = matches!(kernel.function, Function::Site(_));
        let (position, others) =
            arguments.split_at(if is_site { 1 } else { kernel.domain.dimensions() });
        let weights = results.iter().flatten().map(|result| &result.weight);
        let is_plain = !position.iter().any(is_scalar)
            && others.iter().chain(&scale).chain(weights).all(is_scalar);
        Self { kernel, arguments, scale, results, is_plain }
    }
}

/// `register = result × weight + addend`.
#[derive(Clone, Copy)]
pub(crate) struct Weighted {
    pub(crate) weight: Operand,
    pub(crate) addend: Operand,
    pub(crate) register: Operand,
}

/// An [`Operand::Scalar`] or an [`Operand::PerRow`], in a form that is read without a branch.
#[derive(Clone, Copy)]
pub(crate) struct RowScalar {
    offset: u32,
    /// All ones if there is a float for each row, else zero.
    row_mask: u32,
}

impl RowScalar {
    pub(crate) fn new(operand: Operand) -> Self {
        let row_mask = if let Operand::Scalar(_) = operand { 0 } else { u32::MAX };
        Self { offset: operand.offset(), row_mask }
    }

    /// Where the float for this row of the band lies.
    #[inline(always)]
    pub(crate) fn at(self, row: usize) -> usize {
        self.offset as usize + (row & self.row_mask as usize)
    }
}

/// `result = constant + Σ weight × row`, with the sums kept in the CPU's registers.
pub(crate) struct WeightedRows {
    /// The channel that it is and nothing else uses, whose results it can write itself.
    pub(crate) channel: Option<usize>,
    pub(crate) label: Value,
    pub(crate) constant: RowScalar,
    pub(crate) terms: Vec<Term>,
    pub(crate) result: u32,
}

/// `weight × row`
#[derive(Clone, Copy)]
pub(crate) struct Term {
    pub(crate) weight: RowScalar,
    /// Which lattice row, as an index into the machine's `row_starts`.
    pub(crate) row: u32,
    /// From that row's start to the values of one of the lattice's row functions.
    pub(crate) offset: u32,
}

/// Steps that run again only when one of `triggers`, which are per row, has changed.
pub(crate) struct HeldSteps {
    pub(crate) triggers: SmallVec<[u32; 3]>,
    pub(crate) steps: Vec<Step>,
}

/// A step for one point, whose values are all scalars.
pub(crate) enum PointStep {
    Primitive(Primitive, [u32; 4], u32),
    Copy {
        from: u32,
        to: u32,
    },
    /// The sum of neighbouring scalars, in order.
    Total {
        first: u32,
        count: u32,
        result: u32,
    },
    /// Several calls to one kernel, such as a fractal's octaves, each in a lane. With their number.
    Calls(Box<Call>, usize),
}
