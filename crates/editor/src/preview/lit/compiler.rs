//! Compiles the 3D view's shaders in the background.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use matgraph_export::Error;
use matgraph_gpu::Gpu;
use matgraph_gpu::render::{DeviceSource, Material};

use super::{Focus, Request, Tunable};
use crate::scene::hash;
use crate::worker::Worker;

/// The materials that are kept compiled, each with its buffers.
const KEPT: usize = 4;
/// The quiet after which a graph is compiled, so that a drag of a count does not queue up compiles.
const PAUSE: Duration = Duration::from_millis(60);

type Shared = Arc<Mutex<DeviceSource>>;
type Entries = Vec<(u64, Option<Shared>)>;

/// By their [key](Tunable::key), the latest used first. `None` marks one that the GPU cannot draw.
#[derive(Clone, Default)]
pub(super) struct Compiled(Arc<Mutex<Entries>>);

impl Compiled {
    fn lock(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.lock().is_empty()
    }

    pub(super) fn find(&self, key: u64) -> Option<Shared> {
        self.entry(key).flatten()
    }

    pub(super) fn forget(&self, key: u64) {
        self.insert(key, None);
    }

    fn entry(&self, key: u64) -> Option<Option<Shared>> {
        let mut all = self.lock();
        let place = all.iter().position(|(known, _)| *known == key)?;
        all[..=place].rotate_right(1);
        Some(all[0].1.clone())
    }

    fn insert(&self, key: u64, source: Option<Shared>) {
        let mut all = self.lock();
        all.retain(|(known, _)| *known != key);
        all.insert(0, (key, source));
        all.truncate(KEPT);
    }
}

pub(crate) struct Compiler {
    /// It replies when it has compiled something.
    worker: Worker<Request, ()>,
    compiled: Compiled,
}

impl Compiler {
    pub(crate) fn new(context: &egui::Context, gpu: Gpu) -> Self {
        let compiled = Compiled::default();
        let theirs = compiled.clone();
        let worker = Worker::on_thread(context, move |request: Request, job| {
            if !theirs.is_empty() && !job.rest(PAUSE) {
                return;
            }
            // Some numbers must be known when compiling, such as the end of a loop in an expression.
            for focus in [&request.focus, &Focus::default()] {
                let tunable = Tunable::new(&request, focus);
                let source = theirs.entry(tunable.key).unwrap_or_else(|| {
                    let material = Material::new::<Error>(
                        &tunable.graph,
                        &request.subject.stand_in(),
                        false,
                        &tunable.settings(request.time),
                    );
                    let source = material
                        .ok()
                        .and_then(|it| DeviceSource::new(&gpu, it, request.placement).ok());
                    let source = source.map(|source| Arc::new(Mutex::new(source)));
                    theirs.insert(tunable.key, source.clone());
                    job.reply(());
                    source
                });
                if source.is_some() {
                    return;
                }
            }
        });
        Self { worker, compiled }
    }

    pub(super) fn compiled(&self) -> Compiled {
        self.compiled.clone()
    }

    /// Sees that there will be shaders for `request`, and says whether any have come since the last call.
    pub(crate) fn follow(&mut self, request: &Request) -> bool {
        self.worker
            .want(hash((request.signature, &request.focus, request.subject.is_plane())), || {
                request.clone()
            });
        !self.worker.replies().is_empty()
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }
}
