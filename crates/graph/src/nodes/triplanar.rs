//! A 2D picture on any surface, without UVs.

use matgraph_ir::code::Geometry;

use super::prelude::*;
use super::shared::whole;
use crate::lower::dot;

pub(super) const NODE: NodeType = NodeType {
    name: "triplanar",
    category: Category::Space,
    help: "In a volume, the source `project`ed along each axis, and blended by how squarely the surface faces each. It stands upright on the sides of a world whose y is up. Normals that are taken from it, or within it, are right on every side. In 2D it is just the source.",
    inputs: &[
        InputType::source("The picture to sample."),
        InputType::number(
            "sharpness",
            &[4.0],
            "The higher, the narrower the band in which two sides blend.",
        )
        .range(1.0, 16.0),
        InputType::number(
            "normal",
            &[],
            "The way that the surface faces. Left out, it is the normal of `geometry`.",
        )
        .width(Width::Parts(3))
        .range(-1.0, 1.0),
    ],
    outputs: &[OutputType::shared("The blend of the three.")],
    example: Example::with(r#""source": "@wall""#),
    lower,
};

/// For the side that faces each axis, the axes that are the picture's x and y, with their signs.
const SIDES: [[(usize, f32); 2]; 3] =
    [[(2, -1.0), (1, -1.0)], [(0, 1.0), (2, 1.0)], [(0, 1.0), (1, -1.0)]];

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    if node.axes() == 2 {
        return Ok(vec![node.sample("source", node.context)?]);
    }
    let normal = node
        .optional("normal")
        .unwrap_or_else(|| node.geometry(Geometry::Normal))
        .array::<3>()
        .map(Number::abs);
    let (one, greatest) = (node.constant(1.0), normal[0].max(normal[1]).max(normal[2]));
    let weights = normal.map(|part| {
        greatest
            .if_zero(one, part.div_or_zero(greatest).saturate())
            .pow(node.float("sharpness").at_least(1.0))
    });
    let scale = 1.0 / (weights[0] + weights[1] + weights[2]).at_least(1.0);
    let mut sides = Vec::new();
    for (facing, [(x, right), (y, down)]) in SIDES.into_iter().enumerate() {
        let mut context = node.context.reordered([x, y, facing]).flat();
        context.position =
            [context.position[0] * right, context.position[1] * down, context.position[2]];
        sides.push(node.sample("source", context)?);
    }
    let (sides, weights) = (whole::widened(sides), weights.map(|weight| weight * scale));
    Ok(vec![Signal::from_fn(sides[0].width(), |part| {
        let parts = [0, 1, 2].map(|side| sides[side].part(part));
        if parts == [parts[0]; 3] { parts[0] } else { dot(&parts, &weights).among(&parts) }
    })])
}
