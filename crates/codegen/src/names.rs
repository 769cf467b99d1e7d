//! Identifiers. Every name in a shader comes from here, so users' text never reaches one as code.

use rustc_hash::{FxHashMap, FxHashSet};

/// Put before each top-level name, so that two materials can share a shader.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prefix(String);

/// The text cannot start an identifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a prefix starts with a letter, and has only the letters a to z, digits and single underscores"
)]
pub struct PrefixError;

impl std::str::FromStr for Prefix {
    type Err = PrefixError;

    fn from_str(text: &str) -> Result<Self, PrefixError> {
        let is_valid = text.chars().next().is_none_or(|first| first.is_ascii_alphabetic())
            && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
            && !text.contains("__");
        is_valid.then(|| Self(text.to_owned())).ok_or(PrefixError)
    }
}

impl std::fmt::Display for Prefix {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// The longest that a user's name stays in an identifier.
const LONGEST: usize = 48;

/// As much of `name` as an identifier can hold: runs of letters and digits, joined by underscores.
fn stem(name: &str) -> String {
    let words =
        name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut stem = words.collect::<Vec<_>>().join("_");
    stem.truncate(LONGEST);
    let stem = stem.trim_end_matches('_');
    if stem.starts_with(|first: char| first.is_ascii_alphabetic()) {
        stem.to_owned()
    } else {
        format!("n{stem}")
    }
}

/// Names for a struct's fields. A name that is already an identifier stays as it is, whatever the
/// others are.
pub(crate) fn fields<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
    let is_reserved = |name: &str| naga::keywords::wgsl::RESERVED.contains(&name);
    let is_usable = |name: &str| stem(name) == name && !is_reserved(name);
    let mut taken: FxHashSet<String> =
        names.clone().filter(|name| is_usable(name)).map(str::to_owned).collect();
    let mut numbers = Locals::default();
    let field = |name: &str| {
        let mut field = stem(name);
        while !is_usable(name) && (is_reserved(&field) || !taken.insert(field.clone())) {
            field = numbers.next(name);
        }
        field
    };
    names.map(field).collect()
}

/// Names for a function's values. Each ends in an underscore and a number, as no keyword or
/// built-in function does.
#[derive(Default)]
pub(crate) struct Locals(FxHashMap<String, u32>);

impl Locals {
    pub(crate) fn next(&mut self, name: &str) -> String {
        let stem = stem(name);
        let count = self.0.entry(stem.clone()).or_default();
        *count += 1;
        format!("{stem}_{count}")
    }
}

/// A user's text as a string literal on one line, fit for a `//` comment in any language or page.
pub(crate) fn quoted(text: &str) -> String {
    let letters = text.chars().map(|letter| match letter {
        ' ' | '-' | '_' | '.' | ',' | '(' | ')' | ':' | '\'' => letter.to_string(),
        _ if letter.is_ascii_alphanumeric() => letter.to_string(),
        _ => letter.escape_unicode().to_string(),
    });
    format!("\"{}\"", letters.collect::<String>())
}
