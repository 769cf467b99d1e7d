//! Exact samples at points and on grids. Results hold all channels of one sample, then of the next.

use std::sync::{Arc, OnceLock};

use matgraph::origin::Blocks;
use matgraph::{Axis, Grid, Sampler};
use matgraph_bake::{Cpu, Evaluator, Threads, memory};

use crate::arguments::required;
use crate::{Arguments, Error};

/// The points that a thread takes at once. They stay in its cache from their check to their use.
const SHARE: usize = 8192;

/// One output, ready to be sampled.
pub struct Sampling {
    pub(crate) sampler: Arc<Sampler>,
}

impl Sampling {
    /// The numbers in a point.
    pub fn axes(&self) -> usize {
        self.sampler.point_parts()
    }

    /// The floats in a sample: the output's parts, then any derivatives of each part in turn.
    pub fn channels(&self) -> usize {
        self.sampler.program().channels().len()
    }

    /// Whether it may run filters, which use threads of their own accord.
    pub fn has_buffers(&self) -> bool {
        !self.sampler.program().buffers().is_empty()
    }

    /// The floats in the results for points that have `numbers` in all.
    pub fn length(&self, numbers: usize) -> Result<usize, Error> {
        match (numbers % self.axes(), self.axes()) {
            (0, axes) => Ok(memory::floats([numbers / axes, self.channels()])?),
            (_, axes) => Err(Error::Argument(format!(
                "a point of this graph has {axes} numbers, so {numbers} are not whole points"
            ))),
        }
    }

    /// Samples 32-bit points into `results`, which must have their [length](Self::length).
    pub fn points(
        &self,
        points: &[f32],
        results: &mut [f32],
        threads: Threads,
    ) -> Result<(), Error> {
        self.shares(points, results, threads, |points, results| {
            let reach = Blocks::FINEST.reach() as f32;
            if points.iter().fold(true, |is_near, part| is_near & (part.abs() < reach)) {
                self.sampler.interleaved(points, self.axes(), results);
                return None;
            }
            self.far(&points.iter().map(|&part| part.into()).collect::<Vec<_>>(), results)
        })
    }

    /// The same for 64-bit points.
    pub fn points_f64(
        &self,
        points: &[f64],
        results: &mut [f32],
        threads: Threads,
    ) -> Result<(), Error> {
        self.shares(points, results, threads, |points, results| {
            let reach = Blocks::FINEST.reach();
            if !points.iter().fold(true, |is_near, part| is_near & (part.abs() < reach)) {
                return self.far(points, results);
            }
            let narrowed: Vec<_> = points.iter().map(|&part| part as f32).collect();
            self.sampler.interleaved(&narrowed, self.axes(), results);
            None
        })
    }

    /// Samples points that may lie anywhere, or gives the index of one that lies nowhere.
    fn far(&self, points: &[f64], results: &mut [f32]) -> Option<usize> {
        let fault = points.iter().position(|&part| !(part as f32).is_finite());
        if fault.is_none() {
            self.sampler.interleaved_f64(points, self.axes(), results);
        }
        fault.map(|number| number / self.axes())
    }

    fn shares<T: Sync>(
        &self,
        points: &[T],
        results: &mut [f32],
        threads: Threads,
        work: impl Fn(&[T], &mut [f32]) -> Option<usize> + Sync,
    ) -> Result<(), Error> {
        // Buffers are built first, by all threads, rather than by one that the others wait for.
        self.sampler.planes();
        let results = results.chunks_mut(SHARE * self.channels());
        let fault = OnceLock::new();
        let shares = points.chunks(SHARE * self.axes()).zip(results).enumerate();
        threads.for_each(shares, |(share, (points, results))| {
            if let Some(index) = work(points, results) {
                _ = fault.set(share * SHARE + index);
            }
        });
        let refuse = |index| Err(Error::Argument(format!("point {index} is not finite")));
        fault.into_inner().map_or(Ok(()), refuse)
    }

    /// The grid that the options describe, and the floats in its results.
    ///
    /// It has a `size` over `bounds`, with or without `corners`. Or it is the vertices of the `chunk`
    /// with that index, which is `extent` wide and has `cells` along each axis.
    pub fn grid(&self, arguments: &Arguments) -> Result<(Grid, usize), Error> {
        let axes = self.axes();
        let grid = match arguments.wholes("chunk", axes, i32::MIN.into()..=i32::MAX.into())? {
            Some(index) => {
                let positive = |value: &_| crate::arguments::number(value).filter(|it| *it > 0.0);
                let extent = arguments.read("extent", || "a number above 0".into(), positive)?;
                let extent = required("extent", extent)?;
                let cells =
                    required("cells", arguments.whole("cells", 1..=u16::MAX.into())?)? as u16;
                match index[..] {
                    [x, y, z] => Grid::chunk([x, y, z].map(|it| it as i32), extent, cells),
                    _ => Grid::chunk([index[0], index[1]].map(|it| it as i32), extent, cells),
                }
            }
            None => {
                let size = required("size", arguments.wholes("size", axes, 1..=i32::MAX.into())?)?;
                let (bounds, corners) = (arguments.bounds(axes)?, arguments.flag("corners")?);
                let axis = |axis: usize| match axis < axes {
                    true => memory::axis(bounds[axis], size[axis] as usize, corners),
                    false => Ok(Axis::at(0.0)),
                };
                Grid { x: axis(0)?, y: axis(1)?, z: axis(2)? }
            }
        };
        arguments.finish()?;
        Ok((grid, memory::floats([grid.x.count, grid.y.count, grid.z.count, self.channels()])?))
    }

    /// Samples a [grid](Self::grid). x changes fastest, then y, then z.
    pub fn fill(&self, grid: &Grid, results: &mut [f32], threads: Threads) {
        let mut cpu = Cpu::new(Sampler::clone(&self.sampler), threads);
        let mut fill = |planes: &mut [f32]| cpu.grid(grid, planes).expect("the CPU never fails");
        let channels = self.channels();
        if channels == 1 {
            return fill(results);
        }
        let mut planes = vec![0.0; results.len()];
        fill(&mut planes);
        threads.for_each(results.chunks_mut(SHARE * channels).enumerate(), |(share, results)| {
            for (channel, plane) in planes.chunks(grid.samples()).enumerate() {
                let samples = results.chunks_exact_mut(channels).zip(&plane[share * SHARE..]);
                samples.for_each(|(sample, &value)| sample[channel] = value);
            }
        });
    }
}
