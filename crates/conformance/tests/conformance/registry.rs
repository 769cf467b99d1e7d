//! Every check on every node type, so that a new one is tested without anyone remembering to.

use matgraph::nodes::Kind;
use matgraph_conformance::cases::{Batch, POINTWISE, batches, differentiates, pointwise_inputs};

use crate::checks::{self, require};

fn all() -> impl Iterator<Item = Batch> {
    POINTWISE.iter().flat_map(|node| batches(node))
}

fn portable() -> impl Iterator<Item = Batch> {
    all().filter(|batch| batch.is_portable)
}

#[test]
fn the_cases_have_every_keyword_and_output_in_every_domain() {
    for (node, domain) in
        POINTWISE.iter().flat_map(|node| ["tile", "plane", "volume", "tile3d"].map(|at| (node, at)))
    {
        let batches = batches(node).into_iter().filter(|batch| batch.file["domain"] == domain);
        let text: String = batches.map(|batch| batch.file.to_string()).collect();
        let mut wanted: Vec<String> =
            node.outputs.iter().map(|it| format!(".{}\"", it.name)).collect();
        for input in pointwise_inputs(node) {
            let key = format!("\"{}\":", input.name);
            match input.kind {
                Kind::Keyword { choices, .. } => {
                    wanted.extend(choices.iter().map(|choice| format!("{key}\"{choice}\"")));
                }
                Kind::Flag { .. } => {
                    wanted.extend([true, false].map(|flag| format!("{key}{flag}")))
                }
                Kind::Number { .. }
                | Kind::Count { .. }
                | Kind::Stops { .. }
                | Kind::Text { .. } => wanted.push(key),
            }
        }
        wanted.retain(|wanted| !text.contains(wanted));
        assert!(wanted.is_empty(), "{} in {domain} lacks {wanted:?}", node.name);
    }
}

#[test]
fn cpu_equals_reference() {
    require(portable(), checks::cpu_equals_reference);
}

#[test]
fn no_footprint_is_exact() {
    require(portable(), checks::no_footprint_is_exact);
}

#[test]
fn grid_equals_points() {
    require(portable(), checks::grid_equals_points);
}

#[test]
fn instruction_sets_agree() {
    require(portable(), checks::instruction_sets_agree);
}

#[test]
fn gpu_points_equal_cpu() {
    require(portable(), checks::gpu_points_equal_cpu);
}

#[test]
fn gpu_grid_equals_cpu() {
    require(portable(), checks::gpu_grid_equals_cpu);
}

#[test]
fn library_validates() {
    require(all(), checks::library_validates);
}

/// A library's body is printed as the GPU's is, so one batch for each node type is enough.
#[test]
fn library_equals_cpu() {
    let in_turn = POINTWISE.iter().enumerate().map(|(turn, node)| {
        let portable: Vec<Batch> = batches(node).into_iter().filter(|it| it.is_portable).collect();
        portable[turn % portable.len()].clone()
    });
    require(in_turn, checks::library_equals_cpu);
}

#[test]
fn derivatives_equal_differences() {
    require(portable(), checks::derivatives_equal_differences);
}

#[test]
fn tile_repeats() {
    /// The types that are warned about, and how many of their cases' outputs must tile all the same.
    const WITH_SEAMS: [(&str, usize); 6] = [
        ("position", 0),
        ("geometry", 0),
        ("fractal", 2),
        ("linear_gradient", 0),
        ("polar", 0),
        ("transform", 2),
    ];
    let outputs = |batch: &Batch| batch.file["outputs"].as_object().unwrap().len();
    let mut promised = Vec::new();
    for node in POINTWISE.iter() {
        for batch in batches(node).iter().filter(|batch| batch.graph().domain.is_tiled()) {
            let kept = checks::promised_to_tile(batch);
            let listed = WITH_SEAMS.iter().find(|(name, _)| *name == node.name);
            let least = listed.map_or(outputs(batch), |(_, least)| *least);
            assert!(outputs(&kept) >= least, "{} warns of seams", batch.name);
            promised.push(kept);
        }
    }
    require(promised.clone(), checks::tile_repeats);
    require(promised, checks::tile_is_continuous);
}

#[test]
fn stays_in_bounds() {
    require(all(), checks::stays_in_bounds);
}

#[test]
fn file_round_trips() {
    require(all(), checks::file_round_trips);
}

/// The gradient of each generator's `derivative`, against differences of differences.
#[test]
fn second_derivatives_equal_differences() {
    let differentiated =
        portable().filter(|batch| batch.file["domain"] != "plane").filter_map(|mut batch| {
            let outputs = batch.file["outputs"].as_object().unwrap().clone();
            batch.file["outputs"] = serde_json::json!({});
            for (name, wire) in outputs.iter().filter(|(name, _)| name.contains("Usual")) {
                let node = name.split(':').next().unwrap();
                let kind =
                    matgraph::nodes::find(batch.file["nodes"][node]["type"].as_str().unwrap())
                        .unwrap();
                // The reference of these is a difference already, as is that of an eroded fractal.
                if differentiates(kind) {
                    return None;
                }
                if batch.file["nodes"][node].get("erosion").is_some() {
                    continue;
                }
                let (part, slope) = (format!("{name} part"), format!("{name} slope"));
                batch.file["nodes"][&part] = serde_json::json!({ "type": "split", "value": wire });
                batch.file["nodes"][&slope] =
                    serde_json::json!({ "type": "derivative", "value": format!("@{part}") });
                batch.file["outputs"][name] = format!("@{slope}.x").into();
            }
            (batch.file["outputs"] != serde_json::json!({})).then_some(batch)
        });
    require(differentiated, checks::derivatives_equal_differences);
}
