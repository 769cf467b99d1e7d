//! The binary operators, but for those that may skip their right side.

use matgraph_ir::build::{Traced, dot};
use matgraph_ir::number::Number;

use super::syntax::Operator;
use super::value::{Scalar, Type, Value, and, not, truncate};

/// `None` if the operator does not take these types.
pub(super) fn apply<'a>(operator: Operator, a: &Value<'a>, b: &Value<'a>) -> Option<Value<'a>> {
    let truth = |truth| Some(Value::new(Type::BOOL, |_| truth));
    match operator {
        "==" | "!=" | "^^" => {
            let is_alike = a.kind.fits(b.kind) || b.kind.fits(a.kind);
            let pairs = a
                .parts
                .iter()
                .zip(&*b.parts)
                .filter(|_| is_alike && (operator != "^^" || a.kind == Type::BOOL));
            let is_equal = pairs.map(|(&a, &b)| compare("==", a, b)).reduce(and)?;
            truth(if operator == "==" { is_equal } else { not(is_equal) })
        }
        "<" | ">" | "<=" | ">=" => {
            common_type(&[a, b]).filter(|kind| kind.is_scalar())?;
            truth(compare(operator, a.parts[0], b.parts[0]))
        }
        "*" if (a.kind.is_matrix() || b.kind.is_matrix()) && a.kind.rows > 1 && b.kind.rows > 1 => {
            product(a, b)
        }
        _ => {
            let kind = common_type(&[a, b])
                .filter(|kind| operator != "%" || kind.scalar == Scalar::Int)?;
            Some(Value::new(kind, |at| arithmetic(operator, kind.scalar, a.part(at), b.part(at))))
        }
    }
}

/// What numbers come to when they are combined part by part: a scalar widens, and an integer becomes
/// a float.
pub(super) fn common_type(values: &[&Value]) -> Option<Type> {
    let mut kinds = values.iter().map(|value| value.kind);
    let scalar = kinds.clone().map(|kind| kind.scalar).max()?;
    let common = kinds.clone().max_by_key(|kind| kind.size())?.of(scalar);
    let suits =
        |kind: Type| kind.scalar != Scalar::Bool && (kind.is_scalar() || kind.of(scalar) == common);
    (kinds.all(suits) && common.length.is_none()).then_some(common)
}

/// 1 or 0.
pub(super) fn compare<'a>(operator: Operator, a: Traced<'a>, b: Traced<'a>) -> Traced<'a> {
    let (no, yes) = (a.constant(0.0), a.constant(1.0));
    match operator {
        "<" => a.if_less(b, yes, no),
        ">" => b.if_less(a, yes, no),
        "<=" => b.if_less(a, no, yes),
        ">=" => a.if_less(b, no, yes),
        "==" => (a - b).if_zero(yes, no),
        _ => (a - b).if_zero(no, yes),
    }
}

fn arithmetic<'a>(operator: Operator, scalar: Scalar, a: Traced<'a>, b: Traced<'a>) -> Traced<'a> {
    // The half keeps a quotient that should be whole from rounding down, however a GPU divides.
    let quotient = || truncate((a + a.side() * 0.5).div_or_zero(b));
    match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" if scalar == Scalar::Float => a.div_or_zero(b),
        "/" => quotient(),
        _ => b.if_zero(a.constant(0.0), a - quotient() * b),
    }
}

/// A matrix times a matrix or a column, or a row times a matrix.
fn product<'a>(a: &Value<'a>, b: &Value<'a>) -> Option<Value<'a>> {
    let size = a.kind.rows;
    if [a, b].iter().any(|it| {
        it.kind.rows != size || it.kind.length.is_some() || it.kind.scalar == Scalar::Bool
    }) {
        return None;
    }
    let (kind, rows) = (if a.kind.is_matrix() { b.kind } else { a.kind }, a.kind.columns);
    Some(Value::new(kind.of(Scalar::Float), |at| {
        let row: Vec<Traced> = a.parts[at % rows..].iter().copied().step_by(rows).collect();
        dot(&row, &b.parts[at / rows * size..][..size])
    }))
}
