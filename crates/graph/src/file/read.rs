//! JSON to a [`Graph`]. Only the file's structure is checked here; `resolve` checks the nodes.

use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexMap;
use jsonc_parser::ast::Value;

use super::texts::Texts;
use super::{VERSION, syntax, upgrade};
use crate::files::normalized;
use crate::graph::{find_built_in, unhidden};
use crate::nodes::Kind;
use crate::problem::Report;
use crate::{Color, Domain, Graph, Input, Network, Node, Parameter, Problem, Problems, nodes};

const GRAPH_KEYS: &[&str] = &[
    "$schema",
    "matgraph",
    "name",
    "note",
    "domain",
    "seed",
    "loop",
    "resolution",
    "imports",
    "parameters",
    "variants",
    "groups",
    "nodes",
    "outputs",
    "editor",
    "files",
];
const GROUP_KEYS: &[&str] = &["note", "keywords", "inputs", "nodes", "outputs"];
const PARAMETER_KEYS: &[&str] = &["default", "min", "max", "whole", "section", "varies", "note"];

type Fields<'a> = IndexMap<&'a str, &'a Value<'a>>;

/// As much of the graph as could be read, and what could not.
pub(super) fn read(text: &str) -> Result<(Graph, Vec<Problem>), Problems> {
    let root = syntax::parse(text).map_err(|problem| *problem)?;
    let mut reader = Reader::default();
    match reader.graph(&root) {
        Some(graph) => Ok((graph, reader.report.problems)),
        None => {
            syntax::locate(text, &mut reader.report.problems);
            Err(Problems(reader.report.problems))
        }
    }
}

#[derive(Default)]
struct Reader {
    report: Report,
    texts: Texts,
    imports: IndexMap<String, String>,
}

/// `path` with `key` after it.
fn at<'a>(path: &[&'a str], key: &'a str) -> Vec<&'a str> {
    [path, &[key]].concat()
}

impl Reader {
    fn graph(&mut self, root: &Value) -> Option<Graph> {
        let fields = self.object(&[], root)?;
        let version = self.required(&[], &fields, "matgraph");
        let version = version.and_then(|value| self.number(&["matgraph"], value));
        match version {
            Some(version) if (1..=VERSION).any(|known| version == f64::from(known)) => {}
            Some(version) if version > f64::from(VERSION) && version.fract() == 0.0 => {
                let message = format!(
                    "the file has format version {version}, which is newer than this matgraph's, {VERSION}"
                );
                self.report
                    .add(Problem::error(&["matgraph"], message).with_help("upgrade matgraph"));
                return None;
            }
            Some(version) => {
                let problem =
                    Problem::error(&["matgraph"], format!("there is no format version {version}"));
                self.report.add(problem.with_help(format!("write \"matgraph\": {VERSION}")));
            }
            None => {}
        }
        self.only(&[], &fields, GRAPH_KEYS);

        let mut graph = Graph {
            schema: self.optional(&[], &fields, "$schema", Self::text),
            name: self.optional(&[], &fields, "name", Self::text),
            domain: self.optional(&[], &fields, "domain", Self::domain).unwrap_or_default(),
            seed: self.optional(&[], &fields, "seed", Self::seed).unwrap_or_default(),
            loop_seconds: self.optional(&[], &fields, "loop", Self::number),
            resolution: self.optional(&[], &fields, "resolution", Self::resolution),
            editor: fields.get("editor").map(|editor| self.data(&["editor"], editor)),
            ..Graph::default()
        };
        graph.imports = self.optional(&[], &fields, "imports", Self::texts).unwrap_or_default();
        self.imports = graph.imports.clone();
        for (name, text) in self.optional(&[], &fields, "files", Self::texts).unwrap_or_default() {
            match BASE64_STANDARD.decode(text) {
                Ok(bytes) => drop(graph.packed.insert(normalized(&name), bytes.into())),
                Err(error) => self.report.add(Problem::error(
                    &["files", &name],
                    format!("`{name}` is damaged: {error}"),
                )),
            }
        }
        let groups = fields.get("groups").and_then(|groups| self.object(&["groups"], groups));
        let groups = groups.unwrap_or_default();
        self.texts = Texts::new(groups.iter().map(|(&name, &group)| (name, group)));
        for (&name, group) in &groups {
            let path = ["groups", name];
            let fields = self.object(&path, group).unwrap_or_default();
            self.only(&path, &fields, GROUP_KEYS);
            graph.groups.insert(name.to_owned(), self.network(&path, &fields, "inputs", &groups));
        }
        graph.main = self.network(&[], &fields, "parameters", &groups);
        graph.variants =
            self.optional(&[], &fields, "variants", Self::variants).unwrap_or_default();
        if version == Some(1.0) {
            upgrade::from_format_1(&mut graph);
        }
        Some(graph)
    }

