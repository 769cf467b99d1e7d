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
    pub(super) wraps: bool,
    pub(super) time_scale: f64,
    pub(super) seed: u32,
}

impl Place {
    pub(super) fn moved(self, way: Point) -> Self {
        Self { position: add(self.position, way), ..self }
    }

    /// The way from `point`, or in a tile from its nearest copy.
    pub(super) fn offset_from(self, point: Point) -> Point {
        let mut offset = subtract(self.position, point);
        if self.wraps {
            for (part, period) in offset.iter_mut().zip(self.period).take(2) {
                *part -= (*part / period + 0.5).floor() * period;
            }
        }
        offset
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

    /// This sample, had the final position been `way` further on.
    pub(super) fn with_final_moved(&self, way: Point) -> Self {
        match &self.history {
            None => Self::root(self.place.moved(way)),
            Some((before, step)) => before.with_final_moved(way).then(step.clone()),
        }
    }
}
