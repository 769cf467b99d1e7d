//! The ramp editor and the curve editor. Both draw what the node itself computes.

use std::sync::Arc;

use egui::{
    Color32, Key, Mesh, Pos2, Rangef, Rect, Sense, Shape, Ui, Vec2, pos2, remap, remap_clamp, vec2,
};
use egui_phosphor::regular as icons;
use matgraph::nodes::{Kind, Width};
use matgraph::{Axis, Domain, Graph, Grid, Input, Node, Options, Sampler, Wire, limits};

use super::value::{self, Form, numbers, rounded};
use crate::document::Field;
use crate::preview::picture;
use crate::scene::{Look, hash};
use crate::session::Session;
use crate::{theme, widgets};

const SAMPLES: usize = 192;
const NUMBER: Kind = Kind::Number { default: &[], width: Width::Parts(1), range: (0.0, 1.0) };

/// A position, a value and perhaps an easing.
type Stop = Vec<Input>;

struct Plot {
    rect: Rect,
    /// The positions across it, and the values up it.
    spans: [Rangef; 2],
    /// A ramp is a strip of colour with handles beneath. A curve is a line through them.
    is_ramp: bool,
    /// The node's results, part after part.
    planes: Arc<[f32]>,
}

/// Gives the new stops if they have changed.
pub(super) fn show(
    ui: &mut Ui,
    session: &Session,
    node: &Node,
    field: &Field,
    items: &[Input],
) -> Option<Input> {
    let Kind::Stops { width, easings, .. } = field.kind else { return None };
    let stop = |item: &Input| {
        if let Input::List(parts) = item {
            Some(parts.clone()).filter(|it| it.len() >= 2)
        } else {
            None
        }
    };
    let Some(old) =
        items.iter().map(stop).collect::<Option<Vec<Stop>>>().filter(|all| !all.is_empty())
    else {
        return ui
            .button(format!("Reset the {}", field.name))
            .clicked()
            .then(|| field.default.clone())?;
    };
    let (mut stops, is_ramp) = (old.clone(), width == Width::Shared);
    let mut selected =
        ui.data(|data| data.get_temp(ui.id())).unwrap_or(0_usize).min(stops.len() - 1);

    let (area, response) = ui.allocate_exact_size(
        vec2(ui.available_width(), if is_ramp { 50.0 } else { 150.0 }),
        Sense::click_and_drag(),
    );
    let response = widgets::named(response, field.name);
    let places = stops.iter().map(|stop| Rect::from_pos(place(session, stop)));
    let hull = places.fold(widgets::WHOLE, Rect::union);
    let rect = if is_ramp {
        area.shrink2(vec2(7.0, 0.0)).with_max_y(area.bottom() - 18.0)
    } else {
        area.shrink(7.0)
    };
    let planes = results(ui, session, node, field, &stops, hull.x_range());
    let plot = Plot { rect, spans: [hull.x_range(), hull.y_range()], is_ramp, planes };

    // Before the pointer can select another stop, so that what was being typed goes to this one.
    ui.label(
        egui::RichText::new("Click to add a point, and right-click to remove one.").small().weak(),
    );
    if response.is_pointer_button_down_on() || response.clicked() {
        response.request_focus();
    }
    let is_deleted = response.has_focus()
        && stops.len() > 1
        && ui.input(|input| {
            [Key::Delete, Key::Backspace, Key::X].iter().any(|&key| input.key_pressed(key))
        });
    if controls(ui, session, field, &mut stops, selected, easings) || is_deleted {
        stops.remove(selected);
        selected = selected.saturating_sub(1);
    }
    let places: Vec<Pos2> = stops.iter().map(|stop| place(session, stop)).collect();
    let (pressed, pointer) =
        (ui.input(|input| input.pointer.any_pressed()), response.interact_pointer_pos());
    if let Some(pointer) = pointer {
        let distances = places.iter().map(|&at| plot.distance(at, pointer)).enumerate();
        let near =
            distances.filter(|&(_, distance)| distance < 9.0).min_by(|a, b| a.1.total_cmp(&b.1));
        match near {
            Some((index, _)) if pressed => selected = index,
            None if pressed
                && stops.len() < limits::STOPS
                && ui.input(|input| input.pointer.primary_pressed()) =>
            {
                let at = plot.to_value(pointer);
                selected = places.iter().filter(|place| place.x <= at.x).count();
                stops.insert(selected, plot.new_stop(at, &stops));
            }
            Some((index, _)) if response.secondary_clicked() && stops.len() > 1 => {
                drop(stops.remove(index))
            }
            _ if response.dragged_by(egui::PointerButton::Primary) => {
                plot.drag(&mut stops[selected], pointer)
            }
            _ => {}
        }
    }
    selected = selected.min(stops.len() - 1);
    plot.paint(ui, session, &stops, selected);

    // Wired positions must stay in their author's order.
    if stops != old && stops.iter().all(|stop| matches!(stop[0], Input::Number(_))) {
        let mut sorted: Vec<_> = stops.into_iter().enumerate().collect();
        sorted.sort_by(|a, b| numbers(&a.1[0])[0].total_cmp(&numbers(&b.1[0])[0]));
        selected = sorted.iter().position(|&(index, _)| index == selected).unwrap_or(0);
        stops = sorted.into_iter().map(|(_, stop)| stop).collect();
    }
    ui.data_mut(|data| data.insert_temp(ui.id(), selected));
    (stops != old).then(|| Input::List(stops.into_iter().map(Input::List).collect()))
}

