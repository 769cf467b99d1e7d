//! Failures, in the kinds that a host language tells apart.

use matgraph::{Problem, Problems, SettingsError};
use matgraph_bake::memory;
use serde_json::{Value, json};

/// Why a call failed.
#[derive(Clone, Debug)]
pub enum Error {
    /// The graph has errors, or lacks what was asked of it.
    Graph(Problems),
    /// An argument is wrong.
    Argument(String),
}

impl Error {
    /// Its `message`, and for a graph's error its `problems`.
    pub fn to_json(&self) -> Value {
        match self {
            Self::Graph(all) => json!({ "message": all.to_string(), "problems": list(&all.0) }),
            Self::Argument(message) => json!({ "message": message }),
        }
    }
}

/// Problems as both languages show them.
pub(crate) fn list(problems: &[Problem]) -> Value {
    let describe = |problem: &Problem| {
        json!({
            "severity": problem.severity.to_string(),
            "message": problem.to_string(),
            "path": problem.path,
            "node": problem.node(),
            "line": problem.location.as_ref().map(|place| place.line),
            "column": problem.location.as_ref().map(|place| place.column),
        })
    };
    problems.iter().map(describe).collect()
}

impl From<Problems> for Error {
    fn from(problems: Problems) -> Self {
        Self::Graph(problems)
    }
}

impl From<SettingsError> for Error {
    fn from(error: SettingsError) -> Self {
        Self::Argument(error.to_string())
    }
}

impl From<memory::Error> for Error {
    fn from(error: memory::Error) -> Self {
        match error {
            memory::Error::Graph(problems) => Self::Graph(problems),
            other => Self::Argument(other.to_string()),
        }
    }
}

impl From<matgraph_codegen::Error> for Error {
    fn from(error: matgraph_codegen::Error) -> Self {
        match error {
            matgraph_codegen::Error::Graph(problems) => Self::Graph(problems),
            other => Self::Argument(other.to_string()),
        }
    }
}
