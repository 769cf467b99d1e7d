//! The graph's parameters, or the inputs of the group in view.

use egui::{FontId, Popup, PopupCloseBehavior, Response, Ui};
use egui_phosphor::regular as icons;
use matgraph::nodes::Kind;
use matgraph::{InputPort, Parameter};

use super::value::{self, Form};
use crate::action::Actions;
use crate::document::Edit;
use crate::session::Session;
use crate::theme;
use crate::widgets::{self, Slider};

pub(crate) fn show(ui: &mut Ui, session: &Session, actions: &mut Actions) -> Option<Response> {
    let (what, about) = match session.group() {
        Some(_) => ("Add an input", "Each use of the group can set or wire these."),
        None => (
            "Add a parameter",
            "Games and exported shaders can change these. Any input's menu can expose it as one.",
        ),
    };
    ui.label(egui::RichText::new(about).font(FontId::proportional(11.5)).weak());
    sliders(ui, session, actions);
    if widgets::named(ui.button((theme::icon(icons::PLUS), what)), what).clicked() {
        actions.edit(Edit::AddParameter);
    }
    if session.group().is_none() && !session.network().parameters.is_empty() {
        super::variants::show(ui, session, actions);
    }
    None
}

pub(super) fn sliders(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let (parameters, mut section) = (&session.network().parameters, &None);
    for (index, (name, parameter)) in parameters.iter().enumerate() {
        if *std::mem::replace(&mut section, &parameter.section) != parameter.section {
            widgets::section(ui, parameter.section.as_deref().unwrap_or("Other"));
        }
        let (field, mut new) = (
            InputPort::parameter(session.graph(), session.group(), name, parameter),
            parameter.clone(),
        );
        let menu = |ui: &mut Ui| {
            let button =
                widgets::icon_button(ui, icons::DOTS_THREE_VERTICAL, &format!("More for {name}"));
            let popup = Popup::menu(&button)
                .style(|_: &mut egui::Style| {})
                .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
            popup.show(|ui| details(ui, &field, [index, parameters.len()], &mut new, actions));
        };
        let control = |ui: &mut Ui| {
            let shown = ui.scope(|ui| {
                value::show(ui, session, name, (field.kind, field.is_whole), &parameter.default)
            });
            if let Some(note) = &parameter.note {
                shown.response.on_hover_text(note);
            }
            shown.inner
        };
        if let Some(default) = ui.push_id(index, |ui| widgets::split(ui, control, menu)).inner {
            new.default = default;
        }
        if new != *parameter {
            actions.edit(Edit::SetParameter(name.clone(), new));
        }
    }
}

fn details(
    ui: &mut Ui,
    field: &InputPort,
    [place, count]: [usize; 2],
    parameter: &mut Parameter,
    actions: &mut Actions,
) {
    ui.set_width(220.0);
    let (_, name) = widgets::name_field(ui, "Parameter name", field.name, theme::bold(13.0));
    if let Some(name) = name {
        actions.edit(Edit::RenameParameter(field.name.to_owned(), name))
    }
    ui.horizontal(|ui| {
        for (text, to) in [
            ("Move up", place.checked_sub(1)),
            ("Move down", Some(place + 1).filter(|&to| to < count)),
        ] {
            if let (true, Some(to)) =
                (ui.add_enabled(to.is_some(), egui::Button::new(text)).clicked(), to)
            {
                actions.edit(Edit::MoveParameter(place, to));
                ui.close();
            }
        }
    });
    let section = parameter.section.as_deref().unwrap_or_default();
    if let Some(new) = widgets::labelled(ui, "section", |ui| {
        widgets::name_field(ui, "Section", section, FontId::proportional(13.0)).1
    }) {
        parameter.section = Some(new.trim().to_owned()).filter(|new| !new.is_empty());
    }
    if let Kind::Number { range: (mut low, mut high), .. } = field.kind {
        let range = (low.min(0.0) - 1.0, 2.0 * high.abs().max(1.0));
        let mut slider =
            |label, end| Slider { label, range, is_whole: false }.show(ui, end).changed();
        if slider("slider from", &mut low) | slider("slider to", &mut high) {
            (parameter.min, parameter.max) = (Some(low), Some(high));
        }
        if let Some(form) = Form::of(&parameter.default).menu(ui, field) {
            parameter.default = form.make(&value::numbers(&parameter.default));
        }
    }
    ui.checkbox(&mut parameter.is_whole, "Steps in whole numbers");
    ui.checkbox(&mut parameter.varies, "Varies")
        .on_hover_text("A game or a mesh's vertices may give it for each point.");
    if let (_, Some(note)) = widgets::note_field(ui, parameter.note.as_deref()) {
        parameter.note = Some(note).filter(|note| !note.is_empty());
    }
    if ui.button("Remove").on_hover_text("Its value takes its place wherever it is used.").clicked()
    {
        actions.edit(Edit::RemoveParameter(field.name.to_owned()));
        ui.close();
    }
}
