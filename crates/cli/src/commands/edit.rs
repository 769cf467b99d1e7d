//! `matgraph edit`

use std::path::PathBuf;

/// Open the node editor
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  matgraph edit\n  matgraph edit bricks.matgraph.json")]
pub(crate) struct Edit {
    /// The graph file, which need not exist yet [default: the start screen]
    file: Option<PathBuf>,
}

impl Edit {
    #[cfg(feature = "editor")]
    pub(super) fn run(self) -> anyhow::Result<()> {
        Ok(matgraph_editor::run(self.file.as_deref())?)
    }

    #[cfg(not(feature = "editor"))]
    pub(super) fn run(self) -> anyhow::Result<()> {
        anyhow::bail!("this matgraph was built without its `editor` feature")
    }
}
