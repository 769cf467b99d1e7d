//! Shapes and turns in a tile, at the sizes and angles that the registry's cases do not reach.

use matgraph::{Domain, Options};
use matgraph_conformance::cases::Batch;
use serde_json::{Value, json};

use crate::checks::{self, require};

fn tile(name: &str) -> Batch {
    Batch::new(name.to_owned(), Domain::Tile)
}

fn add(batch: &mut Batch, name: &str, node: Value) {
    batch.file["nodes"][name] = node;
    batch.file["outputs"][name] = format!("@{name}").into();
}

/// Nothing is warned about, and every output tiles and is what the reference gives.
fn require_seamless(batch: &Batch) {
    assert_eq!(batch.graph().problems(), []);
    for check in [
        checks::cpu_equals_reference,
        checks::tile_repeats,
        checks::tile_is_continuous,
        checks::grid_equals_points,
    ] {
        require([batch.clone()], check);
    }
}

#[test]
fn a_shape_measures_from_its_nearest_copy() {
    let mut batch = tile("shapes");
    batch.file["parameters"] =
        json!({ "radius": { "default": 0.9 }, "end": { "default": [1.9, 1.2] } });
    let shapes = [
        json!({ "type": "star" }),
        json!({ "type": "star", "center": [0.2, 0.9], "radius": 1.3, "points": 4, "inner": 0.05 }),
        json!({ "type": "star", "radius": "$radius", "points": 3, "inner": 0.1 }),
        json!({ "type": "polygon", "sides": 3 }),
        json!({ "type": "polygon", "sides": 5, "radius": 0.8 }),
        json!({ "type": "polygon", "radius": 0.8 }),
        json!({ "type": "line", "start": [0.2, 0.75], "end": [0.8, 0.25] }),
        json!({ "type": "line", "start": [0, 0], "end": [3, 1] }),
        json!({ "type": "line", "end": "$end" }),
        json!({ "type": "transform", "source": "@shape 3", "scale": 2.5 }),
    ];
    for (index, shape) in shapes.into_iter().enumerate() {
        add(&mut batch, &format!("shape {index}"), shape);
    }
    require_seamless(&batch);

    // A distance changes no faster than the position, anywhere in the tile or across its edge.
    const SIDE: usize = 128;
    let sampler = batch.graph().sampler(&Options::default()).unwrap();
    let found = crate::back_ends::cpu_grid(&sampler, &matgraph::Grid::image(SIDE, SIDE));
    for (index, distances) in found.chunks(SIDE * SIDE).enumerate() {
        for (at, distance) in distances.iter().enumerate() {
            let (right, below) = (at - at % SIDE + (at + 1) % SIDE, (at + SIDE) % (SIDE * SIDE));
            let step = [right, below].map(|next| (distances[next] - distance).abs());
            assert!(step[0].max(step[1]) < 1.01 / SIDE as f64, "shape {index} jumps at pixel {at}");
        }
    }
}

/// A `transform` with these inputs of each of several sources, alone and under other nodes.
fn turned(inputs: &Value) -> Batch {
    let mut batch = tile(&inputs.to_string());
    batch.file["parameters"] =
        json!({ "turn": { "default": -26.565 }, "size": { "default": 0.2236 } });
    let sources = [
        json!({ "type": "gradient_noise", "frequency": 2.3 }),
        json!({ "type": "circle", "radius": 0.3 }),
        json!({ "type": "wave", "frequency": [1, 2] }),
    ];
    for (index, source) in sources.into_iter().enumerate() {
        batch.file["nodes"][format!("source {index}")] = source;
        let mut node = inputs.clone();
        (node["type"], node["source"]) = ("transform".into(), format!("@source {index}").into());
        add(&mut batch, &format!("turned {index}"), node);
    }
    add(
        &mut batch,
        "octaves",
        json!({ "type": "fractal", "source": "@turned 0", "octaves": 2, "lacunarity": 1.7 }),
    );
    add(
        &mut batch,
        "squeezed",
        json!({ "type": "transform", "source": "@turned 0", "scale": [0.5, 1] }),
    );
    batch
}

#[test]
fn a_turn_that_maps_whole_tiles_to_whole_tiles_has_no_seam() {
    let half = 0.5_f64.sqrt();
    let by_parameters = json!({ "rotate": "$turn", "scale": "$size" });
    for inputs in [
        json!({ "rotate": 45, "scale": half }),
        json!({ "rotate": 135, "scale": 0.707, "translate": [0.13, 0.4] }),
        json!({ "rotate": -45, "scale": [half / 2.0, -half] }),
        json!({ "rotate": 36.87, "scale": 0.2 }),
        by_parameters.clone(),
    ] {
        require_seamless(&turned(&inputs));
    }
    require([turned(&by_parameters)], checks::gpu_points_equal_cpu);
}

#[test]
fn the_warning_of_a_seam_offers_a_turn_with_none() {
    for (inputs, offer) in [
        (json!({ "rotate": 45 }), r#""rotate": 45, "scale": 0.70710677"#),
        (json!({ "rotate": 385, "scale": 0.5 }), r#""rotate": 386.5651, "scale": 0.4472136"#),
        (json!({ "rotate": -100, "scale": 3 }), r#""rotate": -90"#),
        (
            json!({ "rotate": 40, "scale": [0.33, -1] }),
            r#""rotate": 45, "scale": [0.35355338, -0.70710677]"#,
        ),
    ] {
        let problems = turned(&inputs).graph().problems();
        let help = problems[0].help.as_deref().unwrap();
        assert_eq!(help.strip_prefix("the nearest with no seam is "), Some(offer));
        require_seamless(&turned(&serde_json::from_str(&format!("{{{offer}}}")).unwrap()));
    }
}
