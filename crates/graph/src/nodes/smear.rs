//! Trails, for leaks and streaks.
//!
//! Each pass takes the greatest of four points, and each next one has four times the stride, so a
//! trail of any length takes a few passes. Strides are whole texels along the trail's major axis.

use super::prelude::*;
use super::shared::filter::{AREA, read_all, without_ringing};

pub(super) const NODE: NodeType = NodeType {
    name: "smear",
    category: Category::Filter,
    help: "Draws a fading trail on one side of all that is bright. A trail loses 1 over its `length`, so a dimmer source leaves a shorter one.",
    inputs: &[
        InputType::source("What runs."),
        InputType::number(
            "length",
            &[0.1],
            "How far a value of 1 runs. Wire a noise that is stretched along the trail for drips.",
        )
        .range(0.0, 0.5),
        InputType::number(
            "angle",
            &[90.0],
            "Its direction, in degrees clockwise from x: 90 is down.",
        )
        .range(-180.0, 180.0),
        AREA,
    ],
    outputs: &[OutputType::shared("The greater of the source and its trails.")],
    example: Example::with(r#""source": "@disc.mask", "length": 0.4"#),
    lower: read_all,
};

pub(super) fn passes(passes: &mut Passes) -> Made {
    let (frame, mut parts) = (passes.frame, passes.input("source")?);
    let contrast = parts.iter().map(|part| part.range.high - part.range.low).fold(0.0, f32::max);
    let longest = contrast * passes.inspect(|node| Ok(node.float("length").bounds().size()))?;
    let texels = (f64::from(longest) / frame.texel).min(frame.size[0].max(frame.size[1]) as f64);
    let texel = frame.texel as f32;
    // A wired length is evaluated once, rather than by every pass.
    let loss = passes.varies("length")?.then(|| passes.fill(|node| Ok(vec![step(node, texel)[2]])));
    let loss = loss.transpose()?;
    for pass in 0..(texels.max(2.0).log2() / 2.0).ceil() as i32 {
        parts = passes.fill(|node| {
            let (uv, [x, y, own_loss]) = (node.uv(&parts[0]), step(node, texel));
            let nearest = |texture: &Texture| node.read_at(&texture.read_by(Spline::Nearest), uv);
            let loss = loss.as_ref().map_or(own_loss, |loss| nearest(&loss[0]));
            let part = |part: &Texture| {
                let behind = |count: u8| {
                    let steps = f32::from(count) * 4.0_f32.powi(pass);
                    let uv = node.shifted(part, uv, [x * -steps, y * -steps]);
                    node.read_at(&part.read_by(Spline::Linear), uv) - loss * steps
                };
                (1..4)
                    .map(behind)
                    .fold(nearest(part), Traced::max)
                    .min(node.constant(part.range.high.min(f32::MAX)))
            };
            Ok(parts.iter().map(part).collect())
        })?;
    }
    Ok(without_ringing(parts))
}

/// The x and y of one step along a trail, and the value that it loses.
fn step<'a>(node: &Instance<'a, '_>, texel: f32) -> [Traced<'a>; 3] {
    let [x, y] = (node.float("angle") / 360.0).direction();
    let stride = texel / x.abs().max(y.abs()).at_least(0.5);
    [x * stride, y * stride, stride / node.float("length").at_least(1e-12)]
}
