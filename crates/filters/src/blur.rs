//! Gaussian blur, at a cost that does not grow with its radius.
//!
//! A wide blur shrinks the picture, blurs that by about two texels, and enlarges it again. Both
//! changes of size use a cubic B-spline, whose variance is taken off the Gaussian's.

use matgraph_ir::code::Edge;
use matgraph_ir::number::Interval;
use matgraph_ir::pipeline::{Filter, Plane, Threads};

use crate::stencil::{self, Stencil, Taps, b_spline, normalized};

/// The standard deviation above which shrinking first is quicker.
const WIDE: f64 = 4.5;

/// The standard deviation in texels of the shrunken picture. Ripples in the result's slope are then
/// about a thousandth of it.
const SHRUNKEN: f64 = 2.0;

/// The shrunken texels that lie beyond a held edge. The outermost then sees only that edge.
const MARGIN: usize = 3;

/// The standard deviations that a kernel reaches, beyond which lies 6e-5 of its weight.
const REACH: f64 = 4.0;

/// The least standard deviation of a blur that a varying radius is mixed from, but for none.
const FINEST: f32 = 0.35;

/// Blurs its first input. The others are the standard deviations along two axes, and the degrees
/// clockwise by which those are turned.
///
/// With a fifth input, each texel's deviations are multiplied by that. Their greater must then be 1.
#[derive(Clone, Copy, Debug)]
pub struct Blur(pub Edge);

impl Filter for Blur {
    fn sizes(&self, inputs: &[[usize; 2]]) -> Vec<[usize; 2]> {
        vec![inputs[0]]
    }

    fn bounds(&self, _: usize, inputs: &[Interval]) -> Interval {
        inputs[0]
    }

    fn run(&self, inputs: &[&Plane], _: &[usize], threads: Threads) -> Vec<Plane> {
        let [across, down, degrees] = [1, 2, 3].map(|input| inputs[input].texels()[0]);
        let blurred = |scale: f32| {
            let steps = self.steps(inputs[0].size(), [across * scale, down * scale, degrees]);
            stencil::run(&steps, inputs[0], self.0, threads)
        };
        vec![inputs.get(4).map_or_else(|| blurred(1.0), |scales| varying(scales, blurred, threads))]
    }
}

impl Blur {
    /// The steps for a picture of `size`, given the filter's three numbers.
    pub fn steps(self, size: [usize; 2], [across, down, degrees]: [f32; 3]) -> Vec<Stencil> {
        // Wider than this, nothing is left to blur.
        let widest = 4.0 * size[0].max(size[1]) as f64;
        let [across, down] = [across, down].map(|it| f64::from(it.abs()).min(widest));
        let degrees = f64::from(degrees).rem_euclid(180.0);
        if across == down || degrees == 0.0 {
            return self.upright(size, [across, down]);
        } else if degrees == 90.0 {
            return self.upright(size, [down, across]);
        }
        // A round blur, and then what is left of the longer axis's variance.
        let mut steps = self.upright(size, [across.min(down); 2]);
        let angle = (degrees + if down > across { 90.0 } else { 0.0 }).to_radians();
        steps.extend(along([angle.cos(), angle.sin()], (across * across - down * down).abs()));
        steps
    }

    fn upright(self, size: [usize; 2], deviations: [f64; 2]) -> Vec<Stencil> {
        if deviations == [0.0; 2] {
            return Vec::new();
        }
        let [[shrink_x, blur_x, enlarge_x], [shrink_y, blur_y, enlarge_y]] =
            [0, 1].map(|axis| self.axis(size[axis], deviations[axis]));
        if deviations.iter().all(|&deviation| deviation <= WIDE) {
            return vec![Stencil::Separable([blur_x, blur_y])];
        }
        // Sums along a row are slow where their weights differ, so they are done on the fewest rows.
        let [same_x, same_y] = [size[0], blur_y.firsts.len()].map(Taps::identity);
        let steps =
            [[shrink_x, shrink_y], [blur_x, blur_y], [enlarge_x, same_y], [same_x, enlarge_y]];
        let is_needed = |taps: &[Taps; 2]| taps.iter().any(|taps| taps.length > 1);
        steps.into_iter().filter(is_needed).map(Stencil::Separable).collect()
    }

