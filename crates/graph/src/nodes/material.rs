//! Puts a material's maps on one wire, and takes them off again.

use super::prelude::*;
use super::shared::whole::{self, DEPTH, HEIGHT, LIFT, OPACITY, PLAIN, TILT};

const fn map(name: &'static str, width: usize, help: &'static str) -> InputType {
    InputType::number(name, &[], help).width(Width::Parts(width)).socket()
}

pub(super) const NODE: NodeType = NodeType {
    name: "material",
    category: Category::Material,
    help: "All of a surface's maps on one wire, for `layer`, `switch`, the Space nodes and the output `material`. Only the maps that are used are computed.",
    inputs: &[
        InputType::number(
            "base",
            &[],
            "Another material, whose maps stand for those that are left out.",
        )
        .width(Width::Material)
        .socket(),
        map("albedo", 3, "The colour. A fourth part is the opacity."),
        map("opacity", 1, "0 is clear, and 1 is solid."),
        map("roughness", 1, "0 is a mirror, and 1 is matt."),
        map("metallic", 1, "1 for bare metal."),
        map("ao", 1, "1 in the open, and less in hollows."),
        map("normal", 3, "Left out, it follows from the displacement."),
        map("height", 1, "What `layer` and `scatter` stack by."),
        map("displacement", 1, "Left out, it is the height times `depth`."),
        map("emission", 3, "The light that it gives off."),
        InputType::number(
            "depth",
            &[],
            "How far a height of 1 moves the surface. Left out, it is the base's, or else 0.05.",
        )
        .range(0.0, 0.2),
    ],
    outputs: &[
        OutputType::new("material", Width::Material, "The whole material."),
        OutputType::new("albedo", Width::Parts(3), "Its colour."),
        OutputType::float("opacity", "Its opacity."),
        OutputType::float("roughness", "Its roughness."),
        OutputType::float("metallic", "Its metalness."),
        OutputType::float("ao", "Its ambient occlusion."),
        OutputType::new("normal", Width::Parts(3), "Its unit normal."),
        OutputType::float("height", "Its height."),
        OutputType::float("displacement", "Its displacement."),
        OutputType::new("emission", Width::Parts(3), "Its emission."),
    ],
    example: Example::with(r#""albedo": "@rainbow", "height": "@wall", "depth": 0.04"#).lit(),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let grey = node.constant(crate::known_outputs::default("albedo", 0));
    let mut parts: [Traced; Signal::MATERIAL] =
        whole::material(node.optional("base").unwrap_or(grey.into())).array();
    if let Some(albedo) = node.optional("albedo").filter(|albedo| albedo.width() == 4) {
        parts[OPACITY] = albedo.part(3);
    }
    for (name, place) in PLAIN.into_iter().chain([("depth", DEPTH..DEPTH + 1)]) {
        if let Some(given) = node.optional(name) {
            parts[place].iter_mut().zip(0..).for_each(|(part, at)| *part = given.part(at));
        }
    }
    if let Some(displacement) = node.optional("displacement").map(|it| it.part(0)) {
        if node.is_given("height") || node.is_given("base") {
            (parts[DEPTH], parts[LIFT]) = (node.constant(0.0), displacement);
        } else {
            parts[HEIGHT] = displacement.div_or_zero(parts[DEPTH]);
        }
    }
    if let Some(normal) = node.optional("normal") {
        let own = node.tilt(Signal::from_parts(&normal.array::<3>()), node.constant(1.0));
        let relief = whole::relief_tilt(node, Signal::from_parts(&parts));
        (0..2).for_each(|axis| parts[TILT + axis] = own[axis] - relief[axis]);
    }
    Ok(vec![Signal::from_parts(&parts)])
}
