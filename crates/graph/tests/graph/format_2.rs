//! What format 2 means, and that a format 1 file still means what it did. The frozen graphs of the
//! conformance crate hold format 1 to its exact values.

use serde_json::{Value, json};

use crate::support::*;

fn in_format_1(mut file: Value) -> Value {
    file["matgraph"] = 1.into();
    file
}

fn saved(file: &Value) -> Value {
    serde_json::from_str(&graph(file).to_json()).unwrap()
}

fn value_of(node: Value) -> Vec<f32> {
    point(&exact(&file("plane", json!({ "out": node }))), &[0.3, 0.6])
}

#[test]
fn the_upgrade_spells_out_the_old_behaviour() {
    let mut old = in_format_1(file(
        "tile",
        json!({
            "perlin": { "type": "gradient_noise", "seed": 123_456_789 },
            "simplex": { "type": "simplex_noise", "seed": 0.1 },
            "strewn": { "type": "scatter", "mode": "over" },
            "own": { "type": "blend", "pick": 123_456_790 },
            "out": { "type": "builtin.blend" },
        }),
    ));
    old["groups"] = json!({ "blend": {
        "inputs": { "pick": { "default": 16_777_217 } },
        "nodes": { "it": { "type": "scatter", "seed": "$pick" } },
        "outputs": { "value": "@it", "seed": 4_294_967_295_u32 },
    } });
    let new = saved(&old);
    assert_eq!(new["matgraph"], 2);
    assert_eq!(
        new["nodes"],
        json!({
            "perlin": { "type": "gradient_noise", "seed": 123_456_792, "shift": false },
            "simplex": { "type": "simplex_noise", "seed": 0.1, "shift": false },
            "strewn": { "type": "scatter", "mode": "over", "fade": true, "read": "pixel" },
            "own": { "type": "blend", "pick": 123_456_792 },
            "out": { "type": "builtin.blend", "alpha": "channel" },
        })
    );
    assert_eq!(
        new["groups"]["blend"],
        json!({
            "inputs": { "pick": { "default": 16_777_216 } },
            "nodes": { "it": { "type": "scatter", "seed": "$pick", "read": "pixel" } },
            "outputs": { "value": "@it", "seed": 4_294_967_296_u64 },
        })
    );
    assert_eq!(saved(&new), new);
}

#[test]
fn fbm_varies_between_whole_positions_and_between_seeds_at_the_origin() {
    for (kind, domain) in [
        ("gradient_noise", "plane"),
        ("simplex_noise", "plane"),
        ("gradient_noise", "volume"),
        ("simplex_noise", "volume"),
    ] {
        let fbm = |seed: u32| {
            let noise = json!({ "type": kind, "frequency": 6, "seed": seed });
            file(
                domain,
                json!({ "noise": noise, "out": { "type": "fractal", "source": "@noise" } }),
            )
        };
        let spread = |file: &Value, step| deviation(&bake(&exact(file), &square(0.0, step, 32)));
        let (whole, anywhere) = (spread(&fbm(0), 1.0), spread(&fbm(0), 1.013_7));
        assert!(whole > 0.6 * anywhere, "{kind} in {domain}: {whole} against {anywhere}");
        assert!(spread(&in_format_1(fbm(0)), 1.0) < 1e-4, "{kind} in {domain}");

        let origin = |seed| bake(&exact(&fbm(seed)), &square(0.0, 1.0, 1))[0];
        let origins: Vec<f32> = (0..32).map(origin).collect();
        assert!(deviation(&origins) > 0.6 * anywhere, "{kind} in {domain}: {origins:?}");
    }
}

#[test]
fn neighbouring_large_seeds_differ() {
    for seed in [16_777_216, 123_456_789, u32::MAX - 1] {
        for (kind, input) in [("hash", "seed"), ("gradient_noise", "seed"), ("random", "id")] {
            let [this, next] =
                [seed, seed + 1].map(|seed| value_of(json!({ "type": kind, input: seed })));
            assert_ne!(this, next, "{kind} at {seed}");
        }
    }
    // A seed that a float holds is the same seed as a parameter.
    let mut file = file("plane", json!({ "out": { "type": "hash", "seed": "$seed" } }));
    file["parameters"] = json!({ "seed": { "default": 123_456_792 } });
    assert_eq!(
        point(&exact(&file), &[0.3, 0.6]),
        value_of(json!({ "type": "hash", "seed": 123_456_792 }))
    );
}

