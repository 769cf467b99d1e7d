//! Lays text out and draws it, as an SVG document.

use std::fmt::{self, Write};
use std::sync::Arc;

use matgraph_ir::code::Edge;
use matgraph_ir::number::Interval;
use matgraph_ir::pipeline::{Filter, Frame, Plane, Threads, hash};
use resvg::tiny_skia::Transform;
use resvg::usvg::Tree;

use super::{Align, Channel, Lettering, svg};
use crate::stencil::{Stencil, Taps};

/// The font's size in the document's units.
const UNITS: f64 = 100.0;

/// From one line to the next, and from the middle of a capital to its foot, in the font's size.
const LINE: f64 = 1.2;
const BASELINE: f64 = 0.36;

/// The texels across the font's size, unless the frame would pass the two limits that follow.
const FINEST: f64 = 512.0;
const MOST_TEXELS: f64 = (1 << 21) as f64;
const LONGEST_SIDE: f64 = 4096.0;

/// Fewer texels than this across the font's size would lose its thin strokes.
const COARSEST: f64 = 16.0;

/// The renderer's own antialiasing has too few levels to place an edge by, so it draws this many
/// times larger.
const OVERSAMPLING: usize = 2;

pub(super) fn lay_out(
    text: &str,
    font: Option<Arc<[u8]>>,
    align: Align,
) -> Result<Lettering, String> {
    let signature = hash((text, &font, align as u8));
    let tree = svg::parse(document(text, align).as_bytes(), font)?;
    if !tree.root().has_children() && text.chars().any(char::is_alphanumeric) {
        return Err("the font is no TrueType or OpenType file".to_owned());
    }
    let ink = tree.root().abs_layer_bounding_box();
    let ink = ink.map_or([0.0; 4], |ink| [ink.left(), ink.top(), ink.width(), ink.height()]);
    let corner = [ink[0], ink[1]].map(|it| f64::from(it) / UNITS - Lettering::MARGIN);
    let sides = [ink[2], ink[3]].map(|it| f64::from(it) / UNITS + 2.0 * Lettering::MARGIN);
    let density = FINEST
        .min((MOST_TEXELS / (sides[0] * sides[1])).sqrt())
        .min(LONGEST_SIDE / sides[0].max(sides[1]));
    if density < COARSEST {
        return Err("the text is too long to draw sharply: share it among several nodes".to_owned());
    }
    let frame = Frame {
        corner,
        texel: 1.0 / density,
        size: sides.map(|side| (side * density).ceil() as usize),
    };
    Ok(Lettering { coverage: Arc::new(Coverage { tree, frame, signature }), frame })
}

fn document(text: &str, align: Align) -> String {
    let anchor = ["start", "middle", "end"][align as usize];
    let mut document = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1" font-size="{UNITS}" text-anchor="{anchor}">"#
    );
    let middle = 0.5 * (text.lines().count() as f64 - 1.0);
    for (index, line) in text.lines().enumerate() {
        let y = UNITS * (LINE * (index as f64 - middle) + BASELINE);
        _ = write!(document, r#"<text xml:space="preserve" y="{y}">"#);
        // As numbers, no letter can be taken for markup.
        for letter in line.chars().map(|letter| if letter.is_control() { ' ' } else { letter }) {
            _ = write!(document, "&#{};", u32::from(letter));
        }
        document += "</text>";
    }
    document + "</svg>"
}

struct Coverage {
    tree: Tree,
    frame: Frame,
    signature: u64,
}

impl fmt::Debug for Coverage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Coverage({:016x})", self.signature)
    }
}

impl Filter for Coverage {
    fn sizes(&self, _: &[[usize; 2]]) -> Vec<[usize; 2]> {
        vec![self.frame.size]
    }

    fn bounds(&self, _: usize, _: &[Interval]) -> Interval {
        Interval::new(0.0, 1.0)
    }

    fn run(&self, _: &[&Plane], _: &[usize], threads: Threads) -> Vec<Plane> {
        let Frame { corner, texel, size } = self.frame;
        let density = OVERSAMPLING as f64 / texel;
        let ([x, y], scale) = (corner.map(|it| (-it * density) as f32), (density / UNITS) as f32);
        let transform = Transform::from_row(scale, 0.0, 0.0, scale, x, y);
        let fine =
            svg::draw_with(&self.tree, transform, size.map(|side| OVERSAMPLING * side), threads);
        let shrink = Stencil::Separable(size.map(|side| Taps::areas(OVERSAMPLING * side, side)));
        vec![shrink.apply(&fine.plane(Channel::Alpha, threads), Edge::Clamp, threads)]
    }
}
