//! Faults that users report of other noise libraries and material editors.

use matgraph::{Grid, Options, Sampler};
use serde_json::{Value, json};

use crate::support::*;

fn noises() -> Vec<Value> {
    let values = ["smooth", "smoother", "catmull_rom", "b_spline", "cubic"]
        .map(|curve| json!({ "type": "value_noise", "interpolation": curve }));
    let others = ["gradient_noise", "simplex_noise", "voronoi"].map(|kind| json!({ "type": kind }));
    values.into_iter().chain(others).collect()
}

fn with(mut node: Value, key: &str, value: impl Into<Value>) -> Value {
    node[key] = value.into();
    node
}

#[test]
fn only_smoother_and_b_spline_have_continuous_curvature() {
    for (domain, axis) in [("tile", 0), ("plane", 1), ("volume", 2)] {
        let name = ["x", "y", "z"][axis];
        let greatest_jump = |interpolation| {
            let nodes = json!({
                "noise": { "type": "value_noise", "frequency": 4, "interpolation": interpolation },
                "slope": { "type": "derivative", "value": "@noise" },
                "out": { "type": "derivative", "value": format!("@slope.{name}") },
            });
            let sampler = exact(&showing(file(domain, nodes), &format!("@out.{name}")));
            let curvature = |at: f32| {
                let mut position = [0.3, 0.6, 0.1];
                position[axis] = at;
                point(&sampler, &position[..sampler.program().domain().dimensions()])[0] / 16.0
            };
            let edges = (-4..=4).map(|edge| edge as f32 / 4.0);
            edges.map(|at| (curvature(at + 1e-6) - curvature(at - 1e-6)).abs()).fold(0.0, f32::max)
        };
        for curve in ["smoother", "b_spline"] {
            assert!(greatest_jump(curve) < 1e-3, "`{curve}` in {domain}");
        }
        for curve in ["smooth", "catmull_rom", "cubic"] {
            assert!(greatest_jump(curve) > 0.3, "`{curve}` in {domain}");
        }
    }
}

#[test]
fn noise_does_not_decay_far_out() {
    for noise in noises() {
        let sampler = exact(&file("plane", json!({ "out": with(noise.clone(), "frequency", 1) })));
        let histogram = |first: f64| {
            // The samples fall on every sixteenth of a cell, which is all that floats hold at 1e6.
            let (values, mut shares) =
                (bake(&sampler, &square(first + 0.0625, 0.8125, 256)), [0.0; 8]);
            values
                .iter()
                .for_each(|value| shares[((value * 8.0) as usize).min(7)] += 1.0 / 65536.0);
            shares
        };
        for first in [1e4, 1e6, -1e6] {
            assert_near(&histogram(first), &histogram(0.0), 0.01);
        }
    }
}

#[test]
fn a_loop_is_the_same_after_an_hour_and_has_no_jump() {
    for source in noises().into_iter().chain([json!({ "type": "wave" }), json!({ "type": "hash" })])
    {
        let nodes = json!({
            "source": with(source.clone(), "speed", 0.6),
            "out": { "type": "fractal", "source": "@source", "octaves": 3, "time_lacunarity": 1.7 },
        });
        let sampler = exact(&with(file("tile", nodes), "loop", 4));
        let frame = |time| image(&at_time(sampler.clone(), time), 32);
        assert!(frame(0.0) == frame(4.0) && frame(0.0) == frame(3600.0), "{source}");
        assert!(frame(0.25) == frame(36_000_000.25) && frame(3.0) == frame(-1.0), "{source}");
        assert_near(&frame(3.9999), &frame(0.0), 2e-3);
        assert!(mean_error(&frame(0.0), &frame(1.0)) > 0.02, "{source} stands still");
    }
}

#[test]
fn animation_never_rests_everywhere_at_once() {
    let sampler = exact(&file(
        "tile",
        json!({ "out": { "type": "value_noise", "frequency": 16, "speed": 1 } }),
    ));
    let frame = |step: u8| image(&at_time(sampler.clone(), f64::from(step) / 32.0), 64);
    let motion = (0..32).map(|step| mean_error(&frame(step), &frame(step + 1)));
    let (least, most) = (motion.clone().fold(1.0, f64::min), motion.fold(0.0, f64::max));
    assert!(least > most / 2.0, "the motion runs from {least} to {most}");
}

