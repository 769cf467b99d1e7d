//! Tokens to a syntax tree, by recursive descent.

mod names;
mod statements;
mod terms;

use super::tokens::{Kind, Token};
use super::{Error, Script, Span};
use crate::limits;
use names::Names;

type Parsed<T> = Result<T, Box<Error>>;

struct Parser<'c> {
    /// The last is the end.
    tokens: Vec<Token<'c>>,
    next: usize,
    depth: usize,
    /// The loops that are open.
    loops: usize,
    /// Whether the function or the script so far has a `return` with a value.
    has_return: bool,
    names: Names<'c>,
}

pub(super) fn parse(mut tokens: Vec<Token>, length: usize) -> Parsed<Script> {
    tokens.push(Token { kind: Kind::End, text: "", span: length..length, starts_line: true });
    let mut parser =
        Parser { tokens, next: 0, depth: 0, loops: 0, has_return: false, names: Names::default() };
    let program = parser.program()?;
    parser.names.finish(program, parser.tokens.len())
}

pub(super) fn no_bits(span: &Span) -> Box<Error> {
    Error::new(span, "unsigned integers and bit operations are not supported")
        .with_help("for random numbers call `hash(p)`, and for a power `pow(x, y)`")
}

impl<'c> Parser<'c> {
    fn peek(&self, ahead: usize) -> &Token<'c> {
        &self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    fn take(&mut self) -> Token<'c> {
        let token = self.peek(0).clone();
        self.next += usize::from(token.kind != Kind::End);
        token
    }

    fn is_at_end(&self) -> bool {
        self.peek(0).kind == Kind::End
    }

    /// Takes the next token if it is this one.
    fn accept(&mut self, text: &str) -> bool {
        let is_there = self.peek(0).text == text;
        self.next += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.accept(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    fn word(&mut self) -> Parsed<Token<'c>> {
        if self.peek(0).kind == Kind::Word {
            Ok(self.take())
        } else {
            Err(self.unexpected("a name"))
        }
    }

    fn unexpected(&self, wanted: &str) -> Box<Error> {
        let Token { kind, text, span, starts_line } = self.peek(0);
        let is_bitwise = matches!(text.trim_end_matches('='), "&" | "|" | "^" | "~" | "<<" | ">>");
        let before = &self.tokens[self.next.saturating_sub(1)].span;
        match kind {
            _ if is_bitwise => no_bits(span),
            Kind::End => Error::new(before, format!("expected {wanted}, but the code ends")),
            _ if *starts_line && wanted == "`;`" => {
                Error::new(before, "a `;` is missing after this")
            }
            _ => Error::new(span, format!("expected {wanted}, not `{text}`")),
        }
    }

    /// From `start` to the end of the last token taken. A macro's tokens may lie before it.
    fn since(&self, start: &Span) -> Span {
        start.start..self.tokens[self.next.saturating_sub(1)].span.end.max(start.end)
    }

    /// Counts one more level of nesting, which the caller must take off again.
    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > limits::EXPRESSION_NESTING {
            let message = format!(
                "the code is nested past the limit of {} levels",
                limits::EXPRESSION_NESTING
            );
            return Err(Error::new(&self.peek(0).span, message));
        }
        Ok(())
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        self.descend()?;
        let parsed = parse(self);
        self.depth = depth;
        parsed
    }
}
