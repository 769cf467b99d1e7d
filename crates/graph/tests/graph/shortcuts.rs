//! The interpreter's shortcuts for samples that lie close together must change no bit.
//!
//! A sparse grid has some of a dense one's positions, but its grains are too spread out for any.

use matgraph::{Axis, Grid, InstructionSet};
use serde_json::{Value, json};

use crate::support::*;

/// How many of the dense grid's samples lie between two of the sparse one's.
const STRIDE: usize = 13;

/// Compares the two grids, for a graph with these wires as its outputs.
fn assert_density_changes_nothing(domain: &str, nodes: &Value, wires: &[&str]) {
    let outputs: Value =
        wires.iter().map(|wire| (wire.replace('.', "_"), format!("@{wire}"))).collect();
    let file = json!({ "matgraph": 2, "domain": domain, "nodes": nodes, "outputs": outputs });
    // Both grids' positions are exact.
    let axis = |count: usize, stride: usize| Axis {
        origin: -0.125,
        step: stride as f64 / 512.0,
        first: 0,
        count: count / stride,
    };
    let grid = |stride| Grid {
        x: axis(46 * STRIDE, stride),
        y: axis(9 * STRIDE, stride),
        z: Axis::at(0.3),
    };
    let (dense, sparse) = (grid(1), grid(STRIDE));
    for set in InstructionSet::available() {
        let sampler = at_time(exact(&file), 0.3).with_instruction_set(set);
        let (all, some) = (bake(&sampler, &dense), bake(&sampler, &sparse));
        let rows = all.chunks(dense.x.count).step_by(STRIDE);
        let same_places = rows.flat_map(|row| row.iter().step_by(STRIDE));
        let differing = same_places.zip(&some).filter(|(a, b)| a.to_bits() != b.to_bits()).count();
        assert_eq!(differing, 0, "{nodes} in a {domain}, with {}", set.name());
        assert!(some.iter().any(|&value| value != some[0]), "{nodes} is flat");
    }
}

#[test]
fn voronoi_shortlists() {
    let wires = ["it", "it.second", "it.edge", "it.id", "it.local"];
    for (domain, speed) in [("tile", 0.0), ("plane", 0.0), ("tile", 0.7)] {
        for (frequency, jitter, bend) in
            [(8, 0.0, 0.0), (11, 1.0, 0.0), (29, 1.0, 0.1), (-17, 0.6, 0.3)]
        {
            let nodes = json!({
                "bend": { "type": "gradient_noise", "frequency": 3 },
                "offset": { "type": "math", "op": "multiply", "a": "@bend", "b": bend },
                "it": { "type": "voronoi", "frequency": frequency, "jitter": jitter, "speed": speed, "offset": "@offset" },
            });
            assert_density_changes_nothing(domain, &nodes, &wires);
        }
    }
}

#[test]
fn tables_of_corners() {
    let noises = [
        json!({ "type": "gradient_noise", "frequency": 7 }),
        json!({ "type": "gradient_noise", "frequency": [-9, 20], "speed": 0.4 }),
        json!({ "type": "value_noise", "frequency": 5 }),
        json!({ "type": "value_noise", "frequency": 12, "interpolation": "linear" }),
    ];
    for (noise, domain) in noises.iter().flat_map(|noise| [(noise, "tile"), (noise, "plane")]) {
        let nodes = json!({
            "noise": noise,
            "layers": { "type": "fractal", "source": "@noise", "octaves": 4 },
            "bend": { "type": "simplex_noise", "frequency": 4 },
            "it": { "type": "warp", "source": "@layers", "offset": ["@bend", "@bend"], "amount": 0.2 },
            "bumps": { "type": "normal", "height": "@it", "strength": 0.02 },
        });
        assert_density_changes_nothing(domain, &nodes, &["it"]);
        assert_density_changes_nothing(domain, &nodes, &["it", "bumps"]);
    }
}

#[test]
fn skipped_copies() {
    for mode in ["max", "add", "over"] {
        let nodes = json!({
            "noise": { "type": "gradient_noise", "frequency": 3 },
            "signed": { "type": "remap", "value": "@noise", "to": [-1, 1] },
            "disc": { "type": "circle", "softness": 0.1 },
            "it": { "type": "scatter", "source": "@signed", "mask": "@disc.mask", "mode": mode, "density": 0.7 },
            "bumps": { "type": "normal", "height": "@it", "strength": 0.02 },
        });
        assert_density_changes_nothing("tile", &nodes, &["it", "it.mask", "it.id", "bumps"]);
    }
}

