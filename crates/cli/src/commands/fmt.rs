//! `matgraph fmt`

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use matgraph::{Graph, Options};
use matgraph_export::write_whole;

use crate::console::{self, Reported};
use crate::interrupt;
use crate::source::Source;

/// Rewrite graph files in their canonical form
#[derive(clap::Args)]
#[command(after_help = "Example:\n  matgraph fmt --check materials/*.matgraph.json")]
pub(crate) struct Fmt {
    /// The graph files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Change nothing, and fail if a file is not canonical
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub(super) fn run(self) -> anyhow::Result<()> {
        interrupt::defer()?;
        let paths = self.files.iter().take_while(|_| interrupt::poll().is_continue());
        let failures =
            paths.filter_map(|path| self.format(path).err()).inspect(console::show_error);
        if failures.count() == 0 { Ok(()) } else { Err(Reported.into()) }
    }

    fn format(&self, path: &Path) -> anyhow::Result<()> {
        let source = Source::read(path)?;
        source.with(|graph| Ok(graph.compile(&Options::default())?))?;
        let canonical = source.graph.to_json();
        // The text has been decoded, so only the length shows a byte-order mark or UTF-16.
        if canonical == source.text && path.metadata()?.len() == canonical.len() as u64 {
            return Ok(());
        }
        ensure!(!self.check, "{} is not in canonical form", path.display());
        // Indentation can take a file over the size limit.
        Graph::draft(&canonical).with_context(|| {
            format!("{} could not be read again in canonical form", path.display())
        })?;
        Ok(write_whole(path, canonical.as_bytes())?)
    }
}
