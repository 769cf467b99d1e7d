//! Every entry of the standard library is documented, tiles, and is the same on every back end.

use matgraph::{Domain, Graph, Grid, Input, Options, Sampler};
use matgraph_conformance::standard::{NODE, graph, kinds};

use crate::back_ends::{cpu_grid, cpu_points};
use crate::examples::disagreements;

#[track_caller]
fn require(faults: impl Fn(&str) -> Vec<String>) {
    assert!(kinds().len() >= 100);
    let faults: Vec<_> = kinds().iter().flat_map(|kind| faults(kind)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn sampler(graph: &Graph) -> Sampler {
    graph.sampler(&Options::default()).unwrap()
}

fn help(kind: &str) -> String {
    Graph::default().interface_of_kind(kind).unwrap().help().unwrap_or_default().to_owned()
}

#[test]
fn each_is_a_canonical_file_with_help_and_ranges() {
    require(|kind| {
        let (any, name) = (Graph::default(), &kind["std.".len()..]);
        let interface = any.interface_of_kind(kind).unwrap();
        let path = format!(
            "{}/../graph/std/{}/{name}.matgraph.json",
            env!("CARGO_MANIFEST_DIR"),
            interface.shelf().unwrap()
        );
        let text = std::fs::read_to_string(path).unwrap();
        let file: Graph = text.parse().unwrap_or_else(|errors| panic!("{kind}: {errors}"));
        let is_described = |input: &matgraph::Parameter| {
            input.note.is_some()
                && (!matches!(input.default, Input::Number(_))
                    || input.min.zip(input.max).is_some()
                    || input.min.or(input.max).is_none())
        };
        let rules = [
            ("is not canonical", file.to_json() == text),
            ("has other groups", file.groups.keys().eq([name])),
            ("has the name of a built-in type", matgraph::nodes::find(name).is_none()),
            ("has no help", help(kind).ends_with('.')),
            ("has no search words", !interface.keywords().is_empty()),
            (
                "has an input with no help or half a range",
                file.groups[name].parameters.values().all(is_described),
            ),
            ("has an example with other than one output", file.outputs().len() == 1),
            ("has a warning", file.problems().is_empty() || help(kind).contains("not tile")),
        ];
        rules
            .into_iter()
            .filter(|(_, holds)| !holds)
            .map(|(fault, _)| format!("{kind} {fault}"))
            .collect()
    });
}

#[test]
fn back_ends_agree_on_each() {
    require(|kind| disagreements(kind, &graph(kind)));
}

/// The channels that change across the tile's edges by far more than across lines inside it.
fn seams(name: &str, graph: &Graph) -> Vec<String> {
    const STEP: f64 = 1.0 / 65536.0;
    const COUNT: usize = 400;
    // A piece's id, its coordinates and its grain jump at each joint, so only the main outputs count.
    let is_main = |name: &&String| {
        !name.starts_with("own_") || ["own_value", "own_mask"].contains(&name.as_str())
    };
    let outputs = graph.outputs().keys().filter(is_main).cloned().collect();
    let sampler = graph.sampler(&Options { outputs, ..Options::default() }).unwrap();
    let jumps = |axis: usize, line: f64| {
        let [before, after] = [-STEP, STEP].map(|side| {
            let point = |index: usize| {
                let mut point = [(index as f64 + 0.37) / COUNT as f64; 3];
                point[axis] = line + side;
                point
            };
            cpu_points(&sampler, &(0..COUNT).map(point).collect::<Vec<_>>())
        });
        let steps: Vec<f64> =
            before.iter().zip(after).map(|(a, b)| (a - b).abs().min(1.0)).collect();
        steps
            .chunks(COUNT)
            .map(|steps| steps.iter().sum::<f64>() / COUNT as f64)
            .collect::<Vec<_>>()
    };
    let labels = crate::back_ends::labels(sampler.program());
    let faults = (0..2).flat_map(|axis| {
        // A pattern's own joints may lie on the edge, as they then do on one of these.
        let inside = [2.0, 3.0, 5.0, 7.0].map(|parts| jumps(axis, 1.0 / parts));
        let edge = jumps(axis, 0.0).into_iter().zip(&labels).enumerate();
        let is_seam = move |&(channel, (jump, _)): &(usize, (f64, _))| {
            inside.iter().all(|jumps| jump > 0.01 + 4.0 * jumps[channel])
        };
        edge.filter(is_seam).map(move |(_, (jump, label))| {
            format!("{name}: {label} jumps by {jump:.3} on axis {axis}")
        })
    });
    faults.collect()
}

#[test]
fn each_tiles_unless_it_says_otherwise() {
    require(
        |kind| if help(kind).contains("not tile") { Vec::new() } else { seams(kind, &graph(kind)) },
    );
}

#[test]
fn every_example_in_a_tile_has_no_seam() {
    let graphs = matgraph_examples::ALL
        .iter()
        .map(|it| (it.name, Graph { resolution: Some(256), ..it.text.parse().unwrap() }));
    let tiles = graphs.filter(|(_, graph)| graph.domain == Domain::Tile);
    assert_eq!(tiles.flat_map(|(name, graph)| seams(name, &graph)).collect::<Vec<_>>(), [""; 0]);
}

/// Sampling also requires every value to be finite.
#[test]
fn each_slider_works_from_end_to_end_and_so_does_a_plane() {
    require(|kind| {
        let (plain, grid) = (graph(kind), Grid::image(61, 59));
        cpu_grid(&sampler(&Graph { domain: Domain::Plane, ..plain.clone() }), &grid);
        let group = &plain.example(kind).unwrap().groups[0];
        let is_idle = |(name, input): &(&String, &matgraph::Parameter)| {
            let Some(ends) = input.min.zip(input.max) else { return false };
            // The ends of an angle's range are the same.
            let [low, middle, high] = [0.0, 0.37, 1.0].map(|part| {
                let (mut graph, value) = (plain.clone(), ends.0 + part * (ends.1 - ends.0));
                let value = if input.is_whole { value.round() } else { value };
                graph.main.set_input(graph.main.find(NODE).unwrap(), name, value).unwrap();
                let sampler = graph.sampler(&Options::default());
                let mut sampler =
                    sampler.unwrap_or_else(|errors| panic!("{kind}, {name} = {value}: {errors}"));
                sampler.set_time(0.7).unwrap();
                cpu_grid(&sampler, &grid)
            });
            low == high && low == middle
        };
        group
            .parameters
            .iter()
            .filter(is_idle)
            .map(|(name, _)| format!("{kind}: `{name}` does nothing"))
            .collect()
    });
}
