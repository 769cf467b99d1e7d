//! Nodes that sample their source somewhere else.

use std::f64::consts::TAU;

use super::lattice::{Lattice, id_word, reseeded, seed_word};
use super::place::Place;
use super::surface::local_gradient;
use super::vector::{add, divide, dot, fract, length, mix, saturate, subtract, times, turned};
use super::{Node, Outputs, Parts, each, only, part};
use crate::Point;

fn source<'a>(node: &Node<'a>, step: impl Fn(&Node<'a>) -> Place + 'a) -> Outputs {
    only(node.elsewhere(step).parts("source"))
}

pub(super) fn project(node: &Node) -> Outputs {
    source(node, |node| node.place().flat())
}

pub(super) fn triplanar(node: &Node) -> Outputs {
    if node.axes() == 2 {
        return only(node.parts("source"));
    }
    let normal = if node.is_given("normal") { node.vector("normal") } else { [0.0, 0.0, 1.0] };
    let normal = if normal == [0.0; 3] { [1.0; 3] } else { normal };
    let weights = normal.map(|part| part.abs().powf(node.float("sharpness").max(1.0)));
    let side = |facing: usize| {
        let step = move |node: &Node| {
            let Place { position: [x, y, z], period: [width, height, depth], .. } = node.place();
            let (position, period) = [
                ([-z, -y, 0.0], [depth, height, 1.0]),
                ([x, z, 0.0], [width, depth, 1.0]),
                ([x, -y, 0.0], [width, height, 1.0]),
            ][facing];
            Place { position, period, axes: 2, ..node.place() }
        };
        node.elsewhere(step).parts("source")
    };
    only(each([&side(0), &side(1), &side(2)], |sides| {
        dot(&sides, &weights) / weights.iter().sum::<f64>()
    }))
}

/// `point`, turned about `axis` by Rodrigues' formula.
fn turned_about(point: Point, axis: Point, degrees: f64) -> Point {
    let ((sin, cos), axis) = (degrees.to_radians().sin_cos(), times(axis, 1.0 / length(&axis)));
    let cross = [0, 1, 2].map(|at| {
        axis[(at + 1) % 3] * point[(at + 2) % 3] - axis[(at + 2) % 3] * point[(at + 1) % 3]
    });
    add(add(times(point, cos), times(cross, sin)), times(axis, dot(&axis, &point) * (1.0 - cos)))
}

pub(super) fn transform(node: &Node) -> Outputs {
    source(node, |node| {
        let (outer, scale, back) = (node.place(), node.vector("scale"), -node.float("rotate"));
        let (centre, about) = (node.vector("pivot"), node.vector("axis"));
        let is_flat = node.axes() == 2 || about == [0.0; 3] || about == [0.0, 0.0, 1.0];
        let turned = |point, degrees| {
            if is_flat { turned(point, degrees) } else { turned_about(point, about, degrees) }
        };
        let way = turned(subtract(outer.position, add(centre, node.vector("translate"))), back);
        let [width, height, depth] = outer.period;
        let sides = [[width, 0.0, 0.0], [0.0, height, 0.0], [0.0, 0.0, depth]];
        let mut inner = outer;
        for axis in 0..node.axes() {
            inner.position[axis] = way[axis] / scale[axis] + centre[axis];
            inner.period[axis] = length(&sides.map(|side| turned(side, back)[axis] / scale[axis]));
        }
        // Where one tile's step along x and along y takes the source, apart from an even zoom.
        let unit = if (width - height).abs() < 1e-5 { width } else { 1.0 };
        let steps = [0, 1]
            .map(|axis| [0, 1].map(|side| turned(sides[side], back)[axis] / scale[axis] / unit));
        let is_whole = |step: &f64| {
            (step - step.round()).abs() < 2e-3 && (1.0..=128.0).contains(&step.round().abs())
        };
        if outer.wraps && is_flat && steps.as_flattened().iter().all(is_whole) {
            let [x, y, _] = subtract(outer.position, add(centre, node.vector("translate")));
            for (axis, [m, n]) in steps.map(|row| row.map(f64::round)).into_iter().enumerate() {
                let divides = |&period: &f64| m % period == 0.0 && n % period == 0.0;
                inner.position[axis] = (m * x / width + n * y / height) * unit + centre[axis];
                inner.period[axis] =
                    (1..=128).map(f64::from).rfind(divides).expect("1 does") * unit;
            }
        }
        inner
    })
}

