//! Questions that must be answered before editing goes on.

use std::path::PathBuf;

use egui::{Align, Id, Key, Layout, Modal, ScrollArea, TextEdit};
use matgraph::{NodeId, free_name};

use crate::action::Destination;
use crate::document::Edit;
use crate::files::Orphan;
use crate::session::Session;
use crate::widgets;

pub(crate) enum Question {
    /// Asked before going there.
    Unsaved(Destination),
    /// Likewise, while an export is running.
    Exporting(Destination),
    /// The file now holds this text, and there are unsaved edits.
    Reload(String),
    /// Asked before saving over a file that the user has not seen.
    Overwrite(PathBuf, Option<Destination>),
    Recover(Orphan),
    /// With what has been typed so far.
    Name(Naming, String),
    /// What could not be done, and why.
    Failure(String, String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Answer {
    Yes,
    No,
    Cancel,
}

impl Question {
    /// `name` is the open document's.
    pub(crate) fn ask(&mut self, context: &egui::Context, name: &str) -> Option<Answer> {
        let (title, text, buttons) = match &*self {
            Self::Unsaved(_) => (
                format!("Save the changes to {name}?"),
                "If you don't, they will be lost.".to_owned(),
                ["Save changes", "Don't save", "Cancel"],
            ),
            Self::Exporting(_) => (
                "Stop the export?".to_owned(),
                "It has not finished, and some of its files would be missing.".to_owned(),
                ["Stop it", "", "Cancel"],
            ),
            Self::Reload(_) => (
                format!("{name} has changed on disk"),
                "You have unsaved edits too. After reloading, Undo brings them back.".to_owned(),
                ["Reload", "Keep my edits", ""],
            ),
            Self::Overwrite(path, _) => (
                "Replace the file?".to_owned(),
                format!("{} holds something that is not open here.", path.display()),
                ["Replace", "", "Cancel"],
            ),
            Self::Recover(orphan) => (
                "Recover unsaved edits?".to_owned(),
                format!(
                    "The editor stopped before these were saved: {}.",
                    crate::start::summary(orphan)
                ),
                ["Recover", "Discard", "Later"],
            ),
            Self::Name(Naming::Input(_, input), _) => (
                format!("Expose “{input}”"),
                "Others will set it by this name.".to_owned(),
                ["Expose", "", "Cancel"],
            ),
            Self::Name(Naming::Variant, _) => (
                "Save a variant".to_owned(),
                "It keeps the present value of every parameter.".to_owned(),
                ["Save the variant", "", "Cancel"],
            ),
            Self::Failure(title, text) => (title.clone(), text.clone(), ["OK", "", ""]),
        };
        let modal =
            Modal::new(Id::new("question")).frame(egui::Frame::window(&context.global_style()));
        let shown = modal.show(context, |ui| {
            ui.set_width(420.0);
            ui.heading(title);
            ScrollArea::vertical()
                .max_height(320.0)
                .show(ui, |ui| ui.add(egui::Label::new(text).selectable(true)));
            if let Self::Name(_, name) = self {
                let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
                let field = widgets::named(
                    ui.add(TextEdit::singleline(name).desired_width(f32::INFINITY)),
                    "New name",
                );
                if is_entered && field.lost_focus() {
                    return Some(Answer::Yes);
                } else if ui.memory(|memory| memory.focused().is_none()) {
                    widgets::focus_all(&field);
                }
            }
            ui.add_space(10.0);
            let row = ui.allocate_ui_with_layout(
                egui::vec2(420.0, 0.0),
                Layout::right_to_left(Align::Min),
                |ui| {
                    let all = buttons
                        .into_iter()
                        .zip([Answer::Yes, Answer::No, Answer::Cancel])
                        .filter(|it| !it.0.is_empty());
                    let clicked = all.filter(|&(text, answer)| {
                        if answer == Answer::Yes {
                            widgets::primary(ui, text)
                        } else {
                            ui.button(text)
                        }
                        .clicked()
                    });
                    clicked.last().map(|(_, answer)| answer)
                },
            );
            row.inner
        });
        shown.inner.or(shown.should_close().then_some(Answer::Cancel))
    }
}

/// What a name is asked for.
pub(crate) enum Naming {
    /// An input of a node, which is to be exposed.
    Input(NodeId, String),
    Variant,
}

impl Naming {
    /// With a name to offer.
    pub(crate) fn question(self, session: &Session) -> Question {
        let name = match &self {
            Self::Input(_, input) => free_name(input, |name| {
                session.document().is_parameter_taken(session.group(), name)
            }),
            Self::Variant => {
                free_name("variant", |name| session.graph().variants.contains_key(name))
            }
        };
        Question::Name(self, name)
    }

    pub(crate) fn edit(self, name: String) -> Edit {
        match self {
            Self::Input(id, input) => Edit::Expose(id, input, Some(name)),
            Self::Variant => Edit::SaveVariant(name),
        }
    }
}
