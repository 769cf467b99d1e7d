//! Writes a node's frozen graph from its description. The graph is short, and fits every domain that the node does.

use std::collections::BTreeSet;

use matgraph::nodes::{InputType, Kind, NodeType, TextKind, Width};
use matgraph::{Domain, Graph, Input, InputPort, MemorySources};
use serde_json::{Value, json};

use super::coverage;
use crate::cases::{choices, is_subject, test_range};

/// Pictures that pass both 0 and 1. The first has detail for antialiasing to fade.
const SIGNALS: [&str; 4] = ["@first", "@second", "@third", "@fourth"];

/// The name and the bytes of an image.
const PICTURE: (&str, &str) = (
    "picture.svg",
    r##"<svg xmlns="http://www.w3.org/2000/svg" width="24" height="16"><path d="M2 1h20L9 15z" fill="#c84"/><circle cx="15" cy="9" r="6" fill="#27b" opacity=".6"/></svg>"##,
);

/// It calls what an expression has beyond GLSL, whose own functions are held to a real compiler's.
const CODE: &str = "vec4(hash(3.0 * position.xy, 2), value_noise(vec3(2.0 * position.xy, time)), \
    gradient(gradient_noise(2.0 * position)).y, simplex_noise(3.0 * position, 5))";

/// The texels across a buffer.
pub(super) const RESOLUTION: u32 = 64;

/// The nodes that cases have wires from, each after its own sources.
fn stock() -> Value {
    let noise = |seed: u8| json!({ "type": "value_noise", "frequency": 3, "seed": seed });
    let widened = |source: &str| json!({ "type": "remap", "value": source, "to": [-0.5, 1.5] });
    json!({
        "cells": { "type": "hash", "frequency": 3 },
        "moving": { "type": "value_noise", "frequency": 3, "speed": 0.7 },
        "octaves": { "type": "fractal", "source": "@moving" },
        "noise_2": noise(2),
        "noise_3": noise(3),
        "first": widened("@octaves"),
        "second": widened("@noise_2"),
        "third": widened("@noise_3"),
        "fourth": noise(4),
    })
}

/// A graph of the node's cases that use any of `wanted`, if there are such.
pub(super) fn graph(node: &NodeType, wanted: &BTreeSet<String>) -> Option<Graph> {
    let mut kept = Vec::new();
    for (name, candidates) in cases(node) {
        let alone = |fields: &Value| assemble(node, &[(name.clone(), fields.clone())]);
        let working = candidates.iter().find_map(|fields| Some((fields, alone(fields)?)));
        if let Some((fields, graph)) = working
            && coverage::used(&graph).iter().any(|phrase| wanted.contains(phrase))
            && kept.iter().all(|(_, other)| other != fields)
        {
            kept.push((name, fields.clone()));
        }
    }
    assemble(node, &kept)
}

/// Each case's name, and ways to write it. The first way that has no error is taken.
fn cases(node: &NodeType) -> Vec<(String, Vec<Value>)> {
    let fields = |widths: [usize; 2], is_set: &dyn Fn(&InputType) -> bool| {
        let mut fields = json!({ "type": node.name });
        for (place, input) in node.inputs.iter().enumerate().filter(|(_, input)| is_set(input)) {
            let shared = widths[usize::from(input.name == "b")];
            setting(node, input, place, shared).into_iter().for_each(|it| fields[input.name] = it);
        }
        fields
    };
    let still = |widths| fields(widths, &|input| input.name != "speed");
    let vectors = || [[3, 3], [2, 2], [2, 1]].map(still).to_vec();
    let mut all = vec![
        ("defaults".to_owned(), vec![fields([1, 1], &|_| false)]),
        ("wired".to_owned(), vec![fields([1, 1], &|input| is_subject(node, input))]),
        ("set".to_owned(), vec![still([1, 1])]),
        ("animated".to_owned(), vec![fields([1, 1], &|_| true)]),
        ("vectors".to_owned(), [vec![still([4, 4])], vectors()].concat()),
    ];
    for input in node.inputs {
        for choice in choices(input) {
            let name = format!("{} {choice}", input.name).replace('"', "");
            let chosen = |mut fields: Value| {
                fields[input.name] = choice.clone();
                fields
            };
            all.push((name.clone(), vec![chosen(still([1, 1]))]));
            all.push((name + " vectors", vectors().into_iter().map(chosen).collect()));
        }
    }
    all
}

/// What to set an input to, with `shared` parts where any number is allowed. None for a keyword.
fn setting(node: &NodeType, input: &InputType, place: usize, shared: usize) -> Option<Value> {
    Some(match input.kind {
        Kind::Number { default, width, .. } => {
            let parts = match width {
                Width::Parts(parts) => parts,
                Width::Shared if !input.resampled => shared,
                Width::Position if default.len() == 2 => 2,
                Width::Shared | Width::Position | Width::Material => 1,
            };
            let part = |part: usize| match input.name {
                "id" => json!("@cells"),
                "area" => json!([-0.5, -0.25, 1.25, 1.5][part]),
                _ if input.resampled => json!("@moving"),
                _ if is_subject(node, input) => {
                    SIGNALS[(subjects_before(node, place) + part) % 4].into()
                }
                _ => near(default.get(part).or(default.first()), input, place + part),
            };
            if parts == 1 { part(0) } else { (0..parts).map(part).collect() }
        }
        Kind::Count { default, max, .. } => (if default < max { default + 1 } else { max }).into(),
        Kind::Stops { width, easings, .. } => {
            let values = match width == Width::Shared && shared > 1 {
                true => json!(["#1d3b2a", "#f2a030", "#3070c0", "#f2efe6", "#802060"]),
                false => json!([0.2, 0.9, 0.4, 0.7, 0.1]),
            };
            // Two at one place make a hard step.
            let stop = |(index, at): (usize, f64)| {
                let easing = easings.get(index).filter(|_| shared != 3).map(|easing| json!(easing));
                Value::from_iter([json!(at), values[index].clone()].into_iter().chain(easing))
            };
            [0.05, 0.3, 0.5, 0.7, 0.7].into_iter().enumerate().map(stop).collect()
        }
        Kind::Text { kind: TextKind::Plain, .. } => "Ag\n1é".into(),
        Kind::Text { kind: TextKind::Image, .. } => PICTURE.0.into(),
        Kind::Text { kind: TextKind::Code, .. } => CODE.into(),
        Kind::Keyword { .. } | Kind::Flag { .. } | Kind::Text { .. } => return None,
    })
}

