//! Results on standard output, and messages on standard error.

use std::io::{self, Write};
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anyhow::Context;
use matgraph::{Location, Problem, Severity};

/// The bytes of a line that are shown before a problem, and from it on.
const BEFORE: usize = 50;
const AFTER: usize = 80;

/// A failure whose causes have been shown already.
#[derive(Debug)]
pub(crate) struct Reported;

impl std::fmt::Display for Reported {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("see the problems above")
    }
}

impl std::error::Error for Reported {}

/// Writes results at once, and says whether anyone is still reading them.
pub(crate) fn stream(bytes: &[u8]) -> anyhow::Result<bool> {
    let mut output = io::stdout().lock();
    match output.write_all(bytes).and_then(|()| output.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        result => result.map(|()| true).context("cannot write to standard output"),
    }
}

/// Writes results. A reader that has gone away is no failure.
pub(crate) fn print(text: &str) -> anyhow::Result<()> {
    stream(text.as_bytes()).map(drop)
}

pub(crate) fn print_json(value: &serde_json::Value) -> anyhow::Result<()> {
    print(&format!("{value:#}\n"))
}

pub(crate) fn show_error(error: &anyhow::Error) {
    if !error.is::<Reported>() {
        show(Group::with_title(Level::ERROR.primary_title(format!("{error:#}"))));
    }
}

/// Shows a problem with its place in `text`, which is empty if the file could not be read.
pub(crate) fn show_problem(path: &Path, text: &str, problem: &Problem) {
    let level = if problem.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let origin = Origin::path(path.to_string_lossy());
    let location = problem.location.as_ref();
    let origin = match location {
        Some(location) => origin.line(location.line).char_column(location.column),
        None => origin,
    };
    let report = level.primary_title(problem.summary()).element(origin);
    let report = report.elements(location.and_then(|location| snippet(text, location)));
    show(report.elements(problem.help.as_ref().map(|help| Level::HELP.message(help))));
}

/// The part of a line around `location`. A minified file may be one line of megabytes.
fn snippet<'a>(
    text: &'a str,
    location: &Location,
) -> Option<Snippet<'a, annotate_snippets::Annotation<'a>>> {
    let (before, after) =
        text.split_at_checked(location.span.start).filter(|_| !text.is_empty())?;
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(BEFORE))..];
    let before = before.rsplit(['\n', '\r']).next()?;
    let after = after[..after.floor_char_boundary(AFTER)].split(['\n', '\r']).next()?;
    let is_cut = before.chars().count() + 1 < location.column;
    let before = format!("{}{before}", if is_cut { "..." } else { "" });
    let span = before.len()..before.len() + location.span.len().min(after.len());
    let snippet = Snippet::source(before + after).line_start(location.line);
    Some(snippet.annotation(AnnotationKind::Primary.span(span)))
}

fn show(report: Group) {
    // If standard error is closed there is nowhere left to say so.
    _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[report]));
}
