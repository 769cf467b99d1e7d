//! Strews copies of a source.

mod placement;

use super::prelude::*;
use super::shared::noise::SEED;
use super::shared::whole::{self, HEIGHT, LIFT, OPACITY, TILT};
use crate::lower::{Alone, Waiting};
use placement::Placed;

/// Each source, with its mask.
const SOURCES: [[&str; 2]; 4] =
    [["source", "mask"], ["source2", "mask2"], ["source3", "mask3"], ["source4", "mask4"]];

const fn further_source(name: &'static str) -> InputType {
    let help = "Another picture. Each copy takes one of the sources at random.";
    InputType { resampled: true, ..InputType::number(name, &[], help).width(Width::Shared) }
}

const fn further_mask(name: &'static str) -> InputType {
    InputType { resampled: true, ..InputType::number(name, &[1.0], "The mask of that source.") }
}

pub(super) const NODE: NodeType = NodeType {
    name: "scatter",
    category: Category::Space,
    help: "Copies of the source's unit square on a jittered grid, each with its own turn, size, value and seed. Whole materials stack by their height, on the `background` if that is one, and are otherwise clear between the copies. In a volume they lie in their `plane`, and the third axis is left as it is. In a `tile3d` the source is a 2D picture.",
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
        InputType::number("size", &[1.0], "The largest copies' size in cells.")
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
            "Where wires into `size`, `stretch`, `density`, `rotate`, `direction` and the `random_` inputs are read. `center` reads them once for each copy, at its centre and 0 on the third axis, and `jitter` in the middle of its cell. `pixel` reads them at each sample, which bends and cuts the copies.",
        ),
        InputType::number("direction", &[], "A vector along which a copy's x lies, before it is turned. A `derivative` lays copies up a slope.")
            .width(Width::Parts(2))
            .range(-1.0, 1.0),
        InputType::number("stretch", &[1.0], "A copy's length along its x over its width. The longer of the two is its size.").range(0.25, 4.0),
        InputType::number("size_to_height", &[0.0], "How far a copy's value, or a material's height, is multiplied by its size in cells, so that small stones lie low."),
        InputType::keyword("spread", "random", &["random", "even"], "`even` keeps neighbours apart, as blue noise does, also at a low `density`."),
        InputType::count("largest", 0, [0, 8], "The size at which copies are held, which sets the cost. With 0 it follows `size`, up to 8, or is 2 where that has no known range, as a parameter has not."),
        super::shared::shape::PLANE,
        further_source("source2"),
        further_mask("mask2"),
        further_source("source3"),
        further_mask("mask3"),
        further_source("source4"),
        further_mask("mask4"),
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

/// A copy's value, and its mask before that is clipped to its square.
fn sample<'a>(
    node: &Instance<'a, '_>,
    copy: &Placed<'a>,
) -> Result<(Signal<'a>, Traced<'a>), Waiting> {
    let (mut sources, mut masks) = (Vec::new(), Vec::new());
    for [source, mask] in SOURCES.into_iter().filter(|[source, _]| node.is_given(source)) {
        sources.push(node.sample(source, copy.context)?);
        masks.push(node.sample(mask, copy.context)?);
    }
    let choice = copy.choice * sources.len() as f32;
    let sources = whole::widened([sources, vec![node.signal("background")]].concat());
    let (source, mask) =
        (Signal::pick(&sources[..masks.len()], choice), Signal::pick(&masks, choice).part(0));
    let relief = node.constant(1.0).mix(copy.size, node.float("size_to_height"));
    if source.width() != Signal::MATERIAL {
        return Ok((source.map(|part| part * (copy.tone * relief)), mask));
    }
    let part = |part: usize| match part {
        ..OPACITY => source.part(part) * copy.tone,
        HEIGHT | LIFT | TILT.. => source.part(part) * relief,
        _ => source.part(part),
    };
    Ok((Signal::from_fn(Signal::MATERIAL, part), mask * source.part(OPACITY)))
}

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let around = placement::neighbours(node);
    let copy @ Placed { id, local, .. } = placement::place(node, &around, None)?;
    let (loops @ [columns, rows], zero) = (around.loops, node.constant(0.0));
    let (value, given_mask) = sample(node, &copy)?;
    let mask = copy.clip(given_mask.saturate(), 0.0);

    let winner = |key: Traced<'a>| {
        let row_key = key.where_least(columns, key);
        move |part: Traced<'a>| part.where_least(columns, key).where_least(rows, row_key)
    };
    let coverage = -winner(-mask)(-mask);
    let mode = node.keyword("mode");
    // Among copies of value 0 the mask decides, and one that is absent loses even to one below 0.
    let is_material = value.width() == Signal::MATERIAL;
    let key = if is_material && mode != "over" {
        copy.clip(
            given_mask.if_less(
                node.constant(0.5),
                (1.0 - given_mask.saturate()) * 1e9,
                -value.part(HEIGHT),
            ),
            1e9,
        )
    } else if mode == "over" {
        mask.if_less(node.constant(0.5), -mask, -1.0 - id)
    } else {
        zero.if_less(mask, -(value.part(0) + 1e-6) * mask, node.constant(1e30))
    };
    let pick = winner(key);
    let coverage = node.smooth_where_alone(coverage, loops, || Alone {
        presence: mask,
        share: mask,
        base: zero,
    });
    let stacked = |part: Traced<'a>, background: Traced<'a>| {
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
    };
    let covered = |part: Traced<'a>| zero.if_less(coverage, pick(part), zero);
    let value = match node.signal("background") {
        // The loops need only masks and heights. All else is sampled once, for the winner.
        background if is_material => {
            let top = placement::place(node, &around, Some(around.cell.map(&pick)))?;
            let top = sample(node, &top)?
                .0
                .map(|part| if part.varies() { zero.if_less(coverage, part, zero) } else { part });
            laid_on(node, background, top, coverage)
        }
        background => value.zip(background, stacked),
    };
    let local = local.map(|part| covered(part + 0.5).saturate());
    Ok(vec![value, coverage.into(), covered(id).into(), Signal::from_parts(&local)])
}

/// The topmost copy of a material, on the background or else on nothing.
fn laid_on<'a>(
    node: &Instance<'a, '_>,
    background: Signal<'a>,
    top: Signal<'a>,
    coverage: Traced<'a>,
) -> Signal<'a> {
    let (ground, zero, one) = (whole::material(background), node.constant(0.0), node.constant(1.0));
    if background.width() != Signal::MATERIAL {
        return top
            .zip(ground, |top, ground| zero.if_less(coverage, top, ground))
            .with(OPACITY, coverage);
    }
    let is_above = top.part(HEIGHT).if_less(ground.part(HEIGHT), zero, one);
    let cover = if node.keyword("mode") == "over" { coverage } else { coverage * is_above };
    whole::composite(ground, top.with(OPACITY, one), cover)
}
