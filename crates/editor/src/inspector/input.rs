//! One input of a node: its control, and its menu.

use egui::{Popup, Ui};
use egui_phosphor::regular as icons;
use matgraph::nodes::{Kind, TextKind, Width};
use matgraph::{Input, InputPort, Node, NodeId, Parameter, Wire};

use super::stops;
use super::value::{self, Form};
use crate::action::{Action, Actions};
use crate::dialogs::Naming;
use crate::document::{Edit, Item, Sink};
use crate::picker::Purpose;
use crate::session::Session;
use crate::widgets;

pub(super) fn show(
    ui: &mut Ui,
    session: &Session,
    (id, node): (NodeId, &Node),
    field: &InputPort,
    actions: &mut Actions,
) {
    let given = node.inputs().get(field.name);
    let current =
        given.or(field.default.as_ref()).cloned().unwrap_or(Input::Keyword("not set".to_owned()));
    let (label, sink) = (field.name.replace('_', " "), Sink::Node(id, field.name.to_owned()));
    // Back at its default, an input leaves the file.
    let set = |value: Input| {
        Edit::Set(sink.clone(), Some(value).filter(|it| Some(it) != field.default.as_ref()))
    };

    if let (Kind::Stops { .. }, Input::List(items)) = (field.kind, &current) {
        if let Some(stops) = stops::show(ui, session, node, field, items) {
            actions.edit(set(stops))
        }
        return;
    }
    if let (Kind::Text { kind: TextKind::Code, .. }, Input::Keyword(text)) = (field.kind, &current)
    {
        if let Some(text) = super::code::show(ui, text, session.faults(Item::Node(id))) {
            actions.edit(set(Input::Keyword(text)))
        }
        return;
    }
    let (mut edits, mut wants_file) = (Vec::new(), false);
    let buttons = |ui: &mut Ui| {
        let button =
            widgets::icon_button(ui, icons::DOTS_THREE_VERTICAL, &format!("More for {label}"));
        let picked =
            Popup::menu(&button).show(|ui| menu(ui, session, id, field, &current, given.is_some()));
        match picked.and_then(|menu| menu.inner) {
            Some(Edit::Expose(id, input, _)) => {
                actions.push(Action::AskName(Naming::Input(id, input)))
            }
            edit => edits.extend(edit),
        }
        if matches!(field.kind, Kind::Text { kind: TextKind::Image | TextKind::Font, .. }) {
            wants_file = widgets::icon_button(ui, icons::FOLDER_OPEN, &format!("Find the {label}"))
                .clicked();
        }
        if field.name == "seed" && matches!(current, Input::Number(_)) && dice(ui) {
            edits.push(set(Input::Number(fastrand::u32(1..1000).into())));
        }
    };
    let shown_as = match current {
        Input::Number(level @ 0.0..=1.0) if is_beside_a_color(session, (id, node), field) => {
            Form::Color.make(&[level])
        }
        _ => current.clone(),
    };
    let control = |ui: &mut Ui| {
        if let (None, Kind::Number { range, .. }) = (given.or(field.default.as_ref()), field.kind) {
            let button = widgets::labelled(ui, &label, |ui| {
                ui.button(egui::RichText::new("not set").weak())
            });
            let button = widgets::named(button, &format!("Set {label}"))
                .on_hover_text(widgets::prose(field.help));
            let usual = matgraph::material::known(field.name)
                .map_or(range.0.midpoint(range.1), |it| it.default[0]);
            return button.clicked().then(|| set(Input::Number(usual)));
        }
        let shown = ui
            .scope(|ui| value::show(ui, session, &label, (field.kind, field.is_whole), &shown_as));
        let area = ui.interact(shown.response.rect, ui.id().with("help"), egui::Sense::hover());
        if !field.help.is_empty()
            && area.contains_pointer()
            && !ui.input(|input| input.pointer.any_down())
        {
            area.on_hover_text(widgets::prose(field.help));
        }
        shown.inner.map(&set).or_else(|| parameter(ui, session, &current))
    };
    let changed = widgets::split(ui, control, buttons);
    edits.into_iter().chain(changed).for_each(|edit| actions.edit(edit));
    if wants_file {
        let is_font = matches!(field.kind, Kind::Text { kind: TextKind::Font, .. });
        actions.push(Action::Pick(if is_font {
            Purpose::Font(sink)
        } else {
            Purpose::Image(sink)
        }));
    }
}

