//! A program as the interpreter runs it.
//!
//! Every value that a plan computes lies in one buffer of floats, and is named by its offset:
//!
//! ```text
//! │ scalars │ site table │ registers │ site batches │ row of sites │ each lattice's cached rows │
//! ```
//!
//! `select` chooses the steps, `stages` sorts them by rate, `group` gathers them into chains and
//! under each `guard`, `allocate` gives their values registers, and `places` and `chain` turn those
//! into offsets and `link`s. `point` does the same for a single point.

mod allocate;
mod chain;
mod group;
mod guard;
mod lattice;
pub(crate) mod link;
mod places;
mod point;
mod scalars;
mod searches;
mod select;
mod site_table;
mod stages;
mod step;
mod taps;

use matgraph_ir::code::{Rate, Rates};

pub(crate) use lattice::{Lattice, LatticeShape, SiteBatch, Tap, WINDOWS};
pub(crate) use link::Link;
pub(crate) use scalars::Change;
use scalars::Scalars;
pub(crate) use searches::Searches;
pub(crate) use site_table::SiteTable;
pub(crate) use step::{
    Call, HeldSteps, Operand, Placement, PointStep, ReadResult, ReadStep, RowScalar, Step, Term,
    Triggers, Weighted, WeightedRows,
};

/// The most samples in a register, or in each row of a block.
pub(crate) const MOST_LANES: usize = 512;

/// The floats that can be read from the start of any cached row: the most lanes, and one more pass.
pub(crate) const ROW_WINDOW: usize = MOST_LANES + 64;

/// The rows of a grid that are worked out together.
pub(crate) const BLOCK: usize = 4;

/// The floats between registers, so that they do not all fall in the same cache sets.
pub(crate) const PADDING: usize = 16;

/// Whether values of this rate are worked out for a block of a grid's rows at once.
fn is_block(rates: &Rates, rate: Rate) -> bool {
    rates.is_on_grid() && rate.along_row && rate != Rate::COLUMN
}

#[derive(Default)]
pub(crate) struct Plan {
    /// The samples in a register.
    pub(crate) lanes: usize,
    /// The floats in the whole buffer.
    pub(crate) size: usize,
    pub(crate) scalars: Scalars,
    /// The register for each part of a point, if it is used.
    pub(crate) inputs: Vec<Option<u32>>,
    /// Each scalar that is a weight in a sum or a row function, and the register to fill with it.
    pub(crate) even_weights: Vec<[u32; 2]>,
    /// Run once for a band, with a lane for each row.
    pub(crate) row_steps: Vec<Step>,
    /// Run once for a strip of columns.
    pub(crate) column_steps: Vec<Step>,
    /// Run once for a block of rows.
    pub(crate) sums: Vec<WeightedRows>,
    /// Run for a block whose cell has changed.
    pub(crate) held: Vec<HeldSteps>,
    /// Run for each block, or for each register of points.
    pub(crate) sample_steps: Vec<Step>,
    /// In a plan for one point, these are the only steps.
    pub(crate) point_steps: Vec<PointStep>,
    /// The lattices of the separable noises.
    pub(crate) lattices: Vec<Lattice>,
    /// `None` for a channel that its sum writes.
    pub(crate) channels: Vec<Option<Operand>>,
}
