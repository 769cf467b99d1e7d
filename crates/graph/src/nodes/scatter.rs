//! Strews copies of a source.

use std::f32::consts::SQRT_2;

use super::prelude::*;
use super::shared::noise::SEED;
use crate::lower::{Alone, Cells, Context, Waiting};
use matgraph_ir::noise::UNIT;
use matgraph_ir::number::Interval;

pub(super) const NODE: NodeType = NodeType {
    name: "scatter",
    category: Category::Space,
    help: "Copies of the source's unit square on a jittered grid, each with its own turn, size, value and seed. In a volume they lie in the plane of x and y.",
    inputs: &[
        InputType::source("The picture to copy. Only its unit square is used."),
        InputType::number(
            "mask",
            &[1.0],
            "Where a copy covers what is under it, sampled along with the source.",
        )
        .resampled(),
        InputType::number(
            "frequency",
            &[8.0],
            "Copies in a unit: one number, or one for x and one for y.",
        )
        .width(Width::Parts(2))
        .range(1.0, 64.0),
        InputType::number("size", &[1.0], "The largest copies' size in cells, at most 2.")
            .range(0.0, 2.0),
        InputType::number(
            "jitter",
            &[1.0],
            "How far copies stray: 0 is a regular grid, and 1, the most, fills the cell.",
        ),
        InputType::number("density", &[1.0], "The part of the cells that have a copy."),
        InputType::number("rotate", &[0.0], "Turns every copy, in degrees clockwise.")
            .range(-180.0, 180.0),
        InputType::number(
            "random_rotate",
            &[180.0],
            "The most that a copy is turned either way at random, in degrees.",
        )
        .range(0.0, 180.0),
        InputType::number(
            "random_size",
            &[0.3],
            "The most that a copy is shrunk at random, as a part of its size.",
        ),
        InputType::number(
            "random_value",
            &[0.0],
            "The most that a copy is darkened at random, as a part of its value.",
        ),
        SEED,
        InputType::keyword(
            "mode",
            "max",
            &["max", "add", "over"],
            "Where copies overlap: the one with the greatest first part wins, they add up, or they lie on each other in random order.",
        ),
        InputType::number("background", &[0.0], "The value where there is no copy.")
            .width(Width::Shared),
        InputType::flag(
            "fade",
            false,
            "Whether `over` fades from a copy to the background as the mask falls, as the other modes do. Without it a copy keeps its colour wherever its mask is above 0, which suits a mask that becomes `opacity`.",
        ),
        InputType::keyword(
            "read",
            "center",
            &["center", "pixel"],
            "Where wires into `size`, `density`, `rotate` and the `random_` inputs are read. `center` reads them once for each copy, at its centre and z = 0, and `jitter` in the middle of its cell. `pixel` reads them at each sample, which bends and cuts the copies.",
        ),
    ],
    outputs: &[
        OutputType::shared("The copies, on the background."),
        OutputType::float("mask", "The greatest mask of any copy."),
        OutputType::float("id", "A random number in 0..1 for the winning copy."),
        OutputType::new("local", Width::Parts(2), "The position in the winning copy, from 0 to 1."),
    ],
    example: Example::with(
        r#""source": "@badge.mask", "mask": "@badge.mask", "frequency": 4, "random_value": 0.6"#,
    ),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let cells = node.flat_cells(node.signal("frequency").array(), [node.constant(1.0); 2]);
    node.warn_if_clamped("size", 2.0, "the size is in cells: for larger copies, lower `frequency`");
    node.warn_if_clamped("jitter", 1.0, "a copy's centre stays in its own cell");
    // A turned square reaches √½ of its size from its middle. Visit every cell that near.
    let across =
        (greatest(node, "size", 2.0) * SQRT_2 + greatest(node, "jitter", 1.0)).ceil().max(1.0);
    let (rows, row) = node.repeat(across as u32, node.context.scope);
    let (columns, column) = node.repeat(across as u32, Some(rows));
    let cell = [(0, column), (1, row)]
        .map(|(axis, step)| (cells.position[axis] + (0.5 - 0.5 * across)).seamless_floor() + step);

    let random = |stream| cells.id(&cell, node.still().stream(stream));
    let id = random(0);
    let in_loop = Context { scope: Some(columns), ..node.context };
    let middle = cell.map(|cell| cell + 0.5);
    let jitter = read_at(node, "jitter", in_loop, cells, middle)?.saturate();
    let stray = [1, 2].map(|stream| (random(stream) - 0.5) * jitter);
    let center = [0, 1].map(|axis| middle[axis] + stray[axis]);
    let read = |name| read_at(node, name, in_loop, cells, center);
    let [x, y] = [0, 1].map(|axis| cells.position[axis] - cell[axis] - 0.5 - stray[axis]);
    let degrees = random(3).affine(2.0, -1.0).mul_add(read("random_rotate")?, read("rotate")?);
    let [cos, sin] = (degrees * (1.0 / 360.0)).direction();
    let size =
        read("size")?.between(0.0, 2.0) * (1.0 - random(4) * read("random_size")?.saturate());
    let local = [x * cos + y * sin, y * cos - x * sin]
        .map(|part| part * node.constant(1.0).div_or_zero(size));

    let position = [local[0] + 0.5, local[1] + 0.5, node.context.seen()[2]];
    let copy = node.context.placed(position).reseeded((id * UNIT).to_word());
    let copy = Context { wraps: false, scope: Some(columns), ..copy };
    let (source, given_mask) = (node.sample("source", copy)?, node.sample("mask", copy)?.part(0));
    let zero = node.constant(0.0);
    let mask =
        local[0].abs().max(local[1].abs()).if_less(node.constant(0.5), given_mask.saturate(), zero);
    let mask = random(5).if_less(size.if_zero(zero, read("density")?), mask, zero);
    let tone = 1.0 - random(6) * read("random_value")?.saturate();
    let value = source.map(|part| part * tone);

    let winner = |key: Traced<'a>| {
        let row_key = key.where_least(columns, key);
        move |part: Traced<'a>| part.where_least(columns, key).where_least(rows, row_key)
    };
    let coverage = -winner(-mask)(-mask);
    let mode = node.keyword("mode");
    // Among copies of value 0 the mask decides, and one that is absent loses even to one below 0.
    let key = if mode == "over" {
        mask.if_less(node.constant(0.5), -mask, -1.0 - id)
    } else {
        zero.if_less(mask, -(value.part(0) + 1e-6) * mask, node.constant(1e30))
    };
    let pick = winner(key);
    let loops = [columns, rows];
    let coverage = node.smooth_where_alone(coverage, loops, || Alone {
        presence: mask,
        share: mask,
        base: zero,
    });
    let value = value.zip(node.signal("background"), |part, background| {
        let is_switched = mode == "over" && !node.flag("fade");
        let over_background = |copies, cover: Traced<'a>| (1.0 - cover).mul_add(background, copies);
        // An absent copy wins only where it does not show, so its source need not be sampled.
        let top = || pick(zero.if_less(mask, part, zero));
        let exact = match mode {
            "max" => over_background(pick(node.masked(part, mask)), pick(mask)),
            "add" => {
                over_background(node.masked(part, mask).sum_over(columns).sum_over(rows), coverage)
            }
            _ if is_switched => zero.if_less(coverage, top(), background),
            _ => over_background(top() * coverage, coverage),
        };
        // A sum is antialiased as it is, and only a hard mask weighs a copy that is switched on.
        if mode == "add" || is_switched && !node.is_hard_mask(given_mask) {
            return exact;
        }
        node.smooth_where_alone(exact, loops, || {
            // In `max` mode a copy's zeros hide nothing, unless something lies below zero.
            let is_level = mode == "max" && value.width() == 1 && background == zero;
            let presence = if is_level && part.bounds().low >= 0.0 { part * mask } else { mask };
            Alone { presence, share: (part - background) * mask, base: background }
        })
    });
    let covered = |part: Traced<'a>| zero.if_less(coverage, pick(part), zero);
    let local = local.map(|part| covered(part + 0.5).saturate());
    Ok(vec![value, coverage.into(), covered(id).into(), Signal::from_parts(&local)])
}

