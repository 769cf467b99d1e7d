//! The cached rows of a lattice, under one strip of a grid.
//!
//! Each row of sites is hashed once, spread over the strip's columns by each row function, and
//! cached while the walk is within reach of it.
//!
//! - Here, a strip starts: which sites do its columns read?
//! - `advance` follows the walk down, and finds the rows that are not cached yet.
//! - `fill` hashes and spreads one, with the help of `site_batch` for short rows.
//! - `blend` mixes the layers of a volume's lattice into the rows of one slice.

mod advance;
mod blend;
mod fill;
mod site_batch;

use fearless_simd::prelude::*;
use matgraph_ir::number::Number;

use crate::plan::{Lattice, LatticeShape, MOST_LANES};
use crate::run::Machine;
use crate::simd::{Lanes, shuffle};
use site_batch::BatchState;

/// Beyond about 2²³ cells from the origin, adding to a coordinate could round.
const FARTHEST: f32 = 8e6;

/// The floats in the narrowest vector.
const NARROWEST: usize = 4;

/// The bits of a lattice row's y and z.
type Tag = [u32; 2];

/// A NaN that no coordinate has, so it matches no row.
const NO_ROW: Tag = [u32::MAX; 2];

/// The largest ring along y: taps reach three cells either way, and a block three more.
const MOST_BLENDED_ROWS: usize = 16;

/// A whole number, whose low bits choose its slot in a ring buffer.
#[inline(always)]
fn ring_place(whole: f32) -> usize {
    // Adding 1.5 × 2⁵² moves them to the end of the mantissa, which is quicker than a cast.
    const SHIFT: f64 = 6_755_399_441_055_744.0;
    (f64::from(whole) + SHIFT).to_bits() as usize
}

/// What changes from strip to strip or from band to band.
#[repr(C, align(64))]
pub(super) struct LatticeState {
    /// For each column, the place of its site within its window, as a shuffle takes them.
    shuffles: [u32; MOST_LANES],
    /// For each vector of columns, the first site of its window.
    windows: [i32; MOST_LANES / NARROWEST],
    /// A bit for each row of the band, set if the next row is in another cell.
    changes: [u32; MOST_LANES / u32::BITS as usize],
    /// The rows in the band.
    band_rows: usize,
    /// The next row of the band at which the cell changes.
    next_change: usize,
    /// The sites in a lattice row.
    sites: usize,
    /// How far apart one column's taps are among those.
    tap_stride: usize,
    /// One less than the ring buffer's size along y.
    ring_mask: usize,
    /// The row in each slot of the ring buffer.
    tags: Vec<Tag>,
    /// The same for the blends, with the slice's z.
    blend_tags: [Tag; MOST_BLENDED_ROWS],
    batch: BatchState,
}

impl LatticeState {
    pub(super) fn new() -> Self {
        Self {
            shuffles: [0; _],
            windows: [0; _],
            changes: [0; _],
            band_rows: 0,
            next_change: 0,
            sites: 0,
            tap_stride: 0,
            ring_mask: 0,
            tags: Vec::new(),
            blend_tags: [NO_ROW; _],
            batch: BatchState::UNUSED,
        }
    }

    /// Makes room, so that walking this lattice allocates nothing.
    pub(super) fn reserve(&mut self, Lattice { shape, .. }: &Lattice) {
        self.tags.clear();
        self.tags.reserve(shape.layer * shape.ring[1]);
    }

    /// Works out which sites the strip's columns read, and forgets the last strip's rows.
    ///
    /// Where cells are at least as wide as samples, each site is hashed once, and a vector of
    /// columns takes its sites from one window by a shuffle. Elsewhere each tap of each column is
    /// hashed. Both give the same bits.
    #[inline(always)]
    pub(super) fn start_strip<S: Simd>(
        &mut self,
        lattice: &Lattice,
        machine: &mut Machine<S>,
        has_slices: bool,
    ) {
        machine.activity.instruction(lattice.shape.label);
        let (simd, cells, count) = (machine.simd, machine.fetch(lattice.cell_x), machine.count);
        let (memory, vector) = (&mut *machine.memory, Lanes::<S, 1>::VECTOR);
        let LatticeShape { taps: (first_tap, taps), ring, layer, .. } = lattice.shape;
        let ring_rows = if has_slices { layer } else { ring[0] };
        self.ring_mask = ring_rows - 1;
        self.tags.clear();
        self.tags.resize(ring_rows * ring[1], NO_ROW);
        self.blend_tags = [NO_ROW; _];

        let (mut least, mut greatest, mut is_dense) = (f32::INFINITY, f32::NEG_INFINITY, true);
        for lane in (0..count).step_by(vector) {
            let cell = cells.load::<S, 1>(simd, memory, lane);
            let window = cell.0[0].reduce_min();
            let index = cell - cell.constant(window);
            is_dense &= index.is_surely_less(cell.constant(vector as f32));
            (least, greatest) = (least.min(window), greatest.max(cell.0[0].reduce_max()));
            self.windows[lane / vector] = window as i32;
            self.set_shuffle(lane, index);
        }
        let counting = Lanes::<S, 1>([S::f32s::from_fn(simd, |lane| lane as f32)]);
        if is_dense && greatest - least <= count as f32 && least.abs() < FARTHEST {
            let first = least + f32::from(first_tap);
            (self.sites, self.tap_stride) = ((greatest - least) as usize + taps, 1);
            for site in (0..self.sites).step_by(vector) {
                (counting + counting.constant(first + site as f32))
                    .store(memory, lattice.columns + site);
            }
            self.windows[..count / vector].iter_mut().for_each(|window| *window -= least as i32);
            self.batch = BatchState::new(first, self.sites);
        } else {
            (self.sites, self.tap_stride) = (taps * count, count);
            for lane in (0..count).step_by(vector) {
                let cell = cells.load::<S, 1>(simd, memory, lane);
                for tap in 0..taps {
                    let column = cell + cell.constant(f32::from(first_tap) + tap as f32);
                    column.store(memory, lattice.columns + tap * count + lane);
                }
                self.windows[lane / vector] = lane as i32;
                self.set_shuffle(lane, counting);
            }
            self.batch = BatchState::UNUSED;
        }
    }

    /// Has the vector of columns from `lane` on take the sites at these places in its window.
    #[inline(always)]
    fn set_shuffle<S: Simd>(&mut self, lane: usize, index: Lanes<S, 1>) {
        shuffle::new(index).store_slice(&mut self.shuffles[lane..][..Lanes::<S, 1>::VECTOR]);
    }
}
