//! Gaussian blur.

use matgraph_filters::Blur;
use matgraph_filters::pictures::Channel;

use super::prelude::*;
use super::shared::filter::{AREA, read_all, read_exactly};

pub(super) const NODE: NodeType = NodeType {
    name: "blur",
    category: Category::Filter,
    help: "A Gaussian blur, whose cost does not grow with its radius. A fourth part is alpha, and weights the other three.",
    inputs: &[
        InputType::source("The picture to blur."),
        InputType::number(
            "radius",
            &[0.01],
            "The standard deviation: one number, one for each axis, or a wire that varies it.",
        )
        .width(Width::Parts(2))
        .range(0.0, 0.1),
        InputType::number("rotate", &[0.0], "Turns the two axes, in degrees clockwise.")
            .range(-90.0, 90.0),
        AREA,
    ],
    outputs: &[OutputType::shared("The blurred source.")],
    example: Example::with(r#""source": "@badge.mask", "radius": 0.03"#),
    lower: read_all,
};

pub(super) fn passes(passes: &mut Passes) -> Made {
    let source = passes.input("source")?;
    let [colors @ .., alpha] = &source[..] else { unreachable!("a value has a part") };
    if colors.len() < 3 {
        return blurred(passes, source);
    }
    let weighted = passes.fill(|node| {
        let weight = read_exactly(node, alpha).saturate() + Channel::CLEAR;
        Ok(colors.iter().map(|part| read_exactly(node, part) * weight).chain([weight]).collect())
    })?;
    let sums = blurred(passes, [weighted, vec![alpha.clone()]].concat())?;
    let means = passes.fill(|node| {
        Ok(sums[..3]
            .iter()
            .map(|sum| read_exactly(node, sum) / read_exactly(node, &sums[3]))
            .collect())
    })?;
    let means =
        means.into_iter().zip(colors).map(|(mean, own)| Texture { range: own.range, ..mean });
    Ok(means.chain([sums[4].clone()]).collect())
}

fn blurred(passes: &mut Passes, mut parts: Vec<Texture>) -> Made {
    let (filter, to_texels) = (Blur(passes.edge), passes.frame.texel.recip() as f32);
    if !passes.varies("radius")? {
        let numbers = passes.numbers(&["rotate"], |node| {
            let [across, down] = node.signal("radius").array();
            vec![across * to_texels, down * to_texels, node.float("rotate")]
        })?;
        return passes.filter_each(filter, &parts, &numbers);
    }
    // Two radii that vary apart blur along one axis each.
    let is_round = passes
        .inspect(|node| Ok(node.signal("radius").part(0) == node.signal("radius").part(1)))?;
    let shapes: &[[f32; 2]] = if is_round { &[[1.0, 1.0]] } else { &[[1.0, 0.0], [0.0, 1.0]] };
    for (axis, &[across, down]) in shapes.iter().enumerate() {
        let shape = passes.numbers(&["rotate"], |node| {
            vec![node.constant(across), node.constant(down), node.float("rotate")]
        })?;
        let scale =
            passes.fill(|node| Ok(vec![node.signal("radius").part(axis).abs() * to_texels]))?;
        parts = passes.filter_each(filter, &parts, &[shape, scale].concat())?;
    }
    Ok(parts)
}
