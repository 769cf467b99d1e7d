//! Operators, calls and operands.

use super::{Parsed, Parser};
use crate::expression::Error;
use crate::expression::syntax::{Operator, Term, TermKind};
use crate::expression::tokens::Kind;
use crate::expression::value::{Scalar, Type};

/// The binary operators, from the loosest to the tightest.
const PRECEDENCE: [&[Operator]; 7] = [
    &["||"],
    &["^^"],
    &["&&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["+", "-"],
    &["*", "/", "%"],
];

impl Parser<'_> {
    /// With any commas.
    pub(super) fn term(&mut self) -> Parsed<Term> {
        let (first, mut rest) = (self.assignment()?, Vec::new());
        while self.accept(",") {
            rest.push((",", self.assignment()?));
        }
        Ok(self.chain(first, rest))
    }

    fn chain(&self, first: Term, rest: Vec<(Operator, Term)>) -> Term {
        if rest.is_empty() {
            return first;
        }
        Term { span: self.since(&first.span), kind: TermKind::Chain(Box::new(first), rest) }
    }

    pub(super) fn assignment(&mut self) -> Parsed<Term> {
        self.nested(|parser| {
            let left = parser.binary(0)?;
            let (start, symbol) = (left.span.clone(), parser.peek(0).text);
            let operator = ["+", "-", "*", "/", "%"]
                .into_iter()
                .find(|it| symbol.strip_suffix('=') == Some(it));
            let kind = if parser.accept("?") {
                let then = parser.term()?;
                parser.expect(":")?;
                TermKind::Choice(Box::new([left, then, parser.assignment()?]))
            } else if operator.is_some() || symbol == "=" {
                parser.take();
                TermKind::Assign {
                    operator,
                    sides: Box::new([left, parser.assignment()?]),
                    gives_old: false,
                }
            } else {
                return Ok(left);
            };
            Ok(Term { kind, span: parser.since(&start) })
        })
    }

    /// Operators of this `level` of precedence, or tighter.
    fn binary(&mut self, level: usize) -> Parsed<Term> {
        let (first, mut rest) = (self.unary()?, Vec::new());
        loop {
            let mut levels = PRECEDENCE.iter().enumerate().skip(level);
            let next = self.peek(0).text;
            let found =
                levels.find_map(|(level, all)| Some((level, *all.iter().find(|it| **it == next)?)));
            let Some((own, operator)) = found else { return Ok(self.chain(first, rest)) };
            self.take();
            rest.push((operator, self.nested(|parser| parser.binary(own + 1))?));
        }
    }

    fn unary(&mut self) -> Parsed<Term> {
        if !matches!(self.peek(0).text, "-" | "+" | "!" | "++" | "--") {
            return self.postfix();
        }
        let (symbol, operand) = (self.take(), self.nested(Self::unary)?);
        let kind = match symbol.text {
            "+" => return Ok(operand),
            "-" => TermKind::Negate(Box::new(operand)),
            "!" => TermKind::Not(Box::new(operand)),
            step => increment(operand, step, false),
        };
        Ok(Term { kind, span: self.since(&symbol.span) })
    }

    fn postfix(&mut self) -> Parsed<Term> {
        let (depth, mut term) = (self.depth, self.operand()?);
        while matches!(self.peek(0).text, "." | "[" | "++" | "--") {
            self.descend()?;
            let start = term.span.clone();
            let kind = match self.take().text {
                "." => self.member(term)?,
                "[" => {
                    let index = self.term()?;
                    self.expect("]").map(|()| TermKind::Index(Box::new([term, index])))?
                }
                step => increment(term, step, true),
            };
            term = Term { kind, span: self.since(&start) };
        }
        self.depth = depth;
        Ok(term)
    }

    fn member(&mut self, whole: Term) -> Parsed<TermKind> {
        let name = self.word()?;
        if name.text == "length" && self.accept("(") {
            return self.expect(")").map(|()| TermKind::Length(Box::new(whole)));
        }
        let parts = |letters: &str| {
            name.text.chars().map(|it| letters.find(it)).collect::<Option<Vec<_>>>()
        };
        match ["xyzw", "rgba", "stpq"].into_iter().find_map(parts).filter(|parts| parts.len() <= 4)
        {
            Some(parts) => Ok(TermKind::Swizzle(Box::new(whole), parts)),
            None => Err(Error::new(&name.span, format!("`.{}` is no swizzle", name.text))
                .with_help("write up to four letters of `xyzw`, or of `rgba`")),
        }
    }

    fn operand(&mut self) -> Parsed<Term> {
        self.refuse_unsupported()?;
        let token = self.peek(0).clone();
        let kind = if Type::named(token.text).is_some() {
            TermKind::Construct(self.type_name()?, self.arguments()?)
        } else if self.accept("(") {
            let inner = self.term()?;
            self.expect(")").map(|()| inner.kind)?
        } else if matches!(token.kind, Kind::Symbol | Kind::End)
            || matches!(token.text, "else" | "return" | "if" | "for")
        {
            return Err(self.unexpected("a value"));
        } else {
            self.take();
            match (token.kind, token.text) {
                (Kind::Integer(value), _) => TermKind::Literal(value, Scalar::Int),
                (Kind::Float(value), _) => TermKind::Literal(value, Scalar::Float),
                (_, "true" | "false") => {
                    TermKind::Literal(f32::from(token.text == "true"), Scalar::Bool)
                }
                _ if self.peek(0).text == "(" => {
                    let is_sample = usize::from(self.names.call(&token));
                    self.names.open_samples += is_sample;
                    let arguments = self.arguments()?;
                    self.names.open_samples -= is_sample;
                    TermKind::Call(token.text.into(), arguments)
                }
                _ => self.names.variable(&token),
            }
        };
        Ok(Term { kind, span: self.since(&token.span) })
    }

    fn arguments(&mut self) -> Parsed<Vec<Term>> {
        self.expect("(")?;
        let mut arguments = Vec::new();
        while !self.accept(")") {
            if !arguments.is_empty() && !self.accept(",") {
                return Err(self.unexpected("`,` or `)`"));
            }
            arguments.push(self.assignment()?);
        }
        Ok(arguments)
    }
}

/// `++` or `--`.
fn increment(target: Term, symbol: &str, gives_old: bool) -> TermKind {
    let one = Term { kind: TermKind::Literal(1.0, Scalar::Int), span: target.span.clone() };
    let operator = Some(if symbol == "++" { "+" } else { "-" });
    TermKind::Assign { operator, sides: Box::new([target, one]), gives_old }
}
