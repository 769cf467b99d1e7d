use egui::{Rect, pos2, vec2};
use fastrand::Rng;
use matgraph::{Color, Domain, Graph, Grid, Input, NodeId, Options, Sampler, nodes};

use super::*;
use crate::scene::Scene;

fn example(name: &str) -> Document {
    let example = matgraph_examples::ALL.iter().find(|example| example.name == name).unwrap();
    Document::parse(example.text).unwrap()
}

fn edited(document: &Document, edit: Edit) -> Document {
    document.edited(None, edit).unwrap().0
}

fn bits(graph: &Graph) -> Vec<u32> {
    let program = graph.compile(&Options::default()).unwrap();
    let mut results = vec![0.0; 64 * program.channels().len()];
    Sampler::new(&program).grid(&Grid::image(8, 8), &mut results);
    results.into_iter().map(f32::to_bits).collect()
}

fn random_edit(random: &mut Rng, document: &Document, group: Option<&str>) -> Option<Edit> {
    let (graph, board) = (&document.graph, Board::new(&document.graph, group));
    let network = document.network(group);
    let cards = board.cards.values();
    let sources: Vec<_> =
        cards.clone().flat_map(|card| &card.outputs).map(|port| port.end.clone()).collect();
    let sinks = cards.flat_map(|card| card.inputs.iter().chain(&card.more_inputs));
    let sinks: Vec<_> = sinks.map(|port| port.end.clone()).collect();
    let (source, sink) = (random.choice(sources), random.choice(sinks)?);
    let wire = random.choice(&board.links).map(|link| board.sink(link).clone());
    let node = random.choice(network.nodes().map(|(id, _)| id).collect::<Vec<_>>());
    let mut items = document.layout(group).items(&board);
    random.shuffle(&mut items);
    items.truncate(random.usize(1..4));
    let members = items.iter().filter_map(|item| item.node()).collect();
    let parameter = random.choice(network.parameters.keys()).cloned();
    let name = random
        .choice([
            "a", "a b", "größe", "石", "\"", "@x", "$y", " z ", "a.b", "type", "value", "hash", "",
        ])?
        .to_owned();
    let at = pos2(random.f32(), random.f32()) * 1000.0;
    let kinds =
        nodes::ALL.iter().map(|kind| kind.name).chain(graph.groups.keys().map(String::as_str));
    let kind = random.choice(kinds.collect::<Vec<_>>())?.to_owned();
    let input = |sink: &Sink| {
        if let Sink::Node(id, input) = sink { Some((*id, input.clone())) } else { None }
    };
    Some(match random.u32(..34) {
        0 => Edit::Add { kind, choice: None, at, attach: None },
        1 => Edit::Add { kind, choice: None, at, attach: Some(Attach::After(source?)) },
        2 => Edit::Add { kind, choice: None, at, attach: Some(Attach::Before(sink)) },
        3 => Edit::Add { kind, choice: None, at, attach: Some(Attach::Within(wire?)) },
        4 | 5 => Edit::Remove { items, reconnect: random.bool() },
        6 => Edit::Move { items, by: at.to_vec2() },
        7 => Edit::Set(sink, Some(Input::Number(random.f64()))),
        8 => Edit::Set(
            sink,
            random.bool().then(|| Input::Color(Color::nearest([0.1, 0.5, 0.9], None))),
        ),
        9 | 10 => {
            Edit::Connect { from: source?, to: sink, instead_of: wire.filter(|_| random.bool()) }
        }
        11 => Edit::Insert(node?, wire?),
        12 => Edit::Mute(members),
        13 => Edit::Rename(node?, name),
        14 => Edit::Note(node?, name),
        15 => Edit::Paste(document.copied(group, &items).unwrap(), at),
        16 => Edit::Duplicate(items),
        17 => Edit::Group(members),
        18 => Edit::Ungroup(
            network.nodes().find(|(_, node)| graph.groups.contains_key(node.kind()))?.0,
        ),
        19 => Edit::RenameGroup(
            random.choice(graph.groups.keys()).filter(|&it| Some(it.as_str()) != group)?.clone(),
            name,
        ),
        20 => input(&sink).map(|(id, input)| Edit::Expose(id, input, None))?,
        21 => Edit::RenameParameter(parameter?, name),
        22 => parameter.filter(|_| random.bool()).map_or(Edit::AddParameter, Edit::RemoveParameter),
        23 => Edit::RenameOutput(random.choice(network.outputs().keys())?.clone(), name),
        24 => Edit::RemoveOutput(random.choice(network.outputs().keys())?.clone()),
        25 => Edit::SetFrame(
            None,
            Frame { rect: Rect::from_min_size(at, vec2(300.0, 200.0)), text: name },
        ),
        26 => Edit::Property(Property::Domain(random.choice(Domain::ALL)?)),
        27 => Edit::Property(Property::Seed(random.u32(..))),
        28 => Edit::Route(wire?, vec![at, at + vec2(40.0, 9.0)]),
        29 => Edit::Cut(vec![wire?]),
        30 => {
            Edit::Align(items, random.choice([Alignment::Row, Alignment::Column, Alignment::Even])?)
        }
        31 => Edit::SaveVariant(name),
        32 => Edit::MoveParameter(random.usize(..3), random.usize(..3)),
        _ => Edit::Arrange,
    })
}

