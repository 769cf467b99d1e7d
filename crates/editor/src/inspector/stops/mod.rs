//! The ramp editor and the curve editor. Both draw what the node itself computes.

mod plot;
mod values;

use egui::{Key, Pos2, Rect, Sense, Ui, vec2};
use egui_phosphor::regular as icons;
use matgraph::nodes::{Kind, Width};
use matgraph::{Input, InputPort, Node, limits};
use plot::Plot;
use values::{literal, place, results};

use super::value::{self, Form, numbers};
use crate::session::Session;
use crate::widgets;

const NUMBER: (Kind, bool) =
    (Kind::Number { default: &[], width: Width::Parts(1), range: (0.0, 1.0) }, false);

/// A position, a value and perhaps an easing.
type Stop = Vec<Input>;

/// Gives the new stops if they have changed.
pub(super) fn show(
    ui: &mut Ui,
    session: &Session,
    node: &Node,
    field: &InputPort,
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
    field: &InputPort,
    stops: &mut [Stop],
    selected: usize,
    easings: &'static [&'static str],
) -> bool {
    let (mut is_removed, mut form, count) = (false, None, stops.len());
    let results: Vec<f32> =
        stops.iter().flat_map(|stop| literal(session, &stop[1]).numbers()).collect();
    let reach = if crate::preview::picture::gain(&results) >= 10 { 0.1 } else { 1.0 };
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
            .show(|ui| current.menu(ui, field))
            .and_then(|menu| menu.inner);
    };
    let label = if current == Form::Color { "colour" } else { "result" };
    // Small results, such as displacements, get a slider to match.
    let kind = Kind::Number { default: &[], width: Width::Parts(1), range: (0.0, reach) };
    let result = |ui: &mut Ui| value::show(ui, session, label, (kind, false), &stop[1]);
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
