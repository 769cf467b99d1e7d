//! `matgraph pack`

use std::path::PathBuf;

use matgraph::DiskSources;
use matgraph_export::write_whole;

use crate::source::Source;
use crate::{console, interrupt};

/// Write a graph with all its imports, images and fonts as one file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  matgraph pack floor.matgraph.json -o game/floor.matgraph.json")]
pub(crate) struct Pack {
    /// The graph file
    file: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
}

impl Pack {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let source = Source::read(&self.file)?;
        source.protect_from(&self.out)?;
        let text = source.with(|graph| Ok(graph.pack(&DiskSources, &self.file)?.to_json()))?;
        interrupt::defer()?;
        write_whole(&self.out, text.as_bytes())?;
        console::print(&format!("{}\n", self.out.display()))
    }
}
