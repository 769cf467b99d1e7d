//! The height that best fits some slopes, by solving Poisson's equation.
//!
//! A Hartley transform turns the Laplacian of a tile into a product, and a cosine transform that of
//! a picture with edges. Each is a Fourier transform of one row at a time.

use std::f32::consts::PI;

use matgraph_ir::code::Edge;
use matgraph_ir::number::Interval;
use matgraph_ir::pipeline::{Filter, Plane, Threads};
use rustfft::FftPlanner;
use rustfft::num_complex::Complex32;

/// The height, with a mean of 0, whose rises from texel to texel are closest to its two inputs.
#[derive(Clone, Copy, Debug)]
pub struct Integrate(pub Edge);

impl Filter for Integrate {
    fn sizes(&self, inputs: &[[usize; 2]]) -> Vec<[usize; 2]> {
        vec![inputs[0]]
    }

    fn bounds(&self, _: usize, _: &[Interval]) -> Interval {
        Interval::ALL
    }

    fn run(&self, inputs: &[&Plane], _: &[usize], threads: Threads) -> Vec<Plane> {
        let (edge, size) = (self.0, inputs[0].size());
        // The rise from a texel to the next. None leaves a picture with edges.
        let rise = |axis: usize, mut texel: [i64; 2]| {
            let is_outside =
                edge == Edge::Clamp && !(0..size[axis] as i64 - 1).contains(&texel[axis]);
            let own = inputs[axis].texel(texel, edge);
            texel[axis] += 1;
            if is_outside { 0.0 } else { 0.5 * (own + inputs[axis].texel(texel, edge)) }
        };
        let mut plane = Plane::from_rows(size, threads, |y, texels, _| {
            for (x, texel) in (0..).zip(texels) {
                let y = y as i64;
                *texel =
                    rise(0, [x, y]) - rise(0, [x - 1, y]) + rise(1, [x, y]) - rise(1, [x, y - 1]);
            }
        });
        (0..2).for_each(|_| plane = self.transform_columns(&plane, false, threads));
        let half_turns = if edge == Edge::Repeat { 1.0 } else { 0.5 };
        let [across, down] = size.map(|side| {
            let angle = |wave: usize| f64::from(PI) * half_turns * wave as f64 / side as f64;
            (0..side).map(|wave| -4.0 * angle(wave).sin().powi(2) as f32).collect::<Vec<_>>()
        });
        plane = Plane::from_rows(size, threads, |y, texels, _| {
            for ((texel, wave), across) in
                texels.iter_mut().zip(plane.row(y as i64, edge)).zip(&across)
            {
                *texel = if across + down[y] == 0.0 { 0.0 } else { wave / (across + down[y]) };
            }
        });
        (0..2).for_each(|_| plane = self.transform_columns(&plane, true, threads));
        vec![plane]
    }
}

impl Integrate {
    /// Transforms each column, into a row.
    fn transform_columns(self, plane: &Plane, is_inverse: bool, threads: Threads) -> Plane {
        /// The columns in a cache line.
        const BAND: usize = 16;
        let [width, count] = plane.size();
        let length = if self.0 == Edge::Repeat { count } else { 2 * count };
        let fft = FftPlanner::new().plan_fft_forward(length);
        let turns: Vec<Complex32> =
            (0..count).map(|at| Complex32::cis(-PI * at as f32 / length as f32)).collect();
        let scale = if is_inverse { 1.0 / count as f32 } else { 1.0 };
        let mut planes = Plane::from_bands([count, width], 1, (BAND, threads), |left, bands| {
            let mut lines = vec![Complex32::ZERO; bands[0].len() / count * length];
            for (at, row) in plane.texels().chunks(width).enumerate() {
                for (line, &texel) in lines.chunks_mut(length).zip(&row[left..]) {
                    line[at] = match self.0 {
                        Edge::Clamp if is_inverse && at > 0 => turns[at] * (2.0 * texel),
                        Edge::Clamp | Edge::Repeat => texel.into(),
                    };
                }
            }
            fft.process(&mut lines);
            for (results, line) in bands[0].chunks_mut(count).zip(lines.chunks(length)) {
                for ((result, wave), turn) in results.iter_mut().zip(line).zip(&turns) {
                    *result = scale
                        * match self.0 {
                            Edge::Repeat => wave.re - wave.im,
                            Edge::Clamp if is_inverse => wave.re,
                            Edge::Clamp => (wave * turn).re,
                        };
                }
            }
        });
        planes.remove(0)
    }
}
