//! `matgraph completions`

use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Arguments, console};

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  matgraph completions bash > ~/.local/share/bash-completion/completions/matgraph
  matgraph completions fish > ~/.config/fish/completions/matgraph.fish
  matgraph completions powershell | Out-String | Invoke-Expression")]
pub(crate) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self) -> anyhow::Result<()> {
        // The generator panics if it cannot write, as to a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "matgraph", &mut script);
        console::stream(&script).map(drop)
    }
}
