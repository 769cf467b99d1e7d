//! Normals from heights.

use crate::lower::length;
use crate::nodes::prelude::*;

pub(crate) const HEIGHT: InputType =
    InputType::number("height", &[0.0], "The surface's height.").socket();

/// `vector` at unit length, or zero if it is zero.
pub(crate) fn normalized<'a>(vector: &[Traced<'a>]) -> Signal<'a> {
    let inverse = vector[0].constant(1.0).div_or_zero(length(vector));
    Signal::from_fn(vector.len(), |part| (vector[part] * inverse).assume(-1.0, 1.0))
}

/// The unit vector along (`x`, `y`, 1).
pub(crate) fn upright<'a>(x: Traced<'a>, y: Traced<'a>) -> Signal<'a> {
    let z = 1.0 / x.mul_add(x, y.mul_add(y, x.constant(1.0))).sqrt();
    Signal::from_parts(&[(x * z).assume(-1.0, 1.0), (y * z).assume(-1.0, 1.0), z.assume(0.0, 1.0)])
}

/// The normal in tangent space, with green up.
pub(crate) fn normal<'a>(
    node: &Instance<'a, '_>,
    height: Traced<'a>,
    strength: Traced<'a>,
) -> Signal<'a> {
    let [x, y] = node.slopes(height);
    upright(x * -strength, y * strength)
}
