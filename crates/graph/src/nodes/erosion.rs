//! Valleys carved by water.

use matgraph_filters::Erosion;

use super::prelude::*;
use super::shared::filter::{AREA, without_ringing};
use super::shared::surface::HEIGHT;

pub(super) const NODE: NodeType = NodeType {
    name: "erosion",
    category: Category::Filter,
    help: "Hydraulic erosion: rain gathers into streams that carve branching valleys, and sediment settles in hollows. Water leaves at the lowest twentieth of the heights, and outside a tile at the area's edge.",
    inputs: &[
        HEIGHT.resampled(),
        InputType::number("amount", &[0.5], "How deep it carves. It must not vary.")
            .range(0.0, 2.0),
        InputType::number(
            "deposition",
            &[0.5],
            "The share of what is carved away that can settle again. It must not vary.",
        ),
        InputType::count(
            "cells",
            512,
            [16, 4096],
            "The cells across its own grid, which sets the finest gully whatever the resolution.",
        ),
        AREA,
    ],
    outputs: &[
        OutputType::float("value", "The eroded height, with all its fine detail."),
        OutputType::float(
            "flow",
            "How much water passes, on a log scale: 0 on ridges, and towards 1 in rivers.",
        ),
        OutputType::float("sediment", "The depth of what has settled."),
    ],
    example: Example::with(r#""height": "@land", "amount": 1, "cells": 128"#),
    lower,
};

/// The change in height, the flow and the sediment; then the height itself.
pub(super) fn passes(passes: &mut Passes) -> Made {
    let height = passes.input("height")?;
    passes.frame = passes.frame_across(passes.count("cells") as usize)?;
    let coarse = passes.input("height")?;
    let numbers = passes.numbers(&["amount", "deposition"], |node| {
        vec![node.float("amount"), node.float("deposition")]
    })?;
    let found = passes.filter(Erosion(passes.edge), coarse.iter().chain(&numbers))?;
    Ok([without_ringing(found), height].concat())
}

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let [change, flow, sediment, height] =
        [0, 1, 2, 3].map(|index| node.read(&node.textures()[index]));
    let range = node.textures()[3].range;
    Ok(vec![(height + change).between(range.low, range.high).into(), flow.into(), sediment.into()])
}
