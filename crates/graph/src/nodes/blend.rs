//! One picture over another.

use super::prelude::*;

pub(super) const NODE: NodeType = NodeType {
    name: "blend",
    category: Category::Color,
    help: "Combines `a` and `b` by a mode, then mixes from `a` toward that by `t`.",
    inputs: &[
        InputType::number("a", &[0.0], "The lower picture.").socket().width(Width::Shared),
        InputType::number("b", &[1.0], "The upper picture.").socket().width(Width::Shared),
        InputType::number("t", &[0.5], "How much of the result to take. It is not clamped.")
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
            "As in an image editor, on linear values. `mix` takes `b`.",
        ),
    ],
    outputs: &[OutputType::shared("a + (result − a) × t.")],
    example: Example::with(r#""a": "@rainbow", "b": "@checker", "t": "@cone""#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (a, t) = (node.signal("a"), node.signal("t"));
    let result = a.zip(node.signal("b"), |a, b| combine(node.keyword("mode"), a, b));
    let part = |part| a.part(part).mix(result.part(part), t.part(part));
    Ok(vec![Signal::from_fn(result.width().max(t.width()), part)])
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
