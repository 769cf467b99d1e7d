//! The random lattice. Its constants are a second copy of the engine's on purpose: every saved
//! graph's look depends on them, so a change must fail a test.

use super::place::Place;
use super::vector::{ease, fract, mix};
use super::{Node, Outputs, only, part};
use crate::Point;

const UNIT: f64 = (1 << 24) as f64;

pub(super) fn graph_seed(seed: u32) -> u32 {
    seed.wrapping_mul(0xa24b_aed5)
}

/// A `seed` or an `id` as a word.
pub(super) fn seed_word(node: &Node, name: &str) -> u32 {
    let whole =
        node.fields[name].as_f64().filter(|seed| seed.fract() == 0.0 && seed.abs() < 2f64.powi(32));
    let seed = whole.unwrap_or_else(|| node.float(name));
    // The rest is a 32-bit float, so just below 0 it holds only 256ths.
    let (high, rest) = (seed.div_euclid(65536.0), seed.rem_euclid(65536.0) as f32);
    let (high, low) = (high as i64 as u32, (rest * 1024.0) as u32);
    high.wrapping_mul(0x632b_e5ab).wrapping_add(low).wrapping_mul(0x2c1b_3c6d)
}

/// The word that a cell's random number came from.
pub(super) fn id_word(id: f64) -> u32 {
    (id * UNIT) as u32
}

pub(super) fn reseeded(place: Place, word: u32) -> Place {
    let seed = place.seed ^ word.wrapping_mul(0x9fb2_1c65);
    Place { seed: seed.wrapping_add(word.wrapping_mul(0xd6e8_feb9)), ..place }
}

fn scramble(word: u32) -> u32 {
    let word = (word ^ (word >> 16)).wrapping_mul(0x7feb_352d);
    let word = (word ^ (word >> 15)).wrapping_mul(0x846c_a68b);
    word ^ (word >> 16)
}

fn stream(seed: u32, number: u32) -> u32 {
    if number == 0 { seed } else { scramble(seed.wrapping_add(number)) }
}

fn node_seed(node: &Node) -> u32 {
    node.place().seed.wrapping_add(seed_word(node, "seed")).wrapping_add(0x68e3_1da4)
}

pub(super) fn unit(word: u32) -> f64 {
    f64::from(word >> 8) / UNIT
}

/// A word as a number from −1 to 1.
pub(super) fn signed(word: u32) -> f64 {
    f64::from(word.cast_signed()) / f64::from(1u32 << 31)
}

/// The nearest whole size. The engine's ties lie just under the halves.
pub(super) fn whole(exact: f64, fewest: f64) -> f64 {
    (exact.abs() + 0.5005).floor().max(fewest)
}

/// The steps made so far at the input `speed`, and how many make a loop.
pub(super) fn steps(node: &Node, fewest: f64) -> Option<(f64, Option<f64>)> {
    let speed = node.float("speed") * node.place().time_scale;
    (speed != 0.0).then(|| match node.loop_seconds() {
        None => (node.time() * speed, None),
        Some(span) => {
            let count = whole(speed * span, fewest);
            (node.time() / span * count.copysign(speed), Some(count))
        }
    })
}

pub(super) fn random(node: &Node) -> Outputs {
    let (min, max) = (node.parts("min"), node.parts("max"));
    let seed = scramble(scramble(node_seed(node)) ^ seed_word(node, "id"));
    let draw = |index| mix(part(&min, index), part(&max, index), unit(stream(seed, index as u32)));
    only((0..min.len().max(max.len())).map(draw).collect())
}

#[derive(Clone, Copy)]
pub(super) struct Lattice {
    /// The sample, in cells.
    pub(super) position: Point,
    /// A cell's size in the node's own units.
    pub(super) size: Point,
    frequency: Point,
    pub(super) axes: usize,
    /// The cells in a tile.
    pub(super) counts: Option<Point>,
    seed: u32,
    steps: Option<(f64, Option<f64>)>,
}

impl Lattice {
    /// A lattice that does not move. A tile holds a whole number of each of `multiples`.
    pub(super) fn new(node: &Node, mut frequency: Point, multiples: [f64; 2], axes: usize) -> Self {
        let place = node.place();
        let counts = place.wraps.then(|| {
            [0, 1, 2].map(|axis| {
                if axis >= axes {
                    return 1.0;
                }
                // Only simplex noise has multiples in three axes, and they are all alike.
                let multiples = [multiples[0], multiples[1], multiples[0]];
                let exact = frequency[axis] * place.period[axis];
                let count = (whole(exact, 1.0) / multiples[axis]).ceil() * multiples[axis];
                frequency[axis] = if exact < 0.0 { -count } else { count } / place.period[axis];
                count
            })
        });
        let position = [0, 1, 2].map(|axis| place.position[axis] * frequency[axis]);
        let size = frequency.map(|frequency| 1.0 / frequency.abs());
        Self { position, size, frequency, axes, counts, seed: node_seed(node), steps: None }
    }