fn subjects_before(node: &NodeType, place: usize) -> usize {
    node.inputs[..place].iter().filter(|input| is_subject(node, input)).count()
}

/// A short number that is not the default, but near enough to it for the node to show its work.
fn near(default: Option<&f64>, input: &InputType, turn: usize) -> Value {
    let (default, (low, high)) = (default.copied().unwrap_or(0.0), test_range(input));
    let far_end = if default - low > high - default { low } else { high };
    let number = default + (far_end - default) * [0.23, 0.13, 0.17][turn % 3];
    format!("{number:.2e}").parse::<f64>().expect("a number").into()
}

/// The cases, with the stock that they need and each output that they have, if they have any.
fn assemble(node: &NodeType, cases: &[(String, Value)]) -> Option<Graph> {
    let mut nodes = cases.to_vec();
    for (name, fields) in stock().as_object()?.iter().rev() {
        if nodes.iter().any(|(_, user)| user.to_string().contains(&format!("\"@{name}\""))) {
            nodes.insert(0, (name.clone(), fields.clone()));
        }
    }
    let file = json!({ "matgraph": matgraph::file::VERSION, "nodes": Value::from_iter(nodes), "outputs": {} });
    let mut graph = Graph::draft(&file.to_string()).ok()?;
    if node.has_passes() {
        graph.resolution = Some(RESOLUTION);
    }
    if file.to_string().contains(PICTURE.0) {
        graph.packed.insert(PICTURE.0.to_owned(), PICTURE.1.as_bytes().into());
        graph.link(&MemorySources::default(), "").ok()?;
    }
    graph.domain = home(node);
    let outlines: Vec<_> = super::domains(graph.domain)
        .iter()
        .map(|&domain| Graph { domain, ..graph.clone() }.outline())
        .collect();
    for (case, _) in cases {
        for (index, output) in node.outputs.iter().enumerate() {
            let parts: &[&str] = match output.width {
                Width::Material => {
                    &[".albedo", ".roughness", ".normal", ".height", ".displacement"]
                }
                _ => &[""],
            };
            for name in parts.iter().map(|part| format!("{case}.{}{part}", output.name)) {
                let wire = graph.main.parse_wire(&name)?;
                if outlines
                    .iter()
                    .all(|it| it.errors.is_empty() && it.width(wire.node, index).is_some())
                {
                    graph.main.set_output(&name, Input::Wire(wire)).ok()?;
                }
            }
        }
    }
    (!graph.main.outputs().is_empty()).then_some(graph)
}

/// The domain to save a node's graph in, which says [what it is frozen in](super::domains).
fn home(node: &NodeType) -> Domain {
    let works = |domain: Domain| {
        let nodes = json!({ "only": { "type": node.name } });
        let file = json!({ "matgraph": matgraph::file::VERSION, "domain": domain.keyword(), "nodes": nodes, "outputs": { "value": format!("@only.{}", node.outputs.last().expect("an output").name) } });
        file.to_string().parse::<Graph>().is_ok_and(|it| it.compile(&Default::default()).is_ok())
    };
    match [Domain::Plane, Domain::Volume].map(works) {
        [true, true] if !node.inputs.iter().any(|input| input.name == "method") => Domain::Tile,
        [true, _] => Domain::Plane,
        [false, _] => Domain::Volume,
    }
}

/// The example of a standard entry, with a second use of the entry whose numbers are not the usual ones.
pub(super) fn standard_graph(kind: &str) -> Graph {
    let graph = Graph { resolution: Some(RESOLUTION), ..crate::standard::graph(kind) };
    let interface = graph.interface_of_kind(kind).expect("an entry");
    let mut file: Value = serde_json::from_str(&graph.to_json()).expect("a graph is JSON");
    let mut moved = file["nodes"][crate::standard::NODE].clone();
    for InputPort { name, kind, default, is_whole, .. } in interface.inputs() {
        if let (Some(Input::Number(usual)), Kind::Number { range: (low, high), .. }) =
            (default, kind)
            && !moved[name].to_string().contains('@')
        {
            let step = 0.17 * (if usual - low > high - usual { low } else { high } - usual);
            let step = if is_whole { step.abs().ceil().copysign(step) } else { step };
            moved[name] = format!("{:.3e}", usual + step).parse::<f64>().expect("a number").into();
        }
    }
    file["nodes"]["moved"] = moved;
    for output in interface.outputs() {
        let maps: &[&str] =
            if output.name == "material" { &[".albedo", ".roughness", ".height"] } else { &[""] };
        for port in maps.iter().map(|map| format!("moved.{}{map}", output.name)) {
            file["outputs"][&port] = format!("@{port}").into();
        }
    }
    file.to_string().parse().unwrap_or_else(|errors| panic!("{kind}: {errors}"))
}
