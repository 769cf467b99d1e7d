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
    /// 3D, repeating every 1.0 along x, y and z.
    Tile3d,
}

impl Domain {
    /// Every domain.
    pub const ALL: [Self; 4] = [Self::Tile, Self::Plane, Self::Volume, Self::Tile3d];

    /// Its name in a file.
    pub const fn keyword(self) -> &'static str {
        match self {
            Self::Tile => "tile",
            Self::Plane => "plane",
            Self::Volume => "volume",
            Self::Tile3d => "tile3d",
        }
    }

    /// The number of parts in a position.
    pub const fn dimensions(self) -> usize {
        match self {
            Self::Tile | Self::Plane => 2,
            Self::Volume | Self::Tile3d => 3,
        }
    }

    /// Whether it repeats.
    pub const fn is_tiled(self) -> bool {
        matches!(self, Self::Tile | Self::Tile3d)
    }

    /// The domain with this many axes, which is 2 or 3.
    pub const fn with(axes: usize, is_tiled: bool) -> Self {
        match (axes, is_tiled) {
            (3, true) => Self::Tile3d,
            (3, false) => Self::Volume,
            (_, true) => Self::Tile,
            (_, false) => Self::Plane,
        }
    }
}
