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
}