/// The selected stop's own controls. Says whether to remove it.
fn controls(
    ui: &mut Ui,
    session: &Session,
    field: &Field,
    stops: &mut [Stop],
    selected: usize,
    easings: &'static [&'static str],
) -> bool {
    let (mut is_removed, mut form, count) = (false, None, stops.len());
    let stop = &mut stops[selected];
    let remove = |ui: &mut Ui| {
        is_removed = ui
            .add_enabled_ui(count > 1, |ui| {
                widgets::icon_button(ui, icons::TRASH, "Remove this point")
            })
            .inner
            .clicked();
    };
    let position = |ui: &mut Ui| value::show(ui, session, "position", NUMBER, &stop[0]);
    if let Some(new) = widgets::split(ui, position, remove) {
        stop[0] = new;
    }
    let current = Form::of(&literal(session, &stop[1]));
    let menu = |ui: &mut Ui| {
        let button = ui.add_enabled_ui(!easings.is_empty(), |ui| {
            widgets::icon_button(ui, icons::DOTS_THREE_VERTICAL, "Kind of values")
        });
        form = egui::Popup::menu(&button.inner)
            .show(|ui| current.menu(ui, session, field))
            .and_then(|menu| menu.inner);
    };
    let label = if current == Form::Color { "colour" } else { "result" };
    let result = |ui: &mut Ui| value::show(ui, session, label, NUMBER, &stop[1]);
    if let Some(new) = widgets::split(ui, result, menu) {
        stop[1] = new;
    }
    if !easings.is_empty() && selected + 1 < count {
        let own = if let Some(Input::Keyword(word)) = stop.get(2) {
            easings.iter().find(|it| *it == word)
        } else {
            None
        };
        let (mut easing, all) =
            (own.copied(), [None].into_iter().chain(easings.iter().copied().map(Some)));
        if widgets::labelled(ui, "to the next", |ui| {
            widgets::choice(ui, "to the next", &mut easing, all, |it| it.unwrap_or("as the others"))
        }) {
            stop.splice(2.., easing.map(|word| Input::Keyword(word.to_owned())));
        }
    }
    if let Some(form) = form {
        let literals = stops.iter_mut().filter(|stop| literal(session, &stop[1]) == stop[1]);
        literals.for_each(|stop| stop[1] = form.make(&numbers(&stop[1])));
    }
    ui.add_space(4.0);
    is_removed
}

/// A value with its parameters at their defaults, and its wires at one half.
fn literal(session: &Session, value: &Input) -> Input {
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

fn place(session: &Session, stop: &Stop) -> Pos2 {
    let [x, y] =
        [0, 1].map(|index| numbers(&literal(session, &stop[index]))[0].clamp(-1e9, 1e9) as f32);
    pos2(x, y)
}

/// What the node gives as its `value` runs over `span`.
fn results(
    ui: &Ui,
    session: &Session,
    node: &Node,
    field: &Field,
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
        let (position, copy) = (
            graph.main.add_node("position", "position").ok()?,
            graph.main.add_node("copy", node.kind()).ok()?,
        );
        inputs.push(("value", Input::Wire(Wire { node: position, output: Some("x".to_owned()) })));
        inputs
            .into_iter()
            .try_for_each(|(name, input)| graph.main.set_input(copy, name, input))
            .ok()?;
        graph.main.set_output("result", copy).ok()?;
        let x = Axis {
            origin: span.min.into(),
            step: f64::from(span.span()) / (SAMPLES - 1) as f64,
            first: 0,
            count: SAMPLES,
        };
        let sampler = Sampler::new(&graph.compile(&Options::default()).ok()?);
        Some(picture::evaluate(&sampler, &Grid { x, y: Axis::at(0.0), z: Axis::at(0.0) }))
    };
    let planes: Arc<[f32]> = evaluate().unwrap_or_else(|| vec![0.0; SAMPLES]).into();
    ui.data_mut(|data| data.insert_temp(id, (key, planes.clone())));
    planes
}