    fn network(
        &mut self,
        path: &[&str],
        fields: &Fields,
        parameters_key: &str,
        groups: &Fields,
    ) -> Network {
        let mut network = Network::default();
        network.note = self.optional(path, fields, "note", Self::text);
        network.keywords = self.optional(path, fields, "keywords", Self::words).unwrap_or_default();

        let place = at(path, parameters_key);
        let parameters = fields.get(parameters_key).and_then(|value| self.object(&place, value));
        for (name, value) in parameters.unwrap_or_default() {
            let mut parameter = self.parameter(&at(&place, name), value);
            if let Some(text) = value.as_object().and_then(|fields| fields.get_string("default"))
                && path.last().is_some_and(|group| self.texts.is_text(group, name))
            {
                parameter.default = Input::Keyword(text.value.to_string());
            }
            network.parameters.insert(name.to_owned(), parameter);
        }

        // All nodes are added before any input is read, since a wire may name a later node.
        let place = at(path, "nodes");
        // A library may hold nothing but groups.
        let is_library = path.is_empty()
            && fields.contains_key("groups")
            && !["nodes", "outputs"].iter().any(|key| fields.contains_key(*key));
        let section = |reader: &mut Self, key| {
            let value = if is_library { None } else { reader.required(path, fields, key) };
            reader.object(&at(path, key), value?)
        };
        let nodes = section(self, "nodes");
        let mut added = Vec::new();
        for (name, value) in nodes.unwrap_or_default() {
            let place = at(&place, name);
            let fields = self.object(&place, value);
            let kind = fields.as_ref().and_then(|fields| self.required(&place, fields, "type"));
            let kind =
                kind.and_then(|kind| self.text(&at(&place, "type"), kind)).unwrap_or_default();
            let fields = fields.unwrap_or_default();
            let note = self.optional(&place, &fields, "note", Self::text);
            let is_muted = self.optional(&place, &fields, "muted", Self::flag).unwrap_or(false);
            let id =
                network.add_node(name, &self.canonical_kind(kind, path.last().copied(), groups));
            let id = id.and_then(|id| network.set_note(id, note).map(|()| id));
            match id.and_then(|id| network.set_muted(id, is_muted).map(|()| id)) {
                Ok(id) => added.push((id, place, fields)),
                Err(error) => self.report.add(Problem::error(&place, error.to_string())),
            }
        }
        let inputs = added.into_iter().map(|(id, place, fields)| {
            let inputs = fields.into_iter().filter(|(key, _)| !Node::KEYS.contains(key));
            let inputs = inputs.filter_map(|(key, value)| {
                let kind = network.node(id)?.kind();
                // In a group, text can still be the name of one of its inputs.
                let is_input = |text: &str| {
                    !path.is_empty()
                        && text
                            .strip_prefix('$')
                            .is_some_and(|name| network.parameters.contains_key(name))
                };
                let is_text = !self.imports.contains_key(kind) && self.texts.is_text(kind, key);
                let input = match lines(value) {
                    Some(text) if is_text && !is_input(&text) => Input::Keyword(text),
                    // What a library's inputs take is not known yet, so text keeps its letter case.
                    Some(text)
                        if self.is_imported(kind)
                            && value.as_array().is_none()
                            && !text.trim_start().starts_with(['@', '$', '#']) =>
                    {
                        Input::Keyword(text)
                    }
                    _ => self.input(&at(&place, key), value, &network)?,
                };
                Some((key.to_owned(), input))
            });
            (id, inputs.collect())
        });
        let inputs = inputs.collect();
        network.set_all_inputs(inputs);

        let place = at(path, "outputs");
        for (name, value) in section(self, "outputs").unwrap_or_default() {
            let place = at(&place, name);
            let input = self.input(&place, value, &network).unwrap_or(Input::Number(0.0));
            if let Err(error) = network.set_output(name, input) {
                self.report.add(Problem::error(&place, error.to_string()));
            }
        }
        network
    }

    fn parameter(&mut self, path: &[&str], value: &Value) -> Parameter {
        let mut parameter = Parameter::new(Input::Number(0.0));
        if value.as_object().is_none() {
            let problem = Problem::error(path, "expected an object");
            self.report.add(problem.with_help("write { \"default\": … }"));
        } else if let Some(fields) = self.object(path, value) {
            self.only(path, &fields, PARAMETER_KEYS);
            let default = self.required(path, &fields, "default");
            let default = default
                .and_then(|value| self.input(&at(path, "default"), value, &Network::default()));
            parameter.default = default.unwrap_or(parameter.default);
            parameter.min = self.optional(path, &fields, "min", Self::number);
            parameter.max = self.optional(path, &fields, "max", Self::number);
            parameter.is_whole = self.optional(path, &fields, "whole", Self::flag).unwrap_or(false);
            parameter.section = self.optional(path, &fields, "section", Self::text);
            parameter.varies = self.optional(path, &fields, "varies", Self::flag).unwrap_or(false);
            parameter.note = self.optional(path, &fields, "note", Self::text);
        }
        parameter
    }

