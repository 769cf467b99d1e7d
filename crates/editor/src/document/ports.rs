//! One description of a node's inputs and outputs, whether its type is built in or a group.

use matgraph::nodes::{self, Category, InputType, Kind, Width};
use matgraph::{Color, Graph, Input, Parameter};

/// An input of a node type or a group, or a parameter.
#[derive(Clone, Debug)]
pub(crate) struct Field<'a> {
    pub(crate) name: &'a str,
    pub(crate) help: &'a str,
    pub(crate) kind: Kind,
    /// What it is when left out, unless leaving it out has a meaning of its own.
    pub(crate) default: Option<Input>,
    pub(crate) is_socket: bool,
}

impl<'a> Field<'a> {
    fn built_in(input: &'a InputType, category: Category) -> Self {
        let numbers = |parts: &[f64]| match parts {
            [] => None,
            [only] => Some(Input::Number(*only)),
            &[r, g, b] if category == Category::Color => Some(color([r, g, b], None)),
            _ => Some(Input::List(parts.iter().copied().map(Input::Number).collect())),
        };
        let default = match input.kind {
            Kind::Number { default, .. } => numbers(default),
            Kind::Count { default, .. } => Some(Input::Number(default.into())),
            Kind::Keyword { default, .. } => Some(Input::Keyword(default.to_owned())),
            Kind::Flag { default } => Some(Input::Flag(default)),
            Kind::Stops { default, .. } => {
                let stop =
                    |&(at, value)| Some(Input::List(vec![Input::Number(at), numbers(value)?]));
                default.iter().map(stop).collect::<Option<_>>().map(Input::List)
            }
        };
        let InputType { name, help, kind, is_socket, .. } = *input;
        Self { name, help, kind, default, is_socket }
    }

    /// A parameter of the graph, or an input of `group`.
    pub(crate) fn parameter(
        graph: &Graph,
        group: Option<&str>,
        name: &'a str,
        parameter: &'a Parameter,
    ) -> Self {
        let (mut reach, mut is_signed) = (1.0_f64, false);
        parameter.default.walk(&mut |part| {
            if let Input::Number(number) = part {
                reach = reach.max(10_f64.powf(number.abs().log10().ceil()));
                is_signed |= *number < 0.0;
            }
        });
        let range = (
            parameter.min.unwrap_or(if is_signed { -reach } else { 0.0 }),
            parameter.max.unwrap_or(reach),
        );
        let number = Kind::Number { default: &[], width: Width::Shared, range };
        // A group's input may stand for a count, a keyword or a flag.
        let kind = group.and_then(|group| fixed_kind(graph, group, name, 0)).unwrap_or(number);
        Self {
            name,
            help: parameter.note.as_deref().unwrap_or_default(),
            kind,
            default: Some(parameter.default.clone()),
            is_socket: matches!(kind, Kind::Number { .. }) && parameter.max.is_none(),
        }
    }

    /// Whether a wire can end at it.
    pub(crate) fn takes_wire(&self) -> bool {
        matches!(self.kind, Kind::Number { .. })
    }

    /// The parts that it takes besides a float, if it does not take any number of them.
    pub(crate) fn width(&self, graph: &Graph) -> Option<usize> {
        match self.kind {
            Kind::Number { width, .. } | Kind::Stops { width, .. } => parts(graph, width),
            Kind::Count { .. } | Kind::Keyword { .. } | Kind::Flag { .. } => Some(1),
        }
    }
}

/// The nearest colour to some linear numbers.
pub(crate) fn color(rgb: [f64; 3], alpha: Option<f64>) -> Input {
    let rgb = rgb.map(|part| egui::ecolor::gamma_u8_from_linear_f32(part as f32));
    Input::Color(Color { rgb, alpha: alpha.map(|alpha| (alpha * 255.0).round() as u8) })
}

fn parts(graph: &Graph, width: Width) -> Option<usize> {
    match width {
        Width::Parts(parts) => Some(parts),
        Width::Position => Some(graph.domain.dimensions()),
        Width::Shared => None,
    }
}

/// The kind of the first input that a group's input is used for, if that takes no wire.
fn fixed_kind(graph: &Graph, group: &str, name: &str, depth: usize) -> Option<Kind> {
    let is_use = |input: &Input| matches!(input, Input::Parameter(used) if used == name);
    let (node, key) = graph.groups.get(group)?.nodes().find_map(|(_, node)| {
        Some((node, node.inputs().iter().find(|(_, input)| is_use(input))?.0))
    })?;
    match nodes::find(node.kind()) {
        Some(kind) => Some(kind.inputs.iter().find(|input| input.name == key)?.kind)
            .filter(|kind| !matches!(kind, Kind::Number { .. })),
        None if depth < matgraph::limits::GROUP_DEPTH => {
            fixed_kind(graph, node.kind(), key, depth + 1)
        }
        None => None,
    }
}

/// The inputs of a node type or a group.
pub(crate) fn fields<'a>(graph: &'a Graph, kind: &str) -> Vec<Field<'a>> {
    if let Some(kind) = nodes::find(kind) {
        return kind.inputs.iter().map(|input| Field::built_in(input, kind.category)).collect();
    }
    let inputs = graph.groups.get(kind).into_iter().flat_map(|group| &group.parameters);
    inputs.map(|(name, input)| Field::parameter(graph, Some(kind), name, input)).collect()
}

/// An output of a node type or a group.
pub(crate) struct Output<'a> {
    pub(crate) name: &'a str,
    pub(crate) help: &'a str,
    /// Its parts, unless they depend on the inputs.
    pub(crate) width: Option<usize>,
}

/// The outputs of a node type or a group.
pub(crate) fn outputs<'a>(graph: &'a Graph, kind: &str) -> Vec<Output<'a>> {
    if let Some(kind) = nodes::find(kind) {
        let output = |it: &nodes::OutputType| Output {
            name: it.name,
            help: it.help,
            width: parts(graph, it.width),
        };
        return kind.outputs.iter().map(output).collect();
    }
    let names = graph.groups.get(kind).into_iter().flat_map(|group| group.outputs().keys());
    names.map(|name| Output { name, help: "", width: None }).collect()
}
