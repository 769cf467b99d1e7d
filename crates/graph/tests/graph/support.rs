//! Short ways to make and evaluate graphs.

use std::path::PathBuf;

use matgraph::{Axis, Graph, Grid, Options, Sampler, Settings};
use serde_json::{Value, json};

/// A file whose output `value` is the node `out`.
pub(crate) fn file(domain: &str, nodes: Value) -> Value {
    json!({ "matgraph": 2, "domain": domain, "nodes": nodes, "outputs": { "value": "@out" } })
}

/// The same file with another wire as its output.
pub(crate) fn showing(mut file: Value, wire: &str) -> Value {
    file["outputs"]["value"] = wire.into();
    file
}

pub(crate) fn graph(file: &Value) -> Graph {
    file.to_string().parse().unwrap_or_else(|errors| panic!("{errors}"))
}

pub(crate) fn exact(file: &Value) -> Sampler {
    Sampler::new(&graph(file).compile(&Options::default()).unwrap())
}

pub(crate) fn filtered(file: &Value) -> Sampler {
    Sampler::new(&graph(file).compile(&Options { antialias: true, ..Options::default() }).unwrap())
}

pub(crate) fn at_time(mut sampler: Sampler, time: f64) -> Sampler {
    sampler.set(&Settings { time, ..Settings::default() }).unwrap();
    sampler
}

pub(crate) fn bake(sampler: &Sampler, grid: &Grid) -> Vec<f32> {
    let mut results = vec![f32::NAN; grid.samples() * sampler.program().channels().len()];
    sampler.grid(grid, &mut results);
    results
}

pub(crate) fn image(sampler: &Sampler, size: usize) -> Vec<f32> {
    bake(sampler, &Grid::image(size, size))
}

/// Every channel at one point.
pub(crate) fn point(sampler: &Sampler, position: &[f32]) -> Vec<f32> {
    let mut results = vec![f32::NAN; sampler.program().channels().len()];
    sampler.points(&position.chunks(1).collect::<Vec<_>>(), &mut results);
    results
}

/// `count` samples a side, `step` apart, from `origin` along x and y.
pub(crate) fn square(origin: f64, step: f64, count: usize) -> Grid {
    let axis = Axis { origin, step, first: 0, count };
    Grid { x: axis, y: axis, z: Axis::at(0.0) }
}

pub(crate) fn mean(values: &[f32]) -> f64 {
    values.iter().copied().map(f64::from).sum::<f64>() / values.len() as f64
}

pub(crate) fn deviation(values: &[f32]) -> f64 {
    let mean = mean(values);
    let squares = values.iter().map(|&value| (f64::from(value) - mean).powi(2));
    (squares.sum::<f64>() / values.len() as f64).sqrt()
}

pub(crate) fn mean_error(a: &[f32], b: &[f32]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| f64::from((a - b).abs())).sum::<f64>() / a.len() as f64
}

#[track_caller]
pub(crate) fn assert_near(found: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(found.len(), expected.len());
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= tolerance, "value {index} is {found}, not {expected}");
    }
}

/// Each example's path and text.
pub(crate) fn examples() -> Vec<(PathBuf, String)> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    assert!(!paths.is_empty(), "there are no examples");
    paths.into_iter().map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// The first channel at `count` random points within 50 of the origin, for pixels `footprint` wide.
pub(crate) fn scattered(mut sampler: Sampler, count: usize, footprint: f32) -> Vec<f32> {
    let defaults = matgraph::Uniforms::defaults(sampler.program());
    sampler.set_uniforms(matgraph::Uniforms { footprint: [footprint; 3], ..defaults });
    let mut random = fastrand::Rng::with_seed(5);
    let axes = sampler.program().domain().dimensions();
    let coordinates: Vec<f32> = (0..axes * count).map(|_| random.f32() * 100.0 - 50.0).collect();
    let mut results = vec![f32::NAN; count * sampler.program().channels().len()];
    sampler.points(&coordinates.chunks(count).collect::<Vec<_>>(), &mut results);
    results[..count].to_vec()
}
