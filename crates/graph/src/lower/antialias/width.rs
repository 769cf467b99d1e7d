//! How wide an edge's filter may be.
//!
//! The gradient at a pixel's centre foretells nothing of a crease, a crest or a plateau within the
//! pixel. A filter that reached over one would move the picture's mean, or draw an edge that is not
//! there. So it is narrowed wherever one may be near. A filter that is too narrow only aliases, and
//! never more than the exact sample does.

use super::ROUNDING;
use super::analysis::Detail;
use super::note::{Note, instruction};
use crate::lower::Instance;
use matgraph_ir::build::Traced;
use matgraph_ir::code::Op;
use matgraph_ir::number::{Number, Primitive};

/// The widest filter on a noise, as a part of its range.
///
/// A filter of width w adds w²/12 to the variance σ² of the value that is compared, which moves a
/// threshold's coverage by up to 0.12·w²/(12σ²) for a bell-shaped spread. A noise's σ is about a
/// sixth of its range, so this width keeps that to 0.25%.
const WIDEST_ON_NOISE: f32 = 1.0 / 12.0;

/// The widest filter on a periodic value, as a part of its range: four pixels must lie between one
/// crease or jump and the next, so that most pixels hold neither.
const WIDEST_ON_PATTERN: f32 = 1.0 / 4.0;

/// The widest filter, in turns, on a wave whose phase follows a pattern. Such a phase need not
/// visit all of a turn evenly, so the wave must not fade. A sine begins to at a fifth of a turn.
const WIDEST_ON_PHASE: f32 = 1.0 / 8.0;

/// How many linear operations a range is followed through, which bounds the work at 2⁸ steps.
const DEPTH: u8 = 8;

/// Stands for an infinite end of a range, so that arithmetic on it stays finite.
const FAR: f32 = 1e12;

/// The width of a filter for a `pixel` of this size, where one wider than `widest` would be wrong.
///
/// Beyond that it shrinks again, to nothing at twice the size. A ramp under half a pixel wide gains
/// little, and the gradient then says little about the pixel.
pub(crate) fn narrowed<'a>(pixel: Traced<'a>, widest: Traced<'a>) -> Traced<'a> {
    if is_far(widest) { pixel } else { pixel.min(widest * 2.0 - pixel).at_least(0.0) }
}

