//! Ridges and hollows.

use super::prelude::*;
use super::shared::filter::{AREA, METHOD, blurred, is_filter, read_exactly};
use super::shared::surface::HEIGHT;

pub(super) const NODE: NodeType = NodeType {
    name: "curvature",
    category: Category::Surface,
    help: "Where a height bulges or dips, for wear on edges and dirt in hollows. As a filter it sees creases, such as a bevel's edge, and ignores what is finer than its `radius`. By `point` it takes exact second derivatives, and needs a smooth height.",
    inputs: &[
        HEIGHT,
        InputType::number("strength", &[0.001], "Scales the curvature.").range(0.0, 0.01),
        InputType::number(
            "radius",
            &[0.004],
            "As a filter, the standard deviation of the blur that comes first.",
        )
        .range(0.0, 0.05),
        METHOD,
        AREA,
    ],
    outputs: &[OutputType::float(
        "value",
        "0.5 − strength × the Laplacian, held in 0..1: above 0.5 on ridges. A filter eases into those ends.",
    )],
    example: Example::with(r#""height": "@wall", "method": "filter", "radius": 0.01"#),
    lower,
};

/// Two blurs differ by the Laplacian times half the difference of their variances. Unlike a second
/// derivative, that does not magnify rounding.
pub(super) fn passes(passes: &mut Passes) -> Made {
    if !is_filter(passes) {
        return Ok(Vec::new());
    }
    let height = passes.input("height")?;
    let (fine, coarse) =
        (blurred(passes, &height, 0.75_f32.sqrt())?, blurred(passes, &height, 1.25_f32.sqrt())?);
    passes.fill(|node| {
        let difference = read_exactly(node, &coarse[0]) - read_exactly(node, &fine[0]);
        Ok(vec![(difference * 4.0).div_or_zero(node.float("radius") * node.float("radius"))])
    })
}

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    if let [laplacian] = node.textures() {
        let bulge = node.read(laplacian) * (node.float("strength") * -2.0);
        return Ok(vec![
            (bulge / (bulge * bulge + 1.0).at_least(1.0).sqrt()).affine(0.5, 0.5).saturate().into(),
        ]);
    }
    let [x, y] = node.slopes(node.float("height"));
    let laplacian = node.slopes(x)[0] + node.slopes(y)[1];
    Ok(vec![laplacian.mul_add(-node.float("strength"), node.constant(0.5)).saturate().into()])
}
