//! Steps in which each texel is a weighted sum of others at known places. A filter
//! that is a list of them can run on any back end.

use matgraph_ir::code::Edge;
use matgraph_ir::pipeline::{Plane, Threads};

use crate::rows::{copy_shifted, pad, weighted_sum};

/// One step.
#[derive(Clone, Debug)]
pub enum Stencil {
    /// Weighted sums along x and along y, which may change the size.
    Separable([Taps; 2]),
    /// A weighted sum of the texels at some offsets.
    Sparse(Vec<([i32; 2], f32)>),
}

/// Weighted sums along one axis.
#[derive(Clone, Debug)]
pub struct Taps {
    /// For each result, the first texel that it reads.
    pub firsts: Vec<i32>,
    /// How many each reads.
    pub length: usize,
    /// Those of each result in turn, or one set for results whose `firsts` follow each other.
    pub weights: Vec<f32>,
}

impl Taps {
    /// Leaves `count` texels as they are.
    pub(crate) fn identity(count: usize) -> Self {
        Self::centered(count, vec![1.0])
    }

    /// The same weights about each of `count` texels.
    pub(crate) fn centered(count: usize, weights: Vec<f32>) -> Self {
        let firsts = (0..count as i32).map(|at| at - weights.len() as i32 / 2).collect();
        Self { firsts, length: weights.len(), weights }
    }

    /// For each of `centers`, the texels within `reach` by a `kernel` of their offsets. The weights
    /// are scaled to sum to 1.
    pub(crate) fn about(
        centers: impl Iterator<Item = f64>,
        reach: f64,
        kernel: impl Fn(f64) -> f64,
    ) -> Self {
        let length = ((2.0 * reach).ceil() as usize).max(1);
        let mut taps = Self { firsts: Vec::new(), length, weights: Vec::new() };
        for center in centers {
            let first = (center - reach).floor() + 1.0;
            taps.firsts.push(first as i32);
            taps.weights
                .extend(normalized((0..length).map(|at| kernel(first + at as f64 - center))));
        }
        taps
    }

    /// The means over `count` equal parts of `side` texels.
    pub(crate) fn areas(side: usize, count: usize) -> Self {
        let ratio = side as f64 / count as f64;
        let (centers, reach) =
            ((0..count).map(|at| (at as f64 + 0.5) * ratio - 0.5), 0.5 * ratio + 0.5);
        Self::about(centers, reach, |offset| (reach - offset.abs()).clamp(0.0, ratio.min(1.0)))
    }

    /// From `side` texels to a greater `count`, by a B-spline. `margin` more lie beyond each end.
    pub(crate) fn enlarging(side: usize, count: usize, margin: usize) -> Self {
        let center =
            |at: usize| (at as f64 + 0.5) * side as f64 / count as f64 - 0.5 + margin as f64;
        Self::about((0..count).map(center), 2.0, b_spline)
    }

    /// The weights of one result.
    pub fn weights(&self, result: usize) -> &[f32] {
        &self.weights[if self.is_uniform() { 0 } else { result * self.length }..][..self.length]
    }

    /// Whether all results have the same weights.
    pub fn is_uniform(&self) -> bool {
        self.weights.len() == self.length
    }
}

/// The cubic B-spline, whose variance is a third.
pub(crate) fn b_spline(offset: f64) -> f64 {
    let cube = |reach: f64| (reach - offset.abs()).max(0.0).powi(3);
    (cube(2.0) - 4.0 * cube(1.0)) / 6.0
}

/// `weights`, scaled to sum to 1.
pub(crate) fn normalized(weights: impl Iterator<Item = f64> + Clone) -> impl Iterator<Item = f32> {
    let total: f64 = weights.clone().sum();
    weights.map(move |weight| (weight / total) as f32)
}

/// Runs steps in turn. With none, it copies the plane.
pub fn run(steps: &[Stencil], source: &Plane, edge: Edge, threads: Threads) -> Plane {
    let last = steps.iter().fold(None, |latest: Option<Plane>, step| {
        Some(step.apply(latest.as_ref().unwrap_or(source), edge, threads))
    });
    last.unwrap_or_else(|| Plane::new(source.size(), source.texels().to_vec()))
}

