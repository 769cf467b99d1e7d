//! The registry's checks, on nodes in combination. A failure names the seed of its graph.
//!
//! The seeds are not picked. `MATGRAPH_RANDOM_ROUNDS=6` tries six times as many.

use matgraph_conformance::cases::Batch;
use matgraph_conformance::cases::POINTWISE;
use matgraph_conformance::compare::scattered;
use matgraph_conformance::random;

use crate::checks::{self, require};

fn graphs(count: usize) -> impl Iterator<Item = Batch> {
    let rounds = std::env::var("MATGRAPH_RANDOM_ROUNDS").map_or(1, |text| text.parse().unwrap());
    (0..count as u64 * rounds).map(random::graph)
}

/// Graphs that have every node type this many times over.
fn every_type(times: usize) -> impl Iterator<Item = Batch> {
    graphs(times * POINTWISE.len())
}

fn outputs(batch: &Batch) -> impl ExactSizeIterator<Item = &String> {
    batch.file["outputs"].as_object().unwrap().keys()
}

#[test]
fn every_node_type_is_an_output_in_every_domain() {
    let has = |batch: &Batch, kind: &str| {
        outputs(batch).any(|name| batch.file["nodes"][name]["type"] == kind)
    };
    let all: Vec<Batch> = every_type(3).collect();
    for node in POINTWISE.iter() {
        assert!(all[..POINTWISE.len()].iter().any(|batch| has(batch, node.name)), "{}", node.name);
        for domain in ["tile", "plane", "volume"] {
            let mut within = all.iter().filter(|batch| batch.file["domain"] == domain);
            assert!(within.any(|batch| has(batch, node.name)), "{} in {domain}", node.name);
        }
    }
}

/// A tie is excused from every comparison, so there must be few.
#[test]
fn ties_are_rare() {
    let (mut ties, mut samples) = (0, 0);
    for batch in every_type(3) {
        for (name, point) in outputs(&batch).zip(scattered(16, batch.axes())) {
            ties += usize::from(batch.reference().is_tie(name, point));
            samples += 1;
        }
    }
    println!("{ties} of {samples} samples are ties");
    assert!(ties * 20 < samples, "{ties} of {samples} samples are ties");
}

#[test]
fn cpu_equals_reference() {
    require(every_type(3), checks::cpu_equals_reference);
}

#[test]
fn derivatives_equal_differences() {
    require(every_type(1), checks::derivatives_equal_differences);
}

#[test]
fn cpu_paths_agree() {
    require(every_type(3), checks::grid_equals_points);
    require(every_type(1), checks::instruction_sets_agree);
    require(every_type(1), checks::no_footprint_is_exact);
}

#[test]
fn gpu_equals_cpu() {
    require(graphs(18), checks::gpu_points_equal_cpu);
    require(graphs(18), checks::gpu_grid_equals_cpu);
    require(graphs(6), checks::library_equals_cpu);
}

#[test]
fn tile_repeats() {
    let tiles: Vec<Batch> = every_type(6).filter(|batch| batch.file["domain"] == "tile").collect();
    let promised: Vec<Batch> = tiles.iter().map(checks::promised_to_tile).collect();
    let [all, kept] = [&tiles, &promised].map(|it| it.iter().flat_map(outputs).count());
    assert!(kept * 3 >= all * 2, "only {kept} of {all} outputs have no warning of a seam");
    require(promised.clone(), checks::tile_repeats);
    // A shape's distance has a crease midway between copies, which is often the tile's edge. Its
    // slope rightly jumps there.
    let values = promised.into_iter().map(|mut batch| {
        let mut outputs = batch.file["outputs"].take();
        outputs.as_object_mut().unwrap().retain(|_, wire| !batch.holds_derivative(wire));
        batch.file["outputs"] = outputs;
        batch
    });
    require(values, checks::tile_is_continuous);
}

#[test]
fn stays_in_bounds() {
    require(every_type(3), checks::stays_in_bounds);
}

#[test]
fn files_and_libraries_are_sound() {
    require(every_type(1), checks::file_round_trips);
    require(every_type(1), checks::library_validates);
}
