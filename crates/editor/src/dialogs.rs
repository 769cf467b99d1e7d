//! Questions that must be answered before editing goes on, and the file picker.

use std::path::{Path, PathBuf};

use egui::{Align, Align2, Id, Layout, Modal, ScrollArea};
use egui_file_dialog::{DialogState, FileDialog};

use crate::action::Destination;
use crate::document::Sink;
use crate::files::Orphan;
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
    pub(crate) fn ask(&self, context: &egui::Context, name: &str) -> Option<Answer> {
        let (title, text, buttons) = match self {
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

pub(crate) enum Purpose {
    Open,
    /// And then to go on there.
    Save(Option<Destination>),
    ExportFolder,
    /// The image or the font of an input.
    File(Sink),
    /// The file of this import, or of a new one.
    Import(Option<String>),
}

/// Drawn in the window, so that it needs no desktop service.
pub(crate) struct Picker {
    dialog: FileDialog,
    pub(crate) purpose: Purpose,
}

impl Picker {
    pub(crate) fn new(purpose: Purpose, folder: &Path, file_name: &str) -> Self {
        let dialog =
            FileDialog::new().initial_directory(folder.to_owned()).default_file_name(file_name);
        let mut dialog =
            dialog.anchor(Align2::CENTER_CENTER, [0.0, 0.0]).default_size([720.0, 420.0]);
        match purpose {
            Purpose::Open | Purpose::Import(_) => {
                dialog = dialog
                    .add_file_filter_extensions("Graphs", vec!["json"])
                    .default_file_filter("Graphs");
                dialog.pick_file();
            }
            Purpose::File(_) => dialog.pick_file(),
            Purpose::Save(_) => dialog.save_file(),
            Purpose::ExportFolder => dialog.pick_directory(),
        }
        Self { dialog, purpose }
    }

    /// Once it has closed, gives what was picked.
    pub(crate) fn show(&mut self, context: &egui::Context) -> Option<Option<PathBuf>> {
        let is_open = *self.dialog.update(context).state() == DialogState::Open;
        (!is_open).then(|| self.dialog.take_picked())
    }
}
