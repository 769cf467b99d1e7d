//! Voronoi searches. They return points, which change only in steps, so the distances that a node
//! works out from them have derivatives of every order without a second search.

use super::hash::{PointKey, SIGNED_UNIT};
use super::lattice::{
    Coordinate, Formula, Lattice, LatticePoint, Layout, Plane, Site, SiteHash, dot, locate,
};
use super::{Arguments, Slot};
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
        let key = PointKey::new::<L>(point, seed);
        let (x, y) = (key.random::<1>().to_float(), key.random::<2>().to_float());
        [x, y, if const { L::AXES == 3 } { key.random::<3>().to_float() } else { y }]
    }
}

/// Which search to make, by which metric. What is known when compiling leaves less code to build.
trait Query: Copy {
    /// The search, if it is known. The metric is then Euclidean.
    const KNOWN: Option<Search>;
    const IS_NEAREST: bool = matches!(Self::KNOWN, Some(Search::Nearest));
    const IS_EDGE: bool = matches!(Self::KNOWN, Some(Search::Edge));

    fn metric(self) -> Metric;
    fn search(self) -> Search;
}

/// Whether `$query` is for this search, as a constant where that is known.
macro_rules! is {
    ($query:expr, $constant:ident, $search:ident) => {
        const { Q::$constant }
        || const { Q::KNOWN.is_none() } && $query.search() == Search::$search
    };
}

/// A [`Search`], by its number, with the usual metric.
#[derive(Clone, Copy)]
pub(super) struct Euclidean<const SEARCH: usize>;

impl<const SEARCH: usize> Query for Euclidean<SEARCH> {
    const KNOWN: Option<Search> = Some([Search::Nearest, Search::Second, Search::Edge][SEARCH]);

    fn metric(self) -> Metric {
        Metric::Euclidean
    }

    fn search(self) -> Search {
        const { Self::KNOWN.unwrap() }
    }
}

impl<const SEARCH: usize> Formula for Euclidean<SEARCH> {
    const EXTRA_SLOTS: usize = if Self::IS_NEAREST { 1 } else { 4 };
    const RESULTS: usize = 3;

    #[inline(always)]
    fn evaluate<N: Number, L: Layout, T: Lifted<N>>(
        self,
        lattice: &Lattice<'_, N, L>,
        position: [T; 3],
    ) -> [T; 3] {
        find(self, lattice, position)
    }
}

/// Any search by any metric.
#[derive(Clone, Copy)]
pub(super) struct Voronoi(pub(super) Metric, pub(super) Search);

impl Query for Voronoi {
    const KNOWN: Option<Search> = None;

    fn metric(self) -> Metric {
        self.0
    }

    fn search(self) -> Search {
        self.1
    }
}

impl Formula for Voronoi {
    const EXTRA_SLOTS: usize = 4;
    const RESULTS: usize = 3;

    #[inline(always)]
    fn evaluate<N: Number, L: Layout, T: Lifted<N>>(
        self,
        lattice: &Lattice<'_, N, L>,
        position: [T; 3],
    ) -> [T; 3] {
        find(self, lattice, position)
    }
}

/// A search of only the neighbouring cells, for a shader to try first. Where they do not settle it,
/// its x is [`UNSETTLED`].
#[derive(Clone, Copy)]
pub(super) struct Neighbours {
    pub(super) query: Voronoi,
    /// Whether the cells are too many or too costly to write out.
    pub(super) in_loops: bool,
}

/// Further than any point that a search finds.
pub const UNSETTLED: f32 = 8.0;

impl Formula for Neighbours {
    fn evaluate<N: Number, L: Layout, T: Lifted<N>>(
        self,
        lattice: &Lattice<'_, N, L>,
        position: [T; 3],
    ) -> [T; 3] {
        let scan = Scan::new(self.query, lattice, position.map(T::plain));
        let [key, x, y, z] =
            if self.in_loops { scan.neighbours() } else { scan.nearer_rows_first() };
        [key.if_less(scan.least_key_outside(), x, x.constant(UNSETTLED)), y, z].map(T::lift)
    }
}

#[inline(always)]
fn find<Q: Query, N: Number, L: Layout, T: Lifted<N>>(
    query: Q,
    lattice: &Lattice<'_, N, L>,
    [x, y, z]: [T; 3],
) -> [T; 3] {
    let scan = Scan::new(query, lattice, [x.plain(), y.plain(), z.plain()]);
    let (within, half) = (scan.within, scan.spread.constant(0.5));
    let mut best = if const { Q::KNOWN.is_some() && L::AXES == 2 && !L::ANIMATED } {
        scan.nearer_rows_first()
    } else {
        scan.neighbours()
    };
    if !best[0].is_surely_less(scan.least_key_outside()) {
        let wider = if is!(query, IS_NEAREST, Nearest) {
            // Exact: the sample's own cell holds a point nearer than any outside these.
            let [u, v, w] = within;
            scan.around::<4>([(u + half).floor(), (v + half).floor(), (w + half).floor()], -2.0)
        } else if const { Q::KNOWN.is_some() && L::AXES == 2 } {
            scan.toward_open_sides(best[0])
        } else {
            scan.around::<5>([half.constant(0.0); 3], -2.0)
        };
        // Using the first result on both paths keeps the optimiser from putting off its
        // selections until after the branch, with every key held in memory meanwhile.
        best = if const { N::IS_TRACED } { wider } else { lesser(wider, best) };
    }
    [T::lift(best[1]), T::lift(best[2]), T::lift(best[3])]
}

