//! Detail that is finer than a pixel, faded toward its mean, as a mipmap would.

use super::note::Note;
use crate::lower::{Cells, Instance};
use matgraph_ir::build::Traced;
use matgraph_ir::code::{Mark, Op};
use matgraph_ir::number::Number;

/// The sizes of a pixel, in a pattern's cells, between which the pattern fades out.
#[derive(Clone, Copy)]
pub(crate) struct FadeRange {
    pub(crate) start: f32,
    pub(crate) end: f32,
}

impl FadeRange {
    /// For a pattern of flat or straight pieces. With two pixels to a cell, each can lie within one
    /// piece, where the exact sample is the mean. A pixel as large as a cell holds all the pieces.
    pub(crate) const PIECES: Self = Self { start: 0.5, end: 1.0 };

    /// For a random value in each cell. A pixel that just fits a cell has that value as its mean. At
    /// 2.5 cells a box filter keeps 1/2.5² of the central one, which is little to lose.
    pub(crate) const CELLS: Self = Self { start: 1.0, end: 2.5 };

    /// For a field with about `cycles` waves to a cell.
    ///
    /// A box filter p waves wide keeps sin(πp)/(πp) of a wave. This straight line is within 0.07 of
    /// that, and leaves waves of five pixels or more untouched. A noise's `cycles` is measured: it
    /// makes the fade keep half where a box filter does, midway between the value and the slope.
    pub(crate) const fn waves(cycles: f32) -> Self {
        Self { start: 0.2 / cycles, end: 1.0 / cycles }
    }

    /// How much is kept under a pixel that is `size × scale` cells wide. The octaves of an fBm can
    /// share `size`, and then each costs one multiply-add and a clamp.
    pub(crate) fn kept<'a>(self, size: Traced<'a>, scale: Traced<'a>) -> Traced<'a> {
        let rate = 1.0 / (self.end - self.start);
        size.mul_add(scale * -rate, size.constant(self.end * rate)).saturate()
    }
}

/// What a faded value may be correlated with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pattern {
    /// All that is drawn from the same `seed` input.
    Random,
    /// Any periodic pattern.
    Regular,
    /// Both of those.
    Jittered,
}

/// How a value fades.
pub(crate) struct Fade<'a> {
    pub(crate) pattern: Pattern,
    /// What it fades toward.
    pub(crate) mean: Traced<'a>,
    /// How much of the exact value is kept, from 0 to 1.
    pub(crate) kept: Traced<'a>,
    /// How much of its slope is kept. The slope's mean must be zero, if any is lost.
    pub(crate) slope_kept: Traced<'a>,
}

/// The cells that a picture needs for its own mean to be its noise's. N values in 0..1 have a mean
/// that strays by 0.29/√N, which is half an 8-bit step here.
const CELLS_FOR_A_TRUE_MEAN: f32 = 148.0 * 148.0;

impl<'a> Instance<'a, '_> {
    /// `exact`, which fades where it is too fine. The closure runs only when antialiasing.
    pub(crate) fn faded(&self, exact: Traced<'a>, fade: impl FnOnce() -> Fade<'a>) -> Traced<'a> {
        if !self.lowering.options.antialias || !exact.varies() {
            return exact;
        }
        let Fade { pattern, mean, kept, slope_kept } = fade();
        let seed = if pattern == Pattern::Regular { self.constant(0.0) } else { self.own_seed() };
        let marked = exact.tracer.push(Op::Mark(Mark::Faded), &[exact, slope_kept]);
        Note::Fade { mean, kept, seed, is_regular: pattern != Pattern::Random }.attach_to(marked)
    }

    /// A gradient noise with about `cycles` waves to a cell, which fades to 0.5.
    pub(crate) fn faded_noise(
        &self,
        exact: Traced<'a>,
        cells: &Cells<'a>,
        cycles: f32,
    ) -> Traced<'a> {
        self.faded(exact, || {
            // A box one cell wide keeps 4/7 of a gradient noise's value at the cell's centre, which
            // is more than of its slope. With ¾ of the cycles, the fade keeps 0.61 there.
            let [kept, slope_kept] =
                [cycles * 0.75, cycles].map(|it| self.kept(cells, FadeRange::waves(it)));
            Fade { pattern: Pattern::Random, mean: self.constant(0.5), kept, slope_kept }
        })
    }

    /// How many cells a pixel spans along an axis.
    pub(crate) fn cells_in_pixel(&self, cells: &Cells<'a>, axis: usize) -> Traced<'a> {
        self.pixel_size(self.context.position[axis]) * cells.frequency[axis].abs()
    }

    /// How much is kept of a lattice's detail. A long, thin pixel averages along one axis only, and
    /// so counts as the mean of its two sides.
    pub(crate) fn kept(&self, cells: &Cells<'a>, range: FadeRange) -> Traced<'a> {
        self.kept_by(cells, range, |sides| match *sides {
            [x, y] => (x + y) * 0.5,
            // A pixel has two sides, and they spread over three axes.
            [x, y, z] => ((x + y + z) * 0.5).min(x.max(y).max(z)),
            _ => unreachable!("a lattice has two or three axes"),
        })
    }

    /// [`Self::kept`] for a pattern whose rows, columns or slices have means of their own. It fades
    /// only once a pixel spans cells along every axis.
    pub(crate) fn kept_on_all_axes(&self, cells: &Cells<'a>, range: FadeRange) -> Traced<'a> {
        self.kept_by(cells, range, |sides| sides.iter().copied().fold(sides[0], Traced::min))
    }

    /// [`Self::kept_on_all_axes`] for slopes, whose mean is zero in any slice of a volume too. Of
    /// three axes, the one along which the pixel is thinnest is ignored.
    pub(crate) fn kept_on_two_axes(&self, cells: &Cells<'a>, range: FadeRange) -> Traced<'a> {
        self.kept_by(cells, range, |sides| match *sides {
            [x, y] => x.min(y),
            [x, y, z] => z.clamp(x.min(y), x.max(y)),
            _ => unreachable!("a lattice has two or three axes"),
        })
    }

    /// `kept`, or all of a noise that has only a few cells and is then repeated. The mean of those
    /// few is not the noise's, and one sample cannot find it.
    pub(crate) fn unless_repeated(&self, cells: &Cells<'a>, kept: Traced<'a>) -> Traced<'a> {
        if !self.context.is_repeated {
            return kept;
        }
        let count = (cells.frequency[0] * cells.frequency[1]).abs();
        count.if_less(self.constant(CELLS_FOR_A_TRUE_MEAN), self.constant(1.0), kept)
    }

    /// `size` makes one size of the pixel's along each axis, and scales with them.
    fn kept_by(
        &self,
        cells: &Cells<'a>,
        range: FadeRange,
        size: impl Fn(&[Traced<'a>]) -> Traced<'a>,
    ) -> Traced<'a> {
        let (axes, frequency) = (0..cells.axes(), cells.frequency.map(Traced::abs));
        if axes.clone().all(|axis| frequency[axis] == frequency[0]) {
            let sides: Vec<_> = axes.map(|it| self.pixel_size(self.context.position[it])).collect();
            return range.kept(size(&sides), frequency[0]);
        }
        let sides: Vec<_> = axes.map(|axis| self.cells_in_pixel(cells, axis)).collect();
        range.kept(size(&sides), self.constant(1.0))
    }
}
