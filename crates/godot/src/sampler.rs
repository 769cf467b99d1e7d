//! Samples and bounds. Each size is checked here, where the library would panic.

use std::sync::Arc;

use godot::global::Error;
use godot::prelude::*;
use matgraph::{Graph, Interval, Options, Sampler};
use matgraph_bake::memory;

use crate::graph::Matgraph;
use crate::grid::MatgraphGrid;
use crate::report::{Outcome, report, status};
use crate::{settings, shader, values};

/// Some of a graph's outputs, compiled for the CPU, with their own parameters, seed and time.
///
/// A sample has a float for each channel: the outputs' parts and slopes, end to end. Any number of
/// threads may sample at once, and a change of settings waits for them. It keeps the graph that it
/// was made from, even if that is reloaded.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub(crate) struct MatgraphSampler {
    graph: Arc<Graph>,
    sampler: Sampler,
}

impl MatgraphSampler {
    pub(crate) fn new(graph: Arc<Graph>, outputs: &PackedStringArray, flags: i64) -> Outcome<Self> {
        if !(0..2 * i64::from(Matgraph::DRAWN)).contains(&flags) {
            return Err(format!("`flags` has unknown bits: {flags:#x}").into());
        }
        let has = |flag: u32| flags & i64::from(flag) != 0;
        let options = Options {
            outputs: outputs.as_slice().iter().map(GString::to_string).collect(),
            gradient: has(Matgraph::GRADIENT),
            vector_gradients: has(Matgraph::GRADIENT),
            antialias: has(Matgraph::ANTIALIAS),
            varying: has(Matgraph::VARYING),
            geometry: has(Matgraph::GEOMETRY),
            ..Options::default()
        };
        let sampler = match has(Matgraph::DRAWN) {
            true => shader::drawn(&graph)?.sampler(&options)?,
            false => graph.sampler(&options)?,
        };
        Ok(Self { graph, sampler })
    }

    fn channels(&self) -> usize {
        self.sampler.program().channels().len()
    }

    /// The results that `fill` writes for so many samples.
    fn results(
        &self,
        counts: &[usize],
        fill: impl FnOnce(&mut [f32]),
    ) -> Outcome<PackedFloat32Array> {
        let mut results = PackedFloat32Array::new();
        results.resize(memory::floats(counts.iter().copied().chain([self.channels()]))?);
        if !results.is_empty() {
            fill(results.as_mut_slice());
        }
        Ok(results)
    }

    /// Samples points that were `given` as so many numbers each.
    fn points<T: Copy + Into<f64>>(
        &self,
        points: &[T],
        given: usize,
        sample: fn(&Sampler, &[T], usize, &mut [f32]),
    ) -> Outcome<PackedFloat32Array> {
        let parts = self.sampler.point_parts();
        if given != parts || !points.len().is_multiple_of(parts) {
            return Err(format!("each point must have {parts} numbers").into());
        }
        check_finite(points)?;
        self.results(&[points.len() / parts], |results| {
            sample(&self.sampler, points, parts, results)
        })
    }

    /// The first four channels at one position.
    fn point(&self, position: [f64; 3]) -> Outcome<[f32; 4]> {
        self.check_is_plain()?;
        check_finite(&position)?;
        let (position, mut results) =
            (&position[..self.sampler.point_parts()], vec![0.0; self.channels()]);
        self.sampler.interleaved_f64(position, position.len(), &mut results);
        Ok(std::array::from_fn(|channel| results.get(channel).copied().unwrap_or(0.0)))
    }

    fn check_is_plain(&self) -> Outcome<()> {
        match self.sampler.program().needs_points() {
            true => Err("this sampler takes more than a position, so use `sample_points`".into()),
            false => Ok(()),
        }
    }
}

fn check_finite<T: Copy + Into<f64>>(numbers: &[T]) -> Outcome<()> {
    // Without an early exit, the loop is vectorised.
    let are_finite = numbers.iter().fold(true, |all, &number| all & number.into().is_finite());
    if are_finite { Ok(()) } else { Err("a point is not finite".into()) }
}

#[godot_api]
impl MatgraphSampler {
    /// The number of floats in one sample.
    #[func]
    fn get_channel_count(&self) -> i64 {
        self.channels() as i64
    }

    /// The numbers in one point.
    #[func]
    fn get_dimensions(&self) -> i64 {
        self.sampler.point_parts() as i64
    }

    /// Changes a parameter to a number, a vector, an array or an sRGB `Color`.
    #[func]
    fn set_parameter(&mut self, name: GString, value: Variant) -> Error {
        status(Error::ERR_INVALID_PARAMETER, || {
            let name = name.to_string();
            let numbers = settings::parameter(&self.graph, &name, &value)?;
            Ok(self.sampler.set_parameter(&name, &numbers[..])?)
        })
    }

