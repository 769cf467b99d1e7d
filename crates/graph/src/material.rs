//! The outputs that engines and the renderer know, their defaults, and the fallbacks for those that
//! a graph lacks.
//!
//! Previews, shaders, texture sets and meshes all ask here, so a graph is the same material in each.

use std::borrow::Cow;
use std::ops::RangeInclusive;

pub use crate::known_outputs::*;
use crate::{
    Graph, Grid, Input, NodeId, Options, Problems, Sampler, Settings, SettingsError, Wire,
};

/// The output that colours the surface: `albedo`, or else `height`, or else the first other one.
/// Normals and emission are passed over, since they show by themselves.
pub fn color_output(graph: &Graph) -> Option<String> {
    let outputs = graph.outputs();
    let mut names = ["albedo", "height"].into_iter().chain(outputs.keys().map(String::as_str));
    names
        .find(|&name| outputs.contains_key(name) && !matches!(name, "normal" | "emission"))
        .map(str::to_owned)
}

/// The output that shapes the surface: `displacement`, or else a `height` that has no `normal`.
pub fn relief_output(graph: &Graph) -> Option<&'static str> {
    let has = |name: &str| graph.outputs().contains_key(name);
    let height = (has("height") && !has("normal")).then_some("height");
    has("displacement").then_some("displacement").or(height)
}

/// What an output is scaled from to be shown: 0..1, widened to hold its [`sampled_range`]. A height
/// in metres is then the same relief in every chunk, preview and export.
pub fn shown_range<Error: From<Problems> + From<SettingsError>>(
    graph: &Graph,
    output: &str,
    settings: &Settings,
) -> Result<RangeInclusive<f32>, Error> {
    sampled_range(graph, output, settings).map(widened)
}

fn widened(range: RangeInclusive<f32>) -> RangeInclusive<f32> {
    range.start().min(0.0)..=range.end().max(1.0)
}

/// The values that an output takes in the unit square. The ends are rounded outward, so that they
/// do not depend on how a processor rounds.
pub fn sampled_range<Error: From<Problems> + From<SettingsError>>(
    graph: &Graph,
    output: &str,
    settings: &Settings,
) -> Result<RangeInclusive<f32>, Error> {
    survey(graph, output, settings).map(|(range, _)| range)
}

/// An output's [`sampled_range`] and its number of parts.
fn survey<Error: From<Problems> + From<SettingsError>>(
    graph: &Graph,
    output: &str,
    settings: &Settings,
) -> Result<(RangeInclusive<f32>, usize), Error> {
    let (program, grid) = (graph.compile(&Options::output(output))?, Grid::image(64, 64));
    let mut values = vec![0.0; grid.samples() * program.channels().len()];
    let mut sampler = Sampler::new(&program);
    sampler.set_uniforms(program.uniforms(settings)?);
    sampler.grid(&grid, &mut values);
    let steps = values.iter().map(|value| value.clamp(-1e30, 1e30) * 64.0);
    let (low, high) = (steps.clone().fold(f32::MAX, f32::min), steps.fold(f32::MIN, f32::max));
    Ok((low.floor() / 64.0..=high.ceil() / 64.0, program.channels().len()))
}

/// The graph, with an `albedo` from its [`color_output`] if it has none.
pub fn with_color<'a, Error: From<Problems> + From<SettingsError>>(
    mut graph: Cow<'a, Graph>,
    settings: &Settings,
) -> Result<Cow<'a, Graph>, Error> {
    let Some(name) = color_output(&graph).filter(|name| name != "albedo") else {
        return Ok(graph);
    };
    let (range, width) = survey::<Error>(&graph, &name, settings)?;
    let mut color = fitted(graph.to_mut(), &name, range, 1.0);
    if matches!(width, 2 | 4) {
        let split = add(graph.to_mut(), "color", "split", [("value", color)]);
        let part = |part: usize| match part < width {
            true => Input::Wire(Wire { node: split, output: Some(Wire::PARTS[part].to_owned()) }),
            false => Input::Number(0.0),
        };
        color = Input::List((0..3).map(part).collect());
    }
    set(graph.to_mut(), "albedo", color);
    Ok(graph)
}

/// The graph, with a `displacement` of up to [`RELIEF`] if its [`relief_output`] is a `height`, and
/// with the displacement's `normal` if it has none, since engines light by the normal alone.
pub fn with_relief<'a, Error: From<Problems> + From<SettingsError>>(
    mut graph: Cow<'a, Graph>,
    settings: &Settings,
) -> Result<Cow<'a, Graph>, Error> {
    if relief_output(&graph) == Some("height") {
        let range = sampled_range::<Error>(&graph, "height", settings)?;
        let graph = graph.to_mut();
        let displacement = fitted(graph, "height", range, RELIEF);
        set(graph, "displacement", displacement);
    }
    let outputs = graph.outputs();
    if let Some(height) = outputs.get("displacement").filter(|_| !outputs.contains_key("normal")) {
        let inputs = [("height", height.clone()), ("strength", Input::Number(1.0))];
        let graph = graph.to_mut();
        let normal = add(graph, "bumps", "normal", inputs);
        set(graph, "normal", normal.into());
    }
    Ok(graph)
}

/// The graph, with the default of each known output that it lacks and that `is_wanted`.
pub fn with_defaults(
    mut graph: Cow<'_, Graph>,
    is_wanted: impl Fn(&str) -> bool,
) -> Cow<'_, Graph> {
    for output in OUTPUTS.iter().filter(|output| is_wanted(output.name)) {
        if !graph.outputs().contains_key(output.name) {
            let value = match output.default {
                [first, rest @ ..] if rest.iter().all(|part| part == first) => {
                    Input::Number(*first)
                }
                parts => Input::List(parts.iter().copied().map(Input::Number).collect()),
            };
            set(graph.to_mut(), output.name, value);
        }
    }
    graph
}

/// Scales an output, whose values lie in `range`, from its [`shown_range`] to 0..`top`.
fn fitted(graph: &mut Graph, name: &str, range: RangeInclusive<f32>, top: f64) -> Input {
    let (low, high) = widened(range).into_inner();
    let (low, high, given) = (f64::from(low), f64::from(high), graph.outputs()[name].clone());
    let mut math = |op: &str, a, b| {
        let inputs = [("op", Input::Keyword(op.to_owned())), ("a", a), ("b", Input::Number(b))];
        Input::from(add(graph, "fitted", "math", inputs))
    };
    let raised = math("subtract", given, low);
    math("multiply", raised, top / (high - low))
}

fn add<const COUNT: usize>(
    graph: &mut Graph,
    name: &str,
    kind: &str,
    inputs: [(&str, Input); COUNT],
) -> NodeId {
    graph.add_built_in(name, kind, inputs).expect("its wires come from this network")
}

fn set(graph: &mut Graph, output: &str, value: Input) {
    graph.main.set_output(output, value).expect("its wires come from this network");
}
