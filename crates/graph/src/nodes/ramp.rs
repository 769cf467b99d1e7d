//! Values to colours.

use super::Kind;
use super::prelude::*;
use super::shared::srgb::{from_srgb, to_srgb};
use crate::lower::dot;
use matgraph_ir::noise::Curve;

pub(super) const NODE: NodeType = NodeType {
    name: "ramp",
    category: Category::Color,
    help: "Looks a value up between stops, and holds the first and last past the ends. Equal positions make a hard step.",
    inputs: &[
        InputType::number("value", &[0.5], "What to look up.").socket(),
        InputType::stops(
            "stops",
            Kind::Stops {
                default: &[(0.0, &[0.0, 0.0, 0.0]), (1.0, &[1.0, 1.0, 1.0])],
                width: Width::Shared,
                easings: EASINGS,
            },
            "A list of [position, colour or number]. A third item sets the interpolation up to the next stop. Wired positions must be in order.",
        ),
        InputType::keyword(
            "interpolation",
            "linear",
            EASINGS,
            "How one stop passes into the next.",
        ),
        InputType::keyword(
            "space",
            "linear",
            &["linear", "oklab", "srgb"],
            "Where colours are mixed. `oklab` is even to the eye, and `srgb` matches most image editors.",
        ),
    ],
    outputs: &[OutputType::shared("A colour, or a number where the stops are numbers.")],
    example: Example::with(
        r##""value": "@hills", "stops": [[0.3, "#1c4670"], [0.5, "#e0d0a0"], [0.7, "#306030"]]"##,
    ),
    lower,
};

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (value, stops) = (node.signal("value"), node.stops("stops"));
    let width = stops.iter().map(|stop| stop.value.width()).max().unwrap_or(1);
    let is_oklab = node.keyword("space") == "oklab" && width >= 3;
    let colors: Vec<Signal> =
        stops.iter().map(|stop| Signal::from_fn(width, |part| stop.value.part(part))).collect();
    let is_srgb = node.keyword("space") == "srgb" && width >= 3;
    let by_srgb = |color: Signal<'a>, convert: fn(Traced) -> Traced| {
        if is_srgb { with_alpha(color.array().map(convert), color) } else { color }
    };
    let mixed: Vec<Signal> = colors
        .iter()
        .map(|&color| if is_oklab { to_cones(color) } else { by_srgb(color, to_srgb) })
        .collect();

    // Adding each segment's change, rather than mixing in turn, keeps the share of a band that is
    // narrower than a pixel.
    let mut sum = mixed[0];
    for (stops, ends) in stops.windows(2).zip(mixed.windows(2)) {
        let (low, high) = (stops[0].position, stops[1].position);
        let t = match stops[0].easing.unwrap_or(node.keyword("interpolation")) {
            "linear" => node.rise(value, 0, low, high),
            "smooth" => node.eased_rise(value.part(0), low, high, Curve::Smooth),
            _ => node.rise(value, 0, high, high),
        };
        sum = sum
            .zip(ends[1].zip(ends[0], |to, from| to - from), |sum, change| t.mul_add(change, sum));
    }
    let part_of_each =
        |part: usize| colors.iter().map(|color| color.part(part)).collect::<Vec<_>>();
    if !is_oklab {
        let sum = by_srgb(sum, from_srgb);
        return Ok(vec![Signal::from_fn(width, |part| {
            node.among(sum.part(part), &part_of_each(part))
        })]);
    }
    // A straight line in OKLab can leave the gamut by a little.
    let mut gamut: Vec<Traced> = (0..3).flat_map(part_of_each).collect();
    gamut.extend([node.constant(0.0), node.constant(1.0)]);
    Ok(vec![from_cones(sum).map(|part| part.among(&gamut))])
}

const EASINGS: &[&str] = &["linear", "constant", "smooth"];

/// OKLab is a linear map of the cube roots of these cone responses, so mixing the roots is mixing
/// in OKLab. The matrices are Björn Ottosson's.
fn to_cones(color: Signal<'_>) -> Signal<'_> {
    let rows = [
        [0.412_221_46, 0.536_332_55, 0.051_445_995],
        [0.211_903_5, 0.680_699_5, 0.107_396_96],
        [0.088_302_46, 0.281_718_85, 0.629_978_7],
    ];
    let cones = multiply(rows, color.array());
    with_alpha(cones.map(|cone| cone.abs().pow(cone.constant(1.0 / 3.0)) * cone.side()), color)
}

fn from_cones(roots: Signal<'_>) -> Signal<'_> {
    let rows = [
        [4.076_741_7, -3.307_711_6, 0.230_969_94],
        [-1.268_438, 2.609_757_4, -0.341_319_38],
        [-0.004_196_086_4, -0.703_418_6, 1.707_614_7],
    ];
    with_alpha(multiply(rows, roots.array().map(|root| root * root * root)), roots)
}

fn multiply(rows: [[f32; 3]; 3], vector: [Traced<'_>; 3]) -> [Traced<'_>; 3] {
    rows.map(|row| dot(&vector, &row.map(|weight| vector[0].constant(weight))))
}

fn with_alpha<'a>(rgb: [Traced<'a>; 3], like: Signal<'a>) -> Signal<'a> {
    Signal::from_fn(like.width(), |part| *rgb.get(part).unwrap_or(&like.part(3)))
}