pub(super) fn warp(node: &Node) -> Outputs {
    fn moved<'a>(node: &Node<'a>, octaves: u32) -> Place {
        let Some(octave) = octaves.checked_sub(1) else { return node.place() };
        let finer = node.elsewhere(move |node| {
            let (place, zoom) = (moved(node, octave), node.float("lacunarity").powi(octave as i32));
            reseeded(
                Place {
                    position: times(place.position, zoom),
                    period: times(place.period, zoom),
                    ..place
                },
                octave,
            )
        });
        let amount = node.float("amount") * node.float("persistence").powi(octave as i32);
        moved(node, octave).moved(times(finer.vector("offset"), amount))
    }
    source(node, |node| moved(node, node.float("octaves") as u32))
}

pub(super) fn directional_warp(node: &Node) -> Outputs {
    source(node, |node| {
        let push = (node.float("by") - 0.5) * node.float("amount");
        node.place().moved(turned([-push, 0.0, 0.0], node.float("angle")))
    })
}

pub(super) fn slope_warp(node: &Node) -> Outputs {
    source(node, |node| {
        let uphill = turned(local_gradient(node, "height"), node.float("angle"));
        node.place().moved(times(uphill, node.float("amount")))
    })
}

pub(super) fn mirror(node: &Node) -> Outputs {
    source(node, |node| {
        let (mut place, center) = (node.place(), node.vector("center"));
        let offset = place.offset_from(center);
        let axes = match node.keyword("axis").as_str() {
            "x" => 0..1,
            "y" => 1..2,
            "both" => 0..2,
            axis => panic!("the reference has no axis `{axis}`"),
        };
        axes.for_each(|axis| place.position[axis] = center[axis] - offset[axis].abs());
        place
    })
}

pub(super) fn repeat(node: &Node) -> Outputs {
    fn copy(node: &Node) -> (Point, f64) {
        let lattice = Lattice::new(node, node.vector("count"), [1.0; 2], node.axes());
        (lattice.position.map(fract), lattice.id(lattice.position.map(f64::floor), 0))
    }
    let mut outputs = source(node, |node| {
        let (position, id) = copy(node);
        let place = Place { position, period: [1.0; 3], ..node.place() };
        if node.flag("reseed") { reseeded(place, id_word(id)) } else { place }
    });
    outputs.push(("id", vec![copy(node).1]));
    outputs
}

pub(super) fn polar(node: &Node) -> Outputs {
    source(node, |node| {
        let [x, y, z] = node.place().offset_from(node.vector("center"));
        let angle = if x == 0.0 && y == 0.0 { 0.0 } else { x.atan2(-y) };
        let around = fract(angle / TAU * node.float("repeats"));
        let position = [around, divide(x.hypot(y), node.float("radius")), z];
        Place { position, period: [1.0; 3], wraps: node.axes() == 2, ..node.place() }
    })
}

pub(super) fn reseed(node: &Node) -> Outputs {
    source(node, |node| reseeded(node.place(), seed_word(node, "id")))
}

struct Strewn {
    value: Parts,
    mask: f64,
    id: f64,
    local: Parts,
}

fn scatter_lattice(node: &Node) -> Lattice {
    let [columns, rows] = node.pair("frequency");
    Lattice::new(node, [columns, rows, 0.0], [1.0; 2], 2)
}

/// An input for the copy that is at `point` of the lattice.
fn read(node: &Node, lattice: &Lattice, point: Point, name: &str) -> Parts {
    if node.keyword("read") == "pixel" {
        return node.parts(name);
    }
    let way = subtract(lattice.position_of(point), node.place().position);
    node.elsewhere(move |node| node.place().moved(way)).parts(name)
}

/// Where the copy of `cell` is, in cells.
fn copy_center(node: &Node, lattice: &Lattice, cell: Point) -> Point {
    let middle = add(cell, [0.5, 0.5, 0.0]);
    let stray = |number: u32, next: Point| {
        let other = if node.keyword("spread") == "even" { add(cell, next) } else { cell };
        (lattice.id(cell, number) + lattice.id(other, number)) / 2.0 - 0.5
    };
    let stray = [stray(1, [1.0, 0.0, 0.0]), stray(2, [0.0, 1.0, 0.0]), 0.0];
    add(middle, times(stray, saturate(read(node, lattice, middle, "jitter")[0])))
}

/// The size of the copy of `cell`, in cells.
fn copy_size(node: &Node, lattice: &Lattice, cell: Point) -> f64 {
    let read = |name| read(node, lattice, copy_center(node, lattice, cell), name)[0];
    let is_parameter = node.fields["size"].as_str().is_some_and(|it| it.starts_with('$'));
    let largest = Some(node.float("largest")).filter(|&it| it > 0.0).unwrap_or(if is_parameter {
        2.0
    } else {
        8.0
    });
    read("size").clamp(0.0, largest) * (1.0 - lattice.id(cell, 4) * saturate(read("random_size")))
}

