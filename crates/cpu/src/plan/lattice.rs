//! Where a separable noise's lattice keeps its sites and its cached rows.

use matgraph_ir::code::Value;
use smallvec::SmallVec;

use super::{Call, Operand, PADDING, RowScalar, Term, Weighted};
use crate::simd::WIDEST_GRAIN;

/// A *window* is the vector of sites that one vector of columns reads. Every window starts below
/// this, and taking its start modulo this spares a bounds check.
pub(crate) const WINDOWS: usize = 1024;

/// `weight × site`, in a row function.
pub(crate) struct Tap {
    /// The site's offset along x, counted from the least.
    pub(crate) column: u8,
    /// Which of its numbers.
    pub(crate) result: u8,
    /// The register with a weight for each column.
    pub(crate) weight: u32,
}

/// What the sums read of a lattice.
pub(crate) struct LatticeShape {
    /// The instruction that a profile charges its work to.
    pub(crate) label: Value,
    /// The least offset of a tap along x, and the number of offsets from there.
    pub(crate) taps: (i8, usize),
    /// The size of the ring buffer of cached rows, along y and z. Both are powers of two.
    pub(crate) ring: [usize; 2],
    /// The same along y for a grid of several slices, each of which reads the same rows again.
    pub(crate) layer: usize,
    /// The offsets from the sample's cell, along y and z, of the rows that sums use.
    pub(crate) rows: Vec<[i8; 2]>,
    /// The number of the first of those among all lattices' rows.
    pub(crate) first_row: usize,
    /// The row functions.
    pub(crate) functions: Vec<SmallVec<[Tap; 4]>>,
    /// The least offset of a tap along z, and the number of offsets from there.
    pub(crate) depths: (i8, usize),
    /// If there are any, the sums read these. A share is a layer, counted from the least offset, one of
    /// its row functions, and a weight.
    pub(crate) blends: Vec<SmallVec<[(usize, usize, RowScalar); 4]>>,
    /// What must not change within a block: the z of the slice if there are blends, or else of the cell.
    pub(crate) slice: RowScalar,
    /// The rows' weights in the sums.
    pub(crate) weights: Vec<RowScalar>,
}

/// A [`LatticeShape`] with a place in the plan's buffer.
pub(crate) struct Lattice {
    pub(crate) shape: LatticeShape,
    /// Hashes one row of sites, at `columns`, into the table that all lattices share.
    pub(crate) sites: Call,
    /// In 2D, hashes several rows of them.
    pub(crate) batch: Option<SiteBatch>,
    /// The x of each column's cell.
    pub(crate) cell_x: Operand,
    /// The y and z of each row's cell.
    pub(crate) cell: [RowScalar; 2],
    /// Where the x of each site in a row lies.
    pub(crate) columns: usize,
    /// Where the ring buffer starts. Each of its slots has the values of every row function.
    pub(crate) cache: usize,
    /// Where the ring buffer of blends starts.
    pub(crate) blended: usize,
    /// Where the first lattice's part of the buffer starts, which is after all that sums write.
    pub(crate) first_cache: usize,
    /// From one row function's values to the next.
    pub(crate) function_stride: usize,
}

/// The most sites in a row, with room for a vector to overrun.
pub(super) fn site_capacity(taps: usize, lanes: usize) -> usize {
    taps * lanes + WIDEST_GRAIN
}

impl Lattice {
    /// Takes its place at `batch` and from `end` on. `sites` has the cell as its position.
    pub(super) fn new(
        mut sites: Call,
        mut shape: LatticeShape,
        lanes: usize,
        batch: usize,
        first_cache: usize,
        end: &mut usize,
    ) -> Self {
        shape.layer = shape.layer.max(shape.ring[0]);
        let (slots, function_stride) = (shape.layer * shape.ring[1], lanes + PADDING);
        let mut take = |floats: usize| std::mem::replace(end, (*end + floats).next_multiple_of(16));
        let columns = take(site_capacity(shape.taps.1, lanes));
        let cache = take(slots * shape.functions.len() * function_stride);
        let blended = take(shape.ring[0] * shape.blends.len() * function_stride);

        let cell_x = sites.arguments[0];
        let cell = [1, 2].map(|axis| RowScalar::new(sites.arguments[axis]));
        sites.arguments[0] = Operand::Register(columns as u32);
        sites.arguments[1..3].copy_from_slice(&Operand::SITE.map(Operand::Scalar));
        let sites = Call::new(sites.kernel, sites.arguments, sites.placement, sites.results);
        let batch = (sites.kernel.domain.dimensions() == 2).then(|| SiteBatch::new(&sites, batch));
        Self {
            shape,
            sites,
            batch,
            cell_x,
            cell,
            columns,
            cache,
            blended,
            first_cache,
            function_stride,
        }
    }

    /// `weight` times one function of one of the shape's rows.
    pub(super) fn term(&self, weight: u32, row: usize, function: usize) -> Term {
        let (row, offset) = (self.shape.first_row + row, function * self.function_stride);
        Term { weight, row: row as u32, offset: offset as u32 }
    }
}

/// Several short rows of a 2D lattice's sites, hashed in one call. A call costs far more than the
/// few sites under a narrow strip do.
pub(crate) struct SiteBatch {
    /// Hashes them.
    pub(crate) sites: Call,
    /// Where their xs lie. Their ys and up to three results follow.
    pub(crate) start: usize,
}

impl SiteBatch {
    /// The most sites in a batch.
    pub(crate) const SITES: usize = 128;
    /// The floats that it takes.
    pub(super) const SIZE: usize = 5 * Self::SITES + PADDING;

    fn new(sites: &Call, start: usize) -> Self {
        let register = |index: usize| Operand::Register((start + index * Self::SITES) as u32);
        let mut arguments = sites.arguments;
        arguments[..2].copy_from_slice(&[register(0), register(1)]);
        let results = std::array::from_fn(|index| {
            Some(Weighted { register: register(2 + index), ..sites.results[index]? })
        });
        let mut sites = Call::new(sites.kernel, arguments, sites.placement, results);
        // A plain call for sites takes y as a scalar.
        sites.is_plain = false;
        Self { sites, start }
    }
}