#[test]
fn a_tile_is_no_cross_fade_and_has_no_seam() {
    for noise in noises() {
        let nodes = json!({
            "noise": with(noise.clone(), "frequency", 31.7),
            "out": { "type": "fractal", "source": "@noise", "octaves": 2, "lacunarity": 1.87 },
        });
        let [tile, plane] =
            ["tile", "plane"].map(|it| deviation(&image(&exact(&file(it, nodes.clone())), 256)));
        assert!((tile / plane - 1.0).abs() < 0.08, "{noise}: {tile} in a tile, {plane} in a plane");

        let options = Options { gradient: true, ..Options::default() };
        let sampler = Sampler::new(&graph(&file("tile", nodes)).compile(&options).unwrap());
        for along in (0..16).map(|step| 0.013 + step as f32 / 16.0) {
            for [before, after] in
                [[[1.0 - 1e-7, along], [0.0, along]], [[along, 1.0 - 1e-7], [along, 0.0]]]
            {
                let (before, after) = (point(&sampler, &before), point(&sampler, &after));
                assert_near(&before[..1], &after[..1], 1e-4);
                assert_near(&before[1..], &after[1..], 0.02);
            }
        }
    }
}

#[test]
fn an_octave_does_not_repeat_inside_the_tile() {
    let nodes = json!({ "cells": { "type": "hash" }, "out": { "type": "transform", "source": "@cells", "scale": 0.25 } });
    let mut values = image(&exact(&file("tile", nodes)), 32);
    values.sort_by(f32::total_cmp);
    values.dedup();
    assert_eq!(values.len(), 32 * 32);
}

#[test]
fn a_brick_keeps_its_id_across_the_edge() {
    for pattern in ["running_bond", "stack", "herringbone", "basket_weave"] {
        let nodes = json!({
            "wall": { "type": "bricks", "rows": 5, "columns": 3, "stagger": 0.3, "pattern": pattern },
            "noise": { "type": "gradient_noise" },
            "out": { "type": "warp", "source": "@wall.id", "offset": "@noise" },
        });
        let (sampler, grid) = (exact(&file("tile", nodes)), Grid::image(32, 32));
        for (across, down) in [(32, 0), (0, -32)] {
            let moved = Grid { x: grid.x.part(across, 32), y: grid.y.part(down, 32), ..grid };
            assert!(bake(&sampler, &grid) == bake(&sampler, &moved), "{pattern}");
        }
    }
}

#[test]
fn default_bricks_have_a_bevel_that_shows_in_the_normal() {
    let nodes =
        json!({ "wall": { "type": "bricks" }, "out": { "type": "normal", "height": "@wall" } });
    for sampler in [exact, filtered].map(|make| make(&file("tile", nodes.clone()))) {
        let upward = &image(&sampler, 256)[2 << 16..];
        let tilted = upward.iter().filter(|&&z| z < 0.8).count() as f32 / 65536.0;
        assert!((0.1..0.4).contains(&tilted), "{tilted} of the wall is tilted");
    }
}

#[test]
fn a_dome_is_green_above_and_red_on_the_right_however_it_is_turned() {
    for rotate in [0, 90, 137] {
        let nodes = json!({
            "ball": { "type": "radial_gradient" },
            "bumps": { "type": "normal", "height": "@ball.dome", "strength": 0.5 },
            "out": { "type": "transform", "source": "@bumps", "rotate": rotate },
        });
        let sampler = exact(&file("plane", nodes));
        assert_near(&point(&sampler, &[0.5, 0.2]), &[0.0, 0.6, 0.8], 1e-5);
        assert_near(&point(&sampler, &[0.8, 0.5]), &[0.6, 0.0, 0.8], 1e-5);
    }
}

#[test]
fn a_turned_derivative_is_the_same_picture_turned() {
    let nodes = json!({
        "rise": { "type": "linear_gradient" },
        "slope": { "type": "derivative", "value": "@rise" },
        "out": { "type": "transform", "source": "@slope", "rotate": 90, "scale": 2 },
    });
    assert_near(&point(&exact(&file("plane", nodes)), &[0.4, 0.3]), &[1.0, 0.0], 1e-6);
}

