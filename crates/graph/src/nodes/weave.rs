//! Woven threads.

use super::prelude::*;
use super::shared::noise::SEED;
use crate::lower::{Fade, FadeRange, Pattern};

pub(super) const NODE: NodeType = NodeType {
    name: "weave",
    category: Category::Pattern,
    help: "Threads that pass over and under each other. In a volume they are the same at every z.",
    inputs: &[
        InputType::number(
            "frequency",
            &[16.0],
            "Threads in a unit: those that run down, and those that run across.",
        )
        .width(Width::Parts(2))
        .range(2.0, 128.0),
        InputType::number(
            "width",
            &[0.85],
            "A thread's width, as a part of the distance between threads.",
        ),
        SEED,
        InputType::keyword(
            "pattern",
            "plain",
            &["plain", "twill"],
            "Over one and under one, or over two and under two in diagonal ribs.",
        ),
    ],
    outputs: &[
        OutputType::float("height", "The upper thread's height, and 0 in the gaps."),
        OutputType::float("edge", "The distance to the upper thread's side, and 0 in the gaps."),
        OutputType::float("id", "A random number in 0..1 for each thread."),
        OutputType::new(
            "local",
            Width::Parts(2),
            "The position along the upper thread's visible stretch and across it, from 0 to 1.",
        ),
        OutputType::float(
            "direction",
            "1 where the upper thread runs down, and 0 where it runs across.",
        ),
    ],
    example: Example::with(r#""frequency": 6"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let repeat = node.choice("pattern", &[2.0, 4.0]);
    let cells = node.flat_cells(node.signal("frequency").array(), [node.constant(repeat); 2]);
    let [x, y, _] = cells.position;
    let (half, size) = (node.float("width").saturate() * 0.5, node.cell_size(&cells));
    // The threads that run down, then those that run across. At a crossing their lifts are opposite.
    let threads = [(x, (y - x.floor()) / repeat, 0), (y, (x - y.floor() - 1.0) / repeat, 1)].map(
        |(across, turns, axis)| {
            let side = (across.fract() - 0.5) * node.constant(1.0).div_or_zero(half);
            let profile = (1.0 - side * side).at_least(0.0);
            let mut cell = [node.constant(0.0); 2];
            cell[axis] = across.floor();
            [
                profile * turns.sin_turns().affine(0.35, 0.65),
                (half - (across.fract() - 0.5).abs()).at_least(0.0) * size[axis],
                cells.id(&cell, node.still().stream(axis as u32)),
                (turns + 0.25).fract(),
                side.affine(0.5, 0.5).saturate(),
            ]
        },
    );
    let [down, across] = threads;
    let upper = |part: usize| across[0].if_less(down[0], down[part], across[part]);
    let lead = down[0] - across[0];
    // `cycles` is as in `FadeRange::waves`.
    let faded = |exact, mean: &dyn Fn() -> Traced<'a>, cycles| {
        node.faded(exact, || {
            let kept = node.kept_on_all_axes(&cells, FadeRange::waves(cycles));
            Fade { pattern: Pattern::Regular, mean: mean(), kept, slope_kept: kept }
        })
    };
    // Two threads that never met would have a mean height of 26/15 × half. The other terms, for what
    // the upper one hides, are fitted to the mean of exact samples over the widths 0..1.
    let fit = node.choice("pattern", &[[-0.38, -0.745, 26.0 / 15.0], [-0.01, -0.982, 26.0 / 15.0]]);
    let mean_height = || half * half.polynomial(fit);
    // Each way has half of what the threads cover, and the gaps count as running across.
    let running_down = || half * (1.0 - half) * 2.0;
    Ok(vec![
        faded(down[0].max(across[0]).assume(0.0, 1.0), &mean_height, 1.2).into(),
        upper(1).into(),
        upper(2).into(),
        Signal::from_parts(&[upper(3), upper(4)]),
        faded(1.0 - (-lead).pick(0.0, 0.0, 1.0).frozen(), &running_down, 0.7).into(),
    ])
}
