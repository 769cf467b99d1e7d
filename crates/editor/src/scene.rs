//! What the previews show: the graph with its faults mended, opened down to the group in view.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::IndexMap;
use matgraph::nodes::Category;
use matgraph::{Graph, Input, Network, NodeId, Options, Outline, Problem, Program, Wire};
use rustc_hash::{FxHashMap, FxHasher};
use serde::{Deserialize, Serialize};

use crate::worker::transfer;

/// Mending one fault can uncover another, such as a width that no longer fits.
const MOST_ROUNDS: usize = 16;

/// The texels across a [`draft`]'s buffers.
const DRAFT_RESOLUTION: u32 = 256;

/// Stands for all that a value depends on, but for the time. Names and positions do not count.
pub(crate) type Signature = u64;

pub(crate) struct Scene {
    /// The faults of the graph as it is.
    pub(crate) errors: Vec<Problem>,
    /// The graph without those faults.
    pub(crate) material: Arc<Graph>,
    pub(crate) signature: Signature,
    output_signatures: IndexMap<String, Signature>,
    /// `material`, with the nodes in view written out into its main network.
    pub(crate) opened: Arc<Graph>,
    /// For each node in view, its copy there. The main network's are themselves.
    copies: Option<FxHashMap<NodeId, NodeId>>,
    signatures: FxHashMap<NodeId, Signature>,
    outline: Outline,
}

/// How numbers become a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Look {
    /// Linear colour if there are three parts or four, and otherwise plain numbers.
    ByWidth,
    Color,
    Normal,
    /// A whole material, which is drawn by its albedo.
    Material,
}

/// One value of a graph, to be drawn in the background.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Probe {
    #[serde(with = "transfer::graph")]
    graph: Arc<Graph>,
    value: Value,
    pub(crate) look: Look,
    pub(crate) signature: Signature,
}

/// It goes by names, since a copy of a graph that was made through its text has other ids.
#[derive(Clone, Serialize, Deserialize)]
enum Value {
    Output(String),
    /// A node of the main network, and its output as a [`Wire`] names it.
    Port(String, Option<String>),
}

impl Probe {
    /// An output of a graph that no scene holds. `signature` must tell it from all others.
    pub(crate) fn output(graph: Arc<Graph>, name: &str, signature: Signature) -> Option<Self> {
        let look = match name {
            "albedo" | "emission" => Look::Color,
            "normal" => Look::Normal,
            _ => Look::ByWidth,
        };
        let value = graph.outputs().contains_key(name).then(|| Value::Output(name.to_owned()))?;
        Some(Self { graph, value, look, signature: hash((signature, look)) })
    }

    /// The output that shows a graph best.
    pub(crate) fn color(graph: Arc<Graph>, signature: Signature) -> Option<Self> {
        let name =
            matgraph::material::color_output(&graph).or(graph.outputs().keys().next().cloned())?;
        Self::output(graph, &name, signature)
    }

    pub(crate) fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The same, of the graph's [`draft`].
    pub(crate) fn draft(&self) -> Self {
        Self { graph: draft(&self.graph).into(), ..self.clone() }
    }

    /// A program whose only output is the value.
    pub(crate) fn compile(&self, options: Options) -> Result<Program, String> {
        const NAME: &str = "preview.";
        let mut graph =
            if options.antialias { draft(&self.graph) } else { Graph::clone(&self.graph) };
        let value = match &self.value {
            Value::Output(name) => graph.outputs().get(name).cloned(),
            Value::Port(node, output) => {
                graph.main.find(node).map(|node| Input::Wire(Wire { node, output: output.clone() }))
            }
        };
        let value = value.expect("a probe is made from what its graph has");
        graph.main.set_output(NAME, value).map_err(|error| error.to_string())?;
        graph.compile(&Options { outputs: vec![NAME.to_owned()], ..options }).map_err(|problems| {
            match &problems.0[0] {
                problem if problem.path == ["outputs"] => {
                    "a muted node gives it no value".to_owned()
                }
                problem => problem.message.clone(),
            }
        })
    }
}

impl Scene {
    /// `path` holds the uses of groups that have been entered, outermost first.
    pub(crate) fn new(graph: &Arc<Graph>, path: &[NodeId]) -> Self {
        let mut outline = graph.outline();
        let (errors, mut material) = (outline.errors.clone(), graph.clone());
        for _ in 0..MOST_ROUNDS {
            if outline.errors.is_empty() {
                break;
            }
            outline.errors.iter().for_each(|error| _ = mend(Arc::make_mut(&mut material), error));
            outline = material.outline();
        }
        let mut signer = Signer::new(&material);
        let mut signatures = signer.nodes(&material.main);
        let outputs = material.outputs().into_owned();
        let output_signatures: IndexMap<_, _> = (outputs.iter())
            .map(|(name, value)| (name.clone(), signer.value(&material.main, &signatures, value)))
            .collect();
        let signature = hash((signer.base, output_signatures.as_slice()));

        let (mut opened, mut copies) = (material.clone(), None::<FxHashMap<_, _>>);
        for id in path {
            let id = copies.map_or(Some(*id), |copies| copies.get(id).copied());
            let inner = id.and_then(|id| Arc::make_mut(&mut opened).ungroup(None, id).ok());
            copies = Some(inner.into_iter().flatten().collect());
        }
        if !path.is_empty() {
            (outline, signatures) = (opened.outline(), Signer::new(&opened).nodes(&opened.main));
        }
        Self { errors, material, signature, output_signatures, opened, copies, signatures, outline }
    }

