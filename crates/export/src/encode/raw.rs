//! Bare pixels, row after row from the top: heightmaps, and what goes into a KTX2 file.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::Range;

use half::f16;

use super::{Band, Encoder, Format, Map, Piece};

/// How one channel of a pixel is stored. All are little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sample {
    /// The level of an 8-bit map.
    Byte,
    /// The level of a 16-bit map.
    Word,
    /// Clipped at 0.
    Half,
    Float,
}

impl Sample {
    pub(super) fn bytes(self) -> usize {
        match self {
            Self::Byte => 1,
            Self::Word | Self::Half => 2,
            Self::Float => 4,
        }
    }
}

/// Some rows of a map, with `channels` samples in each pixel.
pub(super) fn pixels(
    map: &Map,
    band: &Band,
    rows: Range<usize>,
    sample: Sample,
    channels: usize,
) -> Vec<u8> {
    fn fill<T: Copy, const BYTES: usize>(
        row: &mut [u8],
        part: usize,
        values: &[T],
        store: impl Fn(T) -> [u8; BYTES],
    ) {
        let pixels = row.chunks_exact_mut(row.len() / values.len());
        for (pixel, &value) in pixels.zip(values) {
            pixel[part * BYTES..][..BYTES].copy_from_slice(&store(value));
        }
    }
    let row_bytes = band.width() * channels * sample.bytes();
    let (mut bytes, mut levels) = (vec![0; rows.len() * row_bytes], Vec::new());
    for (row, to) in rows.zip(bytes.chunks_mut(row_bytes)) {
        for part in 0..channels {
            if matches!(sample, Sample::Byte | Sample::Word) {
                map.levels(band, part, row, &mut levels);
            }
            // The sign is masked, because the greater of 0 and −0 may be either.
            let half =
                |value: f32| (f16::from_f32(value.max(0.0)).to_bits() & 0x7fff).to_le_bytes();
            match sample {
                Sample::Byte => fill(to, part, &levels, |level| [level as u8]),
                Sample::Word => fill(to, part, &levels, u16::to_le_bytes),
                Sample::Half => fill(to, part, &map.line(band, part, row), half),
                Sample::Float => fill(to, part, &map.line(band, part, row), f32::to_le_bytes),
            }
        }
    }
    bytes
}

/// A file with one channel and no header.
pub(super) struct Raw<'a>(pub(super) &'a Map);

impl Encoder for Raw<'_> {
    fn encode(&self, band: &Band, rows: Range<usize>) -> io::Result<Piece> {
        let sample = if self.0.format == Format::R16 { Sample::Word } else { Sample::Float };
        Ok(Piece::Bytes(pixels(self.0, band, rows, sample, 1)))
    }

    fn write(
        &self,
        file: &File,
        pieces: &mut dyn Iterator<Item = io::Result<Piece>>,
    ) -> io::Result<()> {
        let mut file = BufWriter::new(file);
        for piece in pieces {
            file.write_all(&piece?.into_bytes())?;
        }
        file.flush()
    }
}
