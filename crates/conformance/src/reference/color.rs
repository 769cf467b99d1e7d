//! Colours, ramps and blends.

use super::vector::{divide, dot, ease, fract, mix, rise, saturate};
use super::{Node, Outputs, Parts, each, only, part};

pub(super) fn from_hexadecimal(digits: &str) -> Parts {
    let channel = |index: usize| {
        let byte = u8::from_str_radix(&digits[2 * index..][..2], 16).expect("two digits");
        match f64::from(byte) / 255.0 {
            alpha if index == 3 => alpha,
            encoded => from_srgb(encoded),
        }
    };
    (0..digits.len() / 2).map(channel).collect()
}

/// Björn Ottosson's matrices: from linear sRGB to cones, on to Lab, and back again.
const OKLAB: [[[f64; 3]; 3]; 4] = [
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ],
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ],
    [
        [1.0, 0.3963377774, 0.2158037573],
        [1.0, -0.1055613458, -0.0638541728],
        [1.0, -0.0894841775, -1.2914855480],
    ],
    [
        [4.0767416621, -3.3077115913, 0.2309699292],
        [-1.2684380046, 2.6097574011, -0.3413193965],
        [-0.0041960863, -0.7034186147, 1.7076147010],
    ],
];

/// Applies two matrices with `between` between them, and leaves alpha alone.
fn convert(color: &[f64], matrices: &[[[f64; 3]; 3]], between: fn(f64) -> f64) -> Parts {
    let middle = matrices[0].map(|row| between(dot(&row, color)));
    matrices[1].iter().map(|row| dot(row, &middle)).chain(color.get(3).copied()).collect()
}

pub(super) fn ramp(node: &Node) -> Outputs {
    let (value, stops) = (node.float("value"), node.stops("stops"));
    let width = stops.iter().map(|stop| stop.1.len()).max().expect("a stop");
    let color = |stop: usize| (0..width).map(|at| part(&stops[stop].1, at)).collect::<Parts>();
    let next = match stops.iter().position(|stop| value < stop.0) {
        None => return only(color(stops.len() - 1)),
        Some(0) => return only(color(0)),
        Some(next) => next,
    };
    let t = match stops[next - 1].2.unwrap_or(&node.keyword("interpolation")) {
        "constant" => 0.0,
        curve => ease(curve, rise(value, stops[next - 1].0, stops[next].0)),
    };
    let mixed = |a: Parts, b: Parts| each([&a, &b], |[a, b]| mix(a, b, t));
    only(match node.keyword("space").as_str() {
        "oklab" if width >= 3 => {
            let lab = |stop| convert(&color(stop), &OKLAB[..2], f64::cbrt);
            let color = convert(&mixed(lab(next - 1), lab(next)), &OKLAB[2..], |root| root.powi(3));
            let given = stops.iter().flat_map(|stop| stop.1.iter().copied());
            let (low, high) = (given.clone().fold(0.0, f64::min), given.fold(1.0, f64::max));
            each([&color], |[part]| part.clamp(low, high))
        }
        "srgb" if width >= 3 => {
            let by = |convert: fn(f64) -> f64, color: Parts| {
                (color.iter().enumerate())
                    .map(|(at, &part)| if at < 3 { convert(part) } else { part })
                    .collect()
            };
            by(from_srgb, mixed(by(to_srgb, color(next - 1)), by(to_srgb, color(next))))
        }
        "oklab" | "linear" | "srgb" => mixed(color(next - 1), color(next)),
        space => panic!("the reference has no space `{space}`"),
    })
}

fn blended(mode: &str, a: f64, b: f64) -> f64 {
    match mode {
        "mix" => b,
        "add" => a + b,
        "subtract" => a - b,
        "multiply" => a * b,
        "screen" => 1.0 - (1.0 - a) * (1.0 - b),
        "overlay" if a < 0.5 => 2.0 * a * b,
        "overlay" => 1.0 - 2.0 * (1.0 - a) * (1.0 - b),
        "hard_light" => blended("overlay", b, a),
        "soft_light" => (1.0 - 2.0 * b) * a * a + 2.0 * a * b,
        "darken" => a.min(b),
        "lighten" => a.max(b),
        "difference" => (a - b).abs(),
        "dodge" => saturate(a / (1.0 - b).max(1e-6)),
        "burn" => 1.0 - saturate((1.0 - a) / b.max(1e-6)),
        _ => panic!("the reference has no mode `{mode}`"),
    }
}

fn to_srgb(linear: f64) -> f64 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

fn from_srgb(encoded: f64) -> f64 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

pub(super) fn blend(node: &Node) -> Outputs {
    let ([a, b, t], mode) = (["a", "b", "t"].map(|name| node.parts(name)), node.keyword("mode"));
    let has_alpha = node.keyword("alpha") == "straight" && a.len().max(b.len()) == 4;
    let alpha = |color: &Parts| color.get(3).map_or(1.0, |&alpha| saturate(alpha));
    let result = |index: usize| {
        let is_srgb = node.keyword("space") == "srgb" && index < 3;
        let [below, above] = [&a, &b].map(|color| part(color, index));
        let [below, above] = [below, above].map(|it| if is_srgb { to_srgb(it) } else { it });
        let (both, t) = (blended(&mode, below, above), part(&t, index));
        // The parts of the area that only `b` covers, that both do, and that only `a` does.
        let (lower, upper) = (alpha(&a), alpha(&b) * saturate(t));
        let areas = [upper * (1.0 - lower), upper * lower, (1.0 - upper) * lower];
        let covered: f64 = areas.iter().sum();
        let result = match index {
            _ if !has_alpha => mix(below, both, t),
            3 => covered,
            _ if covered == 0.0 => below,
            _ => dot(&areas, &[above, both, below]) / covered,
        };
        if is_srgb { from_srgb(result) } else { result }
    };
    only((0..a.len().max(b.len()).max(t.len())).map(result).collect())
}

pub(super) fn height_blend(node: &Node) -> Outputs {
    let (first, second) = (node.float("height_a"), node.float("height_b"));
    let half = node.float("softness").max(0.0) / 2.0;
    let mask = rise(second - first, -half, half);
    vec![
        ("value", each([&node.parts("a"), &node.parts("b")], |[a, b]| mix(a, b, mask))),
        ("height", vec![mix(first, second, mask) + half * mask * (1.0 - mask)]),
        ("mask", vec![mask]),
    ]
}

pub(super) fn hsv(node: &Node) -> Outputs {
    let color = node.parts("color");
    let [red, green, blue] = [0, 1, 2].map(|index| part(&color, index).max(0.0));
    let high = red.max(green).max(blue);
    let chroma = high - red.min(green).min(blue);
    let sixths = match high {
        _ if high == red => divide(green - blue, chroma),
        _ if high == green => 2.0 + (blue - red) / chroma,
        _ => 4.0 + (red - green) / chroma,
    };
    let sixths = 6.0 * fract(sixths / 6.0 + node.float("hue"));
    let saturation = saturate(divide(chroma, high) * node.float("saturation"));
    let value = high * node.float("value").max(0.0);
    let [low, falling, rising] =
        [1.0, fract(sixths), 1.0 - fract(sixths)].map(|depth| value * (1.0 - saturation * depth));
    only(match sixths as u32 % 6 {
        0 => vec![value, rising, low],
        1 => vec![falling, value, low],
        2 => vec![low, value, rising],
        3 => vec![low, falling, value],
        4 => vec![rising, low, value],
        _ => vec![value, low, falling],
    })
}
