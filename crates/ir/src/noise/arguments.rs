//! What a kernel is called with.

use std::ops::{Index, IndexMut};

/// An argument of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// The position's x, in cells.
    X,
    /// The position's y.
    Y,
    /// The position's z.
    Z,
    /// The cells along x after which a tiled lattice repeats.
    PeriodX,
    /// The same along y.
    PeriodY,
    /// The same along z.
    PeriodZ,
    /// 1 / `PeriodX`
    InversePeriodX,
    /// 1 / `PeriodY`
    InversePeriodY,
    /// 1 / `PeriodZ`
    InversePeriodZ,
    /// A word: the whole cells that an endless lattice is moved by along x, times that axis's stride.
    OffsetX,
    /// The same along y.
    OffsetY,
    /// The same along z.
    OffsetZ,
    /// A word.
    Seed,
    /// In an animation, the seed that a lattice point's value is moving away from, if its
    /// coordinates have an even sum. The odd points have a clock of their own, so that the whole
    /// field is never at rest at once.
    EvenFrom,
    /// The seed that the even points are moving towards.
    EvenTo,
    /// How far they have come, from 0 to 1.
    EvenBlend,
    /// `EvenFrom` for the odd points.
    OddFrom,
    /// `EvenTo` for the odd points.
    OddTo,
    /// `EvenBlend` for the odd points.
    OddBlend,
    /// How far a Voronoi point may stray from its cell's middle, from 0 to 1.
    Jitter,
    /// The x of the nearest Voronoi point, for the searches that build on it.
    NearestX,
    /// Its y.
    NearestY,
    /// Its z.
    NearestZ,
}

impl Slot {
    /// How many there are.
    pub const COUNT: usize = Self::NearestZ as usize + 1;

    pub(crate) fn name(self) -> &'static str {
        const NAMES: [&str; Slot::COUNT] = [
            "x",
            "y",
            "z",
            "period_x",
            "period_y",
            "period_z",
            "inverse_period_x",
            "inverse_period_y",
            "inverse_period_z",
            "offset_x",
            "offset_y",
            "offset_z",
            "seed",
            "even_from",
            "even_to",
            "even_blend",
            "odd_from",
            "odd_to",
            "odd_blend",
            "jitter",
            "nearest_x",
            "nearest_y",
            "nearest_z",
        ];
        NAMES[self as usize]
    }

    pub(crate) fn is_word(self) -> bool {
        matches!(self, Self::Seed | Self::EvenFrom | Self::EvenTo | Self::OddFrom | Self::OddTo)
            || matches!(self, Self::OffsetX | Self::OffsetY | Self::OffsetZ)
    }
}

/// A value for each [`Slot`]. Those that a kernel does not list hold anything.
#[derive(Clone, Copy)]
pub struct Arguments<N>(pub [N; Slot::COUNT]);

impl<N: Copy> Arguments<N> {
    /// The same value in every slot.
    #[inline(always)]
    pub fn filled(value: N) -> Self {
        // Written out, since a loop here would keep a kernel's arguments in memory.
        let v = value;
        Self([v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, v])
    }
}

impl<N> Index<Slot> for Arguments<N> {
    type Output = N;
    #[inline(always)]
    fn index(&self, slot: Slot) -> &N {
        &self.0[slot as usize]
    }
}

impl<N> IndexMut<Slot> for Arguments<N> {
    #[inline(always)]
    fn index_mut(&mut self, slot: Slot) -> &mut N {
        &mut self.0[slot as usize]
    }
}
