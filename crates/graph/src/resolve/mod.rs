//! Checks a graph against its nodes' descriptions, and turns it into a [`FlatGraph`] for lowering.
//!
//! It goes on after an error, so as to report them all. A function that gives `None` has reported
//! why, and whatever depends on that value then fails without a second report.

mod arguments;
mod code;
mod imports;
mod materials;
mod size;
mod values;
mod variants;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::expand::{self, Expander, Outputs};
use crate::known_outputs::{self, KnownOutput, Maps};
use crate::lower::flat::{Expression, FlatGraph, FlatNode, FlatOutput, path};
use crate::nodes::{self, TextKind};
use crate::problem::Report;
use crate::{
    Definition, Graph, Input, Interface, Library, Network, Node, NodeId, Problem, Problems,
    Severity, Wire, limits,
};
use matgraph_ir::program::ProgramParameter;
use values::Binding;

/// Warnings of outputs that will not be used as their author seems to mean.
pub(crate) fn output_warnings(graph: &FlatGraph) -> impl Iterator<Item = Problem> {
    let is_float_normal = |(name, value, _): &FlatOutput| *name == "normal" && value.width() == 1;
    let float_normal = graph.outputs.iter().any(is_float_normal).then(|| {
        let message = "a float is widened to the vector (x, x, x), which is no surface's normal";
        let problem = Problem::error(&["outputs", "normal"], message)
            .with_help("if it is a height, wire it through a `normal` node");
        Problem { severity: Severity::Warning, ..problem }
    });
    misspelt_outputs(graph).chain(float_normal)
}

/// Warnings of outputs such as `Albedo`, which would be stored and drawn as plain data.
fn misspelt_outputs(graph: &FlatGraph) -> impl Iterator<Item = Problem> {
    known_outputs::OUTPUTS.iter().filter_map(|&KnownOutput { name: known, .. }| {
        let mut names = graph.outputs.iter().map(|output| output.0);
        let name = names.find(|&name| name != known && name.trim().eq_ignore_ascii_case(known))?;
        let problem = Problem::error(&["outputs", name], "this name makes it your own data")
            .with_help(format!("engines and the renderer know only `{known}`, written just so"));
        Some(Problem { severity: Severity::Warning, ..problem })
    })
}

/// What a wire from an output carries, or why it carries nothing.
type Port = Result<Expression, &'static str>;

/// The reason of a [`Port`] whose fault lies upstream, and has been reported there.
const REPORTED: &str = "";

type Ports<'g> = Outputs<'g, Port>;
type Scope<'g> = expand::Scope<'g, Resolver<'g>>;

struct Resolver<'g> {
    graph: &'g Graph,
    report: Report,
    nodes: Vec<FlatNode<'g>>,
    /// The graph, or the library whose nodes are being expanded.
    file: &'g Graph,
    /// That library, and the path of the graph's own node that led into it.
    import: Option<(&'g Library, Rc<[&'g str]>)>,
    /// That file's parameters. `None` marks one whose fault has been reported.
    parameters: FxHashMap<&'g str, Option<Binding<'g>>>,
    /// The groups being expanded, outermost first.
    open_groups: Vec<&'g Network>,
    used_groups: FxHashSet<&'g str>,
    /// The [size](size::size) of all that has been expanded so far.
    size: usize,
    /// The node of the main network that is being expanded.
    owner: NodeId,
    /// The outputs of the main network's nodes.
    main_ports: FxHashMap<NodeId, Ports<'g>>,
    /// The files that nodes name.
    files: Vec<(String, TextKind)>,
    /// The steps that all expressions so far have taken.
    steps: usize,
    /// What the output `material` stands for, if it is a whole material.
    maps: Option<Maps>,
    reads_geometry: bool,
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

    /// Whether that output is a whole material, whose [`Self::width`] means nothing.
    pub fn is_material(&self, node: NodeId, output: usize) -> bool {
        self.width(node, output) == Some(crate::lower::Signal::MATERIAL)
    }
}

impl Graph {
    /// Checks the graph and finds its outputs' widths, in far less time than a compile takes.
    pub fn outline(&self) -> Outline {
        let resolver = Resolver::run(self).0;
        let width = |port: &Port| port.as_ref().ok().map(Expression::width);
        let widths = resolver.main_ports.iter();
        let widths = widths.map(|(&id, ports)| (id, ports.by_name.values().map(width).collect()));
        Outline { widths: widths.collect(), errors: resolver.report.problems }
    }

