//! The steps of a plan, and where they find their operands.

use matgraph_ir::code::{Basis, Read, Value};
use matgraph_ir::noise::{Function, Kernel, Site, Slot};
use matgraph_ir::number::Primitive;
use smallvec::SmallVec;

use super::{Link, Searches, SiteTable};

/// Where a step finds an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    /// A float for each lane. In a block, all rows share it.
    Register(u32),
    /// One float for all.
    Scalar(u32),
    /// A float for each row of a grid, of which the current row's serves all its samples.
    PerRow(u32),
    /// A float for each sample of the current block, row after row with no gap.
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
pub(crate) enum Step {
    /// Primitives, which all run on one grain before they move on to the next.
    Chain(Vec<Link>),
    /// With the instruction that a profile charges it to.
    Call(Box<Call>, Value),
    /// A call on a grid that takes its sites from a table. `has_boxes` if the last such step of its
    /// list had the same position before placement, as the octaves of a fractal do.
    Corners { call: Box<Call>, label: Value, table: Box<SiteTable>, has_boxes: bool },
    /// With the instruction that a profile charges it to.
    Searches(Box<Searches>, Value),
    /// With the instruction that a profile charges it to.
    Read(ReadStep, Value),
    /// Steps for only those grains in which some sample has `sides[0] < sides[1]`, or its opposite.
    Guarded { sides: [Operand; 2], is_less: bool, steps: Vec<Step> },
}

/// A read of a buffer, and any of its derivatives.
pub(crate) struct ReadStep {
    /// Its orders do not count.
    pub(crate) read: Read,
    pub(crate) position: [Operand; 2],
    /// Those of one `y_order` follow each other.
    pub(crate) results: Vec<ReadResult>,
}

pub(crate) struct ReadResult {
    /// Along x and along y.
    pub(crate) bases: [Basis; 2],
    /// How often it is differentiated by y.
    pub(crate) y_order: u8,
    pub(crate) result: Operand,
}

/// A kernel is given `argument × scale + shift` as each part of its position.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub(crate) scale: [Operand; 3],
    pub(crate) shift: [Operand; 3],
}

impl Placement {
    pub(crate) const NONE: Self = Self { scale: [Operand::ONE; 3], shift: [Operand::ZERO; 3] };
}

/// A fused kernel, with the multiply-adds on either side of it.
pub(crate) struct Call {
    pub(crate) kernel: Kernel,
    pub(crate) arguments: [Operand; Slot::COUNT],
    pub(crate) placement: Placement,
    pub(crate) results: [Option<Weighted>; 4],
    /// Whether the position is in registers, or for a row of sites just x, and of the rest only
    /// addends are. That is the usual case, and leaves the CPU's registers free for more vectors.
    pub(crate) is_plain: bool,
    /// Whether it has only blocks and scalars, so that a block's rows can run as one long row.
    pub(crate) joins_rows: bool,
}

impl Call {
    pub(crate) fn new(
        kernel: Kernel,
        arguments: [Operand; Slot::COUNT],
        placement: Placement,
        results: [Option<Weighted>; 4],
    ) -> Self {
        let is_scalar =
            |operand: &Operand| matches!(operand, Operand::Scalar(_) | Operand::PerRow(_));
        let is_site = matches!(kernel.function, Function::Site(_));
        let (position, others) =
            arguments.split_at(if is_site { 1 } else { kernel.domain.dimensions() });
        let weights = results.iter().flatten().map(|result| &result.weight);
        let mut others =
            others.iter().chain(&placement.scale).chain(&placement.shift).chain(weights);
        let addends = results.iter().flatten().map(|result| &result.addend);
        let joins_rows = (others.clone().chain(position).chain(addends))
            .all(|operand| matches!(operand, Operand::Block(_) | Operand::Scalar(_)));
        let is_plain = !position.iter().any(is_scalar) && others.all(is_scalar);
        Self { kernel, arguments, placement, results, is_plain, joins_rows }
    }

    /// The kind of site that it reads, if it can be [`Step::Corners`]: its position is in blocks, and of
    /// the rest only addends are.
    pub(super) fn corner_site(&self) -> Option<Site> {
        let fits = self.kernel.domain.dimensions() == 2 && self.joins_rows && self.is_plain;
        self.kernel.corner_site().filter(|_| fits)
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
    pub(crate) triggers: Triggers,
    pub(crate) constant: RowScalar,
    pub(crate) terms: Vec<Term>,
    /// Where the first lattice's part of the buffer starts.
    pub(crate) cache: usize,
    pub(crate) result: u32,
}

/// `weight × row`
#[derive(Clone, Copy)]
pub(crate) struct Term {
    /// The register with a weight for each row of the band.
    pub(crate) weight: u32,
    /// Which lattice row, as an index into the machine's `cached_rows`.
    pub(crate) row: u32,
    /// From that row's start to the values of one of its row functions.
    pub(crate) offset: u32,
}

/// The values of the row whose change calls for some work again. With none, every block does.
pub(crate) struct Triggers(pub(crate) SmallVec<[u32; 3]>);

/// Steps whose results serve many blocks.
pub(crate) struct HeldSteps {
    pub(crate) triggers: Triggers,
    pub(crate) steps: Vec<Step>,
}

/// A step for one point, whose values are all scalars.
pub(crate) enum PointStep {
    Primitive(Primitive, [u32; 4], u32),
    Read(Read, [u32; 2], u32),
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
