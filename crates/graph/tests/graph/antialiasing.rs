//! An antialiased bake is near the mean over each pixel.

use matgraph::{Graph, Grid, Options, Sampler};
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
fn twelve_octaves_are_near_the_supersample_in_every_mode() {
    for kind in ["gradient_noise", "value_noise", "simplex_noise"] {
        for mode in ["fbm", "ridged", "billow"] {
            let mut file = octaves(kind, 12);
            file["nodes"]["out"]["mode"] = mode.into();
            // A lacunarity of 2 would put the finest octaves' corners on the supersample's points.
            file["nodes"]["out"]["lacunarity"] = 1.93.into();
            let [with, without, shift] = errors(&file, 64);
            println!("{kind} {mode}: {with:.5} against {without:.5}, shifted by {shift:.5}");
            assert!(
                with < without && shift.abs() < 0.006,
                "{kind} {mode}: {with}, {without}, {shift}"
            );
        }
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
fn hairlines_made_by_a_power_keep_their_brightness() {
    let nodes = json!({
        "wave": { "type": "wave", "frequency": [50, 0] },
        "out": { "type": "math", "op": "pow", "a": "@wave", "b": 20 },
    });
    // The mean of sin⁴⁰ is C(40, 20) / 2⁴⁰.
    for size in [16, 64, 128, 512] {
        let found = mean(&image(&filtered(&file("tile", nodes.clone())), size));
        assert!((found / 0.1254 - 1.0).abs() < 0.2, "{found} at {size}");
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
        // A terrace eases its riser.
        assert_near(&row[4..5], &[0.75], if out["type"] == "terrace" { 0.1 } else { 1e-5 });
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
    let fine = file("plane", json!({ "out": noise(40) }));
    let expected = image(&filtered(&fine), 64);
    assert!(mean_error(&expected, &image(&exact(&fine), 64)) > 0.02, "nothing is filtered");
    for out in shrinking {
        let nodes = json!({ "at": { "type": "position" }, "noise": noise(5), "out": out });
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
fn no_example_is_made_worse() {
    const SIZE: usize = 100;
    let mut faults = Vec::new();
    for (path, text) in examples() {
        let graph: Graph = text.parse().unwrap();
        let [exact, filtered] = [false, true].map(|antialias| {
            Sampler::new(&graph.compile(&Options { antialias, ..Options::default() }).unwrap())
        });
        let truth = supersampled(&exact, SIZE, 8);
        let images = [image(&filtered, SIZE), image(&exact, SIZE)];
        for output in exact.program().outputs() {
            let values = output.channels.start * SIZE * SIZE..output.channels.end * SIZE * SIZE;
            let [with, without] =
                images.each_ref().map(|it| mean_error(&it[values.clone()], &truth[values.clone()]));
            // A tenth of an 8-bit step is not to be seen.
            if with > without + 0.1 / 255.0 {
                faults.push(format!("{path:?}, `{}`: {with} against {without}", output.name));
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
