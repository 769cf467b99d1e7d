//! The registry's checks, on nodes in combination. A failure names the seed of its graph.

use matgraph_conformance::cases::Batch;
use matgraph_conformance::random;

use crate::checks::{self, require};

fn graphs(count: u64) -> impl Iterator<Item = Batch> {
    (0..count).map(random::graph)
}

#[test]
fn cpu_equals_reference() {
    require(graphs(120), checks::cpu_equals_reference);
}

#[test]
fn derivatives_equal_differences() {
    require(graphs(60), checks::derivatives_equal_differences);
}

#[test]
fn cpu_paths_agree() {
    require(graphs(120), checks::grid_equals_points);
    require(graphs(60), checks::instruction_sets_agree);
    require(graphs(60), checks::no_footprint_is_exact);
}

#[test]
fn gpu_equals_cpu() {
    require(graphs(18), checks::gpu_points_equal_cpu);
    require(graphs(18), checks::gpu_grid_equals_cpu);
    require(graphs(6), checks::library_equals_cpu);
}

#[test]
fn tile_repeats() {
    require(graphs(240).filter(|batch| batch.file["domain"] == "tile"), checks::tile_repeats);
}

#[test]
fn stays_in_bounds() {
    require(graphs(120), checks::stays_in_bounds);
}

#[test]
fn files_and_libraries_are_sound() {
    require(graphs(60), checks::file_round_trips);
    require(graphs(60), checks::library_validates);
}
