//! One picture over another.

use super::prelude::*;
use super::shared::srgb::{from_srgb, to_srgb};

pub(super) const NODE: NodeType = NodeType {
    name: "blend",
    category: Category::Color,
    help: "Combines `a` and `b` by a mode, then mixes from `a` toward that by `t`. Colours with alpha are composited, `b` over `a`.",
    inputs: &[
        InputType::number("a", &[0.0], "The lower picture.").socket().width(Width::Shared),
        InputType::number("b", &[1.0], "The upper picture.").socket().width(Width::Shared),
        InputType::number(
            "t",
            &[0.5],
            "How much of the result to take. It is not clamped, but where it scales an alpha.",
        )
        .socket()
        .width(Width::Shared),
        InputType::keyword(
            "mode",
            "mix",
            &[
                "mix",
                "add",
                "subtract",
                "multiply",
                "screen",
                "overlay",
                "soft_light",
                "hard_light",
                "darken",
                "lighten",
                "difference",
                "dodge",
                "burn",
            ],
            "As in an image editor. `mix` takes `b`.",
        ),
        InputType::keyword(
            "alpha",
            "straight",
            &["straight", "channel"],
            "What a fourth part is. `straight` is opacity, composited source-over as the W3C defines it, with `t` scaling that of `b`; a float is then an opaque grey. A `channel` is blended like the other parts.",
        ),
        InputType::keyword(
            "space",
            "linear",
            &["linear", "srgb"],
            "What the first three parts are blended in. `srgb` matches most image editors. The result is linear either way.",
        ),
    ],
    outputs: &[OutputType::shared("Without alpha, a + (result − a) × t.")],
    example: Example::with(r#""a": "@rainbow", "b": "@checker", "t": "@cone""#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (a, b, t) = (node.signal("a"), node.signal("b"), node.signal("t"));
    let (width, one) = (a.width().max(b.width()), node.constant(1.0));
    let alpha = |color: Signal<'a>| if color.width() == 4 { color.part(3).saturate() } else { one };
    let part = |part: usize| {
        let is_srgb = node.keyword("space") == "srgb" && part < 3;
        let [below, above] =
            [a, b].map(|color| if is_srgb { to_srgb(color.part(part)) } else { color.part(part) });
        let blended = combine(node.keyword("mode"), below, above);
        let result = if width == 4 && node.keyword("alpha") == "straight" {
            // The W3C's "Compositing and Blending", with the result divided by its alpha. The mode
            // acts only as far as there is something below.
            let cover = alpha(b) * t.part(part).saturate();
            let total = alpha(a).mix(one, cover).assume(0.0, 1.0);
            if part == 3 {
                return total;
            }
            below.mix(above.mix(blended, alpha(a)), cover.div_or_zero(total).saturate())
        } else {
            below.mix(blended, t.part(part))
        };
        if is_srgb { from_srgb(result) } else { result }
    };
    Ok(vec![Signal::from_fn(width.max(t.width()), part)])
}

fn combine<'a>(mode: &str, a: Traced<'a>, b: Traced<'a>) -> Traced<'a> {
    let (zero, one) = (a.constant(0.0), a.constant(1.0));
    // Each side is clamped to its half, which changes nothing but lets bounds see the range.
    let overlay = |base: Traced<'a>, top: Traced<'a>| {
        let (dark, light) = ((base * 2.0).min(one), base.affine(2.0, -1.0).at_least(0.0));
        base.if_less(a.constant(0.5), dark * top, top.mix(one, light))
    };
    match mode {
        "add" => a + b,
        "subtract" => a - b,
        "multiply" => a * b,
        "screen" => a.mix(one, b),
        "overlay" => overlay(a, b),
        "hard_light" => overlay(b, a),
        "soft_light" => (a * a).mix(1.0 - (1.0 - a) * (1.0 - a), b),
        "darken" => a.min(b),
        "lighten" => a.max(b),
        "difference" => (a - b).abs(),
        "dodge" => (a / (1.0 - b).at_least(1e-6)).clamp(zero, one),
        "burn" => 1.0 - ((1.0 - a) / b.at_least(1e-6)).clamp(zero, one),
        _ => b,
    }
}