/// Whether an input has a value of its own for each copy.
fn is_per_copy(node: &Instance, name: &str) -> bool {
    node.keyword("read") == "center" && node.is_wired(name)
}

/// The most that an input can be for any copy, given that it is held within 0..`limit`.
fn greatest(node: &Instance, name: &str, limit: f32) -> f32 {
    // Within a `repeat` or the like, a copy's centre can lie outside the range of the samples.
    let is_confined =
        node.context.position[..node.axes()].iter().any(|part| part.bounds() != Interval::ALL);
    let here = node.float(name).between(0.0, limit).bounds().high;
    if is_confined && is_per_copy(node, name) { limit } else { here }
}

/// An input's value for the copy at `point`, which is in cells.
fn read_at<'a>(
    node: &Instance<'a, '_>,
    name: &str,
    context: Context<'a>,
    cells: Cells<'a>,
    point: [Traced<'a>; 2],
) -> Result<Traced<'a>, Waiting> {
    if !is_per_copy(node, name) {
        return Ok(node.float(name));
    }
    let position =
        [cells.to_context(point[0], 0), cells.to_context(point[1], 1), node.constant(0.0)];
    if cells.stretches() || context.stretches() {
        return Ok(node.sample(name, Context { position, ..context })?.part(0));
    }
    // The point does not move with the sample, so a `slope` there would be 0. Adding `p − frozen p`,
    // which is 0, lends it the sample's derivatives, and freezing the result takes them off again.
    let lend =
        |axis: usize| position[axis] + (context.position[axis] - context.position[axis].frozen());
    Ok(node.sample(name, Context { position: [0, 1, 2].map(lend), ..context })?.part(0).frozen())
}
