//! A program as the interpreter runs it.
//!
//! All that a plan touches lies in one buffer of floats: first the scalars, then the registers and
//! the lattices' rows. Places in it are offsets.

use smallvec::SmallVec;

use crate::Uniforms;
use crate::noise::{Kernel, Slot};
use crate::number::Scalar;
use crate::program::{Primitive, Source};

/// Every run of samples is padded to a multiple of this.
pub(super) const GRAIN: usize = 64;

/// Where a step finds an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operand {
    /// A float for each sample.
    Register(u32),
    /// One float for all.
    Scalar(u32),
    /// A float for each row of a grid, of which the current row's serves all its samples.
    PerRow(u32),
}

impl Operand {
    pub(super) const ZERO: Self = Self::Scalar(0);
    pub(super) const ONE: Self = Self::Scalar(1);
    /// Where a lattice puts the y and z of the row of sites that it is about to draw.
    pub(super) const SITE: [u32; 2] = [2, 3];
    /// The scalars above.
    pub(super) const RESERVED: usize = 4;
}

pub(super) enum Step {
    Primitive { primitive: Primitive, operands: [Operand; 4], result: u32 },
    Call(Box<Call>),
    Sum(Box<Sum>),
}

/// A fused kernel, with the multiplications on either side of it.
pub(super) struct Call {
    pub(super) kernel: Kernel,
    pub(super) arguments: [Operand; Slot::COUNT],
    /// Multiplies the position. None is a register.
    pub(super) scale: [Operand; 3],
    pub(super) results: [Option<Weighted>; 4],
}

/// `register = result × weight + addend`. The weight is not a register.
#[derive(Clone, Copy)]
pub(super) struct Weighted {
    pub(super) weight: Operand,
    pub(super) addend: Operand,
    pub(super) register: u32,
}

/// `result = Σ weight × row`, with the sums kept in the CPU's registers. No weight is a register.
pub(super) struct Sum {
    pub(super) terms: Vec<(Operand, Row)>,
    pub(super) result: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Row {
    Operand(Operand),
    /// One of a lattice's row functions, at an offset down and in depth from the current cell.
    Lattice {
        lattice: u32,
        function: u32,
        offset: [i8; 2],
    },
}

/// A lattice on a grid. Each row of its sites is drawn once, spread over the columns by each row
/// function, and kept while the walk is within reach of it.
pub(super) struct Lattice {
    /// Draws the sites at `columns` into the plan's table.
    pub(super) sites: Call,
    /// The sample's cell. The first is a register, and the others are not.
    pub(super) cell: [Operand; 3],
    /// The least offset of a tap along x, and the number of offsets from there.
    pub(super) taps: (i8, usize),
    pub(super) functions: Vec<RowFunction>,
    /// The rows kept, down and in depth. Both are powers of two.
    pub(super) ring: [usize; 2],
    /// Where its working state starts. See [`super::lattice::Layout`].
    pub(super) state: usize,
}

/// A sum over taps: each one's offset along x, the site's result that it takes, and its weight.
pub(super) type RowFunction = SmallVec<[(i8, u8, Operand); 4]>;

/// Steps that run again only when one of `triggers`, which are per row, has changed.
pub(super) struct Held {
    pub(super) triggers: SmallVec<[u32; 3]>,
    pub(super) steps: Vec<Step>,
}

/// How to work out one scalar from those before it.
pub(super) enum ScalarStep {
    Bits(u32),
    Source(Source),
    Primitive(Primitive, [u32; 4]),
}

#[derive(Default)]
pub(super) struct Plan {
    /// The samples in a register.
    pub(super) lanes: usize,
    /// The floats in the whole buffer.
    pub(super) size: usize,
    pub(super) scalar_steps: Vec<ScalarStep>,
    pub(super) uses_footprint: bool,
    /// The register for each part of a point, if it is used.
    pub(super) inputs: Vec<Option<u32>>,
    /// Run once for a band, with a lane for each row.
    pub(super) row_steps: Vec<Step>,
    /// Run once for a strip of columns.
    pub(super) column_steps: Vec<Step>,
    pub(super) held: Vec<Held>,
    pub(super) sample_steps: Vec<Step>,
    pub(super) lattices: Vec<Lattice>,
    pub(super) channels: Vec<Operand>,
}

impl Plan {
    /// The start of the buffer.
    pub(super) fn scalars(&self, uniforms: &Uniforms) -> Vec<f32> {
        let mut scalars = Vec::with_capacity(Operand::RESERVED + self.scalar_steps.len());
        scalars.extend([0.0, 1.0, 0.0, 0.0]);
        for step in &self.scalar_steps {
            scalars.push(match *step {
                ScalarStep::Bits(bits) => f32::from_bits(bits),
                ScalarStep::Source(source) => uniforms.get(source),
                ScalarStep::Primitive(primitive, operands) => {
                    primitive.apply(operands.map(|at| Scalar(scalars[at as usize]))).0
                }
            });
        }
        scalars
    }
}
