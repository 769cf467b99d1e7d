//! What analytic antialiasing smooths, and what it must leave exact. That it makes nothing worse is
//! tested in `crates/conformance/tests/antialiasing.rs`.

use matgraph::{Grid, Sampler};
use serde_json::{Value, json};

use crate::support::*;

/// The mean of `factor`² exact samples in each pixel.
fn supersampled(sampler: &Sampler, size: usize, factor: usize) -> Vec<f32> {
    let (fine, side) = (image(sampler, size * factor), size * factor);
    let mut means = vec![0.0; fine.len() / (factor * factor)];
    for (index, value) in fine.iter().enumerate() {
        means[index / side / factor * size + index % side / factor] +=
            value / (factor * factor) as f32;
    }
    means
}

/// The mean errors with antialiasing and without, and how far antialiasing moves the mean.
fn errors(file: &Value, size: usize) -> [f64; 3] {
    let (truth, smooth) = (supersampled(&exact(file), size, 16), image(&filtered(file), size));
    let rough = image(&exact(file), size);
    [mean_error(&smooth, &truth), mean_error(&rough, &truth), mean(&smooth) - mean(&truth)]
}

fn octaves(kind: &str, count: u8) -> Value {
    let nodes = json!({
        "noise": { "type": kind },
        "out": { "type": "fractal", "source": "@noise", "octaves": count },
        "bumps": { "type": "normal", "height": "@out", "strength": 0.01 },
    });
    file("tile", nodes)
}

#[test]
fn the_normal_of_ten_octaves_has_under_half_the_error() {
    for kind in ["gradient_noise", "value_noise", "simplex_noise"] {
        for size in [97, 100] {
            let [with, without, _] = errors(&showing(octaves(kind, 10), "@bumps"), size);
            println!(
                "{kind} at {size}: {with:.5} against {without:.5}, a ratio of {:.3}",
                with / without
            );
            assert!(with < without / 2.0, "{kind} at {size}: {with} against {without}");
        }
        let [_, _, shift] = errors(&octaves(kind, 10), 100);
        assert!(shift.abs() < 5e-4, "{kind}: the mean height moves by {shift}");
    }
}

#[test]
fn twelve_octaves_are_near_the_supersample() {
    for kind in ["gradient_noise", "value_noise", "simplex_noise"] {
        let mut file = octaves(kind, 12);
        // A lacunarity of 2 would put the finest octaves' corners on the supersample's points.
        file["nodes"]["out"]["lacunarity"] = 1.93.into();
        let [with, without, shift] = errors(&file, 64);
        assert!(with < without && shift.abs() < 0.002, "{kind}: {with}, {without}, {shift}");
    }
}

#[test]
fn slopes_fade_through_curves_and_blended_normals() {
    let mut file = octaves("gradient_noise", 10);
    let more = json!({
        "ridges": { "type": "fractal", "source": "@noise", "octaves": 10, "mode": "ridged" },
        "peaks": { "type": "levels", "value": "@ridges", "black": 0.3, "gamma": 0.6 },
        "crags": { "type": "normal", "height": "@peaks", "strength": 0.003 },
        "both": { "type": "normal_blend", "a": "@bumps", "b": "@crags" },
    });
    file["nodes"].as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    for wire in ["@crags", "@both"] {
        let [with, without, _] = errors(&showing(file.clone(), wire), 97);
        assert!(with < without / 2.0, "{wire}: {with} against {without}");
    }
}

#[test]
fn hairlines_are_near_the_supersample_and_no_darker() {
    let line = json!({ "type": "line", "start": [0.1, 0.2], "end": [0.9, 0.73], "width": 0.004 });
    let cases = [
        (line, "@out.mask"),
        (json!({ "type": "bricks", "rows": 10, "columns": 5, "mortar": 0.004 }), "@out.mask"),
        (
            json!({ "type": "bricks", "rows": 10, "columns": 5, "mortar": 0.003, "bevel": 0.002 }),
            "@out",
        ),
        (json!({ "type": "hexagons", "mortar": 0.004 }), "@out.mask"),
    ];
    for (node, wire) in cases {
        let file = showing(file("tile", json!({ "out": node })), wire);
        let [with, without, shift] = errors(&file, 64);
        let covered = mean(&image(&exact(&file), 1024));
        let share = shift / covered.min(1.0 - covered);
        assert!(with < without / 3.0 && share.abs() < 0.1, "{node}: {with}, {without}, {share}");
    }
}

