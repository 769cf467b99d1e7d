//! Stripes.

use super::prelude::*;
use crate::lower::{dot, edge, fade};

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
            "`triangle` and `square` are high where `sine` is. `saw` rises from 0 at each whole turn. Antialiasing softens the drop of `saw`, which then passes through every value, so feed a ramp a skewed `triangle` instead.",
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
    let pixel = node.pixel_size(turns);
    Ok(vec![match node.keyword("shape") {
        "sine" => node.faded(
            turns.sin_turns().affine(0.5, 0.5),
            fade(pixel, node.constant(1.0)),
            0.5,
            0.35,
        ),
        "triangle" => node.faded(
            triangle(turns, node.float("skew")),
            fade(pixel, node.constant(1.0)),
            0.5,
            0.29,
        ),
        "saw" => {
            // Within half a pixel of the drop, the mean falls along a straight line.
            let centred = turns.fract() - 0.5;
            let drop = (0.5 - centred.abs()) * (1.0 - pixel).at_least(0.0).div_or_zero(pixel);
            let soft = centred.abs().min(drop).mul_add(centred.side(), node.constant(0.5));
            // The drop adds no slope, and the rise keeps its own until the wave fades.
            let slope = (turns - turns.frozen()) * fade(pixel, node.constant(1.0));
            pixel.if_zero(turns.fract(), (soft.frozen() + slope).assume(0.0, 1.0)).into()
        }
        _ => {
            let soft = edge(turns.zigzag(), pixel.min(node.constant(0.5))).frozen();
            let square = pixel.if_zero(turns.fract().pick(0.5, 1.0, 0.0), soft);
            node.faded(square, pixel.affine(-2.0, 2.0).saturate(), 0.5, 0.5)
        }
    }])
}

/// The troughs stay where those of `sine` are, whatever the skew.
fn triangle<'a>(turns: Traced<'a>, skew: Traced<'a>) -> Traced<'a> {
    if skew.known() == Some(0.0) {
        return turns.zigzag().affine(2.0, 0.5);
    }
    let crest = skew.affine(0.5, 0.5).clamp(skew.constant(0.01), skew.constant(0.99));
    let along = (turns + 0.25).fract();
    (along * (1.0 / crest)).min((1.0 - along) * (1.0 / (1.0 - crest))).assume(0.0, 1.0)
}
