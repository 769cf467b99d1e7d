//! Brickwork and parquet.

use super::prelude::*;
use super::shared::noise::SEED;
use super::shared::pattern::{self, BEVEL, MORTAR, Tile};
use super::shared::shape::box_distance;
use crate::lower::Cells;

pub(super) const NODE: NodeType = NodeType {
    name: "bricks",
    category: Category::Pattern,
    help: "Rectangular tiles with joints between them. In a volume they are the same at every z.",
    inputs: &[
        InputType::number("columns", &[4.0], "Bricks along a unit.").range(1.0, 32.0),
        InputType::number("rows", &[8.0], "Courses in a unit.").range(1.0, 64.0),
        InputType::number(
            "offset",
            &[0.5],
            "In a running bond, how far every other course is moved, in bricks.",
        ),
        InputType::number(
            "stagger",
            &[0.0],
            "In a running bond, the most that each course is moved at random, in bricks.",
        ),
        MORTAR,
        BEVEL,
        InputType::number("roundness", &[0.0], "The radius of the corners.").range(0.0, 0.1),
        SEED,
        InputType::keyword(
            "pattern",
            "running_bond",
            &["running_bond", "stack", "herringbone", "basket_weave"],
            "In the last two, a brick's length is `rows` / `columns` widths, rounded, and `local` runs along it.",
        ),
    ],
    outputs: pattern::OUTPUTS,
    example: Example::with(r#""columns": 3, "rows": 6, "mortar": 0.02, "bevel": 0.03"#),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let brick = match node.keyword("pattern") {
        "running_bond" => courses(node, true),
        "stack" => courses(node, false),
        pattern => parquet(node, pattern == "herringbone"),
    };
    let beyond = [0, 1].map(|axis| ((brick.local[axis] - 0.5).abs() - 0.5) * brick.size[axis]);
    let roundness =
        node.float("roundness").clamp(node.constant(0.0), brick.size[0].min(brick.size[1]) * 0.5);
    let edge = match roundness.known() {
        Some(0.0) => -beyond[0].max(beyond[1]),
        _ => -box_distance(&beyond, roundness),
    };
    let Brick { cells, first_cell, local, size, usual_size } = brick;
    let id = cells.id(&first_cell, node.still());
    let edge = edge.clamp(node.constant(0.0), size[0].min(size[1]) * 0.5);
    let centered = [0, 1].map(|axis| (local[axis] - 0.5) * size[axis]);
    let size = usual_size;
    let roundness = node.float("roundness").clamp(node.constant(0.0), size[0].min(size[1]) * 0.5);
    Ok(pattern::outputs(node, &Tile { edge, id, local, centered, cells, size, roundness }))
}

/// The brick under a sample.
struct Brick<'a> {
    cells: Cells<'a>,
    first_cell: [Traced<'a>; 2],
    local: [Traced<'a>; 2],
    size: [Traced<'a>; 2],
    /// A size that stands for all bricks, whether they lie or stand.
    usual_size: [Traced<'a>; 2],
}

/// Each brick is one cell.
fn courses<'a>(node: &Instance<'a, '_>, is_running: bool) -> Brick<'a> {
    let multiples =
        [1.0, if is_running { 2.0 } else { 1.0 }].map(|multiple| node.constant(multiple));
    let cells = node.flat_cells([node.float("columns"), node.float("rows")], multiples);
    let [mut x, y, _] = cells.position;
    if is_running {
        let random = cells.id(&[node.constant(0.0), y.floor()], node.still().stream(1));
        x = x
            - ((y.floor() * 0.5).fract() * (node.float("offset") * 2.0)
                + random * node.float("stagger"));
    }
    let (first_cell, local) = ([x.floor(), y.floor()], [x.fract(), y.fract()]);
    let size = node.cell_size(&cells);
    Brick { cells, first_cell, local, size, usual_size: size }
}

/// Each brick is a run of square cells, lying or standing.
fn parquet<'a>(node: &Instance<'a, '_>, is_herringbone: bool) -> Brick<'a> {
    let rows = node.float("rows");
    let length = rows.div_or_zero(node.float("columns")).whole_size(1.0);
    let cells = node.flat_cells([rows; 2], [length * 2.0; 2]);
    let [x, y, _] = cells.position;
    let (column, row) = (x.floor(), y.floor());
    let wrap =
        |cell: Traced<'a>, period: Traced<'a>| cell - ((cell + 0.5) / period).floor() * period;
    // Below `length`, the brick lies. The other two count cells from its start, if it lies and if
    // it stands.
    let (turn, from_left, from_top) = if is_herringbone {
        let turn = wrap(column - row, length * 2.0);
        (turn, turn, length * 2.0 - 1.0 - turn)
    } else {
        let (from_left, from_top) = (wrap(column, length), wrap(row, length));
        (wrap(column - from_left + row - from_top, length * 2.0), from_left, from_top)
    };
    let by_turn = |lying: Traced<'a>, standing| turn.if_less(length - 0.5, lying, standing);
    let [width, height] = node.cell_size(&cells);
    Brick {
        cells,
        first_cell: [by_turn(column - from_left, column), by_turn(row, row - from_top)],
        local: [
            (by_turn(from_left + x.fract(), from_top + y.fract()) / length).assume(0.0, 1.0),
            by_turn(y.fract(), x.fract()),
        ],
        size: [by_turn(width, height) * length, by_turn(height, width)],
        usual_size: [length, node.constant(1.0)]
            .map(|cells| (width * height * 2.0).div_or_zero(width + height) * cells),
    }
}
