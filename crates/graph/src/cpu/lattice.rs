//! A lattice under a strip of a grid's columns.
//!
//! Each row of its sites is drawn once, spread over the columns by each row function, and kept
//! while the walk is within reach of it. Where cells are wider than samples, each site is drawn
//! once and spread by a permute. Where they are not, each tap of each column is drawn. Both give
//! the same bits.

mod draw;
mod follow;

use fearless_simd::prelude::*;
use smallvec::SmallVec;

use super::lanes::Lanes;
use super::machine::Machine;
use super::plan::{BLOCK, Call, GRAIN, Operand, PADDING, Single};
use super::sheet::{FARTHEST, Sheet};
use crate::number::Number;

/// No coordinate has these bits, so no row is taken for kept.
const NO_ROW: u32 = u32::MAX;

/// The rows whose changes of cell one word notes.
const MASK_ROWS: usize = 32;

/// Every window starts below this. Taking its start modulo this spares a bounds check.
pub(super) const WINDOWS: usize = 1024;

/// What the planner has found out about a lattice.
pub(super) struct Shape {
    /// The least offset of a tap along x, and the number of offsets from there.
    pub(super) taps: (i8, usize),
    /// The rows within reach, down and in depth. Both are powers of two.
    pub(super) ring: [usize; 2],
    /// The rows to keep down a layer when there are several slices, a power of two.
    pub(super) layer: usize,
    /// The offsets, down and in depth, of the rows that sums use.
    pub(super) rows: Vec<[i8; 2]>,
    /// Each is a sum over taps: an offset along x, which of the site's results, and a weight.
    pub(super) functions: Vec<SmallVec<[(i8, u8, Operand); 4]>>,
    /// The rows' weights in the sums.
    pub(super) weights: Vec<Single>,
}

/// A [`Shape`] with a place in the plan's buffer. Whole numbers are kept there as floats' bits.
pub(super) struct Lattice {
    shape: Shape,
    /// Draws the sites at `columns` into the plan's table.
    sites: Call,
    /// In 2D, draws several rows of them.
    sheet: Option<Sheet>,
    cell_x: Operand,
    /// The cell's y and z.
    cell: [Single; 2],
    /// Holds a [`Header`], then where each of the shape's rows lies for each row of a block.
    header: usize,
    /// A bit for each row of the band, set if the next is in another cell.
    changes: usize,
    /// The y and z of each row that is kept.
    tags: usize,
    /// For each vector of columns, the first site that it needs.
    windows: usize,
    /// For each column, the bytes of its site within that window.
    permutation: usize,
    /// The x of each site.
    columns: usize,
    /// For each kept row, each row function's values.
    kept: usize,
    row_stride: usize,
}

/// What changes from strip to strip or band to band.
enum Header {
    /// The sites in a row.
    Sites,
    /// How far apart one column's taps are among the sites.
    TapStride,
    /// One less than the rows that are kept down a layer.
    DownMask,
    /// The next row of the band at which the cell changes.
    NextChange,
    /// The rows in the band.
    BandRows,
    Rows,
}

/// The most sites in a row, with room for a vector to overrun.
pub(super) fn site_capacity(taps: usize, lanes: usize) -> usize {
    taps * lanes + 2 * GRAIN
}

fn word(number: usize) -> f32 {
    f32::from_bits(number as u32)
}

impl Lattice {
    /// Takes its place at `sheet` and from `end` on. `sites` has the cell as its position.
    pub(super) fn new(
        mut sites: Call,
        mut shape: Shape,
        lanes: usize,
        sheet: usize,
        end: &mut usize,
    ) -> Self {
        shape.layer = shape.layer.max(shape.ring[0]);
        let (slots, row_stride) = (shape.layer * shape.ring[1], lanes + PADDING);
        let mut take = |floats: usize| std::mem::replace(end, (*end + floats).next_multiple_of(16));
        let header = take(Header::Rows as usize + BLOCK * shape.rows.len());
        let [changes, tags, windows, permutation] =
            [lanes / MASK_ROWS, 2 * slots, lanes / 4, lanes].map(&mut take);
        let columns = take(site_capacity(shape.taps.1, lanes));
        let kept = take(slots * shape.functions.len() * row_stride);

        let (cell_x, cell) =
            (sites.arguments[0], [1, 2].map(|axis| Single::new(sites.arguments[axis])));
        sites.arguments[0] = Operand::Register(columns as u32);
        sites.arguments[1..3].copy_from_slice(&Operand::SITE.map(Operand::Scalar));
        let sites = Call::new(sites.kernel, sites.arguments, sites.scale, sites.results);
        Self {
            shape,
            sheet: (sites.kernel.domain.dimensions() == 2).then(|| Sheet::new(&sites, sheet)),
            sites,
            cell_x,
            cell,
            header,
            changes,
            tags,
            windows,
            permutation,
            columns,
            kept,
            row_stride,
        }
    }

