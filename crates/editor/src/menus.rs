//! The menu bar.

use egui::Ui;

use crate::action::{Action, Actions, Destination};
use crate::command::Command::{self, *};
use crate::files::Preferences;
use crate::session::Session;

/// Each menu's commands, in the groups that lines part.
const MENUS: [(&str, &[&[Command]]); 4] = [
    (
        "File",
        &[&[New, Open], &[Save, SaveAs, Share], &[Import], &[Export, ExportAgain], &[Close, Quit]],
    ),
    (
        "Edit",
        &[&[Undo, Redo], &[Cut, Copy, Paste, Duplicate], &[Delete, Dissolve], &[SelectAll, Find]],
    ),
    (
        "Node",
        &[
            &[AddNode, AddFrame],
            &[Rename, Mute],
            &[Group, Ungroup, Enter, Leave],
            &[Arrange, AlignRow, AlignColumn, Distribute],
        ],
    ),
    ("View", &[&[Fit, FitSelection], &[Play], &[NextTab, PreviousTab], &[ResetPanes]]),
];

/// What the mouse does, which no menu can show.
const GESTURES: [(&str, &str); 13] = [
    ("Add a node", "Space, Tab, or right-click the canvas"),
    ("Wire", "Drag from a socket; let go over nothing to search"),
    ("Unwire", "Drag the wire off its input"),
    ("Cut wires", "Drag across them with Ctrl and the right button"),
    ("Reroute", "Drag a wire; double-click its dot to remove that"),
    ("Insert", "Drop a node on a wire, or double-click the wire"),
    ("Select", "Click or drag a box; Shift adds"),
    ("Pan", "Drag with the middle or right button, or with Alt"),
    ("Zoom", "Wheel or pinch"),
    ("Fine change", "Hold Shift while dragging a slider"),
    ("Type a value", "Click the slider; sums such as 4/2 work"),
    ("Move the light", "Drag the 3D view with the right button"),
    ("Pan the 3D view", "Drag with the middle button; a double click resets"),
];

pub(crate) fn show(
    ui: &mut Ui,
    session: Option<&Session>,
    preferences: &Preferences,
    actions: &mut Actions,
) {
    for (title, groups) in MENUS {
        ui.menu_button(title, |ui| {
            ui.set_min_width(230.0);
            for (index, group) in groups.iter().enumerate() {
                if index > 0 {
                    ui.separator();
                }
                let offered = group.iter().filter(|command| command.is_offered());
                offered.for_each(|command| command.menu_item(ui, session, actions));
                if group.contains(&Open) {
                    ui.add_enabled_ui(!preferences.recent.is_empty(), |ui| {
                        ui.menu_button("Open recent", |ui| recent(ui, preferences, actions));
                    });
                }
            }
        });
    }
    ui.menu_button("Help", |ui| {
        egui::Grid::new("gestures").spacing([18.0, 4.0]).show(ui, |ui| {
            for (what, how) in GESTURES {
                ui.add(egui::Label::new(what).extend());
                ui.add(egui::Label::new(egui::RichText::new(how).weak()).extend());
                ui.end_row();
            }
        });
    });
}

fn recent(ui: &mut Ui, preferences: &Preferences, actions: &mut Actions) {
    for path in &preferences.recent {
        if ui
            .add(
                egui::Button::new(path.display().to_string()).wrap_mode(egui::TextWrapMode::Extend),
            )
            .clicked()
        {
            actions.push(Action::Go(Destination::File(path.clone())));
        }
    }
}
