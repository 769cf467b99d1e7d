//! `matgraph shader`

use std::path::PathBuf;

use matgraph::Options;
use matgraph_codegen::{Prefix, Target, library};
use matgraph_export::write_whole;

use crate::arguments::{Variation, choice};
use crate::source::Source;
use crate::{console, interrupt};

/// Write a graph as a standalone shader library
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  matgraph shader lava.matgraph.json --target wgsl --prefix lava_ -o lava.wgsl"
)]
pub(crate) struct Shader {
    /// The graph file
    file: PathBuf,
    /// The shading language
    #[arg(long, value_parser = choice(&Target::ALL.map(|target| (target.keyword(), target))))]
    target: Target,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Put this before every top-level name
    #[arg(long, value_name = "P")]
    prefix: Option<Prefix>,
    #[command(flatten)]
    variation: Variation,
}

impl Shader {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let text = Source::open(&self.file)?.with(|graph| {
            let program = graph.compile(&Options { antialias: true, ..Options::default() })?;
            let uniforms = program.uniforms(&self.variation.settings())?;
            Ok(library(&program, &uniforms, self.target, &self.prefix.unwrap_or_default()))
        })?;
        let Some(path) = self.out else { return console::print(&text) };
        interrupt::defer()?;
        Ok(write_whole(&path, text.as_bytes())?)
    }
}
