//! Stops as plain numbers, and what their node computes from them.

use std::sync::Arc;

use egui::{Pos2, Rangef, Ui, pos2};
use matgraph::{Axis, Domain, Graph, Grid, Input, InputPort, Node, Options, Sampler, Wire};
use matgraph_bake::Antialias;

use super::Stop;
use crate::inspector::value::numbers;
use crate::preview::picture;
use crate::scene::hash;
use crate::session::Session;

/// How many [`results`] each part has.
pub(super) const SAMPLES: usize = 192;

/// A value with its parameters at their defaults, and its wires at one half.
pub(super) fn literal(session: &Session, value: &Input) -> Input {
    let plain = value.map(&mut |part| match part {
        Input::Parameter(name) => {
            let parameter = session.network().parameters.get(name).or(session
                .graph()
                .main
                .parameters
                .get(name));
            Some(parameter?.default.clone())
        }
        Input::Wire(_) | Input::Loose(_) => None,
        _ => Some(part.clone()),
    });
    plain.unwrap_or(Input::Number(0.5))
}

pub(super) fn place(session: &Session, stop: &Stop) -> Pos2 {
    let [x, y] =
        [0, 1].map(|index| numbers(&literal(session, &stop[index]))[0].clamp(-1e9, 1e9) as f32);
    pos2(x, y)
}

/// What the node gives as its `value` runs over `span`.
pub(super) fn results(
    ui: &Ui,
    session: &Session,
    node: &Node,
    field: &InputPort,
    stops: &[Stop],
    span: Rangef,
) -> Arc<[f32]> {
    let stops = Input::List(
        stops.iter().map(|stop| literal(session, &Input::List(stop.clone()))).collect(),
    );
    let others = node.inputs().iter().filter(|(name, _)| *name != "value" && *name != field.name);
    let mut inputs: Vec<_> =
        others.map(|(name, input)| (name.as_str(), literal(session, input))).collect();
    inputs.push((field.name, stops));
    let (id, key) = (egui::Id::new("stops"), hash(format!("{}{inputs:?}", node.kind())));
    if let Some((_, planes)) =
        ui.data(|data| data.get_temp::<(u64, Arc<[f32]>)>(id)).filter(|it| it.0 == key)
    {
        return planes;
    }
    let evaluate = || {
        let mut graph = Graph { domain: Domain::Plane, ..Graph::default() };
        let position = graph.main.add_node("position", "position").ok()?;
        inputs.push(("value", Input::Wire(Wire { node: position, output: Some("x".to_owned()) })));
        let copy = graph.main.add_node_with("copy", node.kind(), inputs).ok()?;
        graph.main.set_output("result", copy).ok()?;
        let x = Axis {
            origin: span.min.into(),
            step: f64::from(span.span()) / (SAMPLES - 1) as f64,
            first: 0,
            count: SAMPLES,
        };
        let sampler = Sampler::new(&graph.compile(&Options::default()).ok()?);
        Some(picture::evaluate(
            &sampler,
            Antialias::Off,
            &Grid { x, y: Axis::at(0.0), z: Axis::at(0.0) },
        ))
    };
    let planes: Arc<[f32]> = evaluate().unwrap_or_else(|| vec![0.0; SAMPLES]).into();
    ui.data_mut(|data| data.insert_temp(id, (key, planes.clone())));
    planes
}
