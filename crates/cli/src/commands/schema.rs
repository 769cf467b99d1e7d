//! `matgraph schema`

use crate::console;

/// Print the JSON Schema of graph files, for completion in text editors
#[derive(clap::Args)]
#[command(after_help = "Example:\n  matgraph schema > matgraph.schema.json")]
pub(crate) struct Schema;

impl Schema {
    pub(super) fn run(self) -> anyhow::Result<()> {
        console::print_json(&matgraph::file::schema())
    }
}
