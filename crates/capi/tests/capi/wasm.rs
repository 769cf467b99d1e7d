//! The library as WebAssembly in Node.js gives the values that it gives here.

use std::process::Command;

use matgraph::{Graph, Grid, InstructionSet, Options, Sampler};

use crate::support::{path, run};

/// What `checks/wasm/sample.js` should write: a chunk, and the same number of points.
fn samples(sampler: &Sampler) -> Vec<f32> {
    let (grid, axes) = (Grid::chunk([-1, 2], 0.5, 40), sampler.program().domain().dimensions());
    let mut results = vec![0.0; 2 * grid.samples() * sampler.program().channels().len()];
    let (chunk, batch) = results.split_at_mut(grid.samples() * sampler.program().channels().len());
    sampler.grid(&grid, chunk);
    let parts: Vec<f32> =
        (0..grid.samples() * axes).map(|at| (at * 389 % 1021) as f32 / 512.0).collect();
    match axes {
        2 => sampler.at_each::<2>(parts.as_chunks().0, batch),
        _ => sampler.at_each::<3>(parts.as_chunks().0, batch),
    }
    results
}

#[test]
#[ignore = "scripts/check-wasm builds the module and runs this"]
fn node_gives_the_same_values() {
    let module = std::env::var_os("MATGRAPH_WASM").expect("MATGRAPH_WASM names the module");
    let mut sets = InstructionSet::available();
    for example in matgraph_examples::ALL {
        let file = path(&format!("examples/{}.matgraph.json", example.name));
        let bytes = run(Command::new("node").arg("checks/wasm/sample.js").arg(&module).arg(file));
        let found: Vec<f32> = bytemuck::pod_collect_to_vec(&bytes);

        let mut sampler =
            example.text.parse::<Graph>().unwrap().sampler(&Options::default()).unwrap();
        sampler.set_seed(7);
        sampler.set_time(0.7).unwrap();
        // Like WebAssembly, SSE2 rounds a product before adding to it, so it has the same bits.
        sets.sort_by_key(|set| set.name() != "SSE2");
        let expected = samples(&sampler.with_instruction_set(sets[0]));
        assert_eq!(found.len(), expected.len());
        let pairs = || found.iter().zip(&expected);
        let differing = pairs().filter(|(a, b)| a != b).count();
        let far = pairs().filter(|&(a, b)| (a - b).abs() > 1.0 / 1024.0).count();
        println!("{}: {differing} of {} differ from {}", example.name, found.len(), sets[0].name());
        let is_same =
            if sets[0].name() == "SSE2" { differing == 0 } else { far * 1000 <= found.len() };
        assert!(is_same, "{}: {differing} differ, and {far} by over 1/1024", example.name);
    }
}
