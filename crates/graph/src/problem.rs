//! Errors and warnings about a graph, each with its place.

use std::fmt;
use std::ops::Range;

use matgraph_ir::suggestion::COMPARED;
pub(crate) use matgraph_ir::suggestion::suggestion;

/// Whether a problem stops a graph from running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
pub struct Location {
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// In bytes of the text as UTF-8, counted from after any byte-order mark.
    pub span: Range<usize>,
}

/// One thing wrong with a graph.
#[derive(Clone, Debug, PartialEq, Eq)]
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
        }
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
        ];
        let subjects: Vec<String> = subjects
            .iter()
            .filter_map(|(kind, name)| Some(format!("{kind} `{}`", (*name)?)))
            .collect();
        match subjects.is_empty() {
            true => self.message.clone(),
            false => format!("{}: {}", subjects.join(", "), self.message),
        }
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
        if let Some(Location { line, column, .. }) = self.location {
            write!(formatter, "line {line}, column {column}: ")?;
        }
        formatter.write_str(&self.summary())?;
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

    fn would_take(&self, problem: &Problem) -> bool {
        let is_same =
            |other: &Problem| other.path == problem.path && other.message == problem.message;
        self.problems.len() <= Self::MOST && !self.problems.iter().any(is_same)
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
