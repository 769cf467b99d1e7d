//! The range of a kernel over a box, proven from a few samples of it.

use matgraph_ir::build::{Traced, Tracer};
use matgraph_ir::code::Source;
use matgraph_ir::noise::{Arguments, Function, Kernel, Metric, Search, Slot, Smoothness};
use matgraph_ir::number::{Interval, Scalar};
use matgraph_ir::program::{Header, Program};

use crate::InstructionSet;
use crate::plan::Plan;
use crate::run::Job;

/// The most samples of one box.
const MOST_SAMPLES: usize = 512;

/// The most samples along an axis, in 2D and in 3D.
const MOST_ACROSS: [usize; 2] = [16, 8];

/// The distance between samples, in cells, below which more of them gain little.
const SPACING: f32 = 0.05;

/// Beyond this many cells from the origin, a tile's wrapping may round wrongly.
const FARTHEST: f32 = (1 << 20) as f32;

/// What rounding may add to a noise's value, in a sample here and in the one that is bounded.
const ROUNDING: f32 = 2e-5;

/// How far, in cells, a box must keep from a Voronoi edge for rounding not to carry it across.
const CLEARANCE: f32 = 1e-3;

/// A kernel as a program of its own, whose parameters are its arguments.
pub(crate) struct KernelBounds {
    kernel: Kernel,
    smoothness: Smoothness,
    plan: Plan,
    /// The plan's scalars, for arguments that are all zero.
    scalars: Vec<f32>,
}

/// Where a box is sampled along one axis.
#[derive(Clone, Copy)]
struct AxisSamples {
    positions: [f32; MOST_ACROSS[0]],
    count: usize,
}

impl AxisSamples {
    fn new(count: usize, position: impl Fn(f32) -> f32) -> Self {
        Self { positions: std::array::from_fn(|index| position(index as f32)), count }
    }

    /// The fewest that prove something about `range`, if `most` are enough.
    fn across(range: Interval, smoothness: Smoothness, most: usize) -> Option<Self> {
        let Interval { low, high } = range;
        let whole = |first: f32, last: f32| {
            let count = (last - first + 1.0) as usize;
            let position = |index: f32| (first + index).clamp(low, high);
            (1..=most).contains(&count).then(|| Self::new(count, position))
        };
        if range.size() >= FARTHEST {
            return None;
        }
        match smoothness {
            Smoothness::Sites => whole(low.ceil(), high.floor()),
            Smoothness::Monotonic => whole(low.floor(), high.ceil()),
            Smoothness::Curved(_) | Smoothness::Distance => {
                let count = (((high - low) / SPACING) as usize + 3).min(most);
                let step = (high - low) / (count - 1) as f32;
                let mut along = Self::new(count, |index| (low + index * step).min(high));
                along.positions[count - 1] = high;
                Some(along)
            }
            Smoothness::Convex => {
                let Interval { low, high } =
                    range.padded(CLEARANCE.max(range.size() * f32::EPSILON));
                let ends = Self::new(2, |index| if index == 0.0 { low } else { high });
                (low.floor() == high.floor()).then_some(ends)
            }
            Smoothness::Unknown => None,
        }
    }

    fn widest_gap(&self) -> f32 {
        let pairs = self.positions[..self.count].windows(2);
        pairs.map(|pair| pair[1] - pair[0]).fold(0.0, f32::max)
    }
}

impl KernelBounds {
    pub(crate) fn new(kernel: Kernel) -> Self {
        Self::of(kernel, kernel.smoothness(), |tracer, arguments| {
            tracer.call(kernel, arguments)[..kernel.result_count()].to_vec()
        })
    }

    /// For the distance that a search gives, after the call to `kernel` for the nearest point.
    pub(crate) fn of_distance((kernel, search): (Kernel, Search)) -> Self {
        Self::of(kernel, Smoothness::Distance, |_, arguments| {
            vec![super::distance::trace(kernel, search, arguments)]
        })
    }

    fn of(
        kernel: Kernel,
        smoothness: Smoothness,
        trace: impl for<'a> Fn(&'a Tracer, &Arguments<Traced<'a>>) -> Vec<Traced<'a>>,
    ) -> Self {
        let (tracer, axes) = (Tracer::default(), kernel.domain.dimensions());
        let operands = (0..kernel.slots().len()).map(|index| match index < axes {
            true => tracer.source(Source::Position(index as u8)),
            false => tracer.source(Source::Parameter(index as u32)),
        });
        let results: Vec<_> =
            trace(&tracer, &kernel.arguments(operands)).iter().map(|result| result.value).collect();
        let header = Header { domain: kernel.domain, ..Header::default() };
        let program = Program::new(&tracer, &results, header);
        let plan = Plan::new(&program, false);
        Self { kernel, smoothness, scalars: plan.scalars.values(|_| 0.0), plan }
    }

