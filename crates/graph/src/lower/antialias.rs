//! Filtering over a pixel.
//!
//! A pixel's size in any value is that value's exact gradient times the footprint, so it follows
//! every warp and transform. Filter sizes are frozen: slopes fade along with their values, and the
//! filter itself adds none.

use super::{Instance, Lost, Signal, length};
use matgraph_ir::build::Traced;
use matgraph_ir::code::Source;
use matgraph_ir::number::Number;

/// The widest range of values that counts as a hard edge. Softening costs a gradient, which a
/// gentle ramp has no need of.
const HARD: f32 = 0.1;

/// The width of an even spread with a standard deviation of 1.
const EVEN_SPREAD: f32 = 3.464;

/// How much is left of a wave of this `frequency` under a `pixel` of this size. It follows a box
/// filter's response, but leaves waves of five pixels or more untouched.
pub(crate) fn fade<'a>(pixel: Traced<'a>, frequency: Traced<'a>) -> Traced<'a> {
    fade_within(pixel.constant(1.0), pixel, frequency)
}

/// [`fade`], but no more than `most`.
pub(super) fn fade_within<'a>(
    most: Traced<'a>,
    pixel: Traced<'a>,
    frequency: Traced<'a>,
) -> Traced<'a> {
    pixel.mul_add(frequency * -1.25, pixel.constant(1.25)).clamp(pixel.constant(0.0), most)
}

/// The part of a pixel, `width` across, in which `distance` is zero or more.
pub(crate) fn edge<'a>(distance: Traced<'a>, width: Traced<'a>) -> Traced<'a> {
    if width.known() == Some(0.0) {
        return distance.pick(0.0, 0.0, 1.0);
    }
    // No width is a slope too steep for any float to land on, which edges of one width can share.
    let middle = width.if_zero(width.constant(1.0), width.constant(0.5));
    distance.mul_add(1.0 / width.at_least(1e-30), middle).saturate()
}

/// [`edge`] for a slope of this `width`, or of a `pixel` if that is wider. A hard step is softened
/// but gains no slope, so that a normal does not depend on the size of the picture.
pub(crate) fn widened_edge<'a>(
    distance: Traced<'a>,
    width: Traced<'a>,
    pixel: Traced<'a>,
) -> Traced<'a> {
    let soft = edge(distance, width.max(pixel));
    width.if_zero(soft.frozen(), soft)
}

impl<'a> Instance<'a, '_> {
    /// How much `value` changes across a pixel. Zero without antialiasing.
    pub(crate) fn pixel_size(&self, value: Traced<'a>) -> Traced<'a> {
        length(&self.pixel_sides(value)).frozen()
    }

    /// How much `value` changes along each of a pixel's sides.
    fn pixel_sides(&self, value: Traced<'a>) -> [Traced<'a>; 3] {
        let (options, zero) = (self.lowering.options, self.constant(0.0));
        if !options.antialias {
            return [zero; 3];
        }
        let gradient = self.lowering.gradient(value);
        let side = |axis: u8| {
            gradient[usize::from(axis)] * self.lowering.tracer.source(Source::Footprint(axis))
        };
        [side(0), side(1), if options.flat_pixels { zero } else { side(2) }]
    }

    /// A pixel's size in the position that this node sees.
    pub(crate) fn pixel_extent(&self) -> Traced<'a> {
        let size = |axis: usize| {
            self.pixel_size(self.context.position[axis]) * self.context.scale[axis].abs()
        };
        size(0).max(size(1))
    }

    /// The range of values that a part of `signal` takes within a pixel.
    pub(crate) fn spread(&self, signal: Signal<'a>, part: usize) -> Traced<'a> {
        let lost = signal.lost.map_or(self.constant(0.0), |lost| lost.deviation * EVEN_SPREAD);
        let [x, y, z] = self.pixel_sides(signal.part(part));
        length(&[x, y, z, lost]).frozen()
    }

    /// Rises from 0 to 1 as a part of `signal` goes from `low` up to `high`, and is held outside.
    /// With no room between them it is a step at `low`.
    pub(crate) fn rise(
        &self,
        signal: Signal<'a>,
        part: usize,
        low: Traced<'a>,
        high: Traced<'a>,
    ) -> Traced<'a> {
        let (value, span) = (signal.part(part), (high - low).at_least(0.0));
        if self.lowering.options.antialias && span.bounds().low <= HARD {
            // A span that is not known yet is widened only while it is narrow.
            let spread = span.if_less(self.constant(HARD * 1.001), self.spread(signal, part), span);
            return widened_edge(value - span.mul_add(self.constant(0.5), low), span, spread);
        }
        span.if_zero(
            value.if_less(low, self.constant(0.0), self.constant(1.0)),
            ((value - low) * (1.0 / span)).saturate(),
        )
    }

    /// The mean of a curve over the values that a float would have taken with its lost detail. The
    /// curve of the faded value alone would turn the peaks of a steep power black.
    pub(crate) fn averaged(
        &self,
        signal: Signal<'a>,
        curve: impl Fn(Traced<'a>) -> Traced<'a>,
    ) -> Signal<'a> {
        let Some(deviation) = signal.lost_deviation() else { return signal.map(curve) };
        let (value, range) = (signal.part(0), signal.part(0).bounds());
        // Four equally likely values with that deviation, spread as a wave's are.
        let at = |distance: f32| {
            curve(deviation.mul_add(self.constant(distance), value).between(range.low, range.high))
        };
        (((at(-1.307) + at(1.307)) + (at(-0.541) + at(0.541))) * 0.25).into()
    }

    /// `value` faded toward its `mean`, from which it has this standard `deviation`.
    ///
    /// The nodes' means and deviations are measured. So are the cycles that they give
    /// [`Self::kept`]: half is kept where a box filter leaves half, between value and slope.
    pub(crate) fn faded(
        &self,
        value: Traced<'a>,
        kept: Traced<'a>,
        mean: f32,
        deviation: f32,
    ) -> Signal<'a> {
        self.faded_to(value, kept, self.constant(mean), deviation)
    }

    /// [`Self::faded`] for a mean that depends on the node's inputs.
    pub(crate) fn faded_to(
        &self,
        value: Traced<'a>,
        kept: Traced<'a>,
        mean: Traced<'a>,
        deviation: f32,
    ) -> Signal<'a> {
        let lost = Lost {
            deviation: (1.0 - kept * kept).root() * deviation,
            size: (mean.known() == Some(0.5)).then(|| (1.0 - kept) * (0.82 * deviation)),
        };
        Signal::from(mean.mix(value, kept)).with_lost(Some(lost))
    }
}
