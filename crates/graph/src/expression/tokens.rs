//! Code to words, numbers and symbols.

use super::{Error, Span};

/// The longest first.
const SYMBOLS: [&str; 46] = [
    "<<=", ">>=", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "==", "!=", "<=",
    ">=", "&&", "||", "^^", "<<", ">>", "+", "-", "*", "/", "%", "=", "<", ">", "!", "~", "&", "|",
    "^", "?", ":", ";", ",", ".", "(", ")", "[", "]", "{", "}", "#",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Word,
    Integer(f32),
    Float(f32),
    Symbol,
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'c> {
    pub(super) kind: Kind,
    pub(super) text: &'c str,
    pub(super) span: Span,
    /// Whether it is the first of a line that does not continue another.
    pub(super) starts_line: bool,
}

pub(super) fn split(code: &str) -> Result<Vec<Token<'_>>, Box<Error>> {
    let mut tokens = Vec::new();
    scan(code, &mut tokens).map(|()| tokens)
}

/// Adds the tokens up to the first error.
pub(super) fn scan<'c>(code: &'c str, tokens: &mut Vec<Token<'c>>) -> Result<(), Box<Error>> {
    let (mut rest, mut starts_line) = (code, true);
    while let Some(first) = rest.chars().next() {
        let start = code.len() - rest.len();
        let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let (kind, length) = if first.is_whitespace() || first == '\u{feff}' {
            starts_line |= matches!(first, '\n' | '\r');
            (None, first.len_utf8())
        } else if let Some(end) = ["\\\r\n", "\\\n"].iter().find(|end| rest.starts_with(**end)) {
            (None, end.len())
        } else if rest.starts_with("//") {
            (None, rest.find(['\n', '\r']).unwrap_or(rest.len()))
        } else if let Some(comment) = rest.strip_prefix("/*") {
            let unclosed = || {
                Error::new(&(start..start + 2), "this comment has no end")
                    .with_help("close it with `*/`")
            };
            (None, comment.find("*/").ok_or_else(unclosed)? + 4)
        } else if rest.strip_prefix('.').unwrap_or(rest).starts_with(|it: char| it.is_ascii_digit())
        {
            let length = number_length(rest);
            (Some(number(&rest[..length], start..start + length)?), length)
        } else if is_in_word(first) {
            (Some(Kind::Word), rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()))
        } else if let Some(symbol) = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            (Some(Kind::Symbol), symbol.len())
        } else {
            let message = format!("`{}` has no meaning in GLSL", first.escape_debug());
            let help = match first {
                '@' | '$' => {
                    "use a plain name, and set the node's input of that name to the wire or the parameter"
                }
                '−' | '–' => "write a plain `-`",
                '×' | '·' => "write `*`",
                _ => "remove it",
            };
            return Err(Error::new(&(start..start + first.len_utf8()), message).with_help(help));
        };
        if let Some(kind) = kind {
            let starts_line = std::mem::take(&mut starts_line);
            tokens.push(Token {
                kind,
                text: &rest[..length],
                span: start..start + length,
                starts_line,
            });
        }
        rest = &rest[length..];
    }
    Ok(())
}

/// With any letters that follow, so that `2x` is one wrong number.
fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let goes_on = |&at: &usize| match bytes[at] {
        b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E') && !text.starts_with("0x"),
        letter => letter.is_ascii_alphanumeric() || letter == b'.',
    };
    1 + (1..bytes.len()).take_while(goes_on).count()
}

fn number(text: &str, span: Span) -> Result<Kind, Box<Error>> {
    let whole = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => u32::from_str_radix(text, if text.starts_with('0') { 8 } else { 10 }),
    };
    match (whole, text.strip_suffix(['f', 'F']).unwrap_or(text).parse::<f32>()) {
        (Ok(whole), _) => Ok(Kind::Integer(whole as f32)),
        (_, Ok(float)) if float.is_finite() => Ok(Kind::Float(float)),
        (_, Ok(_)) => Err(Error::new(&span, format!("{text} is too large for a 32-bit float"))),
        _ if text.ends_with(['u', 'U']) => Err(super::parser::no_bits(&span)),
        _ => Err(Error::new(&span, format!("`{text}` is not a number"))
            .with_help("to multiply, write `*`")),
    }
}