impl Stencil {
    /// The size of its result, given that of its source.
    pub fn size(&self, source: [usize; 2]) -> [usize; 2] {
        match self {
            Self::Separable(taps) => [0, 1].map(|axis| taps[axis].firsts.len()),
            Self::Sparse(_) => source,
        }
    }

    pub(crate) fn apply(&self, source: &Plane, edge: Edge, threads: Threads) -> Plane {
        Plane::from_rows(self.size(source.size()), threads, |row, result, scratch| match self {
            Self::Separable(taps) => separable(taps, (source, edge), row, result, scratch),
            Self::Sparse(taps) => sparse(taps, (source, edge), row, result, scratch),
        })
    }
}

fn separable(
    [across, down]: &[Taps; 2],
    (source, edge): (&Plane, Edge),
    row: usize,
    result: &mut [f32],
    line: &mut Vec<f32>,
) {
    let rows = (i64::from(down.firsts[row])..).map(|row| source.row(row, edge));
    let rows: Vec<_> = rows.zip(down.weights(row).iter().copied()).collect();
    let width = source.size()[0];
    if across.is_uniform() && across.length == 1 && result.len() == width {
        return weighted_sum(result, &rows);
    }
    // The row starts on a whole vector, after room for what lies before it.
    let start = (across.firsts[0].min(0).unsigned_abs() as usize).next_multiple_of(16);
    let place = |first: i32| start.wrapping_add_signed(first as isize);
    line.resize((place(across.firsts[result.len() - 1]) + across.length).max(start + width), 0.0);
    weighted_sum(&mut line[start..start + width], &rows);
    pad(line, start, width, edge);
    if across.is_uniform() {
        let shifted = (place(across.firsts[0])..).map(|at| &line[at..]);
        return weighted_sum(
            result,
            &shifted.zip(across.weights.iter().copied()).collect::<Vec<_>>(),
        );
    }
    let each =
        result.iter_mut().zip(&across.firsts).zip(across.weights.chunks_exact(across.length));
    for ((result, &first), weights) in each {
        *result = dot(&line[place(first)..][..weights.len()], weights);
    }
}

/// Four sums side by side, which become one vector.
#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, rest_a), (b, rest_b), mut sums) = (a.as_chunks::<4>(), b.as_chunks::<4>(), [0.0; 4]);
    for (a, b) in a.iter().zip(b) {
        (0..4).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    let rest: f32 = rest_a.iter().zip(rest_b).map(|(a, b)| a * b).sum();
    (sums[0] + sums[2]) + (sums[1] + sums[3]) + rest
}

fn sparse(
    taps: &[([i32; 2], f32)],
    (source, edge): (&Plane, Edge),
    row: usize,
    result: &mut [f32],
    scratch: &mut Vec<f32>,
) {
    let width = result.len();
    // Between these columns every tap lies within its row. The ends are copied out first.
    let reach = taps.iter().map(|([x, _], _)| x.unsigned_abs() as usize).max().unwrap_or(0);
    let left = reach.next_multiple_of(64).min(width);
    let right = width.saturating_sub(left).max(left);
    let source_row = |y: i32| source.row(row as i64 + i64::from(y), edge);
    for (columns, is_inner) in [(0..left, false), (left..right, true), (right..width, false)] {
        if columns.is_empty() {
            continue;
        }
        let first = |x: i32| columns.start as i64 + i64::from(x);
        scratch.resize(if is_inner { 0 } else { taps.len() * columns.len() }, 0.0);
        for (line, ([x, y], _)) in scratch.chunks_mut(columns.len()).zip(taps) {
            copy_shifted(line, source_row(*y), first(*x), edge);
        }
        let lines = taps.iter().enumerate().map(|(index, &([x, y], weight))| match is_inner {
            true => (&source_row(y)[first(x) as usize..], weight),
            false => (&scratch[index * columns.len()..], weight),
        });
        weighted_sum(&mut result[columns.clone()], &lines.collect::<Vec<_>>());
    }
}
