//! Adds to a graph the outputs that a lit picture needs, as the preview makes them up.

use std::ops::RangeInclusive;

use matgraph::{Graph, Grid, Input, Network, NodeId, Options, Sampler, Settings, Wire};

use crate::Error;

/// How far a `height` of 1 moves a surface whose graph says nothing else about its relief.
const RELIEF: f64 = 0.05;

/// What an output is where the graph does not say, and whether an engine must be told so.
const CONSTANTS: [(&str, &[f64], bool); 8] = [
    ("albedo", &[0.5], true),
    ("opacity", &[1.0], false),
    ("roughness", &[0.6], true),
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

    // Scales 0..1, widened to hold all of an output's values, to 0..`top`.
    let fitted = |network: &mut Network, name: &str, top: f64| -> Result<Input, Error> {
        let range = sampled_range(graph, name, settings)?;
        let (low, high) = (f64::from(range.start().min(0.0)), f64::from(range.end().max(1.0)));
        let mut math = |op: &str, a, b| {
            let inputs = [("op", Input::Keyword(op.to_owned())), ("a", a), ("b", Input::Number(b))];
            wire(add(network, "fitted", "math", inputs), None)
        };
        let raised = math("subtract", given(name), low);
        Ok(math("multiply", raised, top / (high - low)))
    };

    // Normals and emission show by themselves.
    let names =
        ["albedo", "height"].into_iter().chain(graph.main.outputs().keys().map(String::as_str));
    let mut colors =
        names.filter(|&name| width(name) > 0 && !matches!(name, "normal" | "emission"));
    if let Some(name) = colors.next() {
        let mut color = if name == "albedo" { given(name) } else { fitted(network, name, 1.0)? };
        if matches!(width(name), 2 | 4) {
            let split = add(network, "color", "split", [("value", color)]);
            let part = |part: usize| match part < width(name) {
                true => wire(split, Some(Wire::PARTS[part])),
                false => Input::Number(0.0),
            };
            color = Input::List((0..3).map(part).collect());
            if width("albedo") == 4 && width("opacity") == 0 {
                set(network, "opacity", part(3));
            }
        }
        set(network, "albedo", color);
    }
    if width("normal") == 0 {
        if width("displacement") == 0 && width("height") > 0 {
            let displacement = fitted(network, "height", RELIEF)?;
            set(network, "displacement", displacement);
        }
        if let Some(height) = network.outputs().get("displacement").cloned() {
            let inputs = [("height", height), ("strength", Input::Number(1.0))];
            let normal = add(network, "bumps", "normal", inputs);
            set(network, "normal", wire(normal, None));
        }
    }
    Ok(completed)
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
    stem: &str,
    kind: &str,
    inputs: [(&str, Input); COUNT],
) -> NodeId {
    let mut name = stem.to_owned();
    while network.find(&name).is_some() {
        name.push('_');
    }
    let node = network.add_node(&name, kind).expect("the name is free");
    for (input, value) in inputs {
        network.set_input(node, input, value).expect("a new node closes no cycle");
    }
    node
}

fn wire(node: NodeId, output: Option<&str>) -> Input {
    Input::Wire(Wire { node, output: output.map(str::to_owned) })
}

fn set(network: &mut Network, output: &str, value: Input) {
    network.set_output(output, value).expect("its wires come from this network");
}
