//! PNG files. The png crate writes the chunks; rows are filtered and compressed here, because its
//! own encoder can use only one thread for an image.

use std::io::{self, BufWriter, Write};
use std::ops::Range;

use png::chunk::IDAT;
use png::{BitDepth, ColorType, SrgbRenderingIntent};

use super::zlib::{self, Checksum, Part};
use super::{Band, Encoder, Map, Piece};
use crate::Depth;
use crate::disk::File;

/// The filters' numbers in a file.
const SUB: u8 = 1;
const PAETH: u8 = 4;

pub(crate) struct Png<'a> {
    pub(crate) map: &'a Map,
    pub(crate) size: [usize; 2],
}

impl Encoder for Png<'_> {
    fn encode(&self, band: &Band, rows: Range<usize>) -> io::Result<Piece> {
        let Self { map, size: [width, _] } = *self;
        let pixel = map.stored_channels() * if map.depth == Depth::Eight { 1 } else { 2 };
        // Each row comes after a pixel of zeros, which is what the filters take to lie on its left.
        let [mut above, mut current] = [(); 2].map(|()| vec![0; (1 + width) * pixel]);
        let mut levels = vec![vec![0; width]; map.stored_channels()];
        let mut filtered = Vec::with_capacity(rows.len() * (1 + width * pixel));
        for row in rows.clone() {
            for (part, levels) in levels.iter_mut().enumerate() {
                map.packing.levels(band, part, row, map.depth, levels);
            }
            match levels.len() {
                1 => interleave::<1>(&levels, map.depth, &mut current[pixel..]),
                3 => interleave::<3>(&levels, map.depth, &mut current[pixel..]),
                _ => interleave::<4>(&levels, map.depth, &mut current[pixel..]),
            }
            // The row above the first is another piece's. Under a row of zeros, Paeth is Sub.
            filtered.push(if row == rows.start { SUB } else { PAETH });
            let bytes =
                current[pixel..].iter().zip(&current).zip(above[pixel..].iter().zip(&above));
            filtered.extend(
                bytes.map(|((byte, &left), (&up, &corner))| {
                    byte.wrapping_sub(paeth(left, up, corner))
                }),
            );
            std::mem::swap(&mut above, &mut current);
        }
        Part::compress(&filtered).map(Piece::Png)
    }

    fn write(
        &self,
        file: &File,
        pieces: &mut dyn Iterator<Item = io::Result<Piece>>,
    ) -> io::Result<()> {
        self.write_to(BufWriter::new(file), pieces)
    }
}

impl Png<'_> {
    /// [`Encoder::write`], to anywhere.
    pub(crate) fn write_to(
        &self,
        destination: impl Write,
        pieces: &mut dyn Iterator<Item = io::Result<Piece>>,
    ) -> io::Result<()> {
        let Self { map, size: [width, height] } = *self;
        let mut encoder = png::Encoder::new(destination, width as u32, height as u32);
        encoder.set_depth(if map.depth == Depth::Eight {
            BitDepth::Eight
        } else {
            BitDepth::Sixteen
        });
        encoder.set_color(match map.stored_channels() {
            1 => ColorType::Grayscale,
            3 => ColorType::Rgb,
            _ => ColorType::Rgba,
        });
        if map.packing.is_srgb {
            encoder.set_source_srgb(SrgbRenderingIntent::Perceptual);
        }
        let (mut writer, mut checksum) = (encoder.write_header()?, Checksum::new());
        writer.write_chunk(IDAT, &zlib::HEADER)?;
        for piece in pieces {
            let Piece::Png(part) = piece? else { unreachable!("the pieces are this encoder's") };
            writer.write_chunk(IDAT, part.blocks())?;
            checksum.add(&part);
        }
        writer.write_chunk(IDAT, &checksum.trailer())?;
        Ok(writer.finish()?)
    }
}

/// Turns a row of levels for each channel into a row of pixels.
fn interleave<const CHANNELS: usize>(levels: &[Vec<u16>], depth: Depth, row: &mut [u8]) {
    fn fill<T, const CHANNELS: usize>(
        levels: &[Vec<u16>],
        samples: &mut [T],
        store: impl Fn(u16) -> T,
    ) {
        let pixels = samples.as_chunks_mut::<CHANNELS>().0;
        let levels: [&[u16]; CHANNELS] = std::array::from_fn(|part| &levels[part][..pixels.len()]);
        for (column, pixel) in pixels.iter_mut().enumerate() {
            *pixel = std::array::from_fn(|part| store(levels[part][column]));
        }
    }
    match depth {
        Depth::Eight => fill::<_, CHANNELS>(levels, row, |level| level as u8),
        Depth::Sixteen => fill::<_, CHANNELS>(levels, row.as_chunks_mut().0, u16::to_be_bytes),
    }
}

/// The neighbour nearest to left + up − corner, worked out within a byte so that it vectorises.
fn paeth(left: u8, up: u8, corner: u8) -> u8 {
    let (from_left, from_up) = (up.abs_diff(corner), left.abs_diff(corner));
    // Unless the corner lies between the others, it is the farthest of the three.
    let is_between = (left < corner) == (corner < up);
    let from_corner = if is_between { from_left.abs_diff(from_up) } else { u8::MAX };
    let side = if from_left <= from_up { left } else { up };
    if from_left.min(from_up) <= from_corner { side } else { corner }
}
