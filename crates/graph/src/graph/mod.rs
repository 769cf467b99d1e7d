//! The editable document. It holds whatever a file or an editor puts in it, right or wrong;
//! [`Graph::problems`] says what is wrong.

mod bypass;
pub(crate) mod expand;
mod input;
mod interface;
mod library;
mod names;
mod network;
mod standard;
mod ungroup;
mod variants;

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use matgraph_ir::Domain;
use matgraph_ir::pipeline::{Cache, Plane};

use crate::Files;

pub use input::{Color, Input, Wire};
pub(crate) use interface::{BUILT_IN, find_built_in, unhidden};
pub use interface::{Definition, InputPort, Interface, OutputPort};
pub use library::Library;
pub use names::free_name;
pub use network::{EditError, Network, Node, NodeId, Parameter};
pub use ungroup::UngroupError;

/// A material: nodes, the wires between them, and its settings.
///
/// Read one with [`str::parse`], [`Graph::from_bytes`] or [`Graph::open`], and write it with
/// [`Graph::to_json`].
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// The file's `$schema`, for text editors.
    pub schema: Option<String>,
    /// A title for people.
    pub name: Option<String>,
    /// The space that it fills.
    pub domain: Domain,
    /// Varies the whole graph.
    pub seed: u32,
    /// The seconds after which all animation repeats.
    pub loop_seconds: Option<f64>,
    /// The texels across a filter's buffer, if not [`Self::RESOLUTION`].
    pub resolution: Option<u32>,
    /// The paths of other graph files, by the names that their types start with here. An import hides
    /// a built-in type of the same name.
    pub imports: IndexMap<String, String>,
    /// The parameters, nodes and outputs.
    pub main: Network,
    /// Named sets of values for the parameters. See [`Self::apply_variant`].
    pub variants: IndexMap<String, IndexMap<String, Input>>,
    /// Networks that are used like node types, by name. Their parameters are their inputs. A
    /// group hides a built-in type of the same name.
    pub groups: IndexMap<String, Network>,
    /// An editor's own data, which never changes a result.
    pub editor: Option<serde_json::Value>,
    /// The files that are [packed](Self::pack) inside it, by their paths.
    pub packed: BTreeMap<String, Arc<[u8]>>,
    /// The libraries, images and fonts that it names, once it is [linked](Self::link).
    pub files: Files,
    /// The buffers that have been built for it. Its clones and its programs share them.
    pub cache: Arc<Cache<Plane>>,
}

impl Graph {
    /// The texels across a filter's buffer, unless a graph says otherwise.
    pub const RESOLUTION: u32 = 2048;

    /// A group's network, or for `None` the main one.
    pub fn network(&self, group: Option<&str>) -> Option<&Network> {
        group.map_or(Some(&self.main), |name| self.groups.get(name))
    }

    /// See [`Self::network`].
    pub fn network_mut(&mut self, group: Option<&str>) -> Option<&mut Network> {
        group.map_or(Some(&mut self.main), |name| self.groups.get_mut(name))
    }

    /// The main network and then each group's, with the names that [`Self::network`] takes.
    pub fn networks(&self) -> impl Iterator<Item = (Option<&str>, &Network)> {
        let groups = self.groups.iter().map(|(name, group)| (Some(name.as_str()), group));
        [(None, &self.main)].into_iter().chain(groups)
    }
}
