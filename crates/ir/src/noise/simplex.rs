//! Simplex noise: a sum of round bumps on the corners of triangles or tetrahedra.

use super::gradient::{Direction, rise};
use super::hash::SIGNED_UNIT;
use super::lattice::{Formula, Lattice, Layout, dot, locate};
use crate::number::{Lifted, Number, unrolled};

#[derive(Clone, Copy)]
pub(super) struct SimplexNoise;

impl Formula for SimplexNoise {
    const INTERLEAVES: bool = true;
    const FUSED_ANIMATED: bool = false;

    #[inline(always)]
    fn evaluate<N: Number, L: Layout, T: Lifted<N>>(
        self,
        lattice: &Lattice<'_, N, L>,
        position: [T; 3],
    ) -> [T; 3] {
        // With each sum goes its greatest value, found by search.
        let (sum, reach) = if const { L::AXES == 2 } {
            (triangle(lattice, position), 0.0916)
        } else {
            (tetrahedron(lattice, position), 0.009_25)
        };
        [sum.affine(0.5 / (reach * SIGNED_UNIT), 0.5); 3]
    }
}

/// A corner's share. `radius_squared` is that of the largest ball inside the corner's simplices.
#[inline(always)]
fn bump<N: Number, L: Layout, T: Lifted<N>>(
    slope: [N; 3],
    offset: [T; 3],
    radius_squared: f32,
) -> T {
    let depth = offset[0].constant(radius_squared) - dot::<T, L>(offset, offset);
    let depth = depth.max(depth.constant(0.0));
    (depth * depth) * (depth * depth) * rise::<N, L, T>(slope, offset)
}

/// The triangles are one cell wide and one high, and each odd row is moved right by half a cell.
/// Unlike equilateral ones, they tile a square with an even number of rows.
#[inline(always)]
fn triangle<N: Number, L: Layout, T: Lifted<N>>(
    lattice: &Lattice<'_, N, L>,
    [x, y, _]: [T; 3],
) -> T {
    let row = y.plain().floor();
    let (zero, half, one) = (row.constant(0.0), row.constant(0.5), row.constant(1.0));
    let shift = row * half - (row * half).floor();
    let (x, down) = (x - T::lift(shift), y - T::lift(row));
    // A row is cut into parallelograms that lean left, each split from top left to bottom right.
    let sheared = down.plain().mul_add(half, x.plain());
    let column = sheared.floor();
    let (right, up) = (x - T::lift(column), down - T::lift(one));
    let column_below = column + shift + shift;
    let (below, diagonal) = (down.plain(), sheared - column);
    let middle = [
        below.if_less(diagonal, column + one, column_below - one),
        row + below.if_less(diagonal, zero, one),
        row,
    ];
    let middle_x = right - T::lift(below.if_less(diagonal, one, -half));
    let middle_y = down - T::lift(below.if_less(diagonal, zero, one));

    let first = lattice.point([column, row, row]);
    let last = [lattice.coordinate::<0>(column_below), lattice.next::<1>(first[1]), first[2]];
    let (first, last) = (lattice.at(Direction, first), lattice.at(Direction, last));
    bump::<N, L, T>(first, [right, down, down], 0.8)
        + bump::<N, L, T>(
            lattice.at(Direction, lattice.point(middle)),
            [middle_x, middle_y, up],
            0.8,
        )
        + bump::<N, L, T>(last, [right - T::lift(half), up, up], 0.8)
}

#[inline(always)]
fn tetrahedron<N: Number, L: Layout, T: Lifted<N>>(lattice: &Lattice<'_, N, L>, p: [T; 3]) -> T {
    let skew = (p[0] + p[1] + p[2]) * p[0].constant(1.0 / 3.0);
    let (cell, within) = locate::<N, L, T>([p[0] + skew, p[1] + skew, p[2] + skew]);
    let unskew = (within[0] + within[1] + within[2]) * p[0].constant(1.0 / 6.0);
    // The path from corner to corner steps along the axes in order of falling `within`.
    let [x, y, z] = [within[0].plain(), within[1].plain(), within[2].plain()];
    let (zero, one) = (x.constant(0.0), x.constant(1.0));
    let [xy, yz, xz] = [x.if_less(y, one, zero), y.if_less(z, one, zero), x.if_less(z, one, zero)];
    let ranks = [xy + xz, one - xy + yz, x.constant(2.0) - xz - yz];

    macro_rules! corner {
        ($steps:expr) => {{
            let (mut point, mut offset) = (cell, within);
            unrolled!(axis in 3 => {
                let moved = match $steps {
                    0 => zero,
                    3 => one,
                    steps => ranks[axis].if_less(x.constant(steps as f32), one, zero),
                };
                point[axis] = cell[axis] + moved;
                offset[axis] =
                    within[axis] - unskew - T::lift(moved - x.constant($steps as f32 / 6.0));
            });
            if const { L::TILED } {
                // A skewed lattice wraps by its corners' unskewed places, which are whole in sixths.
                let sum = point[0] + point[1] + point[2];
                unrolled!(axis in 3 => {
                    point[axis] = point[axis] * x.constant(6.0) - sum;
                });
            }
            bump::<N, L, T>(lattice.at(Direction, lattice.point(point)), offset, 0.5)
        }};
    }
    corner!(0) + corner!(1) + corner!(2) + corner!(3)
}
