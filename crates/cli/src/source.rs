//! A graph with the file that it came from, so that any problem can be shown in its place.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use matgraph::{DiskSources, Graph, Problem, Problems, file};
use matgraph_export::{Error, protect_inputs};

use crate::arguments::Variation;
use crate::console::{self, Reported};

pub(crate) struct Source {
    pub(crate) path: PathBuf,
    pub(crate) text: String,
    pub(crate) graph: Graph,
}

impl Source {
    /// Reads a graph that is to be evaluated or exported with `variation`, and shows its warnings.
    pub(crate) fn open(path: &Path, variation: &Variation) -> anyhow::Result<Self> {
        let mut source = Self::read(path)?;
        source.graph.resolution = variation.resolution.or(source.graph.resolution);
        if let Some(name) = &variation.variant {
            source
                .graph
                .apply_variant(name)
                .map_err(|problems| report(path, &source.text, problems))?;
        }
        show(path, &source.text, source.graph.warnings(&variation.settings()));
        Ok(source)
    }

    /// Reads a graph, and shows only its errors.
    pub(crate) fn read(path: &Path) -> anyhow::Result<Self> {
        let text =
            file::load_text(&DiskSources, path).map_err(|problems| report(path, "", problems))?;
        let graph = Graph::from_text(&text, &DiskSources, path)
            .map_err(|problems| report(path, &text, problems))?;
        Ok(Self { path: path.to_owned(), text, graph })
    }

    /// Opens every file, and shows the problems of all before it fails.
    pub(crate) fn open_all(paths: &[PathBuf], variation: &Variation) -> anyhow::Result<Vec<Self>> {
        let sources: Vec<_> = paths.iter().map(|path| Self::open(path, variation)).collect();
        sources.into_iter().collect()
    }

    /// Refuses to export to the graph's own file or one that it reads, under whatever name.
    pub(crate) fn protect_from(&self, out: &Path) -> anyhow::Result<()> {
        let is_same =
            out.canonicalize().is_ok_and(|out| self.path.canonicalize().ok() == Some(out));
        ensure!(!is_same, "writing to {} would replace the graph itself", out.display());
        Ok(protect_inputs(&self.graph.files.paths().collect::<Vec<_>>(), out)?)
    }

    /// Does something with the graph, and ties any error to the file.
    pub(crate) fn with<T>(
        &self,
        work: impl FnOnce(&Graph) -> Result<T, Error>,
    ) -> anyhow::Result<T> {
        work(&self.graph).map_err(|error| match error {
            Error::Graph(problems) | Error::Shader(matgraph_codegen::Error::Graph(problems)) => {
                report(&self.path, &self.text, problems)
            }
            other => anyhow::Error::new(other).context(self.path.display().to_string()),
        })
    }
}

fn report(path: &Path, text: &str, Problems(problems): Problems) -> anyhow::Error {
    show(path, text, problems);
    Reported.into()
}

fn show(path: &Path, text: &str, mut problems: Vec<Problem>) {
    file::locate(text, &mut problems);
    problems.iter().for_each(|problem| console::show_problem(path, text, problem));
}
