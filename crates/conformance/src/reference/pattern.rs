//! Waves and tilings.

use std::f64::consts::TAU;

use super::lattice::{Lattice, steps, whole};
use super::vector::{box_distance, divide, fract, length, rise, saturate, segment_distance};
use super::{Node, Outputs, float};

pub(super) fn wave(node: &Node) -> Outputs {
    let (place, frequency) = (node.place(), node.vector("frequency"));
    let along = |axis: usize| {
        let exact = frequency[axis] * place.period[axis];
        // A quarter turn leaves a period of about 1e-16 where there should be none.
        let rounds = place.wraps && exact.abs() > 1e-12;
        let waves = if rounds { whole(exact, 1.0).copysign(exact) } else { exact };
        waves * place.position[axis] / place.period[axis]
    };
    let moved = steps(node, 1.0).map_or(0.0, |steps| steps.0);
    let turns = along(0) + along(1) + along(2) + node.float("phase") + moved;
    float(match node.keyword("shape").as_str() {
        "sine" => 0.5 + 0.5 * (TAU * turns).sin(),
        "triangle" => {
            let crest = 0.5 + 0.5 * node.float("skew").clamp(-0.98, 0.98);
            let along = fract(turns + 0.25);
            if along < crest { along / crest } else { (1.0 - along) / (1.0 - crest) }
        }
        "saw" => fract(turns),
        "square" => f64::from(fract(turns) < 0.5),
        shape => panic!("the reference has no wave `{shape}`"),
    })
}

fn tile(node: &Node, edge: f64, id: f64, local: [f64; 2], centered: &[f64]) -> Outputs {
    let gap = node.float("mortar").max(0.0) / 2.0;
    vec![
        ("height", vec![rise(edge, gap, gap + node.float("bevel"))]),
        ("edge", vec![edge]),
        ("id", vec![id]),
        ("local", local.to_vec()),
        ("mask", vec![f64::from(edge >= gap)]),
        ("centered", centered[..2].to_vec()),
    ]
}

pub(super) fn bricks(node: &Node) -> Outputs {
    let (pattern, columns, rows) =
        (node.keyword("pattern"), node.float("columns"), node.float("rows"));
    let long = whole(divide(rows, columns), 1.0);
    let lattice = match pattern.as_str() {
        "running_bond" => Lattice::new(node, [columns, rows, 0.0], [1.0, 2.0], 2),
        "stack" => Lattice::new(node, [columns, rows, 0.0], [1.0; 2], 2),
        _ => Lattice::new(node, [rows, rows, 0.0], [2.0 * long; 2], 2),
    };
    let [mut x, y, _] = lattice.position;
    if pattern == "running_bond" {
        x -= y.floor().rem_euclid(2.0) * node.float("offset")
            + lattice.id([0.0, y.floor(), 0.0], 1) * node.float("stagger");
    }
    let (column, row) = (x.floor(), y.floor());
    // Whether a brick starts at a cell, lying and standing.
    let starts = |[column, row]: [f64; 2], lies: bool| match pattern.as_str() {
        "running_bond" | "stack" => lies,
        "herringbone" => (column - row + f64::from(!lies)).rem_euclid(2.0 * long) == 0.0,
        "basket_weave" => {
            let is_even = ((column / long).floor() + (row / long).floor()) % 2.0 == 0.0;
            is_even == lies && (if lies { column } else { row }) % long == 0.0
        }
        _ => panic!("the reference has no pattern `{pattern}`"),
    };
    let long = if matches!(pattern.as_str(), "running_bond" | "stack") { 1.0 } else { long };
    let mut candidates = (0..long as u32)
        .map(f64::from)
        .flat_map(|back| [([column - back, row], true), ([column, row - back], false)]);
    let ([left, top], lies) = candidates.find(|&(at, lies)| starts(at, lies)).expect("no gaps");
    let (local, size) = match lies {
        true => ([(x - left) / long, y - top], [lattice.size[0] * long, lattice.size[1]]),
        false => ([(y - top) / long, x - left], [lattice.size[1] * long, lattice.size[0]]),
    };
    let half = size.map(|size| size / 2.0);
    let roundness = node.float("roundness").clamp(0.0, half[0].min(half[1]));
    let from_middle = [0, 1].map(|axis| (local[axis] - 0.5) * size[axis]);
    let edge = (-box_distance(&from_middle, &half, roundness)).max(0.0);
    tile(node, edge, lattice.id([left, top, 0.0], 0), local, &from_middle)
}

pub(super) fn hexagons(node: &Node) -> Outputs {
    let (frequency, pitch) = (node.float("frequency"), 3f64.sqrt() / 2.0);
    let lattice = Lattice::new(node, [frequency, frequency / pitch, 0.0], [1.0, 2.0], 2);
    let [x, y, _] = lattice.position;
    let from_middle = |cell: [f64; 3]| [x - cell[0] - fract(cell[1] / 2.0), y - cell[1]];
    let distance = |cell| length(&[from_middle(cell)[0], from_middle(cell)[1] * pitch]);
    let cells = lattice.around(-2, 2).into_iter();
    let cell = cells.min_by(|&a, &b| distance(a).total_cmp(&distance(b))).expect("some cells");
    let [across, down] = from_middle(cell);
    let stretched = |x: f64, y: f64| [x * lattice.size[0], y * lattice.size[1], 0.0];
    let corner = |index: u32| {
        let (sin, cos) = (f64::from(index) * TAU / 6.0).sin_cos();
        stretched(sin / 3f64.sqrt(), cos * 2.0 / 3.0)
    };
    let to_side = |side| segment_distance(stretched(across, down), corner(side), corner(side + 1));
    let edge = (0..6).map(to_side).fold(f64::MAX, f64::min);
    tile(
        node,
        edge,
        lattice.id(cell, 0),
        [across + 0.5, down * 0.75 + 0.5],
        &stretched(across, down),
    )
}

pub(super) fn weave(node: &Node) -> Outputs {
    let repeat = match node.keyword("pattern").as_str() {
        "plain" => 2.0,
        "twill" => 4.0,
        pattern => panic!("the reference has no weave `{pattern}`"),
    };
    let ([down, across], half) = (node.pair("frequency"), saturate(node.float("width")) / 2.0);
    let lattice = Lattice::new(node, [down, across, 0.0], [repeat; 2], 2);
    let thread = |axis: usize| {
        let (number, along) = (lattice.position[axis].floor(), lattice.position[1 - axis]);
        let aside = lattice.position[axis] - number - 0.5;
        let turns = (along - number - axis as f64) / repeat;
        let height = (1.0 - (aside / half).powi(2)).max(0.0) * (0.65 + 0.35 * (TAU * turns).sin());
        let mut cell = [0.0; 3];
        cell[axis] = number;
        vec![
            ("height", vec![height]),
            ("edge", vec![(half - aside.abs()).max(0.0) * lattice.size[axis]]),
            ("id", vec![lattice.id(cell, axis as u32)]),
            ("local", vec![fract(turns + 0.25), saturate(0.5 + 0.5 * aside / half)]),
            ("direction", vec![f64::from(axis == 0)]),
        ]
    };
    let (down, across) = (thread(0), thread(1));
    if down[0].1 > across[0].1 { down } else { across }
}
