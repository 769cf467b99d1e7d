//! Lettering.
//!
//! The text is drawn once, at a fixed size, and kept as a distance field. So its edges are sharp at
//! any zoom, and its size and place can be wires.

use matgraph_filters::pictures::{Align, Lettering};

use super::prelude::*;
use super::shared::filter::distances;
use super::shared::shape::{self, CENTER, ROTATE};
use crate::description::TextKind;
use crate::files::File;
use crate::lower::length;

pub(super) const NODE: NodeType = NodeType {
    name: "text",
    category: Category::Shape,
    help: "One or more lines of text.",
    inputs: &[
        InputType::text("text", "Text", TextKind::Plain, "What it says."),
        InputType::text(
            "font",
            "",
            TextKind::Font,
            "The path of a TrueType or OpenType file, from the graph's own. With none it is Inter.",
        ),
        InputType::number("size", &[0.2], "The font's size. Capitals are about 0.7 of it.")
            .range(0.01, 1.0),
        CENTER.help("Where the lines' middle is, or by `align` their start or their end."),
        InputType::keyword(
            "align",
            "center",
            &["left", "center", "right"],
            "Which part of each line lies at `center`.",
        ),
        ROTATE.help("Turns it about `center`, in degrees clockwise."),
    ],
    outputs: &[
        OutputType::float("mask", "1 inside the letters and 0 outside."),
        OutputType::float("distance", "The distance to their outline, negative inside."),
    ],
    example: Example::with(r#""text": "Ag", "size": 0.6"#),
    lower,
};

pub(super) fn passes(passes: &mut Passes) -> Made {
    let font =
        if let Some(File::Font(font)) = passes.file("font")? { Some(font.clone()) } else { None };
    let align = match passes.keyword("align") {
        "left" => Align::Left,
        "center" => Align::Center,
        _ => Align::Right,
    };
    let Lettering { coverage, frame } = Lettering::new(passes.text("text"), font, align)
        .map_err(|reason| passes.error(None, &format!("the text cannot be drawn: {reason}"), ""))?;
    (passes.frame, passes.edge) = (frame, Edge::Clamp);
    let mask = passes.shared_filter(coverage, [])?;
    distances(passes, &mask[0])
}

fn lower<'a>(node: &Instance<'a, '_>) -> Lowered<'a> {
    let (texture, size) = (&node.textures()[0], node.float("size").abs().at_least(1e-12));
    let [corner, sides] = texture.area.map(|pair| pair.map(|it| it as f32));
    let to_middle =
        [corner[0] + 0.5 * sides[0], corner[1] + 0.5 * sides[1], 0.0].map(|part| size * part);
    let (to_middle, center) = (shape::turned(node, to_middle, 1.0), node.vector("center"));
    let offset = shape::turned(
        node,
        node.context.offset_from([0, 1, 2].map(|axis| center[axis] + to_middle[axis])),
        -1.0,
    );
    let uv = [0, 1].map(|axis| offset[axis] / (size * sides[axis]) + 0.5);
    let near = node.read_at(texture, uv);
    // Beyond the buffer, the nearest letter is taken to touch the letters' bounding box.
    let beyond = length(&[0, 1].map(|axis| (uv[axis] - uv[axis].saturate()) * sides[axis]));
    let far =
        beyond.mul_add(beyond + 2.0 * Lettering::MARGIN as f32, near * near).at_least(1e-6).sqrt();
    let (zero, distance) =
        (node.constant(0.0), node.constant(0.0).if_less(beyond, far, near) * size);
    Ok(vec![node.rise((-distance).into(), 0, zero, zero).into(), distance.into()])
}
