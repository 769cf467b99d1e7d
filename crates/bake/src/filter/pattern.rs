//! Where a refined pixel's samples lie.
//!
//! A pixel is cut into 16 × 16 cells. Each *round* of 16 samples is a digital (0, 4, 2)-net on
//! them: it has one sample in every row, column and 4 × 4 block of cells. It is symmetric about the
//! centre and its x and y are uncorrelated, so on any cubic it gives what all 256 cells would.
//! Sixteen rounds take each cell once. A pixel's own hash picks its first round, so that no place
//! in a pixel is favoured over an image.

/// The samples in a round.
pub(super) const ROUND: usize = 16;

/// The samples that take every cell once.
pub(super) const FULL: usize = ROUND * ROUND;

/// The net's generator matrix: each bit of a sample's row, from the highest, is the parity of these
/// bits of its column. Three bits in each make the symmetry and the lack of correlation.
const GENERATOR: [usize; 4] = [0b0111, 0b1101, 0b1110, 0b1011];

/// Moves samples off the pixel's diagonals, in pixel widths. Creases often lie exactly there, and
/// each back end would round to its own side of them.
const NUDGE: f32 = 1.0 / 256.0;

/// The offsets of the samples in cells' middles, for each first round and each of its samples.
static CENTERED: [[[f32; 2]; ROUND]; ROUND] = {
    let (mut all, mut index) = ([[[0.0; 2]; ROUND]; ROUND], 0);
    while index < FULL {
        let (round, column) = (index / ROUND, index % ROUND);
        let (mut row, mut bit) = (round, 0);
        while bit < GENERATOR.len() {
            row ^= ((GENERATOR[bit] & column).count_ones() as usize % 2) << (3 - bit);
            bit += 1;
        }
        let nudge = if column % 2 == 0 { NUDGE } else { -NUDGE };
        all[round][column] = [(column as f32 - 7.5) / 16.0 + nudge, (row as f32 - 7.5) / 16.0];
        index += 1;
    }
    all
};

/// Mixes a word's bits thoroughly, with the constants of Chris Wellons's `lowbias32`.
#[inline(always)]
pub(super) fn hash(word: u32) -> u32 {
    let word = (word ^ word >> 16).wrapping_mul(0x7feb_352d);
    let word = (word ^ word >> 15).wrapping_mul(0x846c_a68b);
    word ^ word >> 16
}

/// The offset from its centre, in pixel widths, of a sample of the pixel with the hash `key`.
///
/// A jittered sample lies anywhere in its cell, so that it cannot beat against a pattern that is as
/// fine as the cells.
#[inline(always)]
pub(super) fn offset(key: u32, sample: usize, is_jittered: bool) -> [f64; 2] {
    let (round, column) = (sample / ROUND, sample % ROUND);
    // Counting with reversed bits puts each further round as far as can be from those before it.
    let rows = (key as usize % ROUND) ^ usize::from((round as u8).reverse_bits() >> 4);
    let [x, y] = CENTERED[rows][column];
    if !is_jittered {
        return [x.into(), y.into()];
    }
    // Opposite samples move in opposite ways, which keeps the symmetry.
    let (pair, sign) = if column < ROUND / 2 { (column, 1.0) } else { (ROUND - 1 - column, -1.0) };
    let random =
        hash(key.wrapping_add(0x9e37_79b9_u32.wrapping_mul((ROUND * round + pair + 1) as u32)));
    let shift = |bits: u32| sign * ((bits as f32 + 0.5) / 65536.0 - 0.5) / 16.0;
    let x = (column as f32 - 7.5) / 16.0;
    [(x + shift(random & 0xffff)).into(), (y + shift(random >> 16)).into()]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cell([x, y]: [f64; 2]) -> [usize; 2] {
        [x, y].map(|part| ((part + 0.5) * 16.0) as usize)
    }

    #[test]
    fn each_round_is_a_net_and_sixteen_take_every_cell() {
        for (key, is_jittered) in (0..16).flat_map(|key| [(key, false), (key, true)]) {
            let cells: Vec<_> = (0..FULL).map(|at| cell(offset(key, at, is_jittered))).collect();
            let distinct = |cells: &[[usize; 2]], shift: [usize; 2]| {
                let boxes = cells.iter().map(|[x, y]| [x >> shift[0], y >> shift[1]]);
                boxes.collect::<std::collections::BTreeSet<_>>().len()
            };
            assert_eq!(distinct(&cells, [0, 0]), FULL);
            for (round, shift) in
                cells.chunks(ROUND).flat_map(|all| (0..=4).map(move |at| (all, at)))
            {
                assert_eq!(distinct(round, [shift, 4 - shift]), ROUND);
            }
        }
    }
}
