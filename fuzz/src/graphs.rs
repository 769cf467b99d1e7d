//! Graphs from a fuzzer's bytes. They are nearly right, so that most get past the first checks.

use arbitrary::Result;
use matgraph::nodes::{self, Kind};
use matgraph::{Color, Domain, Graph, Input, Network, Parameter, Wire, material};

use crate::dice::Dice;

const NAMES: [&str; 8] = ["a", "value", "smooth", "TIME", "größe", "a b", "a_b", "*/\n"];

pub(crate) fn graph(data: &mut Dice) -> Result<Graph> {
    let (domain, seed) = (*data.choose(&Domain::ALL)?, data.arbitrary::<u8>()?.into());
    let loop_seconds = data.ratio(1, 4)?.then(|| data.number()).transpose()?.map(f64::abs);
    let loop_seconds = loop_seconds.filter(|&span| (span as f32).is_normal());
    let mut graph =
        Graph { domain, seed, loop_seconds, resolution: Some(1 + seed % 24), ..Graph::default() };
    for name in
        ["first", "second"].into_iter().take(data.int_in_range(0..=4_usize)?.saturating_sub(2))
    {
        let group = network(data, &graph, &NAMES)?;
        graph.groups.insert(name.to_owned(), group);
    }
    let outputs: Vec<&str> =
        material::OUTPUTS.iter().map(|output| output.name).chain(NAMES).collect();
    graph.main = network(data, &graph, &outputs)?;
    Ok(graph)
}

/// The same graph without the inputs and outputs that are in error.
pub(crate) fn mended(mut graph: Graph) -> Graph {
    for _ in 0..4 {
        for error in graph.outline().errors {
            let Some(network) = graph.network_mut(error.group()) else { continue };
            match (error.node().and_then(|name| network.find(name)), error.input()) {
                (Some(id), Some(input)) => network.reset_input(id, input),
                _ => error.path.last().and_then(|name| network.remove_output(name)),
            };
        }
    }
    graph
}

fn network(data: &mut Dice, graph: &Graph, outputs: &[&str]) -> Result<Network> {
    let mut network = Network::default();
    for name in NAMES.into_iter().take(data.int_in_range(0..=3)?) {
        let parameter = Parameter::new(literal(data)?);
        let parameter = Parameter { varies: data.arbitrary()?, ..parameter };
        network.parameters.insert(name.to_owned(), parameter);
    }
    let mut wires: Vec<Input> = network.parameters.keys().cloned().map(Input::Parameter).collect();
    for index in 0..data.int_in_range(1..=10)? {
        let name = format!("{}{index}", data.choose(&NAMES)?);
        let pick = data.choose_index(nodes::ALL.len() + 8 * graph.groups.len())?;
        let (kind, inputs, ports): (&str, Vec<_>, Vec<&str>) = match nodes::ALL.get(pick) {
            Some(kind) => (
                kind.name,
                kind.inputs
                    .iter()
                    .map(|input| (input.name, Some(input.kind), input.is_socket))
                    .collect(),
                kind.outputs.iter().map(|output| output.name).collect(),
            ),
            None => {
                let (name, group) =
                    graph.groups.get_index(pick % graph.groups.len()).expect("it is in range");
                let inputs = group.parameters.keys().map(|name| (name.as_str(), None, true));
                (name, inputs.collect(), group.outputs().keys().map(String::as_str).collect())
            }
        };
        let node = network.add_node(&name, kind).expect("the name has its own number");
        network.set_muted(node, data.ratio(1, 16)?).expect("the node is there");
        for (input, kind, is_socket) in inputs {
            let given = match kind {
                _ if is_socket && !wires.is_empty() && data.ratio(3, 4)? => {
                    data.choose(&wires)?.clone()
                }
                _ if data.ratio(1, 2)? => continue,
                Some(Kind::Count { min, max, .. }) => {
                    f64::from(data.int_in_range(min..=max.min(min + 5))?).into()
                }
                Some(Kind::Keyword { choices, .. }) => {
                    Input::Keyword((*data.choose(choices)?).to_owned())
                }
                Some(Kind::Text { .. }) => Input::Keyword((*data.choose(&NAMES)?).to_owned()),
                Some(Kind::Flag { .. }) => Input::Flag(data.arbitrary()?),
                Some(Kind::Stops { .. }) => {
                    let stops = (0..data.int_in_range(1..=4)?)
                        .map(|_| Ok(Input::List(vec![value(data, &wires)?, value(data, &wires)?])));
                    Input::List(stops.collect::<Result<_>>()?)
                }
                Some(Kind::Number { .. }) | None => value(data, &wires)?,
            };
            network.set_input(node, input, given).expect("wires come only from earlier nodes");
        }
        for port in ports {
            let part = data.ratio(1, 4)?.then(|| data.choose(&Wire::PARTS)).transpose()?;
            let output = part.map_or(port.to_owned(), |part| format!("{port}.{part}"));
            wires.push(Input::Wire(Wire { node, output: Some(output) }));
        }
    }
    for _ in 0..data.int_in_range(1..=3)? {
        let wire = data.choose(&wires[wires.len().saturating_sub(5)..])?.clone();
        network.set_output(data.choose(outputs)?, wire).expect("its node is there");
    }
    Ok(network)
}

fn value(data: &mut Dice, wires: &[Input]) -> Result<Input> {
    match data.int_in_range(0..=7)? {
        6 if !wires.is_empty() => data.choose(wires).cloned(),
        7 if !wires.is_empty() => {
            Ok(Input::List(vec![data.choose(wires)?.clone(), data.number()?.into()]))
        }
        _ => literal(data),
    }
}

fn literal(data: &mut Dice) -> Result<Input> {
    Ok(match data.int_in_range(0..=9)? {
        8 => Input::Color(Color { rgb: data.arbitrary()?, alpha: data.arbitrary()? }),
        9 => Input::List(
            (0..data.int_in_range(2..=4)?)
                .map(|_| data.number().map(Input::from))
                .collect::<Result<_>>()?,
        ),
        _ => data.number()?.into(),
    })
}
