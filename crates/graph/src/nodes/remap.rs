//! One range to another.

use super::prelude::*;

pub(super) const NODE: NodeType = NodeType {
    name: "remap",
    category: Category::Math,
    help: "Maps one range of values onto another, along a straight line.",
    inputs: &[
        InputType::number("value", &[0.5], "What to change.").socket().width(Width::Shared),
        InputType::number("from", &[0.0, 1.0], "The two values that become those of `to`.")
            .width(Width::Parts(2)),
        InputType::number("to", &[0.0, 1.0], "What they become. Reverse them to invert.")
            .width(Width::Parts(2)),
        InputType::flag("clamp", true, "Whether the result is held within `to`."),
    ],
    outputs: &[OutputType::shared("The mapped value.")],
    example: Example::with(r#""value": "@cone", "from": [0.2, 0.7], "to": [1, 0.2]"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (value, [start, end], [low, high]) =
        (node.signal("value"), node.signal("from").array(), node.signal("to").array());
    let slope = node.constant(1.0).div_or_zero(end - start);
    let part = |part| {
        if !node.flag("clamp") {
            return low.mix(high, (value.part(part) - start) * slope);
        }
        let rise = node.rise(value, part, start.min(end), start.max(end));
        end.if_less(start, high, low).mix(end.if_less(start, low, high), rise)
    };
    Ok(vec![Signal::from_fn(value.width(), part)])
}
