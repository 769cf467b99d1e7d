//! A small graph that shows what a node type does. The reference's pictures are bakes of these.

use rustc_hash::FxHashSet;

use super::{Category, NodeType};
use crate::Graph;

/// The nodes that any example may have wires from.
const STOCK: &str = r##"
    "across": { "type": "linear_gradient" },
    "cone": { "type": "radial_gradient" },
    "columns": { "type": "wave", "frequency": [3, 0], "shape": "square" },
    "rows": { "type": "wave", "frequency": [0, 3], "shape": "square" },
    "checker": { "type": "math", "op": "distance", "a": "@columns", "b": "@rows" },
    "wall": { "type": "bricks", "columns": 2, "rows": 4, "mortar": 0.03, "bevel": 0.05 },
    "cells": { "type": "voronoi", "frequency": 4 },
    "hills": { "type": "gradient_noise", "frequency": 3, "seed": 2 },
    "dales": { "type": "gradient_noise", "frequency": 3, "seed": 5 },
    "grain": { "type": "gradient_noise", "frequency": [4, 24] },
    "badge": { "type": "star", "radius": 0.45 },
    "disc": { "type": "circle", "center": [0.35, 0.38], "radius": 0.24 },
    "block": { "type": "rounded_box", "center": [0.66, 0.66], "size": 0.42, "roundness": 0.02 },
    "rainbow": { "type": "ramp", "value": "@across", "stops": [[0, "#d04030"], [0.5, "#e8c040"], [1, "#3070c0"]] },
    "bumps": { "type": "normal", "height": "@wall", "strength": 0.04 },
    "swell": { "type": "normal", "height": "@hills", "strength": 0.3 }
"##;

/// The example of one node type, in pieces of a graph file. Its node is called `node`.
pub(crate) struct Example {
    inputs: &'static str,
    output: Option<&'static str>,
    /// The fields of a node that turns the result into something to look at.
    display: Option<&'static str>,
}

impl Example {
    /// The node with these inputs, which may have wires from the nodes of [`STOCK`].
    pub(crate) const fn with(inputs: &'static str) -> Self {
        Self { inputs, output: None, display: None }
    }

    /// Shows another output than the first.
    pub(crate) const fn showing(self, output: &'static str) -> Self {
        Self { output: Some(output), ..self }
    }

    /// Shows a second node with these fields.
    pub(crate) const fn through(self, display: &'static str) -> Self {
        Self { display: Some(display), ..self }
    }

    /// Shows −1 as black and 1 as white.
    pub(crate) const fn signed(self) -> Self {
        self.through(r#""type": "remap", "value": "@node", "from": [-1, 1]"#)
    }
}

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
            r#"{{ "matgraph": 1, "domain": "plane", "nodes": {{ {nodes} }}, "outputs": {{ "{key}": "@{wire}" }} }}"#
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
