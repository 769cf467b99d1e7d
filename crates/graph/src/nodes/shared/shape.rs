//! What the shapes have in common.

use crate::lower::{length, widened_edge};
use crate::nodes::prelude::*;

pub(crate) const CENTER: InputType =
    InputType::number("center", &[0.5, 0.5], "Where its middle is.").width(Width::Position);

pub(crate) const RADIUS: InputType =
    InputType::number("radius", &[0.4], "The distance from its middle to its furthest points.")
        .range(0.0, 0.5);

pub(crate) const SOFTNESS: InputType =
    InputType::number("softness", &[0.0], "How far inside the outline the mask reaches 1.")
        .range(0.0, 0.5);

pub(crate) const OUTPUTS: &[OutputType] = &[
    OutputType::float("distance", "The distance to the outline, negative inside."),
    OutputType::float("mask", "1 inside and 0 outside."),
];

/// The way from the input `center` to the sample.
pub(crate) fn offset<'a>(node: &Instance<'a, '_>) -> [Traced<'a>; 3] {
    node.context.offset_from(node.vector("center"))
}

/// How many copies of a shape that is `size` long can be the nearest one, along an axis of a tile.
///
/// The nearest point of any copy is within half a period, so its centre is within that and half
/// the size.
pub(crate) fn copies_in_reach<'a>(node: &Instance<'a, '_>, axis: usize, size: Traced<'a>) -> u32 {
    /// The periods that a shape may span, and that one of unknown size is taken to.
    const MOST: f32 = 7.0;
    const UNKNOWN: f32 = 2.0;
    let span = size.div_or_zero(node.context.scale[axis]).abs();
    let periods = match (span.known(), span.bounds().high) {
        (Some(span @ ..=MOST), _) | (None, span @ ..=MOST) => span,
        (Some(_), _) => {
            let cause = format!("the shape is more than {MOST} tiles long and is cut short");
            node.warn_of_seam(None, &cause, "make it smaller, or set the domain to `plane`");
            MOST
        }
        (None, _) => UNKNOWN,
    };
    periods.ceil() as u32 + 1
}

/// The least `distance` over some `copies` along x and y of a shape about `center`. It is given
/// the way from a copy's centre to the sample.
pub(crate) fn nearest_copy<'a>(
    node: &Instance<'a, '_>,
    center: [Traced<'a>; 3],
    [across, down]: [u32; 2],
    distance: impl Fn([Traced<'a>; 3]) -> Traced<'a>,
) -> Traced<'a> {
    let [xs, ys, zs] = [(0, across), (1, down), (2, 1)]
        .map(|(axis, count)| node.context.offsets_from(center[axis], axis, count));
    let offsets = ys.iter().flat_map(|&y| xs.iter().map(move |&x| (x, y)));
    offsets.map(|(x, y)| distance([x, y, zs[0]])).reduce(Traced::min).expect("there is a copy")
}

/// The values of [`OUTPUTS`]. `pixel` is how much the distance changes across a pixel.
pub(crate) fn outputs<'a>(
    node: &Instance<'a, '_>,
    distance: Traced<'a>,
    pixel: Traced<'a>,
) -> Lowered<'a> {
    let softness = node.float("softness").at_least(0.0);
    Ok(vec![distance.into(), widened_edge(-distance - softness * 0.5, softness, pixel).into()])
}

/// The distance to a box about the origin, with corners of radius `roundness`.
pub(crate) fn box_distance<'a>(beyond: &[Traced<'a>], roundness: Traced<'a>) -> Traced<'a> {
    let beyond: Vec<Traced> = beyond.iter().map(|&side| side + roundness).collect();
    let outside: Vec<Traced> = beyond.iter().map(|side| side.at_least(0.0)).collect();
    let furthest = beyond[1..].iter().fold(beyond[0], |furthest, &side| furthest.max(side));
    roundness.constant(0.0).if_less(furthest, length(&outside), furthest) - roundness
}

/// The way to `point` from the nearest point of the segment that leaves the origin along `span`.
pub(crate) fn from_segment<'a>(point: &[Traced<'a>], span: &[Traced<'a>]) -> Vec<Traced<'a>> {
    use crate::lower::dot;
    let along = (dot(point, span) * span[0].constant(1.0).div_or_zero(dot(span, span))).saturate();
    point.iter().zip(span).map(|(&point, &span)| point - span * along).collect()
}

/// The distance to an outline with `points` tips at `outer` from the middle, the first one up,
/// and corners at `inner` between them. In a tile it is that of the nearest copy.
pub(crate) fn star_distance<'a>(
    node: &Instance<'a, '_>,
    points: u32,
    [outer, inner]: [Traced<'a>; 2],
    is_convex: bool,
) -> Traced<'a> {
    // Along an axis of symmetry the nearest centre has the nearest outline, unless tips interlock.
    let copies = [(0, true), (1, points.is_multiple_of(2))].map(|(axis, is_symmetric)| {
        if is_symmetric && is_convex {
            return 1;
        }
        let copies = copies_in_reach(node, axis, outer * 2.0);
        if is_symmetric && copies <= 2 { 1 } else { copies }
    });
    let [cos, sin] = node.constant(0.5 / points as f32).direction();
    // A polygon's side goes on past the fold. Were it to end there, its distance would seem to curve.
    let side =
        [inner * cos - outer, inner * sin].map(|part| if is_convex { part * 2.0 } else { part });
    let distance = |[x, y, _]: [Traced<'a>; 3]| side_distance([x, y], points, outer, side);
    nearest_copy(node, node.vector("center"), copies, distance)
}

/// The signed distance to the `side` that leaves the nearest of the tips.
fn side_distance<'a>(
    [x, y]: [Traced<'a>; 2],
    points: u32,
    outer: Traced<'a>,
    side: [Traced<'a>; 2],
) -> Traced<'a> {
    // Turn the nearest tip onto the x axis, and fold about it. The angle changes only in steps,
    // which keeps the derivatives cheap.
    let tip = (x.atan2(-y) * (points as f32 / std::f32::consts::TAU)).round();
    let [cos, sin] = (tip / points as f32).direction();
    let point = [x * sin - y * cos - outer, (x * cos + y * sin).abs()];
    length(&from_segment(&point, &side)) * (point[0] * side[1] - point[1] * side[0]).side()
}
