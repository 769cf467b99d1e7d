//! A graph as an asset, and its loader.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use matgraph::{
    Files, Graph, MemorySources, Options, Problems, Program, Sampler, Settings, file, program,
};
use matgraph_codegen::{Language, Surface, SurfaceOptions};

use crate::live::{self, Source};

/// A graph that is known to compile and to fit a GPU. A clone shares all that was compiled.
#[derive(Asset, TypePath, Clone)]
pub struct GraphAsset(pub(crate) Arc<Compiled>);

/// Why a graph cannot be used. If it was being reloaded, the last good one stays.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// The file could not be read.
    #[error(transparent)]
    Read(#[from] std::io::Error),
    /// The graph has errors, each with its line and column.
    #[error(transparent)]
    Graph(#[from] Problems),
    /// No shader could be written for it.
    #[error(transparent)]
    Shader(#[from] matgraph_codegen::Error),
    /// It is more than a shader can safely do.
    #[error("the graph is over the GPU's limit of {limit} {what}")]
    TooLarge {
        /// The most allowed.
        limit: u64,
        /// What is counted.
        what: &'static str,
    },
}

pub(crate) struct Compiled {
    graph: Graph,
    pub(crate) surface: Surface,
    pub(crate) source: Source,
    /// Whether its shader or its buffers change with time.
    pub(crate) is_animated: bool,
    /// The displacement as the vertex shader has it, which is 0 if the graph has no relief.
    pub(crate) displacement: Samplers,
    /// Compiled on first use, since a game samples few of them.
    outputs: BTreeMap<String, OnceLock<Result<Samplers, Problems>>>,
}

/// One output, without and with its gradient.
#[derive(Clone)]
pub(crate) struct Samplers {
    pub(crate) plain: Sampler,
    pub(crate) sloped: Sampler,
}

impl GraphAsset {
    /// Compiles a graph that was built in code.
    pub fn new(graph: Graph) -> Result<Self, LoadError> {
        let options = SurfaceOptions {
            language: Language::Wgsl,
            prefix: live::PREFIX.parse().expect("it is a plain name"),
            unroll: false,
            every_output: true,
            origin: None,
        };
        let surface = Surface::new(&graph, &Settings::default(), &options)?;
        if let Some((limit, what)) = surface.exceeded_limit {
            return Err(LoadError::TooLarge { limit, what });
        }
        let source = Source::new(&surface)?;
        let is_animated = surface.time.is_some()
            || surface.atlas.iter().any(|atlas| atlas.sources().contains(&program::Source::Time));
        let filtered = Options { antialias: true, ..Options::output("displacement") };
        let displacement = Samplers::new(&surface.graph, filtered)?;
        let outputs =
            surface.graph.outputs().keys().map(|name| (name.clone(), OnceLock::new())).collect();
        Ok(Self(Arc::new(Compiled { graph, surface, source, is_animated, displacement, outputs })))
    }

    /// The graph, with its parameters' names, defaults and ranges.
    pub fn graph(&self) -> &Graph {
        &self.0.graph
    }

    /// Any one of the graph's programs. All have the same domain, loop and parameters.
    pub(crate) fn program(&self) -> &Program {
        self.0.displacement.plain.program()
    }

    /// An output of the graph's own, or else one that was made up to draw it.
    pub(crate) fn output(&self, name: &str) -> Option<&Result<Samplers, Problems>> {
        let Compiled { graph, surface, outputs, .. } = &*self.0;
        let graph = if graph.outputs().contains_key(name) { graph } else { &surface.graph };
        Some(outputs.get(name)?.get_or_init(|| Samplers::new(graph, Options::output(name))))
    }
}

impl Samplers {
    fn new(graph: &Graph, options: Options) -> Result<Self, Problems> {
        Ok(Self {
            plain: graph.sampler(&options)?,
            sloped: graph.sampler(&options.with_gradient())?,
        })
    }
}

#[derive(TypePath)]
pub(crate) struct GraphLoader;

impl AssetLoader for GraphLoader {
    type Asset = GraphAsset;
    type Settings = ();
    type Error = LoadError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<GraphAsset, LoadError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let (text, own, mut sources) =
            (file::decode(&bytes)?, context.path().clone(), MemorySources::default());
        let mut asked = BTreeSet::new();
        // Each library that is read may name more files.
        let mut unread = |sources: &MemorySources| {
            let mut draft = Graph::draft(&text)?;
            draft.link_imports(sources, own.path());
            Ok::<Vec<_>, Problems>(
                draft.file_names().into_iter().filter(|name| asked.insert(name.clone())).collect(),
            )
        };
        let mut names = unread(&sources)?;
        while let Some(name) = names.pop() {
            // Reading it through the context makes a change to it reload the graph. One that cannot be
            // read is left out, and is then reported with its node.
            if let Ok(path) = own.resolve_embed_str(&name.trim().replace('\\', "/"))
                && let Ok(bytes) = context.read_asset_bytes(path).await
            {
                sources.insert(Files::path(own.path(), &name), bytes);
            }
            if names.is_empty() {
                names = unread(&sources)?;
            }
        }
        GraphAsset::new(Graph::from_text(&text, &sources, own.path())?)
    }

    fn extensions(&self) -> &[&str] {
        &["matgraph.json"]
    }
}