    /// Along one axis: how to shrink, to blur and to enlarge.
    fn axis(self, side: usize, deviation: f64) -> [Taps; 3] {
        let count = ((side as f64 * SHRUNKEN / deviation).ceil() as usize).max(4);
        if deviation <= WIDE || count >= side {
            return [
                Taps::identity(side),
                Taps::centered(side, gaussian(deviation)),
                Taps::identity(side),
            ];
        }
        let (ratio, margin) =
            (side as f64 / count as f64, if self.0 == Edge::Clamp { MARGIN } else { 0 });
        let coarse =
            (0..count + 2 * margin).map(|at| (at as f64 - margin as f64 + 0.5) * ratio - 0.5);
        [
            Taps::about(coarse, 2.0 * ratio, |offset| b_spline(offset / ratio)),
            Taps::centered(
                count + 2 * margin,
                gaussian(((deviation / ratio).powi(2) - 2.0 / 3.0).sqrt()),
            ),
            Taps::enlarging(count, side, margin),
        ]
    }
}

/// The weights of a Gaussian at whole offsets.
fn gaussian(deviation: f64) -> Vec<f32> {
    // Samples of a narrower one would have too little variance.
    if deviation < 0.55 {
        let side = (0.5 * deviation * deviation) as f32;
        return if side == 0.0 { vec![1.0] } else { vec![side, 1.0 - 2.0 * side, side] };
    }
    let reach = (REACH * deviation).ceil() as i32;
    normalized((-reach..=reach).map(|at| (-0.5 * (f64::from(at) / deviation).powi(2)).exp()))
        .collect()
}

/// A blur of this `variance` along a line: binomial steps of doubling strides, and then a Gaussian.
fn along(direction: [f64; 2], mut variance: f64) -> Vec<Stencil> {
    // With a stride of one texel along the major axis, only the other needs interpolating.
    let mut stride = 1.0 / direction[0].abs().max(direction[1].abs());
    let line = |stride: f64, weights: &[f32]| {
        let mut taps = Vec::new();
        for (index, &weight) in weights.iter().enumerate() {
            let steps = stride * (index as f64 - (weights.len() / 2) as f64);
            let place = direction.map(|part| part * steps + 1e-9);
            for corner in [[0, 0], [1, 0], [0, 1], [1, 1]] {
                let texel = [0, 1].map(|axis| place[axis].floor() as i32 + corner[axis]);
                let [x, y] = [0, 1].map(|axis| 1.0 - (place[axis] - f64::from(texel[axis])).abs());
                taps.extend((x * y > 1e-6).then_some((texel, (x * y) as f32 * weight)));
            }
        }
        Stencil::Sparse(taps)
    };
    let mut steps = Vec::new();
    while variance > (2.0 * SHRUNKEN * stride).powi(2) {
        steps.push(line(stride, &[0.0625, 0.25, 0.375, 0.25, 0.0625]));
        (variance, stride) = (variance - stride * stride, 2.0 * stride);
    }
    steps.push(line(stride, &gaussian(variance.sqrt() / stride)));
    steps
}

/// Mixes blurs that are a third of an octave apart, by the hat function of each texel's variance.
fn varying(scales: &Plane, blurred: impl Fn(f32) -> Plane, threads: Threads) -> Plane {
    let (size @ [width, height], range) = (scales.size(), scales.range());
    let (least, most) = (range.low.max(0.0), range.high.clamp(0.0, 4.0 * width.max(height) as f32));
    let ladder = (0..).map(|rung| FINEST * (rung as f32 / 3.0).exp2());
    let between = ladder.take_while(|&rung| rung < most).filter(|&rung| rung > least);
    let rungs: Vec<f32> = [least.min(most)]
        .into_iter()
        .chain(between)
        .chain((most > least).then_some(most))
        .collect();
    let mut result = blurred(rungs[0]);
    for pair in rungs.windows(2) {
        let (next, [low, high]) = (blurred(pair[1]), [pair[0].powi(2), pair[1].powi(2)]);
        result = Plane::from_rows(size, threads, |row, texels, _| {
            let [so_far, next, scales] =
                [&result, &next, scales].map(|it| it.row(row as i64, Edge::Clamp));
            for (((texel, so_far), next), scale) in
                texels.iter_mut().zip(so_far).zip(next).zip(scales)
            {
                let amount = ((scale * scale - low) * (1.0 / (high - low))).clamp(0.0, 1.0);
                *texel = so_far + (next - so_far) * amount;
            }
        });
    }
    result
}
