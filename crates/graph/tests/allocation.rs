//! A prepared sampler never allocates. This is a binary of its own, since it replaces the allocator.

use allocation_counter::measure;
use matgraph::{Graph, Grid, Interval, Options, Sampler, Settings};

/// The allocations in a frame's worth of every call.
fn frame(sampler: &mut Sampler, number: u16) -> u64 {
    let program = sampler.program().clone();
    let (axes, channels) = (program.domain().dimensions(), program.channels().len());
    let (mut results, mut bounds) = (vec![0.0; 4096 * channels], vec![Interval::ALL; channels]);
    let plane = [0.3; 700];
    // Each has another spacing, and so another footprint.
    let grids =
        [Grid::chunk([2, 3], 0.1, 32 + number), Grid::chunk([0; 3], 0.5, 8), Grid::image(600, 5)];
    let counted = measure(|| {
        sampler.set_seed(number.into());
        sampler.set_time(number.into()).unwrap();
        for parameter in program.parameters() {
            sampler.set_parameter(&parameter.name, parameter.default[0] * 0.9).unwrap();
        }
        sampler.point(&plane[..axes], &mut results[..channels]);
        sampler.points(&[&plane[..]; 3][..axes], &mut results[..700 * channels]);
        match axes {
            2 => sampler.at_each(&[[0.4; 2]; 700], &mut results[..700 * channels]),
            _ => sampler.at_each(&[[0.4; 3]; 700], &mut results[..700 * channels]),
        }
        for grid in &grids {
            sampler.grid(grid, &mut results[..grid.samples() * channels]);
            sampler.bounds_into(&grid.region(), &mut bounds);
        }
    });
    counted.count_total
}

#[test]
fn only_preparing_allocates() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples")).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path());
    let paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|end| end == "json")).collect();
    assert!(!paths.is_empty(), "there are no examples");
    for path in paths {
        let graph = Graph::open(&path).unwrap();
        // Three times over, some graphs have more channels than a small array would hold.
        let own = graph.outputs();
        let outputs = own.keys().cycle().take(3 * own.len());
        let options =
            Options { outputs: outputs.cloned().collect(), antialias: true, ..Options::default() };
        let mut sampler = graph.sampler(&options).unwrap();
        // A frame changes every setting, and so would build them again. The next test has those.
        if !sampler.program().buffers().is_empty() {
            continue;
        }
        assert!(
            frame(&mut Sampler::new(sampler.program()), 0) > 0,
            "the counter must see first uses"
        );

        // Each new thread starts with no scratch buffers.
        for _ in 0..2 {
            let run = || {
                sampler.prepare();
                assert_eq!(frame(&mut sampler, 1), 0, "{path:?}");
                sampler.set(&Settings { time: 0.5, ..Settings::default() }).unwrap();
                assert_eq!(frame(&mut sampler, 2), 0, "{path:?}, after `set`");
                assert_eq!(frame(&mut sampler.clone(), 3), 0, "{path:?}, a clone");
            };
            std::thread::scope(|scope| scope.spawn(run).join().unwrap());
        }
    }
}

#[test]
fn buffers_are_built_by_preparing_and_only_their_own_settings_build_them_again() {
    let text = r#"{ "matgraph": 2, "resolution": 64,
        "parameters": { "gain": { "default": 1 }, "radius": { "default": 0.01 } },
        "nodes": {
            "cells": { "type": "voronoi" },
            "soft": { "type": "blur", "source": "@cells", "radius": "$radius" },
            "dim": { "type": "math", "op": "multiply", "a": "@soft", "b": "$gain" } },
        "outputs": { "height": "@dim" } }"#;
    let options = Options { antialias: true, ..Options::default() };
    let mut sampler = text.parse::<Graph>().unwrap().sampler(&options).unwrap();
    let allocations = |sampler: &mut Sampler, name: &str, value: f32| {
        let (grid, mut results) = (Grid::image(9, 7), [0.0; 63]);
        let counted = measure(|| {
            sampler.set_parameter(name, value).unwrap();
            sampler.set_time(value.into()).unwrap();
            sampler.grid(&grid, &mut results);
            sampler.at_each(&[[0.4; 2]; 63], &mut results);
            let _: ([f32; 1], [Interval; 1]) =
                (sampler.at([0.1, 0.2]), sampler.bounds(grid.region()));
        });
        counted.count_total
    };
    sampler.prepare();
    assert_eq!(allocations(&mut sampler, "gain", 0.5), 0);
    assert!(allocations(&mut sampler, "radius", 0.02) > 0);
    sampler.prepare();
    assert_eq!(allocations(&mut sampler, "gain", 0.7), 0);
}