    fn variants(
        &mut self,
        path: &[&str],
        value: &Value,
    ) -> Option<IndexMap<String, IndexMap<String, Input>>> {
        let variants = self.object(path, value)?.into_iter().map(|(name, values)| {
            let place = at(path, name);
            let values = self.object(&place, values).unwrap_or_default().into_iter().filter_map(
                |(key, value)| {
                    Some((
                        key.to_owned(),
                        self.input(&at(&place, key), value, &Network::default())?,
                    ))
                },
            );
            (name.to_owned(), values.collect())
        });
        Some(variants.collect())
    }

    fn input(&mut self, path: &[&str], value: &Value, network: &Network) -> Option<Input> {
        Some(match value {
            Value::NumberLit(_) => Input::Number(self.number(path, value)?),
            Value::BooleanLit(flag) => Input::Flag(flag.value),
            Value::StringLit(text) => {
                let text = text.value.trim_start();
                if let Some(wire) = text.strip_prefix('@') {
                    network
                        .parse_wire(wire)
                        .map_or_else(|| Input::Loose(wire.to_owned()), Input::Wire)
                } else if let Some(name) = text.strip_prefix('$') {
                    Input::Parameter(name.to_owned())
                } else {
                    Color::parse(text.trim()).map_or_else(|| choice(text), Input::Color)
                }
            }
            Value::Array(array) => {
                let items = array.elements.iter().map(|item| self.input(path, item, network));
                Input::List(items.collect::<Option<_>>()?)
            }
            Value::Object(_) | Value::NullKeyword(_) => {
                let expected =
                    "a number, an array, a colour, a keyword, \"$parameter\" or \"@node\"";
                return self.wrong(path, value, expected);
            }
        })
    }

    /// Any JSON value, kept as it is, such as the editor's data.
    fn data(&mut self, path: &[&str], value: &Value) -> serde_json::Value {
        match value {
            Value::Object(_) => {
                let fields = self.object(path, value).unwrap_or_default().into_iter();
                fields.map(|(key, value)| (key, self.data(&at(path, key), value))).collect()
            }
            Value::Array(array) => {
                array.elements.iter().map(|item| self.data(path, item)).collect()
            }
            Value::StringLit(text) => text.value.as_ref().into(),
            Value::BooleanLit(flag) => flag.value.into(),
            // serde_json may misread a float's last bit, which each save would then change.
            Value::NumberLit(number) => (number.value.parse().ok())
                .filter(|exact: &serde_json::Value| !exact.is_f64())
                .unwrap_or_else(|| self.number(path, value).into()),
            Value::NullKeyword(_) => serde_json::Value::Null,
        }
    }

    fn domain(&mut self, path: &[&str], value: &Value) -> Option<Domain> {
        let name = keyword(&self.text(path, value)?);
        let domain = Domain::ALL.into_iter().find(|domain| domain.keyword() == name);
        if domain.is_none() {
            let message = format!("there is no domain `{name}`");
            self.report.unknown(path, message, &name, Domain::ALL.map(Domain::keyword));
        }
        domain
    }

    fn seed(&mut self, path: &[&str], value: &Value) -> Option<u32> {
        let seed = self.number(path, value)?;
        if f64::from(seed as u32) != seed {
            let message = format!("`seed` must be a whole number from 0 to {}", u32::MAX);
            self.report.add(Problem::error(path, message));
        }
        Some(seed as u32)
    }

    fn resolution(&mut self, path: &[&str], value: &Value) -> Option<u32> {
        // What is not whole becomes 0, which `resolve` refuses along with all else out of range.
        self.number(path, value).map(|number| if number.fract() == 0.0 { number as u32 } else { 0 })
    }

    fn number(&mut self, path: &[&str], value: &Value) -> Option<f64> {
        let Value::NumberLit(number) = value else { return self.wrong(path, value, "a number") };
        let finite = number.value.parse().ok().filter(|number: &f64| number.is_finite());
        if finite.is_none() {
            self.report
                .add(Problem::error(path, format!("the number {} is too large", number.value)));
        }
        finite
    }

    fn flag(&mut self, path: &[&str], value: &Value) -> Option<bool> {
        let Value::BooleanLit(flag) = value else {
            return self.wrong(path, value, "true or false");
        };
        Some(flag.value)
    }

    fn text(&mut self, path: &[&str], value: &Value) -> Option<String> {
        let Value::StringLit(text) = value else {
            return self.wrong(path, value, "text in quotes");
        };
        Some(text.value.to_string())
    }

