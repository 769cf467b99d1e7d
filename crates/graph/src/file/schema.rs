//! The JSON Schema of a graph file, made from the node registry.

use serde_json::{Map, Value, json};

use super::VERSION;
use crate::graph::BUILT_IN;
use crate::nodes::{self, InputType, Kind, NodeType};
use crate::{Domain, limits, material};

/// A JSON Schema (draft 2020-12) that gives text editors completion and help.
///
/// It checks each node by itself. Wires, widths and cycles are left to [`super::check`].
pub fn schema() -> Value {
    let value = json!({ "$ref": "#/$defs/value" });
    let map_of = |definition: &str| json!({ "type": "object", "additionalProperties": { "$ref": format!("#/$defs/{definition}") } });
    let known_outputs: Map<_, _> =
        material::OUTPUTS.iter().map(|output| (output.name.to_owned(), value.clone())).collect();
    let names: Vec<&str> = nodes::ALL.iter().map(|node| node.name).collect();
    let prefixed = names.iter().map(|name| format!("{BUILT_IN}{name}"));
    let types: Value = names
        .iter()
        .map(|&name| name.to_owned())
        .chain(prefixed)
        .chain(crate::Graph::default().imported_kinds())
        .collect();
    let mut schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "matgraph graph",
        "type": "object",
        "required": ["matgraph"],
        "anyOf": [{ "required": ["nodes"] }, { "required": ["groups"] }],
        "dependentRequired": { "nodes": ["outputs"], "outputs": ["nodes"] },
        "additionalProperties": false,
        "properties": {
            "$schema": { "type": "string" },
            "matgraph": { "enum": Value::from_iter(1..=VERSION), "default": VERSION, "description": "The format version." },
            "name": { "type": "string" },
            "note": { "type": "string" },
            "domain": { "enum": Domain::ALL.map(Domain::keyword), "default": Domain::default().keyword() },
            "seed": { "type": "integer", "minimum": 0, "maximum": u32::MAX, "description": "Varies the whole graph." },
            "loop": { "type": "number", "exclusiveMinimum": 0, "description": "The seconds after which all animation repeats." },
            "resolution": { "type": "integer", "minimum": 1, "maximum": limits::RESOLUTION, "default": crate::Graph::RESOLUTION, "description": "The texels across a filter's buffer." },
            "imports": { "type": "object", "additionalProperties": { "type": "string" }, "description": "The paths of libraries, by the names that their types start with." },
            "files": { "type": "object", "additionalProperties": { "type": "string" }, "description": "What `matgraph pack` has put inside, in base 64." },
            "parameters": map_of("parameter"),
            "variants": { "type": "object", "additionalProperties": map_of("value"), "description": "Named sets of values for the parameters." },
            "groups": map_of("group"),
            "nodes": map_of("node"),
            "outputs": { "type": "object", "properties": known_outputs, "additionalProperties": value },
            "editor": { "description": "Positions and frames, which never change a result." },
        },
        // Only a graph with groups or imports has types beyond the built-in and the standard ones.
        "if": { "not": { "anyOf": [{ "required": ["groups"] }, { "required": ["imports"] }] } },
        "then": { "properties": { "nodes": {
            "additionalProperties": { "properties": { "type": { "enum": types } } },
        } } },
        "allOf": names.iter().map(|name| unless_hidden(name)).collect::<Value>(),
        "$defs": {
            "reference": { "type": "string", "pattern": "^[@$]." },
            "float": { "anyOf": [{ "type": "number" }, { "$ref": "#/$defs/reference" }] },
            "value": { "anyOf": [
                { "$ref": "#/$defs/float" },
                { "type": "string", "pattern": "^#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$" },
                { "type": "array", "minItems": 2, "maxItems": 4, "items": { "$ref": "#/$defs/float" } },
            ] },
            "group_input": { "type": "string", "pattern": "^\\$." },
            "parameter": {
                "type": "object",
                "required": ["default"],
                "additionalProperties": false,
                "properties": {
                    "default": { "type": ["number", "array", "string", "boolean"] },
                    "min": { "type": "number" },
                    "max": { "type": "number" },
                    "whole": { "type": "boolean" },
                    "section": { "type": "string" },
                    "varies": { "type": "boolean" },
                    "note": { "type": "string" },
                },
            },
            "group": {
                "type": "object",
                "required": ["nodes", "outputs"],
                "additionalProperties": false,
                "properties": {
                    "note": { "type": "string" },
                    "keywords": { "type": "array", "items": { "type": "string" } },
                    "inputs": map_of("parameter"),
                    "nodes": map_of("node"),
                    "outputs": map_of("value"),
                },
            },
            "node": {
                "type": "object",
                "required": ["type"],
                "properties": { "type": { "type": "string", "examples": names } },
                "allOf": names.iter().map(|name| of_type(&format!("{BUILT_IN}{name}"), name)).collect::<Value>(),
            },
        },
    });
    for node in nodes::ALL {
        schema["$defs"][format!("node_{}", node.name)] = node_schema(node);
    }
    schema
}

