//! The 4 × 4 sites around a grain, a lane for each, and which of them matter within its bounding box.
//!
//! With the box's centre as the origin, a point `p` is nearer than `q` to the sample `s` by
//! `|q|² − |p|² − 2 s·(q − p)` in squared distance. That is linear in `s`, so its extremes over the
//! box are exact. Divided by `|q − p|`, it is twice the distance to the edge between the two.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use matgraph_ir::noise::{self, Listed, Slot};
use matgraph_ir::number::{Scalar, unrolled};

use crate::plan::{Searches, SiteTable};
use crate::run::{Grain, Machine};

/// The sites along each side. They are numbered down each column in turn.
const SIDE: usize = 4;

/// Far more than a squared distance can be out by through rounding.
const ROUNDING: f32 = 2e-5;

/// A box with less room than this to the window's border would seldom be settled.
const LEAST_CLEARANCE: f32 = 0.7;

/// In cells. Further out, a float's steps are too coarse for [`ROUNDING`].
const FARTHEST: f32 = 1e6;

/// The first cell of the sites that were hashed last. They are a window high, and wider.
pub(super) struct Table([f32; 2]);

impl Table {
    pub(super) const EMPTY: Self = Self([f32::NAN; 2]);
    const COLUMNS: usize = SiteTable::SITES / SIDE;

    /// The first site of the window whose first cell is `origin`, after hashing the table anew if need be.
    #[inline(always)]
    fn find<S: Simd>(
        &mut self,
        machine: &mut Machine<S>,
        table: &SiteTable,
        origin: [f32; 2],
    ) -> usize {
        let column = origin[0] - self.0[0];
        if origin[1] == self.0[1] && (0.0..=(Self::COLUMNS - SIDE) as f32).contains(&column) {
            return column as u8 as usize * SIDE;
        }
        self.0 = origin;
        machine.hash_table(table, origin, SiteTable::SITES, |site| [site / SIDE, site % SIDE]);
        0
    }
}

/// A grain's bounding box, and the window around it.
pub(super) struct Bounds {
    /// The window's first cell.
    origin: [f32; 2],
    /// The box's centre, from there.
    center: [f32; 2],
    size: [f32; 2],
    /// The least distance from the box to a cell outside the window.
    clearance: f32,
}

impl Bounds {
    /// From the samples' xs and ys. `None` if they are too far apart.
    #[inline(always)]
    pub(super) fn of<S: Simd>(position: [Grain<S>; 2]) -> Option<Self> {
        let ([mut origin, mut center, mut size], mut room) = ([[0.0; 2]; 3], [0.0; 2]);
        unrolled!(axis in 2 => {
            let [low, high] = position[axis].extremes();
            origin[axis] = (0.5 * (low + high) - 1.5).floor();
            let (low, high) = (low - origin[axis], high - origin[axis]);
            room[axis] = if low < SIDE as f32 - high { low } else { SIDE as f32 - high };
            (center[axis], size[axis]) = (0.5 * (low + high), high - low);
        });
        let fits = |axis: usize| (room[axis] > LEAST_CLEARANCE) & (origin[axis].abs() < FARTHEST);
        let clearance = if room[0] < room[1] { room[0] } else { room[1] } - ROUNDING;
        (fits(0) & fits(1)).then_some(Self { origin, center, size, clearance })
    }
}

/// The sites that each search must consider in one grain.
pub(super) struct Shortlists {
    origin: [f32; 2],
    /// The two numbers of each site in the window.
    random: [[f32; 16]; 2],
    /// For each search, a bit for each site.
    chosen: [u16; 3],
    pub(super) clearance: f32,
}

