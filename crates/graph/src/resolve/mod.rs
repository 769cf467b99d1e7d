//! Checks what a graph means, and flattens it for lowering: groups are written out, names become
//! indices, and every input has a value of a known width.

mod arguments;
mod size;
mod values;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use arguments::{Argument, Widths};
pub(crate) use values::Expression;

use crate::material::{self, KnownOutput};
use crate::nodes::{self, NodeType};
use crate::problem::Report;
use crate::{Graph, Input, Network, Node, NodeId, Problem, Problems, Severity, Wire, limits};
use matgraph_ir::program::ProgramParameter;
use values::Binding;

pub(crate) struct Resolved<'g> {
    /// Each after those that it has wires from.
    pub(crate) nodes: Vec<FlatNode<'g>>,
    pub(crate) parameters: Vec<ProgramParameter>,
    /// Each output's name, value and width.
    pub(crate) outputs: Vec<(&'g str, Expression, usize)>,
}

impl Resolved<'_> {
    /// Warnings of outputs such as `Albedo`, which would be stored and drawn as plain data.
    pub(crate) fn misspelt_outputs(&self) -> impl Iterator<Item = Problem> {
        material::OUTPUTS.iter().filter_map(|&KnownOutput { name: known, .. }| {
            let mut names = self.outputs.iter().map(|output| output.0);
            let name =
                names.find(|&name| name != known && name.trim().eq_ignore_ascii_case(known))?;
            let problem = Problem::error(&["outputs", name], "this name makes it your own data")
                .with_help(format!(
                    "engines and the renderer know only `{known}`, written just so"
                ));
            Some(Problem { severity: Severity::Warning, ..problem })
        })
    }
}

/// A node of a built-in type, in the main network or in one use of a group.
pub(crate) struct FlatNode<'g> {
    pub(crate) kind: &'static NodeType,
    pub(crate) group: Option<&'g str>,
    pub(crate) name: &'g str,
    /// The node of the main network that it is, or is within.
    pub(crate) owner: NodeId,
    /// One for each of the type's inputs.
    pub(crate) arguments: Vec<Argument>,
}

impl FlatNode<'_> {
    /// The node's place in the file.
    pub(crate) fn path(&self) -> Vec<&str> {
        path(self.group, &["nodes", self.name])
    }
}

fn path<'a>(group: Option<&'a str>, keys: &[&'a str]) -> Vec<&'a str> {
    group.into_iter().flat_map(|group| ["groups", group]).chain(keys.iter().copied()).collect()
}

/// What a wire from an output carries, or why it carries nothing. An empty reason means that the
/// fault lies upstream and has been reported.
type Port = Result<Expression, &'static str>;

/// One use of a network.
struct Scope<'g> {
    group: Option<&'g str>,
    network: &'g Network,
    /// A group's inputs. `None` marks one whose fault has been reported.
    bindings: FxHashMap<&'g str, Option<Binding<'g>>>,
    /// The outputs of the nodes so far. A node whose type is unknown has no entry.
    ports: FxHashMap<NodeId, Ports<'g>>,
}

struct Ports<'g> {
    outputs: IndexMap<&'g str, Port, rustc_hash::FxBuildHasher>,
    /// The one that a wire with no output name means.
    first: Option<usize>,
}

struct Resolver<'g> {
    graph: &'g Graph,
    report: Report,
    nodes: Vec<FlatNode<'g>>,
    parameters: FxHashMap<&'g str, Option<Expression>>,
    /// The groups being written out, outermost first.
    open_groups: Vec<&'g str>,
    used_groups: FxHashSet<&'g str>,
    /// The [size](size::size) of all that has been written out so far.
    size: usize,
    /// The node of the main network that is being written out.
    owner: NodeId,
    main_ports: FxHashMap<NodeId, Ports<'g>>,
}

/// What can be told of a graph without compiling it. See [`Graph::outline`].
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// All errors, but for going over the limit on a sample's cost.
    pub errors: Vec<Problem>,
    widths: FxHashMap<NodeId, Vec<Option<usize>>>,
}

impl Outline {
    /// The number of parts in an output of a node of the main network, if it has a value.
    pub fn width(&self, node: NodeId, output: usize) -> Option<usize> {
        *self.widths.get(&node)?.get(output)?
    }
}