/// Holds a node whose `type` is `kind` to the built-in type `name`.
fn of_type(kind: &str, name: &str) -> Value {
    json!({
        "if": { "required": ["type"], "properties": { "type": { "const": kind } } },
        "then": { "$ref": format!("#/$defs/node_{name}") },
    })
}

/// Holds the nodes of every network to the built-in type `name`, unless a group or an import has that name.
fn unless_hidden(name: &str) -> Value {
    let nodes = json!({ "additionalProperties": of_type(name, name) });
    let hides =
        |key: &str| json!({ "required": [key], "properties": { key: { "required": [name] } } });
    json!({
        "if": { "anyOf": [hides("groups"), hides("imports")] },
        "else": { "properties": {
            "nodes": nodes,
            "groups": { "additionalProperties": { "properties": { "nodes": nodes } } },
        } },
    })
}

fn node_schema(node: &NodeType) -> Value {
    let mut properties = Map::new();
    properties.insert("type".to_owned(), json!({ "description": node.help }));
    properties.extend(node.inputs.iter().map(|input| (input.name.to_owned(), input_schema(input))));
    properties.insert("muted".to_owned(), json!({ "type": "boolean" }));
    properties.insert("note".to_owned(), json!({ "type": "string" }));
    let others = if node.has_code() { json!({ "$ref": "#/$defs/value" }) } else { false.into() };
    json!({ "properties": properties, "additionalProperties": others })
}

fn input_schema(input: &InputType) -> Value {
    let fixed = |schema: Value| json!({ "anyOf": [schema, { "$ref": "#/$defs/group_input" }] });
    let mut schema = match input.kind {
        Kind::Number { width: nodes::Width::Parts(1), .. } => json!({ "$ref": "#/$defs/float" }),
        Kind::Number { .. } => json!({ "$ref": "#/$defs/value" }),
        Kind::Count { min, max, .. } => {
            fixed(json!({ "type": "integer", "minimum": min, "maximum": max }))
        }
        Kind::Keyword { choices, .. } => fixed(json!({ "enum": choices })),
        Kind::Text { .. } => json!({ "type": ["string", "array"], "items": { "type": "string" } }),
        Kind::Flag { .. } => fixed(json!({ "type": "boolean" })),
        Kind::Stops { easings, .. } => {
            let mut parts =
                vec![json!({ "$ref": "#/$defs/float" }), json!({ "$ref": "#/$defs/value" })];
            parts.extend((!easings.is_empty()).then(|| json!({ "enum": easings })));
            let stop =
                json!({ "type": "array", "minItems": 2, "prefixItems": parts, "items": false });
            json!({ "type": "array", "minItems": 1, "maxItems": limits::STOPS, "items": stop })
        }
    };
    schema["description"] = input.help.into();
    if let Some(default) = input.default_json() {
        schema["default"] = default;
    }
    schema
}
