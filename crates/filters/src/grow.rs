//! Dilation and erosion by a disc.
//!
//! A small disc is exact, with its rim interpolated between texels, so that the result moves
//! smoothly with the radius. A large one is a small one that is doubled by rings of offsets.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};
use std::ops::Range;

use matgraph_ir::code::Edge;
use matgraph_ir::number::Interval;
use matgraph_ir::pipeline::{Filter, Plane, Threads};

use crate::rows::{copy_shifted, extreme};

/// The rows that a thread works on at once.
const BAND: usize = 64;

/// The greatest radius that is done in one step.
const SMALL: f32 = 48.0;

/// Below this radius, the ends of rows and columns can be an eighth of a turn apart.
const TINY: f32 = 2.0;

/// How far in texels the outline may fall short between two points on the rim.
const SAG: f32 = 0.06;

/// The greatest value of its first input within the radius that is its second, or for a negative
/// radius the least.
#[derive(Clone, Copy, Debug)]
pub struct Grow(pub Edge);

impl Filter for Grow {
    fn sizes(&self, inputs: &[[usize; 2]]) -> Vec<[usize; 2]> {
        vec![inputs[0]]
    }

    fn bounds(&self, _: usize, inputs: &[Interval]) -> Interval {
        inputs[0]
    }

    fn run(&self, inputs: &[&Plane], _: &[usize], threads: Threads) -> Vec<Plane> {
        let (source, signed) = (inputs[0], inputs[1].texels()[0]);
        let (size @ [width, height], is_max) = (source.size(), signed > 0.0);
        let (mut radius, mut doublings) =
            (signed.abs().min((width as f32).hypot(height as f32)), 0);
        while radius > SMALL {
            (radius, doublings) = (0.5 * radius, doublings + 1);
        }
        let mut result = Plane::from_bands(size, 1, (BAND, threads), |top, bands| {
            let band = Padded::new((source, self.0), top..top + bands[0].len() / width, radius);
            let mut column = vec![0.0; band.width];
            for (row, result) in bands[0].chunks_mut(width).enumerate() {
                disc(&band, (radius, is_max), row, result, &mut column);
            }
        })
        .remove(0);
        for _ in 0..doublings {
            result = doubled((&result, self.0), (radius, is_max), threads);
            radius *= 2.0;
        }
        vec![result]
    }
}

/// Some rows of a picture, with all that lies within a radius of them.
struct Padded {
    texels: Vec<f32>,
    width: usize,
    /// The texels that are added on each side.
    margin: usize,
}

impl Padded {
    fn new((source, edge): (&Plane, Edge), rows: Range<usize>, radius: f32) -> Self {
        let margin = radius as usize + 1;
        let width = source.size()[0] + 2 * margin;
        let mut texels = vec![0.0; width * (rows.len() + 2 * margin)];
        for (row, line) in (rows.start as i64 - margin as i64..).zip(texels.chunks_mut(width)) {
            copy_shifted(line, source.row(row, edge), -(margin as i64), edge);
        }
        Self { texels, width, margin }
    }
}

/// One row of a band's result. From the disc's sides inwards its columns grow taller, so one running
/// extreme of rows, `column`, serves them all.
fn disc(
    band: &Padded,
    (radius, is_max): (f32, bool),
    row: usize,
    result: &mut [f32],
    column: &mut [f32],
) {
    let margin = band.margin as i64;
    let at = |x: i64, y: i64| {
        &band.texels[(row as i64 + margin + y) as usize * band.width + (margin + x) as usize..]
    };
    let reach = |offset: i64| (radius * radius - (offset * offset) as f32).sqrt();
    let (diagonal, mut terms) = (radius * FRAC_1_SQRT_2, Vec::new());

    // Where the rim is steep, the ends of columns lie far apart, so those of rows are taken too. On
    // a tiny disc, so are the diagonals.
    for side in [-1, 1] {
        for y in -(diagonal as i64)..=diagonal as i64 {
            let x = reach(y) as i64;
            terms.push((at(side * x, y), at(side * (x + 1), y), reach(y).fract()));
        }
        for down in [-1, 1].into_iter().filter(|_| radius < TINY) {
            let [near, far] =
                [0, 1].map(|step| diagonal as i64 + step).map(|it| at(side * it, down * it));
            terms.push((near, far, diagonal.fract()));
        }
    }
    result.copy_from_slice(&at(0, 0)[..result.len()]);
    extreme(result, &terms, is_max);

    column.copy_from_slice(&at(-margin, 0)[..band.width]);
    let mut covered = 0;
    for x in (0..=radius as i64).rev() {
        let rows = (covered + 1..=reach(x) as i64).flat_map(|y| [-y, y]);
        covered = reach(x) as i64;
        terms.clear();
        terms.extend(rows.map(|y| (at(-margin, y), at(-margin, y), 0.0)));
        let end = |side: i64| {
            (at(-margin, side * covered), at(-margin, side * (covered + 1)), reach(x).fract())
        };
        terms.extend([-1, 1].map(end).into_iter().filter(|end| end.2 > 0.0));
        extreme(column, &terms, is_max);
        let sides = [margin - x, margin + x].map(|first| &column[first as usize..]);
        extreme(result, &sides.map(|side| (side, side, 0.0)), is_max);
    }
}

/// Takes a picture that is grown by `radius` to twice that, by the extreme of a ring about each texel.
fn doubled(
    (source, edge): (&Plane, Edge),
    (radius, is_max): (f32, bool),
    threads: Threads,
) -> Plane {
    let ([width, height], margin, ring) = (source.size(), radius as i64 + 1, ring(radius));
    let wide = Plane::from_rows([width + 2 * margin as usize, height], threads, |row, line, _| {
        copy_shifted(line, source.row(row as i64, edge), -margin, edge);
    });
    Plane::from_rows(source.size(), threads, |row, result, _| {
        let at = |[x, y]: [i64; 2]| &wide.row(row as i64 + y, edge)[(margin + x) as usize..];
        let terms: Vec<_> =
            ring.iter().map(|&(near, far, part)| (at(near), at(far), part)).collect();
        result.copy_from_slice(&at([0, 0])[..width]);
        extreme(result, &terms, is_max);
    })
}

/// Points on a circle, each as the two texels that it lies between and the part of the way.
fn ring(radius: f32) -> Vec<([i64; 2], [i64; 2], f32)> {
    // Discs of this radius whose centres are `s` apart on it leave a notch of s² ÷ (4 × radius).
    let count = ((TAU * radius / (4.0 * SAG * radius).sqrt()) as usize).next_multiple_of(4) as i64;
    let quarter = (-count / 8..count / 4 - count / 8).map(|step| {
        let y = ((step as f32 * TAU / count as f32).sin() * radius).round();
        let x = (radius * radius - y * y).sqrt();
        ([x as i64, y as i64], [x as i64 + 1, y as i64], x.fract())
    });
    let turns = |[x, y]: [i64; 2]| [[x, y], [-y, x], [-x, -y], [y, -x]];
    let all = quarter.flat_map(|(near, far, part)| {
        turns(near).into_iter().zip(turns(far)).map(move |(near, far)| (near, far, part))
    });
    all.collect()
}
