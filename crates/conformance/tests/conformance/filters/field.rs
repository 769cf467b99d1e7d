//! A picture in f64, and a way to run a node on it.

use std::f64::consts::TAU;

use image::{ImageBuffer, ImageFormat, Luma};
use matgraph::{Grid, Options, Uniforms};
use matgraph_conformance::filtering::{encode, load_with};
use serde_json::{Value, json};

use crate::back_ends::{cpu, cpu_grid, gpu, gpu_grid};

/// The texels along a side. No vector's width divides it.
pub(super) const SIDE: i64 = 75;

/// A length of so many texels.
pub(super) fn texels(count: f64) -> f64 {
    count / SIDE as f64
}

/// A picture of the unit square that repeats, or else holds its edge.
#[derive(Clone)]
pub(super) struct Field {
    pub(super) wraps: bool,
    pub(super) values: Vec<f64>,
}

/// Every texel, row after row.
pub(super) fn places() -> impl Iterator<Item = [i64; 2]> + Clone {
    (0..SIDE * SIDE).map(|index| [index % SIDE, index / SIDE])
}

impl Field {
    /// Its values are rounded to those that a 16-bit file holds.
    pub(super) fn new(wraps: bool, value: impl FnMut([i64; 2]) -> f64) -> Self {
        let rounded = |value: f64| (value.clamp(0.0, 1.0) * 65535.0).round() / 65535.0;
        Self { wraps, values: places().map(value).map(rounded).collect() }
    }

    /// White noise on large blocks, which run across the edges.
    pub(super) fn rough(wraps: bool) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        Self::new(wraps, |[x, y]| {
            0.5 * random.f64() + 0.5 * (((x + 9) / 31 + (y + 20) / 27) % 2) as f64
        })
    }

    /// A sum of waves about 0.5, none shorter than 15 texels.
    pub(super) fn smooth(wraps: bool, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let waves: Vec<_> =
            (0..7).map(|_| (random.i64(-3..=3), random.i64(1..=4), random.f64())).collect();
        Self::new(wraps, |[x, y]| {
            let wave = |&(across, down, phase): &(i64, i64, f64)| {
                (TAU * (texels((across * x + down * y) as f64) + phase)).sin()
            };
            0.5 + 0.07 * waves.iter().map(wave).sum::<f64>()
        })
    }

    pub(super) fn map(&self, value: impl FnMut([i64; 2]) -> f64) -> Self {
        Self { wraps: self.wraps, values: places().map(value).collect() }
    }

    /// Where a texel is kept, which may lie beyond the picture.
    pub(super) fn index(&self, texel: [i64; 2]) -> usize {
        let [x, y] =
            texel.map(|at| if self.wraps { at.rem_euclid(SIDE) } else { at.clamp(0, SIDE - 1) });
        (y * SIDE + x) as usize
    }

    pub(super) fn at(&self, texel: [i64; 2]) -> f64 {
        self.values[self.index(texel)]
    }

    /// Bilinear, with texel centres at whole numbers.
    pub(super) fn between(&self, x: f64, y: f64) -> f64 {
        let (left, top) = (x.floor() as i64, y.floor() as i64);
        let mix = |a: f64, b: f64, place: f64| a + (b - a) * (place - place.floor());
        let row = |y| mix(self.at([left, y]), self.at([left + 1, y]), x);
        mix(row(top), row(top + 1), y)
    }

    /// The mean of the texels within `reach`, by a weight for each offset.
    pub(super) fn convolved(
        &self,
        [across, down]: [i64; 2],
        weight: impl Fn(f64, f64) -> f64,
    ) -> Self {
        let offsets = (-down..=down).flat_map(|y| (-across..=across).map(move |x| (x, y)));
        let taps: Vec<_> = offsets.map(|(x, y)| (x, y, weight(x as f64, y as f64))).collect();
        let total: f64 = taps.iter().map(|tap| tap.2).sum();
        self.map(|[x, y]| {
            taps.iter().map(|tap| self.at([x + tap.0, y + tap.1]) * tap.2).sum::<f64>() / total
        })
    }

    pub(super) fn gaussian(&self, [across, down]: [f64; 2]) -> Self {
        let bell =
            |offset: f64, deviation: f64| (-0.5 * (offset / deviation.max(1e-9)).powi(2)).exp();
        self.convolved([(6.0 * across) as i64, 0], |x, _| bell(x, across))
            .convolved([0, (6.0 * down) as i64], |_, y| bell(y, down))
    }

    /// A cubic B-spline's values at the texels, which is how a result with creases is read.
    pub(super) fn softened(&self) -> Self {
        self.convolved([1, 1], |x, y| (4.0 - 3.0 * x.abs()) * (4.0 - 3.0 * y.abs()))
    }

    /// One output of the node `it` at the texels' centres, on the CPU and on the GPU. The picture is
    /// `@picture.value` to `nodes`.
    pub(super) fn through(&self, mut nodes: Value, output: &str) -> [Vec<f64>; 2] {
        let levels = self.values.iter().map(|value| (value * 65535.0).round() as u16).collect();
        let image = ImageBuffer::<Luma<u16>, _>::from_raw(SIDE as u32, SIDE as u32, levels);
        let (domain, wrap) = if self.wraps { ("tile", "repeat") } else { ("plane", "clamp") };
        nodes["picture"] = json!({ "type": "image", "file": "field.png", "wrap": wrap });
        let file = super::file(domain, SIDE as usize, nodes, &format!("@it.{output}"));
        let bytes = encode(&image.unwrap().into(), ImageFormat::Png);
        let graph = load_with(&file.to_string(), "field.png", &bytes).unwrap();
        let program = graph.compile(&Options::default()).unwrap();
        let (uniforms, grid) =
            (Uniforms::defaults(&program), Grid::image(SIDE as usize, SIDE as usize));
        [cpu_grid(&cpu(&program, &uniforms), &grid), gpu_grid(&mut gpu(&program, &uniforms), &grid)]
    }

    /// Both back ends must give `expected` for the node with these fields.
    #[track_caller]
    pub(super) fn require(&self, fields: Value, output: &str, expected: &[f64], tolerance: f64) {
        for (found, back_end) in
            self.through(json!({ "it": fields }), output).iter().zip(["CPU", "GPU"])
        {
            let (worst, wraps) = (super::worst(found, expected), self.wraps);
            assert!(
                worst <= tolerance,
                "{fields}.{output} is {worst} out on the {back_end}; wraps: {wraps}"
            );
        }
    }
}
