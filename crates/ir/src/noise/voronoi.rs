//! Voronoi searches. They return points, which change only in steps, so the distances that a node
//! works out from them have derivatives of every order without a second search.

use super::Slot;
use super::hash::SIGNED_UNIT;
use super::lattice::{Formula, Lattice, LatticePoint, Layout, Site, SiteHash, dot, locate};
use crate::number::{Lifted, Number, lesser, unrolled};

/// How distance is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Metric {
    /// In a straight line.
    Euclidean,
    /// The sum along the axes.
    Manhattan,
    /// The greatest along any axis.
    Chebyshev,
}

/// Which point to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Search {
    /// The nearest: F1.
    Nearest,
    /// The second nearest: F2.
    Second,
    /// The one across the nearest straight edge of the nearest point's cell.
    Edge,
}

impl Metric {
    /// The distance that `offset` spans, squared if it is Euclidean.
    #[inline(always)]
    pub fn measure<N: Number>(self, offset: &[N]) -> N {
        let mut total =
            if self == Self::Euclidean { offset[0] * offset[0] } else { offset[0].abs() };
        for &part in &offset[1..] {
            total = match self {
                Self::Euclidean => part.mul_add(part, total),
                Self::Manhattan => part.abs() + total,
                Self::Chebyshev => part.abs().max(total),
            };
        }
        total
    }
}

#[derive(Clone, Copy)]
pub(super) struct Point;

impl SiteHash for Point {
    const PARTS: usize = 3;

    fn site(self) -> Site {
        Site::Point
    }

    #[inline(always)]
    fn hash_site<N: Number, L: Layout>(self, point: &LatticePoint<N>, seed: N) -> [N; 3] {
        // Stream 0 is the cell's id.
        let [x, y, z] =
            [point.random::<L>(seed, 1), point.random::<L>(seed, 2), point.random::<L>(seed, 3)];
        [x.to_float(), y.to_float(), z.to_float()]
    }
}

/// A [`Search`] by the usual metric, compiled with those choices known.
#[derive(Clone, Copy)]
pub(super) struct Euclidean<const SEARCH: usize>;

impl<const SEARCH: usize> Formula for Euclidean<SEARCH> {
    const EXTRA_SLOTS: usize = if SEARCH == Search::Nearest as usize { 1 } else { 4 };
    const SHARES_ROWS: bool = true;
    const RESULTS: usize = 3;

