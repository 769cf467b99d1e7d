//! `matgraph shader`

use std::path::PathBuf;

use anyhow::bail;
use matgraph_codegen::{self as codegen, Prefix, ShaderOptions, Target};
use matgraph_export::write_shader;

use crate::arguments::{Variation, choice, position};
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
    /// Give a library only this output; may be repeated
    #[arg(long = "output", value_name = "NAME")]
    outputs: Vec<String>,
    /// Take positions from this place, which keeps them precise far out in a world
    #[arg(long, value_name = "X,Y[,Z]", value_parser = position, allow_hyphen_values = true)]
    origin: Option<[f64; 3]>,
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
        let settings = self.variation.settings();
        let source = Source::open(&self.file, &self.variation)?;
        let shader = source.with(|graph| {
            let prefix = self.prefix.clone().unwrap_or_default();
            let options = ShaderOptions {
                target: self.target,
                prefix,
                unroll: self.unroll,
                outputs: self.outputs.clone(),
                origin: self.origin,
            };
            Ok(codegen::Shader::new(graph, &settings, &options)?)
        })?;
        if let Some((limit, what)) = shader.exceeded_limit {
            let remedy = if self.unroll { "leave out --unroll, " } else { "" };
            console::show_warning(&format!(
                "{}: the shader is over the GPU's limit of {limit} {what}, so a driver may hang on it or \
                 cut it short; {remedy}simplify the graph or bake it",
                self.file.display()
            ));
        }
        if let Some(frozen) = shader.atlas.as_ref().and_then(|atlas| atlas.frozen()) {
            console::show_note(&format!("{}: {frozen}", self.file.display()));
        }
        if let Some(fixed) = &shader.fixed_by_origin {
            console::show_note(&format!("{}: {fixed}", self.file.display()));
        }
        let Some(path) = &self.out else {
            if let Some(atlas) = shader.atlas.filter(|_| self.target != Target::Html) {
                bail!(
                    "node `{}` is read from a texture, which is written beside the shader: name a file with --out",
                    atlas.first_node()
                );
            }
            return console::print(&shader.text);
        };
        source.protect_from(path)?;
        interrupt::defer()?;
        for file in &write_shader(&source.graph, &shader, self.target, path)?[1..] {
            console::show_note(&format!("also wrote {}", file.display()));
        }
        Ok(())
    }
}
