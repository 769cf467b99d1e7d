//! Exporting in the background, by the same calls as the command line.

mod choices;
mod dialog;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{ProgressBar, Ui};
use matgraph::{Graph, Settings};
use matgraph_codegen::Shader;
use matgraph_export::{Backend, Bake, Devices, Error, MeshExport, write_shader};

use crate::notices::describe;
use crate::preview::{Job, Worker};
use crate::widgets;
pub(crate) use choices::Choices;
use choices::Kind;
pub(crate) use dialog::Request;

struct Order {
    choices: Choices,
    graph: Arc<Graph>,
    name: String,
    time: f64,
}

/// The files of an export, and what its user should be told of them.
type Written = (Vec<PathBuf>, Vec<String>);

enum Report {
    Progress(f32),
    /// The files written, or `None` if it was cancelled.
    Done(Result<Option<Written>, String>),
    /// An order that is cancelled before it is begun has no other report.
    Stopped,
}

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
        let devices = Devices::new(Backend::Auto);
        let worker = Worker::new(context, move |order: Option<Order>, job| {
            let Some(order) = order else { return job.reply(Report::Stopped) };
            // Threads of its own keep previews from queueing behind it.
            let outcome = match rayon::ThreadPoolBuilder::new().build() {
                Ok(pool) => pool.install(|| order.run(&devices, job)),
                Err(error) => Err(error.into()),
            };
            job.reply(Report::Done(match outcome {
                Err(error) if matches!(error.downcast_ref(), Some(Error::Cancelled)) => Ok(None),
                outcome => outcome.map(Some).map_err(|error| describe(&*error)),
            }));
        });
        Self {
            worker,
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
            let Some((files, notes)) = written else {
                return "The export was cancelled.".to_owned();
            };
            let summary = match &files[..] {
                [] => "The material has no outputs to export.".to_owned(),
                [only] => format!("Wrote {}", only.display()),
                [first, ..] => {
                    let folder = first.parent().unwrap_or(first);
                    format!("Wrote {} files to {}", files.len(), folder.display())
                }
            };
            notes.iter().fold(summary, |message, note| format!("{message}\n{note}"))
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

impl Order {
    fn run(
        self,
        devices: &Devices,
        job: &Job<Option<Self>, Report>,
    ) -> Result<Written, Box<dyn std::error::Error + Send + Sync>> {
        let Self { choices, graph, name, time } = self;
        let (folder, settings) =
            (Path::new(choices.folder.trim()), Settings { time, ..Settings::default() });
        let mut told = 0.0;
        let progress = |part: f64| {
            if part >= told + 0.01 {
                told = part;
                job.reply(Report::Progress(part as f32));
            }
            if job.is_stale() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let file = |extension: &str| folder.join(format!("{name}.{extension}"));
        Ok(match choices.kind {
            Kind::Textures => {
                let bake = Bake::new(&graph, &name, &choices.bake(&graph, settings))?;
                let notes = bake.write(folder, devices, progress)?;
                (
                    bake.files().map(|(_, file)| folder.join(file)).collect(),
                    notes.iter().map(ToString::to_string).collect(),
                )
            }
            Kind::Shader => {
                let options = choices.shader()?;
                let path = file(options.target.extension());
                let shader = Shader::new(&graph, &settings, &options)?;
                let frozen = shader.atlas.iter().filter_map(|atlas| atlas.frozen()).collect();
                (write_shader(&graph, &shader, options.target, &path)?, frozen)
            }
            Kind::Mesh => {
                let mesh = MeshExport::new(&graph, &name, &choices.mesh(settings))?;
                mesh.write(&file("glb"), devices, progress)?;
                (vec![file("glb")], Vec::new())
            }
        })
    }
}