    #[inline(always)]
    fn evaluate<N: Number, L: Layout, T: Lifted<N>>(
        self,
        lattice: &Lattice<'_, N, L>,
        position: [T; 3],
    ) -> [T; 3] {
        let search =
            Voronoi(Metric::Euclidean, [Search::Nearest, Search::Second, Search::Edge][SEARCH]);
        if const { L::AXES == 2 && !L::ANIMATED && !N::IS_TRACED } {
            search.find::<N, L, T, true>(lattice, position)
        } else {
            search.find::<N, L, T, false>(lattice, position)
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Voronoi(pub(super) Metric, pub(super) Search);

impl Formula for Voronoi {
    const EXTRA_SLOTS: usize = 4;
    const RESULTS: usize = 3;

    #[inline(always)]
    fn evaluate<N: Number, L: Layout, T: Lifted<N>>(
        self,
        lattice: &Lattice<'_, N, L>,
        position: [T; 3],
    ) -> [T; 3] {
        self.find::<N, L, T, false>(lattice, position)
    }
}

impl Voronoi {
    /// Writing the nearest cells out lets them share their keys.
    #[inline(always)]
    fn find<N: Number, L: Layout, T: Lifted<N>, const IS_UNROLLED: bool>(
        self,
        lattice: &Lattice<'_, N, L>,
        [x, y, z]: [T; 3],
    ) -> [T; 3] {
        let (mut cell, mut within) = locate([x.plain(), y.plain(), z.plain()]);
        if let Some(row) = lattice.row {
            (cell[1], within[1]) = (row, y.plain() - row);
        }
        let scan = Scan { metric: self.0, search: self.1, lattice, cell, within };
        let (zero, half) = (cell[0].constant(0.0), cell[0].constant(0.5));

        // The neighbouring cells nearly always settle it: all other points are at least this far.
        let mut clearance = half;
        for part in &within[..L::AXES] {
            clearance = clearance.min(half - (*part - half).abs());
        }
        let clearance = clearance + half.constant(1.0);
        let mut best = if const { IS_UNROLLED } {
            scan.nearer_rows_first()
        } else {
            scan.around::<3>([zero; 3], -1.0)
        };
        if !best[0].is_surely_less(scan.least_key_beyond(clearance)) {
            let wider = if self.1 == Search::Nearest {
                // Exact: the sample's own cell holds a point nearer than any outside these.
                let [u, v, w] = within;
                scan.around::<4>([(u + half).floor(), (v + half).floor(), (w + half).floor()], -2.0)
            } else {
                scan.around::<5>([zero; 3], -2.0)
            };
            // Using the first result on both paths keeps the optimiser from putting off its
            // selections until after the branch, with every key held in memory meanwhile.
            best = if const { N::IS_TRACED } { wider } else { lesser(wider, best) };
        }
        [T::lift(best[1]), T::lift(best[2]), T::lift(best[3])]
    }
}

struct Scan<'a, N, L> {
    metric: Metric,
    search: Search,
    lattice: &'a Lattice<'a, N, L>,
    cell: [N; 3],
    within: [N; 3],
}

impl<N: Number, L: Layout> Scan<'_, N, L> {
    /// The best key and its point, among `WIDTH` cells an axis from `origin + first`.
    #[inline(always)]
    fn around<const WIDTH: usize>(&self, origin: [N; 3], first: f32) -> [N; 4] {
        macro_rules! along {
            ($axis:expr, |$step:ident| $body:expr) => {
                origin[0].least::<WIDTH>(
                    first,
                    #[inline(always)]
                    |step| {
                        let $step = if WIDTH == 4 { origin[$axis] + step } else { step };
                        $body
                    },
                )
            };
        }
        if const { L::AXES == 2 } {
            along!(1, |y| along!(0, |x| self.candidate([x, y, y])))
        } else {
            along!(2, |z| along!(1, |y| along!(0, |x| self.candidate([x, y, z]))))
        }
    }

    /// [`Self::around`] for 3 × 3 cells, without the rows that are too far off to matter.
    #[inline(always)]
    fn nearer_rows_first(&self) -> [N; 4] {
        let v = self.within[1];
        let mut best = self.row(0.0);
        // The other searches look further, and seldom could skip a row.
        let may_skip = self.search == Search::Nearest;
        if !(may_skip && best[0].is_surely_less(self.least_key_beyond(v))) {
            best = lesser(self.row(-1.0), best);
        }
        if !(may_skip && best[0].is_surely_less(self.least_key_beyond(v.constant(1.0) - v))) {
            best = lesser(best, self.row(1.0));
        }
        best
    }

    /// The best of three cells side by side.
    #[inline(always)]
    fn row(&self, y: f32) -> [N; 4] {
        let y = self.cell[0].constant(y);
        let left = self.candidate([y.constant(-1.0), y, y]);
        let pair = lesser(left, self.candidate([y.constant(0.0), y, y]));
        lesser(pair, self.candidate([y.constant(1.0), y, y]))
    }

    #[inline(always)]
    fn nearest(&self) -> [N; 3] {
        let arguments = self.lattice.arguments;
        [arguments[Slot::NearestX], arguments[Slot::NearestY], arguments[Slot::NearestZ]]
    }

    /// The key and the point of the cell at `step` from the sample's.
    #[inline(always)]
    fn candidate(&self, step: [N; 3]) -> [N; 4] {
        let half = step[0].constant(0.5);
        let random = self.lattice.at(Point, add(self.cell, step), [false; 3]);
        // Just under half a cell, so that a point always rounds down to its own cell.
        let spread = self.lattice.arguments[Slot::Jitter] * half.constant(0.499_99 / SIGNED_UNIT);
        let mut point = step;
        unrolled!(axis in L::AXES => {
            point[axis] = random[axis].mul_add(spread, step[axis] + half);
        });
        let offset = subtract(point, self.within);
        let mut key = self.metric.measure(&offset[..L::AXES]);
        if self.search != Search::Nearest {
            let (nearest, across) = (self.nearest(), subtract(point, self.nearest()));
            let span = dot::<N, L>(across, across);
            if self.search == Search::Edge {
                // The square of twice the distance to the line halfway between the two points.
                let along = dot::<N, L>(add(offset, subtract(nearest, self.within)), across);
                key = along * along / span;
            }
            key = span.if_less(half.constant(1e-11), half.constant(1e9), key);
        }
        [key, point[0], point[1], point[2]]
    }

    /// The least key that a point at `distance` or more from the sample can have.
    #[inline(always)]
    fn least_key_beyond(&self, distance: N) -> N {
        if self.search != Search::Edge {
            return self.metric.measure(&[distance]);
        }
        let offset = subtract(self.nearest(), self.within);
        let gap = (distance - dot::<N, L>(offset, offset).sqrt()).max(distance.constant(0.0));
        gap * gap
    }
}

#[inline(always)]
fn add<N: Number>(a: [N; 3], b: [N; 3]) -> [N; 3] {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

#[inline(always)]
fn subtract<N: Number>(a: [N; 3], b: [N; 3]) -> [N; 3] {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}
