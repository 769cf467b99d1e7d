//! Chooses between a program and its [rebased](matgraph_ir::origin) form, and sorts 64-bit points into
//! blocks.

use std::cell::RefCell;
use std::sync::OnceLock;

use matgraph_ir::code::Source;
use matgraph_ir::number::Interval;
use matgraph_ir::origin::{Blocks, Origin, Rebased, Room};
use matgraph_ir::program::{Program, Uniforms};

use crate::bounds::BoundsPlan;
use crate::plan::Plan;
use crate::run::Job;
use crate::{Grid, Sampler, grid, run};

/// The points among which those of one block are gathered.
const WINDOW: usize = 256;

/// What a plan is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Samples {
    Point,
    Points,
    Grid,
}

/// The plans of one form of a program. Each is made on its first use.
#[derive(Default)]
pub(crate) struct Plans {
    /// One for each [`Samples`].
    pub(crate) samples: [OnceLock<Plan>; 3],
    bounds: OnceLock<BoundsPlan>,
}

thread_local! {
    static ROOM: RefCell<Room> = const { RefCell::new(Room::new()) };
    /// A window's points of one block, and then their results.
    static GATHERED: RefCell<Vec<f32>> = const { RefCell::new(Vec::new()) };
}

/// A source's value. The further parameters of a rebased program are set later, for each block.
pub(crate) fn source(uniforms: &Uniforms, source: Source) -> f32 {
    match source {
        Source::Parameter(index) => uniforms.parameters.get(index as usize).copied().unwrap_or(0.0),
        _ => uniforms.get(source),
    }
}

impl Sampler {
    /// Runs `work` with the form of the program that suits `origin` and the time. It is given the
    /// parameters of a rebased one.
    #[inline]
    fn with_form<T>(&self, origin: Origin, work: impl FnOnce(&Program, Option<&[f32]>) -> T) -> T {
        if origin.is_zero() && !(self.uniforms().is_late() && self.shared.is_animated) {
            return work(self.program(), None);
        }
        // Building buffers may run other samplers on this thread.
        self.planes();
        ROOM.with_borrow_mut(|room| {
            work(
                &self.rebased().program,
                Some(self.rebased().parameters(self.uniforms(), origin, room)),
            )
        })
    }

    pub(crate) fn rebased(&self) -> &Rebased {
        self.shared.rebased.get_or_init(|| Rebased::new(self.program(), true))
    }

    #[inline]
    pub(crate) fn with_job<T>(
        &self,
        samples: Samples,
        origin: Origin,
        work: impl FnOnce(Job) -> T,
    ) -> T {
        self.with_form(origin, |program, parameters| {
            let (plan, scalars) = self.plan(program, parameters.is_some(), samples);
            work(Job {
                plan,
                scalars,
                parameters,
                planes: self.planes(),
                instruction_set: self.instruction_set,
                activity: None,
            })
        })
    }

    /// With its scalars.
    #[inline]
    fn plan(&self, program: &Program, is_rebased: bool, samples: Samples) -> (&Plan, &[f32]) {
        let (form, which) = (usize::from(is_rebased), samples as usize);
        let plan = self.shared.plans[form].samples[which].get_or_init(|| match samples {
            Samples::Point => Plan::for_point(program),
            Samples::Points | Samples::Grid => Plan::new(program, samples == Samples::Grid),
        });
        (
            plan,
            self.scalars[form][which]
                .get_or_init(|| plan.scalars.values(|it| source(self.uniforms(), it))),
        )
    }

    fn bounds_plan(&self, program: &Program, is_rebased: bool) -> &BoundsPlan {
        self.shared.plans[usize::from(is_rebased)].bounds.get_or_init(|| BoundsPlan::new(program))
    }

