//! The limits on a file, which are checked before a syntax tree takes a hundred times its memory.

use std::borrow::Cow;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use crate::problem::Lines;
use crate::{Problem, Problems, limits};

/// The bytes of a file that come before any files that are packed in it.
pub(super) fn graph_bytes(bytes: &[u8]) -> usize {
    const KEY: &[u8] = b"\"files\": {";
    bytes
        .windows(KEY.len())
        .take(limits::FILE_BYTES)
        .position(|it| it == KEY)
        .unwrap_or(bytes.len())
}

/// The most bytes that a file which starts so may have.
pub(super) fn limit(bytes: &[u8]) -> usize {
    let is_packed = bytes.len() > limits::FILE_BYTES && graph_bytes(bytes) < limits::FILE_BYTES;
    if is_packed { limits::PACKED_BYTES } else { limits::FILE_BYTES }
}

pub(super) fn check_bytes(bytes: &[u8]) -> Result<(), Problems> {
    if bytes.len() <= limit(bytes) {
        return Ok(());
    }
    let message = format!("the file is over the size limit of {} MiB", limit(bytes) >> 20);
    Err(Problem::error(&[], message).into())
}

/// Counts the nodes, the values and the levels of nesting, which the parser would recurse through.
/// Faults of syntax are left for the parser to explain.
pub(super) fn check_contents(text: &str) -> Result<(), Problems> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    // The last string in each open object. At a colon, these are the keys that lead there.
    let mut keys = Vec::new();
    let (mut nodes, mut values, mut depth) = (0, 0, 0_usize);
    while let Ok(Some(token)) = scanner.scan() {
        // Each value but the outermost follows one of these.
        values +=
            usize::from(matches!(token, Token::Comma | Token::OpenBrace | Token::OpenBracket));
        depth = match token {
            Token::OpenBrace | Token::OpenBracket => depth + 1,
            Token::CloseBrace | Token::CloseBracket => depth.saturating_sub(1),
            _ => depth,
        };
        match (token, &mut keys[..]) {
            (Token::OpenBrace, _) => keys.push(Cow::Borrowed("")),
            (Token::CloseBrace, _) => drop(keys.pop()),
            (Token::String(key), [.., last]) => *last = key,
            (Token::Colon, [section, _]) if section == "nodes" => nodes += 1,
            (Token::Colon, [top, _, section, _]) if top == "groups" && section == "nodes" => {
                nodes += 1;
            }
            _ => {}
        }
        let problem = if nodes > limits::NODES {
            Problem::too_many_nodes()
        } else if values > limits::VALUES {
            Problem::error(&[], format!("the file is over the limit of {} values", limits::VALUES))
        } else if depth > limits::NESTING {
            let limit = limits::NESTING;
            Problem::error(&[], format!("the file is nested past the limit of {limit} levels"))
        } else {
            continue;
        };
        let location = Lines::new(text).location(scanner.token_start()..scanner.token_end());
        return Err(Problem { location: Some(location), ..problem }.into());
    }
    Ok(())
}