/// From a site's numbers to its point's offset from the middle of its cell.
#[inline(always)]
pub fn point_spread<N: Number>(jitter: N) -> N {
    // Just under half a cell, so that a point always rounds down to its own cell.
    jitter * jitter.constant(0.499_99 / SIGNED_UNIT)
}

/// A cell of a plane whose point a search must consider.
#[derive(Clone, Copy, Default)]
pub struct Listed {
    /// Its x and y.
    pub cell: [f32; 2],
    /// The numbers of its [`Site::Point`].
    pub random: [f32; 2],
}

/// The Euclidean [`Search`] with the number `SEARCH`, in a plane, among only the cells in `list`.
///
/// It gives the same bits as the kernel, if the list has the right point and goes row by row. Cells
/// that were not considered for the list must be at least `clearance` away. `None` if one of those
/// could be the answer.
#[inline(always)]
pub fn search_list<N: Number, const SEARCH: usize>(
    arguments: &Arguments<N>,
    list: &[Listed],
    clearance: f32,
) -> Option<[N; 2]> {
    let (lattice, x, y) =
        (Lattice::<N, Plane<false>>::new(arguments), arguments[Slot::X], arguments[Slot::Y]);
    let scan = Scan::new(Euclidean::<SEARCH>, &lattice, [x, y, y]);
    let (first, rest) = list.split_first()?;
    let mut best = scan.listed(first);
    for listed in rest {
        best = lesser(best, scan.listed(listed));
    }
    let is_settled = best[0].is_surely_less(scan.least_key_beyond(x.constant(clearance)));
    is_settled.then_some([best[1], best[2]])
}

/// One search for one sample. It compares points by a *key*: the least is the one sought.
struct Scan<'a, Q, N, L> {
    query: Q,
    lattice: &'a Lattice<'a, N, L>,
    cell: [N; 3],
    within: [N; 3],
    /// See [`point_spread`].
    spread: N,
}

