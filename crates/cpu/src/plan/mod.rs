//! A program as the interpreter runs it.
//!
//! Every value that a plan computes lies in one buffer of floats, and is named by its offset:
//!
//! ```text
//! │ scalars │ registers │ site batches │ site table │ each lattice's cached rows │ packed rows │
//! ```
//!
//! `select` chooses the steps, `stages` sorts them by rate, `allocate` gives their values
//! registers, and `places` turns those into offsets. `point` does the same for a single point.

mod allocate;
mod lattice;
mod packed_rows;
mod places;
mod point;
mod scalars;
mod select;
mod stages;
mod step;

use matgraph_ir::code::Value;

pub(crate) use lattice::{Lattice, LatticeShape, SiteBatch, WINDOWS};
pub(crate) use packed_rows::PackedRows;
pub(crate) use scalars::Change;
use scalars::Scalars;
pub(crate) use step::{
    Call, HeldSteps, Operand, Operation, PointStep, RowScalar, Step, Term, Weighted, WeightedRows,
};

/// The most samples in a register.
pub(crate) const MOST_LANES: usize = 512;

/// The rows of a grid whose sums and searches are worked out together, to share their work.
pub(crate) const BLOCK: usize = 4;

/// The floats between registers, so that they do not all fall in the same cache sets.
pub(crate) const PADDING: usize = 16;

#[derive(Default)]
pub(crate) struct Plan {
    /// The samples in a register.
    pub(crate) lanes: usize,
    /// The floats in the whole buffer.
    pub(crate) size: usize,
    pub(crate) scalars: Scalars,
    /// The register for each part of a point, if it is used.
    pub(crate) inputs: Vec<Option<u32>>,
    /// Run once for a band, with a lane for each row.
    pub(crate) row_steps: Vec<Step>,
    /// Run once for a strip of columns.
    pub(crate) column_steps: Vec<Step>,
    /// Run once for a block of rows.
    pub(crate) block_sums: Vec<WeightedRows>,
    /// Voronoi searches, likewise, each with its label.
    pub(crate) block_searches: Vec<(Call, Value)>,
    /// Run for a row whose cell has changed.
    pub(crate) held: Vec<HeldSteps>,
    /// Run for each row, or for each register of points.
    pub(crate) sample_steps: Vec<Step>,
    /// The sample steps for a narrow strip.
    pub(crate) packed_rows: Option<PackedRows>,
    /// In a plan for one point, these are the only steps.
    pub(crate) point_steps: Vec<PointStep>,
    /// The lattices of the separable noises.
    pub(crate) lattices: Vec<Lattice>,
    /// `None` for a channel that its sum writes.
    pub(crate) channels: Vec<Option<Operand>>,
}

impl Plan {
    /// The columns in a grid's strip. A power of two divides the usual sizes evenly.
    pub(crate) fn strip_width(&self) -> usize {
        1 << self.lanes.ilog2()
    }

    /// From one register to the next.
    #[inline(always)]
    pub(crate) fn stride(&self) -> usize {
        self.lanes + PADDING
    }
}
