//! Bare pixels, row after row from the top, for heightmaps.

use std::io::{self, BufWriter, Write};
use std::ops::Range;

use super::{Band, Encoder, Format, Map, Piece};
use crate::disk::File;
use crate::packing::Sample;

/// A file with one channel and no header.
pub(super) struct Raw<'a>(pub(super) &'a Map);

impl Encoder for Raw<'_> {
    fn encode(&self, band: &Band, rows: Range<usize>) -> io::Result<Piece> {
        let sample = if self.0.format == Format::R16 { Sample::Word } else { Sample::Float };
        Ok(Piece::Bytes(0, self.0.packing.texels(band, rows, sample, 1)))
    }

    fn write(
        &self,
        file: &File,
        pieces: &mut dyn Iterator<Item = io::Result<Piece>>,
    ) -> io::Result<()> {
        let mut file = BufWriter::new(file);
        for piece in pieces {
            file.write_all(&piece?.into_bytes().1)?;
        }
        file.flush()
    }
}