#[test]
fn a_volume_is_its_slices() {
    let file = json!({
        "matgraph": 2, "domain": "volume",
        "nodes": {
            "noise": { "type": "gradient_noise", "frequency": 2 },
            "layers": { "type": "fractal", "source": "@noise", "octaves": 6 },
            "ground": { "type": "value_noise", "frequency": [5, 0, 5], "interpolation": "cubic" },
            "both": { "type": "math", "op": "max", "a": "@layers", "b": "@ground" },
        },
        "outputs": { "height": "@both" },
    });
    let sampler = exact(&file);
    // Blocks of four rows straddle these slices.
    for rows in [1, 3, 17] {
        let whole = Grid { x: Axis::pixels(33), y: Axis::pixels(rows), z: Axis::pixels(37) };
        let slices =
            (0..37).flat_map(|slice| bake(&sampler, &Grid { z: whole.z.part(slice, 1), ..whole }));
        assert!(bake(&sampler, &whole).into_iter().eq(slices), "{rows} rows");
    }
}

/// More values wait at once here than a chain has slots.
#[test]
fn a_wide_graph_has_the_values_of_its_formula() {
    const TERMS: usize = 400;
    let mut nodes = json!({ "at": { "type": "position" }, "u": { "type": "math", "op": "multiply", "a": "@at.x", "b": "@at.y" } });
    for index in 0..TERMS {
        let [before, after] =
            [index.wrapping_sub(1), index + 1].map(|it| (it < TERMS).then_some(it));
        let from = |prefix: &str, other: Option<usize>, or: Value| {
            other.map_or(or, |it| json!(format!("@{prefix}{it}")))
        };
        nodes[format!("up{index}")] =
            json!({ "type": "math", "op": "add", "a": from("up", before, json!("@u")), "b": 0.25 });
        nodes[format!("down{index}")] = json!({ "type": "math", "op": "subtract", "a": format!("@up{index}"), "b": from("down", after, json!(0)) });
    }
    let sampler = exact(
        &json!({ "matgraph": 2, "domain": "plane", "nodes": nodes, "outputs": { "sum": "@down1" } }),
    );
    let grid = Grid::image(32, 8);
    for (index, found) in bake(&sampler, &grid).into_iter().enumerate() {
        // An odd number of terms that rise by a quarter, with alternating signs, leaves the middle one.
        let expected = grid.x.position(index % 32) * grid.y.position(index / 32)
            + 0.25 * (TERMS / 2 + 1) as f32;
        assert_eq!(found, expected);
    }
}

#[test]
fn a_noise_can_warp_another_along_one_axis() {
    let nodes = json!({
        "noise": { "type": "value_noise", "frequency": 1 },
        "bend": { "type": "simplex_noise" },
        "it": { "type": "warp", "source": "@noise", "offset": [0, "@bend"], "amount": 0.1 },
    });
    assert_density_changes_nothing("plane", &nodes, &["it"]);
}

#[test]
fn a_sample_that_overflows_leaves_its_neighbours_alone() {
    let nodes = json!({
        "specks": { "type": "hash", "frequency": 512 },
        "rare": { "type": "threshold", "value": "@specks", "level": 0.97 },
        "large": { "type": "math", "op": "multiply", "a": "@rare", "b": 3e38 },
        "infinite": { "type": "math", "op": "multiply", "a": "@large", "b": "@large" },
        "undefined": { "type": "math", "op": "multiply", "a": "@infinite", "b": "@specks" },
        "offset": { "type": "math", "op": "subtract", "a": "@infinite", "b": "@undefined" },
        "noise": { "type": "gradient_noise", "frequency": 60 },
        "it": { "type": "warp", "source": "@noise", "offset": "@offset" },
        "cells": { "type": "voronoi", "frequency": 40, "offset": "@offset" },
    });
    assert_density_changes_nothing("plane", &nodes, &["it", "cells"]);
}
