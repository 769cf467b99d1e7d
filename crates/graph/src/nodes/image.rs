//! Image files.

use matgraph_filters::pictures::{Channel, Channels};

use super::prelude::*;
use super::shared::surface::normalized;
use crate::description::TextKind;
use crate::files::File;
use crate::lower::Uv;

pub(super) const NODE: NodeType = NodeType {
    name: "image",
    category: Category::Input,
    help: "A PNG, JPEG, EXR, TGA, WebP, HDR, TIFF, BMP or SVG file, stretched over the unit square. Place it with `transform`.",
    inputs: &[
        InputType::text(
            "file",
            "",
            TextKind::Image,
            "Its path, from the graph's own file. With none, the image is a checkerboard.",
        ),
        InputType::keyword(
            "filter",
            "cubic",
            &["cubic", "linear", "nearest"],
            "How it is enlarged.",
        ),
        InputType::keyword(
            "wrap",
            "repeat",
            &["repeat", "clamp", "clear"],
            "What lies beyond it: itself again, its edge, or for a decal an alpha and data of 0.",
        ),
        InputType::keyword(
            "green",
            "up",
            &["up", "down"],
            "Which way a normal map's green points: up for OpenGL, down for DirectX.",
        ),
    ],
    outputs: &[
        OutputType::new(
            "color",
            Width::Parts(3),
            "In linear light. Whole numbers in a file are taken as sRGB.",
        ),
        OutputType::float("alpha", "1 if the file has none."),
        OutputType::float("value", "The first channel as it is stored, for a height or a mask."),
        OutputType::new("data", Width::Parts(3), "Three channels as they are stored."),
        OutputType::new("normal", Width::Parts(3), "Those as a unit normal, with green up."),
    ],
    example: Example::with(""),
    lower,
};

/// The stored red, green and blue, the same in linear light, and alpha if there is any.
pub(super) fn passes(passes: &mut Passes) -> Made {
    let Some(File::Picture(picture)) = passes.file("file")? else { return Ok(Vec::new()) };
    passes.edge = if passes.keyword("wrap") == "repeat" { Edge::Repeat } else { Edge::Clamp };
    let all = passes.filter(Channels::new(picture.clone(), passes.frame.size[0]), [])?;
    let spline = match passes.keyword("filter") {
        "cubic" => Spline::CatmullRom,
        "linear" => Spline::Linear,
        _ => Spline::Nearest,
    };
    let parts = if picture.is_grey() { [0; 3] } else { [0, 1, 2] };
    let channels = parts.map(Channel::Stored).into_iter().chain(parts.map(Channel::Linear));
    let channels = channels.chain(picture.has_alpha().then_some(Channel::Alpha));
    let texture = |channel: Channel| Texture {
        area: [[0.0; 2], [1.0; 2]],
        ..all[channel.output()].read_by(spline).picture()
    };
    Ok(channels.map(texture).collect())
}

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let textures = node.textures();
    if textures.is_empty() {
        return Ok(placeholder(node));
    }
    let uv = node.uv(&textures[0]);
    let exact = parts(node, |texture| node.read_at(texture, uv));
    let means = std::cell::LazyCell::new(|| parts(node, |texture| node.mean_at(texture, uv)));
    // The texture that each part follows most closely.
    let sources =
        [3, 4, 5, 6, 0, 1, 2, 0, 1, 2].map(|index| textures.get(index).unwrap_or(&textures[0]));
    let inside =
        if node.keyword("wrap") == "clear" { inside(node, uv) } else { node.constant(1.0) };
    let [red, green, blue, alpha, x, y, z, normal @ ..]: [_; 10] = std::array::from_fn(|part| {
        node.with_prefiltered(exact[part], sources[part], || means[part])
    });
    // Beyond a decal its colour is held, so that a blend by its alpha has no dark fringe.
    let data = Signal::from_parts(&[x, y, z]).map(|part| part * inside);
    // A turned normal map is still lit from the right side. Green is up, and y is down.
    let ([right, down], [x, y, z]) = (node.orientation(), normal);
    let normal = [x * right[0] - y * down[0], y * down[1] - x * right[1], z];
    let normal =
        Signal::from_fn(3, |axis| node.constant(f32::from(axis == 2)).mix(normal[axis], inside));
    Ok(vec![
        Signal::from_parts(&[red, green, blue]),
        (alpha * inside).into(),
        data.part(0).into(),
        data,
        normal,
    ])
}

/// The colour, alpha, data and normal, from the textures as `read` gives them.
fn parts<'a>(node: &Instance<'a, '_>, read: impl Fn(&Texture) -> Traced<'a>) -> [Traced<'a>; 10] {
    let textures = node.textures();
    let [x, y, z, red, green, blue] = std::array::from_fn(|index| read(&textures[index]));
    let alpha = textures.get(6).map(read);
    let most = if textures[3].range.high.is_finite() { 1.0 } else { f32::MAX };
    let [red, green, blue] = [red, green, blue].map(|weighted| {
        alpha.map_or(weighted, |alpha| {
            (weighted / (alpha + Channel::CLEAR)).min(alpha.constant(most))
        })
    });
    let up = if node.keyword("green") == "up" { 2.0 } else { -2.0 };
    let [across, down, out] =
        normalized(&[x.affine(2.0, -1.0), y.affine(up, -0.5 * up), z.affine(2.0, -1.0)]).array();
    [red, green, blue, alpha.unwrap_or(node.constant(1.0)), x, y, z, across, down, out]
}

/// 1 within the unit square.
fn inside<'a>(node: &Instance<'a, '_>, uv: Uv<'a>) -> Traced<'a> {
    let [x, y] = uv.map(|part| part.min(1.0 - part));
    node.rise(x.min(y).into(), 0, node.constant(0.0), node.constant(0.0))
}

fn placeholder<'a>(node: &Instance<'a, '_>) -> Vec<Signal<'a>> {
    node.warn(None, "no file is named, so the image is a checkerboard", "set `file`");
    let one = node.constant(1.0);
    let [x, y, _] = node
        .flat_cells([one * 4.0; 2], [one; 2])
        .position
        .map(|part| part.fract().pick(0.5, -1.0, 1.0));
    let grey = (x * y).affine(0.2, 0.5);
    let (color, flat) =
        (Signal::from_fn(3, |_| grey), Signal::from_fn(3, |axis| one * f32::from(axis == 2)));
    vec![color, one.into(), grey.into(), color, flat]
}
