//! Where the copies lie.

use std::f32::consts::SQRT_2;

use matgraph_ir::code::Loop;
use matgraph_ir::noise::UNIT;
use matgraph_ir::number::Interval;

use crate::lower::{Cells, Context, Waiting, length};
use crate::nodes::prelude::*;

/// The largest size, and that for one whose range is not known.
const LARGEST: f32 = 8.0;
const USUAL: f32 = 2.0;

/// The cells whose copies can reach a sample.
pub(super) struct Neighbours<'a> {
    /// Over their columns and their rows.
    pub(super) loops: [Loop; 2],
    /// The one of each turn.
    pub(super) cell: [Traced<'a>; 2],
    cells: Cells<'a>,
    /// The size at which copies are held.
    limit: f32,
}

/// The copy of one cell.
pub(super) struct Placed<'a> {
    /// Where its source is sampled.
    pub(super) context: Context<'a>,
    /// From −0.5 to 0.5 across it.
    pub(super) local: [Traced<'a>; 2],
    /// It is there if the first is less than the second.
    odds: [Traced<'a>; 2],
    pub(super) id: Traced<'a>,
    /// In cells.
    pub(super) size: Traced<'a>,
    /// What darkens it.
    pub(super) tone: Traced<'a>,
    /// A random number in 0..1 that picks its source.
    pub(super) choice: Traced<'a>,
}

impl<'a> Placed<'a> {
    /// `value` where there is a copy and the sample lies in its square, and else `otherwise`.
    pub(super) fn clip(&self, value: Traced<'a>, otherwise: f32) -> Traced<'a> {
        let ([x, y], [rank, density], otherwise) =
            (self.local, self.odds, value.constant(otherwise));
        rank.if_less(
            density,
            x.abs().max(y.abs()).if_less(value.constant(0.5), value, otherwise),
            otherwise,
        )
    }
}

pub(super) fn neighbours<'a>(node: &Instance<'a, '_>) -> Neighbours<'a> {
    let cells = node.flat_cells(node.signal("frequency").array(), [node.constant(1.0); 2]);
    let limit = match node.count("largest") {
        0 if node.is_parameter("size") || greatest(node, "size", f32::MAX) == f32::MAX => USUAL,
        0 => LARGEST,
        stated => stated as f32,
    };
    node.warn_if_clamped(
        "size",
        limit,
        "the size is in cells: for larger copies, raise `largest` or lower `frequency`",
    );
    node.warn_if_clamped("jitter", 1.0, "a copy's centre stays in its own cell");
    // A turned square reaches √½ of its size from its middle. Visit every cell that near.
    let across =
        (greatest(node, "size", limit) * SQRT_2 + greatest(node, "jitter", 1.0)).ceil().max(1.0);
    let (rows, row) = node.repeat(across as u32, node.context.scope);
    let (columns, column) = node.repeat(across as u32, Some(rows));
    let cell = [(0, column), (1, row)]
        .map(|(axis, step)| (cells.position[axis] + (0.5 - 0.5 * across)).seamless_floor() + step);
    Neighbours { loops: [columns, rows], cell, cells, limit }
}

/// The copy of the neighbour that a turn is at. With `chosen`, that of one cell, after the loops.
pub(super) fn place<'a>(
    node: &Instance<'a, '_>,
    around: &Neighbours<'a>,
    chosen: Option<[Traced<'a>; 2]>,
) -> Result<Placed<'a>, Waiting> {
    let (zero, one, cells, limit) =
        (node.constant(0.0), node.constant(1.0), around.cells, around.limit);
    let (cell, scope) =
        chosen.map_or((around.cell, Some(around.loops[0])), |cell| (cell, node.context.scope));
    let random = |stream| cells.id(&cell, node.still().stream(stream));
    let (id, is_even) = (random(0), node.keyword("spread") == "even");
    let in_loop = Context { scope, ..node.context };
    let middle = cell.map(|cell| cell + 0.5);
    let jitter = read_at(node, "jitter", in_loop, cells, middle)?.part(0).saturate();
    // Neighbours in a row or a column share half of their stray, and so stay half a cell apart.
    let stray = [0, 1].map(|axis| {
        let (stream, mut next) = (axis as u32 + 1, cell);
        next[axis] = cell[axis] + 1.0;
        let shared = || (random(stream) + cells.id(&next, node.still().stream(stream))) * 0.5;
        (if is_even { shared() } else { random(stream) } - 0.5) * jitter
    });
    let center = [0, 1].map(|axis| middle[axis] + stray[axis]);
    let read = |name| read_at(node, name, in_loop, cells, center).map(|signal| signal.part(0));
    let [x, y] = [0, 1].map(|axis| cells.position[axis] - cell[axis] - 0.5 - stray[axis]);
    let degrees = random(3).affine(2.0, -1.0).mul_add(read("random_rotate")?, read("rotate")?);
    let [mut cos, mut sin] = (degrees * (1.0 / 360.0)).portable_direction();
    if node.is_given("direction") {
        let way: [Traced; 2] = read_at(node, "direction", in_loop, cells, center)?.array();
        let [right, down] = [
            length(&way).if_zero(one, way[0].div_or_zero(length(&way))),
            way[1].div_or_zero(length(&way)),
        ];
        [cos, sin] = [cos * right - sin * down, sin * right + cos * down];
    }
    let size =
        read("size")?.between(0.0, limit) * (1.0 - random(4) * read("random_size")?.saturate());
    let stretch = read("stretch")?.between(1e-3, 1e3);
    let sides = [size * stretch.min(one), size / stretch.max(one)];
    let unturned = [x * cos + y * sin, y * cos - x * sin];
    let local = [0, 1].map(|axis| unturned[axis] * one.div_or_zero(sides[axis]));

    // Nothing shows beyond its square, and holding the position there bounds the source.
    let local = if chosen.is_some() { local.map(|part| part.between(-0.5, 0.5)) } else { local };
    let position = [local[0] + 0.5, local[1] + 0.5, node.context.seen()[2]];
    let context = node.context.placed(position).reseeded((id * UNIT).to_word());
    // A lattice cannot wrap along the third axis alone.
    let context = if node.context.wraps { context.flat() } else { context };
    let (rank, density) = (
        if is_even { cells.dither(cell, node.still().stream(5)) } else { random(5) },
        size.if_zero(zero, read("density")?),
    );
    Ok(Placed {
        context: Context { wraps: false, scope, ..context },
        local,
        odds: [rank, density],
        id,
        size,
        tone: 1.0 - random(6) * read("random_value")?.saturate(),
        choice: random(7),
    })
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
) -> Result<Signal<'a>, Waiting> {
    if !is_per_copy(node, name) {
        return Ok(node.signal(name));
    }
    let position =
        [cells.to_context(point[0], 0), cells.to_context(point[1], 1), node.constant(0.0)];
    if cells.stretches() || context.stretches() {
        return node.sample(name, Context { position, ..context });
    }
    // The point does not move with the sample, so a `slope` there would be 0. Adding `p − frozen p`,
    // which is 0, lends it the sample's derivatives, and freezing the result takes them off again.
    let lend =
        |axis: usize| position[axis] + (context.position[axis] - context.position[axis].frozen());
    Ok(node.sample(name, Context { position: [0, 1, 2].map(lend), ..context })?.map(Traced::frozen))
}
