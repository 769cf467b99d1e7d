//! Hard edges, smoothed over a pixel.
//!
//! An edge lies where some value crosses a level. If that value is a plane across the pixel, the
//! coverage is a linear ramp as wide as the value's change across it. [`super::width`] narrows the
//! ramp where the value is no plane.

use super::note::Note;
use crate::lower::{Instance, Signal};
use matgraph_ir::build::Traced;
use matgraph_ir::noise::Curve;
use matgraph_ir::number::Number;

/// The widest span of values that counts as a hard edge. It trades quality for speed: smoothing
/// costs a gradient, and a gentler ramp is seldom narrower than a pixel.
const HARD_SPAN: f32 = 0.1;

/// Rises from 0 to 1 across a band `width` wide, about where `distance` is zero.
pub(crate) fn linear_step<'a>(distance: Traced<'a>, width: Traced<'a>) -> Traced<'a> {
    if width.known() == Some(0.0) {
        return distance.pick(0.0, 0.0, 1.0);
    }
    // A zero width is a hard step. Using a huge slope for it avoids a branch for each sample.
    let at_zero = width.if_zero(width.constant(1.0), width.constant(0.5));
    distance.mul_add(1.0 / width.at_least(1e-30), at_zero).saturate()
}

/// One edge in a value.
pub(crate) struct Edge<'a> {
    /// Zero on the edge.
    pub(crate) distance: Traced<'a>,
    /// The band of distances, about zero, over which it is smoothed.
    pub(crate) width: Traced<'a>,
    /// The value's mean over the pixel.
    pub(crate) mean: Traced<'a>,
}

impl<'a> Instance<'a, '_> {
    /// `exact`, which has one edge. The closure runs only when antialiasing.
    pub(crate) fn with_edge(
        &self,
        exact: Traced<'a>,
        edge: impl FnOnce() -> Edge<'a>,
    ) -> Traced<'a> {
        self.lowering.noted(exact, || {
            let Edge { distance, width, mean } = edge();
            Note::Edge { mean, distance, width }
        })
    }

    /// `exact`, which has edges at many levels of the one to three values `across`, and this `mean`
    /// over a pixel. The closure runs only when antialiasing.
    pub(crate) fn with_edges(
        &self,
        exact: Traced<'a>,
        across: &[Traced<'a>],
        mean: impl FnOnce() -> Traced<'a>,
    ) -> Traced<'a> {
        let across = [0, 1, 2].map(|axis| *across.get(axis).unwrap_or(&across[0]));
        self.lowering.noted(exact, || Note::Edges { mean: mean(), across })
    }

    /// Rises from 0 to 1 as a part of `signal` goes from `low` up to `high`, and is held outside.
    /// With no room between them it is a step at `low`. A narrow rise is antialiased.
    pub(crate) fn rise(
        &self,
        signal: Signal<'a>,
        part: usize,
        low: Traced<'a>,
        high: Traced<'a>,
    ) -> Traced<'a> {
        self.eased_rise(signal.part(part), low, high, Curve::Linear)
    }

    /// GLSL's `smoothstep`. On a periodic value it keeps its author's width: a distance that is worked
    /// out in code has loose bounds, which hide the crease in the middle of each joint.
    pub(crate) fn smoothstep(
        &self,
        value: Traced<'a>,
        low: Traced<'a>,
        high: Traced<'a>,
    ) -> Traced<'a> {
        self.rise_unless(value, [low, high], Curve::Smooth, || self.facts(value).is_periodic())
    }

    /// [`Self::rise`] along an easing curve. Each is symmetric, so widening it keeps its mean.
    pub(crate) fn eased_rise(
        &self,
        value: Traced<'a>,
        low: Traced<'a>,
        high: Traced<'a>,
        curve: Curve,
    ) -> Traced<'a> {
        self.rise_unless(value, [low, high], curve, || false)
    }

    /// `keeps_width` is asked only when antialiasing.
    fn rise_unless(
        &self,
        value: Traced<'a>,
        [low, high]: [Traced<'a>; 2],
        curve: Curve,
        keeps_width: impl FnOnce() -> bool,
    ) -> Traced<'a> {
        let (zero, span) = (self.constant(0.0), (high - low).at_least(0.0));
        let ease = |t: Traced<'a>| if curve == Curve::Linear { t } else { t.eased(curve) };
        let step = value.if_less(low, zero, self.constant(1.0));
        let exact = ease(span.if_zero(step, ((value - low) * (1.0 / span)).saturate()));
        if span.bounds().low > HARD_SPAN {
            return exact;
        }
        self.with_edge(exact, || {
            let distance = value - span.mul_add(self.constant(0.5), low);
            let width =
                if keeps_width() { span } else { span.max(self.filter_width(distance, zero)) };
            let coverage = linear_step(distance, width);
            let mean = if span == zero { coverage } else { ease(coverage) };
            Edge { distance, width, mean: if width == span { exact } else { mean } }
        })
    }
}
