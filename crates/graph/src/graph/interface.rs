//! What a node's `type` means in a graph, and so which ports the node has.
//!
//! This is the only place that chooses between a group, an import and a built-in type, in that order,
//! so that a new built-in type never changes a saved graph. The prefix [`BUILT_IN`] reaches the type
//! that one of the others hides.

use super::{Color, EditError, Graph, Input, Library, Network, Node, NodeId, Parameter};
use crate::expression::{self, Script};
use crate::limits;
use crate::nodes::{self, Category, InputType, Kind, NodeType, Width};

/// Before a built-in type's name, as in `builtin.normal`.
pub(crate) const BUILT_IN: &str = "builtin.";

/// What a node is a use of.
#[derive(Clone, Copy)]
pub enum Definition<'g> {
    /// A built-in node type.
    BuiltIn(&'static NodeType),
    /// One of the graph's groups, with its name.
    Group(&'g str, &'g Network),
    /// A library's group with its name, or its whole graph.
    Imported(&'g Library, Option<&'g str>, &'g Network),
}

/// A node's inputs and outputs, whatever defines it. See [`Graph::interface`].
#[derive(Clone, Copy)]
pub struct Interface<'g> {
    graph: &'g Graph,
    /// The node, if it is an expression, whose inputs follow from its code.
    expression: Option<&'g Node>,
    /// What the node is a use of.
    pub definition: Definition<'g>,
}

/// An input of a node, or a parameter of a graph.
#[derive(Clone, Debug)]
pub struct InputPort<'g> {
    /// Its key in a file.
    pub name: &'g str,
    /// What it means.
    pub help: &'g str,
    /// What it takes.
    pub kind: Kind,
    /// What it is when left out, unless leaving it out has a meaning of its own.
    pub default: Option<Input>,
    /// Whether it usually has a wire.
    pub is_socket: bool,
    /// Whether its usual values are whole numbers, as a count of rows is.
    pub is_whole: bool,
    /// The parts that it takes besides a float, or `None` for any number of them.
    pub width: Option<usize>,
}

/// An output of a node.
#[derive(Clone, Copy, Debug)]
pub struct OutputPort<'g> {
    /// Its name in a wire.
    pub name: &'g str,
    /// What it means.
    pub help: &'g str,
    /// Its parts, unless they depend on the inputs.
    pub width: Option<usize>,
}

impl Graph {
    /// A node's ports, or `None` if its type is unknown.
    pub fn interface<'g>(&'g self, node: &'g Node) -> Option<Interface<'g>> {
        let interface = self.interface_of_kind(node.kind())?;
        let expression =
            Some(node).filter(|_| interface.built_in().is_some_and(NodeType::has_code));
        Some(Interface { expression, ..interface })
    }

    /// The ports that a new node with this `type` would have.
    pub fn interface_of_kind(&self, kind: &str) -> Option<Interface<'_>> {
        let definition = match self.groups.get_key_value(kind) {
            Some((name, network)) => Definition::Group(name, network),
            None if self.imports.contains_key(kind) => self.imported(kind)?,
            None => find_built_in(kind).map(Definition::BuiltIn).or_else(|| self.imported(kind))?,
        };
        Some(Interface { graph: self, expression: None, definition })
    }

    /// The output that a wire with no output name takes from a node with this `type`.
    pub fn first_output(&self, kind: &str) -> Option<&str> {
        self.interface_of_kind(kind)?.first_output()
    }

    /// The `type` that means the built-in type `name` here: `name` itself, unless a group or an import
    /// has it.
    pub fn built_in_kind(&self, name: &str) -> String {
        unhidden(name, |kind| self.groups.contains_key(kind) || self.imports.contains_key(kind))
    }

    /// [`Network::add_node_with`] on the main network, for a built-in type that a group may hide.
    pub fn add_built_in<'a>(
        &mut self,
        name: &str,
        kind: &str,
        inputs: impl IntoIterator<Item = (&'a str, Input)>,
    ) -> Result<NodeId, EditError> {
        let kind = self.built_in_kind(kind);
        self.main.add_node_with(name, &kind, inputs)
    }
}