impl Graph {
    /// Checks the graph and finds its outputs' widths, in far less time than a compile takes.
    pub fn outline(&self) -> Outline {
        let resolver = Resolver::run(self).0;
        let width = |port: &Port| port.as_ref().ok().map(Expression::width);
        let widths = resolver.main_ports.iter();
        let widths = widths.map(|(&id, ports)| (id, ports.outputs.values().map(width).collect()));
        Outline { widths: widths.collect(), errors: resolver.report.problems }
    }

    pub(crate) fn resolve(&self) -> Result<Resolved<'_>, Problems> {
        match Resolver::run(self) {
            (resolver, resolved) if resolver.report.problems.is_empty() => Ok(resolved),
            (resolver, _) => Err(Problems(resolver.report.problems)),
        }
    }
}

impl<'g> Resolver<'g> {
    /// The result means something only if nothing was reported.
    fn run(graph: &'g Graph) -> (Self, Resolved<'g>) {
        let mut resolver = Resolver {
            graph,
            report: Report::default(),
            nodes: Vec::new(),
            parameters: FxHashMap::default(),
            open_groups: Vec::new(),
            used_groups: FxHashSet::default(),
            size: 0,
            owner: NodeId::default(),
            main_ports: FxHashMap::default(),
        };
        if graph.loop_seconds.is_some_and(|span| !(span > 0.0 && (span as f32).is_normal())) {
            resolver
                .report
                .add(Problem::error(&["loop"], "`loop` must be a positive number of seconds"));
        }
        let parameters = resolver.declare_parameters();
        let ports = resolver.network(None, &graph.main, FxHashMap::default());
        let outputs =
            ports.outputs.into_iter().filter_map(|(name, port)| resolver.output(name, port.ok()?));
        let outputs = outputs.collect();
        for (name, group) in &graph.groups {
            resolver.check_group(name, group);
        }
        let nodes = std::mem::take(&mut resolver.nodes);
        (resolver, Resolved { nodes, parameters, outputs })
    }

    fn declare_parameters(&mut self) -> Vec<ProgramParameter> {
        let (mut declared, mut first) = (Vec::new(), 0);
        for (name, parameter) in &self.graph.main.parameters {
            let default = self.literal(&["parameters", name, "default"], &parameter.default);
            let width = default.as_ref().map(Vec::len);
            self.parameters.insert(name, width.map(|width| Expression::Parameter { first, width }));
            declared
                .extend(default.map(|default| ProgramParameter { name: name.clone(), default }));
            first += width.unwrap_or(0);
        }
        declared
    }

    fn output(&mut self, name: &'g str, value: Expression) -> Option<(&'g str, Expression, usize)> {
        let given = value.width();
        let width = match material::known(name).map(KnownOutput::width) {
            // A colour may keep its alpha.
            Some(_) if name == "albedo" && given == 4 => given,
            Some(width) => self.fit(&["outputs", name], &value, width).then_some(width)?,
            None => given,
        };
        Some((name, value, width))
    }

    fn check_group(&mut self, name: &'g str, group: &'g Network) {
        if nodes::find(name).is_some() {
            let problem = Problem::error(&["groups", name], "a built-in node type has this name");
            self.report.add(problem.with_help("rename the group"));
        }
        for key in Node::KEYS.into_iter().filter(|&key| group.parameters.contains_key(key)) {
            let problem = Problem::error(
                &["groups", name, "inputs", key],
                "every node has a key of this name",
            );
            self.report.add(problem.with_help("rename the input"));
        }
        if !self.used_groups.contains(name) {
            self.group(&["groups", name], name, group, FxHashMap::default());
        }
    }

