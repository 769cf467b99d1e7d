//! `matgraph nodes`

use std::fmt::Write;

use anyhow::Context;
use matgraph::nodes::{self, Kind, TextKind, Width};
use matgraph::{Graph, InputPort, Interface, file};
use serde_json::{Value, json};

use crate::console;

/// List the node types, or describe one
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  matgraph nodes\n  matgraph nodes voronoi --json")]
pub(crate) struct Nodes {
    /// The node type to describe, or a usual name for it such as `perlin`
    #[arg(value_name = "TYPE")]
    name: Option<String>,
    /// Print JSON: a list of all types, or an object for one
    #[arg(long)]
    json: bool,
    /// Print the whole reference as a Markdown page
    #[arg(long, conflicts_with_all = ["json", "name"])]
    markdown: bool,
    /// Print a small graph that uses the type: the one pictured in the reference, or a `std.` entry's source
    #[arg(long, requires = "name", conflicts_with = "json")]
    example: bool,
}

impl Nodes {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let graph = Graph::default();
        let mut all = Entry::all(&graph);
        let Some(name) = self.name else {
            return match (self.json, self.markdown) {
                (true, _) => console::print_json(&all.iter().map(to_json).collect()),
                (_, true) => console::print(&reference(all)),
                _ => console::print(&list(all)),
            };
        };
        if all.iter().any(|entry| entry.name == name) {
            all.retain(|entry| entry.name == name);
        } else {
            let meant: Vec<_> = nodes::also_called(&name).map(|node| node.name).collect();
            let (standard, words) = (format!("std.{name}"), name.to_lowercase().replace('_', " "));
            all.retain(|entry| {
                meant.contains(&&*entry.name)
                    || entry.name == standard
                    || entry.aliases().contains(&&*words)
            });
            all.sort_by_key(|entry| !meant.contains(&&*entry.name) && entry.name != standard);
        }
        let first = all.first().with_context(|| {
            format!("there is no node type `{name}`; `matgraph nodes` lists them")
        })?;
        match (self.example, self.json) {
            (true, _) => console::print(&first.example().to_json()),
            (_, true) => console::print_json(&to_json(first)),
            _ => console::print(&all.iter().map(describe).collect::<Vec<_>>().join("\n")),
        }
    }
}

/// A built-in type, or one of the standard library's.
struct Entry<'g> {
    name: String,
    interface: Interface<'g>,
}

impl<'g> Entry<'g> {
    fn all(graph: &'g Graph) -> Vec<Self> {
        let names =
            nodes::ALL.iter().map(|node| node.name.to_owned()).chain(graph.imported_kinds());
        names
            .filter_map(|name| Some(Self { interface: graph.interface_of_kind(&name)?, name }))
            .collect()
    }

    fn category(&self) -> String {
        let standard = || format!("Standard {}", self.interface.shelf().unwrap_or_default());
        self.interface.category().map_or_else(standard, |category| format!("{category:?}"))
    }

    fn help(&self) -> &'g str {
        self.interface.help().unwrap_or_default()
    }

    fn aliases(&self) -> Vec<&'g str> {
        self.interface.keywords()
    }

    fn example(&self) -> Graph {
        Graph::default().example(&self.name).expect("it is a type")
    }

    /// Each input, with its default as a file would write it.
    fn inputs(&self) -> Vec<(InputPort<'g>, Option<Value>)> {
        let with_default = |(index, input): (usize, InputPort<'g>)| {
            let default = match self.interface.built_in() {
                Some(node) => node.inputs[index].default_json(),
                None => input.default.as_ref().map(file::literal),
            };
            (input, default)
        };
        self.interface.inputs().into_iter().enumerate().map(with_default).collect()
    }
}

fn categories<'a, 'g>(all: &'a mut [Entry<'g>]) -> Vec<(String, &'a [Entry<'g>])> {
    all.sort_by_key(|entry| (entry.interface.shelf(), entry.interface.category()));
    all.chunk_by(|a, b| a.category() == b.category())
        .map(|entries| (entries[0].category(), entries))
        .collect()
}

fn list(mut all: Vec<Entry>) -> String {
    let mut text = String::new();
    for (category, entries) in categories(&mut all) {
        _ = writeln!(text, "{category}");
        for entry in entries {
            let first_sentence = entry.help().split_inclusive(". ").next().unwrap_or_default();
            _ = writeln!(text, "  {:<22} {}{}", entry.name, first_sentence.trim_end(), also(entry));
        }
    }
    text
}

