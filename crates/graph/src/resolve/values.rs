//! Numbers, vectors, parameters and wires.

use super::{REPORTED, Resolver, Scope};
use crate::graph::expand::Named;
use crate::lower::Signal;
use crate::lower::flat::Expression;
use crate::{Input, Problem, Wire};

const ONE_MAP: &str = "take one of its maps, as in \"@node.albedo\"";

/// What a group's input stands for in one use of the group.
#[derive(Clone)]
pub(super) enum Binding<'g> {
    Value(Expression),
    /// With the folder that a path in it would start from.
    Keyword(&'g str, &'g str),
    Flag(bool),
}

pub(super) fn describe_width(width: usize) -> String {
    match width {
        1 => "a float".to_owned(),
        Signal::MATERIAL => "a whole material".to_owned(),
        _ => format!("a vector of {width}"),
    }
}

impl<'g> Resolver<'g> {
    /// What an input stands for, or `None` once the reason is reported.
    pub(super) fn binding(
        &mut self,
        scope: &Scope<'g>,
        path: &[&str],
        input: &'g Input,
    ) -> Option<Binding<'g>> {
        Some(Binding::Value(match input {
            Input::Keyword(keyword) => {
                return Some(Binding::Keyword(
                    keyword,
                    self.import.as_ref().map_or("", |it| &it.0.folder),
                ));
            }
            Input::Flag(flag) => return Some(Binding::Flag(*flag)),
            Input::Parameter(name) => return self.parameter(scope, path, name),
            Input::Number(number) if (*number as f32).is_finite() => Expression::Constant(*number),
            Input::Number(number) => {
                return self.fail(
                    path,
                    format!("the number {number:e} is too large for a 32-bit float"),
                    None,
                );
            }
            Input::Color(color) => Expression::of(color.linear().into_iter().map(f64::from)),
            Input::Wire(wire) => self.wire(scope, path, wire)?,
            Input::Loose(text) => {
                self.loose_wire(scope, path, text);
                return None;
            }
            Input::List(items) if !(2..=4).contains(&items.len()) => {
                return self.fail(
                    path,
                    format!("a vector has 2 to 4 parts, not {}", items.len()),
                    None,
                );
            }
            Input::List(items) => {
                let parts = items.iter().map(|item| {
                    self.value(scope, path, item).filter(|part| self.fit(path, part, 1))
                });
                Expression::Vector(parts.collect::<Vec<_>>().into_iter().collect::<Option<_>>()?)
            }
        }))
    }

    /// An input that must be a float or a vector.
    pub(super) fn value(
        &mut self,
        scope: &Scope<'g>,
        path: &[&str],
        input: &'g Input,
    ) -> Option<Expression> {
        let text = match self.binding(scope, path, input)? {
            Binding::Value(value) => return Some(value),
            Binding::Flag(flag) => {
                return self.fail(path, format!("expected a number, not {flag}"), None);
            }
            Binding::Keyword(text, _) => text,
        };
        let is_number = |text: &str| text.parse::<f64>().is_ok_and(f64::is_finite);
        let help = match text {
            _ if text.starts_with('#') => "a colour is written \"#rrggbb\"".to_owned(),
            _ if is_number(text) => format!("write {text} without quotes"),
            _ if is_number(&text.replace(',', ".")) => {
                format!(
                    "this looks like a decimal comma: write {} without quotes",
                    text.replace(',', ".")
                )
            }
            _ if scope.network.parse_wire(text).is_some() => format!("did you mean \"@{text}\"?"),
            _ if scope.look_up(&self.file.main, text).is_some() => {
                format!("did you mean \"${text}\"?")
            }
            _ => "a wire starts with @, a parameter with $ and a colour with #".to_owned(),
        };
        self.fail(path, format!("expected a number, not \"{text}\""), Some(help))
    }

    /// The default of a group's input.
    pub(super) fn default_binding(
        &mut self,
        path: &[&str],
        input: &'g Input,
    ) -> Option<Binding<'g>> {
        let mut is_literal = true;
        input.walk(&mut |part| {
            is_literal &= !matches!(part, Input::Parameter(_) | Input::Wire(_) | Input::Loose(_))
        });
        if !is_literal {
            return self.fail(path, "a default cannot be a wire or a parameter".to_owned(), None);
        }
        self.binding(&Scope::main(&self.file.main), path, input)
    }

    /// The default of a graph's parameter.
    pub(super) fn literal(&mut self, path: &[&str], input: &'g Input) -> Option<Vec<f32>> {
        self.default_binding(path, input)?;
        let value = self.value(&Scope::main(&self.file.main), path, input)?;
        let parts = if let Expression::Vector(parts) = value { parts } else { vec![value] };
        let number =
            |part| if let Expression::Constant(number) = part { Some(number as f32) } else { None };
        parts.into_iter().map(number).collect()
    }

    /// Whether `value` is a float or has `width` parts.
    pub(super) fn fit(&mut self, path: &[&str], value: &Expression, width: usize) -> bool {
        let given = value.width();
        if given != 1 && given != width {
            let expected =
                if width == 1 { String::new() } else { format!(" or {}", describe_width(width)) };
            let help = if given == Signal::MATERIAL {
                ONE_MAP
            } else if width == 1 {
                "take one part, as in \"@node.output.x\", or use a `split` node"
            } else {
                "build one with a `combine` node or an array"
            };
            let message = format!("expected a float{expected}, not {}", describe_width(given));
            self.report.add(Problem::error(path, message).with_help(help));
        }
        given == 1 || given == width
    }

    pub(super) fn is_no_material(&mut self, path: &[&str], value: &Expression) -> bool {
        let is_material = matches!(value, Expression::Material { .. });
        if is_material {
            self.report
                .add(Problem::error(path, "this cannot take a whole material").with_help(ONE_MAP));
        }
        !is_material
    }

    pub(super) fn fail<T>(
        &mut self,
        path: &[&str],
        message: String,
        help: Option<String>,
    ) -> Option<T> {
        self.report.add(Problem { help, ..Problem::error(path, message) });
        None
    }

    fn parameter(&mut self, scope: &Scope<'g>, path: &[&str], name: &str) -> Option<Binding<'g>> {
        match scope.look_up(&self.file.main, name) {
            Some(Named::Input(binding)) => return binding.clone(),
            Some(Named::Parameter(name)) => {
                return self.parameters[name].clone();
            }
            None => {}
        }
        let inputs = scope.group.map(|_| scope.network.parameters.keys()).into_iter().flatten();
        let known = inputs.chain(self.file.main.parameters.keys()).map(String::as_str);
        self.report.unknown(path, format!("there is no parameter `{name}`"), name, known);
        None
    }

    fn wire(&mut self, scope: &Scope<'g>, path: &[&str], wire: &Wire) -> Option<Expression> {
        let (ports, node) = (scope.nodes.get(&wire.node)?, scope.network.node(wire.node)?.name());
        let (output, part) = wire.output_and_part();
        // A name that is no output may be a map of a material that is one.
        if let (None, Some(output)) = (ports.of(wire), output)
            && let (whole, name) = output
                .rsplit_once('.')
                .map_or((ports.first, output), |(whole, name)| (Some(whole), name))
            && let Some(Ok(Expression::Material { node, .. })) =
                whole.and_then(|whole| ports.by_name.get(whole))
        {
            let map =
                self.part(path, &Expression::Material { node: *node, maps: <_>::default() }, name)?;
            return part.map_or(Some(map.clone()), |part| self.part(path, &map, part));
        }
        match (ports.of(wire), output) {
            (Some(Ok(value)), _) => {
                return part
                    .map_or_else(|| Some(value.clone()), |part| self.part(path, value, part));
            }
            (Some(Err(REPORTED)), _) => {}
            (Some(Err(reason)), _) => {
                let message =
                    format!("`@{}` has no value: {reason}", scope.network.wire_text(wire));
                self.report.add(Problem::error(path, message));
            }
            (None, Some(name)) => {
                let message = format!("node `{node}` has no output `{name}`");
                if let Some(first) = ports.first
                    && let Ok(value) = &ports.by_name[first]
                    && Wire::PARTS.contains(&name)
                    && value.width() > 1
                {
                    let help = format!("did you mean \"@{node}.{first}.{name}\"?");
                    return self.fail(path, message, Some(help));
                }
                self.report.unknown(path, message, name, ports.by_name.keys().copied());
            }
            (None, None) => {
                if let Some(material) = self.bundle(path, ports, (scope.group, node)) {
                    return material;
                }
                let message = format!(
                    "the wire must name an output of `{node}`, whose group has none called `value`"
                );
                self.report.unknown(path, message, "", ports.by_name.keys().copied());
            }
        }
        None
    }

    fn part(&mut self, path: &[&str], value: &Expression, name: &str) -> Option<Expression> {
        if let Expression::Material { node, .. } = *value {
            return self.map_of(node, name).or_else(|| {
                let maps = crate::known_outputs::OUTPUTS.iter().map(|output| output.name);
                self.report.unknown(path, format!("a material has no map `{name}`"), name, maps);
                None
            });
        }
        let index = Wire::PARTS.iter().position(|&part| part == name);
        index.and_then(|index| value.part(index)).or_else(|| {
            let message = format!("{} has no part `{name}`", describe_width(value.width()));
            let help = match value.width() {
                1 => format!("remove `.{name}`"),
                width => format!("its parts are `{}`", Wire::PARTS[..width].join("`, `")),
            };
            self.fail(path, message, Some(help))
        })
    }

    pub(super) fn loose_wire(&mut self, scope: &Scope<'g>, path: &[&str], text: &str) {
        if scope.network.parse_wire(text).is_some() {
            let problem =
                Problem::error(path, format!("the wire from `{text}` is part of a cycle"));
            self.report.add(problem.with_help(
                "a node cannot depend on its own output: remove one of the cycle's wires",
            ));
        } else {
            let output = match text.rsplit_once('.') {
                Some((output, part)) if Wire::PARTS.contains(&part) => output,
                _ => text,
            };
            let name = output.rsplit_once('.').map_or(output, |(node, _)| node);
            let known = scope.network.nodes().map(|(_, node)| node.name());
            self.report.unknown(path, format!("there is no node `{name}`"), name, known);
        }
    }
}
