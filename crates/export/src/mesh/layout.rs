//! How maps lie on a shape.

use super::shape::Shape;

/// How maps lie on a shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Layout {
    /// One picture of one tile, which repeats over any shape.
    #[default]
    Tile,
    /// A picture for each chart of this shape, one after another in each slice. Pixel (i, j)
    /// belongs at `shape.point(chart, (i + 0.5) / width, (j + 0.5) / height)`.
    Charts(Shape),
}

impl Layout {
    /// How many pictures each map holds.
    pub(crate) fn pictures(self) -> u32 {
        match self {
            Self::Tile => 1,
            Self::Charts(shape) => shape.charts(),
        }
    }

    /// Whether a picture meets its own opposite edge, across and down.
    pub(crate) fn wraps(self) -> [bool; 2] {
        match self {
            Self::Tile => [true, true],
            Self::Charts(shape) => [shape == Shape::Sphere, false],
        }
    }
}
