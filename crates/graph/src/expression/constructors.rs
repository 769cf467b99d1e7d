//! `vec3(…)`, `mat2(…)`, `int(…)` and the like.

use matgraph_ir::build::Traced;
use matgraph_ir::number::Number;

use super::operators::compare;
use super::value::{Scalar, Type, Value, truncate};

/// A value of the type `kind`, or what is wrong with the arguments.
pub(super) fn construct<'a>(kind: Type, arguments: &[Value<'a>]) -> Result<Value<'a>, String> {
    if let Some(length) = kind.length {
        let element = Type { length: None, ..kind };
        if arguments.len() != length || arguments.iter().any(|it| !it.kind.fits(element)) {
            return Err(format!("{kind} takes {length} values of the type {element}"));
        }
        return Ok(Value {
            kind,
            parts: arguments.iter().flat_map(|it| it.parts.iter().copied()).collect(),
        });
    }
    if let Some(wrong) = arguments.iter().find(|it| it.kind.length.is_some() || it.parts.is_empty())
    {
        return Err(format!("{kind} cannot be made from {}", wrong.kind));
    }
    let converted = |value: &Value<'a>| {
        value
            .parts
            .iter()
            .map(|&part| convert(part, value.kind.scalar, kind.scalar))
            .collect::<Vec<_>>()
    };
    let parts: Vec<Traced> = arguments.iter().flat_map(converted).collect();
    let place = |at: usize| (at / kind.rows, at % kind.rows);
    match arguments {
        [only] if kind.is_matrix() && (only.kind.is_scalar() || only.kind.is_matrix()) => {
            // A scalar fills the diagonal, and a smaller matrix is padded from the identity.
            let (side, one) = if only.kind.is_scalar() {
                (0, parts[0])
            } else {
                (only.kind.rows, parts[0].constant(1.0))
            };
            Ok(Value::new(kind, |at| match place(at) {
                (column, row) if column.max(row) < side => parts[column * side + row],
                (column, row) if column == row => one,
                _ => one.constant(0.0),
            }))
        }
        [only] if only.kind.is_scalar() => Ok(Value::new(kind, |_| parts[0])),
        // Only the last argument may have parts to spare.
        [.., last] if (kind.size()..kind.size() + last.parts.len()).contains(&parts.len()) => {
            Ok(Value::new(kind, |at| parts[at]))
        }
        _ => Err(format!("{kind} has {} parts, and is given {}", kind.size(), parts.len())),
    }
}

fn convert(part: Traced<'_>, from: Scalar, to: Scalar) -> Traced<'_> {
    match (from, to) {
        (Scalar::Float, Scalar::Int) => truncate(part),
        (Scalar::Float | Scalar::Int, Scalar::Bool) => compare("!=", part, part.constant(0.0)),
        _ => part,
    }
}
