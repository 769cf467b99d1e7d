//! A curve through points.

use super::Kind;
use super::prelude::*;

pub(super) const NODE: NodeType = NodeType {
    name: "curve",
    category: Category::Math,
    help: "Maps a value along a smooth curve through some points. It never overshoots them, and is held past the ends.",
    inputs: &[
        InputType::number("value", &[0.5], "What to change.").socket().width(Width::Shared),
        InputType::stops(
            "points",
            Kind::Stops {
                default: &[(0.0, &[0.0]), (0.5, &[0.25]), (1.0, &[1.0])],
                width: Width::Parts(1),
                easings: &[],
            },
            "A list of [value, result].",
        ),
    ],
    outputs: &[OutputType::shared("The mapped value.")],
    example: Example::with(r#""value": "@cone", "points": [[0, 0], [0.3, 1], [0.6, 0.2], [1, 1]]"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (value, points) = (node.signal("value"), node.stops("points"));
    let heights: Vec<Traced> = points.iter().map(|point| point.value.part(0)).collect();
    let run =
        |segment: usize| (points[segment + 1].position - points[segment].position).at_least(0.0);
    let secants: Vec<Traced> = (0..points.len() - 1)
        .map(|at| (heights[at + 1] - heights[at]).div_or_zero(run(at)))
        .collect();
    // The harmonic mean of two slopes is under twice the lesser, which keeps each piece monotone.
    let slope = |point: usize| {
        let (before, after) = (secants[point.max(1) - 1], secants[point.min(secants.len() - 1)]);
        ((before * after).at_least(0.0) * 2.0).div_or_zero(before + after)
    };
    let part = |part| {
        let sum = (0..secants.len()).fold(heights[0], |sum, at| {
            let t = node.rise(value, part, points[at].position, points[at + 1].position);
            let (rise, start, end) =
                (heights[at + 1] - heights[at], slope(at) * run(at), slope(at + 1) * run(at));
            let bend = t.mul_add(start + end - rise * 2.0, rise * 3.0 - start * 2.0 - end);
            t.mul_add(bend, start).mul_add(t, sum)
        });
        sum.among(&heights)
    };
    Ok(vec![Signal::from_fn(value.width(), part)])
}