    fn words(&mut self, path: &[&str], value: &Value) -> Option<Vec<String>> {
        let Value::Array(words) = value else { return self.wrong(path, value, "a list of words") };
        words.elements.iter().map(|word| self.text(path, word)).collect()
    }

    /// An object of strings.
    fn texts(&mut self, path: &[&str], value: &Value) -> Option<IndexMap<String, String>> {
        let fields = self.object(path, value)?.into_iter();
        Some(
            fields
                .filter_map(|(key, value)| {
                    Some((key.to_owned(), self.text(&at(path, key), value)?))
                })
                .collect(),
        )
    }

    fn object<'a>(&mut self, path: &[&str], value: &'a Value<'a>) -> Option<Fields<'a>> {
        let Value::Object(object) = value else { return self.wrong(path, value, "an object") };
        let mut fields = Fields::with_capacity(object.properties.len());
        for property in &object.properties {
            let key = property.name.as_str();
            if fields.insert(key, &property.value).is_some() {
                let problem = Problem::error(&at(path, key), format!("duplicate key `{key}`"));
                self.report.add(problem.with_help("remove or rename one of the two"));
            }
        }
        Some(fields)
    }

    fn only(&mut self, path: &[&str], fields: &Fields, known: &[&str]) {
        for &key in fields.keys().filter(|key| !known.contains(key)) {
            let message = format!("unknown key `{key}`");
            self.report.unknown(&at(path, key), message, key, known.iter().copied());
        }
    }

    fn required<'a>(
        &mut self,
        path: &[&str],
        fields: &Fields<'a>,
        key: &str,
    ) -> Option<&'a Value<'a>> {
        if !fields.contains_key(key) {
            let problem = Problem::error(path, format!("the key `{key}` is missing"));
            self.report.add(match key {
                "matgraph" => problem.with_help(format!(
                    "a graph starts with the format version, \"matgraph\": {VERSION}"
                )),
                _ => problem,
            });
        }
        fields.get(key).copied()
    }

    fn optional<T>(
        &mut self,
        path: &[&str],
        fields: &Fields,
        key: &str,
        read: fn(&mut Self, &[&str], &Value) -> Option<T>,
    ) -> Option<T> {
        read(self, &at(path, key), fields.get(key)?)
    }

    fn wrong<T>(&mut self, path: &[&str], value: &Value, expected: &str) -> Option<T> {
        let found = match value {
            Value::StringLit(_) => "text",
            Value::NumberLit(_) => "a number",
            Value::BooleanLit(_) => "true or false",
            Value::Object(_) => "an object",
            Value::Array(_) => "an array",
            Value::NullKeyword(_) => "null",
        };
        let subject = path.last().map_or("the file".to_owned(), |key| format!("`{key}`"));
        self.report.add(Problem::error(path, format!("{subject} must be {expected}, not {found}")));
        None
    }

    fn is_imported(&self, kind: &str) -> bool {
        self.imports.contains_key(kind.split('.').next().unwrap_or(kind))
            || kind.starts_with("std.")
    }

    /// A node's `type` as a [`Graph`] holds it, where it means the same in every network.
    ///
    /// A built-in type may be written in any letter case. In the group `within`, that group's own name
    /// means the built-in type that it hides, since a group cannot use itself.
    fn canonical_kind(&self, kind: String, within: Option<&str>, groups: &Fields) -> String {
        let plain = keyword(&kind);
        let is_group = groups.contains_key(&*kind) && (within != Some(&kind) || plain != kind);
        match !is_group && !self.imports.contains_key(&kind) && find_built_in(&plain).is_some() {
            true => unhidden(&plain, |name| {
                groups.contains_key(name) || self.imports.contains_key(name)
            }),
            false => kind,
        }
    }
}

/// A string, or a list of its lines.
fn lines(value: &Value) -> Option<String> {
    let lines = value.as_array().map_or(std::slice::from_ref(value), |array| &array.elements);
    let lines: Option<Vec<&str>> =
        lines.iter().map(|line| Some(&*line.as_string_lit()?.value)).collect();
    Some(lines?.join("\n"))
}

fn keyword(text: &str) -> String {
    text.trim().to_lowercase()
}

/// A keyword in its canonical spelling. Other text stays as it was typed, so that an error can
/// suggest it is a node's name that lacks its `@`.
fn choice(text: &str) -> Input {
    let plain = keyword(text);
    let is_known = nodes::ALL.iter().flat_map(|node| node.inputs).any(|input| {
        matches!(input.kind, Kind::Keyword { choices, .. } | Kind::Stops { easings: choices, .. }
            if choices.contains(&&*plain))
    });
    Input::Keyword(if is_known { plain } else { text.to_owned() })
}