impl<'a, Q: Query, N: Number, L: Layout> Scan<'a, Q, N, L> {
    #[inline(always)]
    fn new(query: Q, lattice: &'a Lattice<'a, N, L>, position: [N; 3]) -> Self {
        let (cell, within) = locate::<N, L, N>(position);
        Self { query, lattice, cell, within, spread: point_spread(lattice.arguments[Slot::Jitter]) }
    }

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
            along!(1, |y| along!(0, |x| self.candidate_at([x, y, y])))
        } else {
            along!(2, |z| along!(1, |y| along!(0, |x| self.candidate_at([x, y, z]))))
        }
    }

    /// The best of the sample's cell and those that touch it. That nearly always settles it.
    #[inline(always)]
    fn neighbours(&self) -> [N; 4] {
        self.around::<3>([self.spread.constant(0.0); 3], -1.0)
    }

    /// The least key that a point outside those cells can have.
    #[inline(always)]
    fn least_key_outside(&self) -> N {
        let half = self.spread.constant(0.5);
        let mut clearance = half;
        unrolled!(axis in L::AXES => {
            clearance = clearance.min(half - (self.within[axis] - half).abs());
        });
        self.least_key_beyond(clearance + half.constant(1.0))
    }

    /// [`Self::around`] for 5 × 5 cells, without the sides that are too far off to beat `key`.
    #[inline(always)]
    fn toward_open_sides(&self, key: N) -> [N; 4] {
        let (mut first, mut last) = ([1; 2], [3; 2]);
        unrolled!(axis in 2 => {
            let [before, after] = [self.within[axis] + key.constant(1.0), key.constant(2.0) - self.within[axis]];
            first[axis] = usize::from(key.is_surely_less(self.least_key_beyond(before)));
            last[axis] = 4 - usize::from(key.is_surely_less(self.least_key_beyond(after)));
        });
        const STEPS: [f32; 5] = [-2.0, -1.0, 0.0, 1.0, 2.0];
        let mut columns = [self.lattice.coordinate::<0>(self.cell[0]); 5];
        for column in first[0]..last[0] + 1 {
            columns[column] =
                self.lattice.coordinate::<0>(self.cell[0] + key.constant(STEPS[column]));
        }
        let mut best = [key.constant(f32::MAX); 4];
        for &y in &STEPS[first[1]..last[1] + 1] {
            let y = key.constant(y);
            let row = self.lattice.coordinate::<1>(self.cell[1] + y);
            for column in first[0]..last[0] + 1 {
                best = lesser(
                    best,
                    self.candidate([columns[column], row, row], [y.constant(STEPS[column]), y, y]),
                );
            }
        }
        best
    }

    /// [`Self::around`] for 3 × 3 cells, without the rows that are too far off to matter.
    #[inline(always)]
    fn nearer_rows_first(&self) -> [N; 4] {
        let v = self.within[1];
        let x = self.cell[0];
        let columns = [
            self.lattice.coordinate::<0>(x + x.constant(-1.0)),
            self.lattice.coordinate::<0>(x),
            self.lattice.coordinate::<0>(x + x.constant(1.0)),
        ];
        let mut best = self.row(&columns, 0.0);
        // The other searches look further, and seldom could skip a row.
        if !(const { Q::IS_NEAREST } && best[0].is_surely_less(self.least_key_beyond(v))) {
            best = lesser(self.row(&columns, -1.0), best);
        }
        if !(const { Q::IS_NEAREST }
            && best[0].is_surely_less(self.least_key_beyond(v.constant(1.0) - v)))
        {
            best = lesser(best, self.row(&columns, 1.0));
        }
        best
    }

    /// The best of three cells side by side.
    #[inline(always)]
    fn row(&self, [left, middle, right]: &[Coordinate<N>; 3], y: f32) -> [N; 4] {
        let y = self.cell[0].constant(y);
        let row = self.lattice.coordinate::<1>(self.cell[1] + y);
        let left = self.candidate([*left, row, row], [y.constant(-1.0), y, y]);
        let pair = lesser(left, self.candidate([*middle, row, row], [y.constant(0.0), y, y]));
        lesser(pair, self.candidate([*right, row, row], [y.constant(1.0), y, y]))
    }

    #[inline(always)]
    fn nearest(&self) -> [N; 3] {
        let arguments = self.lattice.arguments;
        [arguments[Slot::NearestX], arguments[Slot::NearestY], arguments[Slot::NearestZ]]
    }

    /// The key and the point of the cell at `step` from the sample's.
    #[inline(always)]
    fn candidate_at(&self, step: [N; 3]) -> [N; 4] {
        self.candidate(self.lattice.point(add::<N, L>(self.cell, step)), step)
    }

    /// [`Self::candidate_at`] for a cell whose lattice point is known.
    #[inline(always)]
    fn candidate(&self, cell: LatticePoint<N>, step: [N; 3]) -> [N; 4] {
        self.judged(self.lattice.at(Point, cell), step)
    }

    /// [`Self::candidate_at`] for a cell whose numbers are known.
    #[inline(always)]
    fn listed(&self, Listed { cell, random }: &Listed) -> [N; 4] {
        let [x, y, _] = self.cell;
        self.judged(
            [x.constant(random[0]), y.constant(random[1]), y],
            [x.constant(cell[0]) - x, y.constant(cell[1]) - y, y],
        )
    }

    /// The key and the point of the cell at `step`, whose site has the numbers `random`.
    #[inline(always)]
    fn judged(&self, random: [N; 3], step: [N; 3]) -> [N; 4] {
        let (half, mut point) = (step[0].constant(0.5), step);
        unrolled!(axis in L::AXES => {
            point[axis] = random[axis].mul_add(self.spread, step[axis] + half);
        });
        let offset = subtract::<N, L>(point, self.within);
        let mut key = if const { Q::KNOWN.is_some() } {
            dot::<N, L>(offset, offset)
        } else {
            self.query.metric().measure(&offset[..L::AXES])
        };
        if !is!(self.query, IS_NEAREST, Nearest) {
            let (nearest, across) = (self.nearest(), subtract::<N, L>(point, self.nearest()));
            let span = dot::<N, L>(across, across);
            if is!(self.query, IS_EDGE, Edge) {
                // The square of twice the distance to the line halfway between the two points.
                let along = dot::<N, L>(
                    add::<N, L>(offset, subtract::<N, L>(nearest, self.within)),
                    across,
                );
                key = along * along / span;
            }
            key = span.if_less(half.constant(1e-11), half.constant(1e9), key);
        }
        [key, point[0], point[1], point[2]]
    }

    /// The least key that a point at `distance` or more from the sample can have.
    #[inline(always)]
    fn least_key_beyond(&self, distance: N) -> N {
        if !is!(self.query, IS_EDGE, Edge) {
            let is_squared = self.query.metric() == Metric::Euclidean;
            return if is_squared { distance * distance } else { distance.abs() };
        }
        let offset = subtract::<N, L>(self.nearest(), self.within);
        let gap = (distance - dot::<N, L>(offset, offset).sqrt()).max(distance.constant(0.0));
        gap * gap
    }
}

#[inline(always)]
fn add<N: Number, L: Layout>(a: [N; 3], b: [N; 3]) -> [N; 3] {
    [a[0] + b[0], a[1] + b[1], if const { L::AXES == 3 } { a[2] + b[2] } else { a[2] }]
}

#[inline(always)]
fn subtract<N: Number, L: Layout>(a: [N; 3], b: [N; 3]) -> [N; 3] {
    [a[0] - b[0], a[1] - b[1], if const { L::AXES == 3 } { a[2] - b[2] } else { a[2] }]
}
