//! `matgraph check`

use std::path::{Path, PathBuf};

use matgraph::{DiskSources, Problem, Problems, Severity, file};
use serde_json::{Value, json};

use crate::console::{self, Reported};

/// List all errors and warnings in graph files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  matgraph check materials/*.matgraph.json")]
pub(crate) struct Check {
    /// The graph files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print a JSON list of the problems
    #[arg(long)]
    json: bool,
}

impl Check {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let (mut listed, mut has_errors) = (Vec::new(), false);
        for path in &self.files {
            let (problems, text) = match file::read_text(path) {
                Ok(text) => (file::check_linked(&text, &DiskSources, path), text),
                Err(Problems(problems)) => (problems, String::new()),
            };
            for problem in &problems {
                has_errors |= problem.severity == Severity::Error;
                match self.json {
                    true => listed.push(to_json(path, problem)),
                    false => console::show_problem(path, &text, problem),
                }
            }
        }
        if self.json {
            console::print_json(&listed.into())?;
        }
        if has_errors { Err(Reported.into()) } else { Ok(()) }
    }
}

fn to_json(path: &Path, problem: &Problem) -> Value {
    let imported = problem.imported.as_ref().map(|inner| to_json(&inner.file, &inner.problem));
    json!({
        "file": path.to_string_lossy(),
        "severity": problem.severity.to_string(),
        "message": problem.message,
        "help": problem.help,
        "group": problem.group(),
        "node": problem.node(),
        "input": problem.input(),
        "path": problem.path,
        "line": problem.location.as_ref().map(|location| location.line),
        "column": problem.location.as_ref().map(|location| location.column),
        "imported": imported,
    })
}
