//! `matgraph mesh`

use std::path::PathBuf;

use matgraph_export::{MeshExport, MeshOptions, Shape, graph_name};

use crate::arguments::{Evaluation, count, keywords, path_of};
use crate::progress;
use crate::source::Source;
use crate::watch::Watch;

/// Write a displaced, textured shape as a glTF binary
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  matgraph mesh terrain.matgraph.json -o terrain.glb --subdivisions 512
  matgraph mesh planet.matgraph.json -o planet.glb --shape sphere")]
pub(crate) struct Mesh {
    /// The graph file
    file: PathBuf,
    /// The GLB file to write
    #[arg(short, long, value_name = "FILE.glb", value_parser = path_of("glb"))]
    out: PathBuf,
    /// The shape
    #[arg(long, default_value = "plane", value_parser = keywords(Shape::ALL, Shape::keyword))]
    shape: Shape,
    /// The segments along an edge, or along half of a sphere's equator
    #[arg(long, value_name = "N", default_value_t = MeshOptions::SUBDIVISIONS, value_parser = count)]
    subdivisions: usize,
    /// The texels along the same length
    #[arg(long, value_name = "N", default_value_t = MeshOptions::TEXTURE_SIZE, value_parser = count)]
    texture_size: usize,
    #[command(flatten)]
    watch: Watch,
    #[command(flatten)]
    evaluation: Evaluation,
}

impl Mesh {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let devices = self.evaluation.start()?;
        let Self { shape, subdivisions, texture_size, .. } = self;
        let settings = self.evaluation.settings();
        let options = MeshOptions { shape, subdivisions, texture_size, settings };
        let name = graph_name(&self.file);
        self.watch.run(std::slice::from_ref(&self.file), |_| {
            let source = Source::open(&self.file, &self.evaluation.variation)?;
            source.protect_from(&self.out)?;
            let mesh = source.with(|graph| MeshExport::new(graph, &name, &options))?;
            Ok(mesh.write(&self.out, &devices, progress::bar(&name)?)?)
        })
    }
}
