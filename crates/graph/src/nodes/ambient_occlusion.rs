//! Shade in hollows.

use super::prelude::*;
use super::shared::filter::{AREA, METHOD, blurred, is_filter, read_all, without_ringing};
use super::shared::surface::HEIGHT;
use crate::lower::Context;

pub(super) const NODE: NodeType = NodeType {
    name: "ambient_occlusion",
    category: Category::Surface,
    help: "How much of the sky a height leaves open. As a filter it searches for the horizon all around. By `point` it samples the height again for each of `samples`, so give it one without the finest detail.",
    inputs: &[
        HEIGHT.resampled(),
        InputType::number("strength", &[0.1], "How tall a height of 1 is, as for `normal`.")
            .range(0.0, 0.5),
        InputType::number("radius", &[0.02], "How far around to look.").range(0.0, 0.2),
        InputType::count(
            "samples",
            4,
            [1, 32],
            "By `point`, the pairs of opposite points to look at.",
        ),
        METHOD,
        AREA,
    ],
    outputs: &[OutputType::float("value", "1 in the open, and less in hollows.")],
    example: Example::with(r#""height": "@wall", "radius": 0.08, "method": "filter""#),
    lower,
};

/// The pairs of opposite directions in which a filter looks.
const DIRECTIONS: u8 = 6;

/// How far it looks in each, as parts of the radius.
const STEPS: [f32; 5] = [0.85, 0.5, 0.29, 0.16, 0.08];

/// The blur of the height at a step, over that step's distance. It is half the gap between two
/// directions, so that no single one shows.
const SPREAD: f32 = 0.26;

pub(super) fn passes(passes: &mut Passes) -> Made {
    if !is_filter(passes) {
        return Ok(Vec::new());
    }
    let (height, mut levels) = (passes.input("height")?, Vec::new());
    for step in STEPS {
        levels.push(blurred(passes, &height, SPREAD * step)?[0].read_by(Spline::Linear));
    }
    let open = passes.fill(|node| {
        let (uv, radius) = (node.uv(&height[0]), node.float("radius").abs());
        let own = node.read_at(&height[0].read_by(Spline::Nearest), uv);
        // The sine of the horizon's angle.
        let horizon = |turns: f32| {
            let way = node.constant(turns).direction();
            let slopes = levels.iter().zip(STEPS).map(|(level, step)| {
                let there = node
                    .read_at(level, node.shifted(level, uv, way.map(|it| it * (radius * step))));
                (there - own) * node.float("strength").div_or_zero(radius * step)
            });
            let slope = slopes.reduce(Traced::max).expect("there is a step");
            slope / (slope * slope + 1.0).at_least(1.0).sqrt()
        };
        // Opposite horizons are added first, so that an even slope casts no shade.
        let shades = (0..DIRECTIONS).map(|index| {
            let turns = 0.5 * f32::from(index) / f32::from(DIRECTIONS);
            (horizon(turns) + horizon(turns + 0.5)).at_least(0.0)
        });
        let shade = shades.reduce(|sum, shade| sum + shade).expect("there is a direction");
        Ok(vec![shade.affine(-0.5 / f32::from(DIRECTIONS), 1.0).saturate()])
    })?;
    Ok(without_ringing(open))
}

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    /// The golden angle, halved because each sample also looks the opposite way.
    const TURN: f32 = 0.190_983;
    if !node.textures().is_empty() {
        return read_all(node);
    }
    let samples = node.count("samples");
    let height = node.sample("height", node.context)?.part(0);
    let (pairs, index) = node.repeat(samples, node.context.scope);
    let (sides, side) = node.repeat(2, Some(pairs));
    let distance = ((index + 1.0) / samples as f32).sqrt() * node.float("radius");
    let ([cos, sin], [tangent, bitangent]) = (index.affine(TURN, 0.0625).direction(), node.frame());
    let way = [0, 1, 2].map(|axis| tangent[axis] * cos + bitangent[axis] * sin);
    let context = Context {
        scope: Some(sides),
        ..node.context.moved(way, distance * side.affine(2.0, -1.0))
    };
    // Opposite points are averaged first, so that an even slope casts no shade.
    let around = (node.sample("height", context)?.part(0) * 0.5).sum_over(sides);
    let rise =
        ((around - height) * node.float("strength").div_or_zero(distance.abs())).at_least(0.0);
    let shade = (rise / (rise + 0.5)).assume(0.0, 1.0);
    Ok(vec![(1.0 - (shade * (1.0 / samples as f32)).sum_over(pairs)).saturate().into()])
}