    /// Its outputs as a compile gives them: a whole material as `material` is written out as its maps.
    pub fn outputs(&self) -> Cow<'_, IndexMap<String, Input>> {
        let written = self.main.outputs();
        let Some(Input::Wire(wire)) = written.get(known_outputs::WHOLE) else {
            return Cow::Borrowed(written);
        };
        let Some(maps) = Resolver::run(&self.unmuted()).0.maps else {
            return Cow::Borrowed(written);
        };
        let first = self.main.node(wire.node).and_then(|node| self.first_output(node.kind()));
        let prefix =
            wire.output.as_deref().or(first).map(|output| format!("{output}.")).unwrap_or_default();
        let map = |name: &str| {
            (
                name.to_owned(),
                Input::Wire(Wire { node: wire.node, output: Some(format!("{prefix}{name}")) }),
            )
        };
        let outputs = written.iter().flat_map(|(name, value)| match name == known_outputs::WHOLE {
            true => maps.names().filter(|name| !written.contains_key(*name)).map(map).collect(),
            false => vec![(name.clone(), value.clone())],
        });
        Cow::Owned(outputs.collect())
    }

    /// Whether any node asks about the [surface](crate::Options::geometry) that it is on.
    pub fn reads_geometry(&self) -> bool {
        Resolver::run(self).0.reads_geometry
    }

    /// The images and fonts that its nodes name, and its errors.
    pub(crate) fn named_files(&self) -> (Vec<(String, TextKind)>, Result<(), Problems>) {
        let Resolver { files, report, .. } = Resolver::run(self).0;
        (files, if report.problems.is_empty() { Ok(()) } else { Err(Problems(report.problems)) })
    }

    /// The names of its libraries, and of the images and fonts that it uses, from its own folder. What
    /// a library names is there once [that has been read](Self::link_imports).
    pub fn file_names(&self) -> Vec<String> {
        let mut names: Vec<String> =
            self.named_files().0.into_iter().map(|(name, _)| name).collect();
        names.extend(self.imports.values().map(|name| crate::files::joined("", name)));
        names.extend(self.files.libraries.all.iter().map(|(name, _)| name.clone()));
        names.sort();
        names.dedup();
        names
    }

    /// The flat graph, or all the errors.
    pub(crate) fn resolve(&self) -> Result<FlatGraph<'_>, Problems> {
        let is_unread =
            |import: &(_, &String)| !self.files.libraries.by_name.contains_key(import.1);
        if let Some((name, file)) = self.imports.iter().find(is_unread) {
            let help =
                "a graph that is read from text or bytes has no files until it is linked to them";
            return Err(Problem::error(&["imports", name], format!("`{file}` has not been read"))
                .with_help(help)
                .into());
        }
        match Resolver::run(self) {
            (resolver, resolved) if resolver.report.problems.is_empty() => Ok(resolved),
            (resolver, _) => Err(Problems(resolver.report.problems)),
        }
    }
}

impl<'g> Resolver<'g> {
    /// The result means something only if nothing was reported.
    fn run(graph: &'g Graph) -> (Self, FlatGraph<'g>) {
        let mut resolver = Resolver {
            graph,
            file: graph,
            import: None,
            steps: 0,
            maps: None,
            reads_geometry: false,
            report: Report::default(),
            nodes: Vec::new(),
            parameters: FxHashMap::default(),
            open_groups: Vec::new(),
            used_groups: FxHashSet::default(),
            size: 0,
            owner: NodeId::default(),
            main_ports: FxHashMap::default(),
            files: Vec::new(),
        };
        if graph.loop_seconds.is_some_and(|span| !(span > 0.0 && (span as f32).is_normal())) {
            resolver
                .report
                .add(Problem::error(&["loop"], "`loop` must be a positive number of seconds"));
        }
        let resolution = graph.resolution.unwrap_or(Graph::RESOLUTION);
        if !(1..=limits::RESOLUTION).contains(&resolution) {
            let message =
                format!("`resolution` must be a whole number from 1 to {}", limits::RESOLUTION);
            resolver.report.add(Problem::error(&["resolution"], message));
        }
        graph.import_errors().into_iter().for_each(|error| resolver.report.add(error));
        let parameters = resolver.declare_parameters();
        resolver.check_variants(&parameters);
        let ports = resolver.network(Scope::main(&graph.main));
        let outputs = ports.by_name.into_iter().filter_map(|(name, port)| Some((name, port.ok()?)));
        let outputs =
            outputs.flat_map(|(name, value)| resolver.graph_outputs(name, value)).collect();
        for (name, group) in &graph.groups {
            resolver.check_group(name, group);
        }
        let nodes = std::mem::take(&mut resolver.nodes);
        let Graph { domain, seed, loop_seconds, ref files, ref cache, .. } = *graph;
        let names = OnceCell::new();
        (
            resolver,
            FlatGraph {
                domain,
                seed,
                loop_seconds,
                resolution,
                highest: parameters
                    .iter()
                    .flat_map(|it| {
                        it.default.iter().map(|&part| {
                            part.max(graph.main.parameters[&it.name].max.unwrap_or(0.0) as f32)
                        })
                    })
                    .collect(),
                parameters,
                nodes,
                names,
                outputs,
                files,
                cache,
            },
        )
    }

