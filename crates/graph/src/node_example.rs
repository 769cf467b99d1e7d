//! Builds a node type's [`Example`] into a graph.

use rustc_hash::FxHashSet;

use crate::Graph;
use crate::file::VERSION;
use crate::nodes::{Category, Example, NodeType, STOCK};

impl NodeType {
    /// A small graph with one output, from 0 to 1, that shows what the node does.
    pub fn example(&self) -> Graph {
        let (name, Example { inputs, output, display }) = (self.name, &self.example);
        let comma = if inputs.is_empty() { "" } else { "," };
        let mut nodes = format!(r#"{STOCK}, "node": {{ "type": "{name}"{comma} {inputs} }}"#);
        let mut wire = output.map_or_else(|| "node".to_owned(), |output| format!("node.{output}"));
        if let Some(display) = display {
            nodes += &format!(r#", "display": {{ {display} }}"#);
            wire = "display".to_owned();
        }
        // Only an albedo is written as sRGB.
        let key = if self.category == Category::Color { "albedo" } else { "value" };
        let text = format!(
            r#"{{ "matgraph": {VERSION}, "domain": "plane", "nodes": {{ {nodes} }}, "outputs": {{ "{key}": "@{wire}" }} }}"#
        );
        without_unused_nodes(text.parse().unwrap_or_else(|errors| panic!("{name}: {errors}")))
    }
}

fn without_unused_nodes(mut graph: Graph) -> Graph {
    let network = &mut graph.main;
    let mut used: FxHashSet<_> = network.outputs().values().flat_map(|it| it.sources()).collect();
    for id in network.sorted().into_iter().rev() {
        match network.node(id).filter(|_| used.contains(&id)) {
            Some(node) => used.extend(node.inputs().values().flat_map(|input| input.sources())),
            None => _ = network.remove_node(id),
        }
    }
    graph
}
