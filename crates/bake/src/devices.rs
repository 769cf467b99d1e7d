//! The choice between the CPU and the GPU.

use std::sync::OnceLock;
use std::time::Instant;

use matgraph::{Grid, Program, Sampler};

use crate::{Cpu, DeviceError, Evaluator, Threads};

/// The seconds that opening a real GPU takes.
const OPEN_SECONDS: f64 = 0.35;
/// The seconds that its driver takes to compile a typical material.
const COMPILE_SECONDS: f64 = 0.1;
/// The floats that go to it or come back in a second.
const TRANSFER_RATE: f64 = 3e9;
/// The primitives that a modest GPU runs in a second.
const GPU_RATE: f64 = 2e12;
/// The primitives that a slow CPU thread runs in a second.
const SLOW_THREAD_RATE: f64 = 4e9;
/// The primitives that timing the CPU may take: a few milliseconds' worth.
const PROBE_WORK: u64 = 1 << 25;
/// The GPU's time is a guess, so it must promise to win by this factor.
const MARGIN: f64 = 1.1;

/// Where the user wants evaluation to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// On the CPU, unless a real GPU would clearly finish first, start-up included.
    #[default]
    Auto,
    /// On the CPU.
    Cpu,
    /// On any adapter, even a software one.
    Gpu,
}

/// How much is about to be evaluated.
#[derive(Clone, Copy, Debug)]
pub enum Workload {
    /// A grid, this many times over.
    Grids(Grid, usize),
    /// This many points.
    Points(usize),
}

/// A GPU behind some graphics API.
pub trait Accelerator: Sized {
    /// Opens the best adapter, which may be a software one.
    fn open() -> Result<Self, DeviceError>;

    /// Whether it is only the CPU in disguise.
    fn is_software(&self) -> bool;

    /// `program` on it.
    fn evaluator(&self, program: &Program) -> Box<dyn Evaluator>;
}

/// What a job of [`Devices::run`] can fail with.
pub trait JobError: From<DeviceError> {
    /// Whether the GPU was the cause.
    fn is_device_error(&self) -> bool;
}

impl JobError for DeviceError {
    fn is_device_error(&self) -> bool {
        true
    }
}

/// Puts programs on a back end. It opens the GPU at most once, and only when needed.
#[derive(Debug)]
pub struct Devices<Gpu> {
    backend: Backend,
    gpu: OnceLock<Result<Gpu, DeviceError>>,
}

impl<Gpu: Accelerator> Devices<Gpu> {
    /// Opens nothing yet.
    pub fn new(backend: Backend) -> Self {
        Self { backend, gpu: OnceLock::new() }
    }

    /// The best adapter, which may be a software one.
    pub fn gpu(&self) -> Result<&Gpu, DeviceError> {
        self.gpu.get_or_init(Gpu::open).as_ref().map_err(Clone::clone)
    }

    /// Runs `job` with `program` on the back end that suits `workload`.
    ///
    /// If the GPU fails under [`Backend::Auto`], the job runs again from its start on the CPU, so
    /// that no result mixes the two.
    pub fn run<T, Error: JobError>(
        &self,
        program: &Program,
        workload: Workload,
        mut job: impl FnMut(&mut dyn Evaluator) -> Result<T, Error>,
    ) -> Result<T, Error> {
        match job(&mut *self.evaluator(program, workload)?) {
            Err(error) if error.is_device_error() && self.backend == Backend::Auto => {
                job(&mut Cpu::new(Sampler::new(program), Threads::ALL))
            }
            result => result,
        }
    }

    /// `program` on the back end that suits `workload`, for a job that cannot be run again.
    pub fn evaluator(
        &self,
        program: &Program,
        workload: Workload,
    ) -> Result<Box<dyn Evaluator>, DeviceError> {
        let sampler = Sampler::new(program);
        let gpu = match self.backend {
            Backend::Gpu => Some(self.gpu()?),
            Backend::Auto if self.gpu_would_win(&sampler, workload) => {
                self.gpu().ok().filter(|gpu| !gpu.is_software())
            }
            Backend::Auto | Backend::Cpu => None,
        };
        Ok(match gpu {
            Some(gpu) => gpu.evaluator(program),
            None => Box::new(Cpu::new(sampler, Threads::ALL)),
        })
    }

    fn gpu_would_win(&self, sampler: &Sampler, workload: Workload) -> bool {
        let program = sampler.program();
        let (samples, inputs) = match workload {
            Workload::Grids(grid, times) => (grid.samples() as f64 * times as f64, 0),
            Workload::Points(count) => (count as f64, program.point_sources().len()),
        };
        let work = samples * program.cost() as f64;
        let floats = samples * (inputs + program.channels().len()) as f64;
        let open = if self.gpu.get().is_some() { 0.0 } else { OPEN_SECONDS };
        let to_beat = MARGIN * (open + COMPILE_SECONDS + floats / TRANSFER_RATE + work / GPU_RATE);
        let threads = Threads::ALL.count() as f64;
        // The cost overstates a grid's, often tenfold, so it can only rule the GPU out.
        work / SLOW_THREAD_RATE / threads > to_beat
            && samples * seconds_per_sample(sampler, workload) / threads > to_beat
    }
}

/// Times a small part of the work on one thread.
fn seconds_per_sample(sampler: &Sampler, workload: Workload) -> f64 {
    let program = sampler.program();
    let most = (PROBE_WORK / program.cost().max(1)).clamp(512, 1 << 15) as usize;
    let time = |samples: usize, evaluate: &dyn Fn(&mut [f32])| {
        let mut results = vec![0.0; samples * program.channels().len()];
        // The first run also plans the program and touches the memory.
        let runs = [(); 2].map(|()| {
            let start = Instant::now();
            evaluate(&mut results);
            start.elapsed()
        });
        runs[0].min(runs[1]).as_secs_f64() / samples as f64
    };
    match workload {
        Workload::Grids(grid, _) => {
            let x = grid.x.part(0, grid.x.count.min(512));
            let part = Grid { x, y: grid.y.part(0, grid.y.count.min(most / x.count)), ..grid };
            time(part.samples(), &|results| sampler.grid(&part, results))
        }
        Workload::Points(_) => {
            let line: Vec<f32> = (0..most).map(|index| index as f32 / most as f32).collect();
            let coordinates = vec![line.as_slice(); program.point_sources().len()];
            time(most, &|results| sampler.points(&coordinates, results))
        }
    }
}
