//! A graph for each entry of the standard library.

use matgraph::{Graph, Input, Wire};

/// Each entry's `type`.
pub fn kinds() -> Vec<String> {
    Graph::default().imported_kinds()
}

/// The name of the node that [`graph`] has for the entry.
pub const NODE: &str = "entry";

/// The entry's example as a user would write it, with every output of the entry and small buffers.
///
/// # Panics
/// If the example does not use the entry.
pub fn graph(kind: &str) -> Graph {
    let example = Graph::default().example(kind).expect("an entry has an example");
    let mut graph = Graph { resolution: Some(128), groups: Default::default(), ..example };
    let own = kind.strip_prefix("std.").expect("a standard type");
    let uses = graph.main.nodes().filter(|(_, node)| node.kind() == own).map(|(id, _)| id);
    let uses: Vec<_> = uses.collect();
    uses.iter().for_each(|&id| graph.main.set_kind(id, kind).expect("the node is there"));
    let node = *uses.first().unwrap_or_else(|| panic!("the example of {kind} does not use it"));
    graph.main.rename_node(node, NODE).expect("the name is free");
    let interface = graph.interface_of_kind(kind).expect("an entry");
    let outputs: Vec<String> = interface.outputs().iter().map(|it| it.name.to_owned()).collect();
    for output in outputs {
        let name = if output == "material" { output.clone() } else { format!("own_{output}") };
        let wire = Input::Wire(Wire { node, output: Some(output) });
        graph.main.set_output(&name, wire).expect("a new output");
    }
    graph
}
