//! The crate's error.

/// Why there is no shader.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The graph has errors.
    #[error(transparent)]
    Graph(#[from] matgraph::Problems),
    /// The settings do not fit the graph.
    #[error(transparent)]
    Settings(#[from] matgraph::SettingsError),
    /// The target cannot bind the texture that a node needs.
    #[error(
        "node `{node}` is read from a texture, which a {target} cannot be given: bake the graph, or choose another target"
    )]
    NoTextures {
        /// The node.
        node: String,
        /// The target's label.
        target: &'static str,
    },
    /// Outputs were chosen for a complete shader.
    #[error("a {0} has all the outputs that it draws; only a library's can be chosen")]
    NotALibrary(&'static str),
    /// The buffers do not fit in one texture.
    #[error("the buffers need a texture of {}×{}, over the limit of {} a side: lower the resolution", size[0], size[1], crate::Atlas::LONGEST_SIDE)]
    AtlasTooLarge {
        /// What it would need.
        size: [usize; 2],
    },
}
