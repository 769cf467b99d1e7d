//! Stripes.

use super::prelude::*;
use crate::lower::{Fade, FadeRange, Pattern, dot, linear_step};

pub(super) const NODE: NodeType = NodeType {
    name: "wave",
    category: Category::Pattern,
    help: "Parallel waves.",
    inputs: &[
        InputType::number("frequency", &[4.0, 0.0], "Waves in a unit, along each axis.")
            .width(Width::Position)
            .range(-32.0, 32.0),
        InputType::number(
            "phase",
            &[0.0],
            "Shifts the waves, in turns. Wire a noise here for marble or wood.",
        ),
        InputType::number("speed", &[0.0], "Turns each second.").range(-4.0, 4.0),
        InputType::keyword(
            "shape",
            "sine",
            &["sine", "triangle", "saw", "square"],
            "`triangle` and `square` are high where `sine` is. `saw` rises from 0 at each whole turn.",
        ),
        InputType::number(
            "skew",
            &[0.0],
            "Moves the crest of `triangle`: toward 1 it rises slowly and falls fast, and toward −1 the reverse. It is held within ±0.98, so there is never a jump.",
        )
        .range(-1.0, 1.0),
    ],
    outputs: &[OutputType::float("value", "In 0..1.")],
    example: Example::with(r#""frequency": [4, 1]"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (context, frequency) = (&node.context, node.vector("frequency"));
    let frequency = [0, 1, 2].map(|axis| {
        let exact = frequency[axis] * context.scale[axis];
        if !context.wraps {
            return exact;
        }
        let whole = exact.whole_or_zero(1.0);
        node.warn_if_too_coarse(exact, whole);
        whole
    });
    let turns =
        dot(&context.position, &frequency) + (node.float("phase") + node.steps(1.0).0.fract());
    let (zero, half, one) = (node.constant(0.0), node.constant(0.5), node.constant(1.0));
    // In turns. A box filter one turn wide leaves just the mean.
    let pixel = || node.periodic_filter_width(turns).min(one);
    let fade = |mean, kept, slope_kept| Fade { pattern: Pattern::Regular, mean, kept, slope_kept };
    let value = match node.keyword("shape") {
        "sine" => node.faded(turns.sin_turns().affine(0.5, 0.5), || {
            let kept = |pixel| FadeRange::waves(1.0).kept(pixel, one);
            fade(half, kept(pixel()), kept(node.pixel_size(turns)))
        }),
        "triangle" => {
            let skew = node.float("skew");
            let exact = triangle(turns, skew);
            node.faded(exact, || {
                // The mean normal of a skewed wave is not flat, so its slopes stay.
                let slope_kept =
                    skew.if_zero(FadeRange::PIECES.kept(node.pixel_size(turns), one), one);
                fade(filtered_triangle(exact, turns, skew, pixel()), zero, slope_kept)
            })
        }
        "saw" => node.with_edges(turns.fract(), &[turns], || {
            let from_drop = turns - turns.round();
            (from_drop + 1.0 - linear_step(from_drop, pixel())).saturate()
        }),
        _ => {
            let exact = turns.fract().pick(0.5, 1.0, 0.0);
            let smooth = node.with_edges(exact, &[turns], || {
                pixel().if_zero(exact, linear_step(turns.zigzag(), pixel().min(half)))
            });
            node.faded(smooth, || fade(half, FadeRange::PIECES.kept(pixel(), one), one))
        }
    };
    Ok(vec![value.into()])
}

/// The troughs stay where those of `sine` are, whatever the skew.
fn triangle<'a>(turns: Traced<'a>, skew: Traced<'a>) -> Traced<'a> {
    if skew.known() == Some(0.0) {
        return turns.zigzag().affine(2.0, 0.5);
    }
    let crest = crest(skew);
    let along = (turns + 0.25).fract();
    (along * (1.0 / crest)).min((1.0 - along) * (1.0 / (1.0 - crest))).assume(0.0, 1.0)
}

/// The turns from a triangle's trough to its crest.
fn crest(skew: Traced<'_>) -> Traced<'_> {
    skew.affine(0.5, 0.5).clamp(skew.constant(0.01), skew.constant(0.99))
}

/// The `exact` triangle under a box filter, `width` turns wide. At a distance d from a corner where
/// the slope changes by k, the filter adds k·(width/2 − d)² / (2·width), until d is width/2.
fn filtered_triangle<'a>(
    exact: Traced<'a>,
    turns: Traced<'a>,
    skew: Traced<'a>,
    width: Traced<'a>,
) -> Traced<'a> {
    let crest = crest(skew);
    let distances = match skew.known() {
        Some(0.0) => [exact * 0.5, exact.affine(-0.5, 0.5)],
        _ => [turns + 0.25, turns + 0.25 - crest].map(|offset| (offset - offset.round()).abs()),
    };
    let [trough, peak] = distances.map(|distance| (width * 0.5 - distance).at_least(0.0));
    let gain = 0.5 / (crest * (1.0 - crest)) / width.at_least(1e-30);
    (trough * trough - peak * peak).mul_add(gain, exact).saturate()
}