/// A sentence of its aliases, to follow another.
fn also(entry: &Entry) -> String {
    if entry.aliases().is_empty() {
        String::new()
    } else {
        format!(" Also: {}.", entry.aliases().join(", "))
    }
}

fn describe(entry: &Entry) -> String {
    let (mut text, inputs) =
        (format!("{}: {}{}\n", entry.name, entry.help(), also(entry)), entry.inputs());
    if !inputs.is_empty() {
        text += "\nInputs\n";
    }
    for (input, default) in inputs {
        let default = default.map(|value| format!(" = {value}")).unwrap_or_default();
        _ = writeln!(
            text,
            "  {}{default} ({})\n      {}",
            input.name,
            takes(input.kind),
            input.help
        );
    }
    text += "\nOutputs\n";
    for output in entry.interface.outputs() {
        _ = writeln!(text, "  {}\n      {}", output.name, output.help);
    }
    text
}

fn reference(mut all: Vec<Entry>) -> String {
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
    let categories = categories(&mut all);
    for (category, entries) in &categories {
        let link = |entry: &Entry| format!("[`{}`](#{})", entry.name, entry.name.replace('.', ""));
        text += &row(&[category, &entries.iter().map(link).collect::<Vec<_>>().join(", ")]);
    }
    for (category, entries) in categories {
        // A bare "Math" would take the anchor of the node `math`.
        let noun = if entries[0].interface.shelf().is_some() { "" } else { " nodes" };
        _ = writeln!(text, "\n## {category}{noun}");
        for entry @ Entry { name, .. } in entries {
            let (help, inputs, outputs) =
                (entry.help().to_owned() + &also(entry), entry.inputs(), entry.interface.outputs());
            _ = writeln!(text, "\n### {name}\n\n![](images/nodes/{name}.png)\n\n{help}");
            if !inputs.is_empty() {
                text += "\n| input | takes | default | meaning |\n|---|---|---|---|\n";
            }
            for (input, default) in inputs {
                let default = default.map(|value| format!("`{value}`")).unwrap_or_default();
                text +=
                    &row(&[&format!("`{}`", input.name), &takes(input.kind), &default, input.help]);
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
fn takes(kind: Kind) -> String {
    let words = |words: &[&str]| format!("`{}`", words.join("`, `"));
    match kind {
        Kind::Number { width: Width::Material, .. } => "a whole material, or a colour".to_owned(),
        Kind::Text { kind: TextKind::Code, .. } => "GLSL".to_owned(),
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

fn to_json(entry: &Entry) -> Value {
    let width = |width| match width {
        Width::Parts(parts) => json!(parts),
        Width::Position => json!("position"),
        Width::Shared => json!("any"),
        Width::Material => json!("material"),
    };
    let inputs = entry.inputs().into_iter().map(|(input, default)| {
        let mut fields = match input.kind {
            Kind::Number { width: parts, range, .. } => {
                json!({ "kind": "number", "width": width(parts), "slider": range })
            }
            Kind::Count { min, max, .. } => json!({ "kind": "count", "min": min, "max": max }),
            Kind::Keyword { choices, .. } => json!({ "kind": "keyword", "choices": choices }),
            Kind::Text { kind, .. } => {
                json!({ "kind": if kind.is_path() { "file" } else { "text" } })
            }
            Kind::Flag { .. } => json!({ "kind": "flag" }),
            Kind::Stops { width: parts, easings, .. } => {
                json!({ "kind": "stops", "width": width(parts), "easings": easings })
            }
        };
        fields["name"] = input.name.into();
        fields["default"] = default.into();
        fields["help"] = input.help.into();
        fields
    });
    let outputs = entry
        .interface
        .outputs()
        .into_iter()
        .map(|output| json!({ "name": output.name, "help": output.help }));
    json!({
        "type": entry.name,
        "category": entry.interface.shelf().map_or(entry.category().to_lowercase(), |_| "standard".to_owned()),
        "shelf": entry.interface.shelf(),
        "help": entry.help(),
        "aliases": entry.aliases(),
        "inputs": inputs.collect::<Value>(),
        "outputs": outputs.collect::<Value>(),
    })
}
