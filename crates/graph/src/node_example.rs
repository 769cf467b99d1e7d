//! Builds a node type's [`Example`] into a graph.

use rustc_hash::FxHashSet;

use crate::file::VERSION;
use crate::nodes::{Category, Example, NodeType, STOCK};
use crate::{Definition, Graph, Input, Wire};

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
        let key = if matches!(self.category, Category::Color | Category::Material) {
            "albedo"
        } else {
            "value"
        };
        let text = format!(
            r#"{{ "matgraph": {VERSION}, "domain": "plane", "nodes": {{ {nodes} }}, "outputs": {{ "{key}": "@{wire}" }} }}"#
        );
        without_unused_nodes(text.parse().unwrap_or_else(|errors| panic!("{name}: {errors}")))
    }
}

impl Graph {
    /// A small graph with one output that shows what a `type` does here. A standard entry's is its own file.
    /// Any other group is shown at its defaults, with a stock picture or material for an input named `source` or `material`.
    pub fn example(&self, kind: &str) -> Option<Graph> {
        let interface = self.interface_of_kind(kind)?;
        if let Some(built_in) = interface.built_in() {
            return Some(built_in.example());
        }
        if let Definition::Imported(library, ..) = interface.definition
            && library.shelf.is_some()
        {
            return Some(library.graph.clone());
        }
        let stock = Graph::draft(&format!(
            r#"{{ "matgraph": {VERSION}, "nodes": {{ {STOCK} }}, "outputs": {{}} }}"#
        ))
        .ok()?;
        let mut graph = Graph { main: stock.main, name: None, editor: None, ..self.clone() };
        graph.main.parameters = self.main.parameters.clone();
        for (id, own) in graph
            .main
            .nodes()
            .map(|(id, node)| (id, self.built_in_kind(node.kind())))
            .collect::<Vec<_>>()
        {
            graph.main.set_kind(id, &own).ok()?;
        }
        let wire = |node, output: Option<String>| Input::Wire(Wire { node, output });
        let shown = [("source", "wall"), ("material", "masonry")]
            .into_iter()
            .filter(|(input, _)| interface.input_index(input).is_some());
        let inputs: Vec<_> = shown
            .filter_map(|(input, stock)| Some((input, wire(graph.main.find(stock)?, None))))
            .collect();
        let node = graph.main.add_node_with("node", kind, inputs).ok()?;
        let outputs = interface.outputs();
        let output = outputs
            .iter()
            .position(|it| Some(it.name) == interface.first_output().or(Some("albedo")))
            .unwrap_or(0);
        let (name, outline) = (outputs.get(output)?.name, graph.outline());
        let (key, name) = match outline.width(node, output)? {
            _ if outline.is_material(node, output) => ("albedo", format!("{name}.albedo")),
            width => (if width < 3 { "value" } else { "albedo" }, name.to_owned()),
        };
        graph.main.set_output(key, wire(node, Some(name))).ok()?;
        Some(without_unused_nodes(graph))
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