    /// Replaces the graph's seed, with one from 0 to 4294967295.
    #[func]
    fn set_seed(&mut self, seed: i64) -> Error {
        status(Error::ERR_INVALID_PARAMETER, || {
            self.sampler.set_seed(values::whole(seed as f64, "seed")?);
            Ok(())
        })
    }

    /// Changes the time.
    #[func]
    fn set_time(&mut self, seconds: f64) -> Error {
        status(Error::ERR_INVALID_PARAMETER, || Ok(self.sampler.set_time(seconds)?))
    }

    /// Sets `variant`, `parameters` (a dictionary), `seed` and `time` together. What is not given
    /// returns to its default. An error changes nothing.
    #[func]
    fn set_settings(&mut self, settings: AnyDictionary) -> Error {
        status(Error::ERR_INVALID_PARAMETER, || {
            Ok(self.sampler.set(&settings::read(&self.graph, &settings)?)?)
        })
    }

    /// A sampler that shares the compiled code, and has its own copy of the settings.
    #[func]
    fn duplicate(&self) -> Gd<Self> {
        Gd::from_object(Self { graph: self.graph.clone(), sampler: self.sampler.clone() })
    }

    /// Does now what the first samples on this thread otherwise would, such as running filters.
    #[func]
    fn prepare(&self) {
        self.sampler.prepare();
    }

    /// The first channel at a 64-bit position. A 2D graph ignores `z`.
    #[func]
    fn sample(&self, x: f64, y: f64, #[opt(default = 0.0)] z: f64) -> f32 {
        report(|| self.point([x, y, z]))[0]
    }

    /// The first four channels there, such as a height and its slopes. Any that it lacks are 0.
    #[func]
    fn sample_vector(&self, x: f64, y: f64, #[opt(default = 0.0)] z: f64) -> Vector4 {
        Vector4::from_array(report(|| self.point([x, y, z])))
    }

    /// Gives all channels of the first point, then all of the second, and so on. `points` is a
    /// `PackedVector2Array`, a `PackedVector3Array`, or their numbers end to end in a
    /// `PackedFloat32Array` or, to stay precise far out, a `PackedFloat64Array`.
    #[func]
    fn sample_points(&self, points: Variant) -> PackedFloat32Array {
        let parts = self.sampler.point_parts();
        report(|| match points.get_type() {
            VariantType::PACKED_VECTOR2_ARRAY => {
                let points = points.to::<PackedVector2Array>();
                let points: Vec<_> = points.as_slice().iter().map(Vector2::to_array).collect();
                self.points(points.as_flattened(), 2, Sampler::interleaved)
            }
            VariantType::PACKED_VECTOR3_ARRAY => {
                let points = points.to::<PackedVector3Array>();
                let points: Vec<_> = points.as_slice().iter().map(Vector3::to_array).collect();
                self.points(points.as_flattened(), 3, Sampler::interleaved)
            }
            VariantType::PACKED_FLOAT32_ARRAY => self.points(
                points.to::<PackedFloat32Array>().as_slice(),
                parts,
                Sampler::interleaved,
            ),
            VariantType::PACKED_FLOAT64_ARRAY => {
                let points = points.to::<PackedFloat64Array>();
                self.points(points.as_slice(), parts, Sampler::interleaved_f64)
            }
            _ => Err("`points` must be a packed array of Vector2, Vector3 or floats".into()),
        })
    }

    /// Gives all samples of the first channel, then all of the second, and so on. x changes fastest,
    /// then y, then z, which is the order of a `HeightMapShape3D` and of an `Image`.
    #[func]
    fn sample_grid(&self, grid: Option<Gd<MatgraphGrid>>) -> PackedFloat32Array {
        report(|| {
            let grid = grid.ok_or("`grid` is null")?.bind().grid;
            self.check_is_plain()?;
            let counts = [grid.x.count, grid.y.count, grid.z.count];
            self.results(&counts, |results| self.sampler.grid(&grid, results))
        })
    }

    /// For each channel, a range from x to y that no sample in the grid's box leaves.
    #[func]
    fn get_bounds(&self, grid: Option<Gd<MatgraphGrid>>) -> PackedVector2Array {
        report(|| {
            let region = grid.ok_or("`grid` is null")?.bind().grid.exact_extent();
            let mut ranges = vec![Interval::ALL; self.channels()];
            self.sampler.bounds_f64(&region, &mut ranges);
            Ok(ranges.iter().map(|range| Vector2::new(range.low, range.high)).collect())
        })
    }
}