#[test]
fn blend_composites_colours_with_alpha() {
    let blend = |a: Value, b: Value, t: f64, mode: &str| {
        value_of(json!({ "type": "blend", "a": a, "b": b, "t": t, "mode": mode }))
    };
    assert_eq!(blend("#ff0000ff".into(), "#0000ff00".into(), 1.0, "mix"), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(
        blend("#ff0000ff".into(), "#ffff00ff".into(), 1.0, "difference"),
        [0.0, 1.0, 0.0, 1.0]
    );
    // Half of blue over half of red covers three quarters, of which two are blue.
    let halves = blend(json!([1, 0, 0, 0.5]), json!([0, 0, 1, 1]), 0.5, "mix");
    assert_near(&halves, &[1.0 / 3.0, 0.0, 2.0 / 3.0, 0.75], 1e-6);
    // Over nothing, a mode has nothing to act on.
    assert_eq!(
        blend(json!([0, 0, 0, 0]), json!([1, 0.5, 0, 0.5]), 1.0, "multiply"),
        [1.0, 0.5, 0.0, 0.5]
    );
    assert_eq!(blend(json!([1, 0.5, 0, 1]), 0.5.into(), 1.0, "multiply"), [0.5, 0.25, 0.0, 1.0]);

    let old = json!({ "out": { "type": "blend", "a": "#ff0000ff", "b": "#0000ff00", "t": 1 } });
    assert_eq!(point(&exact(&in_format_1(file("plane", old))), &[0.0; 2]), [0.0, 0.0, 1.0, 0.0]);
}

#[test]
fn blending_in_srgb_gives_an_image_editors_middle_grey() {
    let middle = json!({ "type": "blend", "a": "#202020", "b": "#e0e0e0", "space": "srgb" });
    assert_near(&value_of(middle), &matgraph::Color::parse("#808080").unwrap().linear(), 1e-6);
}

/// Copies of the unit square, one in the middle of each of 4×4 cells, with these inputs.
fn squares(inputs: Value, mut others: Value) -> Value {
    others["out"] = json!({
        "type": "scatter", "source": 1, "frequency": 4, "size": 0.5, "jitter": 0, "random_rotate": 0, "random_size": 0,
    });
    others["out"].as_object_mut().unwrap().extend(inputs.as_object().unwrap().clone());
    file("plane", others)
}

#[test]
fn scatter_keeps_or_drops_whole_copies() {
    // The edge at x = 0.4 runs through the second column of copies, whose centres are at 0.375.
    let left = json!({
        "at": { "type": "position" },
        "left": { "type": "math", "op": "less", "a": "@at.x", "b": 0.4 },
    });
    let file = squares(json!({ "density": "@left" }), left);
    assert_eq!(mean(&image(&exact(&file), 64)), 0.125);
    assert!(mean(&image(&exact(&in_format_1(file)), 64)) < 0.12);
}

#[test]
fn scatter_sizes_a_copy_by_the_slope_at_its_centre() {
    // The slope of x² is 2x, and `slope` gives the sine of its angle.
    let hill = json!({
        "at": { "type": "position" },
        "hill": { "type": "math", "op": "multiply", "a": "@at.x", "b": "@at.x" },
        "steep": { "type": "slope", "height": "@hill", "strength": 1 },
    });
    let file = showing(squares(json!({ "size": "@steep" }), hill), "@out.local.x");
    let sampler = graph(&file).sampler(&matgraph::Options::default().with_gradient()).unwrap();
    // At x = 0.375 the slope is 3/4, so the copy is 3/5 of a cell, or 0.15, wide.
    assert_near(&point(&sampler, &[0.405, 0.39]), &[0.7, 1.0 / 0.15, 0.0], 1e-4);
}

#[test]
fn scatter_over_keeps_colours_whole_and_shows_its_background() {
    let at = |mut inputs: Value, x: f32| {
        (inputs["source"], inputs["mask"]) = (json!([1, 0.5, 0]), 0.25.into());
        point(&exact(&squares(inputs, json!({}))), &[x, 0.125])
    };
    let (on_copy, between, blue) = (0.125, 0.25, [0, 0, 1]);
    assert_eq!(at(json!({ "mode": "over" }), on_copy), [1.0, 0.5, 0.0]);
    assert_eq!(at(json!({ "mode": "over" }), between), [0.0; 3]);
    for mode in ["max", "add", "over"] {
        let inputs = json!({ "mode": mode, "background": blue, "fade": true });
        assert_eq!(at(inputs.clone(), on_copy), [0.25, 0.125, 0.75], "{mode}");
        assert_eq!(at(inputs, between), [0.0, 0.0, 1.0], "{mode}");
    }
}

#[test]
fn a_fractal_stays_in_the_range_that_its_help_states() {
    let range = |mode: &str, to: [i8; 2]| {
        let nodes = json!({
            "noise": { "type": "value_noise" },
            "source": { "type": "remap", "value": "@noise", "to": to },
            "out": { "type": "fractal", "source": "@source", "mode": mode },
        });
        let values = image(&exact(&file("tile", nodes)), 64);
        [f32::min, f32::max].map(|pick| values.iter().copied().reduce(pick).unwrap())
    };
    for (mode, to) in [("fbm", [-1, 1]), ("ridged", [0, 1]), ("billow", [0, 1])] {
        let [low, high] = range(mode, to);
        assert!(low >= to[0].into() && high <= to[1].into(), "{mode}: {low}..{high}");
    }
    assert!(range("ridged", [-1, 1])[0] < -1.0);
    let help = matgraph::nodes::find("fractal").unwrap().outputs[0].help;
    assert!(help.contains("go beyond for any other"), "{help}");
}
