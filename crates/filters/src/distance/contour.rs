//! Marching squares: a mask's outline as short segments.

use matgraph_ir::code::Edge;
use matgraph_ir::pipeline::Plane;

use crate::rows::{LEVEL, places, set_bits};

/// A piece of an outline, within one square of four texels.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub(super) middle: [f32; 2],
    /// From its middle to one end.
    pub(super) half: [f32; 2],
    /// `half`, over its squared length.
    pub(super) inverse: [f32; 2],
}

impl Segment {
    fn new(a: [f32; 2], b: [f32; 2], corner: [i64; 2]) -> Self {
        let half = [0, 1].map(|axis| 0.5 * (b[axis] - a[axis]));
        let middle = [0, 1].map(|axis| corner[axis] as f32 + (a[axis] + half[axis]));
        let squared = (half[0] * half[0] + half[1] * half[1]).max(1e-12);
        Self { middle, half, inverse: half.map(|part| part / squared) }
    }
}

/// Gives `found` the segments of the squares whose top left texels are in `rows`, with that texel's
/// column.
pub(super) fn trace(
    mask: &Plane,
    edge: Edge,
    rows: std::ops::Range<usize>,
    mut found: impl FnMut(usize, Segment),
) {
    let width = mask.size()[0];
    // With the texel past the row's end.
    let bits = |row: usize| {
        let mut bits = set_bits(mask.row(row as i64, edge));
        bits[width / 64] |=
            u64::from(mask.texel([width as i64, row as i64], edge) > LEVEL) << (width % 64);
        bits
    };
    let mut above = bits(rows.start);
    for row in rows {
        let below = bits(row + 1);
        for word in 0..above.len() {
            let changes = |bits: &[u64]| {
                bits[word] ^ (bits[word] >> 1 | bits.get(word + 1).map_or(0, |next| next << 63))
            };
            let mixed = changes(&above) | changes(&below) | above[word] ^ below[word];
            for column in places(mixed).map(|place| 64 * word + place).filter(|&it| it < width) {
                square(mask, edge, [column as i64, row as i64], |segment| found(column, segment));
            }
        }
        above = below;
    }
}

fn square(mask: &Plane, edge: Edge, [x, y]: [i64; 2], mut found: impl FnMut(Segment)) {
    let at = |right: i64, down: i64| mask.texel([x + right, y + down], edge);
    let corners = [at(0, 0), at(1, 0), at(1, 1), at(0, 1)];
    let is_crossed = |side: usize| (corners[side] > LEVEL) != (corners[(side + 1) % 4] > LEVEL);
    // Clockwise from the top.
    let point = |side: usize| match side {
        0 | 2 => {
            let down = side as i64 / 2;
            [crossing([-1, 0, 1, 2].map(|right| at(right, down))), down as f32]
        }
        _ => {
            let right = i64::from(side == 1);
            [right as f32, crossing([-1, 0, 1, 2].map(|down| at(right, down)))]
        }
    };
    let mut sides = (0..4).filter(|&side| is_crossed(side));
    let (Some(first), Some(second)) = (sides.next(), sides.next()) else { return };
    if sides.next().is_none() {
        return found(Segment::new(point(first), point(second), [x, y]));
    }
    // At a saddle, the two corners that differ from the middle are cut off.
    let joins_first = (corners.iter().sum::<f32>() > 4.0 * LEVEL) == (corners[0] > LEVEL);
    for [a, b] in if joins_first { [[0, 1], [2, 3]] } else { [[3, 0], [1, 2]] } {
        found(Segment::new(point(a), point(b), [x, y]));
    }
}

/// How far from the second of four texels to the third the mask crosses its level.
fn crossing([before, own, next, after]: [f32; 4]) -> f32 {
    // An antialiased hard edge is too steep to interpolate, but its coverages add up to its place.
    let is_rise = |low: f32, high: f32| low.abs() < 1e-3 && (high - 1.0).abs() < 1e-3;
    let place = if is_rise(before, after) && own < next {
        1.5 - own - next
    } else if is_rise(after, before) && next < own {
        own + next - 0.5
    } else {
        (LEVEL - own) / (next - own)
    };
    place.clamp(0.0, 1.0)
}