    /// The base and offset of a [`Term`](super::plan::Term) for one function of one row.
    pub(super) fn place(&self, row: usize, function: usize) -> (u32, u32) {
        (
            (self.header + Header::Rows as usize + BLOCK * row) as u32,
            (function * self.row_stride) as u32,
        )
    }
}

impl<S: Simd> Machine<'_, S> {
    #[inline(always)]
    fn header(&self, lattice: &Lattice, field: Header) -> usize {
        self.memory[lattice.header + field as usize].to_bits() as usize
    }

    #[inline(always)]
    fn set_header(&mut self, lattice: &Lattice, field: Header, number: usize) {
        self.memory[lattice.header + field as usize] = word(number);
    }

    /// Works out which sites the strip's columns need, and forgets the last strip's rows.
    #[inline(always)]
    pub(super) fn start_strip(&mut self, lattice: &Lattice, has_slices: bool) {
        let (simd, cells, count) = (self.simd, self.fetch(lattice.cell_x), self.count);
        let Shape { taps: (first_tap, taps), ring, layer, .. } = lattice.shape;
        let (down, vector) = (if has_slices { layer } else { ring[0] }, Lanes::<S, 1>::VECTOR);
        let memory = &mut *self.memory;
        memory[lattice.tags..][..2 * down * ring[1]].fill(f32::from_bits(NO_ROW));

        let (mut least, mut greatest, mut is_dense) = (f32::INFINITY, f32::NEG_INFINITY, true);
        for lane in (0..count).step_by(vector) {
            let cell = cells.load::<S, 1>(simd, memory, lane);
            let window = cell.0[0].reduce_min();
            let index = cell - cell.constant(window);
            is_dense &= index.is_surely_less(cell.constant(vector as f32));
            (least, greatest) = (least.min(window), greatest.max(cell.0[0].reduce_max()));
            memory[lattice.windows + lane / vector] = window;
            byte_indices(index).store(memory, lattice.permutation + lane);
        }
        let counting = Lanes::<S, 1>([S::f32s::from_fn(simd, |lane| lane as f32)]);
        let (sites, tap_stride) =
            if is_dense && greatest - least <= count as f32 && least.abs() < FARTHEST {
                let sites = (greatest - least) as usize + taps;
                for site in (0..sites).step_by(vector) {
                    let first = least + f32::from(first_tap) + site as f32;
                    (counting + counting.constant(first)).store(memory, lattice.columns + site);
                }
                for window in &mut memory[lattice.windows..][..count / vector] {
                    *window = word((*window - least) as usize);
                }
                (sites, 1)
            } else {
                for lane in (0..count).step_by(vector) {
                    let cell = cells.load::<S, 1>(simd, memory, lane);
                    for tap in 0..taps {
                        let column = cell + cell.constant(f32::from(first_tap) + tap as f32);
                        column.store(memory, lattice.columns + tap * count + lane);
                    }
                    memory[lattice.windows + lane / vector] = word(lane);
                    byte_indices(counting).store(memory, lattice.permutation + lane);
                }
                (taps * count, count)
            };
        if let Some(sheet) = &lattice.sheet {
            sheet.start_strip(
                memory,
                (tap_stride == 1).then_some((least + f32::from(first_tap), sites)),
            );
        }
        self.set_header(lattice, Header::Sites, sites);
        self.set_header(lattice, Header::TapStride, tap_stride);
        self.set_header(lattice, Header::DownMask, down - 1);
    }
}

/// The four bytes of the float at each whole `index`, as a permute takes them.
#[inline(always)]
fn byte_indices<N: Number>(index: N) -> N {
    index.to_word().word_multiply(index.word(0x0404_0404)).word_add(index.word(0x0302_0100))
}
