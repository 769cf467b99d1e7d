//! Images and filters.

mod caching;
mod field;
mod images;
mod looks;
mod references;
mod registry;

use matgraph::{Graph, Grid, Options};
use serde_json::{Value, json};

use crate::back_ends::cpu_grid;

/// A graph file whose one output, `out`, is `wire`.
fn file(domain: &str, resolution: usize, nodes: Value, wire: &str) -> Value {
    json!({ "matgraph": 2, "domain": domain, "resolution": resolution, "nodes": nodes, "outputs": { "out": wire } })
}

fn graph(file: &Value) -> Graph {
    matgraph_conformance::filtering::load(&file.to_string()).unwrap_or_else(|it| panic!("{it}"))
}

/// Exact samples at the pixels' centres of a square image, channel after channel.
fn samples(graph: &Graph, side: usize) -> Vec<f64> {
    cpu_grid(&graph.sampler(&Options::default()).unwrap(), &Grid::image(side, side))
}

/// The greatest difference between two lists.
fn worst(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
