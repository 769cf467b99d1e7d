//! A built-in node's inputs, checked against its description.

use super::values::{Binding, describe_width};
use super::{Ports, REPORTED, Resolver, Scope};
use crate::description::Widths;
use crate::files::joined;
use crate::lower::Signal;
use crate::lower::flat::{Argument, Expression, FlatNode, Stop, path};
use crate::nodes::{InputType, Kind, NodeType, TextKind, Width, whole};
use crate::{Input, Node, limits};

/// A node, and the width of its shared inputs.
struct NodeWidths<'a>(&'a FlatNode<'a>, usize);

impl Widths for NodeWidths<'_> {
    fn shared(&self) -> usize {
        self.1
    }

    fn width(&self, input: &str) -> Option<usize> {
        self.0.argument(input).1.widths().pop()
    }

    fn keyword(&self, input: &str) -> &'static str {
        self.0.keyword(input)
    }
}

impl<'g> Resolver<'g> {
    /// Checks a node of a built-in type, adds it to the flat graph, and gives its outputs.
    pub(super) fn built_in(
        &mut self,
        scope: &Scope<'g>,
        node: &'g Node,
        kind: &'static NodeType,
    ) -> Ports<'g> {
        let axes = self.graph.domain.dimensions();
        // The first of the shared inputs that is a vector, and its width.
        let mut shared = ("", 1);
        let mut arguments = Vec::with_capacity(kind.inputs.len());
        for input in kind.inputs {
            let place = || path(scope.group, &["nodes", node.name(), input.name]);
            let argument = match node.inputs().get(input.name) {
                Some(given) => self.argument(scope, &place(), input.kind, given),
                None => Some(default(input.kind, axes)),
            };
            let argument = argument.and_then(|argument| match &argument {
                Argument::Text(text) if kind.has_code() => self.code(scope, node, text),
                Argument::Number(value) => {
                    self.suits(&place(), value, input, kind).then_some(argument)
                }
                _ => Some(argument),
            });
            if let Some(Argument::Code(code)) = &argument {
                shared.1 = code.width;
            }
            if let Kind::Number { width: Width::Shared, .. }
            | Kind::Stops { width: Width::Shared, .. } = input.kind
            {
                for width in argument.iter().flat_map(Argument::widths).filter(|&width| width > 1) {
                    // A colour counts as a plain material.
                    let widens = |from: usize, to| from == 1 || from >= 3 && to == Signal::MATERIAL;
                    if width != shared.1 && widens(shared.1, width) {
                        shared = (input.name, width);
                    } else if width != shared.1 && !widens(width, shared.1) {
                        let (this, other) = (describe_width(width), describe_width(shared.1));
                        let message = format!("{this} does not match {other} in `{}`", shared.0);
                        self.fail::<()>(
                            &place(),
                            message,
                            Some("only a float widens to a vector".to_owned()),
                        );
                    }
                }
            }
            arguments.push(argument);
        }

