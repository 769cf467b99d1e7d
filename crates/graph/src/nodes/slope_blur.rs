//! Blurs a source along the paths that run up a height.
//!
//! Each pass doubles a path: it joins the part that starts at a texel to the part that starts where
//! that one ends.

use super::prelude::*;
use super::shared::filter::{AREA, read_all, without_ringing};
use super::shared::surface::HEIGHT;

pub(super) const NODE: NodeType = NodeType {
    name: "slope_blur",
    category: Category::Filter,
    help: "Drags a source down the slopes of a height, to melt, chip or swell its shapes.",
    inputs: &[
        InputType::source("The picture to drag."),
        HEIGHT.resampled(),
        InputType::number("amount", &[0.005], "How far it is dragged where the slope is 1.")
            .range(-0.05, 0.05),
        InputType::keyword(
            "mode",
            "mean",
            &["mean", "min", "max"],
            "What is kept of the values along the way. `min` eats into bright shapes, and `max` spreads them.",
        ),
        AREA,
    ],
    outputs: &[OutputType::shared("The dragged source.")],
    example: Example::with(r#""source": "@checker", "height": "@hills", "amount": 0.04"#),
    lower: read_all,
};

/// A path has 2 to this power of steps.
const DOUBLINGS: i32 = 6;

pub(super) fn passes(passes: &mut Passes) -> Made {
    let (source, height) = (passes.input("source")?, without_ringing(passes.input("height")?));
    let mut state = passes.fill(|node| {
        let slopes = node.local_gradient(node.read_at(&height[0], node.uv(&height[0])));
        Ok(slopes[..2]
            .iter()
            .map(|&slope| slope * (node.float("amount") * 0.5_f32.powi(DOUBLINGS)))
            .collect())
    })?;
    // The way to a path's end, and then what has been found along it.
    state.extend(source.iter().cloned());
    for _ in 0..DOUBLINGS {
        state = passes.fill(|node| {
            let start = node.uv(&state[0]);
            let first: Vec<_> =
                state.iter().map(|it| node.read_at(&it.read_by(Spline::Nearest), start)).collect();
            let end = node.shifted(&state[0], start, [first[0], first[1]]);
            let joined = |(index, texture): (usize, &Texture)| {
                let (first, second) =
                    (first[index], node.read_at(&texture.read_by(Spline::Linear), end));
                match node.keyword("mode") {
                    _ if index < 2 => first + second,
                    "min" => first.min(second),
                    "max" => first.max(second),
                    _ => (first + second) * 0.5,
                }
            };
            Ok(state.iter().enumerate().map(joined).collect())
        })?;
    }
    let parts =
        state.drain(2..).zip(source).map(|(part, own)| Texture { range: own.range, ..part });
    Ok(without_ringing(parts.collect()))
}