    /// Does now all that first uses would. Call it once on each thread that will sample.
    ///
    /// The first use for a point, for points, for a grid and for bounds each makes a plan, which
    /// all clones share and other threads wait for. So does the first far from the origin or late in
    /// time. A thread also grows its scratch buffers to fit the largest plan that it has run, and keeps
    /// them until it ends.
    pub fn prepare(&self) {
        for (program, is_rebased) in [(self.program(), false), (&self.rebased().program, true)] {
            for samples in [Samples::Point, Samples::Points, Samples::Grid] {
                if samples != Samples::Grid || !program.needs_points() {
                    let plan = self.plan(program, is_rebased, samples).0;
                    run::reserve(plan);
                    grid::reserve(plan);
                }
            }
            self.bounds_plan(program, is_rebased).reserve();
        }
        self.with_form(Origin::at([1.0; 3]), |_, _| ());
        self.with_gathered(|_, _| ());
        self.planes().iter().for_each(|plane| _ = plane.range());
    }

    /// [`Self::at`] for a position of any size, such as one on a planet.
    pub fn at_f64<const AXES: usize, const CHANNELS: usize>(
        &self,
        point: [f64; AXES],
    ) -> [f32; CHANNELS] {
        let (origin, mut results) = (
            Blocks::FINEST.origin(&point[..AXES.min(self.program().domain().dimensions())]),
            [0.0; CHANNELS],
        );
        let local: [f32; AXES] =
            std::array::from_fn(|part| (point[part] - self.offset(origin, part)) as f32);
        self.point_from(origin, &local, &mut results);
        results
    }

    /// [`Self::at_each`] for positions of any size. Points that lie within a hundred units or so of their
    /// neighbours in the list are as quick. One that lies alone takes some microseconds.
    pub fn at_each_f64<const AXES: usize>(&self, points: &[[f64; AXES]], results: &mut [f32]) {
        self.interleaved_f64(points.as_flattened(), AXES, results);
    }

    /// [`Self::at_each_f64`] for points of `parts` numbers, end to end.
    pub fn interleaved_f64(&self, points: &[f64], parts: usize, results: &mut [f32]) {
        let (count, channels) = (points.len() / parts.max(1), self.program().channels().len());
        self.check_points(parts, count, results);
        self.in_blocks(
            count,
            Blocks::FINEST,
            |index, part| points[index * parts + part],
            |index, channel, value| results[index * channels + channel] = value,
        );
    }

    /// [`Self::points`] for positions of any size.
    pub fn points_f64(&self, coordinates: &[&[f64]], results: &mut [f32]) {
        self.points_in_blocks(coordinates, Blocks::FINEST, results);
    }

    /// The same, in blocks that suit how far apart the points lie.
    pub fn points_in_blocks(&self, coordinates: &[&[f64]], blocks: Blocks, results: &mut [f32]) {
        let count = self.check_planes(coordinates, results);
        self.in_blocks(
            count,
            blocks,
            |index, part| coordinates[part][index],
            |index, channel, value| results[channel * count + index] = value,
        );
    }

    /// What is taken off one part of a point.
    fn offset(&self, origin: Origin, part: usize) -> f64 {
        if part < self.program().domain().dimensions() { origin.position[part] } else { 0.0 }
    }

    fn with_gathered(&self, work: impl FnOnce(&mut [f32], &mut [f32])) {
        self.planes();
        GATHERED.with_borrow_mut(|floats| {
            floats.resize(
                floats.len().max(WINDOW * (self.shared.parts + self.program().channels().len())),
                0.0,
            );
            let (points, results) = floats.split_at_mut(WINDOW * self.shared.parts);
            work(points, results);
        });
    }

