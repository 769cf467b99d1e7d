//! Results on standard output, and messages on standard error.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anyhow::Context;
use matgraph::{Location, Problem, Severity};

/// The bytes of a line that are kept on each side of a problem. The renderer trims them further.
const REACH: usize = 2000;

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

pub(crate) fn show_warning(warning: &str) {
    show(Group::with_title(Level::WARNING.primary_title(warning)));
}

pub(crate) fn show_note(note: &str) {
    show(Group::with_title(Level::NOTE.primary_title(note)));
}

/// Shows a problem with its place in `text`, which is empty if the file could not be read.
pub(crate) fn show_problem(path: &Path, text: &str, problem: &Problem) {
    // One in a library is shown there, with the way to it.
    let (mut here, mut way) = ((path, text, problem), Vec::new());
    while let Some(inner) = &here.2.imported {
        let place = here.2.location.as_ref().map(|it| format!(":{}:{}", it.line, it.column));
        way.push(Level::NOTE.message(format!(
            "imported at {}{}",
            here.0.display(),
            place.unwrap_or_default()
        )));
        here = (&inner.file, &inner.text, &inner.problem);
    }
    let (path, text, problem) = here;
    let level = if problem.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let (path, location) = (path.to_string_lossy(), problem.location.as_ref());
    let origin = location.map_or(Origin::path(&*path), |location| {
        Origin::path(&*path).line(location.line).char_column(location.column)
    });
    let title = level.primary_title(problem.summary());
    let report = match location.and_then(|location| snippet(text, location)) {
        // A snippet with a path counts the column itself, which needs the line's start.
        Some((snippet, true)) => title.element(snippet.path(&*path)),
        Some((snippet, false)) => title.element(origin).element(snippet),
        None => title.element(origin),
    };
    show(
        report
            .elements(way.into_iter().rev())
            .elements(problem.help.as_ref().map(|help| Level::HELP.message(help))),
    );
}

/// The part of a line around `location`, and whether it has the line's start. A minified file may
/// be one line of megabytes.
fn snippet<'a>(text: &'a str, location: &Location) -> Option<(Snippet<'a, Annotation<'a>>, bool)> {
    let Range { start, end } = location.span;
    let (before, after) = text.split_at_checked(start).filter(|_| !text.is_empty())?;
    let before = &before[before.ceil_char_boundary(start.saturating_sub(REACH))..];
    let before = before.rsplit(['\n', '\r']).next()?;
    let after = after[..after.floor_char_boundary(REACH)].split(['\n', '\r']).next()?;
    let line = &text[start - before.len()..start + after.len()];
    let marked = before.len()..before.len() + (end - start).min(after.len());
    let snippet = Snippet::source(line).line_start(location.line);
    let has_start = before.chars().count() + 1 == location.column;
    Some((snippet.annotation(AnnotationKind::Primary.span(marked)), has_start))
}

fn show(report: Group) {
    // If standard error is closed there is nowhere left to say so.
    _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[report]));
}
