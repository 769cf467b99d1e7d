//! The kinds of space that a program is evaluated over.

/// The space that a graph fills.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Domain {
    /// 2D, repeating every 1.0 with no seam.
    #[default]
    Tile,
    /// 2D, endless.
    Plane,
    /// 3D, endless.
    Volume,
}

impl Domain {
    /// Every domain.
    pub const ALL: [Self; 3] = [Self::Tile, Self::Plane, Self::Volume];

    /// Its name in a file.
    pub const fn keyword(self) -> &'static str {
        match self {
            Self::Tile => "tile",
            Self::Plane => "plane",
            Self::Volume => "volume",
        }
    }

    /// The number of parts in a position.
    pub const fn dimensions(self) -> usize {
        match self {
            Self::Tile | Self::Plane => 2,
            Self::Volume => 3,
        }
    }
}
