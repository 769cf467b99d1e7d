//! Writes a node's frozen graph from its description. The graph is short, and fits every domain.

use std::collections::BTreeSet;

use matgraph::nodes::{InputType, Kind, NodeType, Width};
use matgraph::{Domain, Graph};
use serde_json::{Value, json};

use super::coverage;
use crate::cases::{bare, choices, is_subject, pointwise_inputs, test_range};

/// Pictures that pass both 0 and 1. The first has detail for antialiasing to fade.
const SIGNALS: [&str; 4] = ["@first", "@second", "@third", "@fourth"];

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
        let mut fields = bare(node);
        for (place, input) in pointwise_inputs(node).enumerate().filter(|(_, input)| is_set(input))
        {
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
    for input in pointwise_inputs(node) {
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
    let outlines = Domain::ALL.map(|domain| Graph { domain, ..graph.clone() }.outline());
    for (case, _) in cases {
        for (index, output) in node.outputs.iter().enumerate() {
            let name = format!("{case}.{}", output.name);
            let wire = graph.main.parse_wire(&name)?;
            if outlines
                .iter()
                .all(|it| it.errors.is_empty() && it.width(wire.node, index).is_some())
            {
                graph.main.set_output(&name, matgraph::Input::Wire(wire)).ok()?;
            }
        }
    }
    (!graph.main.outputs().is_empty()).then_some(graph)
}