    /// The lattice of a node with the inputs `frequency`, `seed` and `speed`.
    pub(super) fn of_noise(node: &Node, multiples: [f64; 2]) -> Self {
        let still = Self::new(node, node.vector("frequency"), multiples, node.axes());
        Self { steps: steps(node, 2.0), ..still }
    }

    /// The same lattice, with `offset` added to the node's position.
    pub(super) fn moved(self, offset: Point) -> Self {
        let moved = |axis: usize| self.position[axis] + offset[axis] * self.frequency[axis];
        Self { position: [0, 1, 2].map(moved), ..self }
    }

    /// The same lattice, moved by a part of a cell if the node's `shift` is on.
    pub(super) fn shifted(mut self, node: &Node) -> Self {
        let factors = [0x2545_f491, 0x6c8e_9cf5, 0x9e37_79b9];
        for (part, factor) in self.position.iter_mut().zip(factors).take(self.axes) {
            let shift = 0.125 + 0.75 * unit(scramble(self.seed).wrapping_mul(factor));
            *part += if node.flag("shift") { shift } else { 0.0 };
        }
        self
    }

    /// The node's position at a point of a 2D lattice.
    pub(super) fn position_of(&self, [x, y, _]: Point) -> Point {
        [x / self.frequency[0], y / self.frequency[1], 0.0]
    }

    /// The cells from `first` to `last` past the sample's, along each axis.
    pub(super) fn around(&self, first: i32, last: i32) -> Vec<Point> {
        let along = |axis: usize| {
            let steps = if axis < self.axes { first..=last } else { 0..=0 };
            steps.map(move |step| self.position[axis].floor() + f64::from(step))
        };
        let face = |z| along(1).flat_map(move |y| along(0).map(move |x| [x, y, z]));
        along(2).flat_map(face).collect()
    }

    fn wrapped(&self, mut cell: Point) -> [i64; 3] {
        for (part, count) in cell.iter_mut().zip(self.counts.into_iter().flatten()) {
            *part = part.rem_euclid(count);
        }
        [0, 1, 2].map(|axis| if axis < self.axes { cell[axis] as i64 } else { 0 })
    }

    fn words(&self, cell: [i64; 3], fixed: u32, moving: u32) -> [u32; 4] {
        let key = |axis: usize, seed: u32| {
            let stride = [0x9e37_79b1, 0x85eb_ca6b, 0xc2b2_ae35][axis];
            let word = (cell[axis] as u32).wrapping_mul(stride);
            (word ^ (word >> 16) ^ seed).wrapping_mul([0x21f0_aaad, 0x735a_2d97, 0x7feb_352d][axis])
        };
        let layer = if self.axes == 3 { key(2, moving) } else { moving };
        let mixed = key(0, fixed) ^ key(1, layer);
        [0x546c_4dd3, 0x5393_76a3, 0x51d6_4e5b, 0x4e6b_915b].map(|last| mixed.wrapping_mul(last))
    }

    /// One of a cell's random numbers in 0..1, which time does not change.
    pub(super) fn id(&self, cell: Point, number: u32) -> f64 {
        let seed = stream(scramble(self.seed), number);
        unit(self.words(self.wrapped(cell), seed, seed)[0])
    }

    /// Roberts's R2 dither of a cell, from a random start.
    pub(super) fn dither(&self, cell: Point, number: u32) -> f64 {
        let ([x, y, _], start) = (self.wrapped(cell), stream(scramble(self.seed), number));
        unit(
            start
                .wrapping_add((x as u32).wrapping_mul(0xc13f_a9a9))
                .wrapping_add((y as u32).wrapping_mul(0x91e1_0da5)),
        )
    }

    /// What `make` makes of a lattice point's four words, as it is now.
    pub(super) fn draw(&self, cell: Point, make: impl Fn([u32; 4]) -> Point) -> Point {
        let (cell, fixed) = (self.wrapped(cell), scramble(self.seed));
        let Some((steps, count)) = self.steps else { return make(self.words(cell, fixed, fixed)) };
        let steps = steps + if cell.iter().sum::<i64>() % 2 == 0 { 0.0 } else { 0.5 };
        let [from, to] = [steps.floor(), steps.floor() + 1.0].map(|step| {
            let step = count.map_or(step, |count| step.rem_euclid(count)) as i64 as u32;
            let moving = scramble(self.seed.wrapping_add(step.wrapping_mul(0xb529_7a4d)));
            make(self.words(cell, fixed, moving))
        });
        [0, 1, 2].map(|axis| mix(from[axis], to[axis], ease("smooth", fract(steps))))
    }
}
