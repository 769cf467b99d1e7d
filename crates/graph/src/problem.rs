//! Errors and warnings about a graph, each with its place.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use matgraph_ir::suggestion::COMPARED;
pub(crate) use matgraph_ir::suggestion::suggestion;

/// Whether a problem stops a graph from running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Severity {
    /// It does.
    Error,
    /// The graph runs, but perhaps not as meant.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

/// A place in a file's text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Location {
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// In bytes of the text as UTF-8, counted from after any byte-order mark.
    pub span: Range<usize>,
}

/// Turns byte offsets into lines and columns.
pub(crate) struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let ends =
            text.match_indices(['\n', '\r']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
        Self { text, starts: [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect() }
    }

    pub(crate) fn location(&self, span: Range<usize>) -> Location {
        let line = self.starts.partition_point(|&start| start <= span.start);
        let column = self.text[self.starts[line - 1]..span.start].chars().count() + 1;
        Location { line, column, span }
    }
}

/// One thing wrong with a graph.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Problem {
    /// Whether it stops the graph from running.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// How to put it right.
    pub help: Option<String>,
    /// The keys that lead to it in the file, such as `nodes`, `hills`, `octaves`.
    pub path: Vec<String>,
    /// Its place in the text, for a graph that came from one. See [`crate::file::locate`].
    pub location: Option<Location>,
    /// For a problem in an expression, the bytes of its code.
    pub code: Option<Range<usize>>,
    /// For a problem in a library, the same as that file has it. This one is then at the use of it.
    pub imported: Option<Box<Imported>>,
}

/// A problem in an imported file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Imported {
    /// The file.
    pub file: PathBuf,
    /// Its text, unless it could not be decoded.
    pub text: Arc<str>,
    /// The problem, with its place there.
    pub problem: Problem,
}

impl Problem {
    pub(crate) fn error(path: &[&str], message: impl Into<String>) -> Self {
        let path = path.iter().map(|key| shortened(key)).collect();
        Self {
            severity: Severity::Error,
            message: shortened(&message.into()),
            help: None,
            path,
            location: None,
            code: None,
            imported: None,
        }
    }

    /// A library's problem, as one at `path` in the file that imports it.
    pub(crate) fn through_import(self, path: &[&str], file: &Path, text: &Arc<str>) -> Self {
        let outer = Self {
            severity: self.severity,
            help: self.help.clone(),
            ..Self::error(path, &*self.message)
        };
        Self {
            imported: Some(Box::new(Imported {
                file: file.to_owned(),
                text: text.clone(),
                problem: self,
            })),
            ..outer
        }
    }

    /// The last of the imported files through which it is reached, if it lies in one.
    pub fn origin(&self) -> Option<&Imported> {
        std::iter::successors(self.imported.as_deref(), |it| it.problem.imported.as_deref()).last()
    }

    pub(crate) fn too_many_nodes() -> Self {
        let limit = crate::limits::NODES;
        let message =
            format!("with its groups written out, the graph is over the limit of {limit} nodes");
        Self::error(&["nodes"], message)
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// The group that it is in.
    pub fn group(&self) -> Option<&str> {
        self.path.get(1).filter(|_| self.path[0] == "groups").map(String::as_str)
    }

    /// The node at fault.
    pub fn node(&self) -> Option<&str> {
        self.within_nodes(1)
    }

    /// The node's input at fault.
    pub fn input(&self) -> Option<&str> {
        self.within_nodes(2).filter(|key| !crate::description::NODE_KEYS.contains(key))
    }

    fn local_path(&self) -> &[String] {
        &self.path[if self.group().is_some() { 2 } else { 0 }..]
    }

    fn within_nodes(&self, depth: usize) -> Option<&str> {
        let path = self.local_path();
        path.get(depth).filter(|_| path[0] == "nodes").map(String::as_str)
    }

    /// The message, after the names of what it is about.
    pub fn summary(&self) -> String {
        let path = self.local_path();
        let entry = |section| path.get(1).filter(|_| path[0] == section).map(String::as_str);
        let subjects = [
            ("group", self.group()),
            ("node", self.node()),
            ("input", self.input().or(entry("inputs"))),
            ("parameter", entry("parameters")),
            ("output", entry("outputs")),
            ("import", entry("imports")),
        ];
        let subjects: Vec<String> = subjects
            .iter()
            .filter_map(|(kind, name)| Some(format!("{kind} `{}`", (*name)?)))
            .collect();
        let message = match self.imported.as_deref() {
            Some(Imported { file, problem, .. }) => {
                format!("in {}, {}{}", file.display(), problem.place(), problem.summary())
            }
            None => self.message.clone(),
        };
        if subjects.is_empty() { message } else { format!("{}: {message}", subjects.join(", ")) }
    }

    fn place(&self) -> String {
        self.location
            .as_ref()
            .map(|it| format!("line {}, column {}: ", it.line, it.column))
            .unwrap_or_default()
    }
}

/// Cuts off long text. A name may be megabytes long, and would be copied into every problem.
fn shortened(text: &str) -> String {
    const MOST_BYTES: usize = 1024;
    let kept = &text[..text.floor_char_boundary(MOST_BYTES)];
    if kept.len() == text.len() { text.to_owned() } else { format!("{kept}…") }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.place(), self.summary())?;
        self.help.as_ref().map_or(Ok(()), |help| write!(formatter, "; {help}"))
    }
}

/// Everything that stops a graph from loading or compiling.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
pub struct Problems(pub Vec<Problem>);

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

/// Collects problems, without duplicates, up to a limit.
#[derive(Default)]
pub(crate) struct Report {
    pub(crate) problems: Vec<Problem>,
    /// The pairs of letters that suggestions have compared.
    effort: usize,
}

impl Report {
    const MOST: usize = 200;
    /// About a tenth of a second. Past it, a large graph's errors go without suggestions.
    const MOST_EFFORT: usize = 1 << 25;

    pub(crate) fn add(&mut self, problem: Problem) {
        if self.problems.len() == Self::MOST {
            let message = format!("there are more than {} problems", Self::MOST);
            self.problems
                .push(Problem { severity: problem.severity, ..Problem::error(&[], message) });
        } else if self.would_take(&problem) {
            self.problems.push(problem);
        }
    }

    pub(crate) fn has_room(&self) -> bool {
        self.problems.len() <= Self::MOST
    }

    fn would_take(&self, problem: &Problem) -> bool {
        let is_same = |other: &Problem| {
            let [own, others] =
                [problem, other].map(|it| it.origin().map(|origin| &origin.problem.path));
            other.path == problem.path && other.message == problem.message && own == others
        };
        self.has_room() && !self.problems.iter().any(is_same)
    }

    /// Reports that `name` is none of `known`, with the closest of them.
    pub(crate) fn unknown<'a>(
        &mut self,
        path: &[&str],
        message: String,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) {
        let mut problem = Problem::error(path, message);
        if !self.would_take(&problem) {
            return;
        }
        let known: Vec<&str> = known.into_iter().collect();
        // Even an empty name takes some time to set up.
        let letters = |name: &str| name.len().min(COMPARED) + 4;
        let effort = letters(name) * known.iter().map(|known| letters(known)).sum::<usize>();
        if self.effort + effort <= Self::MOST_EFFORT {
            self.effort += effort;
            problem.help = Some(shortened(&suggestion(name, known)));
        }
        self.add(problem);
    }
}
