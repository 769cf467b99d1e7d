//! Analytic antialiasing: an estimate of each output's mean over a pixel, from one sample.
//!
//! The mean of a curve is not the curve of the mean, so **nodes only ever compute and see exact
//! values**. A node that knows a value's mean attaches it as a [`note`]: the coverage of an edge
//! ([`edges`]), or a noise faded toward its mean ([`fades`]). Once an output is lowered, [`average`]
//! walks back from it through the instructions that commute with averaging, such as sums and
//! mixes, and swaps in the means that it reaches. It stops at every other instruction, and where
//! [`analysis`] shows that two operands are correlated. So a node that knows nothing of filtering
//! is correct, and a linear one passes smooth edges on without being told to.
//!
//! Slopes fade through curves too. By the chain rule, the slope of f(noise) is f′(noise) times the
//! noise's slope, and only that last factor is faded. This moves no mean, because a noise is as
//! likely to rise as to fall through any given value.
//!
//! A bake averages exact samples instead, and uses just one kind of note: the mean of a picture, which
//! no number of samples would give as well.

mod analysis;
mod average;
mod edges;
mod fades;
mod note;
mod width;

pub(super) use average::Averager;
pub(crate) use edges::{Edge, linear_step};
pub(crate) use fades::{Fade, FadeRange, Pattern};
pub(crate) use width::narrowed;

use super::{Instance, Lowering, Signal, Texture, length};
use crate::limits;
use matgraph_ir::build::Traced;
use matgraph_ir::code::{Loop, Mark, Op, Source};
use matgraph_ir::number::Number;
use note::Note;

/// The part of a value's size by which its bounds may be too wide through rounding alone.
const ROUNDING: f32 = 1e-5;

/// A result where only one copy is present: `base` plus that copy's `share`.
pub(crate) struct Alone<'a> {
    /// Above zero where a copy counts.
    pub(crate) presence: Traced<'a>,
    /// What a copy adds, which is zero where it is not present.
    pub(crate) share: Traced<'a>,
    pub(crate) base: Traced<'a>,
}

impl<'a> Lowering<'a> {
    /// `exact`, with a note if antialiasing is on and there is anything to average.
    fn noted(&self, exact: Traced<'a>, note: impl FnOnce() -> Note<'a>) -> Traced<'a> {
        if self.options.antialias && exact.varies() { note().attach_to(exact) } else { exact }
    }

    /// Whether the outputs take any means.
    fn averages(&self) -> bool {
        self.options.antialias
            || self.options.detail && self.textures.values().flatten().any(|it| it.is_picture)
    }

    /// `exact`, with a note that it is the same as `other` to within rounding.
    fn noted_equal(&self, exact: Traced<'a>, other: Traced<'a>) -> Traced<'a> {
        if self.averages() && exact.varies() { Note::Equals(other).attach_to(exact) } else { exact }
    }

    /// `exact`, noted as the derivative of `value` by `variable`.
    pub(super) fn noted_derivative(
        &self,
        exact: Traced<'a>,
        value: Traced<'a>,
        variable: Traced<'a>,
    ) -> Traced<'a> {
        self.noted(exact, || Note::Derivative { value, variable })
    }

    /// Replaces an output's `parts` by their means over a pixel, if antialiasing is on.
    pub(super) fn average_output(&self, name: &str, parts: &mut [Traced<'a>]) {
        if self.averages() {
            let is_normal = name == "normal" || note::slopes_of_normal(parts).is_some();
            let mut averager = self.averager.borrow_mut();
            parts.iter_mut().for_each(|part| *part = averager.output(*part, is_normal));
        }
    }
}

