//! The public face of the interpreter.

use std::sync::{Arc, OnceLock};

use matgraph_ir::number::Interval;
use matgraph_ir::pipeline::Plane;
use matgraph_ir::program::{ParameterValue, Program, Settings, SettingsError, Uniforms};

use crate::bounds::BoundsPlan;
use crate::buffers::{Buffers, Cancelled};
use crate::plan::{Change, Plan};
use crate::run::Job;
use crate::{Grid, InstructionSet, grid, run};

/// Evaluates a program on the CPU.
///
/// A sample has a float for each of the program's [channels](Program::channels). None is ever NaN
/// or infinite; one that overflowed is 0.
///
/// It is `Send + Sync`. A clone shares the compiled code and has its own settings. After
/// [`Self::prepare`], sampling, bounding and changing one setting neither allocate nor lock.
///
/// Images and filters are read from buffers, which the first sample builds. A change of a setting
/// that a buffer depends on has it built again by the next sample, or by `prepare`.
#[derive(Clone)]
pub struct Sampler {
    shared: Arc<Shared>,
    uniforms: Uniforms,
    instruction_set: InstructionSet,
    /// For each plan, the values that all samples share.
    scalars: [OnceLock<Vec<f32>>; 3],
    buffers: Buffers,
}

/// Each part is made on its first use.
struct Shared {
    program: Program,
    /// One for each [`Samples`].
    plans: [OnceLock<Plan>; 3],
    bounds: OnceLock<BoundsPlan>,
}

/// What a plan is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Samples {
    Point,
    Points,
    Grid,
}

/// [`Sampler::new`], without a copy of the program.
impl From<Program> for Sampler {
    fn from(program: Program) -> Self {
        let uniforms = Uniforms::defaults(&program);
        Self {
            buffers: Buffers::new(&program, &uniforms),
            uniforms,
            shared: Arc::new(Shared { program, plans: <_>::default(), bounds: OnceLock::new() }),
            instruction_set: InstructionSet::best(),
            scalars: <_>::default(),
        }
    }
}

impl Sampler {
    /// A sampler at the graph's default settings, on the best instruction set that the CPU has.
    pub fn new(program: &Program) -> Self {
        Self::from(program.clone())
    }

    /// The same sampler on another instruction set.
    pub fn with_instruction_set(self, instruction_set: InstructionSet) -> Self {
        Self { instruction_set, ..self }
    }

    /// The program that it evaluates.
    pub fn program(&self) -> &Program {
        &self.shared.program
    }

    /// Its present parameters, seed and time.
    pub fn uniforms(&self) -> &Uniforms {
        &self.uniforms
    }

    /// Does now all that first uses would. Call it once on each thread that will sample.
    ///
    /// The first use for a point, for points, for a grid and for bounds each makes a plan, which
    /// all clones share and other threads wait for. A thread also grows its scratch buffers to fit
    /// the largest plan that it has run, and keeps them until it ends.
    pub fn prepare(&self) {
        for samples in [Samples::Point, Samples::Points, Samples::Grid] {
            if samples != Samples::Grid || !self.program().is_on_surface() {
                run::reserve(self.job(samples).plan);
                grid::reserve(self.job(samples).plan);
            }
        }
        self.bounds_plan().reserve();
        self.planes().iter().for_each(|plane| _ = plane.range());
    }

    /// Builds the buffers now, unless `go_on`, which is asked before each pass, says to stop.
    pub fn build_buffers(&self, go_on: &dyn Fn() -> bool) -> Result<(), Cancelled> {
        self.buffers.build(self.program(), &self.uniforms, self.instruction_set, go_on).map(drop)
    }

    /// The texels of each of the program's [buffers](Program::buffers), at the present settings.
    #[inline]
    pub fn planes(&self) -> &[Arc<Plane>] {
        let planes =
            self.buffers.build(self.program(), &self.uniforms, self.instruction_set, &|| true);
        planes.expect("nothing stops it")
    }

    /// Reads these planes rather than building its own, until a setting that they depend on changes.
    ///
    /// # Panics
    /// If they do not have the sizes of the program's buffers.
    pub fn set_planes(&mut self, planes: Vec<Arc<Plane>>) {
        let sizes = self.program().buffers().iter().map(|buffer| buffer.size());
        assert!(sizes.eq(planes.iter().map(|plane| plane.size())), "a plane for each buffer");
        self.buffers.set(planes);
    }

    /// Changes one parameter. An error changes nothing.
    pub fn set_parameter(
        &mut self,
        name: &str,
        value: impl ParameterValue,
    ) -> Result<(), SettingsError> {
        self.uniforms.set_parameter(&self.shared.program, name, value.numbers())?;
        self.refresh(Change::Parameters);
        Ok(())
    }

    /// Replaces the graph's seed.
    pub fn set_seed(&mut self, seed: u32) {
        self.uniforms.seed = seed;
        self.refresh(Change::Seed);
    }

    /// Changes the time. An error changes nothing.
    pub fn set_time(&mut self, seconds: f64) -> Result<(), SettingsError> {
        self.uniforms.set_time(&self.shared.program, seconds)?;
        self.refresh(Change::Time);
        Ok(())
    }

    /// Changes the parameters, seed and time. Those not given return to their defaults.
    pub fn set(&mut self, settings: &Settings) -> Result<(), SettingsError> {
        self.set_uniforms(self.program().uniforms(settings)?);
        Ok(())
    }

    /// [`Self::set`], for settings that are already checked against this program.
    pub fn set_uniforms(&mut self, uniforms: Uniforms) {
        self.uniforms = uniforms;
        self.refresh(Change::All);
    }

