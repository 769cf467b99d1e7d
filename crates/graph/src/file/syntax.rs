//! Text to JSON, and paths back to places in the text.

use std::ops::Range;
use std::sync::Arc;

use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use crate::Problem;
use crate::problem::Lines;

/// Plain JSON only: saving would drop a comment, and other programs could not read the rest.
const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) fn parse(text: &str) -> Result<Value<'_>, Box<Problem>> {
    let (problem, span) = match parse_to_ast(text, &CollectOptions::default(), &STRICT) {
        Ok(parsed) => match parsed.value {
            Some(value) => return Ok(value),
            None => (Problem::error(&[], "the file is empty"), 0..0),
        },
        Err(error) => explain(text, &error),
    };
    Err(Box::new(Problem { location: Some(Lines::new(text).location(span)), ..problem }))
}

/// Names the usual causes, which the parser sees only as an unexpected token.
fn explain(text: &str, error: &ParseError) -> (Problem, Range<usize>) {
    let start = text.floor_char_boundary(error.range().start);
    let span = start..text.ceil_char_boundary(error.range().end.max(start));
    let (before, from) = text.split_at(start);
    let is_digit = |letter: char| letter.is_ascii_digit();
    let word =
        from.trim_start_matches(['-', '+']).split(|letter: char| !letter.is_alphabetic()).next();
    let is_not_finite = ["nan", "inf", "infinity"]
        .iter()
        .any(|name| word.is_some_and(|word| word.eq_ignore_ascii_case(name)));
    let is_fence = |line: &str| ["```", "~~~"].iter().any(|it| line.trim_start().starts_with(it));
    let comment = ("comments are not allowed in JSON", "put the text in a node's \"note\"");
    // In an array, `0,05` fails only at the digit after the zero.
    let before = before.strip_suffix('0').filter(|rest| rest.ends_with(',')).unwrap_or(before);
    let (message, help) = match error.kind() {
        // Prose may come before a fence.
        _ if is_fence(from) || !before.contains('{') && from.split(['\n', '\r']).any(is_fence) => {
            ("the file holds a code fence", "remove its two lines, and any text outside them")
        }
        _ if from.starts_with('#') && before.trim_end().ends_with(':') => {
            ("a colour needs quotes", "write \"#rrggbb\"")
        }
        _ if from.starts_with('#') => comment,
        _ if from.starts_with(['\u{1a}', '\u{200b}', '\u{2060}', '\u{feff}']) => {
            ("there is an invisible character here", "delete it")
        }
        _ if from.starts_with(['“', '”', '„']) => {
            ("curly quotes are not JSON", "use straight ones: \"")
        }
        _ if from.starts_with("<<<<<<<") => ("the file holds a merge conflict", "resolve it first"),
        _ if is_not_finite => ("NaN and Infinity are not numbers in JSON", "write a finite number"),
        ParseErrorKind::CommentsNotAllowed => comment,
        ParseErrorKind::TrailingCommasNotAllowed => {
            ("a trailing comma is not allowed in JSON", "remove it")
        }
        _ if from.starts_with(is_digit)
            && before.strip_suffix(',').is_some_and(|rest| rest.ends_with(is_digit)) =>
        {
            ("this looks like a decimal comma", "write numbers with a point, as in 0.5")
        }
        kind if span.end >= text.trim_end().len() && !text.trim_end().ends_with('}')
            || matches!(
                kind,
                ParseErrorKind::UnterminatedArray | ParseErrorKind::UnterminatedObject
            ) =>
        {
            let problem = Problem::error(&[], "the file ends too early: it may have been cut off");
            return (
                problem.with_help("look for a missing closing bracket or quote"),
                text.trim_end().len()..text.trim_end().len(),
            );
        }
        kind => return (Problem::error(&[], format!("this is not valid JSON: {kind}")), span),
    };
    (Problem::error(&[], message).with_help(help), span)
}

/// Gives each problem its place in `text`, the file that its graph came from, and sorts them by it.
pub fn locate(text: &str, problems: &mut [Problem]) {
    locate_each(text, problems.iter_mut().collect());
    problems.sort_by_key(|problem| problem.location.as_ref().map(|location| location.span.start));
}

fn locate_each(text: &str, mut problems: Vec<&mut Problem>) {
    let mut imported: Vec<_> =
        problems.iter_mut().filter_map(|it| it.imported.as_deref_mut()).collect();
    while let Some(library) = imported.first().map(|first| first.text.clone()) {
        let own = imported.extract_if(.., |it| Arc::ptr_eq(&it.text, &library));
        locate_each(&library, own.map(|it| &mut it.problem).collect());
    }
    // The text may be too large or too deep to parse, and have been refused for that.
    problems.retain(|problem| problem.location.is_none());
    if problems.is_empty() || super::size::check_contents(text).is_err() {
        return;
    }
    let Ok(root) = parse(text) else { return };
    let lines = Lines::new(text);
    for problem in problems {
        let (mut value, mut span) = (&root, root.start()..root.start() + 1);
        for key in &problem.path {
            let properties = value.as_object().map_or(&[][..], |object| &object.properties);
            // The last, so that a duplicate key is shown where it is repeated.
            let Some(ObjectProp { name, value: inner, .. }) =
                properties.iter().rfind(|property| property.name.as_str() == key)
            else {
                break;
            };
            let is_short = inner.as_object().is_none() && !inner.text(text).contains(['\n', '\r']);
            (value, span) = (inner, name.start()..if is_short { inner.end() } else { name.end() });
        }
        if let Some(code) = &problem.code
            && let [Some(start), Some(end)] =
                [code.start, code.end].map(|at| place_in_code(text, value, at))
        {
            span = start..end;
        }
        problem.location = Some(lines.location(span));
    }
}

/// Where a byte of an expression's code lies in the file, which holds it as a string or as its lines.
fn place_in_code(text: &str, value: &Value, mut offset: usize) -> Option<usize> {
    let lines = value.as_array().map_or(std::slice::from_ref(value), |array| &array.elements);
    for line in lines.iter().filter_map(Value::as_string_lit) {
        let Some(before) = line.value.get(..offset) else {
            offset = offset.checked_sub(line.value.len() + 1)?;
            continue;
        };
        let written = |at: usize, letter: char| match text.as_bytes()[at..] {
            [b'\\', b'u', ..] => at + 6 * letter.len_utf16(),
            [b'\\', ..] => at + 2,
            _ => at + letter.len_utf8(),
        };
        return Some(before.chars().fold(line.start() + 1, written));
    }
    None
}
