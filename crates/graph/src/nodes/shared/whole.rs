//! A whole material as one [`Signal`].
//!
//! The normal is not among its parts. It is taken last, from the displacement of the finished surface,
//! and only what a `normal` input adds to that is carried.

use std::ops::Range;

use crate::known_outputs::{self, Maps, RELIEF};
use crate::lower::LowerNode;
use crate::lower::flat::{Expression, FlatNode};
use crate::nodes::Kind;
use crate::nodes::prelude::*;

pub(crate) const OPACITY: usize = 3;
pub(crate) const HEIGHT: usize = 10;
/// The displacement is the height times the depth, plus the lift.
pub(crate) const DEPTH: usize = 11;
pub(crate) const LIFT: usize = 12;
/// Two parts that are added to the x and y of the displacement's normal, scaled to a z of 1.
pub(crate) const TILT: usize = 13;

/// The maps that are carried as they are.
pub(crate) const PLAIN: [(&str, Range<usize>); 7] = [
    ("albedo", 0..3),
    ("opacity", OPACITY..OPACITY + 1),
    ("roughness", 4..5),
    ("metallic", 5..6),
    ("ao", 6..7),
    ("emission", 7..10),
    ("height", HEIGHT..HEIGHT + 1),
];

/// How one map is found.
pub(crate) enum Map {
    Parts(Range<usize>),
    /// By a node with [`INPUTS`], whose output has this width.
    Derived(LowerNode, usize),
}

pub(crate) const INPUTS: &[InputType] =
    &[InputType::number("material", &[], "").width(Width::Material)];

pub(crate) fn map(name: &str) -> Option<Map> {
    Some(match name {
        "displacement" => {
            Map::Derived(|node| Ok(vec![displacement(node.signal("material")).into()]), 1)
        }
        "normal" => Map::Derived(
            |node| {
                let material = node.signal("material");
                let [x, y] = relief_tilt(node, material);
                Ok(vec![node.upright(x + material.part(TILT), y + material.part(TILT + 1))])
            },
            3,
        ),
        _ => Map::Parts(PLAIN.iter().find(|map| map.0 == name)?.1.clone()),
    })
}

fn displacement(material: Signal<'_>) -> Traced<'_> {
    material.part(HEIGHT).mul_add(material.part(DEPTH), material.part(LIFT))
}

/// The x and y of the displacement's normal, scaled to a z of 1.
pub(crate) fn relief_tilt<'a>(node: &Instance<'a, '_>, material: Signal<'a>) -> [Traced<'a>; 2] {
    let [x, y] = node.slopes(displacement(material));
    [-x, y]
}

/// `signal` itself, or else a default material with that colour.
pub(crate) fn material(signal: Signal<'_>) -> Signal<'_> {
    if signal.width() == Signal::MATERIAL {
        return signal;
    }
    Signal::from_fn(Signal::MATERIAL, |part| match PLAIN.iter().find(|map| map.1.contains(&part)) {
        _ if part < OPACITY || part < signal.width() => signal.part(part),
        Some((name, parts)) => {
            signal.part(0).constant(known_outputs::default(name, part - parts.start))
        }
        None => signal.part(0).constant(if part == DEPTH { RELIEF as f32 } else { 0.0 }),
    })
}

/// The signals, all as materials if any is one.
pub(crate) fn widened(signals: Vec<Signal<'_>>) -> Vec<Signal<'_>> {
    let has_material = signals.iter().any(|signal| signal.width() == Signal::MATERIAL);
    if has_material { signals.into_iter().map(material).collect() } else { signals }
}

/// `above` over `below`, by `cover` and its own opacity.
pub(crate) fn composite<'a>(below: Signal<'a>, above: Signal<'a>, cover: Traced<'a>) -> Signal<'a> {
    let cover = cover * above.part(OPACITY).saturate();
    let opacity = below.part(OPACITY).mix(cover.constant(1.0), cover);
    // Where there is nothing below, all that shows is from above. The relief still falls away.
    let share =
        if opacity.known() == Some(1.0) { cover } else { cover.div_or_zero(opacity).saturate() };
    Signal::from_fn(Signal::MATERIAL, |part| match part {
        OPACITY => opacity,
        _ => below.part(part).mix(above.part(part), if part < HEIGHT { share } else { cover }),
    })
}

/// The maps that a node's material has: those that anything before it has set.
pub(crate) fn maps(kind: &NodeType, node: &FlatNode) -> Maps {
    let of = |name: &str| match node.number(name) {
        Some(Expression::Material { maps, .. }) => *maps,
        Some(color) => {
            Maps::of("albedo").with(Maps::of(if color.width() == 4 { "opacity" } else { "" }))
        }
        None => Maps::default(),
    };
    let carried = kind.inputs.iter().filter(|it| {
        matches!(it.kind, Kind::Number { width: Width::Shared | Width::Material, .. })
    });
    match kind.name {
        _ if !kind.carries_materials() => Maps::default(),
        "layer" => of("a").with(of("b").without("opacity")),
        "scatter" => {
            let copies = carried
                .filter(|it| it.name != "background")
                .fold(Maps::default(), |all, it| all.with(of(it.name)));
            let has_ground = matches!(node.number("background"), Some(Expression::Material { .. }));
            copies.without("opacity").with(if has_ground {
                of("background")
            } else {
                Maps::of("opacity")
            })
        }
        "material" => {
            let given = kind.inputs.iter().filter(|it| node.number(it.name).is_some());
            let own =
                given.fold(of("base").with(of("albedo")), |all, it| all.with(Maps::of(it.name)));
            let has_relief = own.has("height") || own.has("displacement");
            if has_relief {
                own.with(Maps::of("normal")).with(Maps::of("displacement"))
            } else {
                own
            }
        }
        _ => carried.fold(Maps::default(), |all, input| all.with(of(input.name))),
    }
}
