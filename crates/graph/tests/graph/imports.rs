//! Libraries, and packing.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use matgraph::{Graph, MemorySources, Options, Problem, Sources};
use serde_json::{Value, json};

use crate::support::*;

fn sources(files: &[(&str, &Value)]) -> MemorySources {
    let mut sources = MemorySources::default();
    files.iter().for_each(|(name, file)| sources.insert(name, format!("{file:#}")));
    sources
}

fn importer(imports: Value, out: Value) -> Value {
    let mut file = file("plane", json!({ "out": out }));
    file["imports"] = imports;
    file
}

/// Its whole graph gives `gain`, and its group `scaled` multiplies by that.
fn library() -> Value {
    json!({
        "matgraph": 2,
        "parameters": { "gain": { "default": 3 } },
        "groups": { "scaled": {
            "inputs": { "by": { "default": 1 } },
            "nodes": { "product": { "type": "math", "op": "multiply", "a": "$by", "b": "$gain" } },
            "outputs": { "value": "@product" },
        } },
        "nodes": { "own": { "type": "scaled" } },
        "outputs": { "value": "@own" },
    })
}

fn value(graph: &Graph) -> f32 {
    graph.sampler(&Options::default()).unwrap().at::<2, 1>([0.5, 0.5])[0]
}

fn error(sources: &MemorySources) -> Problem {
    Graph::load(sources, "main.json").unwrap_err().0.remove(0)
}

#[test]
fn a_library_gives_its_groups_and_its_whole_graph_and_sees_only_its_own_parameters() {
    for (out, expected) in [
        (json!({ "type": "lib.scaled", "by": "$gain" }), 300.0),
        (json!({ "type": "lib" }), 3.0),
        (json!({ "type": "lib", "gain": 7 }), 7.0),
    ] {
        let mut main = importer(json!({ "lib": "..\\shared\\lib.json" }), out);
        main["parameters"] = json!({ "gain": { "default": 100 } });
        let sources = sources(&[("art/main.json", &main), ("shared/lib.json", &library())]);
        assert_eq!(value(&Graph::load(&sources, "art/main.json").unwrap()), expected);
    }
}

#[test]
fn a_format_1_library_keeps_its_look() {
    let old = json!({ "matgraph": 1, "domain": "plane", "nodes": { "a": { "type": "gradient_noise" } }, "outputs": { "value": "@a" } });
    let main = importer(json!({ "old": "old.json" }), json!({ "type": "old" }));
    let imported =
        Graph::load(&sources(&[("main.json", &main), ("old.json", &old)]), "main.json").unwrap();
    assert_eq!(image(&imported.sampler(&Options::default()).unwrap(), 16), image(&exact(&old), 16));
}

#[test]
fn each_file_is_read_once() {
    struct Counted(MemorySources, RefCell<Vec<PathBuf>>);
    impl Sources for Counted {
        fn read(&self, name: &Path, most: usize) -> std::io::Result<Vec<u8>> {
            self.1.borrow_mut().push(name.to_owned());
            self.0.read(name, most)
        }
    }
    let mut all = sources(&[("30.json", &library())]);
    for level in 0..30 {
        let next = level + 1;
        let file = importer(
            json!({ "a": format!("{next}.json"), "b": format!("./x/../{next}.json") }),
            json!({ "type": "b" }),
        );
        all.insert(format!("{level}.json"), file.to_string());
    }
    let counted = Counted(all, RefCell::default());
    assert_eq!(value(&Graph::load(&counted, "0.json").unwrap()), 3.0);
    assert_eq!(counted.1.borrow().len(), 31);
}

#[test]
fn a_cycle_or_a_missing_file_names_the_chain() {
    let importing = |name: &str| importer(json!({ "next": name }), json!({ "type": "next" }));
    let (main, first) = (importing("lib/a.json"), importing("b.json"));
    let missing = error(&sources(&[("main.json", &main), ("lib/a.json", &first)])).to_string();
    assert!(
        missing.contains("in lib/a.json, line ") && missing.contains("cannot read `lib/b.json`"),
        "{missing}"
    );
    let cycle = error(&sources(&[
        ("main.json", &main),
        ("lib/a.json", &first),
        ("lib/b.json", &importing("../main.json")),
    ]));
    assert!(cycle.message.contains("main.json → lib/a.json → lib/b.json → main.json"), "{cycle}");
}

