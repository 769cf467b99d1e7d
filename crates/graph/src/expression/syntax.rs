//! The syntax tree. Each variable is already the number of a slot.

use rustc_hash::FxHashMap;

use super::Span;
use super::value::{Scalar, Type};

#[derive(Debug, Default)]
pub(super) struct Program {
    /// The overloads of each name.
    pub(super) functions: FxHashMap<Box<str>, Vec<Function>>,
    /// The statements outside any function.
    pub(super) main: Vec<Statement>,
    /// The slots for their variables and for the free names.
    pub(super) globals: usize,
    /// The free names that are read, each with its slot.
    pub(super) given: Vec<(Box<str>, usize)>,
}

#[derive(Debug)]
pub(super) struct Function {
    /// `None` for `void`.
    pub(super) result: Option<TypeName>,
    /// These take its first slots.
    pub(super) parameters: Vec<Parameter>,
    pub(super) body: Vec<Statement>,
    pub(super) slots: usize,
}

#[derive(Debug)]
pub(super) struct Parameter {
    pub(super) kind: TypeName,
    pub(super) is_in: bool,
    pub(super) is_out: bool,
}

/// A type as it is written.
#[derive(Clone, Debug)]
pub(super) struct TypeName {
    pub(super) element: Type,
    /// For an array, its length, unless that is left to its values.
    pub(super) length: Option<Option<Box<Term>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    Global(usize),
    /// In the frame of the function that is running.
    Local(usize),
}

#[derive(Debug)]
pub(super) enum Statement {
    Declare(Slot, TypeName, Option<Term>),
    Evaluate(Term),
    Block(Vec<Statement>),
    If(Term, Box<[Statement; 2]>),
    Loop(Box<Loop>),
    Leave(Exit, Option<Term>, Span),
}

/// `for`, `while` or `do`.
#[derive(Debug)]
pub(super) struct Loop {
    pub(super) span: Span,
    pub(super) condition: Option<Term>,
    /// Whether the condition is tested before the first turn too.
    pub(super) tests_first: bool,
    pub(super) body: Statement,
    pub(super) step: Option<Term>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exit {
    Return,
    Break,
    Continue,
}

/// An expression, in GLSL's sense.
#[derive(Clone, Debug)]
pub(super) struct Term {
    pub(super) kind: TermKind,
    pub(super) span: Span,
}

/// A binary operator's symbol.
pub(super) type Operator = &'static str;

#[derive(Clone, Debug)]
pub(super) enum TermKind {
    Literal(f32, Scalar),
    Variable {
        slot: Slot,
        is_constant: bool,
    },
    Negate(Box<Term>),
    Not(Box<Term>),
    /// Operators that are applied from left to right. As a list, a long sum costs no stack.
    Chain(Box<Term>, Vec<(Operator, Term)>),
    /// `?:`
    Choice(Box<[Term; 3]>),
    /// With an operator it is compound. `x++` gives what `x` was before.
    Assign {
        operator: Option<Operator>,
        sides: Box<[Term; 2]>,
        gives_old: bool,
    },
    Swizzle(Box<Term>, Vec<usize>),
    Index(Box<[Term; 2]>),
    /// `.length()`
    Length(Box<Term>),
    Construct(TypeName, Vec<Term>),
    Call(Box<str>, Vec<Term>),
}
