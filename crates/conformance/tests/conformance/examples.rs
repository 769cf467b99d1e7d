//! Every example looks the same on every back end.

use matgraph::{Graph, Grid, Options, Settings, Uniforms};
use matgraph_conformance::compare::broken_promises;

use crate::back_ends::*;

/// Where the GPU or a shader library differs from the CPU by more than users are promised.
pub(crate) fn disagreements(name: &str, graph: &Graph) -> Vec<String> {
    let grid = Grid::image(128, 128);
    let program = graph.compile(&Options { antialias: true, ..Options::default() }).unwrap();
    let uniforms = program.uniforms(&Settings { time: 0.7, ..Settings::default() }).unwrap();
    // A library has one footprint for all axes, so the points are its match.
    let cubic = Uniforms { footprint: [grid.footprint()[0]; 3], ..uniforms.clone() };
    let points = points_of(&grid);
    let pairs = [
        (
            "GPU",
            cpu_grid(&cpu(&program, &uniforms), &grid),
            gpu_grid(&mut gpu(&program, &uniforms), &grid),
        ),
        (
            "library",
            cpu_points(&cpu(&program, &cubic), &points),
            library_points(&program, &cubic, &points),
        ),
    ];
    let faults = pairs.into_iter().flat_map(|(back_end, expected, found)| {
        let broken = broken_promises(&program, &expected, &found).into_iter();
        broken.map(move |fault| format!("{name}, {back_end}: {fault}"))
    });
    faults.collect()
}

#[test]
fn back_ends_agree_on_every_example() {
    let faults = matgraph_examples::ALL.iter().flat_map(|example| {
        disagreements(
            example.name,
            &Graph { resolution: Some(512), ..example.text.parse().unwrap() },
        )
    });
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
