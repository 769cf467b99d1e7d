//! Positions and frames, and their place in a file's `editor`.
//!
//! What is understood is taken out of that JSON on opening and put back on saving. The rest stays
//! there, so another tool's data is never lost.

use std::collections::BTreeMap;

use egui::{Pos2, Rect, pos2, vec2};
use matgraph::{Graph, Network, NodeId};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::{Item, Sink, routes};

/// Further out than this, floats are too coarse to draw with.
pub(super) const REACH: f32 = 1e7;

const CARDS: [(&str, Item); 2] = [("inputs", Item::Inputs), ("outputs", Item::Outputs)];

/// The canvas of one network.
#[derive(Clone, Debug, Default)]
pub(crate) struct CanvasLayout {
    /// The top left corner of each card.
    pub(crate) positions: FxHashMap<Item, Pos2>,
    pub(crate) frames: Vec<Frame>,
    /// The reroute dots of the wire that ends at each sink, from its source on.
    pub(crate) routes: FxHashMap<Sink, Vec<Pos2>>,
    /// Frames that the file gives by their nodes. They stay so until the layout is saved.
    pub(super) listed: Vec<ListedFrame>,
    /// Positions that are only automatic stay out of the file.
    pub(super) is_saved: bool,
}

/// A comment behind some cards.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Frame {
    pub(crate) rect: Rect,
    pub(crate) text: String,
}

/// A frame with no place of its own, as a file that is written by hand has.
#[derive(Clone, Debug)]
pub(super) struct ListedFrame {
    pub(super) text: String,
    pub(super) nodes: Vec<NodeId>,
}

pub(super) fn take_all(graph: &mut Graph) -> BTreeMap<Option<String>, CanvasLayout> {
    let mut editor = graph.editor.take();
    let layouts = graph.networks().map(|(group, network)| {
        let data = editor.as_mut().and_then(|editor| match group {
            Some(name) => editor.get_mut("groups")?.get_mut(name)?.as_object_mut(),
            None => editor.as_object_mut(),
        });
        (
            group.map(str::to_owned),
            data.map_or_else(CanvasLayout::default, |data| take(data, network)),
        )
    });
    let layouts = layouts.collect();
    if let Some(Value::Object(data)) = &mut editor
        && let Some(Value::Object(groups)) = data.get_mut("groups")
    {
        groups.retain(|name, left| {
            !(graph.groups.contains_key(name) && *left == Value::Object(Map::new()))
        });
        drop_if_empty(data, "groups");
    }
    graph.editor = editor;
    layouts
}

fn take(data: &mut Map<String, Value>, network: &Network) -> CanvasLayout {
    let mut layout = CanvasLayout::default();
    let mut place = |item: Option<Item>, value: &Value| {
        let found = item.zip(numbers(value)).map(|(item, [x, y])| (item, pos2(x, y)));
        layout.positions.extend(found);
        found.is_some()
    };
    if let Some(Value::Object(positions)) = data.get_mut("positions") {
        positions.retain(|name, value| !place(network.find(name).map(Item::Node), value));
    }
    data.retain(|key, value| {
        !place(CARDS.iter().find(|(name, _)| name == key).map(|&(_, item)| item), value)
    });
    if let Some(Value::Array(frames)) = data.get_mut("frames") {
        frames.retain(|value| frame(value).map(|frame| layout.frames.push(frame)).is_none());
        frames.retain(|value| listed(value, network).map(|it| layout.listed.push(it)).is_none());
    }
    drop_if_empty(data, "positions");
    drop_if_empty(data, "frames");
    routes::take(data, network, &mut layout);
    layout.is_saved =
        !layout.positions.is_empty() || !layout.routes.is_empty() || !layout.frames.is_empty();
    layout
}

pub(super) fn drop_if_empty(data: &mut Map<String, Value>, key: &str) {
    let is_empty = |value: &Value| {
        value.as_object().is_some_and(Map::is_empty) || value.as_array().is_some_and(Vec::is_empty)
    };
    if data.get(key).is_some_and(is_empty) {
        data.shift_remove(key);
    }
}

