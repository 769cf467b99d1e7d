//! Octaves of any source.

use super::prelude::*;
use crate::lower::Context;

pub(super) const NODE: NodeType = NodeType {
    name: "fractal",
    category: Category::Space,
    help: "The weighted mean of a source sampled at ever finer scales. A mean of many octaves seldom strays far from the middle: more octaves or more persistence narrow the range, so set `fill`, or stretch it with `levels`.",
    inputs: &[
        InputType::source("Any picture, usually a noise."),
        InputType::count("octaves", 4, [1, 16], "How many scales."),
        InputType::number("lacunarity", &[2.0], "How much finer each octave is than the last. Slightly off 2, such as 2.1, it hides the grid that ridged gradient noise shows.")
            .range(1.0, 4.0),
        InputType::number("persistence", &[0.5], "How much each octave weighs against the last."),
        InputType::number(
            "time_lacunarity",
            &[1.0],
            "How much faster each octave moves than the last.",
        )
        .range(0.5, 3.0),
        InputType::flag(
            "reseed",
            true,
            "Whether each octave has its own seed. The first keeps the source's.",
        ),
        InputType::keyword(
            "mode",
            "fbm",
            &["fbm", "ridged", "billow"],
            "`billow` takes |2·source − 1| of each octave, and `ridged` one minus that.",
        ),
        InputType::flag(
            "fill",
            false,
            "Stretches the mean of a noise over 0..1, whatever the octaves and the persistence, and clips the rare values beyond.",
        ),
    ],
    outputs: &[OutputType::shared("With `fbm`, in the source's range. The other modes give 0..1 for a source in 0..1, and go beyond for any other, so `remap` such a source first.")],
    example: Example::with(r#""source": "@hills", "octaves": 5, "persistence": 0.6"#).through(r#""type": "levels", "value": "@node", "black": 0.25, "white": 0.75"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (octaves, persistence) = (node.count("octaves"), node.float("persistence"));
    let fold = |source: Signal<'a>| {
        let billow = |part: Traced<'a>| part.affine(2.0, -1.0).abs();
        match node.keyword("mode") {
            "fbm" => source,
            "billow" => source.map(billow),
            _ => source.map(|part| 1.0 - billow(part)),
        }
    };
    if octaves == 1 {
        return Ok(vec![filled(node, fold(node.sample("source", node.context)?))]);
    }

    let (counted, index) = node.repeat(octaves, node.context.scope);
    let zoom = node.float("lacunarity").to_index_of(counted);
    let mut context = Context {
        scale: node.context.scale.map(|scale| scale * zoom),
        time_scale: node.context.time_scale * node.float("time_lacunarity").to_index_of(counted),
        scope: Some(counted),
        ..node.context
    };
    if node.flag("reseed") {
        context = context.reseeded(index.to_word());
    }
    let octave = fold(node.sample("source", context)?);

    let one = node.constant(1.0);
    let total = (1..octaves).fold(one, |total, _| total.mul_add(persistence, one));
    let weight = persistence.to_index_of(counted) * one.div_or_zero(total);
    let is_mean = persistence.bounds().low >= 0.0;
    let mean = octave.map(|part| {
        let sum = (part * weight).sum_over(counted);
        if is_mean { sum.like(part) } else { sum }
    });
    Ok(vec![filled(node, mean)])
}

/// The mean, stretched if the input `fill` says so.
fn filled<'a>(node: &Instance<'a, '_>, mean: Signal<'a>) -> Signal<'a> {
    if !node.flag("fill") || mean.width() == Signal::MATERIAL {
        return mean;
    }
    // The mean of one octave of 2D gradient noise, and what gives it a standard deviation of 0.18, as
    // measured at 100,000 random points.
    let (middle, gain) = node.choice("mode", &[(0.5, 1.096), (0.732, 0.951), (0.268, 0.951)]);
    // Unrelated octaves add their variances, so their mean has the weights' length over their sum.
    let (one, persistence) = (node.constant(1.0), node.float("persistence").abs());
    let series = |ratio: Traced<'a>| {
        (1..node.count("octaves")).fold(one, |total, _| total.mul_add(ratio, one))
    };
    let gain = series(persistence) / series(persistence * persistence).at_least(1.0).sqrt() * gain;
    mean.map(|part| ((part - middle) * gain + 0.5).saturate())
}