impl<'a> Instance<'a, '_> {
    /// The width of the filter for an edge where `value` crosses `level`.
    ///
    /// It is at most the distance from the level to either end of the value's range, since there
    /// the value turns back or stays flat.
    pub(crate) fn filter_width(&self, value: Traced<'a>, level: Traced<'a>) -> Traced<'a> {
        let (facts, range) = (self.facts(value), self.range(value, DEPTH));
        let widest = if facts.has_hidden_ends {
            return self.constant(0.0);
        } else if facts.is_noisy {
            range.usual_extent * WIDEST_ON_NOISE
        } else if facts.is_periodic() {
            range.usual_extent * WIDEST_ON_PATTERN
        } else {
            self.constant(FAR)
        };
        let room = lesser(plus(level, -range.low), plus(range.high, -level));
        narrowed(self.pixel_size(value), lesser(room, widest))
    }

    /// The width of the filter for a wave at these `turns`.
    pub(crate) fn periodic_filter_width(&self, turns: Traced<'a>) -> Traced<'a> {
        let (facts, mut widest) = (self.facts(turns), self.constant(FAR));
        if facts.is_noisy {
            widest = self.range(turns, DEPTH).usual_extent * WIDEST_ON_NOISE;
        }
        if facts
            .details
            .any(|it| matches!(it, Detail::EdgesOf(_) | Detail::FadeOf { is_regular: true, .. }))
        {
            widest = lesser(widest, self.constant(WIDEST_ON_PHASE));
        }
        narrowed(self.pixel_size(turns), widest)
    }

    /// The range of a value near the sample.
    ///
    /// Bounds alone miss two things, so the last `depth` linear operations are followed. A parameter
    /// has no bounds, but is known when the program runs. And in a pattern plus something slighter,
    /// such as a distance less some noise, the pattern's creases lie at its own ends, wherever the
    /// other term has moved those.
    fn range(&self, value: Traced<'a>, depth: u8) -> Range<'a> {
        if !value.varies() {
            return Range::at(value);
        }
        if let Some(Note::Within(reach)) = Note::on(value) {
            return Range { low: -reach, high: reach, usual_extent: reach * 2.0 };
        }
        let (facts, bounded) = (self.facts(value), self.bounded(value));
        let is_bounded = value.bounds().size().is_finite();
        let is_followed = depth > 0 && (!is_bounded || facts.is_periodic());
        let terms = if is_followed { linear_terms(value) } else { Vec::new() };
        let of = |(term, factor): Term<'a>| self.range(term, depth - 1).times(factor);
        let mut range = match terms[..] {
            [only] => of(only),
            [a, b] => {
                let is_mix = instruction(value).0 == Op::Primitive(Primitive::Mix);
                let (ranges, is_periodic) =
                    ([of(a), of(b)], [a, b].map(|it| self.facts(it.0).is_periodic()));
                let mut range = ranges[0].plus(ranges[1]);
                for (main, other, (term, factor)) in [(0, 1, b), (1, 0, a)] {
                    // A mix of two patterns is most often of two versions of one.
                    if is_periodic[main] && term.varies() && !(is_mix && is_periodic[other]) {
                        let near = ranges[main].plus(Range::at(term * factor));
                        let [less, more] = [other, main].map(|it| ranges[it].usual_extent);
                        range.low = less.if_less(more, near.low, range.low);
                        range.high = less.if_less(more, near.high, range.high);
                    }
                }
                range
            }
            _ => return bounded,
        };
        if range.low.known().is_some() {
            range.low = range.low.max(bounded.low);
        }
        if range.high.known().is_some() {
            range.high = range.high.min(bounded.high);
        }
        if is_bounded { Range { usual_extent: bounded.usual_extent, ..range } } else { range }
    }

    /// The range that a value's bounds give.
    fn bounded(&self, value: Traced<'a>) -> Range<'a> {
        let (bounds, usual) = (value.bounds(), self.facts(value).usual_range);
        let finite = |end: f32| self.constant(end.clamp(-FAR, FAR));
        // Bounds allow for rounding, but a level at the very end must be left no room.
        let ends = [bounds.low, bounds.high].into_iter().filter(|end| end.abs() < FAR);
        let slack = ROUNDING * ends.fold(0.0, |most: f32, end| most.max(end.abs()));
        Range {
            low: finite(bounds.low + slack),
            high: finite(bounds.high - slack),
            usual_extent: finite(usual.high - usual.low),
        }
    }
}

/// A value, and a factor on it that is the same for all samples.
type Term<'a> = (Traced<'a>, Traced<'a>);

/// The one or two terms that `value`'s own instruction adds up, or none.
fn linear_terms(value: Traced<'_>) -> Vec<Term<'_>> {
    use Primitive::*;
    let ((op, operands), one) = (instruction(value), value.constant(1.0));
    // The terms of a `fract` have no bounds, and a note's value has bounds of its own.
    let is_fract = operands.iter().any(|&it| instruction(it).0 == Op::Primitive(Floor));
    match (op, &operands[..]) {
        (Op::Mark(_), &[a, ..]) if Note::on(value).is_none() => vec![(a, one)],
        _ if is_fract => vec![],
        (Op::Primitive(Negate), &[a]) => vec![(a, -one)],
        (Op::Primitive(Add), &[a, b]) => vec![(a, one), (b, one)],
        (Op::Primitive(Subtract), &[a, b]) => vec![(a, one), (b, -one)],
        (Op::Primitive(Multiply), &[a, b] | &[b, a]) if !b.varies() => vec![(a, b)],
        (Op::Primitive(MultiplyAdd), &[a, b, c] | &[b, a, c]) if !b.varies() => {
            vec![(a, b), (c, one)]
        }
        (Op::Primitive(Mix), &[a, b, t]) if !t.varies() => vec![(a, 1.0 - t), (b, t)],
        _ => vec![],
    }
}

/// Whether a value only stands for infinity, even after some scaling.
fn is_far(value: Traced) -> bool {
    value.known().is_some_and(|known| known > FAR.sqrt())
}

/// `min`, with no instruction where one side is infinite.
fn lesser<'a>(a: Traced<'a>, b: Traced<'a>) -> Traced<'a> {
    match (is_far(a), is_far(b)) {
        (_, true) => a,
        (true, false) => b,
        (false, false) => a.min(b),
    }
}

/// A sum, with no instruction where one side is infinite.
fn plus<'a>(a: Traced<'a>, b: Traced<'a>) -> Traced<'a> {
    let is_infinite = |it: &Traced| it.known().is_some_and(|known| known.abs() > FAR.sqrt());
    [a, b].into_iter().find(is_infinite).unwrap_or_else(|| a + b)
}

/// Where a value lies.
#[derive(Clone, Copy)]
struct Range<'a> {
    low: Traced<'a>,
    high: Traced<'a>,
    /// The length of its [usual range](super::analysis::Facts::usual_range) over all samples.
    usual_extent: Traced<'a>,
}

impl<'a> Range<'a> {
    fn at(value: Traced<'a>) -> Self {
        Self { low: value, high: value, usual_extent: value.constant(0.0) }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            low: plus(self.low, other.low),
            high: plus(self.high, other.high),
            usual_extent: plus(self.usual_extent, other.usual_extent),
        }
    }

    fn times(self, factor: Traced<'a>) -> Self {
        let (a, b, zero) = (self.low * factor, self.high * factor, factor.constant(0.0));
        Self {
            low: factor.if_less(zero, b, a),
            high: factor.if_less(zero, a, b),
            usual_extent: self.usual_extent * factor.abs(),
        }
    }
}
