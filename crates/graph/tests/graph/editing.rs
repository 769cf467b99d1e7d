//! Building and changing a graph from Rust.

use matgraph::{EditError, Graph, Input, NodeId, Options, Sampler};
use serde_json::json;

use crate::support::*;

fn hills() -> (Graph, [NodeId; 2]) {
    let mut graph = Graph::default();
    let grain = graph.main.add_node("grain", "value_noise").unwrap();
    let out = graph.main.add_node("out", "fractal").unwrap();
    graph.main.set_input(out, "source", grain).unwrap();
    graph.main.set_input(out, "octaves", 3.0).unwrap();
    graph.main.set_output("value", out).unwrap();
    (graph, [grain, out])
}

#[test]
fn a_built_graph_is_its_file() {
    let nodes = json!({
        "grain": { "type": "value_noise" },
        "out": { "type": "fractal", "octaves": 3, "source": "@grain" },
    });
    let (built, file) = (hills().0, file("tile", nodes));
    assert_eq!(built.to_json(), graph(&file).to_json());
    let sampler = Sampler::new(&built.compile(&Options::default()).unwrap());
    assert_eq!(image(&sampler, 16), image(&exact(&file), 16));
}

#[test]
fn a_node_is_added_whole_under_a_free_name_or_not_at_all() {
    let (mut graph, [grain, _]) = hills();
    let second = graph.main.add_node_with("out", "fractal", [("source", grain.into())]).unwrap();
    let third = graph.main.add_node_with("out_2", "hash", []).unwrap();
    assert_eq!([second, third].map(|id| graph.main.node(id).unwrap().name()), ["out_2", "out_3"]);
    assert!(graph.main.users(grain).contains(&second));

    let before = graph.to_json();
    let refused = graph.main.add_node_with("out", "hash", [("type", grain.into())]);
    assert_eq!(refused, Err(EditError::NotAnInput("type".to_owned())));
    assert_eq!(graph.to_json(), before);
}

#[test]
fn a_refused_edit_changes_nothing() {
    let (mut graph, [grain, out]) = hills();
    let gone = graph.main.add_node("gone", "hash").unwrap();
    graph.main.remove_node(gone).unwrap();
    let (before, network) = (graph.to_json(), &mut graph.main);
    let cycle = |from: &str, to: &str| Err(EditError::Cycle { from: from.into(), to: to.into() });
    assert_eq!(network.set_input(grain, "seed", out), cycle("out", "grain"));
    assert_eq!(
        network.set_input(out, "source", Input::List(vec![0.5.into(), out.into()])),
        cycle("out", "out")
    );
    assert_eq!(network.add_node("grain", "hash"), Err(EditError::NameTaken("grain".into())));
    assert_eq!(network.rename_node(out, "grain"), Err(EditError::NameTaken("grain".into())));
    assert_eq!(network.rename_node(out, ""), Err(EditError::EmptyName));
    assert_eq!(network.set_input(out, "type", 1.0), Err(EditError::NotAnInput("type".into())));
    assert_eq!(network.set_input(out, "source", gone), Err(EditError::NoSuchNode));
    assert_eq!(network.set_output("value", gone), Err(EditError::NoSuchNode));
    assert_eq!(network.remove_node(gone).unwrap_err(), EditError::NoSuchNode);
    assert_eq!(network.reset_input(gone, "seed"), None);
    assert_eq!(graph.to_json(), before);
}

#[test]
fn renaming_keeps_wires_and_order() {
    let (mut graph, [grain, _]) = hills();
    let before = graph.to_json();
    graph.main.rename_node(grain, "sand").unwrap();
    assert_eq!(graph.to_json(), before.replace("grain", "sand"));
}

#[test]
fn removing_a_node_unwires_its_users() {
    let (mut graph, [grain, out]) = hills();
    graph.main.set_output("grain", grain).unwrap();
    graph.main.remove_node(grain).unwrap();
    assert!(!graph.main.node(out).unwrap().inputs().contains_key("source"));
    assert!(graph.main.outputs().keys().eq(["value"]));
    assert_eq!(graph.problems(), []);
}

#[test]
fn a_wire_can_be_reversed_once_it_is_reset() {
    let (mut graph, [grain, out]) = hills();
    assert_eq!(graph.main.sorted(), [grain, out]);
    assert_eq!(graph.main.reset_input(out, "source"), Some(grain.into()));
    graph.main.set_input(grain, "seed", out).unwrap();
    assert_eq!(graph.main.sorted(), [out, grain]);
}

#[test]
fn changing_one_input_changes_one_line() {
    let (mut graph, [grain, _]) = hills();
    let before = graph.to_json();
    graph.main.set_input(grain, "frequency", 5.0).unwrap();
    let after = graph.to_json();
    assert_eq!(before.lines().count(), after.lines().count());
    assert_eq!(before.lines().zip(after.lines()).filter(|(a, b)| a != b).count(), 1);
}

#[test]
fn random_edits_always_leave_a_file_that_loads_the_same() {
    let (mut graph, mut random) = (Graph::default(), fastrand::Rng::with_seed(3));
    for _ in 0..1000 {
        let ids: Vec<NodeId> = graph.main.nodes().map(|(id, _)| id).collect();
        let (name, input) =
            (format!("node {}", random.u8(..30)), if random.bool() { "a" } else { "b" });
        let (network, before) = (&mut graph.main, ids.len());
        let result = match (random.u8(..9), random.choice(&ids), random.choice(&ids)) {
            (0, Some(&id), _) if before > 8 => network.remove_node(id).map(drop),
            (1, Some(&id), _) => network.rename_node(id, &name),
            (2, Some(&id), _) => network.set_output(input, id),
            (3, Some(&id), _) => network.set_input(id, input, random.f64()),
            (4..=6, Some(&id), Some(&from)) => network.set_input(id, input, from),
            _ => network.add_node(&name, "math").map(drop),
        };
        assert!(matches!(result, Ok(()) | Err(EditError::NameTaken(_) | EditError::Cycle { .. })));
        let text = graph.to_json();
        assert_eq!(text.parse::<Graph>().unwrap().to_json(), text);
    }
}

#[test]
fn saving_keeps_notes_and_the_editors_data() {
    let mut file =
        file("volume", json!({ "out": { "type": "hash", "note": "Two\nlines, \"quoted\"." } }));
    file["$schema"] = "schema.json".into();
    file["seed"] = u32::MAX.into();
    file["loop"] = 2.5.into();
    file["parameters"]["tint"] =
        json!({ "default": "#80ff00", "min": 0, "max": 1.5, "note": "Größe" });
    file["editor"] = json!({ "positions": { "out": [1.5, -2] }, "frames": [{ "title": null }] });
    assert_eq!(serde_json::from_str::<serde_json::Value>(&graph(&file).to_json()).unwrap(), file);
}
