//! `matgraph nodes`

use std::fmt::Write;

use anyhow::Context;
use matgraph::nodes::{self, Category, InputType, Kind, NodeType, TextKind, Width};
use serde_json::{Value, json};

use crate::console;

/// List the node types, or describe one
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  matgraph nodes\n  matgraph nodes voronoi --json")]
pub(crate) struct Nodes {
    /// The node type to describe
    #[arg(value_name = "TYPE")]
    name: Option<String>,
    /// Print JSON: a list of all types, or an object for one
    #[arg(long)]
    json: bool,
    /// Print the whole reference as a Markdown page
    #[arg(long, conflicts_with_all = ["json", "name"])]
    markdown: bool,
    /// Print a small graph that uses the type: the one pictured in the reference
    #[arg(long, requires = "name", conflicts_with = "json")]
    example: bool,
}

impl Nodes {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let find = |name: String| {
            nodes::find(&name).with_context(|| {
                format!("there is no node type `{name}`; `matgraph nodes` lists them")
            })
        };
        match self.name.map(find).transpose()? {
            Some(node) if self.example => console::print(&node.example().to_json()),
            Some(node) if self.json => console::print_json(&to_json(node)),
            Some(node) => console::print(&describe(node)),
            None if self.json => {
                console::print_json(&nodes::ALL.iter().map(|node| to_json(node)).collect())
            }
            None if self.markdown => console::print(&reference()),
            None => console::print(&list()),
        }
    }
}

fn categories() -> Vec<(Category, Vec<&'static NodeType>)> {
    let mut all = nodes::ALL.to_vec();
    all.sort_by_key(|node| node.category);
    all.chunk_by(|a, b| a.category == b.category)
        .map(|nodes| (nodes[0].category, nodes.to_vec()))
        .collect()
}

fn list() -> String {
    let mut text = String::new();
    for (category, nodes) in categories() {
        _ = writeln!(text, "{category:?}");
        for node in nodes {
            let first_sentence = node.help.split_inclusive(". ").next().unwrap_or_default();
            _ = writeln!(text, "  {:<19} {}", node.name, first_sentence.trim_end());
        }
    }
    text
}

fn describe(node: &NodeType) -> String {
    let mut text = format!("{}: {}\n", node.name, node.help);
    if !node.inputs.is_empty() {
        text += "\nInputs\n";
    }
    for input in node.inputs {
        let default = input.default_json().map(|value| format!(" = {value}")).unwrap_or_default();
        _ = writeln!(text, "  {}{default} ({})\n      {}", input.name, takes(input), input.help);
    }
    text += "\nOutputs\n";
    for output in node.outputs {
        _ = writeln!(text, "  {}\n      {}", output.name, output.help);
    }
    text
}

fn reference() -> String {
    let row = |cells: &[&str]| {
        let cells: Vec<_> = cells.iter().map(|cell| cell.replace('|', "\\|")).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    let mut text = "# Nodes\n\n\
        This page is the output of `matgraph nodes --markdown`. An input that is left out takes its default, and\n\
        `\"@node\"` means a node's first output. `\"@node.output\"` means another, and `\"@node.output.x\"` one part of it:\n\
        `x`, `y`, `z` or `w`. `matgraph nodes TYPE --example` prints the graph of a node's picture.\n\n\
        | category | nodes |\n|---|---|\n"
        .to_owned();
    for (category, nodes) in categories() {
        let links: Vec<_> = nodes.iter().map(|node| format!("[`{0}`](#{0})", node.name)).collect();
        text += &row(&[&format!("{category:?}"), &links.join(", ")]);
    }
    for (category, nodes) in categories() {
        // A bare "Math" would take the anchor of the node `math`.
        _ = writeln!(text, "\n## {category:?} nodes");
        for NodeType { name, help, inputs, outputs, .. } in nodes {
            _ = writeln!(text, "\n### {name}\n\n![](images/nodes/{name}.png)\n\n{help}");
            if !inputs.is_empty() {
                text += "\n| input | takes | default | meaning |\n|---|---|---|---|\n";
            }
            for input in *inputs {
                let default =
                    input.default_json().map(|value| format!("`{value}`")).unwrap_or_default();
                text += &row(&[&format!("`{}`", input.name), &takes(input), &default, input.help]);
            }
            text += "\n| output | meaning |\n|---|---|\n";
            text.extend(
                outputs.iter().map(|output| row(&[&format!("`{}`", output.name), output.help])),
            );
        }
    }
    text
}

/// What an input accepts, in words.
fn takes(input: &InputType) -> String {
    let words = |words: &[&str]| format!("`{}`", words.join("`, `"));
    match input.kind {
        Kind::Number { width: Width::Parts(1), .. } => "a float".to_owned(),
        Kind::Number { width: Width::Parts(parts), .. } => format!("a vector of {parts}"),
        Kind::Number { width: Width::Position, .. } => "a float, or one for each axis".to_owned(),
        Kind::Number { width: Width::Shared, .. } => "a float or a vector".to_owned(),
        Kind::Count { min, max, .. } => format!("a whole number from {min} to {max}"),
        Kind::Keyword { choices, .. } => words(choices),
        Kind::Text { kind: TextKind::Plain, .. } => "text".to_owned(),
        Kind::Text { .. } => "a path".to_owned(),
        Kind::Flag { .. } => "`true` or `false`".to_owned(),
        Kind::Stops { easings: [], .. } => "a list of `[position, value]`".to_owned(),
        Kind::Stops { easings, .. } => {
            format!(
                "a list of `[position, value]`, each of which may end in one of {}",
                words(easings)
            )
        }
    }
}

fn to_json(node: &NodeType) -> Value {
    let width = |width| match width {
        Width::Parts(parts) => json!(parts),
        Width::Position => json!("position"),
        Width::Shared => json!("any"),
    };
    let inputs = node.inputs.iter().map(|input| {
        let mut fields = match input.kind {
            Kind::Number { width: parts, range, .. } => {
                json!({ "kind": "number", "width": width(parts), "slider": range })
            }
            Kind::Count { min, max, .. } => json!({ "kind": "count", "min": min, "max": max }),
            Kind::Keyword { choices, .. } => json!({ "kind": "keyword", "choices": choices }),
            Kind::Text { kind, .. } => {
                json!({ "kind": if kind == TextKind::Plain { "text" } else { "file" } })
            }
            Kind::Flag { .. } => json!({ "kind": "flag" }),
            Kind::Stops { width: parts, easings, .. } => {
                json!({ "kind": "stops", "width": width(parts), "easings": easings })
            }
        };
        fields["name"] = input.name.into();
        fields["default"] = input.default_json().into();
        fields["help"] = input.help.into();
        fields
    });
    let outputs =
        node.outputs.iter().map(|output| json!({ "name": output.name, "help": output.help }));
    json!({
        "type": node.name,
        "category": format!("{:?}", node.category).to_lowercase(),
        "help": node.help,
        "inputs": inputs.collect::<Value>(),
        "outputs": outputs.collect::<Value>(),
    })
}