    /// Brings the scalars up to date in place, so that sampling need not.
    fn refresh(&mut self, change: Change) {
        self.buffers.refresh(&self.uniforms);
        for (plan, scalars) in self.shared.plans.iter().zip(&mut self.scalars) {
            if let (Some(plan), Some(scalars)) = (plan.get(), scalars.get_mut()) {
                plan.scalars.update(scalars, change, |source| self.uniforms.get(source));
            }
        }
    }

    /// The channels at one point, as in `let [height, dx, dy] = terrain.at([x, y])`. For more than
    /// a few points, [`Self::at_each`] is faster.
    ///
    /// # Panics
    /// If either array's length does not fit the program.
    pub fn at<const AXES: usize, const CHANNELS: usize>(
        &self,
        point: [f32; AXES],
    ) -> [f32; CHANNELS] {
        let mut results = [0.0; CHANNELS];
        self.point(&point, &mut results);
        results
    }

    /// Evaluates points on this thread. `results` gets all channels of the first point, then all of
    /// the second, and so on.
    ///
    /// # Panics
    /// If a point does not have a float for each of [`Program::point_sources`], or `results` one
    /// for each point and channel.
    pub fn at_each<const AXES: usize>(&self, points: &[[f32; AXES]], results: &mut [f32]) {
        self.batch_job(AXES, points.len(), results).interleaved(points.as_flattened(), results);
    }

    /// [`Self::at`] for slices.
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

    /// Evaluates points that are held in planes, on this thread. `coordinates` has one slice for
    /// each of [`Program::point_sources`]: the xs, the ys, and in a volume the zs. `results` gets
    /// all samples of the first channel, then all of the second, and so on.
    ///
    /// # Panics
    /// If the slices' number or lengths do not fit.
    pub fn points(&self, coordinates: &[&[f32]], results: &mut [f32]) {
        self.point_job(coordinates, results).points(coordinates, results);
    }

    /// Evaluates a grid on this thread. `results` gets all samples of the first channel, then all
    /// of the second, and so on.
    ///
    /// # Panics
    /// If `results` does not have one float for each sample and channel, or the program was
    /// compiled for a surface.
    pub fn grid(&self, grid: &Grid, results: &mut [f32]) {
        if let Some(job) = self.grid_job(grid, results) {
            job.grid(grid, results);
        }
    }

    /// For each channel, a range that no sample in `region` leaves at the present settings, however
    /// it is taken, unless arithmetic overflows or floats no longer tell its cells apart.
    /// The smaller the region, the tighter the range.
    ///
    /// An axis that `region` leaves out is endless, and so is one whose ends are NaN or swapped.
    ///
    /// # Panics
    /// If there are not `CHANNELS` channels.
    pub fn bounds<const AXES: usize, const CHANNELS: usize>(
        &self,
        region: [Interval; AXES],
    ) -> [Interval; CHANNELS] {
        let mut results = [Interval::ALL; CHANNELS];
        self.bounds_into(&region, &mut results);
        results
    }

    /// [`Self::bounds`] for slices.
    ///
    /// # Panics
    /// If `results` does not have a range for each channel.
    pub fn bounds_into(&self, region: &[Interval], results: &mut [Interval]) {
        assert_eq!(results.len(), self.program().channels().len(), "a range for each channel");
        let region = [0, 1, 2].map(|axis| {
            *region.get(axis).filter(|range| range.low <= range.high).unwrap_or(&Interval::ALL)
        });
        self.bounds_plan().bounds(
            &self.uniforms,
            self.planes(),
            region,
            self.instruction_set,
            results,
        );
    }

    fn bounds_plan(&self) -> &BoundsPlan {
        self.shared.bounds.get_or_init(|| BoundsPlan::new(self.program()))
    }

    #[inline]
    fn job(&self, samples: Samples) -> Job<'_> {
        let which = samples as usize;
        let plan = self.shared.plans[which].get_or_init(|| match samples {
            Samples::Point => Plan::for_point(self.program()),
            Samples::Points | Samples::Grid => Plan::new(self.program(), samples == Samples::Grid),
        });
        let scalars = self.scalars[which]
            .get_or_init(|| plan.scalars.values(|source| self.uniforms.get(source)));
        Job {
            plan,
            scalars,
            planes: self.planes(),
            instruction_set: self.instruction_set,
            activity: None,
        }
    }

    fn batch_job(&self, parts: usize, count: usize, results: &[f32]) -> Job<'_> {
        let job = self.job(Samples::Points);
        assert_eq!(parts, job.plan.inputs.len(), "as many parts in a point as the program takes");
        let expected = count * job.plan.channels.len();
        assert_eq!(results.len(), expected, "a result for each point and channel");
        job
    }

    pub(crate) fn point_job(&self, coordinates: &[&[f32]], results: &[f32]) -> Job<'_> {
        let count = coordinates.first().map_or(0, |part| part.len());
        assert!(coordinates.iter().all(|part| part.len() == count), "coordinates of equal length");
        self.batch_job(coordinates.len(), count, results)
    }

    pub(crate) fn job_for_grid(&self) -> Job<'_> {
        self.job(Samples::Grid)
    }

    /// `None` if there is nothing to do.
    pub(crate) fn grid_job(&self, grid: &Grid, results: &[f32]) -> Option<Job<'_>> {
        assert!(!self.program().is_on_surface(), "a surface has no grid");
        let expected = grid.samples() * self.program().channels().len();
        assert_eq!(results.len(), expected, "a result for each sample and channel");
        (expected > 0).then(|| self.job(Samples::Grid))
    }
}

impl std::fmt::Debug for Sampler {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Sampler");
        fields.field("outputs", &self.program().outputs()).field("uniforms", &self.uniforms);
        fields.finish_non_exhaustive()
    }
}