    fn network(
        &mut self,
        group: Option<&'g str>,
        network: &'g Network,
        bindings: FxHashMap<&'g str, Option<Binding<'g>>>,
    ) -> Ports<'g> {
        let mut scope = Scope { group, network, bindings, ports: FxHashMap::default() };
        self.size += size::size(network);
        if self.size > limits::NODES {
            self.report.add(Problem::too_many_nodes());
            let outputs = network.outputs().keys().map(|name| (name.as_str(), Err(""))).collect();
            return Ports { outputs, first: Some(0) };
        }
        for id in network.sorted() {
            let Some(node) = network.node(id) else { continue };
            if group.is_none() {
                self.owner = id;
            }
            if let Some(ports) = self.node(&scope, node) {
                scope.ports.insert(id, ports);
            }
        }
        for (_, node) in network.nodes() {
            self.check_name(&scope, node);
        }
        let outputs: IndexMap<_, _, _> = (network.outputs().iter())
            .map(|(name, input)| {
                (
                    name.as_str(),
                    self.value(&scope, &path(group, &["outputs", name]), input).ok_or(""),
                )
            })
            .collect();
        let first = network.first_output().and_then(|name| outputs.get_index_of(name));
        if group.is_none() {
            self.main_ports = scope.ports;
        }
        Ports { outputs, first }
    }

    /// A name such as `rock.edge` or `rock.local.x` would hide that output of the node `rock`.
    fn check_name(&mut self, scope: &Scope<'g>, node: &Node) {
        for wire in scope.network.output_wires(node.name()) {
            if let (Some(output), part) = wire.output_and_part()
                && part.is_none_or(|part| Wire::PARTS.contains(&part))
                && scope
                    .ports
                    .get(&wire.node)
                    .is_some_and(|ports| ports.outputs.contains_key(output))
                && let Some(other) = scope.network.node(wire.node).map(Node::name)
            {
                let message = format!(
                    "a wire from it would read like one from output `{output}` of `{other}`"
                );
                let problem = Problem::error(&path(scope.group, &["nodes", node.name()]), message);
                self.report.add(problem.with_help("rename the node"));
            }
        }
    }

    fn node(&mut self, scope: &Scope<'g>, node: &'g Node) -> Option<Ports<'g>> {
        let place = |key| path(scope.group, &["nodes", node.name(), key]);
        if let Some(kind) = nodes::find(node.kind()) {
            self.only_inputs(
                scope,
                node,
                |key| kind.inputs.iter().any(|input| input.name == key),
                kind.inputs.iter().map(|input| input.name),
            );
            return Some(self.built_in(scope, node, kind));
        }
        let Some((name, group)) = self.graph.groups.get_key_value(node.kind()) else {
            let known = nodes::ALL.iter().map(|kind| kind.name);
            let known = known.chain(self.graph.groups.keys().map(String::as_str));
            self.report.unknown(
                &place("type"),
                format!("there is no node type `{}`", node.kind()),
                node.kind(),
                known,
            );
            // Its wires can still be wrong in ways that need no type.
            for (key, input) in node.inputs() {
                input.walk(&mut |part| {
                    if let Input::Loose(text) = part {
                        self.loose_wire(scope, &place(key), text);
                    }
                });
            }
            return None;
        };
        self.only_inputs(
            scope,
            node,
            |key| group.parameters.contains_key(key),
            group.parameters.keys().map(String::as_str),
        );
        let given = node.inputs().iter().filter(|(key, _)| group.parameters.contains_key(*key));
        let given =
            given.map(|(key, input)| (key.as_str(), self.binding(scope, &place(key), input)));
        let given = given.collect();
        self.group(&place("type"), name, group, given)
    }

    fn only_inputs<'a>(
        &mut self,
        scope: &Scope,
        node: &Node,
        is_known: impl Fn(&str) -> bool,
        known: impl Iterator<Item = &'a str> + Clone,
    ) {
        for key in node.inputs().keys().filter(|key| !is_known(key)) {
            let message = format!("`{}` has no input `{key}`", node.kind());
            self.report.unknown(
                &path(scope.group, &["nodes", node.name(), key]),
                message,
                key,
                known.clone(),
            );
        }
    }

    /// Writes out one use of a group.
    fn group(
        &mut self,
        place: &[&str],
        name: &'g str,
        group: &'g Network,
        mut bindings: FxHashMap<&'g str, Option<Binding<'g>>>,
    ) -> Option<Ports<'g>> {
        self.used_groups.insert(name);
        if self.open_groups.contains(&name) {
            self.report.add(Problem::error(
                place,
                format!("group `{name}` uses itself, which makes a cycle"),
            ));
            return None;
        }
        if self.open_groups.len() == limits::GROUP_DEPTH {
            let message =
                format!("groups are nested past the limit of {} levels", limits::GROUP_DEPTH);
            self.report.add(Problem::error(place, message));
            return None;
        }
        if self.size > limits::NODES {
            return None;
        }
        for (key, parameter) in &group.parameters {
            let default = self
                .default_binding(&["groups", name, "inputs", key, "default"], &parameter.default);
            bindings.entry(key).or_insert(default);
        }
        self.open_groups.push(name);
        let ports = self.network(Some(name), group, bindings);
        self.open_groups.pop();
        Some(ports)
    }
}
