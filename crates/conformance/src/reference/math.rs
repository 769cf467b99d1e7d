//! Arithmetic and curves.

use super::vector::{
    divide, dot, ease, fract, hermite, length, mix, normalized, rise, saturate, turned,
};
use super::{Node, Outputs, each, only, part};

const NAMES: [&str; 4] = ["x", "y", "z", "w"];

fn scalar(op: &str, a: f64, b: f64) -> f64 {
    let result = match op {
        "add" => a + b,
        "subtract" => a - b,
        "multiply" => a * b,
        "divide" => a / b,
        "min" => a.min(b),
        "max" => a.max(b),
        "pow" => a.powf(b),
        "mod" => a - b * (a / b).floor(),
        "abs" => a.abs(),
        "negate" => -a,
        "one_minus" => 1.0 - a,
        "sign" => a / a.abs(),
        "floor" => a.floor(),
        "ceil" => a.ceil(),
        "round" => (a + 0.5).floor(),
        "fract" => fract(a),
        "sqrt" => a.sqrt(),
        "exp" => a.exp(),
        "log" => a.ln(),
        "sin" => a.sin(),
        "cos" => a.cos(),
        "tan" => a.tan(),
        "asin" => a.clamp(-1.0, 1.0).asin(),
        "acos" => a.clamp(-1.0, 1.0).acos(),
        "atan" => a.atan(),
        // Adding zero takes the sign off a zero.
        "atan2" => (a + 0.0).atan2(b + 0.0),
        "saturate" => saturate(a),
        "less" => f64::from(a < b),
        "greater" => f64::from(a > b),
        _ => panic!("the reference has no operation `{op}`"),
    };
    if result.is_finite() { result } else { 0.0 }
}

pub(super) fn math(node: &Node) -> Outputs {
    let (op, a, b) = (node.keyword("op"), node.parts("a"), node.parts("b"));
    let (a, b) = (each([&a, &b], |[a, _]| a), each([&a, &b], |[_, b]| b));
    only(match op.as_str() {
        "dot" => vec![dot(&a, &b)],
        "length" => vec![length(&a)],
        "distance" => vec![length(&each([&a, &b], |[a, b]| a - b))],
        "normalize" => normalized(&a),
        "cross" => [(1, 2), (2, 0), (0, 1)]
            .map(|(next, last)| part(&a, next) * part(&b, last) - part(&a, last) * part(&b, next))
            .to_vec(),
        "reflect" => each([&a, &b], |[part, normal]| part - 2.0 * dot(&a, &b) * normal),
        "rotate" => {
            let [x, y, _] = turned([a[0], part(&a, 1), 0.0], b[0]);
            [x, y].into_iter().chain(a.into_iter().skip(2)).collect()
        }
        op => each([&a, &b], |[a, b]| scalar(op, a, b)),
    })
}

pub(super) fn combine(node: &Node) -> Outputs {
    let mut parts = NAMES.map(|name| node.fields.get(name).map(|_| node.float(name))).to_vec();
    while parts.len() > 2 && parts.last() == Some(&None) {
        parts.pop();
    }
    only(parts.into_iter().map(|part| part.unwrap_or(0.0)).collect())
}

pub(super) fn split(node: &Node) -> Outputs {
    let value = node.parts("value");
    let parts = if value.len() == 1 { vec![value[0]; 4] } else { value };
    NAMES.into_iter().zip(parts).map(|(name, part)| (name, vec![part])).collect()
}

fn mapped(node: &Node, map: impl Fn(f64) -> f64) -> Outputs {
    only(node.parts("value").into_iter().map(map).collect())
}

pub(super) fn smooth(node: &Node) -> Outputs {
    mapped(node, |value| ease(&node.keyword("curve"), saturate(value)))
}

pub(super) fn threshold(node: &Node) -> Outputs {
    let half = node.float("softness").max(0.0) / 2.0;
    let mask = |[value, level]: [f64; 2]| rise(value, level - half, level + half);
    only(each([&node.parts("value"), &node.parts("level")], mask))
}

pub(super) fn remap(node: &Node) -> Outputs {
    let ([start, end], [low, high]) = (node.pair("from"), node.pair("to"));
    mapped(node, |value| {
        let t = match node.flag("clamp") {
            true if start == end => f64::from(value >= start),
            true => saturate((value - start) / (end - start)),
            false => divide(value - start, end - start),
        };
        mix(low, high, t)
    })
}

pub(super) fn levels(node: &Node) -> Outputs {
    let exponent = 1.0 / node.float("gamma").max(0.01);
    mapped(node, |value| rise(value, node.float("black"), node.float("white")).powf(exponent))
}

/// Fritsch and Butland's monotone cubic.
pub(super) fn curve(node: &Node) -> Outputs {
    let (xs, ys): (Vec<f64>, Vec<f64>) =
        node.stops("points").into_iter().map(|(at, value, _)| (at, value[0])).unzip();
    let secant = |from: usize| divide(ys[from + 1] - ys[from], xs[from + 1] - xs[from]);
    let slope = |point: usize| match point {
        0 => secant(0),
        _ if point + 1 == xs.len() => secant(point - 1),
        _ if secant(point - 1) * secant(point) <= 0.0 => 0.0,
        _ => 2.0 / (1.0 / secant(point - 1) + 1.0 / secant(point)),
    };
    mapped(node, |value| match xs.iter().position(|&x| value < x) {
        None => ys[ys.len() - 1],
        Some(0) => ys[0],
        Some(next) => {
            let run = xs[next] - xs[next - 1];
            let slopes = [slope(next - 1) * run, slope(next) * run];
            hermite([ys[next - 1], ys[next]], slopes, (value - xs[next - 1]) / run)
        }
    })
}

pub(super) fn terrace(node: &Node) -> Outputs {
    let (steps, half) = (node.float("steps"), saturate(node.float("softness")) / 2.0);
    mapped(node, |value| {
        let riser = ease("smooth", rise(fract(value * steps), 0.5 - half, 0.5 + half));
        if steps == 0.0 { value } else { ((value * steps).floor() + riser) / steps }
    })
}

pub(super) fn switch(node: &Node) -> Outputs {
    let counted = ["a", "b"]
        .into_iter()
        .chain(["c", "d", "e", "f"].into_iter().filter(|name| node.is_given(name)));
    let choices: Vec<_> = counted.map(|name| node.parts(name)).collect();
    let chosen = &choices[(node.float("index") as usize).min(choices.len() - 1)];
    only(
        choices.iter().fold(chosen.clone(), |chosen, other| each([&chosen, other], |[own, _]| own)),
    )
}
