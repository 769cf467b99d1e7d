//! Adds to a graph the outputs that a lit picture needs, by the rules of [`stand_in`].

use std::ops::RangeInclusive;

use matgraph::stand_in::{self, ALBEDO, RELIEF, ROUGHNESS};
use matgraph::{Graph, Grid, Input, Network, NodeId, Options, Sampler, Settings, Wire};

use crate::Error;

/// What an output is where the graph does not say, and whether an engine must be told so.
const CONSTANTS: [(&str, &[f64], bool); 8] = [
    ("albedo", &[ALBEDO], true),
    ("opacity", &[1.0], false),
    ("roughness", &[ROUGHNESS], true),
    ("metallic", &[0.0], false),
    ("ao", &[1.0], false),
    ("normal", &[0.0, 0.0, 1.0], false),
    ("emission", &[0.0], false),
    ("displacement", &[0.0], false),
];

/// The graph with the outputs that follow from others. Its albedo has three parts.
pub(super) fn with_stand_ins(graph: &Graph, settings: &Settings) -> Result<Graph, Error> {
    let program = graph.compile(&Options::default())?;
    let width = |name: &str| program.output(name).map_or(0, |output| output.channels.len());
    let given = |name: &str| graph.main.outputs()[name].clone();
    let mut completed = graph.clone();
    let network = &mut completed.main;

    // Scales an output's shown range to 0..`top`.
    let fitted = |network: &mut Network, name: &str, top: f64| -> Result<Input, Error> {
        let (low, high) = sampled_range(graph, name, settings)?.into_inner();
        let (low, high) = stand_in::shown_range([low, high]).into_inner();
        let (low, high) = (f64::from(low), f64::from(high));
        let mut math = |op: &str, a, b| {
            let inputs = [("op", Input::Keyword(op.to_owned())), ("a", a), ("b", Input::Number(b))];
            Input::from(add(network, "fitted", "math", inputs))
        };
        let raised = math("subtract", given(name), low);
        Ok(math("multiply", raised, top / (high - low)))
    };

    if let Some(name) = stand_in::color_output(graph) {
        let mut color = if name == "albedo" { given(name) } else { fitted(network, name, 1.0)? };
        if matches!(width(name), 2 | 4) {
            let split = add(network, "color", "split", [("value", color)]);
            let part = |part: usize| match part < width(name) {
                true => {
                    Input::Wire(Wire { node: split, output: Some(Wire::PARTS[part].to_owned()) })
                }
                false => Input::Number(0.0),
            };
            color = Input::List((0..3).map(part).collect());
            if width("albedo") == 4 && width("opacity") == 0 {
                set(network, "opacity", part(3));
            }
        }
        set(network, "albedo", color);
    }
    if stand_in::relief_output(graph) == Some("height") {
        let displacement = fitted(network, "height", RELIEF)?;
        set(network, "displacement", displacement);
    }
    Ok(stand_in::with_normal(&completed).into_owned())
}

/// Adds the constants that an engine must be told, or with `every_output` all of them.
pub(super) fn add_constants(graph: &mut Graph, every_output: bool) {
    for (name, parts, is_needed) in CONSTANTS {
        if (is_needed || every_output) && !graph.main.outputs().contains_key(name) {
            let value = match parts {
                [only] => Input::Number(*only),
                _ => Input::List(parts.iter().copied().map(Input::Number).collect()),
            };
            set(&mut graph.main, name, value);
        }
    }
}

/// The values that an output takes in the unit square. The ends are rounded outward, so that the
/// text does not depend on how a processor rounds.
pub(super) fn sampled_range(
    graph: &Graph,
    output: &str,
    settings: &Settings,
) -> Result<RangeInclusive<f32>, Error> {
    let (program, grid) = (graph.compile(&Options::output(output))?, Grid::image(64, 64));
    let mut values = vec![0.0; grid.samples() * program.channels().len()];
    let mut sampler = Sampler::new(&program);
    sampler.set_uniforms(program.uniforms(settings)?);
    sampler.grid(&grid, &mut values);
    let steps = values.iter().map(|value| value.clamp(-1e30, 1e30) * 64.0);
    let (low, high) = (steps.clone().fold(f32::MAX, f32::min), steps.fold(f32::MIN, f32::max));
    Ok(low.floor() / 64.0..=high.ceil() / 64.0)
}

fn add<const COUNT: usize>(
    network: &mut Network,
    name: &str,
    kind: &str,
    inputs: [(&str, Input); COUNT],
) -> NodeId {
    network.add_node_with(name, kind, inputs).expect("its wires come from this network")
}

fn set(network: &mut Network, output: &str, value: Input) {
    network.set_output(output, value).expect("its wires come from this network");
}