    fn declare_parameters(&mut self) -> Vec<ProgramParameter> {
        let (mut declared, mut first) = (Vec::new(), 0);
        for (name, parameter) in &self.graph.main.parameters {
            let default = self.literal(&["parameters", name, "default"], &parameter.default);
            let width = default.as_ref().map(Vec::len);
            self.parameters.insert(
                name,
                width.map(|width| Binding::Value(Expression::Parameter { first, width })),
            );
            declared.extend(default.map(|default| ProgramParameter {
                name: name.clone(),
                default,
                varies: parameter.varies,
            }));
            first += width.unwrap_or(0);
        }
        declared
    }

    /// What one of the file's outputs comes to.
    fn graph_outputs(&mut self, name: &'g str, value: Expression) -> Vec<FlatOutput<'g>> {
        match value {
            Expression::Material { node, maps } if name == known_outputs::WHOLE => {
                self.maps = Some(maps);
                let (written, names) = (self.graph.main.outputs(), maps.names());
                let map = |name| {
                    Some((name, self.map_of(node, name)?, known_outputs::known(name)?.width()))
                };
                names.filter(|name| !written.contains_key(*name)).filter_map(map).collect()
            }
            Expression::Material { .. } => {
                let help = "name the output `material`, or take one map, as in \"@node.albedo\"";
                self.fail(
                    &["outputs", name],
                    "this is a whole material".to_owned(),
                    Some(help.to_owned()),
                )
                .unwrap_or_default()
            }
            _ => self.graph_output(name, value).into_iter().collect(),
        }
    }

    /// An output of the graph with its width, which a known output's name fixes.
    fn graph_output(&mut self, name: &'g str, value: Expression) -> Option<FlatOutput<'g>> {
        let given = value.width();
        let width = match known_outputs::known(name).map(KnownOutput::width) {
            // A colour may keep its alpha.
            Some(_) if name == "albedo" && given == 4 => given,
            Some(width) => self.fit(&["outputs", name], &value, width).then_some(width)?,
            None => given,
        };
        Some((name, value, width))
    }

    /// Checks the names of a group's inputs, and its contents if no use of it has.
    fn check_group(&mut self, name: &'g str, group: &'g Network) {
        for key in Node::KEYS.into_iter().filter(|&key| group.parameters.contains_key(key)) {
            let problem = Problem::error(
                &["groups", name, "inputs", key],
                "every node has a key of this name",
            );
            self.report.add(problem.with_help("rename the input"));
        }
        if !self.used_groups.contains(name) {
            self.group(&["groups", name], (name, group), FxHashMap::default());
        }
    }

    /// Resolves one use of a network, and gives its outputs.
    fn network(&mut self, mut scope: Scope<'g>) -> Ports<'g> {
        let network = scope.network;
        self.size += size::size(network);
        if self.size > limits::NODES {
            self.report.add(Problem::too_many_nodes());
            let names = network.outputs().keys().map(String::as_str);
            let by_name = names.clone().map(|name| (name, Err(REPORTED))).collect();
            return Ports { by_name, first: names.into_iter().next() };
        }
        let outputs = scope.expand(self);
        for (_, node) in network.nodes() {
            self.check_name(&scope, node);
        }
        if scope.group.is_none() && self.import.is_none() {
            self.main_ports = scope.nodes;
        }
        outputs
    }

    /// A name such as `rock.edge` or `rock.local.x` would hide that output of the node `rock`.
    fn check_name(&mut self, scope: &Scope<'g>, node: &Node) {
        for wire in scope.network.output_wires(node.name()) {
            if let (Some(output), part) = wire.output_and_part()
                && part.is_none_or(|part| Wire::PARTS.contains(&part))
                && scope
                    .nodes
                    .get(&wire.node)
                    .is_some_and(|ports| ports.by_name.contains_key(output))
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

    fn unknown_type(&mut self, scope: &Scope<'g>, node: &Node) {
        let place = |key| path(scope.group, &["nodes", node.name(), key]);
        let known = nodes::ALL.iter().map(|kind| kind.name);
        let known = known.chain(self.file.groups.keys().map(String::as_str));
        let (file, message) = (self.file, format!("there is no node type `{}`", node.kind()));
        let library = file
            .import_of(node.kind())
            .map(|name| file.files.libraries.by_name.get(&file.imports[name]));
        if let Some(meant) = nodes::also_called(node.kind()).next() {
            self.fail::<()>(
                &place("type"),
                message,
                Some(format!("did you mean `{}`?", meant.name)),
            );
        } else if library.is_none_or(|library| library.is_some_and(Result::is_ok))
            && self.report.has_room()
        {
            // Otherwise the fault is the import's.
            let imported = file.imported_kinds();
            self.report.unknown(
                &place("type"),
                message,
                node.kind(),
                known.chain(imported.iter().map(String::as_str)),
            );
        }
        // Its wires can still be wrong in ways that need no type.
        for (key, input) in node.inputs() {
            input.walk(&mut |part| {
                if let Input::Loose(text) = part {
                    self.loose_wire(scope, &place(key), text);
                }
            });
        }
    }

    fn check_input_names(&mut self, scope: &Scope<'g>, node: &Node, interface: Interface) {
        for key in node.inputs().keys().filter(|key| interface.input_index(key).is_none()) {
            let place = path(scope.group, &["nodes", node.name(), key]);
            let message = format!("`{}` has no input `{key}`", node.kind());
            // The names are listed only if the report has room for the problem.
            let known = std::iter::once_with(|| interface.input_names()).flatten();
            self.report.unknown(&place, message, key, known);
        }
    }

    /// Expands one use of a group, whose place in the file is `place`.
    fn group(
        &mut self,
        place: &[&str],
        group @ (name, network): (&'g str, &'g Network),
        given: FxHashMap<&'g str, Option<Binding<'g>>>,
    ) -> Option<Ports<'g>> {
        self.used_groups.extend(Some(name).filter(|_| self.import.is_none()));
        if self.open_groups.iter().any(|&open| std::ptr::eq(open, network)) {
            let help = nodes::find(name).map(|_| {
                format!("the built-in type is written `{}`", self.file.built_in_kind(name))
            });
            return self.fail(
                place,
                format!("group `{name}` uses itself, which makes a cycle"),
                help,
            );
        }
        if self.open_groups.len() >= limits::GROUP_DEPTH {
            let message =
                format!("groups are nested past the limit of {} levels", limits::GROUP_DEPTH);
            return self.fail(place, message, None);
        }
        if self.size > limits::NODES {
            return None;
        }
        let scope = Scope::of_group(self, group, given);
        self.open_groups.push(network);
        let ports = self.network(scope);
        self.open_groups.pop();
        Some(ports)
    }
}

impl<'g> Expander<'g> for Resolver<'g> {
    /// `None` marks an input whose fault has been reported.
    type Binding = Option<Binding<'g>>;
    type Node = Ports<'g>;
    type Output = Port;

    fn default(&mut self, group: &'g str, name: &'g str, default: &'g Input) -> Self::Binding {
        self.default_binding(&["groups", group, "inputs", name, "default"], default)
    }

    fn node(&mut self, scope: &Scope<'g>, id: NodeId, node: &'g Node) -> Option<Ports<'g>> {
        if scope.group.is_none() && self.import.is_none() {
            self.owner = id;
        }
        let Some(interface) = self.file.interface(node) else {
            self.unknown_type(scope, node);
            return None;
        };
        self.check_input_names(scope, node, interface);
        if let Definition::BuiltIn(kind) = interface.definition {
            self.reads_geometry |= matches!(kind.name, "geometry" | "triplanar");
            return Some(self.built_in(scope, node, kind));
        }
        let place = |key| path(scope.group, &["nodes", node.name(), key]);
        let given = (node.inputs().iter())
            .filter(|(key, _)| interface.input_index(key).is_some())
            .map(|(key, input)| (key.as_str(), self.binding(scope, &place(key), input)))
            .collect();
        match interface.definition {
            Definition::Imported(library, group, network) => self.imported(
                path(scope.group, &["nodes", node.name()]),
                (library, group, network),
                given,
            ),
            _ => self.group(&place("type"), interface.group()?, given),
        }
    }

    fn output(&mut self, scope: &Scope<'g>, name: &'g str, value: &'g Input) -> Port {
        self.value(scope, &path(scope.group, &["outputs", name]), value).ok_or(REPORTED)
    }
}