impl Shortlists {
    #[inline(always)]
    pub(super) fn new<S: Simd>(
        machine: &mut Machine<S>,
        searches: &Searches,
        table: &mut Table,
        bounds: &Bounds,
    ) -> Self {
        let Bounds { origin, center, size, clearance } = *bounds;
        let (simd, start) = (machine.simd, table.find(machine, &searches.table, origin));
        let spread = noise::point_spread(Scalar(
            machine.scalar(searches.table.sites.arguments[Slot::Jitter as usize]),
        ))
        .0;
        let (mut random, mut points) = ([[0.0; 16]; 2], [f32x16::splat(simd, 0.0); 2]);
        unrolled!(axis in 2 => {
            random[axis].copy_from_slice(&machine.memory[searches.table.numbers(axis) + start..][..16]);
            let middles = f32x16::from_fn(simd, |site| [site / SIDE, site % SIDE][axis] as f32 + 0.5);
            points[axis] = f32x16::from_slice(simd, &random[axis]).mul_add(spread, middles - center[axis]);
        });
        let window =
            Window { points, squares: points[0].mul_add(points[0], points[1] * points[1]), size };
        let mut chosen = [window.may_be_nearest(); 3];
        if searches.calls[1].is_some() {
            chosen[1] |= window.may_be_second();
        }
        if searches.calls[2].is_some() {
            chosen[2] = window.may_be_across(chosen[0]);
        }
        Self { origin, random, chosen, clearance }
    }

    /// The sites for the search with this number, row by row.
    #[inline(always)]
    pub(super) fn list<'a>(&self, search: usize, list: &'a mut [Listed; 16]) -> &'a [Listed] {
        const STEPS: [f32; SIDE] = [0.0, 1.0, 2.0, 3.0];
        // Two swaps transpose the 4 × 4 bits.
        let swap = |bits: u16, mask: u16, by: u16| {
            let moved = (bits ^ bits >> by) & mask;
            bits ^ moved ^ moved << by
        };
        let (mut by_row, mut length) = (swap(swap(self.chosen[search], 0x0a0a, 3), 0x00cc, 6), 0);
        while by_row != 0 {
            let at = by_row.trailing_zeros() as usize % 16;
            let (column, row) = (at % SIDE, at / SIDE);
            list[length % 16] = Listed {
                cell: [self.origin[0] + STEPS[column], self.origin[1] + STEPS[row]],
                random: [self.random[0][column * SIDE + row], self.random[1][column * SIDE + row]],
            };
            (by_row, length) = (by_row & (by_row - 1), length + 1);
        }
        &list[..length]
    }
}

struct Window<S: Simd> {
    /// The sites' points, from the box's centre.
    points: [f32x16<S>; 2],
    /// The squares of their distances from there.
    squares: f32x16<S>,
    /// The box's width and height.
    size: [f32; 2],
}

impl<S: Simd> Window<S> {
    /// How much further each point is than this site's in squared distance, at the box's centre; the
    /// most that this changes within the box; and the squared distance between the two.
    #[inline(always)]
    fn against(&self, site: usize) -> [f32x16<S>; 3] {
        let (x, y) = (self.points[0] - self.points[0][site], self.points[1] - self.points[1][site]);
        let change = x.abs().mul_add(self.size[0], y.abs().mul_add(self.size[1], ROUNDING));
        [self.squares - self.squares[site], change, x.mul_add(x, y * y)]
    }

    /// A bit for each site that the one with the least of `squares` does not beat all over the box.
    #[inline(always)]
    fn unbeaten(&self, squares: f32x16<S>) -> u16 {
        let best =
            squares.simd_eq(squares.reduce_min()).to_bitmask().trailing_zeros() as usize % 16;
        let [gap, change, _] = self.against(best);
        gap.simd_le(change).to_bitmask() as u16
    }

    #[inline(always)]
    fn may_be_nearest(&self) -> u16 {
        self.unbeaten(self.squares)
    }

    /// With those that [may be nearest](Self::may_be_nearest), the sites that may be second.
    #[inline(always)]
    fn may_be_second(&self) -> u16 {
        let is_nearest = self.squares.simd_eq(self.squares.reduce_min());
        self.unbeaten(is_nearest.select(self.squares + f32::MAX, self.squares))
    }

    /// The sites that may lie across the nearest edge of one of the cells of `nearest`.
    #[inline(always)]
    fn may_be_across(&self, mut nearest: u16) -> u16 {
        let mut across = 0;
        while nearest != 0 {
            let [gap, change, span] = self.against(nearest.trailing_zeros() as usize % 16);
            let (is_other, span) = (span.simd_gt(0.0), span.sqrt());
            let most = is_other.select((gap + change) / span, span + f32::MAX).reduce_min();
            across |= ((gap - change).simd_le(span * most) & is_other).to_bitmask() as u16;
            nearest &= nearest - 1;
        }
        across
    }
}