/// The copy that belongs to `cell`, if it covers the sample.
fn strewn(node: &Node, lattice: &Lattice, cell: Point) -> Option<Strewn> {
    let copy = node.elsewhere(move |node| {
        let lattice = scatter_lattice(node);
        let center = copy_center(node, &lattice, cell);
        let way = if node.is_given("direction") {
            read(node, &lattice, center, "direction")
        } else {
            vec![0.0]
        };
        let read = |name| read(node, &lattice, center, name)[0];
        let random = |number| lattice.id(cell, number);
        let turn = read("rotate") + (2.0 * random(3) - 1.0) * read("random_rotate");
        let turn = turn + part(&way, 1).atan2(way[0]).to_degrees();
        let (size, stretch) = (copy_size(node, &lattice, cell), read("stretch").clamp(1e-3, 1e3));
        let [wide, tall] =
            if stretch > 1.0 { [size, size / stretch] } else { [size * stretch, size] };
        let [x, y, _] = turned(subtract(lattice.position, center), -turn);
        let position = [x / wide + 0.5, y / tall + 0.5, node.place().position[2]];
        let place = Place { position, period: [1.0; 3], wraps: false, ..node.place() };
        reseeded(if node.place().wraps { place.flat() } else { place }, id_word(random(0)))
    });
    let local = copy.place().position[..2].to_vec();
    let is_inside = local.iter().all(|part| (part - 0.5).abs() < 0.5);
    let read = |name| read(node, lattice, copy_center(node, lattice, cell), name)[0];
    let rank = if node.keyword("spread") == "even" {
        lattice.dither(cell, 5)
    } else {
        lattice.id(cell, 5)
    };
    let exists = is_inside && rank < read("density");
    let endings: Vec<_> = ["", "2", "3", "4"]
        .into_iter()
        .filter(|it| it.is_empty() || node.is_given(&format!("source{it}")))
        .collect();
    let ending = endings[(lattice.id(cell, 7) * endings.len() as f64) as usize];
    let mask = exists
        .then(|| saturate(copy.float(&format!("mask{ending}"))))
        .filter(|&mask| mask > 0.0)?;
    let tone = 1.0 - lattice.id(cell, 6) * saturate(read("random_value"));
    let relief = mix(1.0, copy_size(node, lattice, cell), node.float("size_to_height"));
    let value = each([&copy.parts(&format!("source{ending}"))], |[part]| part * tone * relief);
    Some(Strewn { value, mask, id: lattice.id(cell, 0), local })
}

pub(super) fn scatter(node: &Node) -> Outputs {
    let (lattice, mode) = (scatter_lattice(node), node.keyword("mode"));
    let cells = lattice.around(-2, 2).into_iter();
    let copies: Vec<Strewn> = cells.filter_map(|cell| strewn(node, &lattice, cell)).collect();
    let coverage = copies.iter().map(|copy| copy.mask).fold(0.0, f64::max);
    let rank = |copy: &Strewn| match mode.as_str() {
        "max" | "add" => (copy.value[0] + 1e-6) * copy.mask,
        "over" if copy.mask < 0.5 => copy.mask,
        "over" => 1.0 + copy.id,
        _ => panic!("the reference has no mode `{mode}`"),
    };
    let background = each([&node.parts("background"), &node.parts("source")], |[under, _]| under);
    let winner = copies.iter().min_by(|a, b| rank(b).total_cmp(&rank(a)));
    let laid = |copy: &Strewn, mask: f64| {
        each([&background, &copy.value], |[under, part]| mix(under, part, mask))
    };
    let added =
        |sum: Parts, copy: &Strewn| each([&sum, &copy.value], |[sum, part]| sum + part * copy.mask);
    let value = match (mode.as_str(), winner) {
        ("max", Some(copy)) => laid(copy, copy.mask),
        ("over", Some(copy)) => laid(copy, if node.flag("fade") { coverage } else { 1.0 }),
        _ => copies.iter().fold(each([&background], |[under]| under * (1.0 - coverage)), added),
    };
    vec![
        ("value", value),
        ("mask", vec![coverage]),
        ("id", vec![winner.map_or(0.0, |copy| copy.id)]),
        ("local", winner.map_or(vec![0.0; 2], |copy| copy.local.clone())),
    ]
}
