//! What the shapes have in common.

use std::f32::consts::PI;

use crate::lower::{Edge, Fade, FadeRange, PLANES, Pattern, length, linear_step, narrowed};
use crate::nodes::prelude::*;

pub(crate) const CENTER: InputType =
    InputType::number("center", &[0.5, 0.5], "Where its middle is.").width(Width::Position);

pub(crate) const RADIUS: InputType =
    InputType::number("radius", &[0.4], "The distance from its middle to its furthest points.")
        .range(0.0, 0.5);

pub(crate) const ROTATE: InputType =
    InputType::number("rotate", &[0.0], "Turns it about its middle, in degrees clockwise.")
        .range(-180.0, 180.0);

/// The lowering gives a node that has it the plane's axes as its x and y.
pub(crate) const PLANE: InputType = InputType::keyword(
    "plane",
    "xy",
    PLANES.0,
    "In a volume, the axes along which it lies and is turned. `xz` is the ground of a world whose y is up.",
);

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

pub(crate) fn is_turned(node: &Instance) -> bool {
    node.float("rotate").known() != Some(0.0)
}

/// `vector`, turned about z by the input `rotate` times `sign`.
pub(crate) fn turned<'a>(
    node: &Instance<'a, '_>,
    [x, y, z]: [Traced<'a>; 3],
    sign: f32,
) -> [Traced<'a>; 3] {
    let [cos, sin] = (node.float("rotate") * sign / 360.0).direction();
    [x * cos - y * sin, y * cos + x * sin, z]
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

/// The least `distance` over some `copies` along each axis of a shape about `center`. It is given
/// the way from a copy's centre to the sample.
pub(crate) fn nearest_copy<'a>(
    node: &Instance<'a, '_>,
    center: [Traced<'a>; 3],
    copies: &[u32],
    distance: impl Fn([Traced<'a>; 3]) -> Traced<'a>,
) -> Traced<'a> {
    let [xs, ys, zs] = [0, 1, 2]
        .map(|axis| node.context.offsets_from(center[axis], axis, *copies.get(axis).unwrap_or(&1)));
    let offsets = ys.iter().flat_map(|&y| xs.iter().map(move |&x| (x, y)));
    offsets
        .flat_map(|(x, y)| zs.iter().map(move |&z| [x, y, z]))
        .map(distance)
        .reduce(Traced::min)
        .expect("there is a copy")
}

/// The mask of a shape with this `distance`. `edge` is asked for its antialiasing, given the distance
/// inside the middle of the mask's rise, and the `softness`.
pub(crate) fn mask<'a>(
    node: &Instance<'a, '_>,
    distance: Traced<'a>,
    edge: impl FnOnce(Traced<'a>, Traced<'a>) -> Edge<'a>,
) -> Traced<'a> {
    let softness = node.float("softness").at_least(0.0);
    let inside = -distance - softness * 0.5;
    let step = linear_step(inside, softness);
    node.with_edge(softness.if_zero(step.frozen(), step), || edge(inside, softness))
}

/// The measures of a closed outline about the input `center`, which antialiasing needs.
pub(crate) struct Outline<'a> {
    pub(crate) area: Traced<'a>,
    pub(crate) perimeter: Traced<'a>,
    /// How far it reaches from its middle, along x and y.
    pub(crate) reach: [Traced<'a>; 2],
    /// The widest filter that meets only one side of it at a time.
    pub(crate) widest_filter: Traced<'a>,
}

/// The values of [`OUTPUTS`]. The closure runs only when antialiasing.
pub(crate) fn outputs<'a>(
    node: &Instance<'a, '_>,
    distance: Traced<'a>,
    outline: impl Fn() -> Outline<'a>,
) -> Lowered<'a> {
    let smooth = mask(node, distance, |inside, softness| {
        let Outline { perimeter, widest_filter, reach, .. } = outline();
        // Where an outline only touches a border, little of a narrow filter is cut off.
        let at_borders = gaps_to_borders(node, reach).into_iter();
        let widest =
            at_borders.fold(widest_filter, |most, gap| most.min(gap * 2.0 + widest_filter * 0.25));
        let width = softness.max(narrowed(node.pixel_size(inside), widest - softness * 0.5));
        // The filter's outer half is longer than its inner half, which adds π·width²/12 to the area
        // of any closed outline. Moving the outline inward takes that off again.
        let growth = width.mul_add(width, -(softness * softness));
        let inside_less = growth.mul_add(node.constant(-PI / 12.0).div_or_zero(perimeter), inside);
        Edge { distance: inside, width, mean: linear_step(inside_less, width) }
    });
    Ok(vec![distance.into(), faded_in_grid(node, smooth, outline).into()])
}

