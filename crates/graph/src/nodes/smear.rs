//! Trails, for leaks and streaks.
//!
//! Each pass takes the greatest of four points, and each next one has a quarter of the stride, so a
//! trail of any length takes a few passes.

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
    let frame = passes.frame;
    let longest = passes.inspect(|node| Ok(node.float("length").bounds().size()))?;
    let texels = (f64::from(longest) / frame.texel).min(frame.size[0].max(frame.size[1]) as f64);
    let mut parts = passes.input("source")?;
    // A wired length is evaluated once, rather than by every pass.
    let varies = passes.varies("length")? || passes.varies("angle")?;
    let ways = if varies { passes.fill(|node| Ok(way(node).into()))? } else { Vec::new() };
    for pass in 1..=(texels.max(2.0).log2() / 2.0).ceil() as i32 {
        parts = passes.fill(|node| {
            let uv = node.uv(&parts[0]);
            let way = if varies {
                [0, 1].map(|axis| node.read_at(&ways[axis].read_by(Spline::Nearest), uv))
            } else {
                way(node)
            };
            let part = |part: &Texture| {
                let behind = |step: u8| {
                    let share = f32::from(step) * 0.25_f32.powi(pass);
                    let uv = node.shifted(part, uv, way.map(|it| it * -share));
                    node.read_at(&part.read_by(Spline::Linear), uv) - share
                };
                (1..4)
                    .map(behind)
                    .fold(node.read_at(&part.read_by(Spline::Nearest), uv), Traced::max)
            };
            Ok(parts.iter().map(part).collect())
        })?;
    }
    Ok(without_ringing(parts))
}

/// From a trail's start to its end.
fn way<'a>(node: &Instance<'a, '_>) -> [Traced<'a>; 2] {
    (node.float("angle") / 360.0).direction().map(|part| part * node.float("length"))
}