#[test]
fn curves_ids_and_hashes_get_exact_values() {
    let sources = [
        json!({ "type": "hash", "frequency": 10 }),
        json!({ "type": "wave", "frequency": [5, 2], "shape": "saw" }),
        json!({ "type": "wave", "frequency": [50, 0] }),
        json!({ "type": "gradient_noise", "frequency": 57 }),
        json!({ "type": "bricks" }),
    ];
    let users = [
        json!({ "type": "random", "id": "@in", "max": [1, 1, 1] }),
        json!({ "type": "ramp", "value": "@in", "stops": [[0, "#000"], [0.5, "#fff"], [1, "#000"]] }),
        json!({ "type": "hsv", "hue": "@in" }),
        json!({ "type": "reseed", "source": "@plain", "id": "@in" }),
        json!({ "type": "levels", "value": "@in", "black": 0.6, "white": 0.8 }),
        json!({ "type": "math", "op": "pow", "a": "@in", "b": 20 }),
        json!({ "type": "math", "op": "multiply", "a": "@in", "b": "@in" }),
        json!({ "type": "warp", "source": "@plain", "offset": "@in" }),
    ];
    for (source, user) in sources.iter().flat_map(|it| users.iter().map(move |user| (it, user))) {
        let plain = json!({ "type": "value_noise", "frequency": 2 });
        let file = file("tile", json!({ "in": source, "plain": plain, "out": user }));
        let error = mean_error(&image(&filtered(&file), 61), &image(&exact(&file), 61));
        assert!(error < 1e-6, "{source} into {user}: {error}");
    }
}

#[test]
fn a_hard_mask_through_a_curve_mixes_its_two_sides() {
    let stops = json!([[0, [0, 0, 1]], [0.5, [1, 1, 0]], [1, [1, 0, 0]]]);
    let ramp = json!({ "type": "ramp", "value": "@disc.mask", "stops": stops });
    let file = file("tile", json!({ "disc": { "type": "circle" }, "out": ramp }));
    let colors = image(&filtered(&file), 64);
    let [red, green, blue] = [0, 1, 2].map(|part| &colors[part * 64 * 64..][..64 * 64]);
    assert!(green.iter().all(|&green| green == 0.0), "the middle stop shows");
    assert_near(&blue.iter().map(|blue| 1.0 - blue).collect::<Vec<_>>(), red, 1e-6);
    let [with, without, _] = errors(&file, 64);
    assert!(with < without / 4.0, "{with} against {without}");
}

#[test]
fn edges_stay_smooth_through_mixes_and_sums() {
    let cases = [
        json!({ "type": "blend", "a": "@noise", "b": "#c04020", "t": "@disc.mask" }),
        json!({ "type": "blend", "a": "@noise", "b": 1, "t": "@high" }),
        json!({ "type": "blend", "a": 0, "b": "@wall.id", "t": "@wall.mask" }),
        json!({ "type": "blend", "a": "@wall.mask", "b": "@disc.mask", "mode": "screen" }),
        // Two levels of one height, and one mask twice.
        json!({ "type": "blend", "a": "@low", "b": 0.3, "t": "@high" }),
        json!({ "type": "blend", "a": 1, "b": "@cut", "t": "@disc.mask" }),
        json!({ "type": "math", "op": "max", "a": "@disc.mask", "b": "@high" }),
        json!({ "type": "remap", "value": "@cut", "to": [1, 0] }),
        json!({ "type": "ramp", "value": "@noise", "stops": [[0, 0], [0.4, 1], [0.6, 0.2]], "interpolation": "constant" }),
        json!({ "type": "transform", "source": "@cut", "rotate": 90 }),
        json!({ "type": "scatter", "source": "@disc.mask", "frequency": 3, "size": 0.7, "random_value": 0.5 }),
        json!({ "type": "scatter", "source": "@cut", "mask": "@disc.mask", "frequency": 3, "size": 0.7, "mode": "over" }),
    ];
    for out in cases {
        let nodes = json!({
            "noise": { "type": "gradient_noise", "frequency": 3 },
            "low": { "type": "threshold", "value": "@noise", "level": 0.4 },
            "high": { "type": "threshold", "value": "@noise", "level": 0.6 },
            "disc": { "type": "circle" },
            "wall": { "type": "bricks", "mortar": 0.02 },
            "cut": { "type": "math", "op": "multiply", "a": "@noise", "b": "@disc.mask" },
            "out": out,
        });
        let [with, without, _] = errors(&file("tile", nodes), 75);
        assert!(with < without / 3.0, "{out}: {with} against {without}");
    }
}

#[test]
fn edges_that_coincide_leave_no_outline() {
    let nodes = json!({
        "disc": { "type": "circle" },
        "outside": { "type": "threshold", "value": "@disc.distance", "level": 0 },
        "out": { "type": "math", "op": "multiply", "a": "@disc.mask", "b": "@outside" },
    });
    assert_eq!(mean(&image(&filtered(&file("tile", nodes)), 64)), 0.0);
}