impl Plot {
    fn to_screen(&self, at: Pos2) -> Pos2 {
        let y = remap(at.y, self.spans[1], self.rect.y_range().flip());
        pos2(
            remap(at.x, self.spans[0], self.rect.x_range()),
            if self.is_ramp { self.rect.bottom() + 9.0 } else { y },
        )
    }

    fn to_value(&self, at: Pos2) -> Pos2 {
        pos2(
            remap_clamp(at.x, self.rect.x_range(), self.spans[0]),
            remap_clamp(at.y, self.rect.y_range().flip(), self.spans[1]),
        )
    }

    fn distance(&self, stop: Pos2, pointer: Pos2) -> f32 {
        let handle = self.to_screen(stop);
        if self.is_ramp { (handle.x - pointer.x).abs() } else { handle.distance(pointer) }
    }

    /// A ramp's new stop has the colour that was there.
    fn new_stop(&self, at: Pos2, stops: &[Stop]) -> Stop {
        let sample = remap_clamp(at.x, self.spans[0], 0.0..=(SAMPLES - 1) as f32).round() as usize;
        let parts: Vec<f64> =
            self.planes.chunks(SAMPLES).map(|plane| plane[sample].into()).collect();
        let has_lists = stops.iter().any(|stop| matches!(stop[1], Input::List(_)));
        let is_color =
            parts.len() >= 3 && (!has_lists || parts.iter().all(|part| (0.0..=1.0).contains(part)));
        let form = if is_color { Form::Color } else { Form::Parts(parts.len()) };
        vec![
            Input::Number(rounded(at.x.into())),
            if self.is_ramp { form.make(&parts) } else { form.make(&[at.y.into()]) },
        ]
    }

    fn drag(&self, stop: &mut Stop, pointer: Pos2) {
        let at = self.to_value(pointer);
        for (part, value) in
            stop.iter_mut().zip([at.x, at.y]).take(if self.is_ramp { 1 } else { 2 })
        {
            if let Input::Number(number) = part {
                *number = rounded(value.into());
            }
        }
    }

    fn paint(&self, ui: &Ui, session: &Session, stops: &[Stop], selected: usize) {
        let painter = ui.painter();
        let across =
            |sample: usize| egui::lerp(self.spans[0], sample as f32 / (SAMPLES - 1) as f32);
        if self.is_ramp {
            let mut mesh = Mesh::default();
            for (color, sample) in picture::pixels(&self.planes, SAMPLES, Look::ByWidth, [0.0, 1.0])
                .into_iter()
                .zip(0..)
            {
                let x = self.to_screen(pos2(across(sample as usize), 0.0)).x;
                [self.rect.top(), self.rect.bottom()]
                    .into_iter()
                    .for_each(|y| mesh.colored_vertex(pos2(x, y), color));
                (2 * sample.max(1) - 2..2 * sample)
                    .for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
            }
            painter.add(mesh);
        } else {
            painter.rect_filled(self.rect.expand(7.0), 4, theme::CANVAS);
            for part in (0..=4).map(|quarter| quarter as f32 / 4.0) {
                painter.vline(
                    egui::lerp(self.rect.x_range(), part),
                    self.rect.y_range(),
                    (1.0, theme::CARD),
                );
                painter.hline(
                    self.rect.x_range(),
                    egui::lerp(self.rect.y_range(), part),
                    (1.0, theme::CARD),
                );
            }
            let points = (0..SAMPLES)
                .map(|sample| self.to_screen(pos2(across(sample), self.planes[sample])));
            painter.add(Shape::line(points.collect(), (1.8, theme::TEXT)));
        }
        for index in (0..stops.len()).chain([selected]) {
            let parts: Vec<f32> =
                numbers(&literal(session, &stops[index][1])).iter().map(|&it| it as f32).collect();
            let fill = if self.is_ramp {
                picture::pixels(&parts, 1, Look::ByWidth, [0.0, 1.0])[0]
            } else {
                theme::PANEL
            };
            let (at, outline) = (
                self.to_screen(place(session, &stops[index])),
                if index == selected { theme::ACCENT } else { theme::DIM },
            );
            if self.is_ramp {
                let tip = [Vec2::new(0.0, -11.0), vec2(4.0, -5.0), vec2(-4.0, -5.0)];
                painter.add(Shape::convex_polygon(
                    tip.map(|it| at + it).to_vec(),
                    outline,
                    (0.0, Color32::TRANSPARENT),
                ));
            }
            painter.circle(at, if self.is_ramp { 5.5 } else { 4.0 }, fill, (1.6, outline));
        }
    }
}
