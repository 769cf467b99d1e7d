//! Every released format keeps its look. A failure here means that saved graphs would change.

use std::fs;

use matgraph::InstructionSet;
use matgraph_conformance::frozen::{Archive, golden};

#[test]
fn no_value_has_moved() {
    let (all, mut faults) = (Archive::checked_in().all(), Vec::new());
    assert!(all.len() > 50, "the archive is missing");
    for frozen in all {
        let text = fs::read_to_string(frozen.golden_path()).unwrap_or_default();
        for set in InstructionSet::available() {
            let place = format!("{} on {}", frozen.path.display(), set.name());
            let found = golden::faults(&frozen.graphs, &text, set);
            faults.extend(found.iter().map(|fault| format!("{place}: {fault}")));
        }
    }
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults[..faults.len().min(60)].join("\n")
    );
}

#[test]
fn no_default_has_changed() {
    assert_eq!(Archive::checked_in().changed_defaults(), [""; 0]);
}

#[test]
fn every_node_keyword_and_example_is_frozen() {
    let gaps = Archive::checked_in().gaps().join("\n");
    assert!(
        gaps.is_empty(),
        "run `cargo run -p matgraph-conformance --example freeze` for:\n{gaps}"
    );
}

#[test]
fn a_slight_change_is_noticed() {
    let frozen = Archive::checked_in().all().into_iter();
    let mut frozen = frozen.filter(|it| it.path.ends_with("nodes/circle.matgraph.json"));
    let mut circle = frozen.next().unwrap();
    let network = &mut circle.graphs[1].main;
    network.set_input(network.find("defaults").unwrap(), "radius", 0.400_02).unwrap();
    let text = fs::read_to_string(circle.golden_path()).unwrap();
    let faults = golden::faults(&circle.graphs, &text, InstructionSet::best());
    assert!(faults[0].starts_with("`defaults.distance` in plane"), "{faults:?}");
}

#[test]
fn freezing_fills_the_gaps_and_alters_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (archive, path) = (Archive(folder.path().to_owned()), |name| folder.path().join(name));
    archive.freeze().unwrap();
    assert_eq!(archive.gaps(), [""; 0]);

    // As if `wave` had since gained a shape, and a value and a default had moved.
    let edit = |name, from, to| {
        let text = fs::read_to_string(path(name)).unwrap().replace(from, to);
        fs::write(path(name), &text).map(|()| (name, text)).unwrap()
    };
    let edited = [
        edit("nodes/wave.matgraph.json", r#""shape": "saw""#, r#""shape": "sine""#),
        edit("nodes/hash.golden.txt", "0.4", "0.5"),
        edit("defaults.txt", "hash.frequency 8", "hash.frequency 9"),
    ];
    assert_eq!(archive.gaps(), [r#"`wave` with `shape` "saw""#]);
    let added = ["nodes/wave_2.matgraph.json", "nodes/wave_2.golden.txt"].map(path);
    assert_eq!(archive.freeze().unwrap(), added);
    assert_eq!(archive.changed_defaults(), ["hash.frequency 9"]);
    for (name, text) in edited {
        assert_eq!(fs::read_to_string(path(name)).unwrap(), text);
    }
}
