//! The file formats.

mod blocks;
mod exr;
mod ktx2;
mod loader;
mod map;
mod png;
mod raw;
mod zlib;

use std::io;
use std::ops::Range;

use matgraph_bake::Band;

use crate::disk::File;

pub(crate) use self::ktx2::can_compress;
pub(crate) use self::png::Png;
pub(crate) use blocks::BLOCK_SIDE;
pub(crate) use loader::Loader;
pub(crate) use map::{Layers, Map, SLACK};

/// A kind of image file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Whole numbers that stand for 0..1.
    Png,
    /// Linear 32-bit floats.
    Exr,
    /// GPU textures with mipmaps, block-compressed where that suits the map.
    Ktx2,
    /// Bare little-endian 16-bit levels that stand for 0..1, one a pixel.
    R16,
    /// Bare little-endian 32-bit floats, one a pixel.
    R32,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 5] = [Self::Png, Self::Exr, Self::Ktx2, Self::R16, Self::R32];

    /// Its name on the command line, which is also its files' extension.
    pub const fn keyword(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Exr => "exr",
            Self::Ktx2 => "ktx2",
            Self::R16 => "r16",
            Self::R32 => "r32",
        }
    }

    pub(crate) fn is_raw(self) -> bool {
        matches!(self, Self::R16 | Self::R32)
    }
}

/// Rows that are compressed and ready to be written.
pub(crate) enum Piece {
    Png(zlib::Part),
    Exr(Vec<::exr::block::chunk::Chunk>),
    /// With the mipmap that they are of.
    Bytes(usize, Vec<u8>),
}

impl Piece {
    fn into_bytes(self) -> (usize, Vec<u8>) {
        let Self::Bytes(level, bytes) = self else { unreachable!("the pieces are this encoder's") };
        (level, bytes)
    }
}

/// One map of one image, in some format.
pub(crate) trait Encoder: Sync {
    /// Compresses some of a band's rows. This needs no other rows, so any thread can do it.
    fn encode(&self, band: &Band, rows: Range<usize>) -> io::Result<Piece>;

    /// Writes a file from all of this encoder's pieces, in order.
    fn write(
        &self,
        file: &File,
        pieces: &mut dyn Iterator<Item = io::Result<Piece>>,
    ) -> io::Result<()>;
}

impl Map {
    pub(crate) fn encoder(&self, size: [usize; 2]) -> Box<dyn Encoder + '_> {
        match self.format {
            Format::Png => Box::new(Png { map: self, size }),
            Format::Exr => Box::new(exr::Exr::new(self, size)),
            Format::Ktx2 => Box::new(ktx2::Ktx2::new(self, size)),
            Format::R16 | Format::R32 => Box::new(raw::Raw(self)),
        }
    }
}
