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

/// How far samples are moved off a pixel's diagonals, as a part of the image's width: 32 times the
/// spacing of floats. Creases often lie exactly there, and each back end rounds to its own side.
const NUDGE: f32 = 1.0 / (1 << 19) as f32;

/// The row of each column's sample, in the first round.
const ROWS: [usize; ROUND] = {
    let (mut rows, mut index) = ([0; ROUND], 0);
    while index < ROUND * GENERATOR.len() {
        let (column, bit) = (index % ROUND, index / ROUND);
        rows[column] |= ((GENERATOR[bit] & column).count_ones() as usize % 2) << (3 - bit);
        index += 1;
    }
    rows
};

/// Mixes a word's bits thoroughly, with the constants of Chris Wellons's `lowbias32`.
#[inline(always)]
pub(super) fn hash(word: u32) -> u32 {
    let word = (word ^ word >> 16).wrapping_mul(0x7feb_352d);
    let word = (word ^ word >> 15).wrapping_mul(0x846c_a68b);
    word ^ word >> 16
}

/// Where in its cell a sample lies.
#[derive(Clone, Copy, Debug)]
pub(super) enum Pattern {
    /// This far to one side of the middle, in pixel widths.
    Regular(f32),
    /// Anywhere, so that samples cannot beat against detail that is as fine as the cells.
    Jittered,
}

impl Pattern {
    /// The regular pattern for an image of this width.
    pub(super) fn regular(width: usize) -> Self {
        Self::Regular((NUDGE * width as f32).min(0.25 / ROUND as f32))
    }

    /// The offset from its centre, in pixel widths, of a sample of the pixel with the hash `key`.
    #[inline(always)]
    pub(super) fn offset(self, key: u32, sample: usize) -> [f64; 2] {
        let (round, column) = (sample / ROUND, sample % ROUND);
        // Counting with reversed bits puts each further round as far as can be from those before.
        let row =
            ROWS[column] ^ (key as usize % ROUND) ^ usize::from((round as u8).reverse_bits() >> 4);
        let [x, y] = [column, row].map(|cell| (cell as f32 - 7.5) / ROUND as f32);
        // Opposite samples, of which one has an odd column, move in opposite ways.
        let (pair, sign) =
            if column.is_multiple_of(2) { (column, 1.0) } else { (ROUND - 1 - column, -1.0) };
        let [right, down] = match self {
            Self::Regular(nudge) => [nudge, 0.0],
            Self::Jittered => {
                let random = hash(key ^ hash((ROUND * round + pair + 1) as u32));
                [random & 0xffff, random >> 16]
                    .map(|bits| ((bits as f32 + 0.5) / 65536.0 - 0.5) / ROUND as f32)
            }
        };
        [(x + sign * right).into(), (y + sign * down).into()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cell([x, y]: [f64; 2]) -> [usize; 2] {
        [x, y].map(|part| ((part + 0.5) * 16.0) as usize)
    }

    #[test]
    fn each_round_is_a_net_and_sixteen_take_every_cell() {
        for (key, pattern) in
            (0..16).flat_map(|key| [(key, Pattern::regular(1 << 16)), (key, Pattern::Jittered)])
        {
            let cells: Vec<_> = (0..FULL).map(|at| cell(pattern.offset(key, at))).collect();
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
