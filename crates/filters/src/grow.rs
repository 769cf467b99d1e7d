//! Dilation and erosion by a disc.
//!
//! A small disc is exact, with its rim interpolated between texels, so that the result moves
//! smoothly with the radius. A large one is a small one that is doubled by rings of offsets.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use matgraph_ir::code::Edge;
use matgraph_ir::number::Interval;
use matgraph_ir::pipeline::{Filter, Plane, Threads};

use crate::rows::{copy_shifted, extreme, pad};
use crate::stencil::{Combine, Stencil};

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
        let (mut radius, mut doublings) = (signed.abs().min((width + height) as f32), 0);
        while radius > SMALL {
            (radius, doublings) = (0.5 * radius, doublings + 1);
        }
        let mut result = Plane::from_rows(size, threads, |row, result, scratch| {
            disc((source, self.0), (radius, is_max), row as i64, result, scratch);
        });
        for _ in 0..doublings {
            let combine = if is_max { Combine::Max } else { Combine::Min };
            result = Stencil::Sparse(combine, ring(radius)).apply(&result, self.0, threads);
            radius *= 2.0;
        }
        vec![result]
    }
}

/// One row of the result. From the disc's sides inwards its columns grow taller, so one running
/// extreme of rows serves them all.
fn disc(
    (source, edge): (&Plane, Edge),
    (radius, is_max): (f32, bool),
    row: i64,
    result: &mut [f32],
    scratch: &mut Vec<f32>,
) {
    let (width, at) = (result.len(), |y: i64| source.row(row + y, edge));
    let margin = (radius as usize + 1).next_multiple_of(16);
    scratch.resize(2 * (width + 2 * margin), 0.0);
    let (scratch, other) = scratch.split_at_mut(width + 2 * margin);
    result.copy_from_slice(at(0));

    // Rows and columns meet a small disc's rim in too few places, so its diagonals are added.
    let diagonal = radius * FRAC_1_SQRT_2;
    for side in [-1, 1].into_iter().filter(|_| radius < TINY) {
        copy_shifted(scratch, at(side * diagonal as i64), -(margin as i64), edge);
        copy_shifted(other, at(side * (diagonal as i64 + 1)), -(margin as i64), edge);
        let (left, right) = (margin - diagonal as usize, margin + diagonal as usize);
        let ends = [(left, left - 1), (right, right + 1)];
        extreme(result, &ends.map(|(a, b)| (&scratch[a..], &other[b..], diagonal.fract())), is_max);
    }

    // The columns' ends are too far apart at the disc's sides, so some rows' ends are taken too.
    let spacing = (8.0 * SAG * radius).sqrt().max(1.0) as i64;
    let most = (2.0 * radius).sqrt().min(radius * FRAC_1_SQRT_2) as i64 / spacing;
    for y in (-most..=most).map(|step| step * spacing) {
        let reach = (radius * radius - (y * y) as f32).sqrt();
        copy_shifted(scratch, at(y), -(margin as i64), edge);
        let (left, right) = (margin - reach as usize, margin + reach as usize);
        let ends = [(left, left - 1), (right, right + 1)];
        extreme(result, &ends.map(|(a, b)| (&scratch[a..], &scratch[b..], reach.fract())), is_max);
    }

    scratch[margin..margin + width].copy_from_slice(at(0));
    let (mut covered, mut terms) = (0, Vec::new());
    for x in (0..=radius as usize).rev() {
        let reach = (radius * radius - (x * x) as f32).sqrt();
        let rows = (covered + 1..=reach as i64).flat_map(|y| [-y, y]);
        covered = reach as i64;
        terms.clear();
        terms.extend(rows.map(|y| (at(y), at(y), 0.0)));
        terms.extend(
            [-1, 1].map(|side| (at(side * covered), at(side * (covered + 1)), reach.fract())),
        );
        extreme(&mut scratch[margin..margin + width], &terms, is_max);
        pad(&mut scratch[margin - x..margin + width + x], x, width, edge);
        let sides = [&scratch[margin - x..], &scratch[margin + x..]];
        extreme(result, &sides.map(|side| (side, side, 0.0)), is_max);
    }
}

/// The centre, and whole offsets close to a circle: from each stretch of it, the closest.
fn ring(radius: f32) -> Vec<([i32; 2], f32)> {
    let count = ((TAU * radius / (4.0 * SAG * radius).sqrt()) as usize).next_multiple_of(4);
    let closest = |stretch: usize| {
        let offsets = (-8..=8).map(|step| {
            let angle = (stretch as f32 + step as f32 / 16.0) * TAU / count as f32;
            [angle.cos(), angle.sin()].map(|part| (part * radius).round())
        });
        let miss = |[x, y]: [f32; 2]| (x.hypot(y) - radius).abs();
        let [x, y] = offsets.min_by(|&a, &b| miss(a).total_cmp(&miss(b))).unwrap_or_default();
        [x as i32, y as i32]
    };
    let quarters =
        (0..count / 4).map(closest).flat_map(|[x, y]| [[x, y], [-y, x], [-x, -y], [y, -x]]);
    [[0, 0]].into_iter().chain(quarters).map(|offset| (offset, 1.0)).collect()
}