impl<'a> Instance<'a, '_> {
    /// How much `value` changes across a pixel, as GLSL's `fwidth` estimates it, but from the true
    /// gradient, so it follows every warp. Detail finer than the pixel does not count.
    ///
    /// Over a pixel, a plane takes a spread of values. This is the width of the box filter with the
    /// same variance.
    pub(crate) fn pixel_size(&self, value: Traced<'a>) -> Traced<'a> {
        let (lowering, root) = (
            self.lowering,
            self.lowering.contexts.borrow().get(0).reordered(self.lowering.order()),
        );
        let axes =
            if lowering.options.flat_pixels { 2 } else { lowering.graph.domain.dimensions() };
        let side = |axis: usize| {
            let variable = root.position[axis].value;
            lowering.tracer.faded_derivative(value.value, variable, limits::INSTRUCTIONS)
                * lowering.tracer.source(Source::Footprint(axis as u8))
        };
        length(&(0..axes).map(side).collect::<Vec<_>>())
    }

    /// [`Traced::among`], for a blend that leaves the range of `values` only by rounding. Unlike
    /// any other clamp, it lets smooth edges through.
    pub(crate) fn among(&self, blend: Traced<'a>, values: &[Traced<'a>]) -> Traced<'a> {
        self.lowering.noted_equal(blend.among(values), blend)
    }

    /// `value × mask`, for a mask that is never negative. As a select, it lets the CPU skip the work
    /// for `value` where the mask is 0.
    pub(crate) fn masked(&self, value: Traced<'a>, mask: Traced<'a>) -> Traced<'a> {
        let (zero, product) = (self.constant(0.0), value * mask);
        self.lowering.noted_equal(zero.if_less(mask, product, zero), product)
    }

    /// `exact`, which comes from a texture and has this `mean` over a pixel. The closure runs only if
    /// that may be used.
    pub(crate) fn with_prefiltered(
        &self,
        exact: Traced<'a>,
        texture: &Texture,
        mean: impl FnOnce() -> Traced<'a>,
    ) -> Traced<'a> {
        let options = self.lowering.options;
        let is_wanted = options.antialias || options.detail && texture.is_picture;
        let Some(mean) = (is_wanted && exact.varies()).then(mean).filter(|&mean| mean != exact)
        else {
            return exact;
        };
        let buffer = exact.word(self.lowering.buffer_number(&texture.buffer).into());
        Note::Prefiltered { mean, buffer }
            .attach_to(exact.tracer.push(Op::Mark(Mark::Prefiltered), &[exact, mean]))
    }

    /// `value`, which antialiasing may take to lie within ±`reach`, where its bounds are looser.
    pub(crate) fn reaching(
        &self,
        value: Traced<'a>,
        reach: impl FnOnce() -> Traced<'a>,
    ) -> Traced<'a> {
        self.lowering.noted(value, || Note::Within(reach()))
    }

    /// The unit vector along (`x`, `y`, 1). As an output, it is made from the means of the two.
    pub(crate) fn upright(&self, x: Traced<'a>, y: Traced<'a>) -> Signal<'a> {
        let exact = upright(x, y);
        Signal::from_fn(3, |axis| self.lowering.noted(exact[axis], || Note::Normal { axis, x, y }))
    }

    /// The x and y of a `normal` that is scaled to a z of 1, times `amount`.
    pub(crate) fn tilt(&self, normal: Signal<'a>, amount: Traced<'a>) -> [Traced<'a>; 2] {
        let slopes = note::slopes_of_normal(normal.parts());
        [0, 1].map(|axis| {
            let exact = normal.part(axis) * (amount / normal.part(2).at_least(1e-4));
            slopes
                .map_or(exact, |it| self.lowering.noted(exact, || Note::Equals(it[axis] * amount)))
        })
    }

    /// `exact`, a result chosen among copies in nested `loops`, innermost first. Where only one
    /// copy reaches into the pixel, its edges are smoothed. Where copies overlap it stays exact.
    pub(crate) fn smooth_where_alone(
        &self,
        exact: Traced<'a>,
        loops: [Loop; 2],
        alone: impl FnOnce() -> Alone<'a>,
    ) -> Traced<'a> {
        let total = |value: Traced<'a>| value.sum_over(loops[0]).sum_over(loops[1]);
        let least = |value: Traced<'a>, counted| value.where_least(counted, value);
        self.lowering.noted(exact, || {
            let Alone { presence, share, base } = alone();
            let presence = self.lowering.averager.borrow_mut().with_smooth_edges(presence);
            // The total, less the greatest.
            let others = total(presence) + loops.into_iter().fold(-presence, least);
            Note::Alone { others, sum: total(share) + base }
        })
    }

    /// Whether antialiasing knows that `value` is only ever 0 or 1.
    pub(crate) fn is_hard_mask(&self, value: Traced<'a>) -> bool {
        let is_hard = |side: &Traced| matches!(side.known(), Some(0.0 | 1.0));
        self.lowering.options.antialias
            && (is_hard(&value)
                || self.facts(value).sides.is_some_and(|it| it.values.iter().all(is_hard)))
    }

    fn facts(&self, value: Traced<'a>) -> analysis::Facts<'a> {
        self.lowering.averager.borrow_mut().analysis.facts(value)
    }

    /// The node's `seed`, as a `word`, noted so that all that is drawn from it counts as correlated.
    pub(super) fn noted_seed(&self, word: Traced<'a>) -> Traced<'a> {
        if self.lowering.options.antialias { Note::Seed.attach_to(word) } else { word }
    }
}

/// The unit vector along (`x`, `y`, 1).
fn upright<'a>(x: Traced<'a>, y: Traced<'a>) -> [Traced<'a>; 3] {
    let z = 1.0 / x.mul_add(x, y.mul_add(y, x.constant(1.0))).sqrt();
    [(x * z).assume(-1.0, 1.0), (y * z).assume(-1.0, 1.0), z.assume(0.0, 1.0)]
}
