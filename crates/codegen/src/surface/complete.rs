//! Adds to a graph the outputs that a lit picture needs, by the rules of [`material`].

use std::borrow::Cow;

use matgraph::{Graph, Input, Options, Settings, Wire, material};

use crate::Error;

/// The graph with the outputs that follow from others. Its albedo has three parts.
pub(super) fn with_fallbacks(graph: &Graph, settings: &Settings) -> Result<Graph, Error> {
    let program = graph.compile(&Options::default())?;
    let graph = material::with_color::<Error>(Cow::Borrowed(graph), settings)?;
    let mut graph = material::with_relief::<Error>(graph, settings)?.into_owned();
    if program.output("albedo").is_some_and(|albedo| albedo.channels.len() == 4) {
        split_alpha(&mut graph).expect("its wires come from this network");
    }
    Ok(graph)
}

/// Adds the defaults that differ from an engine's own, or with `every_output` all of them.
pub(super) fn with_defaults(graph: Graph, every_output: bool) -> Graph {
    let is_wanted = |name: &str| match name {
        "albedo" | "roughness" => true,
        "height" => false,
        _ => every_output,
    };
    material::with_defaults(Cow::Owned(graph), is_wanted).into_owned()
}

/// Moves the albedo's alpha to `opacity`, unless the graph has one.
fn split_alpha(graph: &mut Graph) -> Result<(), matgraph::EditError> {
    let albedo = graph.outputs()["albedo"].clone();
    let node = graph.add_built_in("color", "split", [("value", albedo)])?;
    let network = &mut graph.main;
    let part = |part: usize| Input::Wire(Wire { node, output: Some(Wire::PARTS[part].to_owned()) });
    if !network.outputs().contains_key("opacity") {
        network.set_output("opacity", part(3))?;
    }
    network.set_output("albedo", Input::List((0..3).map(part).collect()))
}
