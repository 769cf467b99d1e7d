//! The examples are files to copy from, so each must be beyond reproach.

use matgraph::{Domain, Graph, Options, Sampler, Severity};

use crate::support::*;

#[test]
fn each_is_canonical() {
    for (path, text) in examples() {
        assert_eq!(text.parse::<Graph>().unwrap().to_json(), text, "{path:?}");
    }
}

#[test]
fn none_has_an_error_and_no_tile_has_a_warning() {
    for (path, text) in examples() {
        let is_tile = text.parse::<Graph>().unwrap().domain == Domain::Tile;
        let mut problems = matgraph::file::check(&text);
        problems.retain(|problem| is_tile || problem.severity == Severity::Error);
        assert_eq!(problems, [], "{path:?}");
    }
}

#[test]
fn loops_move_and_come_back_without_a_jump() {
    let mut loops = 0;
    for (path, text) in examples() {
        let graph: Graph = text.parse().unwrap();
        let Some(span) = graph.loop_seconds else { continue };
        let sampler = Sampler::new(&graph.compile(&Options::default()).unwrap());
        let frame = |turns: f64| image(&at_time(sampler.clone(), turns * span), 48);
        let first = frame(0.0);
        assert!(first == frame(1.0), "{path:?} does not repeat");
        let (jump, motion) =
            (mean_error(&first, &frame(0.999_99)), mean_error(&first, &frame(0.37)));
        assert!(jump < motion / 100.0, "{path:?} jumps by {jump} and moves by {motion}");
        loops += 1;
    }
    assert!(loops > 0, "no example loops");
}
