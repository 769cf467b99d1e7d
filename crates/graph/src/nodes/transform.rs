//! Scales, turns and moves a source.

use super::prelude::*;
use crate::lower::{dot, length};

pub(super) const NODE: NodeType = NodeType {
    name: "transform",
    category: Category::Space,
    help: "The source's picture, scaled and turned about (0.5, 0.5), then moved.",
    inputs: &[
        InputType::source("The picture to sample."),
        InputType::number("scale", &[1.0], "Above 1 enlarges the picture, and below 0 flips it.")
            .width(Width::Position)
            .range(0.1, 4.0),
        InputType::number(
            "rotate",
            &[0.0],
            "Degrees clockwise. In a tile, only quarter turns leave no seam.",
        )
        .range(-180.0, 180.0),
        InputType::number("translate", &[0.0], "How far the picture moves.")
            .width(Width::Position)
            .range(-1.0, 1.0),
    ],
    outputs: &[OutputType::shared("The source as sampled.")],
    example: Example::with(r#""source": "@checker", "scale": 1.5, "rotate": 20"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (outer, zero) = (node.context, node.constant(0.0));
    let (scale, translate) = (node.signal("scale").array::<3>(), node.vector("translate"));
    let [cos, sin] = (node.float("rotate") / 360.0).direction();
    if (cos * sin).known() != Some(0.0) {
        let help = "turn by a multiple of 90 degrees, or give a `wave` a diagonal frequency";
        node.warn_of_seam(Some("rotate"), "the picture is not turned by whole quarters", help);
    }
    let centre = [0.5, 0.5, 0.0];
    let unturn = [[cos, sin, zero], [-sin, cos, zero], [zero, zero, node.constant(1.0)]];
    let pivot = [0, 1, 2].map(|axis| translate[axis] + centre[axis]);

    let mut inner = outer;
    if cos.known() == Some(0.0) {
        inner.must_tile.reverse();
    }
    for axis in 0..node.axes() {
        // The source sees unturn × (seen − pivot) / scale + centre. Its period is split off so
        // that `position` still repeats every 1.0.
        let row = [0, 1, 2].map(|from| unturn[axis][from] * outer.scale[from]);
        let period = length(&row);
        let weights = row.map(|weight| weight.div_or_zero(period) * scale[axis].side());
        let shift =
            scale[axis].abs() * centre[axis] - dot(&unturn[axis], &pivot) * scale[axis].side();
        inner.position[axis] = dot(&outer.position, &weights) + shift.div_or_zero(period);
        inner.scale[axis] = period.div_or_zero(scale[axis].abs());
    }
    Ok(vec![node.sample("source", inner)?])
}