#[test]
fn a_thousand_random_edits_undo_and_redo() {
    for (seed, name) in [(1, "fabric"), (2, "hash_noise")] {
        let (mut random, mut history) = (Rng::with_seed(seed), History::new(example(name)));
        let mut texts = vec![history.document().to_json()];
        while texts.len() <= 1000 {
            let document = history.document().clone();
            let group =
                random.choice(document.graph.groups.keys()).filter(|_| random.u32(..3) == 0);
            let group = group.map(String::as_str);
            let Some(edit) = random_edit(&mut random, &document, group) else { continue };
            let Ok((document, _)) = document.edited(group, edit.clone()) else { continue };
            let text = document.to_json();
            assert_eq!(Document::parse(&text).unwrap().to_json(), text, "saving after {edit:?}");
            let mended = Scene::new(&document.graph, &[]).material.outline().errors;
            assert_eq!(mended, [], "previewing after {edit:?}");
            history.push(document, None);
            texts.push(text);
        }
        for text in texts.iter().rev().skip(1) {
            history.undo();
            assert_eq!(&history.document().to_json(), text);
        }
        assert!(!history.can_undo());
        for text in &texts[1..] {
            history.redo();
            assert_eq!(&history.document().to_json(), text);
        }
        assert!(!history.can_redo());
    }
}

#[test]
fn grouping_and_dissolving_keep_every_bit() {
    let mut random = Rng::with_seed(3);
    for matgraph_examples::Example { name, .. } in matgraph_examples::ALL {
        let mut document = example(name);
        let expected = bits(&document.graph);
        for _ in 0..3 {
            // A run of the sorted nodes has no wire that leaves it and comes back.
            let sorted = document.graph.main.sorted();
            let start = random.usize(..sorted.len());
            document =
                edited(&document, Edit::Group(sorted[start..sorted.len().min(start + 7)].to_vec()));
            assert_eq!(bits(&document.to_json().parse().unwrap()), expected, "{name} grouped");
        }
        let is_group = |graph: &Graph, id: &NodeId| {
            graph.groups.contains_key(graph.main.node(*id).unwrap().kind())
        };
        while let Some(id) =
            document.graph.main.sorted().into_iter().find(|id| is_group(&document.graph, id))
        {
            document = edited(&document, Edit::Ungroup(id));
        }
        assert!(document.graph.groups.is_empty());
        assert_eq!(bits(&document.to_json().parse().unwrap()), expected, "{name} dissolved");
    }
}

#[test]
fn changing_one_input_changes_one_line() {
    for matgraph_examples::Example { name, text } in matgraph_examples::ALL {
        assert_eq!(example(name).to_json(), *text, "{name}");
    }
    let before = example("bricks");
    let wall = Sink::Node(before.graph.main.find("wall").unwrap(), "rows".to_owned());
    let (old, new) =
        (before.to_json(), edited(&before, Edit::Set(wall, Some(Input::Number(3.0)))).to_json());
    assert_eq!(old.lines().count(), new.lines().count());
    assert_eq!(old.lines().zip(new.lines()).filter(|(old, new)| old != new).count(), 1);
}

#[test]
fn saving_keeps_editor_data_that_is_not_understood() {
    let saved = |editor: &str| {
        let text = format!(
            r#"{{ "matgraph": 1, "nodes": {{ "a": {{ "type": "hash" }} }}, "outputs": {{}}, "editor": {editor} }}"#
        );
        let document = Document::parse(&text).unwrap();
        let items = vec![Item::Node(document.graph.main.find("a").unwrap())];
        let text = edited(&document, Edit::Move { items, by: vec2(5.0, 0.0) }).to_json();
        text.parse::<serde_json::Value>().unwrap()["editor"].take()
    };
    let editor = saved(
        r#"{ "zoom": 2, "positions": { "a": [1, 2], "gone": [3, 4] }, "frames": [{ "colour": "red" }], "groups": { "old": 1 } }"#,
    );
    assert_eq!(editor["positions"], serde_json::json!({ "a": [6, 2], "gone": [3, 4] }));
    assert_eq!(editor["frames"][0]["colour"], "red");
    assert_eq!((&editor["zoom"], &editor["groups"]["old"]), (&2.into(), &1.into()));
    assert_eq!(saved("[1, 2]")["other"], serde_json::json!([1, 2]));
}