/// Whether a number stands for a grey: where the node mixes it with a colour, or takes it for an albedo.
fn is_beside_a_color(session: &Session, (id, node): (NodeId, &Node), field: &InputPort) -> bool {
    let Some(kind) = session.interface(id).and_then(|it| it.built_in()) else { return false };
    let is_mixed = match kind.name {
        "material" => return ["albedo", "emission"].contains(&field.name),
        "blend" | "height_blend" | "switch" => {
            matches!(field.kind, Kind::Number { width: Width::Shared, .. }) && field.name != "t"
        }
        "scatter" => field.name == "background",
        _ => false,
    };
    is_mixed && !node.is_muted() && session.scene.width(id, 0).is_some_and(|width| width >= 3)
}

pub(super) fn dice(ui: &mut Ui) -> bool {
    widgets::icon_button(ui, icons::DICE_FIVE, "Roll a new seed").clicked()
}

/// The control of the graph's parameter that an input is set to.
fn parameter(ui: &mut Ui, session: &Session, value: &Input) -> Option<Edit> {
    let Input::Parameter(name) = value else { return None };
    let parameter = session.network().parameters.get(name).filter(|_| session.group().is_none())?;
    let kind = InputPort::parameter(session.graph(), None, name, parameter).kind;
    let default = ui
        .indent("parameter", |ui| {
            value::show(ui, session, name, (kind, parameter.is_whole), &parameter.default)
        })
        .inner?;
    Some(Edit::SetParameter(name.clone(), Parameter { default, ..parameter.clone() }))
}

fn menu(
    ui: &mut Ui,
    session: &Session,
    id: NodeId,
    field: &InputPort,
    current: &Input,
    is_given: bool,
) -> Option<Edit> {
    let set = |value| Some(Edit::Set(Sink::Node(id, field.name.to_owned()), value));
    let reset = if let Input::Wire(_) = current { "Disconnect" } else { "Reset" };
    if ui.add_enabled(is_given, egui::Button::new(reset)).clicked() {
        return set(None);
    }
    let is_in_group = session.group().is_some();
    let expose =
        if is_in_group { "Expose as an input of the group" } else { "Expose as a parameter" };
    let is_literal = !matches!(current, Input::Wire(_) | Input::Parameter(_));
    if (field.takes_wire() || is_in_group) && is_literal && ui.button(expose).clicked() {
        return Some(Edit::Expose(id, field.name.to_owned(), None));
    }
    if !field.takes_wire() {
        return None;
    }
    let parameters = &session.graph().main.parameters;
    if !parameters.is_empty() {
        let names =
            |ui: &mut Ui| parameters.keys().filter(|name| ui.button(*name).clicked()).last();
        if let Some(name) = ui.menu_button("Use a parameter", names).inner.flatten() {
            return set(Some(Input::Parameter(name.clone())));
        }
    }
    match current {
        Input::Wire(wire) => set(Some(Input::Wire(part(ui, session, wire)?))),
        Input::Parameter(name) => {
            let value = session.network().parameters.get(name).or(parameters.get(name))?;
            ui.button("Keep its value, without the parameter")
                .clicked()
                .then(|| set(Some(value.default.clone())))?
        }
        _ => set(Some(Form::of(current).menu(ui, field)?.make(&value::numbers(current)))),
    }
}

/// Menu items for which part of its source a wire carries.
fn part(ui: &mut Ui, session: &Session, wire: &Wire) -> Option<Wire> {
    let interface = session.interface(wire.node)?;
    let (output, current) = wire.output_and_part();
    let output = output.or(interface.first_output())?;
    let index = interface.outputs().iter().position(|it| it.name == output)?;
    let width = session.scene.width(wire.node, index).filter(|&width| width > 1)?;
    let parts = [None].into_iter().chain(Wire::PARTS[..width].iter().copied().map(Some));
    let text = |part: Option<&str>| {
        part.map_or("The whole value".to_owned(), |part| format!("Only its {part}"))
    };
    let part =
        parts.filter(|&part| ui.selectable_label(part == current, text(part)).clicked()).last()?;
    Some(Wire {
        node: wire.node,
        output: Some(part.map_or(output.to_owned(), |part| format!("{output}.{part}"))),
    })
}
