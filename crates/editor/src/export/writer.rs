//! The background side of an export, which makes the same calls as the command line.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use matgraph::{Graph, Settings};
use matgraph_codegen::Shader;
use matgraph_export::{Backend, Bake, Devices, Error, MeshExport, write_shader};
use serde::{Deserialize, Serialize};

use super::choices::{Choices, Kind};
#[cfg(target_family = "wasm")]
use crate::browser::Download;
use crate::notices::describe;
use crate::worker::{Job, Task, transfer};

type Failure = Box<dyn std::error::Error + Send + Sync>;

#[derive(Serialize, Deserialize)]
pub(crate) struct Order {
    pub(super) choices: Choices,
    #[serde(with = "transfer::graph")]
    pub(super) graph: Arc<Graph>,
    pub(super) name: String,
    pub(super) time: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Written {
    pub(super) files: Vec<PathBuf>,
    /// What the user should be told of them.
    pub(super) notes: Vec<String>,
    #[cfg(target_family = "wasm")]
    pub(super) download: Option<Download>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Report {
    Progress(f32),
    /// The files written, or `None` if it was cancelled.
    Done(Result<Option<Written>, String>),
    /// An order that is cancelled before it is begun has no other report.
    Stopped,
}

pub(crate) struct Writer(Devices);

impl Default for Writer {
    fn default() -> Self {
        // A web worker's device is WebGL, which has no compute shaders.
        Self(Devices::new(if crate::IN_BROWSER { Backend::Cpu } else { Backend::Auto }))
    }
}

impl Task for Writer {
    type Request = Option<Order>;
    type Reply = Report;

    fn run(&mut self, order: Option<Order>, job: &dyn Job<Report>) {
        let Some(order) = order else { return job.reply(Report::Stopped) };
        job.reply(Report::Done(match self.write(&order, job) {
            Err(error) if matches!(error.downcast_ref(), Some(Error::Cancelled)) => Ok(None),
            outcome => outcome.map(Some).map_err(|error| describe(&*error)),
        }));
    }

    fn failure(cause: String) -> Option<Report> {
        Some(Report::Done(Err(cause)))
    }
}

impl Writer {
    /// Threads of its own keep previews from queueing behind it.
    #[cfg(not(target_family = "wasm"))]
    fn write(&self, order: &Order, job: &dyn Job<Report>) -> Result<Written, Failure> {
        let (pool, folder) =
            (rayon::ThreadPoolBuilder::new().build()?, order.choices.folder.trim());
        let (files, notes) = pool.install(|| order.run(Path::new(folder), &self.0, job))?;
        Ok(Written { files, notes })
    }

    #[cfg(target_family = "wasm")]
    fn write(&self, order: &Order, job: &dyn Job<Report>) -> Result<Written, Failure> {
        let folder = Path::new("/export");
        let outcome = order.run(folder, &self.0, job);
        let download = Download::take(folder, &order.name)?;
        outcome.map(|(files, notes)| Written { files, notes, download })
    }
}

impl Order {
    /// Gives the files and the notes.
    fn run(
        &self,
        folder: &Path,
        devices: &Devices,
        job: &dyn Job<Report>,
    ) -> Result<(Vec<PathBuf>, Vec<String>), Failure> {
        let Self { choices, graph, name, time } = self;
        let settings = Settings { time: *time, ..Settings::default() };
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
                let bake = Bake::new(graph, name, &choices.bake(graph, settings))?;
                let notes = bake.write(folder, devices, progress)?;
                (
                    bake.files().map(|(_, file)| folder.join(file)).collect(),
                    notes.iter().map(ToString::to_string).collect(),
                )
            }
            Kind::Shader => {
                let options = choices.shader()?;
                let path = file(options.target.extension());
                let shader = Shader::new(graph, &settings, &options)?;
                let frozen = shader.atlas.iter().filter_map(|atlas| atlas.frozen()).collect();
                (write_shader(graph, &shader, options.target, &path)?, frozen)
            }
            Kind::Mesh => {
                let mesh = MeshExport::new(graph, name, &choices.mesh(settings))?;
                mesh.write(&file("glb"), devices, progress)?;
                (vec![file("glb")], Vec::new())
            }
        })
    }
}