pub(super) fn numbers<const COUNT: usize>(value: &Value) -> Option<[f32; COUNT]> {
    let number = |value: &Value| Some(value.as_f64()? as f32).filter(|it| it.abs() <= REACH);
    value.as_array()?.iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn frame(value: &Value) -> Option<Frame> {
    let fields = value.as_object().filter(|fields| fields.len() == 2)?;
    let [x, y, width, height] = numbers(fields.get("rect")?)?;
    let text = fields.get("text")?.as_str()?.to_owned();
    Some(Frame { rect: Rect::from_min_size(pos2(x, y), vec2(width, height)), text })
}

fn listed(value: &Value, network: &Network) -> Option<ListedFrame> {
    let fields = value.as_object().filter(|fields| fields.len() == 2)?;
    let nodes = fields.get("nodes")?.as_array()?.iter().map(|name| network.find(name.as_str()?));
    let text = fields.get("text")?.as_str()?.to_owned();
    Some(ListedFrame { text, nodes: nodes.collect::<Option<_>>()? })
}

pub(super) fn put_all(graph: &mut Graph, layouts: &BTreeMap<Option<String>, CanvasLayout>) {
    let mut editor = graph.editor.take();
    for (group, network) in graph.networks() {
        let layout = &layouts[&group.map(str::to_owned)];
        if layout.is_saved || !layout.listed.is_empty() {
            let data = object(editor.get_or_insert_default());
            let data = match group {
                Some(name) => object(member(object(member(data, "groups")), name)),
                None => data,
            };
            if layout.is_saved {
                put(data, layout, network);
            } else {
                put_listed(data, layout, network);
            }
        }
    }
    graph.editor = editor;
}

fn put(data: &mut Map<String, Value>, layout: &CanvasLayout, network: &Network) {
    let position = |item| layout.positions.get(&item).map(|at| list(&[at.x, at.y]));
    for (id, node) in network.nodes() {
        let positions = object(member(data, "positions"));
        positions.extend(position(Item::Node(id)).map(|at| (node.name().to_owned(), at)));
    }
    data.extend(CARDS.iter().filter_map(|&(key, item)| Some((key.to_owned(), position(item)?))));
    routes::put(data, layout, network);
    let frames = layout.frames.iter().map(|Frame { rect, text }| {
        let rect = list(&[rect.left(), rect.top(), rect.width(), rect.height()]);
        serde_json::json!({ "rect": rect, "text": text })
    });
    put_frames(data, frames.collect());
}

fn put_listed(data: &mut Map<String, Value>, layout: &CanvasLayout, network: &Network) {
    let frames = layout.listed.iter().map(|ListedFrame { text, nodes }| {
        let names: Vec<_> = nodes.iter().filter_map(|&id| Some(network.node(id)?.name())).collect();
        serde_json::json!({ "text": text, "nodes": names })
    });
    put_frames(data, frames.collect());
}

fn put_frames(data: &mut Map<String, Value>, mut frames: Vec<Value>) {
    if !frames.is_empty() {
        let slot = member(data, "frames");
        match slot.take() {
            Value::Array(others) => frames.extend(others),
            Value::Null => {}
            other => frames.push(other),
        }
        *slot = frames.into();
    }
}

pub(super) fn member<'a>(data: &'a mut Map<String, Value>, key: &str) -> &'a mut Value {
    data.entry(key).or_insert(Value::Null)
}

/// Makes the value an object. Anything else that it held moves to the key `other`.
pub(super) fn object(value: &mut Value) -> &mut Map<String, Value> {
    if !value.is_object() {
        let other = Some(value.take()).filter(|other| !other.is_null());
        *value = other.map(|other| ("other", other)).into_iter().collect();
    }
    value.as_object_mut().expect("it was just made an object")
}

/// Each with the fewest digits that give the same float.
pub(super) fn list(numbers: &[f32]) -> Value {
    numbers
        .iter()
        .map(|number| (number + 0.0).to_string().parse::<Value>().unwrap_or_default())
        .collect()
}
