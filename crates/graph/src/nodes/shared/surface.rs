//! Normals from heights.

use crate::nodes::prelude::*;

pub(crate) const HEIGHT: InputType =
    InputType::number("height", &[0.0], "The surface's height.").socket();

/// `vector` at unit length, or zero if it is zero.
pub(crate) fn normalized<'a>(vector: &[Traced<'a>]) -> Signal<'a> {
    Signal::from_parts(&crate::arithmetic::normalized(vector))
}

/// The normal in tangent space, with green up.
pub(crate) fn normal<'a>(
    node: &Instance<'a, '_>,
    height: Traced<'a>,
    strength: Traced<'a>,
) -> Signal<'a> {
    let [x, y] = node.slopes(height);
    node.upright(x * -strength, y * strength)
}
