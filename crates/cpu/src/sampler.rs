//! The public face of the interpreter.

use std::sync::{Arc, OnceLock};

use matgraph_ir::number::Interval;
use matgraph_ir::origin::{Origin, Rebased};
use matgraph_ir::pipeline::Plane;
use matgraph_ir::program::{ParameterValue, Program, Settings, SettingsError, Uniforms};

use crate::buffers::{Buffers, Cancelled};
use crate::grid::Target;
use crate::plan::Change;
use crate::world::{self, Plans, Samples};
use crate::{Grid, InstructionSet};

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
    pub(crate) shared: Arc<Shared>,
    uniforms: Uniforms,
    pub(crate) instruction_set: InstructionSet,
    /// For each plan, the values that all samples share.
    pub(crate) scalars: [[OnceLock<Vec<f32>>; 3]; 2],
    buffers: Buffers,
}

pub(crate) struct Shared {
    program: Program,
    pub(crate) is_animated: bool,
    /// The numbers in a point.
    pub(crate) parts: usize,
    pub(crate) rebased: OnceLock<Rebased>,
    /// Those of the program, and of its rebased form.
    pub(crate) plans: [Plans; 2],
}

/// [`Sampler::new`], without a copy of the program.
impl From<Program> for Sampler {
    fn from(program: Program) -> Self {
        let uniforms = Uniforms::defaults(&program);
        Self {
            buffers: Buffers::new(&program, &uniforms),
            uniforms,
            shared: Arc::new(Shared {
                is_animated: program.is_animated(),
                parts: program.point_sources().len(),
                program,
                rebased: OnceLock::new(),
                plans: <_>::default(),
            }),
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

    /// The numbers in a point: one for each of [`Program::point_sources`].
    pub fn point_parts(&self) -> usize {
        self.shared.parts
    }

    /// Its present parameters, seed and time.
    pub fn uniforms(&self) -> &Uniforms {
        &self.uniforms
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
        let plans = self.shared.plans.iter().flat_map(|plans| &plans.samples);
        for (plan, scalars) in plans.zip(self.scalars.as_flattened_mut()) {
            if let (Some(plan), Some(scalars)) = (plan.get(), scalars.get_mut()) {
                plan.scalars
                    .update(scalars, change, |source| world::source(&self.uniforms, source));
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
        self.interleaved(points.as_flattened(), AXES, results);
    }

    /// [`Self::at_each`] for points of `parts` numbers, end to end.
    pub fn interleaved(&self, points: &[f32], parts: usize, results: &mut [f32]) {
        self.check_points(parts, points.len() / parts.max(1), results);
        self.with_job(Samples::Points, Origin::ZERO, |job| job.interleaved(points, results));
    }

    /// [`Self::at`] for slices.
    ///
    /// # Panics
    /// If `point` does not have a float for each of [`Program::point_sources`], or `results` one
    /// for each channel.
    pub fn point(&self, point: &[f32], results: &mut [f32]) {
        self.point_from(Origin::ZERO, point, results);
    }

    #[inline]
    pub(crate) fn point_from(&self, origin: Origin, point: &[f32], results: &mut [f32]) {
        assert_eq!(point.len(), self.shared.parts, "a float for each part of a point");
        assert_eq!(results.len(), self.program().channels().len(), "a result for each channel");
        self.with_job(Samples::Point, origin, |job| job.point(point, results));
    }

    /// Evaluates points that are held in planes, on this thread. `coordinates` has one slice for
    /// each of [`Program::point_sources`]: the xs, the ys, and in a volume the zs. `results` gets
    /// all samples of the first channel, then all of the second, and so on.
    ///
    /// # Panics
    /// If the slices' number or lengths do not fit.
    pub fn points(&self, coordinates: &[&[f32]], results: &mut [f32]) {
        self.check_planes(coordinates, results);
        self.with_job(Samples::Points, Origin::ZERO, |job| job.points(coordinates, results));
    }

    /// Evaluates a grid on this thread. `results` gets all samples of the first channel, then all
    /// of the second, and so on.
    ///
    /// # Panics
    /// If `results` does not have one float for each sample and channel, or the program was
    /// compiled for a surface.
    pub fn grid(&self, grid: &Grid, results: &mut [f32]) {
        if self.check_grid(grid, results) {
            self.area(grid, 0..grid.x.count, 0..grid.rows(), Target::Planes(results));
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
        let ends = |axis| {
            region.get(axis).map_or([f64::NAN; 2], |it: &Interval| [it.low.into(), it.high.into()])
        };
        self.bounds_rounded(&[0, 1, 2].map(ends), f64::INFINITY, results);
    }

    pub(crate) fn check_points(&self, parts: usize, count: usize, results: &[f32]) {
        assert_eq!(parts, self.shared.parts, "as many parts in a point as the program takes");
        assert_eq!(
            results.len(),
            count * self.program().channels().len(),
            "a result for each point and channel"
        );
    }

    /// Gives the number of points.
    pub(crate) fn check_planes<T>(&self, coordinates: &[&[T]], results: &[f32]) -> usize {
        let count = coordinates.first().map_or(0, |part| part.len());
        assert!(coordinates.iter().all(|part| part.len() == count), "coordinates of equal length");
        self.check_points(coordinates.len(), count, results);
        count
    }

    /// Says whether there is anything to do.
    pub(crate) fn check_grid(&self, grid: &Grid, results: &[f32]) -> bool {
        assert!(!self.program().needs_points(), "a surface has no grid");
        let expected = grid.samples() * self.program().channels().len();
        assert_eq!(results.len(), expected, "a result for each sample and channel");
        expected > 0
    }
}

impl std::fmt::Debug for Sampler {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Sampler");
        fields.field("outputs", &self.program().outputs()).field("uniforms", &self.uniforms);
        fields.finish_non_exhaustive()
    }
}
