//! One material on another.

use super::prelude::*;
use super::shared::whole::{self, HEIGHT};

pub(super) const NODE: NodeType = NodeType {
    name: "layer",
    category: Category::Material,
    help: "Lays one whole material on another. The normal and the displacement follow from the layered height.",
    inputs: &[
        InputType::number("a", &[0.5], "The material below.").width(Width::Material).socket(),
        InputType::number("b", &[0.5], "The one on top. Its opacity multiplies the mask.")
            .width(Width::Material)
            .socket(),
        InputType::number("mask", &[1.0], "How much of `b` there is.").socket(),
        InputType::keyword(
            "mode",
            "mix",
            &["mix", "height"],
            "`mix` fades to `b` by the mask. `height` shows `b` where it is the higher, and sinks it by 1 as the mask falls to 0.",
        ),
        InputType::number(
            "softness",
            &[0.05],
            "By `height`, the difference in height over which they mix.",
        ),
    ],
    outputs: &[
        OutputType::new("material", Width::Material, "The two together."),
        OutputType::float("mask", "0 where `a` shows, and 1 where `b` does."),
    ],
    example: Example::with(r#""a": "@masonry", "b": "@moss", "mode": "height""#).lit(),
    lower,
};

/// Below this mask a layer by height also fades, so that at 0 it is gone however high it stands.
const FADING: f32 = 1.0 / 16.0;

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let [below, mut above] = ["a", "b"].map(|name| whole::material(node.signal(name)));
    let mut cover = node.float("mask").saturate();
    if node.keyword("mode") == "height" {
        let (sunk, reach) =
            (above.part(HEIGHT) + (cover - 1.0), node.float("softness").at_least(0.0) * 0.5);
        above = above.with(HEIGHT, sunk);
        cover = node.rise((sunk - below.part(HEIGHT)).into(), 0, -reach, reach)
            * (cover / FADING).saturate();
    }
    Ok(vec![
        whole::composite(below, above, cover),
        (cover * above.part(whole::OPACITY).saturate()).into(),
    ])
}
