//! Reading older formats. The nodes know only today's format, so an old file is rewritten as it
//! loads, with inputs that spell out the behaviour that it had.

use crate::{Definition, Graph, Input, Network, Node};

/// Makes a graph that was read from a format 1 file give the values that it gave then.
pub(super) fn from_format_1(graph: &mut Graph) {
    let mut changes = Vec::new();
    for (group, network) in graph.networks() {
        for (id, node) in network.nodes() {
            let inputs = format_1_inputs(graph, node).into_iter();
            changes.extend(inputs.map(|change| (group.map(str::to_owned), id, change)));
        }
    }
    for (group, id, (name, input)) in changes {
        let network = graph.network_mut(group.as_deref()).expect("the group exists");
        network.set_input(id, &name, input).expect("no wire is added");
    }
    graph.groups.values_mut().for_each(round_group_constants);
}

/// The inputs to set on a node.
fn format_1_inputs(graph: &Graph, node: &Node) -> Vec<(String, Input)> {
    let (given, keyword) = (node.inputs(), |word: &str| Input::Keyword(word.to_owned()));
    let kind = match graph.interface(node).map(|interface| interface.definition) {
        Some(Definition::BuiltIn(kind)) => Some(kind.name),
        Some(Definition::Group(..) | Definition::Imported(..)) | None => None,
    };
    let mut old = match kind {
        Some("gradient_noise" | "simplex_noise") => vec![("shift", Input::Flag(false))],
        Some("curvature" | "ambient_occlusion") => vec![("method", keyword("point"))],
        Some("blend") => vec![("alpha", keyword("channel"))],
        // A group's input can stand for the mode.
        Some("scatter") => match given.get("mode") {
            Some(mode) if *mode != keyword("max") && *mode != keyword("add") => {
                vec![("read", keyword("pixel")), ("fade", Input::Flag(true))]
            }
            _ => vec![("read", keyword("pixel"))],
        },
        _ => Vec::new(),
    };
    let may_be_large = given.get("size").is_some_and(|size| !matches!(size, Input::Number(..=2.0)));
    if kind == Some("scatter") && may_be_large {
        old.push(("largest", Input::Number(2.0)));
    }
    old.retain(|(name, _)| !given.contains_key(*name));
    // Any input of a group may end at a seed.
    let seeds =
        given.iter().filter(|(name, _)| kind.is_none() || ["seed", "id"].contains(&&***name));
    let seeds = seeds.filter_map(|(name, input)| Some((name.as_str(), rounded(input)?)));
    old.into_iter().chain(seeds).map(|(name, input)| (name.to_owned(), input)).collect()
}

/// A group's defaults and constant outputs may also end at a seed.
fn round_group_constants(group: &mut Network) {
    for input in group.parameters.values_mut() {
        if let Some(default) = rounded(&input.default) {
            input.default = default;
        }
    }
    for (name, output) in group.outputs().clone() {
        if let Some(output) = rounded(&output) {
            group.set_output(&name, output).expect("no wire is added");
        }
    }
}

/// The input with its whole numbers as 32-bit floats hold them, which is how format 1 read a seed.
/// `None` if that changes nothing.
fn rounded(input: &Input) -> Option<Input> {
    let mut round = |part: &Input| match *part {
        Input::Number(whole) if crate::lower::is_exact_seed(whole) => {
            Some(Input::Number((whole as f32).into()))
        }
        _ => Some(part.clone()),
    };
    input.map(&mut round).filter(|rounded| rounded != input)
}