#[test]
fn a_normal_on_a_surface_is_in_that_surfaces_frame() {
    let nodes = json!({
        "rise": { "type": "linear_gradient", "end": [0, 0, 1] },
        "out": { "type": "normal", "height": "@rise", "strength": 0.75 },
    });
    let options = Options { on_surface: true, ..Options::default() };
    let sampler = Sampler::new(&graph(&file("volume", nodes)).compile(&options).unwrap());
    let (position, x, y, z) = ([0.5; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]);
    assert_near(&point(&sampler, &[position, z, y].concat()), &[-0.6, 0.0, 0.8], 1e-6);
    assert_near(&point(&sampler, &[position, x, z].concat()), &[0.0, 0.6, 0.8], 1e-6);
    assert_near(&point(&sampler, &[position, x, y].concat()), &[0.0, 0.0, 1.0], 1e-6);
}

#[test]
fn a_ramp_has_no_terraces() {
    let nodes = json!({
        "rise": { "type": "linear_gradient" },
        "out": { "type": "ramp", "value": "@rise", "stops": [[0, 0], [1, 1]] },
    });
    let expected: Vec<f32> = (0..4096).map(|pixel| (pixel as f32 + 0.5) / 4096.0).collect();
    assert_eq!(bake(&filtered(&file("plane", nodes)), &Grid::image(4096, 1)), expected);
}

#[test]
fn hexadecimal_colours_are_srgb_and_arrays_are_linear() {
    let outputs = json!({ "albedo": "#bcbcbc80", "emission": [0.5, 0.5, 0.5] });
    let sampler = exact(&with(file("tile", json!({})), "outputs", outputs));
    assert_near(
        &point(&sampler, &[0.0, 0.0]),
        &[0.5029, 0.5029, 0.5029, 0.502, 0.5, 0.5, 0.5],
        1e-4,
    );
}

/// A failure here means that saved graphs will look different.
#[test]
fn the_look_is_frozen() {
    let cases = [
        ("hash", [0.45768, 0.66469, 0.51243]),
        ("value_noise", [0.34003, 0.38951, 0.32756]),
        ("gradient_noise", [0.53736, 0.39872, 0.58851]),
        ("simplex_noise", [0.53059, 0.28564, 0.59367]),
        ("voronoi", [0.54453, 0.15718, 0.67165]),
        ("bricks.id", [0.46604, 0.13477, 0.13477]),
        ("hexagons.id", [0.78089, 0.34691, 0.34691]),
        ("weave", [0.75479, 0.75479, 0.75479]),
    ];
    for (wire, expected) in cases {
        let (kind, output) = wire.split_at(wire.find('.').unwrap_or(wire.len()));
        let nodes = json!({
            "source": { "type": kind },
            "out": { "type": "fractal", "source": format!("@source{output}") },
        });
        let found = [("tile", 2), ("plane", 2), ("volume", 3)].map(|(domain, axes)| {
            point(
                &exact(&with(file(domain, nodes.clone()), "matgraph", 1)),
                &[-0.33, 1.71, 0.27][..axes],
            )[0]
        });
        assert_near(&found, &expected, 2e-5);
    }
}

#[test]
fn curvature_is_right_on_a_shapes_lines_of_symmetry() {
    let curvature = |shape: Value, height: &str, at: [f32; 2]| {
        let out =
            json!({ "type": "curvature", "height": height, "strength": 0.01, "method": "point" });
        point(&exact(&file("plane", json!({ "shape": shape, "out": out }))), &at)
    };
    // A dome of radius ½ bends by 4 along each axis at its top, and a straight side not at all.
    let top = curvature(json!({ "type": "radial_gradient" }), "@shape.dome", [0.5, 0.5]);
    assert_near(&top, &[0.58], 1e-5);
    let side = curvature(json!({ "type": "polygon", "sides": 3 }), "@shape", [0.5, 0.75]);
    assert_near(&side, &[0.5], 1e-4);
}
