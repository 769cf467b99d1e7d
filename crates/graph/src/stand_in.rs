//! What takes the place of an output that a lit material needs and its graph lacks.
//!
//! The preview, engines' shaders, texture sets and meshes all follow these rules, so that a graph
//! with only a `height` is the same material in each.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use crate::{Graph, Input};

/// The grey of a graph that has no [`color_output`].
pub const ALBEDO: f64 = 0.5;
/// The roughness of a graph that gives none.
pub const ROUGHNESS: f64 = 0.6;
/// How far a `height` of 1 moves a surface whose graph says nothing else about its relief.
pub const RELIEF: f64 = 0.05;

/// The output that colours the surface: `albedo`, or else `height`, or else the first other one.
/// Normals and emission are passed over, since they show by themselves.
pub fn color_output(graph: &Graph) -> Option<&str> {
    let outputs = graph.main.outputs();
    let mut names = ["albedo", "height"].into_iter().chain(outputs.keys().map(String::as_str));
    names.find(|&name| outputs.contains_key(name) && !matches!(name, "normal" | "emission"))
}

/// The output that shapes the surface: `displacement`, or else a `height` that has no `normal`.
pub fn relief_output(graph: &Graph) -> Option<&'static str> {
    let has = |name: &str| graph.main.outputs().contains_key(name);
    let height = (has("height") && !has("normal")).then_some("height");
    has("displacement").then_some("displacement").or(height)
}

/// What a stand-in with these values is scaled from, to be shown: 0..1, widened to hold them all.
pub fn shown_range(values: impl IntoIterator<Item = f32>) -> RangeInclusive<f32> {
    let widen = |(low, high): (f32, f32), value: f32| (low.min(value), high.max(value));
    let (low, high) = values.into_iter().fold((0.0, 1.0), widen);
    low..=high
}

/// The graph, with a `normal` worked out from its [relief](relief_output) if it has none, since
/// engines light by the normal alone.
pub fn with_normal(graph: &Graph) -> Cow<'_, Graph> {
    let outputs = graph.main.outputs();
    let derive = || {
        let relief = relief_output(graph).filter(|_| !outputs.contains_key("normal"))?;
        let strength = if relief == "height" { RELIEF } else { 1.0 };
        let inputs = [("height", outputs[relief].clone()), ("strength", Input::Number(strength))];
        let mut whole = graph.clone();
        let normal = whole.main.add_node_with("bumps", "normal", inputs).ok()?;
        whole.main.set_output("normal", normal).ok()?;
        Some(whole)
    };
    derive().map_or(Cow::Borrowed(graph), Cow::Owned)
}
