//! The things that a file can say of a node, each as a phrase, so that sets of them can be compared.

use matgraph::file::literal;
use matgraph::nodes::{self, InputType, Kind, NodeType, TextKind};
use matgraph::{Graph, Input, Node};
use serde_json::Value;

use crate::cases::choices;

/// The node types, `type.input`s, `type.input.keyword`s and examples that the open format has added. They may still change, so
/// nothing of them is frozen. Emptying this list and running `freeze` closes the format.
pub(super) const OPEN: &[&str] = &[];

/// The node types that must be frozen.
pub(super) fn settled_nodes() -> impl Iterator<Item = &'static NodeType> {
    nodes::ALL.iter().copied().filter(|node| !OPEN.contains(&node.name))
}

/// The same of the standard library.
pub(super) fn settled_entries() -> impl Iterator<Item = String> {
    crate::standard::kinds().into_iter().filter(|kind| !OPEN.contains(&kind.as_str()))
}

fn settled_inputs(node: &NodeType) -> impl Iterator<Item = &'static InputType> {
    node.inputs.iter().filter(|input| !OPEN.contains(&&*format!("{}.{}", node.name, input.name)))
}

fn phrase(node: &NodeType, input: &InputType, setting: &str) -> String {
    format!("`{}` with `{}` {setting}", node.name, input.name)
}

fn output_phrase(node: &NodeType, output: &str) -> String {
    format!("output `{output}` of `{}`", node.name)
}

/// Each output, each input both set and left out, and each keyword and flag.
pub(super) fn offered(node: &NodeType) -> Vec<String> {
    let mut all: Vec<_> =
        node.outputs.iter().map(|output| output_phrase(node, output.name)).collect();
    for input in settled_inputs(node) {
        // A font is too large to keep here.
        let is_font = matches!(input.kind, Kind::Text { kind: TextKind::Font, .. });
        let mut settings = vec!["left out".to_owned()];
        settings.extend((!is_font).then(|| "set".to_owned()));
        let is_open = |word: &&Value| {
            OPEN.contains(&&*format!(
                "{}.{}.{}",
                node.name,
                input.name,
                word.as_str().unwrap_or_default()
            ))
        };
        settings.extend(choices(input).iter().filter(|word| !is_open(word)).map(Value::to_string));
        if let Kind::Stops { easings, .. } = input.kind {
            settings.extend(easings.iter().map(|easing| format!("{easing:?}")));
        }
        all.extend(settings.iter().map(|setting| phrase(node, input, setting)));
    }
    all
}

/// Those that a graph uses. Only a node that is wired straight to an output counts.
pub(super) fn used(graph: &Graph) -> Vec<String> {
    let of_output = |output: &Input| {
        let Input::Wire(wire) = output else { return None };
        let node = graph.main.node(wire.node)?;
        let kind = nodes::find(node.kind())?;
        let inputs = kind.inputs.iter().flat_map(|input| {
            settings(node, input).into_iter().map(|setting| phrase(kind, input, &setting))
        });
        Some(
            inputs
                .chain([output_phrase(kind, wire.output.as_deref()?.split('.').next()?)])
                .collect::<Vec<_>>(),
        )
    };
    graph.main.outputs().values().filter_map(of_output).flatten().collect()
}

fn settings(node: &Node, input: &InputType) -> Vec<String> {
    let Some(given) = node.inputs().get(input.name) else { return vec!["left out".to_owned()] };
    let mut all = vec!["set".to_owned()];
    given.walk(&mut |part| match part {
        Input::Keyword(keyword) => all.push(format!("{keyword:?}")),
        Input::Flag(flag) => all.push(flag.to_string()),
        _ => {}
    });
    all
}

/// A line for what `"@node"` means, and one for each input's default.
pub(super) fn defaults() -> Vec<String> {
    let of_node = |node: &'static NodeType| {
        let NodeType { name, outputs, .. } = node;
        let inputs = settled_inputs(node).map(move |input| {
            format!("{name}.{} {}", input.name, input.default_json().unwrap_or_default())
        });
        [format!("@{name} {}", outputs[0].name)].into_iter().chain(inputs)
    };
    let mut all: Vec<_> = settled_nodes().flat_map(of_node).collect();
    let library = Graph::default();
    for kind in settled_entries() {
        let interface = library.interface_of_kind(&kind).expect("an entry");
        all.push(format!("@{kind} {}", interface.outputs()[0].name));
        for input in interface.inputs() {
            let default = input.default.as_ref().map(literal).unwrap_or_default();
            all.push(format!("{kind}.{} {default}", input.name));
        }
    }
    all
}
