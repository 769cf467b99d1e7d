//! What must not change a single bit.

use matgraph::{Grid, Options, Sampler};
use serde_json::{Map, Value, json};

use crate::support::*;

fn material(domain: &str) -> Value {
    json!({
        "matgraph": 1,
        "domain": domain,
        "parameters": { "rough": { "default": 0.55 }, "relief": { "default": 0.1 } },
        "nodes": {
            "grain": { "type": "gradient_noise", "frequency": 3, "speed": 0.5 },
            "hills": { "type": "fractal", "source": "@grain", "octaves": 7, "persistence": "$rough" },
            "lumps": { "type": "value_noise", "frequency": 5, "interpolation": "b_spline" },
            "cells": { "type": "voronoi", "frequency": 5 },
            "bent": { "type": "warp", "source": "@cells.edge", "offset": "@lumps" },
            "wall": { "type": "bricks" },
            "both": { "type": "blend", "a": "@hills", "b": "@bent", "t": "@wall" },
            "sum": { "type": "math", "op": "add", "a": "@both", "b": "@lumps" },
            "bumps": { "type": "normal", "height": "@sum", "strength": "$relief" },
        },
        "outputs": { "height": "@sum", "normal": "@bumps", "moisture": "@hills" },
    })
}

fn samplers() -> impl Iterator<Item = Sampler> {
    let files = ["tile", "plane", "volume"].map(material);
    files.into_iter().flat_map(|file| [exact(&file), filtered(&file)]).map(|it| at_time(it, 0.3))
}

fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}

#[test]
fn thread_counts() {
    let grid = Grid::image(601, 131);
    let xs: Vec<f32> = (0..20_011).map(|index| index as f32 * 0.000_37).collect();
    for sampler in samplers() {
        let coordinates = vec![xs.as_slice(); sampler.program().domain().dimensions()];
        let mut points = vec![0.0; xs.len() * sampler.program().channels().len()];
        sampler.points(&coordinates, &mut points);
        let whole = bake(&sampler, &grid);
        for threads in [1, 2, 7] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let mut found = vec![f32::NAN; whole.len()];
            pool.install(|| sampler.grid_parallel(&grid, &mut found));
            assert!(bits(&found) == bits(&whole), "a grid on {threads} threads");
            let mut found = vec![f32::NAN; points.len()];
            pool.install(|| sampler.points_parallel(&coordinates, &mut found));
            assert!(bits(&found) == bits(&points), "points on {threads} threads");
        }
    }
}

#[test]
fn regions() {
    for (sampler, size) in samplers().flat_map(|it| [(it.clone(), 128), (it, 1024)]) {
        let grid = Grid::image(size, 128);
        let whole = bake(&sampler, &grid);
        for [left, top, width, height] in
            [[0, 0, 64, 64], [64, 64, 64, 64], [13, 77, 101, 9], [127, 5, 1, 1]]
        {
            let part = Grid {
                x: grid.x.part(left as i64, width),
                y: grid.y.part(top as i64, height),
                ..grid
            };
            let rows = whole
                .chunks(grid.samples())
                .flat_map(|plane| plane.chunks(size).skip(top).take(height));
            let expected: Vec<f32> =
                rows.flat_map(|row| &row[left..left + width]).copied().collect();
            assert!(bits(&bake(&sampler, &part)) == bits(&expected), "{width}×{height} of {size}");
        }
    }
}

#[track_caller]
fn assert_same(change: impl Fn(Value) -> Value) {
    for (domain, antialias) in [("tile", true), ("plane", false), ("volume", true)] {
        let outputs = ["height", "normal", "moisture"].map(str::to_owned).to_vec();
        let options = Options { outputs, antialias, ..Options::default() };
        let results = |file: &Value| {
            let sampler = at_time(Sampler::new(&graph(file).compile(&options).unwrap()), 0.3);
            let position = &[0.3, 0.7, 0.1][..sampler.program().domain().dimensions()];
            bits(&[image(&sampler, 64), point(&sampler, position)].concat())
        };
        assert!(results(&material(domain)) == results(&change(material(domain))), "in {domain}");
    }
}

#[test]
fn renaming() {
    assert_same(|file| {
        let names =
            [("grain", "z"), ("hills", "y"), ("lumps", "a b"), ("cells", "größe"), ("rough", "zz")];
        let text = names.iter().fold(file.to_string(), |text, (old, new)| text.replace(old, new));
        serde_json::from_str(&text).unwrap()
    });
}

#[test]
fn reordering() {
    fn reversed(value: Value) -> Value {
        let Value::Object(fields) = value else { return value };
        fields.into_iter().rev().map(|(key, value)| (key, reversed(value))).collect()
    }
    assert_same(reversed);
}

#[test]
fn moving_and_adding_unused_nodes() {
    assert_same(|mut file| {
        file["editor"] = json!({ "positions": { "grain": [120, -40] } });
        file["nodes"]["spare"] =
            json!({ "type": "fractal", "source": "@lumps", "note": "Unused." });
        file
    });
}

#[test]
fn grouping() {
    assert_same(|mut file| {
        let nodes = file["nodes"].as_object_mut().unwrap();
        let mut inside: Map<_, _> = ["hills", "cells", "bent", "both"]
            .into_iter()
            .map(|name| (name.to_owned(), nodes.shift_remove(name).unwrap()))
            .collect();
        inside["hills"]["source"] = "$source".into();
        inside["bent"]["offset"] = "$offset".into();
        inside["both"]["t"] = "$mask".into();
        file["groups"]["ground"] = json!({
            "inputs": { "source": { "default": 0 }, "offset": { "default": 0 }, "mask": { "default": 0 } },
            "nodes": inside,
            "outputs": { "value": "@both", "hills": "@hills" },
        });
        file["nodes"]["both"] =
            json!({ "type": "ground", "source": "@grain", "offset": "@lumps", "mask": "@wall" });
        file["outputs"]["moisture"] = "@both.hills".into();
        file
    });
}
