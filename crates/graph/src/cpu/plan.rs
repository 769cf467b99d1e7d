//! A program as the interpreter runs it.
//!
//! All that a plan touches lies in one buffer of floats: first the scalars, then the registers and
//! the lattices' rows. Places in it are offsets.

use smallvec::SmallVec;

use super::fold::Fold;
use super::lattice::Lattice;
use super::scalars::Scalars;
use crate::noise::{Function, Kernel, Slot};
use crate::program::Primitive;

/// Every run of samples is padded to a multiple of this.
pub(super) const GRAIN: usize = 64;

/// The most samples in a register.
pub(super) const MOST_LANES: usize = 512;

/// The rows of a grid whose sums and searches are worked out together, to share their work.
pub(super) const BLOCK: usize = 4;

/// The floats between registers, so that they do not all fall in the same cache sets.
pub(super) const PADDING: usize = 16;

/// Where a step finds an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operand {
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
    pub(super) const ZERO: Self = Self::Scalar(0);
    pub(super) const ONE: Self = Self::Scalar(1);
    /// Where a lattice puts the y and z of the row of sites that it is about to draw.
    pub(super) const SITE: [u32; 2] = [2, 3];
    /// The scalars above.
    pub(super) const RESERVED: usize = 4;

    /// Where its first float lies.
    #[inline(always)]
    pub(super) fn offset(self) -> u32 {
        let (Self::Register(at) | Self::Scalar(at) | Self::PerRow(at) | Self::Block(at)) = self;
        at
    }
}

pub(super) enum Step {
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
    Sum(Box<Sum>),
}

/// A fused kernel, with the multiplications on either side of it.
pub(super) struct Call {
    pub(super) kernel: Kernel,
    pub(super) arguments: [Operand; Slot::COUNT],
    /// Multiplies the position.
    pub(super) scale: [Operand; 3],
    pub(super) results: [Option<Weighted>; 4],
    /// Whether the position is in registers, or for a row of sites just x, and of the rest only
    /// addends are. That is the usual case, and leaves the CPU's registers free for more vectors.
    pub(super) is_plain: bool,
}

impl Call {
    pub(super) fn new(
        kernel: Kernel,
        arguments: [Operand; Slot::COUNT],
        scale: [Operand; 3],
        results: [Option<Weighted>; 4],
    ) -> Self {
        let is_single =
            |operand: &Operand| matches!(operand, Operand::Scalar(_) | Operand::PerRow(_));
        let is_site = matches!(kernel.function, Function::Site(_));
        let (position, others) =
            arguments.split_at(if is_site { 1 } else { kernel.domain.dimensions() });
        let weights = results.iter().flatten().map(|result| &result.weight);
        let is_plain = !position.iter().any(is_single)
            && others.iter().chain(&scale).chain(weights).all(is_single);
        Self { kernel, arguments, scale, results, is_plain }
    }
}

/// `register = result × weight + addend`.
#[derive(Clone, Copy)]
pub(super) struct Weighted {
    pub(super) weight: Operand,
    pub(super) addend: Operand,
    pub(super) register: Operand,
}

/// A float that is the same along a row, found without a branch.
#[derive(Clone, Copy)]
pub(super) struct Single {
    offset: u32,
    /// All ones if there is a float for each row, else zero.
    row_mask: u32,
}

impl Single {
    pub(super) fn new(operand: Operand) -> Self {
        let row_mask = if let Operand::Scalar(_) = operand { 0 } else { u32::MAX };
        Self { offset: operand.offset(), row_mask }
    }

    #[inline(always)]
    pub(super) fn at(self, row: usize) -> usize {
        self.offset as usize + (row & self.row_mask as usize)
    }
}

/// `result = constant + Σ weight × row`, with the sums kept in the CPU's registers.
pub(super) struct Sum {
    /// The channel that it is and nothing else uses, whose results it can write itself.
    pub(super) channel: Option<usize>,
    pub(super) constant: Single,
    pub(super) terms: Vec<Term>,
    pub(super) result: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Term {
    pub(super) weight: Single,
    /// Where a lattice notes the place of the row, for each row of the block.
    pub(super) base: u32,
    /// From that place to the values of one of the lattice's row functions.
    pub(super) offset: u32,
}

/// Steps that run again only when one of `triggers`, which are per row, has changed.
pub(super) struct Held {
    pub(super) triggers: SmallVec<[u32; 3]>,
    pub(super) steps: Vec<Step>,
}

/// A step for one point, whose values are all scalars.
pub(super) enum PointStep {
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

#[derive(Default)]
pub(super) struct Plan {
    /// The samples in a register.
    pub(super) lanes: usize,
    /// The floats in the whole buffer.
    pub(super) size: usize,
    pub(super) scalars: Scalars,
    /// The register for each part of a point, if it is used.
    pub(super) inputs: Vec<Option<u32>>,
    /// Run once for a band, with a lane for each row.
    pub(super) row_steps: Vec<Step>,
    /// Run once for a strip of columns.
    pub(super) column_steps: Vec<Step>,
    /// Run once for a block of rows.
    pub(super) block_sums: Vec<Sum>,
    pub(super) block_searches: Vec<Call>,
    pub(super) held: Vec<Held>,
    pub(super) sample_steps: Vec<Step>,
    /// The sample steps for a narrow strip.
    pub(super) fold: Option<Fold>,
    /// In a plan for one point, these are the only steps.
    pub(super) point_steps: Vec<PointStep>,
    pub(super) lattices: Vec<Lattice>,
    /// `None` for a channel that its sum writes.
    pub(super) channels: Vec<Option<Operand>>,
}

impl Plan {
    /// The columns in a grid's strip. A power of two divides the usual sizes evenly.
    pub(super) fn strip_width(&self) -> usize {
        1 << self.lanes.ilog2()
    }

    /// From one register to the next.
    #[inline(always)]
    pub(super) fn stride(&self) -> usize {
        self.lanes + PADDING
    }
}
