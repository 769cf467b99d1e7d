//! Octaves of any source.

use super::prelude::*;
use super::transform::unturn;
use crate::lower::{Context, Waiting, dot, length};

const MOST_OCTAVES: u32 = 32;

pub(super) const NODE: NodeType = NodeType {
    name: "fractal",
    category: Category::Space,
    help: "The weighted mean of a source sampled at ever finer scales. A mean of many octaves seldom strays far from the middle: more octaves or more persistence narrow the range, so set `fill`, or stretch it with `levels`.",
    inputs: &[
        InputType::source("Any picture, usually a noise."),
        InputType::count("octaves", 4, [1, MOST_OCTAVES], "How many scales."),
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
            &["fbm", "ridged", "billow", "ping_pong"],
            "`billow` takes |2·source − 1| of each octave, and `ridged` one minus that. `ping_pong` folds it back and forth over 0..1.",
        ),
        InputType::flag(
            "fill",
            false,
            "Stretches the mean of a noise over 0..1, whatever the octaves and the persistence, and clips the rare values beyond.",
        ),
        InputType::number("rotate", &[0.0], "Degrees by which each octave is turned against the last, about the origin and z. It hides a noise's grid, but a tile then has a seam.").range(-180.0, 180.0),
        InputType::number("weighting", &[0.0], "How far an octave's low places weaken all finer octaves, which leaves valleys smooth and peaks rough."),
        InputType::number("erosion", &[0.0], "How far the slopes of the octaves so far weaken an octave, which leaves hillsides smooth. It is divided by 1 + erosion × slope², with the slope measured in cells of the source's noise.").range(0.0, 4.0),
        InputType::number("folds", &[2.0], "How many times `ping_pong` runs up and down over the source's range.").range(0.5, 4.0),
        InputType::number("detail", &[], "A count of octaves in place of `octaves`, which may have a fraction. A parameter can rise as far as its `max` or its default, and a wire as far as `octaves`.").range(1.0, 16.0),
    ],
    outputs: &[OutputType::shared("With `fbm`, in the source's range. The other modes give 0..1 for a source in 0..1, and go beyond for any other, so `remap` such a source first.")],
    example: Example::with(r#""source": "@hills", "octaves": 5, "persistence": 0.6"#).through(r#""type": "levels", "value": "@node", "black": 0.25, "white": 0.75"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (octaves, one) = (octaves(node), node.constant(1.0));
    if node.is_given("detail") {
        node.warn_if_clamped("detail", octaves as f32, "raise `octaves`, or the parameter's `max`");
    }
    if octaves > 1 && node.float("rotate").known() != Some(0.0) {
        node.warn_of_seam(
            Some("rotate"),
            "turned octaves do not repeat with the tile",
            "leave it at 0, or set the domain to `plane`",
        );
    }
    let scale = one.div_or_zero(series(node, node.float("persistence"), |share| share));
    let is_damped =
        ["weighting", "erosion"].iter().any(|name| node.float(name).known() != Some(0.0));
    if is_damped || octaves == 1 {
        return Ok(vec![filled(node, one_by_one(node, scale)?)]);
    }

    let (counted, index) = node.repeat(octaves, node.context.scope);
    let [zoom, haste, weight] = RATIOS.map(|name| node.float(name).to_index_of(counted));
    let octave =
        octave(node, Context { scope: Some(counted), ..node.context }, index, [zoom, haste])?
            .map(|part| folded(node, part));
    let weight = weight * share(node, index) * scale;
    let mean = octave.map(|part| {
        let sum = (part * weight).sum_over(counted);
        if node.float("persistence").bounds().low >= 0.0 { sum.like(part) } else { sum }
    });
    Ok(vec![filled(node, mean)])
}

/// The inputs by which each octave differs from the last.
const RATIOS: [&str; 3] = ["lacunarity", "time_lacunarity", "persistence"];

/// How many are evaluated.
fn octaves(node: &Instance) -> u32 {
    let least = if node.is_parameter("detail") { node.count("octaves") } else { 1 };
    node.highest("detail")
        .map_or(node.count("octaves"), |detail| (detail.ceil() as u32).clamp(least, MOST_OCTAVES))
}

/// How much of an octave the input `detail` leaves.
fn share<'a>(node: &Instance<'a, '_>, index: Traced<'a>) -> Traced<'a> {
    node.optional("detail")
        .map_or(node.constant(1.0), |detail| (detail.part(0).at_least(1.0) - index).saturate())
}

/// The sum over the octaves of `term(share) × ratio^index`.
fn series<'a>(
    node: &Instance<'a, '_>,
    ratio: Traced<'a>,
    term: impl Fn(Traced<'a>) -> Traced<'a>,
) -> Traced<'a> {
    let terms =
        (0..octaves(node)).rev().map(|index| term(share(node, node.constant(index as f32))));
    terms.reduce(|total, term| total.mul_add(ratio, term)).expect("there is an octave")
}