/// The built-in type that `kind` means where no group has that name.
pub(crate) fn find_built_in(kind: &str) -> Option<&'static NodeType> {
    nodes::find(kind.trim_start_matches(BUILT_IN))
}

/// `kind`, prefixed until it is no group's name. A group may have any name, even a prefixed one.
pub(crate) fn unhidden(kind: &str, is_group: impl Fn(&str) -> bool) -> String {
    let mut kind = kind.to_owned();
    while is_group(&kind) {
        kind.insert_str(0, BUILT_IN);
    }
    kind
}

impl<'g> Interface<'g> {
    /// Its type, if that is built in.
    pub fn built_in(&self) -> Option<&'static NodeType> {
        match self.definition {
            Definition::BuiltIn(kind) => Some(kind),
            Definition::Group(..) | Definition::Imported(..) => None,
        }
    }

    /// Its group's name and network, if it is a use of one of the graph's own.
    pub fn group(&self) -> Option<(&'g str, &'g Network)> {
        match self.definition {
            Definition::BuiltIn(_) | Definition::Imported(..) => None,
            Definition::Group(name, network) => Some((name, network)),
        }
    }

    /// Where it is listed. A group has no category.
    pub fn category(&self) -> Option<Category> {
        self.built_in().map(|kind| kind.category)
    }

    /// The part of the standard library that it is listed in, such as `noises`, if it is an entry of that.
    pub fn shelf(&self) -> Option<&'static str> {
        if let Definition::Imported(library, ..) = self.definition { library.shelf } else { None }
    }

    /// The other words by which a search finds it.
    pub fn keywords(&self) -> Vec<&'g str> {
        match self.definition {
            Definition::BuiltIn(kind) => kind.aliases().to_vec(),
            Definition::Group(_, network) | Definition::Imported(_, _, network) => {
                network.keywords.iter().map(String::as_str).collect()
            }
        }
    }

    /// What it does: a type's help, or a group's note.
    pub fn help(&self) -> Option<&'g str> {
        match self.definition {
            Definition::BuiltIn(kind) => Some(kind.help),
            Definition::Group(_, network) | Definition::Imported(_, _, network) => {
                network.note.as_deref()
            }
        }
    }

    /// The inputs, in order.
    pub fn inputs(&self) -> Vec<InputPort<'g>> {
        match self.definition {
            Definition::BuiltIn(kind) => (kind.inputs.iter())
                .map(|input| InputPort::built_in(self.graph, input, kind.category))
                .chain(self.expression.into_iter().flat_map(InputPort::of_expression))
                .collect(),
            Definition::Imported(library, group, network) => (network.parameters.iter())
                .map(|(name, input)| InputPort::parameter(&library.graph, group, name, input))
                .collect(),
            Definition::Group(group, network) => (network.parameters.iter())
                .map(|(name, input)| InputPort::parameter(self.graph, Some(group), name, input))
                .collect(),
        }
    }

    /// The names that its code leaves free, if it is an expression that parses.
    pub fn names_in_code(&self) -> Option<Vec<&'g str>> {
        let code = code_of(self.expression?);
        Some(
            Script::parse(code)
                .ok()?
                .inputs
                .values()
                .map(|name| &code[name.span.clone()])
                .collect(),
        )
    }

    /// The inputs' names, which cost less than [`Self::inputs`].
    pub(crate) fn input_names(&self) -> Vec<&'g str> {
        match self.definition {
            Definition::BuiltIn(kind) => kind.inputs.iter().map(|input| input.name).collect(),
            Definition::Group(_, network) | Definition::Imported(_, _, network) => {
                network.parameters.keys().map(AsRef::as_ref).collect()
            }
        }
    }

    /// The place of an input among the others, if there is such an input.
    pub(crate) fn input_index(&self, name: &str) -> Option<usize> {
        match self.definition {
            Definition::BuiltIn(kind) => kind
                .inputs
                .iter()
                .position(|input| input.name == name)
                .or(self.expression.map(|_| kind.inputs.len())),
            Definition::Group(_, network) | Definition::Imported(_, _, network) => {
                network.parameters.get_index_of(name)
            }
        }
    }

    /// The outputs, in order.
    pub fn outputs(&self) -> Vec<OutputPort<'g>> {
        match self.definition {
            Definition::BuiltIn(kind) => (kind.outputs.iter())
                .map(|output| OutputPort {
                    name: output.name,
                    help: output.help,
                    width: parts(self.graph, output.width),
                })
                .collect(),
            Definition::Group(_, network) | Definition::Imported(_, _, network) => {
                (network.outputs().keys())
                    .map(|name| OutputPort { name, help: "", width: None })
                    .collect()
            }
        }
    }

    /// The output that a wire with no output name takes.
    pub fn first_output(&self) -> Option<&'g str> {
        match self.definition {
            Definition::BuiltIn(kind) => Some(kind.outputs[0].name),
            Definition::Group(_, network) | Definition::Imported(_, _, network) => {
                network.first_output()
            }
        }
    }

    /// Whether a wire with no output name gathers its outputs into a whole material.
    pub fn gathers_material(&self) -> bool {
        self.first_output().is_none()
            && self.outputs().iter().any(|it| crate::material::known(it.name).is_some())
    }

    /// The input that a muted node passes on: its first wired socket, if that is as wide as its
    /// first output or either may vary. All of a group's inputs count as sockets.
    pub(super) fn pass_through(&self, is_wired: impl Fn(&str) -> bool) -> Option<&'g str> {
        if let Some(node) = self.expression {
            return node.inputs().keys().map(String::as_str).find(|name| is_wired(name));
        }
        let Definition::BuiltIn(kind) = self.definition else {
            return self.input_names().into_iter().find(|name| is_wired(name));
        };
        let input = kind.inputs.iter().find(|input| input.is_socket && is_wired(input.name))?;
        let output = kind.outputs[0].width;
        let fits = matches!(input.kind, Kind::Number { width, .. } if width == output);
        (fits || output == Width::Shared).then_some(input.name)
    }
}

