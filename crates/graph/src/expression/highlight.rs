//! What an editor colours code by.

use std::ops::Range;

use super::tokens::{self, Kind};
use super::value::Type;

const KEYWORDS: [&str; 16] = [
    "break", "const", "continue", "define", "do", "else", "false", "for", "if", "in", "inout",
    "out", "return", "true", "void", "while",
];

/// What a stretch of an expression's code is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lexeme {
    /// A word of the language, or a type.
    Keyword,
    /// A built-in function, `position` or `time`.
    BuiltIn,
    /// A literal.
    Number,
    /// Comments and white space.
    Comment,
    /// Any other name, a symbol, or all that follows a letter with no meaning.
    Plain,
}

impl Lexeme {
    /// All the bytes of `code`, in order. It need not be correct.
    pub fn split(code: &str) -> Vec<(Range<usize>, Self)> {
        let (mut tokens, mut all, mut done) = (Vec::new(), Vec::new(), 0);
        let end =
            tokens::scan(code, &mut tokens).map_or_else(|error| error.span.start, |()| code.len());
        for token in tokens {
            let lexeme = match (token.kind, token.text) {
                (Kind::Integer(_) | Kind::Float(_), _) => Self::Number,
                (_, word) if KEYWORDS.contains(&word) || Type::named(word).is_some() => {
                    Self::Keyword
                }
                (_, "position" | "time") => Self::BuiltIn,
                (Kind::Word, word) if super::functions::exists(word) => Self::BuiltIn,
                _ => Self::Plain,
            };
            all.push((done..token.span.start, Self::Comment));
            done = token.span.end;
            all.push((token.span, lexeme));
        }
        all.extend([(done..end, Self::Comment), (end..code.len(), Self::Plain)]);
        all.retain(|(span, _)| !span.is_empty());
        all
    }
}