#[test]
fn a_pasted_group_keeps_its_meaning_beside_another_of_its_name() {
    let with = |kind: &str, output: &str| {
        format!(
            r#"{{ "matgraph": 1, "nodes": {{ "use": {{ "type": "outer" }} }}, "outputs": {{ "{output}": "@use" }}, "groups": {{
                "outer": {{ "nodes": {{ "it": {{ "type": "inner" }} }}, "outputs": {{ "value": "@it" }} }},
                "inner": {{ "nodes": {{ "it": {{ "type": "{kind}" }} }}, "outputs": {{ "value": "@it" }} }} }} }}"#
        )
    };
    let (ours, theirs) = (with("hash", "a"), with("wave", "b"));
    let both =
        edited(&Document::parse(&ours).unwrap(), Edit::Paste(theirs.clone(), pos2(0.0, 0.0)));
    assert_eq!(
        bits(&both.graph),
        [ours.clone(), theirs].map(|text| bits(&text.parse().unwrap())).concat()
    );
    assert_eq!(edited(&both, Edit::Paste(ours, pos2(0.0, 0.0))).graph.groups.len(), 4);
}

#[test]
fn a_group_hides_a_built_in_type_only_from_its_own_graph() {
    let hiding = r#"{ "matgraph": 1, "nodes": { "use": { "type": "hash" } }, "outputs": { "a": "@use" },
        "groups": { "hash": { "nodes": { "it": { "type": "wave" } }, "outputs": { "value": "@it" } } } }"#;
    let plain =
        r#"{ "matgraph": 1, "nodes": { "it": { "type": "hash" } }, "outputs": { "b": "@it" } }"#;
    for texts @ [ours, theirs] in [[hiding, plain], [plain, hiding]] {
        let paste = Edit::Paste(theirs.to_owned(), pos2(0.0, 0.0));
        let both = edited(&Document::parse(ours).unwrap(), paste);
        let apart = texts.map(|text| bits(&text.parse().unwrap())).concat();
        assert_eq!(bits(&both.to_json().parse().unwrap()), apart);
    }

    let document = Document::parse(hiding).unwrap();
    let (kind, attach) = (document.graph.built_in_kind("hash"), Sink::Output("b".to_owned()));
    let attach = Some(Attach::Before(attach));
    let added = edited(&document, Edit::Add { kind, choice: None, at: pos2(0.0, 0.0), attach });
    assert_eq!(bits(&added.graph), [hiding, plain].map(|it| bits(&it.parse().unwrap())).concat());
    let board = Board::new(&added.graph, None);
    let card = |name| &board.cards[&Item::Node(added.graph.main.find(name).unwrap())];
    assert_eq!((card("use").category, card("hash").category), (None, Some(nodes::Category::Noise)));
}

#[test]
fn automatic_layout_runs_left_to_right_without_overlaps() {
    for matgraph_examples::Example { name, .. } in matgraph_examples::ALL {
        let document = example(name);
        let (board, layout) = (Board::new(&document.graph, None), document.layout(None));
        let rect = |item| layout.rect(&board, item).unwrap();
        assert!(
            board.links.iter().all(|link| rect(link.from.0).right() < rect(link.to.0).left()),
            "{name}"
        );
        for (index, &item) in board.cards.keys().enumerate() {
            assert!(
                board.cards.keys().take(index).all(|&other| !rect(item).intersects(rect(other))),
                "{name}"
            );
        }
    }
}

#[test]
fn a_frame_that_lists_its_nodes_holds_just_them() {
    let text = r#"{ "matgraph": 2, "nodes": {
        "a": { "type": "hash" }, "b": { "type": "hash" }, "c": { "type": "remap", "value": "@a" },
        "d": { "type": "math", "a": "@b", "b": "@c" } }, "outputs": { "height": "@d" },
        "editor": { "frames": [{ "text": "First", "nodes": ["a", "c"] }, { "text": "Second", "nodes": ["b", "d"] }] } }"#;
    let opened = Document::new(text.parse().unwrap());
    let node = |document: &Document, name| document.graph.main.find(name).unwrap();
    let renamed = edited(&opened, Edit::Rename(node(&opened, "d"), "sum".to_owned()));
    let arranged = edited(&renamed, Edit::Arrange);
    assert!(!renamed.to_json().contains("rect") && arranged.to_json().contains("rect"));
    for document in [renamed, arranged] {
        let document = Document::new(document.to_json().parse().unwrap());
        let (board, layout) = (Board::new(&document.graph, None), document.layout(None));
        assert!(!layout.frames[0].rect.intersects(layout.frames[1].rect));
        for (index, names) in [["a", "c"], ["b", "sum"]].into_iter().enumerate() {
            let [first, second] = names.map(|name| Item::Node(node(&document, name)));
            assert_eq!(
                layout.within(&board, layout.frames[index].rect),
                [Item::Frame(index), first, second]
            );
        }
    }
}

#[test]
fn saving_elsewhere_keeps_the_paths_of_images() {
    let text = r#"{ "matgraph": 2, "nodes": { "logo": { "type": "image", "file": "art/logo.png" } }, "outputs": {} }"#;
    let [from, to] = ["a/one.json", "b/c/two.json"].map(|name| std::path::absolute(name).unwrap());
    let document = Document::new(text.parse().unwrap());
    assert!(document.moved(&from, &from.with_file_name("beside.json")).is_none());
    assert!(
        document.moved(&from, &to).unwrap().graph.to_json().contains(r#""../../a/art/logo.png""#)
    );
}
