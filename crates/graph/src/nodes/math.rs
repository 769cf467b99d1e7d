//! Arithmetic.

use super::prelude::*;
use crate::arithmetic;
use crate::description::Widths;

pub(super) const NODE: NodeType = NodeType {
    name: "math",
    category: Category::Math,
    help: "Arithmetic on floats and vectors. Angles are in radians, but for `rotate`. What has no answer gives 0: a division or `mod` by 0, the root or logarithm of a negative number, `log` of 0, and 0 or a negative number to a power that it cannot take.",
    inputs: &[
        InputType::keyword(
            "op",
            "add",
            &[
                "add",
                "subtract",
                "multiply",
                "divide",
                "min",
                "max",
                "pow",
                "mod",
                "abs",
                "negate",
                "one_minus",
                "sign",
                "floor",
                "ceil",
                "round",
                "fract",
                "sqrt",
                "exp",
                "log",
                "sin",
                "cos",
                "tan",
                "asin",
                "acos",
                "atan",
                "atan2",
                "saturate",
                "less",
                "greater",
                "dot",
                "cross",
                "length",
                "distance",
                "normalize",
                "reflect",
                "rotate",
            ],
            "`floor`, `fract` and `mod` round down, and `round` rounds halves up. `log` is natural. `atan2` is the angle of (b, a). `less` and `greater` give 1 or 0. `reflect` mirrors `a` in the plane whose unit normal is `b`. `rotate` turns x and y clockwise by `b` degrees.",
        ),
        InputType::number("a", &[0.0], "The first operand.")
            .socket()
            .width(Width::Shared)
            .range(-1.0, 1.0),
        InputType::number("b", &[0.0], "The second, for the operations that have one.")
            .socket()
            .width(Width::Shared)
            .range(-1.0, 1.0),
    ],
    outputs: &[OutputType::shared("The result.").width_by(width)],
    example: Example::with(r#""op": "multiply", "a": "@checker", "b": "@cone""#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (op, a, b) = (node.keyword("op"), node.signal("a"), node.signal("b"));
    let width = a.width().max(b.width()).max(fewest_parts(op));
    let [x, y] = [a, b].map(|operand| Signal::from_fn(width, |part| operand.part(part)));
    if let Some(parts) = arithmetic::of_vectors(op, x.parts(), y.parts()) {
        return Ok(vec![Signal::from_parts(&parts)]);
    }
    Ok(vec![match op {
        "rotate" => {
            let ([cos, sin], [right, down]) = ((b.part(0) / 360.0).direction(), x.array());
            let turned = [right * cos - down * sin, right * sin + down * cos];
            Signal::from_fn(width, |part| *turned.get(part).unwrap_or(&x.part(part)))
        }
        _ => a.zip(b, |a, b| each_part(node, op, a, b)),
    }])
}

fn each_part<'a>(node: &Instance<'a, '_>, op: &str, a: Traced<'a>, b: Traced<'a>) -> Traced<'a> {
    let zero = node.constant(0.0);
    match op {
        "less" => 1.0 - node.rise((a - b).into(), 0, zero, zero),
        "greater" => 1.0 - node.rise((b - a).into(), 0, zero, zero),
        _ => arithmetic::of_floats(op, a, b).expect("each choice has a definition"),
    }
}

/// The width to which an operation widens floats.
fn fewest_parts(op: &str) -> usize {
    match op {
        "cross" => 3,
        "rotate" => 2,
        _ => 1,
    }
}

fn width(widths: &dyn Widths) -> Result<usize, &'static str> {
    let op = widths.keyword("op");
    match op {
        "dot" | "length" | "distance" => Ok(1),
        "cross" if widths.shared() != 1 && widths.shared() != 3 => {
            Err("`cross` takes vectors of 3")
        }
        "rotate" if widths.width("b") > Some(1) => Err("`rotate` takes its angle as a float"),
        _ => Ok(widths.shared().max(fewest_parts(op))),
    }
}