impl<'g> InputPort<'g> {
    /// The default that is offered for a new name in an expression. A file must still write it.
    pub const FRESH: f64 = 0.5;

    fn built_in(graph: &Graph, input: &InputType, category: Category) -> Self {
        let numbers = |parts: &[f64]| match parts {
            [] => None,
            [only] => Some(Input::Number(*only)),
            &[r, g, b] if category == Category::Color => {
                Some(Input::Color(Color::nearest([r, g, b], None)))
            }
            _ => Some(Input::List(parts.iter().copied().map(Input::Number).collect())),
        };
        let default = match input.kind {
            Kind::Number { default, .. } => numbers(default),
            Kind::Count { default, .. } => Some(Input::Number(default.into())),
            Kind::Keyword { default, .. } | Kind::Text { default, .. } => {
                Some(Input::Keyword(default.to_owned()))
            }
            Kind::Flag { default } => Some(Input::Flag(default)),
            Kind::Stops { default, .. } => {
                let stop =
                    |&(at, value)| Some(Input::List(vec![Input::Number(at), numbers(value)?]));
                default.iter().map(stop).collect::<Option<_>>().map(Input::List)
            }
        };
        let InputType { name, help, kind, is_socket, .. } = *input;
        let is_whole = match name {
            "seed" | "rows" | "columns" | "count" | "sides" | "points" | "steps" => true,
            "frequency" => graph.domain.is_tiled(),
            _ => matches!(kind, Kind::Count { .. }),
        };
        Self { name, help, kind, default, is_socket, is_whole, width: input_parts(graph, kind) }
    }

    /// A parameter of the graph, or an input of `group`. A slider end that the parameter leaves
    /// out is the power of ten that holds its default.
    pub fn parameter(
        graph: &Graph,
        group: Option<&str>,
        name: &'g str,
        parameter: &'g Parameter,
    ) -> Self {
        let (low, high) = slider(&parameter.default);
        let range = (parameter.min.unwrap_or(low), parameter.max.unwrap_or(high));
        let is_material = group.is_some() && name == crate::known_outputs::WHOLE;
        let width = if is_material { Width::Material } else { Width::Shared };
        let number = Kind::Number { default: &[], width, range };
        let kind = group.and_then(|group| fixed_kind(graph, group, name)).unwrap_or(number);
        Self {
            name,
            help: parameter.note.as_deref().unwrap_or_default(),
            kind,
            default: Some(parameter.default.clone()),
            is_socket: matches!(kind, Kind::Number { .. })
                && (is_material
                    || name == "source"
                    || parameter.max.is_none() && !matches!(parameter.default, Input::Color(_))),
            is_whole: parameter.is_whole || matches!(kind, Kind::Count { .. }),
            width: input_parts(graph, kind),
        }
    }

