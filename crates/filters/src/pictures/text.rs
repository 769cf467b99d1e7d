//! Lines of text as a mask.

use std::sync::Arc;

use matgraph_ir::pipeline::{Filter, Frame};

/// Which part of each line lies at x = 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its start.
    Left,
    /// Its middle.
    Center,
    /// Its end.
    Right,
}

/// Text that has been laid out, in units of the font's size. Its lines are centred on y = 0.
pub struct Lettering {
    /// Gives how much of each texel the letters cover.
    pub coverage: Arc<dyn Filter>,
    /// Where those texels lie.
    pub frame: Frame,
}

impl Lettering {
    /// How far the frame reaches beyond the letters.
    pub const MARGIN: f64 = 0.25;

    /// Lays out `text` in a TrueType or OpenType `font`, or else in Inter.
    #[cfg(feature = "svg")]
    pub fn new(text: &str, font: Option<Arc<[u8]>>, align: Align) -> Result<Self, String> {
        super::typeset::lay_out(text, font, align)
    }

    /// Refuses, since this build cannot draw text.
    #[cfg(not(feature = "svg"))]
    pub fn new(_: &str, _: Option<Arc<[u8]>>, _: Align) -> Result<Self, String> {
        Err(super::lacks("svg"))
    }
}