    /// `point` gives a part of a point, and `store` takes a point's channel.
    pub(crate) fn in_blocks(
        &self,
        count: usize,
        blocks: Blocks,
        point: impl Fn(usize, usize) -> f64,
        mut store: impl FnMut(usize, usize, f32),
    ) {
        let (axes, parts, channels) = (
            self.program().domain().dimensions(),
            self.shared.parts,
            self.program().channels().len(),
        );
        self.with_gathered(|points, results| {
            let (mut places, mut others) = ([0; WINDOW], [0; WINDOW]);
            for start in (0..count).step_by(WINDOW) {
                let mut left = WINDOW.min(count - start);
                others.iter_mut().zip(start..).for_each(|(other, index)| *other = index);
                while left > 0 {
                    let origin =
                        blocks.origin(&[0, 1, axes - 1].map(|axis| point(others[0], axis))[..axes]);
                    let is_within = |index: usize, axis: usize| {
                        let (part, middle) = (point(index, axis), origin.position[axis]);
                        let distance = (part - middle).abs();
                        distance < blocks.reach()
                            || distance
                                .partial_cmp(&blocks.reach())
                                .is_none_or(|it| it.is_eq() || part.is_infinite())
                                && blocks.middle(part) == middle
                    };
                    let mut taken = 0;
                    for at in 0..std::mem::take(&mut left) {
                        if at == 0 || (0..axes).all(|axis| is_within(others[at], axis)) {
                            (places[taken], taken) = (others[at], taken + 1);
                        } else {
                            (others[left], left) = (others[at], left + 1);
                        }
                    }
                    for part in 0..parts {
                        let (own, offset) =
                            (points[part..].iter_mut().step_by(parts), self.offset(origin, part));
                        own.zip(&places[..taken])
                            .for_each(|(own, &index)| *own = (point(index, part) - offset) as f32);
                    }
                    let results = &mut results[..taken * channels];
                    self.with_job(Samples::Points, origin, |job| {
                        job.interleaved(&points[..taken * parts], results)
                    });
                    for (&index, values) in places.iter().zip(results.chunks(channels.max(1))) {
                        values
                            .iter()
                            .enumerate()
                            .for_each(|(channel, &value)| store(index, channel, value));
                    }
                }
            }
        });
    }

    /// [`Self::bounds`] for the box that holds a grid's samples. It is as tight anywhere in a world.
    pub fn grid_bounds<const CHANNELS: usize>(&self, grid: &Grid) -> [Interval; CHANNELS] {
        let mut results = [Interval::ALL; CHANNELS];
        self.bounds_f64(&grid.exact_extent(), &mut results);
        results
    }

    /// [`Self::bounds_into`] for a box of any size, with the least and the greatest position along each axis.
    pub fn bounds_f64(&self, region: &[[f64; 2]], results: &mut [Interval]) {
        let extent = region
            .iter()
            .take(self.program().domain().dimensions())
            .map(|[low, high]| high - low)
            .fold(0.0, f64::max);
        self.bounds_rounded(region, Blocks::for_step(extent).reach(), results);
    }

    /// Bounds that hold for positions which were rounded at a size of up to `reach`.
    pub(crate) fn bounds_rounded(&self, region: &[[f64; 2]], reach: f64, results: &mut [Interval]) {
        assert_eq!(results.len(), self.program().channels().len(), "a range for each channel");
        let endless = [f64::NEG_INFINITY, f64::INFINITY];
        let region = [0, 1, 2]
            .map(|axis| *region.get(axis).filter(|[low, high]| low <= high).unwrap_or(&endless));
        let axes = self.program().domain().dimensions();
        let origin = Blocks::FINEST.origin(&region.map(|[low, high]| 0.5 * (low + high))[..axes]);
        let size = region[..axes]
            .as_flattened()
            .iter()
            .filter(|it| it.is_finite())
            .fold(0.0_f64, |most, it| most.max(it.abs()));
        // Beyond the first block, a sample may be worked out from another origin, and round otherwise.
        let margin = if size < Blocks::FINEST.reach() {
            0.0
        } else {
            4.0 * f64::from(f32::EPSILON) * size.min(reach)
        };
        let local = [0, 1, 2].map(|axis| {
            let [low, high] = region[axis].map(|end| end - origin.position[axis]);
            Interval::new((low - margin) as f32, (high + margin) as f32)
        });
        self.with_form(origin, |program, parameters| {
            let source = |wanted| match (wanted, parameters) {
                (Source::Parameter(index), Some(all)) => all[index as usize],
                _ => self.uniforms().get(wanted),
            };
            self.bounds_plan(program, parameters.is_some()).bounds(
                &source,
                self.planes(),
                local,
                self.instruction_set,
                results,
                |result, range| *result = range,
            );
        });
        // Points of 32 bits are taken from the graph's own origin wherever they are, and round in their own way.
        if reach == f64::INFINITY && !origin.is_zero() {
            self.bounds_plan(self.program(), false).bounds(
                &|source| self.uniforms().get(source),
                self.planes(),
                region.map(|[low, high]| Interval::new(low as f32, high as f32)),
                self.instruction_set,
                results,
                |result, range| *result = result.union(range),
            );
        }
    }
}