    /// The names that an expression's code leaves free, and then any others that are set.
    fn of_expression(node: &'g Node) -> Vec<Self> {
        let code = code_of(node);
        let free = Script::parse(code).map(|script| script.inputs).unwrap_or_default();
        let others =
            node.inputs().keys().filter(|key| *key != "code" && !free.contains_key(key.as_str()));
        let names =
            free.values().map(|name| &code[name.span.clone()]).chain(others.map(String::as_str));
        let port = |name: &'g str| {
            let range = node.inputs().get(name).map_or((0.0, 1.0), slider);
            let kind = Kind::Number { default: &[], width: Width::Shared, range };
            let help = if free.contains_key(name) {
                "A name in the code."
            } else {
                "The code does not use it."
            };
            let is_number =
                free.get(name).is_none_or(|it| !it.is_called) && expression::hint(name).is_none();
            Self {
                name,
                help,
                kind,
                default: is_number.then_some(Input::Number(Self::FRESH)),
                is_socket: true,
                is_whole: false,
                width: None,
            }
        };
        names.filter(|name| *name != "code" && !Node::KEYS.contains(name)).map(port).collect()
    }

    /// Whether a wire can end at it.
    pub fn takes_wire(&self) -> bool {
        matches!(self.kind, Kind::Number { .. })
    }
}

fn code_of(node: &Node) -> &str {
    if let Some(Input::Keyword(code)) = node.inputs().get("code") { code } else { "0.5" }
}

/// The powers of ten that hold a value.
fn slider(value: &Input) -> (f64, f64) {
    let (mut reach, mut is_signed) = (1.0_f64, false);
    value.walk(&mut |part| {
        if let Input::Number(number) = part {
            reach = reach.max(10_f64.powf(number.abs().log10().ceil()));
            is_signed |= *number < 0.0;
        }
    });
    (if is_signed { -reach } else { 0.0 }, reach)
}

fn parts(graph: &Graph, width: Width) -> Option<usize> {
    match width {
        Width::Parts(parts) => Some(parts),
        Width::Position => Some(graph.domain.dimensions()),
        Width::Shared | Width::Material => None,
    }
}

fn input_parts(graph: &Graph, kind: Kind) -> Option<usize> {
    match kind {
        Kind::Number { width, .. } | Kind::Stops { width, .. } => parts(graph, width),
        Kind::Count { .. } | Kind::Keyword { .. } | Kind::Flag { .. } | Kind::Text { .. } => {
            Some(1)
        }
    }
}

/// If a group's input stands for a count, a keyword or a flag, that kind. It is found by following
/// the input's first use down through nested groups.
fn fixed_kind<'g>(mut graph: &'g Graph, group: &str, mut name: &'g str) -> Option<Kind> {
    let mut network = graph.network(Some(group))?;
    for _ in 0..=limits::GROUP_DEPTH {
        let is_use = |input: &Input| matches!(input, Input::Parameter(used) if used == name);
        let (node, key) = network.nodes().find_map(|(_, node)| {
            Some((node, node.inputs().iter().find(|(_, input)| is_use(input))?.0))
        })?;
        match graph.interface(node)?.definition {
            Definition::Group(_, inner) => (network, name) = (inner, key),
            Definition::Imported(library, _, inner) => {
                (graph, network, name) = (&library.graph, inner, key)
            }
            Definition::BuiltIn(kind) => {
                let kind = kind.inputs.iter().find(|input| input.name == key)?.kind;
                return (!matches!(kind, Kind::Number { .. })).then_some(kind);
            }
        }
    }
    None
}