#[test]
fn a_problem_in_a_library_points_into_it() {
    let mut broken = library();
    broken["groups"]["scaled"]["nodes"]["product"]["op"] = "multiplie".into();
    let main = importer(json!({ "lib": "lib.json" }), json!({ "type": "lib.scaled" }));
    let problem = error(&sources(&[("main.json", &main), ("lib.json", &broken)]));
    let origin = problem.origin().unwrap();
    assert_eq!(
        (problem.node(), &*origin.file, origin.problem.node()),
        (Some("out"), Path::new("lib.json"), Some("product"))
    );
    assert!(origin.text[origin.problem.location.clone().unwrap().span].contains("multiplie"));

    let misspelt = importer(json!({ "lib": "lib.json" }), json!({ "type": "lib.scald" }));
    assert!(
        error(&sources(&[("main.json", &misspelt), ("lib.json", &library())]))
            .help
            .unwrap()
            .contains("`lib.scaled`")
    );
}

#[test]
fn the_limits_count_all_files_together() {
    let mut doubling = sources(&[("20.json", &library())]);
    for level in 0..20 {
        let mut file = importer(
            json!({ "next": format!("{}.json", level + 1) }),
            json!({ "type": "math", "a": "@a", "b": "@b" }),
        );
        (file["nodes"]["a"], file["nodes"]["b"]) =
            (json!({ "type": "next" }), json!({ "type": "next" }));
        doubling.insert(
            if level == 0 { "main.json".to_owned() } else { format!("{level}.json") },
            file.to_string(),
        );
    }
    assert!(error(&doubling).message.contains("over the limit"));

    let mut large = library();
    large["note"] = "a".repeat(matgraph::limits::FILE_BYTES * 2 / 3).into();
    let main = importer(json!({ "a": "a.json", "b": "b.json" }), json!({ "type": "a" }));
    assert!(
        error(&sources(&[("main.json", &main), ("a.json", &large), ("b.json", &large)]))
            .message
            .contains("size limit")
    );
}

#[test]
fn a_packed_graph_needs_no_other_file_and_can_be_imported() {
    let middle = importer(json!({ "lib": "../lib.json" }), json!({ "type": "lib", "gain": 5 }));
    let main = importer(json!({ "middle": "parts/middle.json" }), json!({ "type": "middle" }));
    let all =
        sources(&[("main.json", &main), ("parts/middle.json", &middle), ("lib.json", &library())]);
    let unlinked = graph(&main).compile(&Options::default()).unwrap_err().to_string();
    assert!(unlinked.contains("has not been read"), "{unlinked}");

    let packed = Graph::load(&all, "main.json").unwrap().pack(&all, "main.json").unwrap().to_json();
    assert_eq!(value(&Graph::from_bytes(packed.as_bytes()).unwrap()), 5.0);
    let user = importer(json!({ "whole": "far/packed.json" }), json!({ "type": "whole" }));
    let all = sources(&[("user.json", &user), ("far/packed.json", &packed.parse().unwrap())]);
    let twice = Graph::load(&all, "user.json").unwrap().pack(&all, "user.json").unwrap().to_json();
    assert_eq!(value(&twice.parse().unwrap()), 5.0);
}

#[test]
fn the_standard_library_needs_no_import() {
    let mut flat = file("tile", json!({ "out": { "type": "std.high_pass", "source": 0.9 } }));
    flat["resolution"] = 16.into();
    assert_near(&[value(&graph(&flat))], &[0.5], 1e-5);
}

#[test]
fn a_library_may_hold_only_groups() {
    let library = json!({ "matgraph": 2, "groups": { "half": { "nodes": {}, "outputs": { "value": 0.5 } } } });
    let main = importer(json!({ "parts": "parts.json" }), json!({ "type": "parts.half" }));
    let sources = sources(&[("main.json", &main), ("parts.json", &library)]);
    assert_eq!(value(&Graph::load(&sources, "main.json").unwrap()), 0.5);
}
