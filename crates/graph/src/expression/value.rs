//! GLSL's types, and values of them. Every part is a float: an `int` is a whole one, and a `bool` is 0
//! or 1.

use std::fmt;
use std::rc::Rc;

use matgraph_ir::build::Traced;
use matgraph_ir::code::Op;
use matgraph_ir::number::{Number, Primitive};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scalar {
    Bool,
    Int,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Type {
    pub(super) scalar: Scalar,
    /// The parts of a vector, or of a matrix's column. What a `void` function gives has none.
    pub(super) rows: usize,
    /// 1 for all but matrices, which are square.
    pub(super) columns: usize,
    /// For an array, its elements.
    pub(super) length: Option<usize>,
}

impl Type {
    pub(super) const FLOAT: Self = Self::vector(Scalar::Float, 1);
    pub(super) const BOOL: Self = Self::vector(Scalar::Bool, 1);
    pub(super) const VOID: Self = Self::vector(Scalar::Bool, 0);

    pub(super) const fn vector(scalar: Scalar, rows: usize) -> Self {
        Self { scalar, rows, columns: 1, length: None }
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        let (kind, rows) = match name.as_bytes() {
            b"float" | b"int" | b"bool" => (name.as_bytes(), 1),
            [kind @ .., size @ b'2'..=b'4'] if kind.ends_with(b"vec") || kind == b"mat" => {
                (kind, usize::from(size - b'0'))
            }
            _ => return None,
        };
        match kind {
            b"float" | b"vec" => Some(Self::vector(Scalar::Float, rows)),
            b"int" | b"ivec" => Some(Self::vector(Scalar::Int, rows)),
            b"bool" | b"bvec" => Some(Self::vector(Scalar::Bool, rows)),
            b"mat" => Some(Self { columns: rows, ..Self::vector(Scalar::Float, rows) }),
            _ => None,
        }
    }

    /// The parts in a value.
    pub(super) fn size(self) -> usize {
        self.rows * self.columns * self.length.unwrap_or(1)
    }

    /// Whether it is a scalar or a vector.
    pub(super) fn is_plain(self) -> bool {
        self.rows > 0 && self.columns == 1 && self.length.is_none()
    }

    pub(super) fn is_scalar(self) -> bool {
        self.is_plain() && self.rows == 1
    }

    pub(super) fn is_matrix(self) -> bool {
        self.columns > 1 && self.length.is_none()
    }

    pub(super) fn of(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    /// Whether it can stand where `wanted` is: it is the same, or has integers for its floats.
    pub(super) fn fits(self, wanted: Self) -> bool {
        self == wanted || self.scalar == Scalar::Int && self.of(Scalar::Float) == wanted
    }

    /// What indexing it gives, and how many of those it has.
    pub(super) fn element(self) -> Option<(Self, usize)> {
        match self.length {
            Some(length) => Some((Self { length: None, ..self }, length)),
            None if self.columns > 1 => Some((Self { columns: 1, ..self }, self.columns)),
            None => (self.rows > 1).then_some((Self { rows: 1, ..self }, self.rows)),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [scalar, vector] =
            [["bool", "bvec"], ["int", "ivec"], ["float", "vec"]][self.scalar as usize];
        let element = match (self.rows, self.columns) {
            (0, _) => "void".to_owned(),
            (1, _) => scalar.to_owned(),
            (rows, 1) => format!("{vector}{rows}"),
            (rows, _) => format!("mat{rows}"),
        };
        let length = self.length.map(|length| format!("[{length}]")).unwrap_or_default();
        write!(formatter, "`{element}{length}`")
    }
}

#[derive(Clone)]
pub(super) struct Value<'a> {
    pub(super) kind: Type,
    /// A matrix's go column after column.
    pub(super) parts: Rc<[Traced<'a>]>,
}

impl<'a> Value<'a> {
    pub(super) fn new(kind: Type, part: impl FnMut(usize) -> Traced<'a>) -> Self {
        Self { kind, parts: (0..kind.size()).map(part).collect() }
    }

    pub(super) fn void() -> Self {
        Self { kind: Type::VOID, parts: Rc::new([]) }
    }

    /// A float, or a vector of them.
    pub(super) fn floats(parts: &[Traced<'a>]) -> Self {
        Self { kind: Type::vector(Scalar::Float, parts.len()), parts: parts.into() }
    }

    /// One part. A scalar is every part of itself.
    pub(super) fn part(&self, index: usize) -> Traced<'a> {
        self.parts[if self.parts.len() == 1 { 0 } else { index }]
    }

    /// `self` where `condition` holds, and else `other`, whose type is the same.
    pub(super) fn or(&self, condition: Traced<'a>, other: &Self) -> Self {
        if Rc::ptr_eq(&self.parts, &other.parts) {
            return self.clone();
        }
        Self::new(self.kind, |at| choose(condition, self.parts[at], other.parts[at]))
    }
}

/// `then` where `condition` is 1, and `otherwise` where it is 0. A comparison goes straight into the
/// select.
pub(super) fn choose<'a>(
    condition: Traced<'a>,
    then: Traced<'a>,
    otherwise: Traced<'a>,
) -> Traced<'a> {
    let instruction = condition.instruction();
    if let (Op::Primitive(Primitive::IfLess), &[a, b, less, other]) =
        (instruction.op, &instruction.operands[..])
        && let [a, b, less, other] = [a, b, less, other].map(|it| condition.tracer.traced(it))
        && less.known().is_some()
        && other.known().is_some()
    {
        return a.if_less(b, choose(less, then, otherwise), choose(other, then, otherwise));
    }
    condition.if_less(condition.constant(0.5), otherwise, then)
}

pub(super) fn not(condition: Traced<'_>) -> Traced<'_> {
    choose(condition, condition.constant(0.0), condition.constant(1.0))
}

pub(super) fn and<'a>(a: Traced<'a>, b: Traced<'a>) -> Traced<'a> {
    if b.known() == Some(1.0) { a } else { choose(a, b, a.constant(0.0)) }
}

pub(super) fn or<'a>(a: Traced<'a>, b: Traced<'a>) -> Traced<'a> {
    if b.known() == Some(0.0) { a } else { choose(a, a.constant(1.0), b) }
}

/// Rounds towards zero.
pub(super) fn truncate(value: Traced<'_>) -> Traced<'_> {
    value.abs().floor() * value.side()
}
