//! A [`Graph`] to its canonical text: one line for each parameter, node and output, so that a
//! change to one input changes one line. Code of several lines has one for each.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value};

use super::VERSION;
use crate::description::json_number as number;
use crate::nodes::NodeType;
use crate::{Graph, Input, Network, Node};

impl Graph {
    /// The canonical text of the graph's file.
    ///
    /// Parameters, nodes and outputs keep their order. All other keys have a fixed one.
    pub fn to_json(&self) -> String {
        let mut entries = Vec::new();
        let mut add = |key: &str, value: Option<Value>| {
            entries.extend(value.map(|value| entry(key, &inline(&value))));
        };
        add("$schema", self.schema.clone().map(Value::from));
        add("matgraph", Some(VERSION.into()));
        add("name", self.name.clone().map(Value::from));
        add("note", self.main.note.clone().map(Value::from));
        add("domain", Some(self.domain.keyword().into()));
        add("seed", (self.seed != 0).then(|| self.seed.into()));
        add("loop", self.loop_seconds.map(number));
        add("resolution", self.resolution.map(Value::from));

        if !self.imports.is_empty() {
            let imports =
                self.imports.iter().map(|(name, file)| entry(name, &inline(&file.as_str().into())));
            entries.push(entry("imports", &block(imports)));
        }
        let [parameters, nodes, outputs] = self.sections(&self.main, "parameters");
        entries.extend(parameters);
        if !self.variants.is_empty() {
            let variants = self.variants.iter().map(|(name, values)| {
                entry(
                    name,
                    &inline(&values.iter().map(|(key, value)| (key, literal(value))).collect()),
                )
            });
            entries.push(entry("variants", &block(variants)));
        }
        if !self.groups.is_empty() {
            let groups = self.groups.iter().map(|(name, group)| {
                let note =
                    group.note.as_ref().map(|note| entry("note", &inline(&note.as_str().into())));
                let keywords = (!group.keywords.is_empty())
                    .then(|| entry("keywords", &inline(&group.keywords.clone().into())));
                entry(
                    name,
                    &block(
                        [note, keywords]
                            .into_iter()
                            .chain(self.sections(group, "inputs"))
                            .flatten(),
                    ),
                )
            });
            entries.push(entry("groups", &block(groups)));
        }
        entries.extend([nodes, outputs].into_iter().flatten());
        entries.extend(self.editor.as_ref().map(|editor| entry("editor", &nested(editor, 4))));
        if !self.packed.is_empty() {
            let files = self.packed.iter().map(|(name, bytes)| {
                entry(name, &format!("\"{}\"", BASE64_STANDARD.encode(bytes)))
            });
            entries.push(entry("files", &block(files)));
        }
        block(entries) + "\n"
    }

    fn sections(&self, network: &Network, parameters_key: &str) -> [Option<String>; 3] {
        let parameters = network.parameters.iter().map(|(name, parameter)| {
            let fields = [
                ("default", Some(input(&parameter.default, network))),
                ("min", parameter.min.map(number)),
                ("max", parameter.max.map(number)),
                ("whole", parameter.is_whole.then_some(true.into())),
                ("section", parameter.section.clone().map(Value::from)),
                ("varies", parameter.varies.then_some(true.into())),
                ("note", parameter.note.clone().map(Value::from)),
            ];
            let fields = fields.into_iter().filter_map(|(key, value)| Some((key, value?)));
            entry(name, &inline(&fields.collect()))
        });
        let nodes = network.nodes().map(|(_, node)| entry(node.name(), &self.node(node, network)));
        let outputs = network
            .outputs()
            .iter()
            .map(|(name, value)| entry(name, &inline(&input(value, network))));
        [
            (!network.parameters.is_empty()).then(|| entry(parameters_key, &block(parameters))),
            Some(entry("nodes", &block(nodes))),
            Some(entry("outputs", &block(outputs))),
        ]
    }

    /// Inputs go in the order in which the node's type or group lists them.
    fn node(&self, node: &Node, network: &Network) -> String {
        let interface = self.interface(node);
        let place = |name: &str| interface?.input_index(name);
        let mut inputs: Vec<_> = node.inputs().iter().collect();
        inputs.sort_by_key(|(name, _)| place(name).unwrap_or(usize::MAX));
        let mut fields = Map::from_iter([("type".to_owned(), node.kind().into())]);
        fields
            .extend(inputs.into_iter().map(|(name, value)| (name.clone(), input(value, network))));
        fields.extend(node.is_muted().then(|| ("muted".to_owned(), true.into())));
        fields.extend(node.note().map(|note| ("note".to_owned(), note.into())));
        let has_code = interface.and_then(|it| it.built_in()).is_some_and(NodeType::has_code);
        let field = |(key, value): (&String, &Value)| match value.as_str() {
            Some(code) if has_code && key == "code" && code.contains('\n') => {
                let lines: Vec<String> =
                    code.split('\n').map(|line| inline(&line.into())).collect();
                entry(key, &format!("[\n  {}\n]", lines.join(",\n  ")))
            }
            _ => entry(key, &inline(value)),
        };
        format!("{{ {} }}", fields.iter().map(field).collect::<Vec<_>>().join(", "))
    }
}

/// A value with no wires, as a file writes it.
pub fn literal(value: &Input) -> Value {
    input(value, &Network::default())
}

fn input(value: &Input, network: &Network) -> Value {
    match value {
        Input::Number(value) => number(*value),
        Input::Flag(flag) => (*flag).into(),
        Input::Keyword(keyword) => keyword.as_str().into(),
        Input::Color(color) => color.to_string().into(),
        Input::Parameter(name) => format!("${name}").into(),
        Input::Wire(wire) => format!("@{}", network.wire_text(wire)).into(),
        Input::Loose(text) => format!("@{text}").into(),
        Input::List(items) => items.iter().map(|item| input(item, network)).collect(),
    }
}

fn entry(key: &str, value: &str) -> String {
    format!("{}: {value}", Value::from(key))
}

/// An object with one entry on each line.
fn block(entries: impl IntoIterator<Item = String>) -> String {
    let lines: Vec<String> = entries.into_iter().map(|entry| entry.replace('\n', "\n  ")).collect();
    if lines.is_empty() { "{}".to_owned() } else { format!("{{\n  {}\n}}", lines.join(",\n  ")) }
}

/// Objects as blocks, down to `depth`.
fn nested(value: &Value, depth: usize) -> String {
    match value {
        Value::Object(fields) if depth > 0 => {
            block(fields.iter().map(|(key, value)| entry(key, &nested(value, depth - 1))))
        }
        _ => inline(value),
    }
}

fn inline(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::Object(fields) if !fields.is_empty() => {
            let entries: Vec<_> =
                fields.iter().map(|(key, value)| entry(key, &inline(value))).collect();
            format!("{{ {} }}", entries.join(", "))
        }
        _ => value.to_string(),
    }
}
