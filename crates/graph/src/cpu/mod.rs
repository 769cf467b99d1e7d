//! The CPU interpreter.
//!
//! A [`Plan`] is a program as steps over registers, each register a run of some hundred samples,
//! so that one dispatch serves many vectors. Points and grids have a plan each.

mod call;
mod fuse;
mod grid;
mod instruction_set;
mod lanes;
mod lattice;
mod machine;
mod map;
mod plan;
mod planner;
mod point;
mod points;
mod search;
mod sum;
mod transcendental;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

pub use instruction_set::InstructionSet;

use crate::{Grid, Program, Settings, SettingsError, Uniforms};
use plan::Plan;

/// Evaluates a program on the CPU.
///
/// Results are planar: all samples of the first [channel](Program::channels), then all of the
/// second, and so on. None is ever NaN or infinite; one that overflowed is 0.
///
/// A clone shares the compiled code and has its own settings. Each thread keeps a scratch buffer,
/// so sampling allocates only the first time.
#[derive(Clone)]
pub struct Sampler {
    shared: Arc<Shared>,
    uniforms: Uniforms,
    instruction_set: InstructionSet,
    /// For each plan, the values that all samples share.
    scalars: [OnceLock<Vec<f32>>; 3],
}

struct Shared {
    program: Program,
    /// One for each [`Samples`], made on first use.
    plans: [OnceLock<Plan>; 3],
}

/// What a plan is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Samples {
    Point,
    Points,
    Grid,
}

/// A plan and what it needs to run.
#[derive(Clone, Copy)]
struct Job<'a> {
    plan: &'a Plan,
    scalars: &'a [f32],
    instruction_set: InstructionSet,
}

impl Sampler {
    /// A sampler at the graph's default settings, on the best instruction set that the CPU has.
    pub fn new(program: &Program) -> Self {
        Self {
            shared: Arc::new(Shared { program: program.clone(), plans: <_>::default() }),
            uniforms: Uniforms::defaults(program),
            instruction_set: InstructionSet::best(),
            scalars: <_>::default(),
        }
    }

    /// The same sampler on another instruction set.
    pub fn with_instruction_set(self, instruction_set: InstructionSet) -> Self {
        Self { instruction_set, ..self }
    }

    /// The program that it evaluates.
    pub fn program(&self) -> &Program {
        &self.shared.program
    }

    /// Changes the parameters, seed and time. Those not given return to their defaults.
    pub fn set(&mut self, settings: &Settings) -> Result<(), SettingsError> {
        self.set_uniforms(self.program().uniforms(settings)?);
        Ok(())
    }

    /// [`Self::set`], for settings that are already checked against this program.
    pub fn set_uniforms(&mut self, uniforms: Uniforms) {
        (self.uniforms, self.scalars) = (uniforms, <_>::default());
    }

    /// Evaluates one point. For more than a few, [`Self::points`] is faster.
    ///
    /// # Panics
    /// If `point` does not have a float for each of [`Program::point_sources`], or `results` one
    /// for each channel.
    pub fn point(&self, point: &[f32], results: &mut [f32]) {
        let job = self.job(Samples::Point);
        assert_eq!(point.len(), job.plan.inputs.len(), "a float for each part of a point");
        assert_eq!(results.len(), job.plan.channels.len(), "a result for each channel");
        job.point(point, results);
    }

    /// Evaluates points on this thread. `coordinates` has one slice for each of
    /// [`Program::point_sources`]: the xs, the ys, and in a volume the zs.
    ///
    /// # Panics
    /// If the slices' number or lengths do not fit.
    pub fn points(&self, coordinates: &[&[f32]], results: &mut [f32]) {
        self.point_job(coordinates, results).points(coordinates, results);
    }

    /// [`Self::points`] on all threads of the current rayon pool, with the same bits.
    pub fn points_parallel(&self, coordinates: &[&[f32]], results: &mut [f32]) {
        self.point_job(coordinates, results).points_parallel(coordinates, results);
    }

    /// Evaluates a grid on this thread.
    ///
    /// # Panics
    /// If `results` does not have one float for each sample and channel, or the program was
    /// compiled for a surface.
    pub fn grid(&self, grid: &Grid, results: &mut [f32]) {
        self.with_grid_job(grid, results.len(), |job| job.grid(grid, results));
    }

    /// [`Self::grid`] on all threads of the current rayon pool, with the same bits.
    pub fn grid_parallel(&self, grid: &Grid, results: &mut [f32]) {
        self.with_grid_job(grid, results.len(), |job| job.grid_parallel(grid, results));
    }

    #[inline]
    fn job(&self, samples: Samples) -> Job<'_> {
        let which = samples as usize;
        let plan = self.shared.plans[which].get_or_init(|| match samples {
            Samples::Point => Plan::for_point(self.program()),
            Samples::Points | Samples::Grid => Plan::new(self.program(), samples == Samples::Grid),
        });
        let scalars = self.scalars[which].get_or_init(|| plan.scalars(&self.uniforms));
        Job { plan, scalars, instruction_set: self.instruction_set }
    }

    fn point_job(&self, coordinates: &[&[f32]], results: &[f32]) -> Job<'_> {
        let job = self.job(Samples::Points);
        assert_eq!(coordinates.len(), job.plan.inputs.len(), "one slice for each part of a point");
        let count = coordinates[0].len();
        assert!(coordinates.iter().all(|part| part.len() == count), "coordinates of equal length");
        assert_eq!(
            results.len(),
            count * job.plan.channels.len(),
            "a result for each point and channel"
        );
        job
    }

    fn with_grid_job(&self, grid: &Grid, results: usize, run: impl FnOnce(Job)) {
        assert!(!self.program().on_surface, "a surface has no grid");
        assert_eq!(
            results,
            grid.samples() * self.program().channels.len(),
            "a result for each sample and channel"
        );
        let job = self.job(Samples::Grid);
        let mut scalars = Cow::Borrowed(job.scalars);
        if job.plan.uses_footprint && self.uniforms.footprint != grid.footprint() {
            scalars = job
                .plan
                .scalars(&Uniforms { footprint: grid.footprint(), ..self.uniforms.clone() })
                .into();
        }
        if results > 0 {
            run(Job { scalars: &scalars, ..job });
        }
    }
}
