//! Finding the samples that have no one right answer.
//!
//! A sample may lie on a step, on a crease whose slope is wanted, or where a graph magnifies small
//! errors. Rounding then decides the result. To find those, the graph is evaluated again with
//! errors the size of 32-bit rounding added to each node's position and outputs.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Node, Outputs, Reference};
use crate::Point;
use crate::compare::TOLERANCE;

/// A few roundings of a 32-bit float, as a part of its size or of 1.
const ERROR: f64 = 5e-7;

/// Each trial lands on the other side of a step half of the time.
const TRIALS: u64 = 16;

impl Reference<'_> {
    /// Whether rounding can move an output at this point by more than a comparison allows.
    pub fn is_tie(self, output: &str, point: Point) -> bool {
        let exact = self.output(output, point);
        (0..TRIALS).any(|trial| {
            let rounded = Self { trial: Some(trial), ..self }.output(output, point);
            let has_moved = |(exact, rounded): (&f64, f64)| {
                (exact - rounded).abs() > TOLERANCE * exact.abs().max(1.0)
            };
            exact.iter().zip(rounded).any(has_moved)
        })
    }
}

/// A node's outputs, with errors. They follow from its name and the trial alone, and so are smooth
/// enough to take finite differences through.
pub(super) fn with_errors(node: &Node, name: &str, trial: u64) -> Outputs {
    let mut hasher = DefaultHasher::new();
    (name, trial).hash(&mut hasher);
    let mut random = fastrand::Rng::with_seed(hasher.finish());
    let mut error = || ERROR * (2.0 * random.f64() - 1.0);
    let disturbed = |value: f64, error: f64| value + error * value.hypot(1.0);

    let errors = [0, 1, 2].map(|axis| if axis < node.axes() { error() } else { 0.0 });
    let moved = node.elsewhere(move |node| {
        let mut place = node.place();
        place.position = [0, 1, 2].map(|axis| disturbed(place.position[axis], errors[axis]));
        place
    });
    let mut outputs = moved.outputs();
    for part in outputs.iter_mut().flat_map(|(_, parts)| parts) {
        *part = disturbed(*part, error());
    }
    outputs
}

/// What a trial scales a long finite difference's step by. Where steps in the picture lie closer
/// together than that one, the difference means nothing, and shows it by depending on its step.
pub(super) fn step_factor(node: &Node) -> f64 {
    node.graph.trial.map_or(1.0, |trial| (trial + 1) as f64 / TRIALS as f64)
}