#[test]
fn repeated_discs_keep_their_area_at_any_size() {
    let nodes = json!({
        "disc": { "type": "circle", "radius": 0.2 },
        "out": { "type": "repeat", "source": "@disc.mask", "count": 128 },
    });
    let sampler = filtered(&file("tile", nodes));
    for size in [16, 64, 128, 333, 1024] {
        let found = mean(&image(&sampler, size));
        assert!((found - 0.04 * std::f64::consts::PI).abs() < 0.002, "{found} at {size}");
    }
}

#[test]
fn cracks_keep_their_width() {
    let cracks = |level: f64| {
        let out = json!({ "type": "threshold", "value": "@cells.edge", "level": level });
        file("tile", json!({ "cells": { "type": "voronoi" }, "out": out }))
    };
    let truth = 1.0 - mean(&image(&exact(&cracks(0.01)), 1024));
    for size in [64, 256] {
        let found = 1.0 - mean(&image(&filtered(&cracks(0.01)), size));
        // Three standard errors of as many independent samples.
        let noise = 3.0 * truth.sqrt() / size as f64;
        assert!((found - truth).abs() < noise, "{found}, not {truth}, at {size}");
        assert_eq!(mean(&image(&filtered(&cracks(0.0)), size)), 1.0);
    }
}

#[test]
fn a_long_pixel_is_filtered_over_its_whole_length() {
    let file = file("tile", json!({ "out": { "type": "wave", "frequency": [0, 48] } }));
    let contrast = 2.0 * deviation(&bake(&filtered(&file), &Grid::image(1024, 64)));
    // A box filter ¾ of a wave wide keeps sin(¾π)/(¾π) of a sine's 1/√2.
    assert!((contrast - 0.212).abs() < 0.01, "{contrast}");
}

#[test]
fn hard_edges_soften_over_one_pixel() {
    let edges = [
        json!({ "type": "smooth", "value": "@shifted", "curve": "step" }),
        json!({ "type": "math", "op": "greater", "a": "@shifted", "b": 0.5 }),
        json!({ "type": "ramp", "value": "@shifted", "stops": [[0.5, 0], [0.5, 1]] }),
        json!({ "type": "levels", "value": "@shifted", "black": 0.5, "white": 0.5 }),
        json!({ "type": "remap", "value": "@shifted", "from": [0.5, 0.5] }),
        json!({ "type": "height_blend", "height_b": "@shifted", "softness": 0 }),
        json!({ "type": "terrace", "value": "@shifted", "steps": 1, "softness": 0 }),
    ];
    for out in edges {
        // The edge lies a quarter of the way into pixel 4.
        let nodes = json!({
            "at": { "type": "position" },
            "shifted": { "type": "math", "op": "subtract", "a": "@at.x", "b": 0.031_25 },
            "out": out,
        });
        let row = bake(&filtered(&file("plane", nodes)), &Grid::image(8, 1));
        assert_eq!((&row[..4], &row[5..]), (&[0.0; 4][..], &[1.0; 3][..]), "{out}");
        assert_near(&row[4..5], &[0.75], 1e-5);
    }
}

#[test]
fn shapes_and_cells_have_soft_edges() {
    let cases = [
        (json!({ "type": "circle" }), "@out.mask"),
        (json!({ "type": "star" }), "@out.mask"),
        (json!({ "type": "rounded_box" }), "@out.mask"),
        (json!({ "type": "hash", "frequency": 7 }), "@out"),
        (json!({ "type": "value_noise", "frequency": 7, "interpolation": "step" }), "@out"),
        (json!({ "type": "wave", "frequency": [5, 2], "shape": "square" }), "@out"),
        (json!({ "type": "wave", "frequency": [5, 2], "shape": "saw" }), "@out"),
    ];
    for (node, wire) in cases {
        let [with, without, _] = errors(&showing(file("tile", json!({ "out": node })), wire), 50);
        assert!(with < without / 4.0, "{node}: {with} against {without}");
    }
}

