//! Reroute dots, which only bend a wire, and their place in a file's `editor`.

use egui::{Pos2, pos2};
use matgraph::{Input, Network};
use serde_json::{Map, Value};

use super::layout::{REACH, drop_if_empty, list, member, numbers, object};
use super::{CanvasLayout, Editing, Item, Sink};

impl Editing<'_> {
    pub(super) fn set_route(&mut self, sink: Sink, dots: Vec<Pos2>) {
        let held =
            dots.into_iter().map(|at| at.round().clamp(pos2(-REACH, -REACH), pos2(REACH, REACH)));
        self.layout().routes.insert(sink, held.collect());
    }

    /// Moves the dots of the wires whose ends are both among `items`.
    pub(super) fn shift_routes(&mut self, items: &[Item], by: egui::Vec2) {
        for (sink, dots) in self.document.layout(self.group).routes.clone() {
            let to = if let Sink::Node(id, _) = sink { Item::Node(id) } else { Item::Outputs };
            let from = sink
                .value(self.network())
                .and_then(|it| it.sources().pop())
                .map_or(Item::Inputs, Item::Node);
            if items.contains(&from) && items.contains(&to) {
                self.set_route(sink, dots.into_iter().map(|at| at + by).collect());
            }
        }
    }

    /// Drops the dots whose wires have gone.
    pub(super) fn prune_routes(&mut self) {
        let (graph, group) = (self.document.graph.clone(), self.group);
        if let Some((layout, network)) =
            self.document.layouts.get_mut(&group.map(str::to_owned)).zip(graph.network(group))
        {
            layout.routes.retain(|sink, dots| !dots.is_empty() && has_wire(sink, network));
        }
    }
}

fn has_wire(sink: &Sink, network: &Network) -> bool {
    matches!(sink.value(network), Some(Input::Wire(_) | Input::Parameter(_)))
}

/// `"routes": { node: { input: dots } }` and `"output_routes": { output: dots }`
pub(super) fn take(data: &mut Map<String, Value>, network: &Network, layout: &mut CanvasLayout) {
    let mut take = |sink: Sink, value: &Value| {
        let dots = value.as_array().and_then(|all| {
            all.iter().map(|at| numbers(at).map(Pos2::from)).collect::<Option<Vec<_>>>()
        });
        let dots = dots.filter(|dots| !dots.is_empty() && has_wire(&sink, network));
        dots.map(|dots| layout.routes.insert(sink, dots)).is_some()
    };
    if let Some(Value::Object(nodes)) = data.get_mut("routes") {
        nodes.retain(|name, inputs| {
            let (Some(id), Value::Object(inputs)) = (network.find(name), inputs) else {
                return true;
            };
            inputs.retain(|input, dots| !take(Sink::Node(id, input.clone()), dots));
            !inputs.is_empty()
        });
    }
    if let Some(Value::Object(outputs)) = data.get_mut("output_routes") {
        outputs.retain(|name, dots| !take(Sink::Output(name.clone()), dots));
    }
    drop_if_empty(data, "routes");
    drop_if_empty(data, "output_routes");
}

pub(super) fn put(data: &mut Map<String, Value>, layout: &CanvasLayout, network: &Network) {
    let dots = |sink: Sink| {
        let dots = layout.routes.get(&sink).filter(|_| has_wire(&sink, network))?;
        Some(Value::from_iter(dots.iter().map(|at| list(&[at.x, at.y]))))
    };
    for (id, node) in network.nodes().filter(|_| !layout.routes.is_empty()) {
        for input in node.inputs().keys().collect::<std::collections::BTreeSet<_>>() {
            if let Some(dots) = dots(Sink::Node(id, input.clone())) {
                object(member(object(member(data, "routes")), node.name()))
                    .insert(input.clone(), dots);
            }
        }
    }
    for name in network.outputs().keys() {
        if let Some(dots) = dots(Sink::Output(name.clone())) {
            object(member(data, "output_routes")).insert(name.clone(), dots);
        }
    }
}
