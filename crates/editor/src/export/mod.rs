//! Exporting in the background.

mod choices;
mod dialog;
mod writer;

use std::path::Path;
use std::sync::Arc;

use egui::{ProgressBar, Ui};
use matgraph::Graph;

use crate::widgets;
use crate::worker::Worker;
pub(crate) use choices::Choices;
pub(crate) use dialog::Request;
pub(crate) use writer::Writer;
use writer::{Order, Report};

pub(crate) struct Exporter {
    /// An order of `None` only makes the last one stale.
    worker: Worker<Option<Order>, Report>,
    choices: Choices,
    /// What was last exported.
    last: Option<Choices>,
    progress: Option<f32>,
    pub(crate) is_open: bool,
}

impl Exporter {
    /// `last` is what was exported of this document in an earlier run.
    pub(crate) fn new(context: &egui::Context, last: Option<Choices>) -> Self {
        Self {
            worker: Worker::new(context, Writer::default()),
            choices: last.clone().unwrap_or_default(),
            last,
            progress: None,
            is_open: false,
        }
    }

    /// Opens the dialog. `folder` is offered unless one has been chosen.
    pub(crate) fn open(&mut self, folder: &Path) {
        self.is_open = true;
        if self.choices.folder.is_empty() {
            self.set_folder(folder);
        }
    }

    pub(crate) fn set_folder(&mut self, folder: &Path) {
        self.choices.folder = folder.display().to_string();
    }

    pub(crate) fn last(&self) -> Option<&Choices> {
        self.last.as_ref()
    }

    pub(crate) fn follows_saves(&self) -> bool {
        self.last.as_ref().is_some_and(|last| last.follows_saves)
    }

    /// Exports with the choices of the last export.
    pub(crate) fn start(&mut self, graph: Arc<Graph>, name: String, time: f64) {
        self.progress = self.last.as_ref().map(|_| 0.0);
        self.worker.send(self.last.clone().map(|choices| Order { choices, graph, name, time }));
    }

    /// Cancels any export, and waits for it to clear its unfinished files away.
    pub(crate) fn stop(&mut self) {
        self.worker.send(None);
        self.worker.finish();
        self.progress = None;
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.progress.is_some()
    }

    /// What to tell the user of an export that has ended.
    pub(crate) fn outcome(&mut self) -> Option<Result<String, String>> {
        let mut outcome = None;
        for report in self.worker.replies() {
            (self.progress, outcome) = match report {
                Report::Progress(part) => (Some(part), None),
                Report::Done(result) => (None, Some(result)),
                Report::Stopped => (None, outcome.or(self.progress.map(|_| Ok(None)))),
            };
        }
        Some(outcome?.map(|written| {
            let Some(written) = written else {
                return "The export was cancelled.".to_owned();
            };
            let summary = match &written.files[..] {
                #[cfg(target_family = "wasm")]
                [_, ..] if let Some(download) = &written.download => download.start(),
                [] => "The material has no outputs to export.".to_owned(),
                [only] => format!("Wrote {}", only.display()),
                [first, ..] => {
                    let folder = first.parent().unwrap_or(first);
                    format!("Wrote {} files to {}", written.files.len(), folder.display())
                }
            };
            written.notes.iter().fold(summary, |message, note| format!("{message}\n{note}"))
        }))
    }

    pub(crate) fn show_progress(&mut self, ui: &mut Ui) {
        let Some(part) = self.progress else { return };
        if widgets::icon_button(ui, egui_phosphor::regular::X, "Cancel the export").clicked() {
            self.worker.send(None);
        }
        ui.add(ProgressBar::new(part).desired_width(200.0).corner_radius(4).text("Exporting"));
    }
}