    /// The node of [`Self::opened`] that stands for one in view.
    pub(crate) fn copy(&self, id: NodeId) -> Option<NodeId> {
        self.copies.as_ref().map_or(Some(id), |copies| copies.get(&id).copied())
    }

    /// The parts in an output of a node in view, unless it is a whole material.
    pub(crate) fn width(&self, id: NodeId, output: usize) -> Option<usize> {
        let id = self.copy(id)?;
        self.outline.width(id, output).filter(|_| !self.outline.is_material(id, output))
    }

    pub(crate) fn look(&self, id: NodeId, output: usize) -> Look {
        let copy = self
            .copy(id)
            .and_then(|id| Some((id, self.opened.interface(self.opened.main.node(id)?)?)));
        let Some((copy, interface)) = copy else { return Look::ByWidth };
        let (category, outputs) = (interface.category(), interface.outputs());
        // After a group's outputs comes the material that they make.
        if self.outline.is_material(copy, output) || output == outputs.len() {
            return Look::Material;
        }
        // A gradient has three parts in a volume, and is signed as a normal is.
        let is_direction = category == Some(Category::Surface)
            || outputs.get(output).is_some_and(|it| it.name == "normal");
        if is_direction && self.width(id, output) == Some(3) { Look::Normal } else { Look::ByWidth }
    }

    /// An output of a node in view.
    pub(crate) fn probe(&self, id: NodeId, output: usize) -> Option<Probe> {
        let (look, node) = (self.look(id, output), self.copy(id)?);
        let outputs = self.opened.interface(self.opened.main.node(node)?)?.outputs();
        let name = match (outputs.get(output), look) {
            (Some(whole), Look::Material) => format!("{}.albedo", whole.name),
            (Some(port), _) => self.width(id, output).map(|_| port.name.to_owned())?,
            (None, _) => {
                outputs.iter().find(|it| it.name == "albedo").or(outputs.first())?.name.to_owned()
            }
        };
        let look = if look == Look::Material { Look::ByWidth } else { look };
        let signature = hash((self.signatures.get(&node)?, &name));
        let value = Value::Port(self.opened.main.node(node)?.name().to_owned(), Some(name));
        Some(Probe { graph: self.opened.clone(), value, look, signature })
    }

    /// What a node in view is given through a wire.
    pub(crate) fn probe_input(&self, id: NodeId, input: &str) -> Option<Probe> {
        let value = self.opened.main.node(self.copy(id)?)?.inputs().get(input)?;
        let Input::Wire(Wire { node, output }) = value else { return None };
        let signature = hash((self.signatures.get(node)?, output, "as an input"));
        Some(Probe {
            graph: self.opened.clone(),
            value: Value::Port(self.opened.main.node(*node)?.name().to_owned(), output.clone()),
            look: Look::ByWidth,
            signature,
        })
    }

    /// Stands for what a new node of a group or an imported type would show.
    pub(crate) fn signature_of_kind(&self, kind: &str) -> Signature {
        let mut signer = Signer::new(&self.material);
        let defaults =
            self.material.groups.get(kind).map(|group| format!("{:?}", group.parameters));
        hash((signer.base, signer.kind(kind), defaults))
    }

    /// The names of the material's maps.
    pub(crate) fn outputs(&self) -> impl Iterator<Item = &String> {
        self.output_signatures.keys()
    }

    /// An output of the material.
    pub(crate) fn probe_output(&self, name: &str) -> Option<Probe> {
        Probe::output(self.material.clone(), name, *self.output_signatures.get(name)?)
    }
}

/// Stands for all of a graph's outputs.
pub(crate) fn signature(graph: &Graph) -> Signature {
    Signer::new(graph).whole()
}

/// The same, but for its seed and its parameters' values, which need no compiling.
pub(crate) fn structure(graph: &Graph) -> Signature {
    let base = hash((graph.domain, graph.loop_seconds.map(f64::to_bits), graph.resolution));
    let parameters = graph.main.parameters.iter().map(|(name, parameter)| {
        let numbers = parameter.default.numbers();
        // Some nodes make room for the greatest value that a parameter is meant to have.
        let highest = parameter
            .max
            .map(|max| numbers.iter().fold(max as f32, |most, &part| most.max(part)).to_bits());
        (name, numbers.len(), highest)
    });
    hash((
        Signer { base, ignores_parameters: true, ..Signer::new(graph) }.whole(),
        parameters.collect::<Vec<_>>(),
    ))
}

