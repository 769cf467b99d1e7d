//! A small graph that shows what a node type does. The reference's pictures are bakes of these.

/// The nodes that any example may have wires from.
pub(crate) const STOCK: &str = r##"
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
    "blobs": { "type": "threshold", "value": "@cells.edge", "level": 0.06 },
    "land": { "type": "fractal", "source": "@hills" },
    "bumps": { "type": "normal", "height": "@wall", "strength": 0.04 },
    "swell": { "type": "normal", "height": "@hills", "strength": 0.3 },
    "masonry": { "type": "material", "albedo": "#c0603c", "height": "@wall", "depth": 0.04 },
    "mound": { "type": "remap", "value": "@hills", "from": [0.3, 0.7], "to": [0.4, 1.3] },
    "moss": { "type": "material", "albedo": "#70a040", "height": "@mound", "depth": 0.04 }
"##;

/// The example of one node type, in pieces of a graph file. Its node is called `node`.
pub(crate) struct Example {
    pub(crate) inputs: &'static str,
    pub(crate) output: Option<&'static str>,
    /// The fields of a node that turns the result into something to look at.
    pub(crate) display: Option<&'static str>,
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

    /// Shows a material under a light.
    pub(crate) const fn lit(self) -> Self {
        self.through(r#""type": "expression", "code": "color * max(dot(normal, vec3(-0.5, 0.5, 0.7)), 0.0)", "color": "@node.albedo", "normal": "@node.normal""#)
    }

    /// Shows −1 as black and 1 as white.
    pub(crate) const fn signed(self) -> Self {
        self.through(r#""type": "remap", "value": "@node", "from": [-1, 1]"#)
    }
}