    pub(crate) fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The floats that [`Self::ranges`] needs to work in.
    pub(crate) fn room(&self) -> usize {
        self.scalars.len() + (3 + 4) * MOST_SAMPLES
    }

    /// The range of each result for positions in `region`, or [`Interval::ALL`] where the samples
    /// prove nothing. `arguments` are in the order of a call's operands.
    pub(crate) fn ranges(
        &self,
        region: [Interval; 3],
        arguments: &[f32; Slot::COUNT],
        instruction_set: InstructionSet,
        room: &mut [f32],
    ) -> [Interval; 4] {
        let (axes, smoothness) = (self.kernel.domain.dimensions(), self.smoothness);
        let mut ranges = [Interval::ALL; 4];
        let mut along = [AxisSamples::new(1, |_| 0.0); 3];
        for axis in 0..axes {
            match AxisSamples::across(region[axis], smoothness, MOST_ACROSS[axes - 2]) {
                Some(found) => along[axis] = found,
                None => return ranges,
            }
        }
        let reach = region[..axes].iter().map(|range| range.size()).fold(0.0, f32::max);
        let is_manhattan = matches!(self.kernel.function, Function::Voronoi(Metric::Manhattan, _));
        let [value_margin, slope_margin] = margins(smoothness, &along, reach, is_manhattan);
        if value_margin > 0.5 {
            return ranges;
        }

        let samples = self.sample(&along, arguments, instruction_set, room);
        for (result, samples) in samples.enumerate() {
            let least = samples.iter().copied().fold(f32::INFINITY, f32::min);
            let greatest = samples.iter().copied().fold(f32::NEG_INFINITY, f32::max);
            if smoothness == Smoothness::Convex && least != greatest {
                return [Interval::ALL; 4];
            }
            let is_slope = result > 0 && self.kernel.has_slope();
            let margin = if is_slope { slope_margin } else { value_margin };
            ranges[result] = Interval::new(least, greatest).padded(margin);
        }
        ranges
    }

    /// Each result at every combination of the axes' positions.
    fn sample<'a>(
        &self,
        [xs, ys, zs]: &[AxisSamples; 3],
        arguments: &[f32; Slot::COUNT],
        instruction_set: InstructionSet,
        room: &'a mut [f32],
    ) -> impl Iterator<Item = &'a [f32]> {
        let (plan, count) = (&self.plan, xs.count * ys.count * zs.count);
        let (scalars, rest) = room.split_at_mut(self.scalars.len());
        scalars.copy_from_slice(&self.scalars);
        plan.scalars.set_parameters(scalars, arguments);

        let (x, rest) = rest.split_at_mut(count);
        let (y, rest) = rest.split_at_mut(count);
        let (z, rest) = rest.split_at_mut(count);
        for (row, start) in (0..count).step_by(xs.count).enumerate() {
            x[start..][..xs.count].copy_from_slice(&xs.positions[..xs.count]);
            y[start..][..xs.count].fill(ys.positions[row % ys.count]);
            z[start..][..xs.count].fill(zs.positions[row / ys.count]);
        }
        let results = &mut rest[..count * plan.channels.len()];
        Job { plan, scalars, parameters: None, planes: &[], instruction_set, activity: None }
            .points(&[&*x, y, z][..plan.inputs.len()], results);
        results.chunks(count)
    }
}

/// How far a value and a slope can lie beyond their samples, at `reach` cells from the origin.
fn margins(
    smoothness: Smoothness,
    along: &[AxisSamples; 3],
    reach: f32,
    is_manhattan: bool,
) -> [f32; 2] {
    match smoothness {
        Smoothness::Sites => [0.0; 2],
        Smoothness::Monotonic | Smoothness::Unknown => [ROUNDING, f32::INFINITY],
        // Rounding can swap only two points that lie closer together than this.
        Smoothness::Convex => [CLEARANCE; 2],
        // No place is further than half a diagonal from a sample.
        Smoothness::Distance => {
            let metric = if is_manhattan { Metric::Manhattan } else { Metric::Euclidean };
            let measure = metric.measure(&along.map(|along| Scalar(0.5 * along.widest_gap()))).0;
            [if is_manhattan { measure } else { measure.sqrt() }
                + CLEARANCE
                + 4.0 * f32::EPSILON * reach; 2]
        }
        Smoothness::Curved(curvature) => {
            // A value is within Σ gap²/8 × curvature of its samples' interpolation, and a slope
            // within Σ gap/2 × curvature of the nearest sample. Simplex noise rounds its position.
            let (gaps, shift) = (along.map(|along| along.widest_gap()), 4.0 * f32::EPSILON * reach);
            let (sum, squares) = (gaps.iter().sum::<f32>(), gaps.iter().map(|gap| gap * gap));
            let value = curvature * (squares.sum::<f32>() / 8.0 + shift) + ROUNDING;
            [value, curvature * (sum / 2.0 + 3.0 * shift) + 8.0 * ROUNDING]
        }
    }
}
