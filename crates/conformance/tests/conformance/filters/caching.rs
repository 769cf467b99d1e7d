//! Which passes run, and what is kept.

use std::sync::Arc;

use matgraph::pipeline::Cache;
use matgraph::{Graph, Grid, Options, Uniforms};
use matgraph_bake::Antialias;
use matgraph_conformance::area;
use serde_json::{Value, json};

use super::{file, graph, samples, worst};
use crate::back_ends::{cpu_grid, gpu, gpu_grid};

/// Two filters in a row, each with a parameter before it, and a parameter after both.
fn chain() -> Value {
    let nodes = json!({
        "cells": { "type": "voronoi", "frequency": 5, "jitter": "$jitter", "speed": 1 },
        "soft": { "type": "blur", "source": "@cells" },
        "fat": { "type": "grow", "source": "@soft", "radius": "$radius" },
        "dim": { "type": "math", "op": "multiply", "a": "@fat", "b": "$gain" },
    });
    let mut file = file("tile", 64, nodes, "@dim");
    file["parameters"] = json!({ "jitter": { "default": 1 }, "radius": { "default": 0.03 }, "gain": { "default": 1 } });
    file
}

/// The passes that `work` runs.
fn passes(graph: &Graph, work: impl FnOnce()) -> u64 {
    let before = graph.cache.passes_run();
    work();
    graph.cache.passes_run() - before
}

#[test]
fn a_parameter_runs_only_the_passes_after_it() {
    let (graph, grid) = (graph(&chain()), Grid::image(16, 16));
    let mut sampler = graph.sampler(&Options::default()).unwrap();
    let mut on_gpu = gpu(sampler.program(), &Uniforms::defaults(sampler.program()));
    // The source, the blur's numbers, the blur, the radius and the growing.
    assert_eq!(passes(&graph, || sampler.prepare()), 5);
    let mut file = chain();
    for (name, value, count) in
        [("gain", 0.5, 0), ("radius", 0.06, 2), ("jitter", 0.25, 3), ("jitter", 0.25, 0)]
    {
        sampler.set_parameter(name, value).unwrap();
        on_gpu.set_parameter(name, value).unwrap();
        assert_eq!(passes(&graph, || sampler.prepare()), count, "{name}");
        file["parameters"][name]["default"] = value.into();
        let expected = samples(&super::graph(&file), 16);
        assert_eq!(cpu_grid(&sampler, &grid), expected, "{name}");
        assert!(worst(&gpu_grid(&mut on_gpu, &grid), &expected) < 1e-4, "{name}");
    }
    sampler.set_time(0.4).unwrap();
    assert_eq!(passes(&graph, || sampler.prepare()), 3);
    assert_eq!(passes(&graph, || sampler.clone().prepare()), 0);
}

#[test]
fn an_edit_runs_only_the_passes_after_it() {
    let mut graph = Graph { cache: Arc::new(Cache::for_editing(1 << 20)), ..graph(&chain()) };
    samples(&graph, 4);
    for (node, input, value, count) in
        [("dim", "b", 0.3, 0), ("fat", "radius", 0.1, 2), ("soft", "radius", 0.05, 3)]
    {
        let id = graph.main.find(node).unwrap();
        graph.main.set_input(id, input, value).unwrap();
        assert_eq!(passes(&graph, || drop(samples(&graph, 4))), count, "{node}");
    }
}

#[test]
fn a_fractal_above_a_filter_adds_no_pass() {
    let mut file = chain();
    file["nodes"]["layers"] = json!({ "type": "fractal", "source": "@dim", "octaves": 8 });
    file["outputs"]["out"] = "@layers".into();
    let graph = graph(&file);
    assert_eq!(passes(&graph, || drop(samples(&graph, 4))), 5);
}

#[test]
fn buffers_are_freed_after_their_last_use() {
    let mut nodes = json!({ "0": { "type": "voronoi" } });
    for number in 1..=40 {
        nodes[number.to_string()] = json!({ "type": "blur", "source": format!("@{}", number - 1) });
    }
    let graph = graph(&file("tile", 64, nodes, "@40"));
    let program = graph.compile(&Options::default()).unwrap();
    let (peak, _) = matgraph::pipeline::Schedule::new(program.buffers(), |_| false).peak().unwrap();
    samples(&graph, 4);
    let buffer = 4 * 64 * 64;
    assert!(peak < 3 * buffer && graph.cache.bytes_kept() < 3 * buffer, "{peak}");
}

#[test]
fn a_pipeline_past_the_limit_on_memory_is_refused_before_any_pass() {
    let mut nodes = json!({ "cells": { "type": "voronoi" } });
    let mut outputs = json!({});
    for number in 1..=9 {
        nodes[format!("soft {number}")] =
            json!({ "type": "blur", "source": "@cells", "radius": number });
        outputs[number.to_string()] = format!("@soft {number}").into();
    }
    let graph =
        graph(&json!({ "matgraph": 2, "resolution": 16384, "nodes": nodes, "outputs": outputs }));
    let message = graph.compile(&Options::default()).unwrap_err().to_string();
    assert!(message.contains("soft ") && message.contains("limit"), "{message}");
    assert_eq!(graph.cache.passes_run(), 0);
}

#[test]
fn a_bake_runs_each_pass_once_though_nothing_is_kept() {
    let (graph, whole) = (graph(&chain()), Grid::image(700, 700));
    graph.cache.set_capacity(0);
    for antialias in [Antialias::Auto, Antialias::Off] {
        let mut evaluator = area::cpu(&graph, antialias);
        assert_eq!(
            passes(&graph, || drop(area::bake(&mut evaluator, antialias, &whole, &[whole]))),
            5
        );
    }
}