        let is_whole = arguments.iter().all(Option::is_some);
        let arguments = arguments.into_iter().map(|argument| argument.unwrap_or(Argument::Absent));
        let flat = FlatNode {
            inputs: kind.inputs,
            lower: kind.lower,
            passes: kind.passes(),
            group: scope.group,
            name: node.name(),
            import: self.import.clone(),
            owner: self.owner.index(),
            arguments: arguments.collect(),
        };
        let (number, maps) = (self.nodes.len(), whole::maps(kind, &flat));
        let outputs = kind.outputs.iter().enumerate().map(|(index, output)| {
            let width = match (output.width_rule, output.width) {
                (Some(_), _) | (None, Width::Shared) if !is_whole => Err(REPORTED),
                (Some(rule), _) => rule(&NodeWidths(&flat, shared.1)),
                (None, Width::Shared) => Ok(shared.1),
                (None, Width::Parts(parts)) => Ok(parts),
                (None, Width::Position) => Ok(axes),
                (None, Width::Material) => Ok(Signal::MATERIAL),
            };
            let wire = |width| match width {
                Signal::MATERIAL => Expression::Material { node: number, maps },
                _ => Expression::Wire { node: number, output: index, part: None, width },
            };
            (output.name, width.map(wire))
        });
        let mut ports = Ports { by_name: outputs.collect(), first: Some(kind.outputs[0].name) };
        self.nodes.push(flat);
        // The other outputs of a node that makes a material are its maps.
        for (name, port) in
            ports.by_name.iter_mut().filter(|_| kind.outputs[0].width == Width::Material)
        {
            self.map_of(number, name).into_iter().for_each(|map| *port = Ok(map));
        }
        ports
    }

    fn argument(
        &mut self,
        scope: &Scope<'g>,
        path: &[&str],
        kind: Kind,
        input: &'g Input,
    ) -> Option<Argument> {
        match kind {
            // As the default does, a pair stands for a point or a direction at z = 0.
            Kind::Number { default: [_, _], width: Width::Position, .. }
                if self.graph.domain.dimensions() == 3
                    && matches!(input, Input::List(parts) if parts.len() == 2) =>
            {
                let Expression::Vector(mut parts) = self.value(scope, path, input)? else {
                    return None;
                };
                parts.push(Expression::Constant(0.0));
                Some(Argument::Number(Expression::Vector(parts)))
            }
            Kind::Number { .. } => self.value(scope, path, input).map(Argument::Number),
            Kind::Keyword { choices, .. } => {
                self.keyword(scope, path, input, choices).map(Argument::Keyword)
            }
            Kind::Stops { width, easings, .. } => {
                self.stops(scope, path, input, width, easings).map(Argument::Stops)
            }
            Kind::Text { kind, .. } => self.text(scope, path, input, kind),
            Kind::Flag { .. } => match self.binding(scope, path, input)? {
                Binding::Flag(flag) => Some(Argument::Flag(flag)),
                _ => self.fail(path, "expected true or false, without quotes".to_owned(), None),
            },
            Kind::Count { min, max, .. } => match self.value(scope, path, input)? {
                Expression::Constant(count)
                    if count.fract() == 0.0 && (min.into()..=max.into()).contains(&count) =>
                {
                    Some(Argument::Count(count as u32))
                }
                Expression::Constant(count) => self.fail(
                    path,
                    format!("expected a whole number from {min} to {max}, not {count}"),
                    None,
                ),
                _ => {
                    let help = format!("write a whole number from {min} to {max}");
                    self.fail(
                        path,
                        "a count cannot be a wire, a parameter or a vector".to_owned(),
                        Some(help),
                    )
                }
            },
        }
    }

    fn text(
        &mut self,
        scope: &Scope<'g>,
        path: &[&str],
        input: &'g Input,
        kind: TextKind,
    ) -> Option<Argument> {
        let Binding::Keyword(text, folder) = self.binding(scope, path, input)? else {
            return self.fail(path, "expected text in quotes".to_owned(), None);
        };
        let is_file = kind.is_path() && !text.trim().is_empty();
        let text: &str = if is_file && !folder.is_empty() { &joined(folder, text) } else { text };
        if is_file {
            self.files.push((text.to_owned(), kind));
            if let Some(Err(reason)) = self.graph.files.get(text, kind) {
                return self.fail(path, format!("cannot read `{text}`: {reason}"), None);
            }
        }
        Some(Argument::Text(text.into()))
    }

    /// A value that must be a float or have this width.
    fn sized(
        &mut self,
        scope: &Scope<'g>,
        path: &[&str],
        input: &'g Input,
        width: Width,
    ) -> Option<Expression> {
        self.value(scope, path, input).filter(|value| self.has_width(path, value, width))
    }

    fn has_width(&mut self, path: &[&str], value: &Expression, width: Width) -> bool {
        match width {
            Width::Parts(parts) => self.fit(path, value, parts),
            Width::Position => self.fit(path, value, self.graph.domain.dimensions()),
            Width::Shared => self.is_no_material(path, value),
            Width::Material => value.width() > 2 || self.fit(path, value, 3),
        }
    }

    /// Whether an input of a node of the type `kind` can take `value`.
    pub(super) fn suits(
        &mut self,
        path: &[&str],
        value: &Expression,
        input: &InputType,
        kind: &NodeType,
    ) -> bool {
        match input.kind {
            Kind::Number { width: Width::Shared, .. } if kind.carries_materials() => true,
            // A colour may keep its alpha.
            Kind::Number { .. } if input.name == "albedo" && value.width() == 4 => true,
            Kind::Number { width, .. } => self.has_width(path, value, width),
            _ => unreachable!("only a number has a value"),
        }
    }

    fn keyword(
        &mut self,
        scope: &Scope<'g>,
        path: &[&str],
        input: &'g Input,
        choices: &'static [&'static str],
    ) -> Option<&'static str> {
        let (message, given) = match self.binding(scope, path, input)? {
            Binding::Keyword(given, _) => {
                match choices.iter().find(|choice| choice.eq_ignore_ascii_case(given.trim())) {
                    Some(choice) => return Some(choice),
                    None => (format!("there is no choice `{given}`"), given),
                }
            }
            Binding::Value(_) | Binding::Flag(_) => ("expected a keyword".to_owned(), ""),
        };
        self.report.unknown(path, message, given, choices.iter().copied());
        None
    }

    fn stops(
        &mut self,
        scope: &Scope<'g>,
        path: &[&str],
        input: &'g Input,
        width: Width,
        easings: &'static [&'static str],
    ) -> Option<Vec<Stop>> {
        let help =
            || Some("write a list of [position, value], as in [[0, 0.2], [1, 0.8]]".to_owned());
        let items = match input {
            Input::List(items) if (1..=limits::STOPS).contains(&items.len()) => items,
            _ => {
                return self.fail(
                    path,
                    format!("expected a list of 1 to {} stops", limits::STOPS),
                    help(),
                );
            }
        };
        let stops = items.iter().enumerate().map(|(index, item)| {
            let parts = if let Input::List(parts) = item { &parts[..] } else { &[] };
            let (position, value, easing) = match parts {
                [position, value] => (position, value, None),
                [position, value, easing @ (Input::Keyword(_) | Input::Parameter(_))]
                    if !easings.is_empty() =>
                {
                    (position, value, Some(self.keyword(scope, path, easing, easings)?))
                }
                _ => {
                    return self.fail(
                        path,
                        format!("stop {} is not [position, value]", index + 1),
                        help(),
                    );
                }
            };
            let position = self.sized(scope, path, position, Width::Parts(1));
            Some(Stop {
                value: self.sized(scope, path, value, width)?,
                position: position?,
                easing,
            })
        });
        let mut stops: Vec<Stop> = stops.collect::<Vec<_>>().into_iter().collect::<Option<_>>()?;
        let constant = |stop: &Stop| {
            if let Expression::Constant(at) = stop.position { Some(at) } else { None }
        };
        if stops.iter().all(|stop| constant(stop).is_some()) {
            stops.sort_by(|a, b| {
                constant(a).partial_cmp(&constant(b)).unwrap_or(std::cmp::Ordering::Equal)
            });
        }
        Some(stops)
    }
}

fn default(kind: Kind, axes: usize) -> Argument {
    match kind {
        Kind::Number { default: [], .. } => Argument::Absent,
        Kind::Number { default: parts @ [_, _, ..], width: Width::Position, .. } => {
            Argument::Number(Expression::of(parts.iter().copied().chain([0.0]).take(axes)))
        }
        Kind::Number { default, .. } => Argument::Number(Expression::of(default.iter().copied())),
        Kind::Count { default, .. } => Argument::Count(default),
        Kind::Keyword { default, .. } => Argument::Keyword(default),
        Kind::Text { default, .. } => Argument::Text(default.into()),
        Kind::Flag { default } => Argument::Flag(default),
        Kind::Stops { default, .. } => Argument::Stops(
            (default.iter())
                .map(|&(position, value)| Stop {
                    position: Expression::Constant(position),
                    value: Expression::of(value.iter().copied()),
                    easing: None,
                })
                .collect(),
        ),
    }
}
