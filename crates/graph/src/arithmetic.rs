//! The functions that `math` nodes and expressions share, by the names that `math` gives them.

use std::f32::consts::{LN_2, LOG2_E};

use matgraph_ir::build::{Traced, dot, length};
use matgraph_ir::number::Number;

/// A function of one float or two, if there is one of this name.
pub(crate) fn of_floats<'a>(name: &str, a: Traced<'a>, b: Traced<'a>) -> Option<Traced<'a>> {
    let (zero, one) = (a.constant(0.0), a.constant(1.0));
    let (sine, cosine) = (|| a.between(-1.0, 1.0), || (1.0 - a * a).root());
    Some(match name {
        "add" => a + b,
        "subtract" => a - b,
        "multiply" => a * b,
        "divide" => a.div_or_zero(b),
        "min" => a.min(b),
        "max" => a.max(b),
        "pow" => a.pow(b),
        "mod" => a.modulo(b),
        "abs" => a.abs(),
        "negate" => -a,
        "one_minus" => 1.0 - a,
        "sign" => a.if_zero(zero, a.side()),
        "floor" => a.floor(),
        "ceil" => a.ceil(),
        // Adding a half first would itself round.
        "round" => a.floor() + a.fract().pick(0.5, 0.0, 1.0),
        "fract" => a.fract(),
        "sqrt" => a.root(),
        "exp" => (a * LOG2_E).exponential(),
        "log" => a.logarithm() * LN_2,
        "sin" => a.sin(),
        "cos" => a.cos(),
        "tan" => a.sin().div_or_zero(a.cos()),
        "asin" => sine().atan2(cosine()),
        "acos" => cosine().atan2(sine()),
        "atan" => a.atan2(one),
        "atan2" => a.atan2(b),
        "saturate" => a.saturate(),
        _ => return None,
    })
}

/// A function of one vector or two of one width, if there is one of this name.
pub(crate) fn of_vectors<'a>(
    name: &str,
    a: &[Traced<'a>],
    b: &[Traced<'a>],
) -> Option<Vec<Traced<'a>>> {
    let pairs = || a.iter().copied().zip(b.iter().copied());
    Some(match name {
        "dot" => vec![dot(a, b)],
        "length" => vec![length(a)],
        "distance" => vec![length(&pairs().map(|(a, b)| a - b).collect::<Vec<_>>())],
        "normalize" => normalized(a),
        "cross" => [[1, 2], [2, 0], [0, 1]]
            .map(|[next, last]| a[next] * b[last] - a[last] * b[next])
            .into(),
        "reflect" => pairs().map(|(part, normal)| part - dot(a, b) * 2.0 * normal).collect(),
        _ => return None,
    })
}

/// `vector` at unit length, or zero if it is zero.
pub(crate) fn normalized<'a>(vector: &[Traced<'a>]) -> Vec<Traced<'a>> {
    let inverse = vector[0].constant(1.0).div_or_zero(length(vector));
    vector.iter().map(|&part| (part * inverse).assume(-1.0, 1.0)).collect()
}
