//! Where a node is sampled, and how that follows from the final position.

use std::rc::Rc;

use super::vector::{add, subtract};
use crate::Point;

/// All that a node's value depends on besides its inputs.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) position: Point,
    /// How much of the node's picture one tile shows.
    pub(super) period: Point,
    /// The parts of the position that count.
    pub(super) axes: usize,
    pub(super) wraps: bool,
    pub(super) time_scale: f64,
    pub(super) seed: u32,
}

impl Place {
    pub(super) fn moved(self, way: Point) -> Self {
        Self { position: add(self.position, way), ..self }
    }

    /// The same, with these of its axes as x, y and z.
    pub(super) fn reordered(self, order: [usize; 3]) -> Self {
        Self {
            position: order.map(|axis| self.position[axis]),
            period: order.map(|axis| self.period[axis]),
            ..self
        }
    }

    /// The 2D picture of its x and y.
    pub(super) fn flat(self) -> Self {
        Self {
            position: [self.position[0], self.position[1], 0.0],
            period: [self.period[0], self.period[1], 1.0],
            axes: 2,
            ..self
        }
    }

    /// The way from `point`, or in a tile from its nearest copy.
    pub(super) fn offset_from(self, point: Point) -> Point {
        let mut offset = subtract(self.position, point);
        if self.wraps {
            for (part, period) in offset.iter_mut().zip(self.period).take(self.axes) {
                *part -= (*part / period + 0.5).floor() * period;
            }
        }
        offset
    }

    /// The least `distance` of the ways from all copies of `point` that a shape could reach from,
    /// if it reaches no further than `radius`.
    pub(super) fn nearest(self, point: Point, radius: f64, distance: impl Fn(Point) -> f64) -> f64 {
        let [across, down, deep] = [0, 1, 2].map(|axis| {
            let period = self.period[axis].abs();
            let most = if self.wraps && axis < self.axes {
                (radius / period).ceil() as i32 + 1
            } else {
                0
            };
            (-most..=most).map(move |copy| f64::from(copy) * period)
        });
        let copies = across.flat_map(|x| down.clone().map(move |y| [x, y, 0.0]));
        let copies = copies.flat_map(|[x, y, _]| deep.clone().map(move |z| [x, y, z]));
        copies.map(|copy| distance(add(self.offset_from(point), copy))).fold(f64::MAX, f64::min)
    }
}

type Step<'a> = Rc<dyn Fn(&Sample<'a>) -> Place + 'a>;

/// A place, and the steps that led to it, which `normal` takes again from nearby.
#[derive(Clone)]
pub(super) struct Sample<'a> {
    pub(super) place: Place,
    history: Option<(Rc<Self>, Step<'a>)>,
}

impl<'a> Sample<'a> {
    pub(super) fn root(place: Place) -> Self {
        Self { place, history: None }
    }

    pub(super) fn then(&self, step: Step<'a>) -> Self {
        Self { place: step(self), history: Some((Rc::new(self.clone()), step)) }
    }

    pub(super) fn final_position(&self) -> Point {
        self.history.as_ref().map_or(self.place.position, |(before, _)| before.final_position())
    }

    /// This sample, had the final position been `way` further on.
    pub(super) fn with_final_moved(&self, way: Point) -> Self {
        match &self.history {
            None => Self::root(self.place.moved(way)),
            Some((before, step)) => before.with_final_moved(way).then(step.clone()),
        }
    }
}
