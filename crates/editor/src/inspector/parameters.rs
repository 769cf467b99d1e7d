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
    None
}

pub(super) fn sliders(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    for (index, (name, parameter)) in session.network().parameters.iter().enumerate() {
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
            popup.show(|ui| details(ui, &field, &mut new, actions));
        };
        let control = |ui: &mut Ui| {
            let shown =
                ui.scope(|ui| value::show(ui, session, name, field.kind, &parameter.default));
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

fn details(ui: &mut Ui, field: &InputPort, parameter: &mut Parameter, actions: &mut Actions) {
    ui.set_width(220.0);
    let (_, name) = widgets::name_field(ui, "Parameter name", field.name, theme::bold(13.0));
    if let Some(name) = name {
        actions.edit(Edit::RenameParameter(field.name.to_owned(), name))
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
