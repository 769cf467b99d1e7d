//! `matgraph new`

use std::path::PathBuf;

use matgraph::Graph;
use matgraph_examples::{ALL, Example};
use matgraph_export::write_new;

use crate::arguments::choice;
use crate::{console, interrupt};

/// Start a graph file from a built-in example
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  matgraph new
  matgraph new --list
  matgraph new terrain -o island.matgraph.json")]
pub(crate) struct New {
    /// The example to copy
    #[arg(default_value = "bricks")]
    #[arg(value_parser = choice(&ALL.iter().map(|&each| (each.name, each)).collect::<Vec<_>>()))]
    example: Example,
    /// The file to write, which must not exist yet [default: EXAMPLE.matgraph.json]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Describe the examples, and write nothing
    #[arg(long, conflicts_with_all = ["example", "out"])]
    list: bool,
}

impl New {
    pub(super) fn run(self) -> anyhow::Result<()> {
        if self.list {
            return console::print(&ALL.iter().map(describe).collect::<anyhow::Result<String>>()?);
        }
        let Example { name, text } = self.example;
        let path = self.out.unwrap_or_else(|| format!("{name}.matgraph.json").into());
        interrupt::defer()?;
        write_new(&path, text.as_bytes())?;
        console::print(&format!("{}\n", path.display()))
    }
}

fn describe(example: &Example) -> anyhow::Result<String> {
    let note = Graph::draft(example.text)?.main.note.unwrap_or_default();
    Ok(format!("{:18}{note}\n", example.name))
}