/// How far from each border of its tile or cell a shape ends, on either side. A filter must not
/// reach across a border, since another copy lies there.
pub(crate) fn gaps_to_borders<'a>(
    node: &Instance<'a, '_>,
    reach: [Traced<'a>; 2],
) -> Vec<Traced<'a>> {
    let (context, center) = (&node.context, node.vector("center"));
    let to_borders = |axis: usize| match (context.wraps, context.is_placed) {
        (true, _) => vec![context.scale[axis].abs() * 0.5],
        (false, true) => vec![center[axis], 1.0 - center[axis]],
        (false, false) => vec![],
    };
    let gaps = |axis: usize| to_borders(axis).into_iter().map(move |it| (it - reach[axis]).abs());
    (0..2).flat_map(gaps).collect()
}

/// Under `repeat`, a hard shape that fits its cell fades to its area as the cells shrink to a pixel.
fn faded_in_grid<'a>(
    node: &Instance<'a, '_>,
    mask: Traced<'a>,
    outline: impl FnOnce() -> Outline<'a>,
) -> Traced<'a> {
    let (context, one) = (&node.context, node.constant(1.0));
    let sweeps_unit_square = (0..2).all(|axis| {
        let bounds = context.position[axis].bounds();
        context.scale[axis] == one && bounds.low.abs().max((bounds.high - 1.0).abs()) < 1e-4
    });
    let is_fixed = || !node.vector("center").iter().any(|part| part.varies());
    if !(sweeps_unit_square
        && node.axes() == 2
        && node.float("softness").known() == Some(0.0)
        && is_fixed())
    {
        return mask;
    }
    node.faded(mask, || {
        let (Outline { area, reach, .. }, center) = (outline(), node.vector("center"));
        let [x, y] = [0, 1].map(|axis| reach[axis] + (center[axis] - 0.5).abs());
        let pixel = node.pixel_size(context.position[0]).min(node.pixel_size(context.position[1]));
        let kept = node.constant(0.5).if_less(x.max(y), one, FadeRange::PIECES.kept(pixel, one));
        Fade { pattern: Pattern::Regular, mean: area.saturate(), kept, slope_kept: one }
    })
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

/// The values of [`OUTPUTS`] for an outline with `points` tips at `outer` from the middle, the first
/// one up, and corners at `inner` between them.
pub(crate) fn star<'a>(
    node: &Instance<'a, '_>,
    points: u32,
    [outer, inner]: [Traced<'a>; 2],
    is_convex: bool,
) -> Lowered<'a> {
    outputs(node, star_distance(node, points, [outer, inner], is_convex), || {
        let (sin, cos) = (PI / points as f32).sin_cos();
        Outline {
            area: outer * inner * (sin * points as f32),
            perimeter: length(&[inner * cos - outer, inner * sin]) * (2.0 * points as f32),
            reach: [outer; 2],
            // Half of what a disc allows, since the tips are thinner than the middle.
            widest_filter: inner * 0.5,
        }
    })
}

/// The distance to that outline. In a tile it is that of the nearest copy.
fn star_distance<'a>(
    node: &Instance<'a, '_>,
    points: u32,
    [outer, inner]: [Traced<'a>; 2],
    is_convex: bool,
) -> Traced<'a> {
    // Along an axis of symmetry the nearest centre has the nearest outline, unless tips interlock.
    let copies = [(0, true), (1, points.is_multiple_of(2))].map(|(axis, is_symmetric)| {
        let is_symmetric = is_symmetric && !is_turned(node);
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
    let distance = |offset| {
        let [x, y, _] = turned(node, offset, -1.0);
        side_distance([x, y], points, outer, side)
    };
    nearest_copy(node, node.vector("center"), &copies, distance)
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
