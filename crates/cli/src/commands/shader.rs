//! `matgraph shader`

use std::path::PathBuf;

use matgraph_codegen::{self as codegen, Error, Prefix, ShaderOptions, Target};
use matgraph_export::write_whole;

use crate::arguments::{Variation, choice};
use crate::source::Source;
use crate::watch::Watch;
use crate::{console, interrupt};

/// Write a graph as a shader library, or as a complete shader for an engine
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  matgraph shader lava.matgraph.json --target wgsl --prefix lava_ -o lava.wgsl"
)]
pub(crate) struct Shader {
    /// The graph file
    file: PathBuf,
    /// A language, for a library to call; or an engine, for a complete shader
    #[arg(long, value_parser = choice(&Target::ALL.map(|target| (target.keyword(), target))))]
    target: Target,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Put this before every top-level name of a library
    #[arg(long, value_name = "P")]
    prefix: Option<Prefix>,
    /// Write loops out even where that makes the shader much longer: faster to run, slower to compile
    #[arg(long)]
    unroll: bool,
    #[command(flatten)]
    watch: Watch,
    #[command(flatten)]
    variation: Variation,
}

impl Shader {
    pub(super) fn run(self) -> anyhow::Result<()> {
        self.watch.run(std::slice::from_ref(&self.file), |_| self.export())
    }

    fn export(&self) -> anyhow::Result<()> {
        let source = Source::open(&self.file, &self.variation.settings())?;
        let codegen::Shader { text, exceeded_limit } = source.with(|graph| {
            let prefix = self.prefix.clone().unwrap_or_default();
            let options = ShaderOptions { target: self.target, prefix, unroll: self.unroll };
            codegen::Shader::new(graph, &self.variation.settings(), &options).map_err(|error| {
                match error {
                    Error::Graph(problems) => problems.into(),
                    Error::Settings(error) => error.into(),
                }
            })
        })?;
        if let Some((limit, what)) = exceeded_limit {
            let remedy = if self.unroll { "leave out --unroll, " } else { "" };
            console::show_warning(&format!(
                "{}: the shader is over the GPU's limit of {limit} {what}, so a driver may hang on it or \
                 cut it short; {remedy}simplify the graph or bake it",
                self.file.display()
            ));
        }
        let Some(path) = &self.out else { return console::print(&text) };
        source.protect_from(path)?;
        interrupt::defer()?;
        Ok(write_whole(path, text.as_bytes())?)
    }
}
