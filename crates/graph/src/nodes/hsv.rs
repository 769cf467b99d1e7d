//! Hue, saturation and value.

use super::prelude::*;

pub(super) const NODE: NodeType = NodeType {
    name: "hsv",
    category: Category::Color,
    help: "Shifts a colour's hue, and scales its saturation and value.",
    inputs: &[
        InputType::number("color", &[0.8, 0.2, 0.1], "The colour to change.")
            .socket()
            .width(Width::Parts(3)),
        InputType::number("hue", &[0.0], "Turns round the colour wheel, from red toward green.")
            .range(-0.5, 0.5),
        InputType::number("saturation", &[1.0], "0 is grey.").range(0.0, 2.0),
        InputType::number("value", &[1.0], "0 is black.").range(0.0, 2.0),
    ],
    outputs: &[OutputType::new("value", Width::Parts(3), "The changed colour.")],
    example: Example::with(r#""hue": "@across", "saturation": "@cone.dome""#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let color @ [red, green, blue] =
        node.signal("color").array().map(|part: Traced| part.at_least(0.0));
    let (high, low) = (red.max(green).max(blue), red.min(green).min(blue));
    let inverse = node.constant(1.0).div_or_zero(high - low);
    // How far each part is from the greatest toward the least, from 0 to 1.
    let depths = if node.float("hue").known() == Some(0.0) {
        color.map(|part| ((high - part) * inverse).assume(0.0, 1.0))
    } else {
        let off_red = green.if_less(
            blue,
            (red - green).mul_add(inverse, node.constant(4.0)),
            (blue - red).mul_add(inverse, node.constant(2.0)),
        );
        let sixths = red.if_less(green.max(blue), off_red, (green - blue) * inverse);
        let hue = sixths.mul_add(node.constant(1.0 / 6.0), node.float("hue"));
        [0.0, 2.0 / 3.0, 1.0 / 3.0]
            .map(|turn| (2.0 - (hue + turn).fract().affine(6.0, -3.0).abs()).saturate())
    };
    let saturation = ((high - low).div_or_zero(high) * node.float("saturation")).saturate();
    let value = high * node.float("value").at_least(0.0);
    Ok(vec![Signal::from_parts(&depths.map(|depth| value * (1.0 - saturation * depth)))])
}