/// The source, as one octave samples it.
fn octave<'a>(
    node: &Instance<'a, '_>,
    outer: Context<'a>,
    index: Traced<'a>,
    [zoom, haste]: [Traced<'a>; 2],
) -> Result<Signal<'a>, Waiting> {
    let mut context = Context { time_scale: outer.time_scale * haste, ..outer };
    let degrees = node.float("rotate") * index;
    if degrees.known() != Some(0.0) {
        let matrix = unturn(degrees, [node.constant(0.0); 3]);
        context.must_tile = outer.must_tile_after(matrix);
        for (axis, weights) in matrix.iter().enumerate().take(2) {
            let row = [0, 1].map(|from| weights[from] * outer.scale[from]);
            let period = if outer.wraps { length(&row) } else { node.constant(1.0) };
            (context.position[axis], context.scale[axis]) =
                (dot(&outer.position[..2], &row.map(|weight| weight.div_or_zero(period))), period);
        }
    }
    context.scale = context.scale.map(|scale| scale * zoom);
    node.sample(
        "source",
        if node.flag("reseed") { context.reseeded(index.to_word()) } else { context },
    )
}

fn folded<'a>(node: &Instance<'a, '_>, part: Traced<'a>) -> Traced<'a> {
    let billow = |part: Traced<'a>| part.affine(2.0, -1.0).abs();
    match node.keyword("mode") {
        "fbm" => part,
        "billow" => billow(part),
        "ridged" => 1.0 - billow(part),
        _ => 1.0 - billow((part * node.float("folds")).fract()),
    }
}

/// The mean of octaves that each weaken those after them, towards 0.5. A whole material is not weakened.
fn one_by_one<'a>(node: &Instance<'a, '_>, scale: Traced<'a>) -> Result<Signal<'a>, Waiting> {
    let (zero, one) = (node.constant(0.0), node.constant(1.0));
    let (weighting, erosion) =
        (node.float("weighting").saturate(), node.float("erosion").at_least(0.0));
    let (mut ratios, mut sums) = ([one; 3], Vec::new());
    // For each part, how much the low places so far have left, and the sum of the slopes.
    let mut states = [(one, [zero; 3]); Signal::MATERIAL];
    for index in (0..octaves(node)).map(|index| node.constant(index as f32)) {
        let [zoom, haste, weight] = ratios;
        let (source, weight) = (
            octave(node, node.context, index, [zoom, haste])?,
            weight * share(node, index) * scale,
        );
        sums.resize(source.width(), zero);
        for ((sum, (left, slopes)), &part) in sums.iter_mut().zip(&mut states).zip(source.parts()) {
            let (mut value, mut kept) = (folded(node, part), *left);
            if source.width() != Signal::MATERIAL {
                if erosion.known() != Some(0.0) {
                    // Before it is folded, since a crease would make the slope jump.
                    let (gradient, cell) = (
                        node.local_gradient(part),
                        one.div_or_zero(zoom * node.frequency_behind("source")),
                    );
                    *slopes = [0, 1, 2].map(|axis| gradient[axis].mul_add(cell, slopes[axis]));
                    kept = kept / dot(slopes, slopes).assume_positive().mul_add(erosion, one);
                }
                *left = *left * one.mix(value.saturate(), weighting);
            }
            if kept != one {
                value = (value - 0.5).mul_add(kept, node.constant(0.5));
            }
            *sum = value.mul_add(weight, *sum);
        }
        ratios = [0, 1, 2].map(|at| ratios[at] * node.float(RATIOS[at]));
    }
    Ok(Signal::from_parts(&sums))
}

/// The mean, stretched if the input `fill` says so.
fn filled<'a>(node: &Instance<'a, '_>, mean: Signal<'a>) -> Signal<'a> {
    if !node.flag("fill") || mean.width() == Signal::MATERIAL {
        return mean;
    }
    // The mean of one octave of 2D gradient noise, and what gives it a standard deviation of 0.18, as
    // measured at 100,000 random points.
    let (middle, gain) =
        node.choice("mode", &[(0.5, 1.096), (0.732, 0.951), (0.268, 0.951), (0.472, 0.635)]);
    // Unrelated octaves add their variances, so their mean has the weights' length over their sum.
    let persistence = node.float("persistence").abs();
    let squares = series(node, persistence * persistence, |share| share * share);
    let gain = series(node, persistence, |share| share) / squares.at_least(1.0).sqrt() * gain;
    mean.map(|part| ((part - middle) * gain + 0.5).saturate())
}
