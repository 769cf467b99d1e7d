//! Every example looks the same on every back end.

use matgraph::{Graph, Grid, Options, Settings, Uniforms};
use matgraph_conformance::compare::broken_promises;

use crate::back_ends::*;

#[test]
fn back_ends_agree_on_every_example() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    assert!(!paths.is_empty(), "there are no examples");

    let (grid, mut faults) = (Grid::image(128, 128), Vec::new());
    for path in paths {
        let options = Options { antialias: true, ..Options::default() };
        let graph = Graph { resolution: Some(512), ..Graph::open(&path).unwrap() };
        let program = graph.compile(&options).unwrap();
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
        for (name, expected, found) in pairs {
            let broken = broken_promises(&program, &expected, &found);
            faults.extend(broken.iter().map(|fault| format!("{path:?}, {name}: {fault}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
