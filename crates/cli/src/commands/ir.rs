//! `matgraph ir`

use std::path::PathBuf;

use matgraph::Options;
use matgraph::program::Stage;

use crate::arguments::choice;
use crate::console;
use crate::source::Source;

const STAGES: [(&str, Stage); 5] = [
    ("program", Stage::Program),
    ("unrolled", Stage::Unrolled),
    ("points", Stage::CpuPoints),
    ("grid", Stage::CpuGrid),
    ("gpu-grid", Stage::GpuGrid),
];

/// Print the instructions that a graph compiles to
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  matgraph ir bricks.matgraph.json --output height
  matgraph ir terrain.matgraph.json --output height --stage grid")]
pub(crate) struct Ir {
    /// The graph file
    file: PathBuf,
    /// Compile only this output; may be repeated
    #[arg(long = "output", value_name = "NAME")]
    outputs: Vec<String>,
    /// How far to compile: points and grid are what the CPU runs
    #[arg(long, default_value = "program", value_parser = choice(&STAGES))]
    stage: Stage,
    /// Compile each float's derivatives too
    #[arg(long)]
    gradient: bool,
    /// Filter over a pixel, as a shader does
    #[arg(long)]
    antialias: bool,
}

impl Ir {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let Self { file, outputs, stage, gradient, antialias } = self;
        let options = Options { outputs, gradient, antialias, ..Options::default() };
        let program =
            Source::open(&file, &Default::default())?.with(|graph| Ok(graph.compile(&options)?))?;
        console::print(&program.dump(stage))
    }
}
