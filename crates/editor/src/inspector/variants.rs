//! The named sets of values for the graph's parameters.

use egui::Ui;
use egui_phosphor::regular as icons;

use crate::action::{Action, Actions};
use crate::dialogs::Naming;
use crate::document::Edit;
use crate::session::Session;
use crate::widgets;

pub(super) fn show(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let graph = session.graph();
    widgets::section(ui, "Variants");
    for (name, values) in &graph.variants {
        let is_current = values.iter().all(|(key, value)| {
            graph.main.parameters.get(key).is_some_and(|it| it.default == *value)
        });
        let mut edit = None;
        let buttons = |ui: &mut Ui| {
            if widgets::icon_button(ui, icons::TRASH, &format!("Remove {name}")).clicked() {
                edit = Some(Edit::RemoveVariant(name.clone()));
            }
            if widgets::icon_button(
                ui,
                icons::FLOPPY_DISK,
                &format!("Keep the present values as {name}"),
            )
            .clicked()
            {
                edit = Some(Edit::SaveVariant(name.clone()));
            }
        };
        let is_chosen = widgets::split(
            ui,
            |ui| {
                widgets::named(ui.selectable_label(is_current, name), &format!("Variant {name}"))
                    .clicked()
            },
            buttons,
        );
        edit.or(is_chosen.then(|| Edit::ApplyVariant(name.clone())))
            .into_iter()
            .for_each(|edit| actions.edit(edit));
    }
    if ui.button("Save as a variant…").clicked() {
        actions.push(Action::AskName(Naming::Variant));
    }
}
