//! A sampling profiler: where the interpreter's time goes, by step and by node.
//!
//! A step can take less time than reading a clock. So the interpreter only
//! notes which step it is on, and another thread looks at that now and then.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use matgraph_ir::code::{Code, Op, Rates, Value};
use matgraph_ir::noise::Function;
use matgraph_ir::origin::Origin;
use matgraph_ir::passes::Stage;
use matgraph_ir::program::ProgramNode;
use rustc_hash::FxHashMap;

use crate::grid::Target;
use crate::plan::{Plan, Step};
use crate::run::{Activity, Chore, Job};
use crate::world::Samples;
use crate::{Grid, Patch, Sampler};

/// The pause between two looks.
const INTERVAL: Duration = Duration::from_micros(50);

/// Where one thread's time went. See [`Sampler::profile_grid`].
#[derive(Clone, Debug)]
pub struct Profile {
    /// The mean time of one sample.
    pub seconds_per_sample: f64,
    /// Each step that was seen running, in the program's order. Their shares add up to 1.
    pub entries: Vec<ProfileEntry>,
}

/// One step of a [`Profile`].
#[derive(Clone, Debug)]
pub struct ProfileEntry {
    /// What it does: the name of a primitive or a kernel, or other work in words.
    pub operation: String,
    /// How often it runs.
    pub rate: &'static str,
    /// The node that first needed it. Setting up and writing results belong to none.
    pub node: Option<ProgramNode>,
    /// Its part of the time, from 0 to 1.
    pub share: f64,
}

impl Sampler {
    /// Repeats [`Self::grid`] for at least `duration`, while a second thread watches.
    pub fn profile_grid(&self, grid: &Grid, duration: Duration) -> Profile {
        let mut results = vec![0.0; grid.samples() * self.program().channels().len()];
        let patch = Patch {
            origin: Origin::ZERO,
            grid: *grid,
            columns: 0..grid.x.count,
            rows: 0..grid.rows(),
        };
        let has_work = self.check_grid(grid, &results);
        self.with_job(Samples::Grid, Origin::ZERO, |job| {
            self.profile((Stage::CpuGrid, job), grid.samples(), duration, |job| {
                if has_work {
                    job.patch(&patch, [0; 2], &mut Target::Planes(&mut results));
                }
            })
        })
    }

    /// Repeats [`Self::points`] for at least `duration`, while a second thread watches.
    ///
    /// # Panics
    /// If the slices' number or lengths do not fit.
    pub fn profile_points(&self, coordinates: &[&[f32]], duration: Duration) -> Profile {
        let count = coordinates.first().map_or(0, |part| part.len());
        let mut results = vec![0.0; count * self.program().channels().len()];
        self.check_planes(coordinates, &results);
        self.with_job(Samples::Points, Origin::ZERO, |job| {
            self.profile((Stage::CpuPoints, job), count, duration, |job| {
                job.points(coordinates, &mut results)
            })
        })
    }

    fn profile(
        &self,
        (stage, job): (Stage, Job),
        samples: usize,
        duration: Duration,
        mut run: impl FnMut(Job),
    ) -> Profile {
        // The same code as the plan was made from, so its steps' labels are values of this.
        let code = if job.parameters.is_some() { &self.rebased().program } else { self.program() }
            .code_for(stage)
            .0;
        let mut counts = vec![0u32; Chore::ALL.len() + code.values().len()];
        let (activity, is_done) = (Activity::default(), AtomicBool::new(false));
        let labels = link_labels(job.plan);
        // The first run pays for touching the memory.
        run(job);
        let seconds = thread::scope(|scope| {
            scope.spawn(|| {
                loop {
                    let number = activity.number();
                    counts[labels
                        .get(&number)
                        .map_or(number, |label| Chore::ALL.len() + label.index())] += 1;
                    thread::sleep(INTERVAL);
                    if is_done.load(Ordering::Relaxed) {
                        break;
                    }
                }
            });
            let (start, mut repeats) = (Instant::now(), 0.0);
            while repeats == 0.0 || start.elapsed() < duration {
                run(Job { activity: Some(&activity), ..job });
                repeats += 1.0;
            }
            is_done.store(true, Ordering::Relaxed);
            start.elapsed().as_secs_f64() / repeats
        });

        let rates = Rates::new(&code, stage == Stage::CpuGrid);
        let chores = Chore::ALL.map(|chore| (chore_name(chore).to_owned(), "", None));
        let steps = code.values().map(|value| {
            let node = self.program().node(code.origin(value)).cloned();
            (operation_name(&code, &rates, value), rates.of(value).name(), node)
        });
        let total = f64::from(counts.iter().sum::<u32>());
        let seen = chores.into_iter().chain(steps).zip(counts).filter(|&(_, count)| count > 0);
        let entries = seen.map(|((operation, rate, node), count)| ProfileEntry {
            operation,
            rate,
            node,
            share: f64::from(count) / total,
        });
        Profile { seconds_per_sample: seconds / samples.max(1) as f64, entries: entries.collect() }
    }
}

/// The label of the link at each address.
fn link_labels(plan: &Plan) -> FxHashMap<usize, Value> {
    let stages = [&plan.column_steps, &plan.row_steps, &plan.sample_steps].into_iter();
    let mut pending: Vec<&Step> =
        stages.chain(plan.held.iter().map(|held| &held.steps)).flatten().collect();
    let mut labels = FxHashMap::default();
    while let Some(step) = pending.pop() {
        match step {
            Step::Chain(links) => {
                labels
                    .extend(links.iter().map(|link| (std::ptr::from_ref(link).addr(), link.label)));
            }
            Step::Guarded { steps, .. } => pending.extend(steps),
            Step::Call(..) | Step::Corners { .. } | Step::Searches(..) | Step::Read(..) => {}
        }
    }
    labels
}

fn chore_name(chore: Chore) -> &'static str {
    match chore {
        Chore::SetUp => "setting up",
        Chore::Output => "writing results",
    }
}

fn operation_name(code: &Code, rates: &Rates, value: Value) -> String {
    match code[value].op {
        Op::Primitive(primitive) => primitive.name(),
        Op::Call(kernel)
            if matches!(kernel.function, Function::Site(_)) && rates.separable(value).is_some() =>
        {
            format!("rows of {}", kernel.name())
        }
        Op::Call(kernel) => kernel.name(),
        Op::Read(read) => read.name(),
        Op::Dot => "weighted rows".to_owned(),
        other => format!("{other:?}"),
    }
}
