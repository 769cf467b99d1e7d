//! Identifiers, comments and strings. Users' text reaches a shader only through here, so it never
//! becomes code.

use matgraph::program::Source;
use matgraph::{Program, Uniforms};
use rustc_hash::{FxHashMap, FxHashSet};

/// Put before each top-level name, so that two materials can share a shader.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prefix(String);

/// The text cannot start an identifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a prefix starts with a letter but not with `gl_` or `webgl_`, and has only the letters a to z, \
     digits and single underscores"
)]
pub struct PrefixError;

impl std::str::FromStr for Prefix {
    type Err = PrefixError;

    fn from_str(text: &str) -> Result<Self, PrefixError> {
        let is_valid = text.chars().next().is_none_or(|first| first.is_ascii_alphabetic())
            && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
            && !text.contains("__")
            && !starts_as_built_in(text);
        is_valid.then(|| Self(text.to_owned())).ok_or(PrefixError)
    }
}

impl std::fmt::Display for Prefix {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// GLSL keeps every such name to itself.
fn starts_as_built_in(name: &str) -> bool {
    ["gl_", "GL_", "webgl_"].iter().any(|start| name.starts_with(start))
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
    if stem.starts_with(|first: char| first.is_ascii_alphabetic())
        && !starts_as_built_in(&format!("{stem}_"))
    {
        stem.to_owned()
    } else {
        format!("n{stem}")
    }
}

/// Distinct identifiers, none of them reserved. A name that is already one stays as it is, whatever
/// the others are.
pub(crate) fn identifiers<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
    is_reserved: impl Fn(&str) -> bool,
) -> Vec<String> {
    let is_usable = |name: &str| stem(name) == name && !is_reserved(name);
    let mut taken: FxHashSet<String> =
        names.clone().filter(|name| is_usable(name)).map(str::to_owned).collect();
    let mut numbers = Locals::default();
    let identifier = |name: &str| {
        let mut identifier = stem(name);
        while !is_usable(name) && (is_reserved(&identifier) || !taken.insert(identifier.clone())) {
            identifier = numbers.next(name);
        }
        identifier
    };
    names.map(identifier).collect()
}

/// Names for a function's values. Each ends in an underscore and a number, as no keyword or
/// built-in function does.
#[derive(Clone, Default)]
pub(crate) struct Locals {
    counts: FxHashMap<String, u32>,
    avoided: FxHashSet<String>,
}

impl Locals {
    /// Gives none of these names.
    pub(crate) fn avoiding(names: impl Iterator<Item = String>) -> Self {
        Self { avoided: names.collect(), ..Self::default() }
    }

    pub(crate) fn next(&mut self, name: &str) -> String {
        let stem = stem(name);
        let count = self.counts.entry(stem.clone()).or_default();
        loop {
            *count += 1;
            let local = format!("{stem}_{count}");
            if !self.avoided.contains(&local) {
                return local;
            }
        }
    }
}

/// Text in plain ASCII that cannot end a line, a comment, a raw JavaScript template or a script
/// element, nor join the next line to its own.
fn escaped(text: &str) -> String {
    let letters = text.chars().map(|letter| match letter {
        _ if letter.is_ascii_alphanumeric() || " -_.,()':;!?%+=&".contains(letter) => {
            letter.to_string()
        }
        _ => letter.escape_unicode().to_string(),
    });
    letters.collect()
}

/// A user's name in quotation marks, fit for a comment in any language or page.
pub(crate) fn quoted(name: &str) -> String {
    format!("\"{}\"", escaped(name))
}

/// The settings among `sources`, as a list in words that is fit for a comment, if there are any.
pub(crate) fn setting_names(
    program: &Program,
    uniforms: &Uniforms,
    sources: &[Source],
) -> Option<String> {
    let (mut names, mut first) = (Vec::new(), 0);
    for parameter in program.parameters() {
        let parts = first..first + parameter.default.len() as u32;
        if parts.clone().any(|part| sources.contains(&Source::Parameter(part))) {
            names.push(format!("the parameter {}", quoted(&parameter.name)));
        }
        first = parts.end;
    }
    names.extend(
        sources.contains(&Source::Time).then(|| format!("the time, at {} s", uniforms.time)),
    );
    names
        .extend(sources.contains(&Source::Seed).then(|| format!("the seed, at {}", uniforms.seed)));
    (!names.is_empty()).then(|| names.join("; "))
}

/// A user's note on one line, fit for a comment in any language or page.
pub(crate) fn prose(note: &str) -> String {
    note.split_whitespace().map(escaped).collect::<Vec<_>>().join(" ")
}

/// A user's text as a JavaScript string, fit for a script element.
pub(crate) fn script_string(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('<', "\\u003c")
}