#[test]
fn softening_a_hard_edge_adds_no_slope() {
    let cases = [
        (json!({ "type": "smooth", "value": "@noise", "curve": "step" }), "value"),
        (json!({ "type": "ramp", "value": "@noise", "stops": [[0.5, 0], [0.5, 1]] }), "value"),
        (json!({ "type": "terrace", "value": "@noise", "softness": 0 }), "value"),
        (json!({ "type": "hash", "frequency": 7 }), "value"),
        (json!({ "type": "wave", "frequency": [5, 2], "shape": "square" }), "value"),
        (json!({ "type": "wave", "frequency": [5, 2], "shape": "saw" }), "value"),
        (json!({ "type": "circle" }), "mask"),
        (json!({ "type": "line", "width": 0.004 }), "mask"),
        (json!({ "type": "hexagons", "mortar": 0.004 }), "mask"),
        (json!({ "type": "weave" }), "direction"),
    ];
    for (node, output) in cases {
        let out = json!({ "type": "normal", "height": format!("@steps.{output}") });
        let file =
            file("tile", json!({ "noise": { "type": "value_noise" }, "steps": node, "out": out }));
        let error = mean_error(&image(&filtered(&file), 51), &image(&exact(&file), 51));
        assert!(error < 1e-6, "{node}: {error}");
    }
}

#[test]
fn the_footprint_follows_transforms_and_warps() {
    let shrinking = [
        json!({ "type": "transform", "source": "@noise", "scale": 0.125, "translate": -0.4375 }),
        json!({ "type": "warp", "source": "@noise", "offset": "@at", "amount": 7 }),
    ];
    let noise = |frequency: u8| json!({ "type": "gradient_noise", "frequency": frequency });
    let fine = file("plane", json!({ "out": noise(64) }));
    let expected = image(&filtered(&fine), 64);
    assert!(mean_error(&expected, &image(&exact(&fine), 64)) > 0.02, "nothing is filtered");
    for out in shrinking {
        let nodes = json!({ "at": { "type": "position" }, "noise": noise(8), "out": out });
        assert_near(&image(&filtered(&file("plane", nodes)), 64), &expected, 1e-4);
    }
}

#[test]
fn detail_that_pixels_can_show_is_untouched() {
    for kind in ["gradient_noise", "value_noise", "simplex_noise", "voronoi", "wave"] {
        let file = file("tile", json!({ "out": { "type": kind } }));
        assert_near(&image(&filtered(&file), 128), &image(&exact(&file), 128), 1e-6);
    }
}

/// Each generator, with the outputs that fade.
fn generators() -> Vec<(Value, &'static [&'static str])> {
    let mut all: Vec<(Value, &[&str])> = Vec::new();
    all.extend(
        ["hash", "gradient_noise", "simplex_noise"]
            .map(|it| (json!({ "type": it }), &["value"][..])),
    );
    for curve in ["step", "linear", "smooth", "smoother", "catmull_rom", "b_spline", "cubic"] {
        all.push((json!({ "type": "value_noise", "interpolation": curve }), &["value"]));
    }
    for shape in ["sine", "triangle", "saw", "square"] {
        all.push((json!({ "type": "wave", "shape": shape }), &["value"]));
    }
    for metric in ["euclidean", "manhattan", "chebyshev"] {
        for jitter in [0.0, 0.3, 0.7, 1.0] {
            let node = json!({ "type": "voronoi", "metric": metric, "jitter": jitter });
            all.push((node, &["distance", "second", "edge", "id"]));
        }
    }
    for pattern in ["running_bond", "stack", "herringbone", "basket_weave"] {
        all.push((json!({ "type": "bricks", "pattern": pattern }), &["height", "mask"]));
    }
    all.push((json!({ "type": "hexagons" }), &["height", "mask"]));
    for pattern in ["plain", "twill"] {
        for width in [0.3, 0.6, 0.85, 1.0] {
            let node = json!({ "type": "weave", "pattern": pattern, "width": width });
            all.push((node, &["height", "direction"]));
        }
    }
    all
}

#[test]
fn a_generator_far_finer_than_a_pixel_is_its_mean() {
    let mut faults = Vec::new();
    for domain in ["plane", "volume"] {
        for (node, outputs) in generators() {
            for output in outputs {
                let file = showing(file(domain, json!({ "out": node })), &format!("@out.{output}"));
                let (values, faded) =
                    (scattered(exact(&file), 200_000, 0.0), scattered(filtered(&file), 64, 3.0));
                let (truth, found) = (mean(&values), mean(&faded));
                if (found - truth).abs() > 0.005 || deviation(&faded) > 0.001 {
                    faults.push(format!("{node}.{output} in {domain}: {found}, not {truth}"));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_soft_threshold_costs_no_gradient_whatever_its_level() {
    let extra_cost = |softness: f64| {
        let nodes = json!({
            "at": { "type": "position" },
            "out": { "type": "threshold", "value": "@at.x", "level": "@at.y", "softness": softness }
        });
        let file = file("plane", nodes);
        filtered(&file).program().cost().saturating_sub(exact(&file).program().cost())
    };
    assert!(extra_cost(0.2) == 0 && extra_cost(0.0) > 0);
}