/// The graph with buffers that are quick to build, for thumbnails and first pictures.
pub(crate) fn draft(graph: &Graph) -> Graph {
    let resolution = Some(graph.resolution.unwrap_or(Graph::RESOLUTION).min(DRAFT_RESOLUTION));
    Graph { resolution, ..graph.clone() }
}

/// Drops whatever an error is about.
fn mend(graph: &mut Graph, error: &Problem) -> Option<()> {
    let path: Vec<&str> = error.path.iter().map(String::as_str).collect();
    let local = &path[if error.group().is_some() { 2 } else { 0 }..];
    let network = graph.network_mut(error.group())?;
    match (local, error.input()) {
        (["nodes", name, ..], Some(input)) => drop(network.reset_input(network.find(name)?, input)),
        (["nodes", name, ..], None) => drop(network.remove_node(network.find(name)?)),
        (["outputs", name, ..], _) => drop(network.remove_output(name)),
        (["parameters" | "inputs", name, ..], _) => drop(network.parameters.shift_remove(*name)),
        (["imports", name, ..], _) => drop(graph.imports.shift_remove(*name)),
        (["variants", name, ..], _) => drop(graph.variants.shift_remove(*name)),
        (["resolution"], _) => graph.resolution = None,
        (["loop"], _) => graph.loop_seconds = None,
        _ => drop(graph.groups.shift_remove(error.group()?)),
    }
    Some(())
}

pub(crate) fn hash(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

struct Signer<'a> {
    graph: &'a Graph,
    /// Of what all nodes depend on.
    base: Signature,
    ignores_parameters: bool,
    groups: FxHashMap<&'a str, Signature>,
}

impl<'a> Signer<'a> {
    fn new(graph: &'a Graph) -> Self {
        let base = hash((
            graph.domain,
            graph.seed,
            graph.loop_seconds.map(f64::to_bits),
            graph.resolution,
        ));
        Self { graph, base, ignores_parameters: false, groups: FxHashMap::default() }
    }

    fn whole(mut self) -> Signature {
        let (main, outputs) = (&self.graph.main, self.graph.outputs());
        let signatures = self.nodes(main);
        hash((
            self.base,
            outputs
                .iter()
                .map(|(name, value)| (name, self.value(main, &signatures, value)))
                .collect::<Vec<_>>(),
        ))
    }

    fn nodes(&mut self, network: &'a Network) -> FxHashMap<NodeId, Signature> {
        let mut signatures = FxHashMap::default();
        for id in network.sorted() {
            let Some(node) = network.node(id) else { continue };
            let kind = self.kind(node.kind());
            let mut inputs: Vec<_> = (node.inputs().iter())
                .map(|(name, input)| (name, self.value(network, &signatures, input)))
                .collect();
            // The order in which they were set means nothing.
            inputs.sort_unstable();
            let signature = hash((self.base, kind, node.is_muted(), inputs));
            signatures.insert(id, signature);
        }
        signatures
    }

    fn kind(&mut self, kind: &str) -> Signature {
        let Some((name, group)) = self.graph.groups.get_key_value(kind) else {
            let file = self.graph.import_of(kind).map(|name| &self.graph.imports[name]);
            return hash((
                kind,
                file.map(|file| (file, self.graph.files.signature_of_libraries())),
            ));
        };
        let name = name.as_str();
        if let Some(&known) = self.groups.get(name) {
            return known;
        }
        // Stops a group that uses itself.
        self.groups.insert(name, 0);
        let signatures = self.nodes(group);
        let outputs = group.outputs().iter();
        let outputs = outputs.map(|(name, value)| (name, self.value(group, &signatures, value)));
        let signature =
            hash((group.parameters.keys().collect::<Vec<_>>(), outputs.collect::<Vec<_>>()));
        self.groups.insert(name, signature);
        signature
    }

    fn value(
        &self,
        network: &Network,
        signatures: &FxHashMap<NodeId, Signature>,
        input: &Input,
    ) -> Signature {
        let part = |input| self.value(network, signatures, input);
        let content = match input {
            Input::Number(number) => number.to_bits(),
            Input::Flag(flag) => hash(flag),
            Input::Keyword(text) | Input::Loose(text) => {
                hash((text, self.graph.files.signature(text)))
            }
            Input::Color(color) => hash((color.rgb, color.alpha)),
            Input::Wire(wire) => hash((signatures.get(&wire.node), &wire.output)),
            Input::List(items) => hash(items.iter().map(part).collect::<Vec<_>>()),
            Input::Parameter(name)
                if self.ignores_parameters
                    && (std::ptr::eq(network, &self.graph.main)
                        || !network.parameters.contains_key(name)) =>
            {
                hash(name)
            }
            Input::Parameter(name) => {
                let find =
                    |name| network.parameters.get(name).or(self.graph.main.parameters.get(name));
                let default = find(name.as_str()).or(find(name.trim())).map(|it| &it.default);
                let file = if let Some(Input::Keyword(text)) = default {
                    self.graph.files.signature(text)
                } else {
                    0
                };
                hash((name, format!("{default:?}"), file))
            }
        };
        hash((self.base, std::mem::discriminant(input), content))
    }
}
